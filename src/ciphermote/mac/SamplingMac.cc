// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/mac/SamplingMac.h"

#include "ciphermote/scenario/Limits.h"

namespace ciphermote {

namespace {

/** For which a TelosB's receiver is on (Hui and Culler, SenSys 2008). */
constexpr double usualSampleSeconds = 640e-6;

} // namespace

void SamplingMac::initialize(int stage)
{
    if (stage == INITSTAGE_LOCAL) {
        wakeInterval = within(par("wakeInterval"));
        listenTime = within(par("listenTime"));
        initialBackoff = within(par("initialBackoff"));
        maxBackoffs = within(par("maxBackoffs"));
        maxRetries = within(par("maxRetries"));
        mains = par("mains");
        stateTimer = makeTimer("state");
        backoffTimer = makeTimer("backoff");
    }
    else if (stage == INITSTAGE_LINK_LAYER) {
        if (par("usualSample"))
            listenTime = std::max(SimTime(usualSampleSeconds), shortestListen() - longestStandby());
        const simtime_t length = std::max(listenTime, shortestListen());
        if (!mains)
            radio->setWakeUps(wakeInterval, length, length - listenTime, clockStretch);
        radio->allowSoftwareAcks();
    }
    MacBase::initialize(stage);
}

simtime_t SamplingMac::longestStandby() const
{
    const auto& standby = radio->getProfile().standby;
    return standby ? std::max(SIMTIME_ZERO, longestPause() - standby->lockSeconds) : SIMTIME_ZERO;
}

void SamplingMac::finish()
{
    MacBase::finish();
    recordScalar("framesWithoutWakeUp", numBurstFrames);
    recordScalar("chargeDeviation", radio->getChargeDeviation(), "C");
}

void SamplingMac::checkTiming(int largestPayloadBytes) const
{
    MacBase::checkTiming(largestPayloadBytes);
    const char *name = radio->getProfile().name.c_str();
    if (const simtime_t least = shortestListen() - longestStandby(); listenTime < least)
        throw cRuntimeError("A listenTime of %gms can miss a sender: radio %s needs at least %gms",
                            listenTime.dbl() * 1e3, name, least.dbl() * 1e3);
    if (const simtime_t awake = radio->getWakeTime() + std::max(listenTime, shortestListen()); wakeInterval <= awake)
        throw cRuntimeError(
            "wakeInterval (%gms) must be longer than listenTime and the start of radio %s (%gms in all)",
            wakeInterval.dbl() * 1e3, name, awake.dbl() * 1e3);
}

simtime_t SamplingMac::wakePeriod() const
{
    // Where nobody sleeps, back-offs still need a scale.
    const simtime_t longest = radio->getLongestWakeInterval();
    return longest.isZero() ? wakeInterval : longest;
}

void SamplingMac::onStart()
{
    radio->redrawPhase(getRNG(0));
    rest();
}

void SamplingMac::onDemand()
{
    if (state == State::resting)
        rest();
}

/** Returns to the duty cycle, with a back-off running if there is anything to send. */
void SamplingMac::rest()
{
    // Everyone who waited for an exchange sees it end at once. If they all went within initialBackoff, a few
    // milliseconds of processing would decide whether its receiver passes the frame on before them or after.
    const simtime_t window = state == State::lingering ? wakePeriod() : initialBackoff;
    state = State::resting;
    cancelEvent(stateTimer);
    if (mains)
        radio->listen();
    else if (isReachable())
        radio->sample();
    else
        radio->sleep();
    const bool fresh = currentTxFrame == nullptr;
    if (fresh)
        backoffs = retries = 0;
    if (fetch() && !backoffTimer->isScheduled())
        backOff(window, fresh ? radio->prepare(outgoing.bytes) : simTime());
}

void SamplingMac::backOff(simtime_t longest, simtime_t from)
{
    scheduleAt(aim(from + longest * lots.of(FrameLots::backoff)->doubleRand()), backoffTimer);
}

void SamplingMac::linger()
{
    state = State::lingering;
    lingeringUntil = simTime() + patience();
    rescheduleAt(radio->earliestSilence(quietTime()), stateTimer);
}

void SamplingMac::keepLingering()
{
    const simtime_t quietAt = radio->carrierEnd() + quietTime();
    if (quietAt > simTime() && simTime() < lingeringUntil)
        scheduleAt(quietAt, stateTimer);
    else
        rest();
}

void SamplingMac::defer()
{
    numBusyChannels++;
    if (++backoffs > maxBackoffs)
        finishCongested();
    else
        backOff(wakePeriod());
}

void SamplingMac::retry()
{
    // Senders that cannot hear each other need several intervals to get out of each other's way.
    constexpr int mostDoublings = 4;
    backoffs = 0;
    if (++retries > maxRetries)
        finishUnanswered();
    else {
        numRetries++;
        backOff(wakePeriod() * (1 << std::min(retries, mostDoublings)));
    }
    rest();
}

void SamplingMac::openBurst(simtime_t delay)
{
    if (!delay.isZero()) {
        scheduleAfter(delay, stateTimer);
        return;
    }
    followers = countFollowers();
    setPending(followers > 0);
}

/** After an ACK. The receiver is awake if it was asked to be, and neighbours have heard no pause. */
void SamplingMac::continueBurst()
{
    const uint64_t receiver = outgoing.destination;
    finishConfirmed();
    backoffs = retries = 0;
    if (followers == 0 || !fetch() || outgoing.destination != receiver) {
        rest();
        return;
    }
    cancelEvent(stateTimer);
    setPending(--followers > 0);
    numBurstFrames++;
    state = State::sending;
    radio->transmit({outgoing});
}

void SamplingMac::onTimer(cMessage *timer)
{
    if (timer == backoffTimer) {
        if (state == State::resting) {
            state = State::sensing;
            sensingFrom = radio->listen();
            scheduleAt(sensingFrom + quietTime(), stateTimer);
        }
    }
    else if (state == State::lingering)
        keepLingering();
    else if (state == State::awaitingAck)
        retry();
    else if (state == State::sending)
        openBurst(SIMTIME_ZERO);
    else if (radio->busyEnd() <= sensingFrom) {
        radio->redrawPhase(lots.of(FrameLots::ownPhase));
        call();
    }
    else {
        // The carrier may be meant for this node.
        defer();
        linger();
    }
}

void SamplingMac::onSent()
{
    if (state == State::inviting || (state == State::acknowledging && expectsMore))
        linger();
    else if (state == State::calling)
        retry();
    else if (state == State::acknowledging)
        rest();
    else if (outgoing.destination == Frame::everyone) {
        finishUnconfirmed();
        rest();
    }
    else {
        state = State::awaitingAck;
        scheduleAfter(radio->longestAckWait(outgoing.bytes, ackBytes) + radio->byteTimes(assessmentBytes), stateTimer);
    }
}

bool SamplingMac::yieldToCaller()
{
    if (state == State::sensing)
        defer();
    else if (state != State::resting && state != State::lingering)
        return false;
    cancelEvent(stateTimer);
    return true;
}

void SamplingMac::onFrame(const Frame& frame, double watts)
{
    if (state == State::awaitingAck && frame.type == Frame::Type::ack && answersOutgoing(frame))
        continueBurst();
    else if (yieldToCaller()) {
        const bool isData = frame.type == Frame::Type::data;
        if (isData && (isForMe(frame) || frame.destination == Frame::everyone))
            deliver(frame, watts);
        if (isData && isForMe(frame)) {
            state = State::acknowledging;
            expectsMore = isPending(frame);
            radio->transmit(radio->acknowledgement(answerTo(frame, Frame::Type::ack), frame.bytes));
        }
        else
            rest();
    }
}

} // namespace ciphermote
