// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "ciphermote/common/Compat.h"
#include "ciphermote/common/FlatMap.h"
#include "ciphermote/common/Parameters.h"
#include "ciphermote/contract/IDutyCycle.h"
#include "ciphermote/contract/IFrameLimits.h"
#include "ciphermote/contract/IFrameSink.h"
#include "ciphermote/mac/Payload.h"
#include "ciphermote/radio/Transceiver.h"
#include "ciphermote/run/Lots.h"
#include "inet/linklayer/base/MacProtocolBase.h"
#include "inet/queueing/contract/IActivePacketSink.h"

namespace ciphermote {

/**
 * See MacBase.ned and docs/own-mac.md. A subclass decides when the radio does what; this class deals with the layers
 * above. It is no IFastForward, so that a subclass that declares nothing draws the warning.
 */
class CIPHERMOTE_API MacBase : public MacProtocolBase,
                               public queueing::IActivePacketSink,
                               public IFrameLimits,
                               public IDutyCycle,
                               public IRadioUser
{
  public:
    /** A header with short addresses, and the checksum. */
    static constexpr int overheadBytes = 11;
    static constexpr int checksumBytes = 2;
    static constexpr int ackBytes = 5;
    /** A clear-channel assessment lasts eight symbols. */
    static constexpr int assessmentBytes = 4;

    /** A fetched frame, for a MAC that has several in hand. */
    struct Aside {
        Packet *packet = nullptr;
        Frame frame;
        Ptr<Payload> payload;
        int attempts = 0;
    };

    ~MacBase() override;

    int maxPayloadBytes() const override { return Frame::maxBytes - overheadBytes; }
    int headerBytes() const override { return overheadBytes - checksumBytes; }
    bool confirmsDelivery() const override { return true; }
    void checkTiming(int largestPayloadBytes) const override;
    void listenFor(simtime_t duration) override;

    queueing::IPassivePacketSource *getProvider(QueueGate *) override { return txQueue.get(); }
    void handleCanPullPacketChanged(QueueGate *gate) override;
    void handlePullPacketProcessed(Packet *, QueueGate *, bool) override {}

    void radioWoke() final;
    void radioReceived(const Frame& frame, double watts) final;
    void radioSent() final;

  protected:
    /** The node has come up: forget the past, and rest. */
    virtual void onStart() = 0;
    /** A packet is waiting, or isReachable() has changed. If the MAC is busy it may ignore this and look later. */
    virtual void onDemand() = 0;
    virtual void onTimer(cMessage *timer) = 0;
    /** The calls of IRadioUser, in this module's context. */
    virtual void onCarrier() {}
    virtual void onFrame(const Frame& frame, double watts) = 0;
    virtual void onSent() = 0;

    /** A timer that stops when the node does, and is deleted with the module. */
    cMessage *makeTimer(const char *name);

    /** Whether there is a frame to send in `outgoing`, after taking a packet from the queue if need be. */
    bool fetch();

    /** Takes the outgoing frame, which frees the MAC to fetch the next. */
    Aside setAside();
    /** Makes it the outgoing frame again, so that one of the finish calls can end it. */
    void takeUp(Aside aside);
    /** Numbers a frame of the MAC's own in the series of the data frames. */
    uint32_t nextSequence() { return ++sequence; }

    /** How many packets at the head of the queue are for the outgoing frame's receiver. None, if it is a broadcast. */
    int countFollowers() const;
    /** The frame-pending bit, which asks the receiver to stay awake for another frame. */
    void setPending(bool pending) { payload->pending = pending; }
    static bool isPending(const Frame& data) { return static_cast<const Payload&>(*data.body).pending; }

    /** Each ends the outgoing frame, and tells the layers above how. */
    void finishConfirmed();
    void finishUnconfirmed();
    void finishUnanswered();
    void finishCongested();

    /** Passes a data frame up once the CPU has read it, unless it has been here before. */
    void deliver(const Frame& frame, double watts);

    bool isForMe(const Frame& frame) const { return frame.destination == address; }
    bool answersOutgoing(const Frame& frame) const;
    Frame answerTo(const Frame& frame, Frame::Type type) const;

    /** False for a leaf, except during listenFor(). */
    bool isReachable() const { return !leaf || leafListening->isScheduled(); }

    void initialize(int stage) override;
    using cListener::finish;
    void finish() override;
    void configureNetworkInterface() override;
    void handleMessageWhenUp(cMessage *message) override;
    void handleStartOperation(LifecycleOperation *operation) override;
    void handleStopOperation(LifecycleOperation *operation) override;
    void handleCrashOperation(LifecycleOperation *operation) override { handleStopOperation(operation); }

    Transceiver *radio = nullptr;
    uint64_t address = 0;
    bool leaf = false;
    Frame outgoing;
    /** Random draws for it that are the same under every cipher. */
    FrameLots lots;
    /** A subclass counts each retransmission here, from which the layers above learn a frame's attempts. */
    long numRetries = 0, numBusyChannels = 0;

  private:
    bool isDuplicate(const Frame& frame);
    void passUp(Packet *packet);
    void finishReading();
    void release(simsignal_t outcome);
    void giveUp(PacketDropReason reason);

    IFrameSink *sink = nullptr; // null if the module above takes messages only
    std::vector<cMessage *> timers;
    cMessage *leafListening = nullptr;
    cMessage *departure = nullptr;
    /** Packets that the CPU is reading from the radio, each with the time at which it has. */
    std::deque<std::pair<simtime_t, Packet *>> unread;
    cMessage *reading = nullptr;
    /** Of the outgoing frame, and of one that has just left unconfirmed. */
    Ptr<Payload> payload, departing;
    /** The queue and the listeners to our signals may call back while a packet changes hands. */
    bool changingHands = false;
    bool running = false;
    /** False once the queue has been found empty, until it calls. */
    bool queueMayHold = true;
    uint32_t sequence = 0;
    /** By source, with broadcasts apart: one may come between two tries. */
    FlatMap<uint32_t> lastSequences;
    long numPackets = 0, numDuplicates = 0, retriesAtFetch = 0;
};

} // namespace ciphermote
