// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/mac/tsch/TschNetwork.h"

namespace ciphermote::tsch {

/** Whether a node is in step with the network, and through whom. Clocks do not drift, so silence alone ends that. */
struct Membership {
    bool joined = false;
    /** The neighbour whose frames keep it in step: routing's parent, or before that the first beacon's sender. */
    uint64_t timeSource = 0;
    bool hasParent = false;
    simtime_t lastSynchronised;
    /** When it began to scan, or joined, or went from no parent to one, or back. */
    simtime_t since;

    void noteFrameFrom(uint64_t neighbour)
    {
        if (neighbour == timeSource)
            lastSynchronised = simTime();
    }
};

/** How often a node has joined or found a first parent, since the latest death in the network. */
class Starts
{
  public:
    void note()
    {
        const int now = TschNetwork::get().epoch;
        count = std::exchange(epoch, now) == now ? count + 1 : 1;
    }

    /** Whether they are too many for fast-forward to wait for another. */
    bool keepFailing() const { return epoch == TschNetwork::get().epoch && count > awaited; }

  private:
    static constexpr int awaited = 6;

    int count = 0, epoch = 0;
};

} // namespace ciphermote::tsch
