// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/lifetime/Forecast.h"
#include "ciphermote/lifetime/Milestones.h"

namespace ciphermote {

/** Settles, measures and jumps; docs/lifetime.md explains the method. Its owner calls `step` once per period. */
class CIPHERMOTE_API FastForward
{
  public:
    struct Settings {
        StopAt stopAt;
        double tolerance;
        double end; // calendar seconds that no jump passes
        bool jumps; // false to measure only, for `extrapolate`
    };

    enum class Outcome { goOn, measured, defeated };

    FastForward(const Nodes& nodes, const Milestones& milestones, Settings settings, Declarations declarations);

    simtime_t getPeriod() const { return period; }
    Outcome step();
    /** Why `step` returned `defeated`. */
    const std::string& getObstacle() const { return obstacle; }

    /** Starts over, since the rates have changed. Returns half of the 95% interval of the death's time. */
    double noteDeath(int node);

    /** Call when the run ends, which may be in the middle of a trial. */
    void endTrial() { slowRounds.endTrial(); }
    /** Adds the deaths that would follow if every node kept its measured power. False if nothing was measured. */
    bool extrapolate(Milestones& future);
    /** Warns of each lifetime that is less sure than was asked for. */
    void warn() const;

  private:
    enum class State { settling, measuring, trial };

    void restart();
    void settle();
    void beginWindow();
    void endWindow();
    bool outlastsWindows() const;
    bool isSettled() const;
    bool wasDisturbed();
    bool hasDrifted() const;
    bool routesMatter() const;
    bool lengthenBatches(double secondsAhead);
    double getBudget() const;
    int countDeathsPerJump() const;

    Outcome decide();
    Outcome defeat(const std::string& why);
    Forecast forecast(Totals rates) const;
    Totals reviseRates();
    void revise(const Totals& rates);
    void jump(const Forecast& forecast, double from, double to, const std::vector<int>& dying);
    void jumpToChange(const Forecast& corrected);

    const Nodes& nodes;
    const Milestones& milestones;
    Settings settings;
    Declarations declared;
    SlowRounds slowRounds;
    simtime_t period;
    Uncertainty uncertainty;

    State state = State::settling;
    simtime_t restartedAt, settlingSince, checkedAt;
    Window window;
    int batchesWanted = 0, periodsPerBatch = 1, periodsInBatch = 0;
    double skipped = 0;             // seconds jumped at this window's rates
    Totals debited;                 // the rates at which they were
    std::vector<Sample> firstPower; // as measured before that jump
    std::vector<double> halfWidths; // of the deaths that a jump has brought about
    double latestHalfWidth = 0;
    int drifts = 0, disturbances = 0, crossings = 0;
    bool hasJumped = false;
    std::string obstacle;
};

} // namespace ciphermote
