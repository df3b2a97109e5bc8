// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/lifetime/SlowRounds.h"

#include "ciphermote/common/Modules.h"
#include "inet/common/ModuleAccess.h"

namespace ciphermote {

namespace {

constexpr double longestCoveredPeriod = 32; // in batches
constexpr double spacing = 10;              // the fewest seconds between the nodes of one round
constexpr double patience = 3600;           // a node that is cut off never finishes
constexpr double longestSample = 4 * secondsPerDay;
constexpr int fewestForSpread = 4, mostTrials = 16;

// Work that falls unevenly into batches makes them differ, which is taken for noise. If a little more time lets the
// next longest period fit a whole number of times, that saves more batches than it costs.
simtime_t evenedOut(simtime_t period, const std::vector<IFastForward *>& modules)
{
    constexpr double mostStretch = 1.25;
    int64_t next = 0;
    for (const IFastForward *module : modules)
        if (const simtime_t own = module->getWorkPeriod(); own < period)
            next = std::max(next, own.raw());
    if (next == 0)
        return period;
    const simtime_t even = SimTime::fromRaw((period.raw() + next - 1) / next * next);
    return even <= mostStretch * period ? even : period;
}

} // namespace

SlowRounds::SlowRounds(const Nodes& nodes, const Declarations& declared) : nodes(nodes), coveredPeriod(declared.period)
{
    const simtime_t period = declared.period;
    double longestCovered = std::min(longestCoveredPeriod * period.dbl(), std::max(period.dbl(), secondsPerDay));
    for (ISlowWork *process : declared.slowWork) {
        const double interval = process->getInterval();
        const bool dated = process->isDated();
        const int perTrial = std::max(1, process->countRoundsPerTrial());
        if (interval <= longestCovered && !dated) {
            sampleSeconds = std::clamp(perTrial * interval, sampleSeconds, longestSample);
            coveredPeriod = std::max(coveredPeriod, simtime_t(interval));
            continue;
        }
        Round& round = rounds[{interval, dated, perTrial}];
        round.processes.push_back(process);
        round.interval = interval;
        round.dated = dated;
        round.perTrial = perTrial;
    }
    if (coveredPeriod == period)
        coveredPeriod = evenedOut(period, declared.modules);
}

bool SlowRounds::stopDatedWork()
{
    constexpr double rounding = 1e-9;
    const bool first = !std::exchange(datesStopped, true);
    bool idle = true;
    for (auto& [key, round] : rounds) {
        if (!round.dated)
            continue;
        if (first)
            round.paid = std::floor(calendar().now() / round.interval + rounding);
        for (ISlowWork *process : round.processes) {
            if (first)
                process->suspend();
            idle &= !process->isBusy();
        }
    }
    return idle;
}

void SlowRounds::takeOver()
{
    if (chargedUntil)
        return;
    chargedUntil = simTime();
    for (auto& [key, round] : rounds) {
        for (ISlowWork *process : round.processes) {
            const double next = round.dated ? round.interval : process->getNextRoundTime();
            round.firstTimes.push_back(std::isnan(next) ? calendar().now() + round.interval / 2 : next);
            if (!round.dated)
                process->suspend();
        }
    }
}

void SlowRounds::reset()
{
    endTrial();
    for (auto& [key, round] : rounds)
        round.trials = 0;
}

// Until there are enough trials for a spread, the radio's whole part counts as unknown.
double SlowRounds::Round::getHalfWidth(int node) const
{
    if (joules.empty())
        return 0;
    return joules[node].getCount() < fewestForSpread ? std::abs(radioJoules[node]) : joules[node].halfWidth();
}

double SlowRounds::Round::countUnpaid(double until) const
{
    if (!each)
        return 0;
    const double dates = std::floor(until / interval);
    return std::max(0.0, dates - 1 + std::min(1.0, (until - dates * interval) / length) - paid);
}

bool SlowRounds::beginTrial(const Window& window, double tolerance, double until)
{
    for (auto& [key, round] : rounds) {
        if (round.dated && (std::floor(round.paid) + 1) * round.interval >= until)
            continue;
        bool wanted = round.trials == 0;
        for (int i = 0; i < nodes.size() && !wanted && round.trials < mostTrials; i++)
            wanted = !nodes[i].battery->isMains() && !nodes[i].battery->isDead() &&
                     round.getHalfWidth(i) / round.interval > tolerance * window.getPower()[i].getMean();
        if (!wanted)
            continue;
        double gap = spacing;
        for (const ISlowWork *process : round.processes)
            gap = std::max(gap, process->getDuration());
        gap = std::min(gap, round.interval / round.processes.size()) * round.perTrial;
        for (const Nodes::Node& node : nodes)
            node.battery->beginTrial();
        calendar().pause();
        // A leaf may fetch a packet only once in a period.
        const double allowed = gap * round.processes.size() + std::max(patience, 2 * coveredPeriod.dbl());
        trial = {&round, Totals::read(nodes), simTime(), round.dated ? INFINITY : simTime().dbl() + allowed};
        for (std::size_t i = 0; i < round.processes.size(); i++)
            round.processes[i]->runOnce(round.dated ? 0 : std::min(i * gap, longestSimulation));
        return true;
    }
    return false;
}

bool SlowRounds::isTrialOver() const
{
    const std::vector<ISlowWork *>& processes = trial->round->processes;
    return simTime().dbl() >= trial->giveUp ||
           std::none_of(processes.begin(), processes.end(), std::mem_fn(&ISlowWork::isBusy));
}

void SlowRounds::endTrial(const Window *window)
{
    if (!trial)
        return;
    Round& round = *trial->round;
    Totals amounts = Totals::read(nodes).add(trial->atStart, -1);
    simtime_t length = simTime() - trial->start;
    for (std::size_t i = 0; i < round.processes.size(); i++)
        if (const auto *module = dynamic_cast<const cModule *>(round.processes[i]))
            if (const cModule *node = findContainingNode(module); node && findInNode<Battery>(node))
                Battery::of(node)->repeatTrialPeak(round.firstTimes[i], round.interval);
    trial.reset();
    amounts.addCountsToRun(nodes, -1);
    for (const Nodes::Node& node : nodes)
        node.battery->endTrial();
    calendar().resume();
    *chargedUntil += length;
    if (!window)
        return;

    if (round.trials++ == 0) {
        round.amounts.emplace(nodes);
        round.seconds = 0;
        round.joules.assign(nodes.size(), {});
        round.radioJoules.resize(nodes.size());
    }
    amounts = Totals(nodes).add(amounts, 1.0 / round.perTrial);
    const double seconds = length.dbl() / round.perTrial;
    round.amounts->add(amounts);
    round.seconds += seconds;
    Totals steady = window->getRates();
    amounts.add(steady, -seconds);
    if (round.dated) {
        round.each = round.getMean(nodes, steady);
        // The trial itself lasts whole periods.
        double taken = 0;
        for (const ISlowWork *process : round.processes)
            taken = std::max(taken, process->getDuration());
        round.length = std::min(taken > 0 ? taken : seconds, round.interval);
    }
    for (int i = 0; i < nodes.size(); i++) {
        round.joules[i].add(amounts.energy[i].sum());
        round.radioJoules[i] = amounts.energy[i].sum() - amounts.energy[i][Cause::crypto];
    }
    rates = getRates(steady);
}

Totals SlowRounds::Round::getMean(const Nodes& nodes, const Totals& steady) const
{
    Totals mean = Totals(nodes).add(*amounts, 1.0 / trials).add(steady, -seconds / trials);
    // A round does not change how many readings there are, so what it seems to add to them is noise.
    mean.readings.assign(nodes.size(), {});
    mean.latencies = {};
    return mean;
}

Totals SlowRounds::getRates(const Totals& steady) const
{
    Totals sum(nodes);
    for (const auto& [key, round] : rounds)
        if (round.trials > 0 && !round.dated)
            sum.add(round.getMean(nodes, steady), 1 / round.interval);
    return sum;
}

std::optional<Totals> SlowRounds::charge()
{
    if (!rates || trial)
        return std::nullopt;
    Totals due = takeDated(std::vector<double>(nodes.size()), 0).add(*rates, (simTime() - *chargedUntil).dbl());
    chargedUntil = simTime();
    std::vector<double> shares(nodes.size());
    for (int i = 0; i < nodes.size(); i++)
        shares[i] = nodes[i].battery->debit(due.energy[i]);
    due = due.times(nodes, shares, 1);
    due.addCountsToRun(nodes);
    return due;
}

bool SlowRounds::hasDatedWork() const
{
    return std::any_of(rounds.begin(), rounds.end(), [](const auto& entry) { return entry.second.dated; });
}

double SlowRounds::getDatedJoules(int node, double until) const
{
    double joules = 0;
    for (const auto& [key, round] : rounds)
        if (round.each)
            joules += round.countUnpaid(until) * round.each->energy[node].sum();
    return joules;
}

Totals SlowRounds::takeDated(const std::vector<double>& lived, double seconds)
{
    Totals due(nodes);
    for (auto& [key, round] : rounds) {
        if (!round.each)
            continue;
        std::vector<double> counts(nodes.size());
        for (int i = 0; i < nodes.size(); i++)
            counts[i] = nodes[i].battery->isDead() ? 0 : round.countUnpaid(calendar().now() + lived[i]);
        due.add(round.each->times(nodes, counts, 0));
        round.paid += round.countUnpaid(calendar().now() + seconds);
    }
    return due;
}

bool SlowRounds::isInArrears() const
{
    return datesStopped && std::any_of(rounds.begin(), rounds.end(), [](const auto& entry) {
               const Round& round = entry.second;
               return round.dated && !round.each && (round.paid + 1) * round.interval < calendar().now();
           });
}

double SlowRounds::getHalfWidth(int node) const
{
    double watts = 0;
    for (const auto& [key, round] : rounds)
        watts = std::hypot(watts, round.getHalfWidth(node) / round.interval);
    return watts;
}

// With a random phase, a life of f periods holds the mean count of rounds give or take sqrt(f), and never more than
// one.
double SlowRounds::getPhaseError(int node, double seconds) const
{
    double joules = 0;
    for (const auto& [key, round] : rounds)
        if (!round.joules.empty() && !round.dated)
            joules = std::hypot(joules,
                                round.joules[node].getMean() * std::min(1.0, 2 * std::sqrt(seconds / round.interval)));
    return joules;
}

} // namespace ciphermote
