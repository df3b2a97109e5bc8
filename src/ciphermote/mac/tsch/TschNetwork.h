// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <map>
#include <optional>

#include "ciphermote/mac/tsch/SlotFit.h"
#include "ciphermote/mac/tsch/SlotRadio.h"

namespace ciphermote::tsch {

/** MAC headers, without the checksum, as Contiki-NG sends them with long addresses. */
constexpr int unicastHeaderBytes = 21, broadcastHeaderBytes = 14;
/** Whole frames, likewise. An Enhanced ACK and an Enhanced Beacon consist of header and information elements. */
constexpr int enhancedAckBytes = 17, enhancedBeaconBytes = 35;

/** The channels of a `hoppingSequence`. Throws if it lists none, or anything else. */
std::vector<int> channelsIn(const cPar& sequence);

/** What is settled for all nodes before they are deployed: the slot. */
class TschNetwork
{
  public:
    struct Member {
        Transceiver *transceiver;
        SlotRadio *radio;
        /** Null for an outsider, which has no say in the slot. */
        ISlotSecurity *security;
        simtime_t guardTime;
    };

    static TschNetwork& get();

    /** At INITSTAGE_LINK_LAYER. The rest is valid after that. */
    void add(const Member& member) { members.push_back(member); }

    /** The template of this name, or for "fit" the shortest that all members meet. Throws if one cannot. */
    const cost::Timeslot& settle(const std::string& name);
    /** How many times longer it is than the slots in which slotframes are counted. */
    double getStretch() const { return stretch; }
    double getMargin(const Member& member) const;

    /** Tells each radio its neighbours, the first time that it is called. Throws if one of them runs another MAC. */
    void link();

    /** Counts the deaths, after each of which nodes may have to join anew. */
    int epoch = 0;

  private:
    std::vector<Member> members;
    std::optional<cost::Timeslot> timeslot;
    double stretch = 1;
    bool linked = false;
};

} // namespace ciphermote::tsch
