// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <optional>

#include "ciphermote/common/Loss.h"
#include "ciphermote/contract/IBacklog.h"
#include "inet/common/lifecycle/ModuleOperations.h"
#include "inet/common/lifecycle/OperationalBase.h"

namespace ciphermote {

/** A packet's size on its way down the stack, worked out at start-up. */
struct Sizing {
    int bytes;
    std::string parts;    // for messages: "24 B payload + 6 B tree header"
    bool reading = false; // the results report the bytes that security adds to a reading

    Sizing(int bytes, const char *what) : bytes(bytes), parts(opp_stringf("%d B %s", bytes, what)) {}

    Sizing plus(int more, const char *what) const
    {
        Sizing larger = *this;
        larger.bytes += more;
        if (more > 0)
            larger.parts += opp_stringf(" + %d B %s", more, what);
        return larger;
    }
};

/** A protocol layer with INET's gate names, which runs from `start` until its node dies. */
class CIPHERMOTE_API Layer : public OperationalBase
{
  public:
    /** Announces packets of this size, so that a layer that cannot carry them stops the run at start-up. */
    virtual void expect(const Sizing& sizing) { expectBelow(sizing); }

  protected:
    void expectBelow(const Sizing& sizing);

    virtual void start() {}
    /** Cancels timers, and loses held packets with Loss::nodeDeath. */
    virtual void shutDown() {}
    virtual void handleTimer(cMessage *timer);
    virtual void handleFromAbove(Packet *packet) { sendDown(packet); }
    virtual void handleFromBelow(Packet *packet) { sendUp(packet); }

    void sendUp(Packet *packet) { send(packet, found(upperOut, "upperLayerOut")); }
    void sendDown(Packet *packet) { send(packet, found(lowerOut, "lowerLayerOut")); }

    void handleMessageWhenUp(cMessage *message) override;
    void handleMessageWhenDown(cMessage *message) override;
    void handleStartOperation(LifecycleOperation *) override { start(); }
    void handleStopOperation(LifecycleOperation *) override { shutDown(); }
    void handleCrashOperation(LifecycleOperation *) override { shutDown(); }
    bool isInitializeStage(int stage) const override { return stage == INITSTAGE_APPLICATION_LAYER; }
    bool isModuleStartStage(int stage) const override { return stage == ModuleStartOperation::STAGE_APPLICATION_LAYER; }
    bool isModuleStopStage(int stage) const override { return stage == ModuleStopOperation::STAGE_APPLICATION_LAYER; }

  private:
    /** On first use, since a layer at the top has no upper gates. */
    cGate *found(cGate *& known, const char *name) { return known ? known : known = gate(name); }

    int upperInId() { return upperIn ? *upperIn : *(upperIn = findGate("upperLayerIn")); }

    cGate *upperOut = nullptr, *lowerOut = nullptr;
    std::optional<int> upperIn;
};

} // namespace ciphermote
