// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/lifetime/Uncertainty.h"

#include "ciphermote/run/Lots.h"

namespace ciphermote {

Uncertainty::Uncertainty(const Nodes& nodes, const SlowRounds& slowRounds, double period)
    : nodes(nodes), slowRounds(slowRounds), period(period), states(nodes.size())
{
}

double Uncertainty::ofMeasuring(int node, const Window& window, double skipped) const
{
    if (skipped <= 0)
        return 0;
    const Sample& power = window.getPower()[node];
    double ofMean = skipped * power.halfWidth();
    // The skipped time would have had chance of its own, which no control variate takes out of a real battery.
    double ofChance = std::sqrt(skipped * window.getSeconds()) * window.getRawPower()[node].halfWidth();
    // Work comes in lumps, and a jump ends anywhere between two.
    double ofLumps = window.getUnevenPower(node) * std::min(period / 2, skipped);
    return std::hypot(ofMean, ofChance, ofLumps);
}

double Uncertainty::ofPhase(int node, const Window& window, double skipped) const
{
    const Node& state = states[node];
    double watts = window.getPower()[node].getMean();
    double squares =
        std::pow(ofMeasuring(node, window, skipped), 2) + std::pow(skipped * slowRounds.getHalfWidth(node), 2);
    // Another run would have had other chance in the simulated time too, and another repair.
    if (diverged || pairing().on)
        squares += 2 * std::pow(window.getSeconds() * window.getRawPower()[node].halfWidth(), 2);
    if (diverged)
        squares += std::pow(state.settlingJoules - watts * settlingSeconds, 2);
    if (!std::isnan(state.watts))
        squares += std::pow(lag * (watts - state.watts), 2);
    return std::sqrt(squares);
}

double Uncertainty::ofLevel(int node, const Window& window, double skipped, double end) const
{
    return std::sqrt(states[node].squares + std::pow(ofPhase(node, window, skipped), 2) +
                     std::pow(slowRounds.getPhaseError(node, end), 2));
}

double Uncertainty::ofDeath(int node) const
{
    const Node& state = states[node];
    double unmeasured = diverged || pairing().on ? 2 * state.squaresPerSecond * (calendar().now() - lastEnd) : 0;
    double joules = std::hypot(std::sqrt(state.squares + unmeasured), slowRounds.getPhaseError(node, calendar().now()));
    return joules > 0 && state.watts > 0 ? joules / state.watts : 0;
}

void Uncertainty::beginWindow()
{
    settlingSeconds = calendar().now() - lastEnd;
    for (int i = 0; i < nodes.size(); i++)
        states[i].settlingJoules = nodes[i].battery->getSpent().sum() - states[i].joulesAtEnd;
}

void Uncertainty::endWindow(const Window& window, double skipped)
{
    if (window.countBatches() < 4) // too few for a spread; the time counts as settling
        return;
    for (int i = 0; i < nodes.size(); i++) {
        states[i].squares += std::pow(ofPhase(i, window, skipped), 2);
        if (lag > 0 && !nodes[i].battery->isDead() && !nodes[i].battery->isMains())
            largestChange = std::fmax(largestChange, std::abs(window.getPower()[i].getMean() / states[i].watts - 1));
        states[i].watts = window.getPower()[i].getMean();
        states[i].squaresPerSecond = window.getSeconds() * std::pow(window.getRawPower()[i].halfWidth(), 2);
        states[i].joulesAtEnd = nodes[i].battery->getSpent().sum();
    }
    lastEnd = calendar().now();
    lag = 0;
    diverged |= skipped > 0;
}

} // namespace ciphermote
