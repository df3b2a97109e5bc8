// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <list>

#include "ciphermote/contract/IFrameCarrier.h"
#include "ciphermote/contract/IFrameSink.h"
#include "ciphermote/security/FrameService.h"
#include "inet/linklayer/common/MacAddress.h"
#include "inet/queueing/contract/IPacketQueue.h"

namespace ciphermote {

/** See LinkSecurity.ned. */
class CIPHERMOTE_API LinkSecurity : public Layer,
                                    public FrameService,
                                    public IBacklog,
                                    public IFrameCarrier,
                                    public IFrameSink,
                                    public ISuiteOwner,
                                    public cISimulationLifecycleListener
{
  public:
    ~LinkSecurity() override;

    CipherSuite& getSuite() override { return suite; }
    /** The most plain bytes that fit one frame under this cipher. Valid after INITSTAGE_LINK_LAYER. */
    int capacity(const CipherUnit& unit) const { return plainBytesIn(unit, mac->maxPayloadBytes()); }

    // Each cipher of the suite is a format.
    bool hasCipher() const override { return !suite.isNone(); }
    int getQueueCapacity() const override { return queueCapacity; }
    int countFormats() const override { return suite.size(); }
    std::string getFormatName(int format) const override { return suite[format].getCipher().name; }
    int getCapacity(int format) const override { return capacities[format]; }
    void expectFrame(int format, const Sizing& payload) override;
    int chooseFormat() override;
    void sendFrame(int format, Packet *frame) override;
    void sendFragments(int format, const std::vector<Packet *>& fragments) override;

    void expect(const Sizing& sizing) override;
    void takeFrame(Packet *frame) override;
    int getBacklog() const override
    {
        return queue->getNumPackets() + mac->countSetAside() + static_cast<int>(waiting.size() + held.size());
    }

  protected:
    void initialize(int stage) override;
    void start() override;
    void shutDown() override;
    void handleFromAbove(Packet *frame) override;
    void handleFromBelow(Packet *frame) override;
    void lifecycleEvent(SimulationLifecycleEventType event, cObject *) override;

  private:
    struct Outgoing {
        CipherUnit *unit;
        Packet *frame;
        bool last = true; // of its packet
    };
    struct Incoming {
        CipherUnit *unit;
        Packet *frame;
    };

    bool hasRoomFor(std::size_t frames) const;
    void encrypt(const Outgoing& next, bool fromWaiting);
    void encryptNext();
    void enqueue(Packet *frame, bool last = true);

    void decrypt(const Incoming& next, bool continues);
    void decryptNext(const MacAddress& sender);
    void passUp(Packet *frame);
    void rejectForged(Packet *frame);

    std::vector<int> capacities; // by format
    int queueCapacity = 0;
    double framesSecured = 0;     // grows through jumps of the calendar
    std::deque<Outgoing> waiting; // fragments go through the CPU one at a time
    int encrypting = 0;           // frames in the CPU
    bool draining = false;        // one of them came from `waiting`
    std::vector<Packet *> held;   // secured fragments, kept until the last so that they leave as one burst
    /** For each sender with a frame of a burst in the CPU, the frames that have come since. */
    std::map<MacAddress, std::list<Incoming>> bursts;
    int buffered = 0; // all of those
    Cpu *cpu = nullptr;
    IFrameClient *client = nullptr; // null if the layer above takes frames through its gate
    queueing::IPacketQueue *queue = nullptr;
    cGate *queueGate = nullptr;
};

} // namespace ciphermote
