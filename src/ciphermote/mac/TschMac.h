// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/contract/IAssociation.h"
#include "ciphermote/mac/tsch/Lanes.h"
#include "ciphermote/mac/tsch/Membership.h"
#include "ciphermote/mac/tsch/TschNetwork.h"
#include "ciphermote/mac/tsch/TschSchedule.h"

namespace ciphermote {

/** See TschMac.ned. */
class CIPHERMOTE_API TschMac : public MacBase,
                               public IAssociation,
                               public virtual IFastForward,
                               public tsch::SlotRadio::User
{
  public:
    int maxPayloadBytes() const override { return Frame::maxBytes - tsch::unicastHeaderBytes - checksumBytes; }
    int headerBytes() const override { return tsch::unicastHeaderBytes; }
    int addressBytes() const override { return 8; }
    bool securesEachAttempt() const override { return true; }
    int countSetAside() const override { return lanes.countPackets(); }
    simtime_t wakePeriod() const override { return longestWait; }

    bool isJoined() const override { return membership.joined; }
    void setParent(const MacAddress& parent) override;

    simtime_t getWorkPeriod() const override { return std::max(ebInterval, keepAliveInterval); }
    bool isSettling() const override;

    void hear(const tsch::SlotFrame& heard, double watts) override;
    void takeAcknowledged(const tsch::SlotFrame& heard, double watts) override;

  protected:
    void initialize(int stage) override;
    void handleStopOperation(LifecycleOperation *operation) override;
    void onStart() override;
    void onDemand() override;
    void onTimer(cMessage *timer) override;
    void onFrame(const Frame&, double) override {}
    void onSent() override {}

  private:
    enum class State : uint8_t { off, waiting, sending, awaitingAck };

    void readParameters();
    void findParts();
    void adoptSlot();

    void join(uint64_t timeSource);
    void leave();
    void watchTimeSource();
    void askSchedule();
    bool advertises() const { return state != State::off && (coordinator || (membership.hasParent && !leaf)); }

    tsch::Cells cellsFor(TschSchedule::Traffic traffic, uint64_t neighbour) const;
    tsch::Lane& laneTo(uint64_t destination);
    tsch::SlotFrame makeOwn(Frame::Type type, uint64_t destination, int bytes, uint32_t number,
                            ISlotSecurity::Seal seal);
    void plan();
    void beginSlot();
    void finishFrame();
    void finishUnicast();
    void release(bool confirmed);

    simtime_t ebInterval, keepAliveInterval, desyncTimeout, longestWait;
    int maxRetries = 0, minExponent = 0, maxExponent = 0;
    bool coordinator = false;
    /** An attacker: it is in step from the start, hears nothing but ACKs, and forges all that it sends. */
    bool outsider = false;
    tsch::TschNetwork::Member member{};
    ISlotSecurity *security = nullptr;
    TschSchedule *schedule = nullptr;
    tsch::SlotRadio slots;
    bool hasSlot = false;

    State state = State::off;
    tsch::Membership membership;
    bool listens = false;
    tsch::Starts starts;
    tsch::Lanes lanes;
    tsch::Cells beaconCells;
    simtime_t beaconDue, keepAliveAfter;
    tsch::Chance chance;
    cMessage *slotTimer = nullptr, *syncTimer = nullptr;

    double *framesSent = nullptr, *framesReceived = nullptr, *beaconsSent = nullptr, *keepAlives = nullptr;
    double *desyncs = nullptr, *firstJoin = nullptr;
};

} // namespace ciphermote
