// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "ciphermote/common/Defs.h"

namespace ciphermote {

/** What a node's answer to a strobe tells of its wake-ups. */
struct WakeSchedule {
    /** When one of them begins to listen. */
    simtime_t opening;
    /** As it was set, not as the node's clock keeps it. */
    simtime_t interval;
    /** The most by which that clock may be off, as a share. */
    double tolerance = 0;
};

/** The schedules that a sender has learned, and what its own imperfect clock makes of them. */
class Phases
{
  public:
    /** A wake-up that begins somewhere from `earliest` to `latest`. */
    struct Expectation {
        simtime_t earliest, latest;
    };

    /** `stretch` is the true length of a second on this node's clock. */
    void setClock(double stretch, double tolerance, simtime_t guard) { clock = {stretch, tolerance, guard.dbl()}; }

    void learn(uint64_t neighbour, const WakeSchedule& schedule) { known[neighbour] = {schedule}; }
    void clear() { known.clear(); }

    /** One miss is no sign of a wrong phase: the neighbour may have been busy. */
    void noteMiss(uint64_t neighbour)
    {
        if (const auto found = known.find(neighbour); found != known.end() && std::exchange(found->second.missed, true))
            known.erase(found);
    }

    /** The first wake-up that cannot begin before a time. None, if its uncertainty spans a whole interval. */
    std::optional<Expectation> expect(uint64_t neighbour, simtime_t from) const
    {
        const auto found = known.find(neighbour);
        if (found == known.end())
            return std::nullopt;
        const WakeSchedule& schedule = found->second.schedule;
        const double interval = schedule.interval.dbl() * clock.stretch, drift = schedule.tolerance + clock.tolerance;
        const double soonest = ((from - schedule.opening).dbl() + clock.guard) / (1 - drift);
        const double age = std::ceil(soonest / interval) * interval, error = clock.guard + drift * std::abs(age);
        if (2 * error >= interval)
            return std::nullopt;
        return Expectation{std::max(from, schedule.opening + (age - error)), schedule.opening + (age + error)};
    }

  private:
    struct Entry {
        WakeSchedule schedule;
        bool missed = false;
    };
    struct Clock {
        double stretch = 1, tolerance = 0, guard = 0;
    };

    Clock clock;
    std::map<uint64_t, Entry> known;
};

} // namespace ciphermote
