// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/common/StreamRng.h"

namespace ciphermote {

/**
 * Whether the protocols draw by what a draw is for, and not in turn from OMNeT++'s generator. Runs that differ only in
 * their cipher then meet the same chance. Fast-forward turns it on; docs/model.md explains it.
 */
struct Pairing {
    bool on = false;
};

CIPHERMOTE_API Pairing& pairing();

/** The draws of one node's MAC for the frame that it is sending. Those for a reading belong to the reading. */
class CIPHERMOTE_API FrameLots
{
  public:
    enum Use { backoff, receiverPhase, ownPhase, uses };

    /** `owner` supplies the draws while pairing is off. */
    void connect(cModule *owner);
    void begin(const Packet *frame);
    cRNG *of(Use use) { return paired ? &generators[use] : owner->getRNG(0); }

  private:
    cModule *owner = nullptr;
    bool paired = false;
    Stream own, latest;
    simtime_t latestCreation = -1;
    std::array<StreamRng, uses> generators;
};

/** A timer's random instants. Two runs that draw from spans which overlap get the same one, as often as can be. */
class CIPHERMOTE_API InstantLots
{
  public:
    void connect(cModule *owner);
    /** Uniform in the second half of the interval that ends at a time. */
    simtime_t inSecondHalf(simtime_t interval, simtime_t end) const;

  private:
    cModule *owner = nullptr;
    Stream own;
};

} // namespace ciphermote
