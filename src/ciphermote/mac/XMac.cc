// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/common/PerRun.h"
#include "ciphermote/contract/IFastForward.h"
#include "ciphermote/mac/Phases.h"
#include "ciphermote/mac/SamplingMac.h"
#include "ciphermote/scenario/Limits.h"

namespace ciphermote {

namespace {

struct ScheduleBody : FrameBody {
    explicit ScheduleBody(WakeSchedule schedule) : schedule(std::move(schedule)) {}
    WakeSchedule schedule;
};

} // namespace

/** See XMac.ned. */
class XMac : public SamplingMac, public IFastForward
{
  protected:
    void initialize(int stage) override;
    void onStart() override;
    simtime_t aim(simtime_t earliest) override;
    void call() override;
    void onSent() override;
    void onFrame(const Frame& frame, double watts) override;

    /** Between strobes there is room for an answer, and one byte to spare. */
    simtime_t longestGap() const override { return radio->turnaround() * 2 + radio->airtime(ackBytes + 1); }
    simtime_t shortestListen() const override { return quietTime(); }
    /** Two assessments with less than a strobe between them cannot both miss a train. */
    simtime_t longestPause() const override { return radio->airtime(overheadBytes - 1); }
    /** The rest of one copy of a broadcast, and two whole ones. */
    simtime_t patience() const override { return (radio->airtime(Frame::maxBytes) + longestGap()) * 3; }

  private:
    void requireAgreement() const;
    Frame invitation(const Frame& strobe) const;
    simtime_t periodOf(int frameBytes) const { return radio->airtime(frameBytes) + longestGap(); }
    void sendTrain(const Frame& frame, simtime_t span);

    bool learns = false;
    double tolerance = 0;
    Phases phases;
    /** The receiver's wake-up that the present attempt is meant for. */
    std::optional<Phases::Expectation> target;
};

Define_Module(XMac);

void XMac::initialize(int stage)
{
    SamplingMac::initialize(stage);
    if (stage != INITSTAGE_LOCAL)
        return;
    learns = par("learnPhases");
    tolerance = within(par("clockDrift")) * 1e-6;
    const simtime_t guard = within(par("phaseGuard"));
    if (learns) {
        clockStretch = 1 + uniform(-1, 1) * tolerance;
        phases.setClock(clockStretch, tolerance, guard);
    }
    if (!mains)
        requireAgreement();
}

/** A sender that learns nothing needs its receiver's phase drawn afresh, and one that learns needs it kept. */
void XMac::requireAgreement() const
{
    static PerRun<std::map<bool, const XMac *>> first;
    first.get().emplace(learns, this);
    if (first.get().size() > 1)
        throw cRuntimeError("learnPhases is true for %s and false for %s: it must be the same on all nodes that sleep",
                            first.get()[true]->getFullPath().c_str(), first.get()[false]->getFullPath().c_str());
}

void XMac::onStart()
{
    phases.clear();
    SamplingMac::onStart();
    if (learns)
        radio->keepPhase();
}

simtime_t XMac::aim(simtime_t earliest)
{
    if (!learns)
        return earliest;
    // Without the draw, two senders that are equally sure of a wake-up would always find the channel clear together.
    const simtime_t preparing = radio->getWakeTime() + quietTime() + radio->turnaround() +
                                periodOf(overheadBytes) * lots.of(FrameLots::backoff)->doubleRand();
    target = phases.expect(outgoing.destination, earliest + preparing);
    return target ? target->earliest - preparing : earliest;
}

/** The last copy starts at least `span` after the first, so that whoever wakes by then can hear a whole one. */
void XMac::sendTrain(const Frame& frame, simtime_t span)
{
    const simtime_t period = periodOf(frame.bytes);
    const auto copies = static_cast<int>((span.raw() + period.raw() - 1) / period.raw()) + 1;
    radio->transmit({frame, 0, copies, period});
}

void XMac::call()
{
    if (outgoing.destination == Frame::everyone) {
        state = State::sending;
        sendTrain(outgoing, wakePeriod());
        for (const auto& link : radio->links)
            link.listener->holdPhase();
        return;
    }
    state = State::calling;
    // No answer to a train's last strobe is heard, so one that is aimed has a strobe to spare.
    const simtime_t firstStrobe = simTime() + radio->turnaround(), spare = periodOf(overheadBytes);
    sendTrain({Frame::Type::strobe, overheadBytes, address, outgoing.destination, outgoing.sequence},
              target && target->latest > firstStrobe ? target->latest - firstStrobe + spare : wakePeriod());
    // Whether to draw is settled before the draw, so the deviation has mean zero whatever becomes of the train.
    Transceiver *receiver = radio->findListener(outgoing.destination);
    if (receiver != nullptr && receiver->isSampling()) {
        radio->noteTrainDeviation(receiver->redrawPhase(lots.of(FrameLots::receiverPhase)));
        receiver->holdPhase();
    }
}

void XMac::onSent()
{
    if (state == State::calling)
        phases.noteMiss(outgoing.destination);
    SamplingMac::onSent();
}

Frame XMac::invitation(const Frame& strobe) const
{
    Frame answer = answerTo(strobe, Frame::Type::strobeAck);
    if (learns && !mains) {
        const Pulses& wakeUps = radio->getWakeUps();
        const simtime_t latest = wakeUps.opening(wakeUps.openedBy(simTime()) - 1);
        answer.body = makeShared<ScheduleBody>(WakeSchedule{latest, wakeInterval, tolerance});
    }
    return answer;
}

void XMac::onFrame(const Frame& frame, double watts)
{
    if (state == State::calling && frame.type == Frame::Type::strobeAck && answersOutgoing(frame)) {
        if (const auto *body = dynamic_cast<const ScheduleBody *>(frame.body.get()); body && learns)
            phases.learn(frame.source, body->schedule);
        state = State::sending;
        openBurst(SIMTIME_ZERO);
        radio->transmit({outgoing});
    }
    else if (frame.type != Frame::Type::strobe || !isForMe(frame))
        SamplingMac::onFrame(frame, watts);
    else if (yieldToCaller()) {
        state = State::inviting;
        radio->transmit({invitation(frame)});
    }
}

} // namespace ciphermote
