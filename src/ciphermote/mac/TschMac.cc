// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/mac/TschMac.h"

#include "ciphermote/common/Modules.h"
#include "ciphermote/contract/Attempts.h"
#include "ciphermote/contract/IRouting.h"
#include "ciphermote/radio/FastRadio.h"
#include "ciphermote/run/Calendar.h"
#include "ciphermote/run/NodeRecord.h"
#include "ciphermote/scenario/Limits.h"
#include "inet/linklayer/common/MacAddressTag_m.h"

namespace ciphermote {

Define_Module(TschMac);

namespace {

const simsignal_t macJoinedSignal = cComponent::registerSignal("macJoined");
const simsignal_t keepAliveConfirmedSignal = cComponent::registerSignal("frameConfirmed");

/** An unanswered keep-alive is repeated this often in an interval: every 12 s, as by a newly joined Contiki-NG node. */
constexpr int keepAliveRepeats = 5;
/** Fast-forward waits for a join this many times its mean length. */
constexpr int joiningPatience = 12;

} // namespace

void TschMac::initialize(int stage)
{
    MacBase::initialize(stage);
    if (stage == INITSTAGE_LOCAL)
        readParameters();
    else if (stage == INITSTAGE_LINK_LAYER)
        findParts();
    else if (stage == INITSTAGE_NETWORK_CONFIGURATION)
        adoptSlot();
    else if (stage == INITSTAGE_LAST)
        tsch::TschNetwork::get().link();
}

void TschMac::readParameters()
{
    NodeRecord& record = NodeRecord::of(this);
    outsider = getContainingNode(this)->getProperties()->getAsBool("outsider");
    coordinator = record.isSink() && !outsider;
    ebInterval = within(par("ebInterval"));
    keepAliveInterval = within(par("keepAliveInterval"));
    desyncTimeout = within(par("desyncTimeout"));
    if (desyncTimeout <= keepAliveInterval)
        throw cRuntimeError("desyncTimeout must exceed keepAliveInterval");
    maxRetries = outsider ? 0 : static_cast<int>(within(par("maxRetries"))); // no ACK will come for a forgery
    minExponent = static_cast<int>(within(par("minBackoffExponent")));
    maxExponent = static_cast<int>(within(par("maxBackoffExponent")));
    if (minExponent > maxExponent)
        throw cRuntimeError("minBackoffExponent must not exceed maxBackoffExponent");
    radio->hopOver(tsch::channelsIn(agreed(par("hoppingSequence"))));
    slotTimer = makeTimer("slot");
    syncTimer = makeTimer("synchronisation");
    framesSent = &record.counter("tsch_frames_sent");
    framesReceived = &record.counter("tsch_frames_received");
    beaconsSent = &record.counter("tsch_beacons");
    keepAlives = &record.counter("tsch_keep_alives");
    desyncs = &record.counter("tsch_desyncs");
    firstJoin = &record.value("tsch_join_time_s");
    WATCH(membership.joined);
    lanes.watch();
}

void TschMac::findParts()
{
    if (!dynamic_cast<FastRadio *>(radio))
        throw cRuntimeError("macProtocol = \"tsch\" needs mediumType = \"fast\": it does not drive INET's radios");
    schedule = dynamic_cast<TschSchedule *>(findModuleByPath(par("scheduleModule")));
    if (!schedule)
        throw cRuntimeError("TSCH needs a schedule that derives from TschSchedule: set macProtocol = \"tsch\"");
    if (cModule *interface = getParentModule(); interface->hasPar("tschSchedule"))
        agreed(interface->par("tschSchedule"));
    if (!outsider) {
        security =
            getInNode<ISlotSecurity>(this, "link security that works inside a slot, as LinkSecurity does, for TSCH");
        if (auto *routing = getInNode<IRouting>(this, "routing, for TSCH"); !routing->keepsParent())
            throw cRuntimeError(
                "macProtocol = \"tsch\" takes its time source from routing's parent, and %s keeps none: "
                "use routingProtocol = \"rpl\" or \"tree\"",
                check_and_cast<cModule *>(routing)->getComponentType()->getName());
    }
    member = {radio, &slots, security, within(par("guardTime"))};
    tsch::TschNetwork::get().add(member);
}

void TschMac::adoptSlot()
{
    tsch::TschNetwork& network = tsch::TschNetwork::get();
    const cost::Timeslot& timeslot = network.settle(agreed(par("timeslot")));
    auto *module = check_and_cast<cModule *>(radio);
    slots.setUp(*this, *radio, *getModuleFromPar<FastMedium>(module->par("radioMediumModule"), module), timeslot,
                member.guardTime);
    schedule->attach(address, static_cast<int>(radio->getChannels().size()), network.getStretch(), [this] {
        Enter_Method_Silent();
        calendar().noteUnsettled();
        askSchedule();
    });
    const auto gap = [&](TschSchedule::Traffic traffic) {
        return timeslot.length / tsch::shareOfSlots(cellsFor(traffic, address));
    };
    const double unicastGap = gap(TschSchedule::Traffic::unicast);
    longestWait = std::max(unicastGap, gap(TschSchedule::Traffic::broadcast));
    if (longestWait >= desyncTimeout - keepAliveInterval)
        throw cRuntimeError(
            "A frame waits up to %s for its cell, so desyncTimeout must exceed keepAliveInterval by more",
            longestWait.ustr().c_str());
    if (!outsider) {
        NodeRecord& record = NodeRecord::of(this);
        record.value("timeslot_s") = timeslot.length;
        record.value("slot_margin_s") = network.getMargin(member);
        record.value("slotframe_s") = unicastGap;
        record.value("link_capacity_bps") = 8 * security->getPayloadCapacity() / unicastGap;
        record.value("slot_capacity_bps") = 8 * security->getPayloadCapacity() / timeslot.length;
    }
    hasSlot = true;
    if (isUp())
        onStart();
}

void TschMac::onStart()
{
    if (!hasSlot)
        return;
    state = State::waiting;
    if (coordinator || outsider)
        join(0);
    else
        leave();
}

void TschMac::handleStopOperation(LifecycleOperation *operation)
{
    state = State::off;
    membership = {};
    slots.turnOff();
    lanes.dropAll(this, Loss::nodeDeath);
    tsch::TschNetwork::get().epoch++;
    MacBase::handleStopOperation(operation);
}

bool TschMac::isSettling() const
{
    if (state == State::off || coordinator || outsider || membership.hasParent || starts.keepFailing())
        return false;
    const auto channels = static_cast<int>(radio->getChannels().size());
    const simtime_t beaconGap = std::max(ebInterval, slots.startOf(1) / tsch::shareOfSlots(beaconCells));
    const simtime_t awaitedSince = simTime() - beaconGap * channels * joiningPatience - desyncTimeout;
    if (membership.joined)
        return membership.since > awaitedSince;
    return slots.hearsAny([&](const User& user) {
        const auto& other = static_cast<const TschMac&>(user);
        return other.advertises() && !other.starts.keepFailing() &&
               std::max(membership.since, other.membership.since) > awaitedSince;
    });
}

void TschMac::join(uint64_t timeSource)
{
    membership = {true, timeSource, false, simTime(), simTime()};
    if (std::isnan(*firstJoin))
        *firstJoin = calendar().now();
    starts.note();
    beaconDue = simTime();
    askSchedule();
    if (timeSource == 0)
        return;
    watchTimeSource();
    calendar().noteUnsettled();
    emit(macJoinedSignal, true);
}

void TschMac::leave()
{
    const bool wasJoined = membership.joined;
    if (wasJoined && slots.hearsAny([&](const User& user) {
            const auto& other = static_cast<const TschMac&>(user);
            return other.address == membership.timeSource && other.advertises() &&
                   other.membership.since < membership.lastSynchronised;
        }))
        calendar().noteUnforeseen("nodes lose their time source by chance, and scanning for another is costly");
    membership = {false, 0, false, simTime(), simTime()};
    cancelEvent(slotTimer);
    cancelEvent(syncTimer);
    lanes.dropAll(this, Loss::noRoute);
    beaconCells = cellsFor(TschSchedule::Traffic::beacon, Frame::everyone);
    slots.scan(Stream::mix(intrand(INT32_MAX)));
    if (!wasJoined)
        return;
    ++*desyncs;
    calendar().noteUnsettled();
    emit(macJoinedSignal, false);
}

void TschMac::setParent(const MacAddress& parent)
{
    Enter_Method_Silent();
    const bool hasParent = !parent.isUnspecified();
    if (!membership.joined || coordinator || (!hasParent && !membership.hasParent))
        return;
    if (hasParent && !membership.hasParent) {
        beaconDue = simTime() + ebInterval * dblrand();
        starts.note();
    }
    if (std::exchange(membership.hasParent, hasParent) != hasParent)
        membership.since = simTime();
    membership.timeSource = parent.getInt();
    askSchedule();
    if (hasParent)
        rescheduleAfter(0, syncTimer);
}

void TschMac::watchTimeSource()
{
    const simtime_t now = simTime(), last = membership.lastSynchronised;
    if (now >= last + desyncTimeout) {
        if (state == State::waiting)
            leave();
        else
            scheduleAt(slots.startOf(slots.slotAfter(now)) - SimTime::fromRaw(1), syncTimer);
        return;
    }
    if (keepAliveAfter.isZero() || now < last + keepAliveAfter) {
        keepAliveAfter = std::max(now - last, keepAliveInterval * uniform(0.9, 1));
        rescheduleAt(last + keepAliveAfter, syncTimer);
        return;
    }
    if (membership.timeSource != 0 && laneTo(membership.timeSource).frames.empty()) {
        const tsch::SlotFrame own = makeOwn(Frame::Type::control, membership.timeSource, tsch::unicastHeaderBytes,
                                            nextSequence(), security->getSeal());
        lanes.push(laneTo(membership.timeSource), {{nullptr, own.frame, nullptr}, own.secured});
        ++*keepAlives;
        plan();
    }
    rescheduleAt(std::min(now + keepAliveInterval / keepAliveRepeats, last + desyncTimeout), syncTimer);
}

tsch::Cells TschMac::cellsFor(TschSchedule::Traffic traffic, uint64_t neighbour) const
{
    using Traffic = TschSchedule::Traffic;
    return schedule->cellsToSend(
        traffic == Traffic::unicast && neighbour == Frame::everyone ? Traffic::broadcast : traffic, neighbour);
}

void TschMac::askSchedule()
{
    if (!membership.joined)
        return;
    listens = isReachable();
    slots.follow(listens && !outsider ? schedule->cellsToListen(membership.timeSource) : tsch::Cells());
    beaconCells = cellsFor(TschSchedule::Traffic::beacon, Frame::everyone);
    for (tsch::Lane& lane : lanes)
        lane.cells = cellsFor(TschSchedule::Traffic::unicast, lane.destination);
    plan();
}

tsch::Lane& TschMac::laneTo(uint64_t destination)
{
    for (tsch::Lane& lane : lanes)
        if (lane.destination == destination)
            return lane;
    return lanes.open({destination, cellsFor(TschSchedule::Traffic::unicast, destination), {}, minExponent});
}

void TschMac::onDemand()
{
    const int capacity = txQueue->getMaxNumPackets();
    while (fetch()) {
        Aside aside = setAside();
        if (!membership.joined || lanes.countPackets() == capacity) {
            lose(this, aside.packet, membership.joined ? Loss::macQueue : Loss::noRoute);
            Payload::letGo(aside.payload);
            continue;
        }
        const bool broadcast = aside.frame.destination == Frame::everyone;
        const auto bytes = static_cast<int>(aside.packet->getByteLength());
        ISlotSecurity::Secured secured =
            security ? security->describe(aside.packet) : ISlotSecurity::Secured{ISlotSecurity::forged, {0, bytes}};
        secured.shape.headerBytes = broadcast ? tsch::broadcastHeaderBytes : tsch::unicastHeaderBytes;
        aside.frame.bytes = secured.shape.headerBytes + bytes + checksumBytes;
        tsch::Lane& lane = laneTo(aside.frame.destination);
        lanes.push(lane, {std::move(aside), secured});
    }
    if (listens != isReachable())
        askSchedule();
    else
        plan();
}

/** A frame without a payload, which is authenticated and not encrypted. */
tsch::SlotFrame TschMac::makeOwn(Frame::Type type, uint64_t destination, int bytes, uint32_t number,
                                 ISlotSecurity::Seal seal)
{
    const ISlotSecurity::Secured secured{seal, {bytes, 0, false}};
    return {{type, bytes + security->countAdded(secured) + checksumBytes, address, destination, number, nullptr},
            secured};
}

void TschMac::plan()
{
    if (state != State::waiting || !membership.joined)
        return;
    // A slot that is beginning at this very moment stays usable for the frame that was planned for it.
    const bool due = slotTimer->isScheduled() && slotTimer->getArrivalTime() == simTime();
    const tsch::Asn from = slots.slotAfter(simTime()) - (due ? 1 : 0);
    chance = lanes.firstChance(from);
    if (advertises())
        for (const tsch::Cell& cell : beaconCells)
            chance.improve({cell.next(std::max(from, slots.slotAfter(beaconDue))), cell, nullptr});
    if (!chance.exists())
        cancelEvent(slotTimer);
    else if (const simtime_t start = slots.startOf(chance.asn);
             !slotTimer->isScheduled() || slotTimer->getArrivalTime() != start)
        rescheduleAt(start, slotTimer);
}

void TschMac::onTimer(cMessage *timer)
{
    if (timer == syncTimer)
        watchTimeSource();
    else if (state == State::waiting)
        beginSlot();
    else if (state == State::sending)
        finishFrame();
    else
        finishUnicast();
}

void TschMac::beginSlot()
{
    tsch::SlotFrame next;
    if (chance.lane) {
        tsch::Lane::Waiting& waiting = chance.lane->frames.front();
        numRetries += waiting.aside.attempts++ > 0 ? 1 : 0;
        next = {waiting.aside.frame, waiting.secured};
    }
    else {
        next = makeOwn(Frame::Type::control, Frame::everyone, tsch::enhancedBeaconBytes, nextSequence(),
                       security->getSeal());
        ++*beaconsSent;
        while (beaconDue <= simTime())
            beaconDue += ebInterval * uniform(0.75, 1);
    }
    next.secured.shape.peer = next.frame.destination == Frame::everyone ? 0 : next.frame.destination;
    if (security)
        security->secureAs(next.secured);
    ++*framesSent;
    state = State::sending;
    scheduleAt(slots.send(std::move(next), chance.asn, chance.cell.channelOffset), slotTimer);
}

void TschMac::finishFrame()
{
    slots.finishFrame();
    if (chance.lane && chance.lane->destination != Frame::everyone) {
        state = State::awaitingAck;
        scheduleAt(slots.getAckEnd(), slotTimer);
        return;
    }
    if (chance.lane)
        release(false);
    state = State::waiting;
    onDemand();
}

void TschMac::finishUnicast()
{
    tsch::Lane& lane = *chance.lane;
    bool confirmed = false;
    if (const tsch::SlotFrame *ack = slots.finishAck()) {
        ++*framesReceived;
        ISlotSecurity::Secured secured = ack->secured;
        secured.shape.peer = lane.destination;
        confirmed = !security || security->accepts(secured, true);
    }
    if (confirmed) {
        membership.noteFrameFrom(lane.destination);
        lane.exponent = minExponent;
        lane.backsOffUntil = 0;
    }
    else if (chance.cell.shared && !outsider) {
        lane.exponent = std::min(lane.exponent + 1, maxExponent);
        const bool stillShares = std::any_of(lane.cells.begin(), lane.cells.end(), std::mem_fn(&tsch::Cell::shared));
        lane.backOff(chance.asn + 1, stillShares ? static_cast<int>(intrand(1U << lane.exponent)) : 0);
    }
    if (confirmed || lane.frames.front().aside.attempts > maxRetries)
        release(confirmed);
    state = State::waiting;
    onDemand();
}

void TschMac::release(bool confirmed)
{
    Aside aside = lanes.pop(*chance.lane);
    if (!aside.packet) { // routing learns from a keep-alive as from any frame
        Packet keepAlive("keep-alive");
        keepAlive.addTag<MacAddressReq>()->setDestAddress(MacAddress(aside.frame.destination));
        Attempts attempts(aside.attempts);
        emit(confirmed ? keepAliveConfirmedSignal : linkBrokenSignal, &keepAlive, &attempts);
        return;
    }
    takeUp(std::move(aside));
    if (outgoing.destination == Frame::everyone)
        finishUnconfirmed();
    else if (confirmed)
        finishConfirmed();
    else
        finishUnanswered();
}

void TschMac::hear(const tsch::SlotFrame& heard, double watts)
{
    const Frame& frame = heard.frame;
    const bool broadcast = frame.destination == Frame::everyone;
    if (!membership.joined && !(broadcast && frame.type == Frame::Type::control))
        return;
    const cContextSwitcher context(this);
    ++*framesReceived;
    // Real stacks verify a frame before they look at its destination.
    ISlotSecurity::Secured secured = heard.secured;
    secured.shape.peer = broadcast ? 0 : frame.source;
    const bool addressed = broadcast || isForMe(frame);
    if (!security->accepts(secured, addressed) || !addressed)
        return;
    if (!membership.joined) {
        join(frame.source);
        return;
    }
    membership.noteFrameFrom(frame.source);
    if (broadcast) {
        takeAcknowledged(heard, watts);
        return;
    }
    const ISlotSecurity::Seal seal = secured.seal == ISlotSecurity::forged ? security->getSeal() : secured.seal;
    tsch::SlotFrame ack = makeOwn(Frame::Type::ack, frame.source, tsch::enhancedAckBytes, frame.sequence, seal);
    ack.secured.shape.peer = frame.source;
    security->secureAs(ack.secured);
    ++*framesSent;
    slots.acknowledge(std::move(ack));
}

void TschMac::takeAcknowledged(const tsch::SlotFrame& heard, double watts)
{
    const cContextSwitcher context(this);
    if (heard.frame.type == Frame::Type::data)
        deliver(heard.frame, watts);
}

} // namespace ciphermote
