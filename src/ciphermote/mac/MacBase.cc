// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/mac/MacBase.h"

#include "ciphermote/common/Loss.h"
#include "ciphermote/contract/Attempts.h"
#include "ciphermote/contract/IScheduledLink.h"
#include "inet/common/ModuleAccess.h"
#include "inet/linklayer/common/InterfaceTag_m.h"
#include "inet/linklayer/common/MacAddressTag_m.h"
#include "inet/physicallayer/wireless/common/contract/packetlevel/SignalTag_m.h"

namespace ciphermote {

namespace {

const simsignal_t frameConfirmedSignal = cComponent::registerSignal("frameConfirmed");
const simsignal_t unconfirmedSignal = cComponent::registerSignal("frameUnconfirmed");

} // namespace

MacBase::~MacBase()
{
    for (cMessage *timer : timers)
        cancelAndDelete(timer);
    for (const auto& [time, packet] : unread)
        delete packet;
}

void MacBase::initialize(int stage)
{
    if (stage == INITSTAGE_LOCAL) {
        radio = getModuleFromPar<Transceiver>(par("radioModule"), this);
        leaf = par("leaf");
        lots.connect(this);
        leafListening = makeTimer("leafListening");
        departure = makeTimer("departure");
        reading = makeTimer("reading");
        txQueue = getQueue(gate("upperLayerIn"));
        sink = dynamic_cast<IFrameSink *>(gate("upperLayerOut")->getPathEndGate()->getOwnerModule());
    }
    else if (stage == INITSTAGE_LINK_LAYER) {
        if (radio->getProfile().firstOrder && !dynamic_cast<IScheduledLink *>(this))
            throw cRuntimeError("The radio %s has no price for listening, so it needs routingProtocol = \"leach\"",
                                radio->getProfile().name.c_str());
        radio->attach(this, address);
        networkInterface->setDatarate(radio->getProfile().bitrate);
        checkTiming(0);
    }
    MacProtocolBase::initialize(stage);
}

void MacBase::configureNetworkInterface()
{
    const MacAddress macAddress = parseMacAddressParameter(par("address"));
    address = macAddress.getInt();
    networkInterface->setMacAddress(macAddress);
    networkInterface->setInterfaceToken(macAddress.formInterfaceIdentifier());
    networkInterface->setMtu(maxPayloadBytes());
    networkInterface->setMulticast(true);
    networkInterface->setBroadcast(true);
}

void MacBase::finish()
{
    recordScalar("packetsTaken", numPackets);
    recordScalar("retries", numRetries);
    recordScalar("busyChannels", numBusyChannels);
    recordScalar("duplicates", numDuplicates);
}

cMessage *MacBase::makeTimer(const char *name)
{
    return timers.emplace_back(new cMessage(name));
}

void MacBase::checkTiming(int largestPayloadBytes) const
{
    if (largestPayloadBytes > maxPayloadBytes())
        throw cRuntimeError("%d B and the MAC's %d B exceed the %d B of a frame", largestPayloadBytes,
                            Frame::maxBytes - maxPayloadBytes(), Frame::maxBytes);
}

void MacBase::handleStartOperation(LifecycleOperation *operation)
{
    MacProtocolBase::handleStartOperation(operation);
    lastSequences.clear();
    running = true;
    onStart();
}

void MacBase::handleStopOperation(LifecycleOperation *operation)
{
    running = false;
    for (cMessage *timer : timers)
        cancelEvent(timer);
    radio->turnOff();
    for (const auto& [time, packet] : std::exchange(unread, {}))
        lose(this, packet, Loss::nodeDeath);
    Payload::letGo(departing);
    Payload::letGo(payload);
    MacProtocolBase::handleStopOperation(operation);
}

void MacBase::handleMessageWhenUp(cMessage *message)
{
    if (message == leafListening)
        onDemand();
    else if (message == reading)
        finishReading();
    else if (message == departure)
        Payload::letGo(departing);
    else if (message->isSelfMessage())
        onTimer(message);
    else
        throw cRuntimeError("This MAC pulls its packets from a queue, but '%s' was sent to it", message->getName());
}

void MacBase::handleCanPullPacketChanged(QueueGate *)
{
    const cContextSwitcher context(this);
    queueMayHold = true;
    if (running && !changingHands && currentTxFrame == nullptr)
        onDemand();
}

void MacBase::listenFor(simtime_t duration)
{
    Enter_Method("listenFor");
    if (!leaf || !running || (leafListening->isScheduled() && leafListening->getArrivalTime() > simTime() + duration))
        return;
    rescheduleAfter(duration, leafListening);
    if (!changingHands)
        onDemand();
}

void MacBase::radioWoke()
{
    const cContextSwitcher context(this);
    onCarrier();
}

void MacBase::radioReceived(const Frame& frame, double watts)
{
    const cContextSwitcher context(this);
    onFrame(frame, watts);
}

void MacBase::radioSent()
{
    const cContextSwitcher context(this);
    onSent();
}

bool MacBase::fetch()
{
    if (currentTxFrame != nullptr)
        return true;
    queueMayHold = queueMayHold && !txQueue->isEmpty();
    if (!queueMayHold)
        return false;
    changingHands = true;
    Packet *packet = currentTxFrame = dequeuePacket();
    changingHands = false;
    const int bytes = static_cast<int>(packet->getByteLength());
    checkTiming(bytes);
    packet->trim();
    lots.begin(packet);
    payload = makeShared<Payload>(packet);
    const MacAddress to = packet->getTag<MacAddressReq>()->getDestAddress();
    const uint64_t destination = to.isMulticast() ? Frame::everyone : to.getInt();
    outgoing = {Frame::Type::data, overheadBytes + bytes, address, destination, nextSequence(), payload};
    numPackets++;
    retriesAtFetch = numRetries;
    return true;
}

MacBase::Aside MacBase::setAside()
{
    return {std::exchange(currentTxFrame, nullptr), outgoing, std::exchange(payload, nullptr)};
}

void MacBase::takeUp(Aside aside)
{
    currentTxFrame = aside.packet;
    outgoing = std::move(aside.frame);
    payload = std::move(aside.payload);
    retriesAtFetch = numRetries + 1 - aside.attempts;
}

int MacBase::countFollowers() const
{
    if (outgoing.destination == Frame::everyone)
        return 0;
    int count = 0;
    while (count < txQueue->getNumPackets() &&
           txQueue->getPacket(count)->getTag<MacAddressReq>()->getDestAddress().getInt() == outgoing.destination)
        count++;
    return count;
}

void MacBase::release(simsignal_t outcome)
{
    changingHands = true;
    Attempts attempts(static_cast<int>(1 + numRetries - retriesAtFetch));
    if (outcome != SIMSIGNAL_NULL)
        emit(outcome, currentTxFrame, &attempts);
    deleteCurrentTxFrame();
    if (outcome == unconfirmedSignal) {
        // The receivers have yet to see its last bit.
        Payload::letGo(std::exchange(departing, payload));
        rescheduleAfter(radio->byteTimes(1), departure);
    }
    else
        Payload::letGo(payload);
    changingHands = false;
}

void MacBase::giveUp(PacketDropReason reason)
{
    PacketDropDetails details;
    details.setReason(reason);
    changingHands = true;
    emit(packetDroppedSignal, currentTxFrame, &details);
    release(reason == RETRY_LIMIT_REACHED ? linkBrokenSignal : SIMSIGNAL_NULL);
}

void MacBase::finishConfirmed()
{
    release(frameConfirmedSignal);
}

void MacBase::finishUnconfirmed()
{
    release(unconfirmedSignal);
}

void MacBase::finishUnanswered()
{
    giveUp(RETRY_LIMIT_REACHED);
}

void MacBase::finishCongested()
{
    giveUp(CONGESTION);
}

bool MacBase::answersOutgoing(const Frame& frame) const
{
    return isForMe(frame) && frame.source == outgoing.destination && frame.sequence == outgoing.sequence;
}

Frame MacBase::answerTo(const Frame& frame, Frame::Type type) const
{
    return {type, ackBytes, address, frame.source, frame.sequence};
}

bool MacBase::isDuplicate(const Frame& frame)
{
    const uint64_t series = frame.source << 1 | (frame.destination == Frame::everyone ? 1 : 0);
    if (uint32_t *latest = lastSequences.find(series))
        return std::exchange(*latest, frame.sequence) == frame.sequence;
    lastSequences.set(series, frame.sequence);
    return false;
}

void MacBase::deliver(const Frame& frame, double watts)
{
    if (isDuplicate(frame)) {
        numDuplicates++;
        return;
    }
    Packet *packet = static_cast<const Payload&>(*frame.body).unpack();
    if (packet == nullptr) // the sender died in mid-frame, and INET's medium carried on
        return;
    const auto addresses = packet->addTag<MacAddressInd>();
    addresses->setSrcAddress(MacAddress(frame.source));
    addresses->setDestAddress(MacAddress(frame.destination));
    packet->addTag<InterfaceInd>()->setInterfaceId(networkInterface->getInterfaceId());
    packet->addTag<SignalPowerInd>()->setPower(W(watts));
    if (radio->getReadEnd() <= simTime() && unread.empty()) {
        passUp(packet);
        return;
    }
    unread.emplace_back(std::max(simTime(), radio->getReadEnd()), packet);
    if (unread.size() == 1)
        scheduleAt(unread.front().first, reading);
}

void MacBase::finishReading()
{
    Packet *packet = unread.front().second;
    unread.pop_front();
    if (!unread.empty())
        scheduleAt(unread.front().first, reading);
    passUp(packet);
}

void MacBase::passUp(Packet *packet)
{
    if (sink) {
        emit(packetSentToUpperSignal, packet);
        sink->takeFrame(packet);
    }
    else
        sendUp(packet);
}

} // namespace ciphermote
