// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/lifetime/FastForward.h"

#include "ciphermote/run/Ledger.h"
#include "ciphermote/run/Lots.h"
#include "ciphermote/run/Notes.h"

namespace ciphermote {

namespace {

constexpr int fewestBatches = 4, mostPeriods = 20000;
constexpr int longestSettling = 12;   // periods; a congested network never stops changing routes
constexpr int shortestPhase = 7;      // periods that a repair and the fewest batches take
constexpr int shortestPairedRun = 64; // periods
constexpr int mostDisturbances = 3, mostDrifts = 5, mostCrossingsPerNode = 8;
constexpr double warnedTolerances = 1.5, refusedTolerances = 10, mostShortfall = 3;
constexpr double briefShare = 0.125;

} // namespace

FastForward::FastForward(const Nodes& nodes, const Milestones& milestones, Settings settings, Declarations declarations)
    : nodes(nodes), milestones(milestones), settings(settings), declared(std::move(declarations)),
      slowRounds(nodes, declared), period(slowRounds.getCoveredPeriod()), uncertainty(nodes, slowRounds, period.dbl()),
      window(nodes), debited(nodes), halfWidths(nodes.size(), NAN)
{
}

void FastForward::restart()
{
    restartedAt = simTime();
    disturbances = 0;
    periodsPerBatch = 1;
    calendar().noteUnsettled();
    settle();
}

void FastForward::settle()
{
    slowRounds.reset();
    endWindow();
    state = State::settling;
    settlingSince = simTime();
}

void FastForward::endWindow()
{
    if (state == State::settling)
        return;
    uncertainty.endWindow(window, skipped);
    skipped = 0;
    window = Window(nodes);
}

void FastForward::beginWindow()
{
    endWindow();
    pairing().on = pairing().on || outlastsWindows();
    state = State::measuring;
    slowRounds.takeOver();
    for (const Nodes::Node& node : nodes)
        node.battery->beginWindow();
    uncertainty.beginWindow();
    window.resume();
    checkedAt = simTime();
    batchesWanted = fewestBatches;
    periodsInBatch = 0;
}

// A shorter run may be simulated whole, and then keeps the very draws of an exact one.
bool FastForward::outlastsWindows() const
{
    const double seconds = shortestPairedRun * period.dbl();
    return settings.end - calendar().now() > seconds && std::all_of(nodes.begin(), nodes.end(), [&](const auto& node) {
               return node.battery->timeToEmpty(node.battery->getSpent().sum() / calendar().now(), seconds) > seconds;
           });
}

double FastForward::noteDeath(int node)
{
    restart();
    if (std::isnan(halfWidths[node])) // no jump brought it about
        halfWidths[node] = uncertainty.ofDeath(node);
    uncertainty.noteChange(halfWidths[node]);
    // Each death changes the load on the rest, so none is better known than the one before.
    return latestHalfWidth = std::max(latestHalfWidth, halfWidths[node]);
}

bool FastForward::isSettled() const
{
    if (simTime() < getSimulation()->getWarmupPeriod() || simTime() < declared.start)
        return false;
    if (std::any_of(declared.modules.begin(), declared.modules.end(), std::mem_fn(&IFastForward::isSettling)))
        return false;
    if (simTime() - std::max(settlingSince, declared.start) >= longestSettling * period)
        return true;
    for (int i = 0; i < nodes.size(); i++) {
        int next = nodes.nextHop(i);
        if (!nodes[i].battery->isDead() && next != Nodes::none && nodes[next].battery->isDead())
            return false;
    }
    return simTime() - calendar().getLastUnsettled() >= period;
}

// The first few changes of route in a window are the late end of settling. More are the network's steady state.
bool FastForward::wasDisturbed()
{
    bool changed = calendar().getLastUnsettled() > std::exchange(checkedAt, simTime());
    return changed && periodsPerBatch == 1 && ++disturbances <= mostDisturbances &&
           getBudget() > 2 * shortestPhase * period.dbl();
}

FastForward::Outcome FastForward::step()
{
    if (state == State::trial) {
        if (!slowRounds.isTrialOver())
            return Outcome::goOn;
        slowRounds.endTrial(&window);
        state = State::measuring;
        checkedAt = simTime();
        window.resume();
        return decide();
    }
    if (std::optional<Totals> charged = slowRounds.charge())
        window.exclude(*charged);
    if (state == State::settling) {
        if (isSettled() && slowRounds.stopDatedWork())
            beginWindow();
    }
    else if (wasDisturbed())
        settle();
    else if (++periodsInBatch == periodsPerBatch) {
        periodsInBatch = 0;
        window.closeBatch();
        if (window.countBatches() >= batchesWanted)
            return decide();
    }
    return Outcome::goOn;
}

// Simulated seconds that this phase may still take. It leaves the later ones their least, and half of the rest.
double FastForward::getBudget() const
{
    double left = longestSimulation - simTime().dbl() - 2 * period.dbl();
    if (int later = settings.jumps ? milestones.countDeathsUntil(settings.stopAt) - 1 : 0; later > 0) {
        double spent = (simTime() - restartedAt).dbl();
        left = (left + spent - later * shortestPhase * period.dbl()) / 2 - spent;
    }
    return std::min(left, mostPeriods * period.dbl() - (simTime() - restartedAt).dbl());
}

// One, unless there is too little simulation time left for a window before each.
int FastForward::countDeathsPerJump() const
{
    double windows = 1 + std::floor((longestSimulation - simTime().dbl()) / period.dbl() / (shortestPhase + 1));
    return static_cast<int>(std::ceil(milestones.countDeathsUntil(settings.stopAt) / windows));
}

// A node that listens all the time draws much the same, whatever it relays.
bool FastForward::routesMatter() const
{
    for (int i = 0; i < nodes.size(); i++)
        if (!nodes[i].leaf && !nodes[i].battery->isMains() && !nodes[i].battery->isDead() &&
            window.getUnevenPower(i) > settings.tolerance * window.getPower()[i].getMean())
            return true;
    return false;
}

// Batches are independent only if each outlasts the routes that chance picks.
bool FastForward::lengthenBatches(double secondsAhead)
{
    double rate = 0;
    int changing = 0;
    for (const IFastForward *module : declared.modules)
        if (const double seconds = module->getTurnoverTime(); std::isfinite(seconds)) {
            rate += 1 / seconds;
            changing++;
        }
    if (rate * secondsAhead < 0.05 || !routesMatter())
        return false;
    // A module that measures its turnover knows it better after long batches, which may then prove too short.
    double length = 2 * changing / rate;
    if (length < period.dbl() * (periodsPerBatch > 1 ? mostShortfall * periodsPerBatch : 1))
        return false;
    if (std::min(secondsAhead, 2 * fewestBatches * length) > getBudget()) {
        calendar().noteUnforeseen("routes change by chance, too rarely for a window to see the others that follow");
        return false;
    }
    periodsPerBatch = static_cast<int>(std::ceil(std::min(length, getBudget() / fewestBatches) / period.dbl()));
    beginWindow();
    return true;
}

bool FastForward::hasDrifted() const
{
    for (int i = 0; i < nodes.size(); i++)
        if (!nodes[i].battery->isMains() &&
            differ(firstPower[i], window.getPowerSinceMark()[i], 2 * settings.tolerance * firstPower[i].getMean()))
            return true;
    return false;
}

FastForward::Outcome FastForward::decide()
{
    if (skipped > 0 && hasDrifted()) {
        beginWindow();
        return ++drifts > mostDrifts ? defeat("the nodes' power keeps drifting") : Outcome::goOn;
    }
    // No jump passes the next change, so a date well beyond it can wait for a later trial.
    double until = settings.end;
    if (settings.jumps && slowRounds.hasDatedWork())
        until = std::min(until, 1.1 * (calendar().now() + forecast(window.getRates()).getTimeToNextChange()));
    if (slowRounds.beginTrial(window, getBudget() > 0 ? settings.tolerance / 2 : INFINITY, until)) {
        state = State::trial;
        uncertainty.noteDivergence();
        return Outcome::goOn;
    }
    Forecast ahead = forecast(reviseRates());
    double seconds = ahead.getTimeToNextChange();
    if (lengthenBatches(seconds))
        return Outcome::goOn;
    int batches = window.countBatches();
    double batchesLeft = getBudget() / (periodsPerBatch * period.dbl());
    // Half of the way first, at twice the tolerance; the rest after a second look has confirmed the first.
    // A phase that is a small part of the life so far can move a lifetime little, whatever a second look would show.
    const bool brief = hasJumped && skipped == 0 && seconds < briefShare * calendar().now();
    bool halfway =
        !brief && settings.jumps && skipped == 0 && seconds > 10 * window.getSeconds() && batchesLeft >= batches;
    double error = ahead.getError(seconds) / (halfway ? 2 : 1);
    bool scant = batches < (brief ? 1 : 2) * fewestBatches ||
                 window.getSeconds() < std::min(slowRounds.getSampleSeconds(), (skipped + seconds) / 4);
    if (batchesLeft >= 1 && (error > settings.tolerance || (!halfway && scant))) {
        batchesWanted = batches + static_cast<int>(std::clamp(batches / 5.0, 1.0, batchesLeft));
        return Outcome::goOn;
    }
    if (error > refusedTolerances * settings.tolerance)
        return defeat("the nodes' power is too noisy for this tolerance, within the 50 days that can be simulated");
    if (!settings.jumps)
        return Outcome::measured;
    if (halfway) {
        jump(ahead, 0, seconds / 2, {});
        firstPower = window.getPower();
        batchesWanted = batches + std::max(fewestBatches, batches / 2);
        window.mark();
        window.resume();
        return Outcome::goOn;
    }
    ahead.removeBias();
    jumpToChange(ahead);
    if (crossings > mostCrossingsPerNode * nodes.size())
        return defeat("the batteries keep crossing the thresholds of the cipher policy");
    return Outcome::goOn;
}

FastForward::Outcome FastForward::defeat(const std::string& why)
{
    obstacle = why;
    return Outcome::defeated;
}

Forecast FastForward::forecast(Totals rates) const
{
    return {nodes, std::move(rates), slowRounds, window, uncertainty, skipped, settings.end - calendar().now()};
}

Totals FastForward::reviseRates()
{
    Totals rates = window.getRates();
    rates.add(slowRounds.getRates(rates));
    revise(rates);
    return rates;
}

// The seconds already skipped at this window's rates are charged at the rates now known, not at the first guess.
void FastForward::revise(const Totals& rates)
{
    if (skipped == 0)
        return;
    Totals change = Totals(rates).add(debited, -1);
    for (int i = 0; i < nodes.size(); i++)
        if (!nodes[i].battery->isDead())
            nodes[i].battery->revise(skipped, ByCause().add(change.energy[i], skipped));
    change.addCountsToRun(nodes, skipped);
    debited = rates;
    window.resume();
}

// `from` and `to` count from when the forecast was made.
void FastForward::jump(const Forecast& forecast, double from, double to, const std::vector<int>& dying)
{
    const Totals& rates = forecast.getRates();
    std::vector<double> lived(nodes.size());
    for (int i = 0; i < nodes.size(); i++)
        lived[i] = nodes[i].battery->isDead() ? 0 : to - from;
    for (int i : dying)
        lived[i] = forecast.getTimeLeft(i) - from;
    const Totals amounts = rates.times(nodes, lived, to - from).add(slowRounds.takeDated(lived, to - from));
    for (int i : dying) // in order of time, which is then the order in which they crash
        nodes[i].battery->skip(lived[i], amounts.energy[i], true);
    for (int i = 0; i < nodes.size(); i++)
        if (!nodes[i].battery->isDead())
            nodes[i].battery->skip(lived[i], amounts.energy[i], false);
    amounts.addCountsToRun(nodes);
    calendar().skip(to - from);
    skipped += to - from;
    debited = rates;
    hasJumped = true;
}

void FastForward::jumpToChange(const Forecast& corrected)
{
    revise(corrected.getRates());
    Forecast ahead = forecast(corrected.getRates());
    const double first = ahead.getTimeToNextChange();
    // Changes this close together share one repair. That is a quarter of the tolerance.
    double reach = first + settings.tolerance / 4 * (calendar().now() + first);
    bool crossing = ahead.getTimeToThreshold() <= first;
    std::size_t fewest = countDeathsPerJump();

    std::vector<int> dying;
    Milestones future = milestones;
    double last = first;
    for (int i : ahead.getOrderOfDeaths()) {
        double time = ahead.getTimeLeft(i);
        bool joins = crossing ? time <= first : time <= reach || dying.size() < fewest;
        if (!joins || future.isOver(settings.stopAt))
            break;
        // The earlier deaths of this jump have changed its load by an unknown amount.
        halfWidths[i] = std::hypot(ahead.getHalfWidth(i), (time - first) * uncertainty.getLargestChange());
        last = time;
        dying.push_back(i);
        future.noteDeath(i, {time});
    }
    auto sensor = std::find_if(dying.begin(), dying.end(), [&](int i) { return !nodes[i].sink; });
    double from = 0;
    if (sensor != dying.end() && milestones.countAlive() == milestones.countSensors()) {
        from = ahead.getTimeLeft(*sensor);
        jump(ahead, 0, from, {dying.begin(), sensor + 1});
        ledger().noteFirstDeath();
        dying.erase(dying.begin(), sensor + 1);
    }
    jump(ahead, from, last, dying);
    crossings += crossing ? 1 : 0;
    drifts = 0;
    restart();
    uncertainty.noteChange(last - first);
}

bool FastForward::extrapolate(Milestones& future)
{
    if (window.countBatches() == 0) {
        window.closeBatch();
        if (window.countBatches() == 0)
            return false;
        notes().warn("The run ended before a steady window was measured: its extrapolated lifetimes include start-up");
    }
    Forecast ahead = forecast(reviseRates());
    ahead.removeBias();
    for (int i : ahead.getOrderOfDeaths()) {
        double halfWidth = window.countBatches() < fewestBatches ? NAN : ahead.getHalfWidth(i);
        future.noteDeath(i, {calendar().now() + ahead.getTimeLeft(i), halfWidth});
    }
    return true;
}

void FastForward::warn() const
{
    if (slowRounds.isInArrears())
        notes().warn("An update fell due before fast-forward had learnt its cost, and is not charged: use lifetimeMode "
                     "= \"exact\" for a run this short");
    if (hasJumped || !settings.jumps)
        for (const std::string& what : calendar().getUnforeseen())
            notes().warn("A lifetime may be off by more than its interval, because " + what +
                         ". Compare repetitions, or use lifetimeMode = \"exact\" on smaller batteries");
    for (std::size_t i = 0; i < Milestones::columns.size(); i++) {
        const Moment& moment = milestones[static_cast<StopAt>(i)];
        if (moment.halfWidth > warnedTolerances * settings.tolerance * moment.time)
            notes().warn(
                opp_stringf("A lifetime is less sure than the tolerance asks: see %s_low_days and %s_high_days",
                            Milestones::columns[i], Milestones::columns[i]));
    }
}

} // namespace ciphermote
