// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/routing/RplRouting.h"

#include "ciphermote/common/Parameters.h"
#include "ciphermote/contract/Attempts.h"
#include "ciphermote/contract/IFrameLimits.h"
#include "ciphermote/run/Calendar.h"
#include "ciphermote/run/NodeRecord.h"
#include "ciphermote/scenario/Limits.h"
#include "inet/common/ModuleAccess.h"
#include "inet/linklayer/common/MacAddressTag_m.h"

namespace ciphermote {

Define_Module(RplRouting);

namespace {

const simsignal_t parentSignal = cComponent::registerSignal("parentChanged");

constexpr int noRank = RplNeighbours::noRank, hopRank = RplNeighbours::hopRank;

// Contiki-NG's RPL Lite. The DIO has the configuration and prefix options.
constexpr int disBytes = 6, dioBytes = 76;
constexpr int mostRankIncrease = 8 * hopRank, notableRankChange = 4 * hopRank, mostDaoAttempts = 5;
constexpr double daoDelay = 4, daoTimeout = 5, refreshMargin = 60, urgentProbeDelay = 4, leaveDelay = 300;

} // namespace

RplRouting::~RplRouting()
{
    for (cMessage *timer : timers)
        cancelAndDelete(timer);
}

cMessage *RplRouting::makeTimer(const char *name)
{
    return timers.emplace_back(new cMessage(name));
}

void RplRouting::initialize(int stage)
{
    RoutingBase::initialize(stage);
    if (stage == INITSTAGE_LOCAL) {
        leaf = par("leaf").boolValue() && !isSink;
        maxHops = within(par("maxHops"));
        disInterval = within(par("disInterval"));
        probeInterval = within(par("probeInterval"));
        routeLifetime = within(par("routeLifetime"));
        const simtime_t maxWait = within(par("maxWait"), 0, secondsPerDay);
        waiting.limit(static_cast<int>(within(par("waitingCapacity"), 0, 10000)), maxWait);
        dioTimer = makeTimer("dio");
        disTimer = makeTimer("dis");
        probeTimer = makeTimer("probe");
        daoTimer = makeTimer("dao");
        leaveTimer = makeTimer("leave");
        for (const char *signal : {"linkBroken", "frameConfirmed", "macJoined"})
            wlan->subscribe(signal, this);
        WATCH(parent);
        WATCH(rank);
    }
    else if (stage == INITSTAGE_NETWORK_LAYER) {
        cModule *mac = getModuleFromPar<cModule>(par("macModule"), this);
        const auto *limits = check_and_cast<IFrameLimits *>(mac);
        if (!limits->confirmsDelivery())
            throw cRuntimeError("RPL measures links by their acknowledgements, and %s sends none. Choose another "
                                "macProtocol or routingProtocol",
                                mac->getComponentType()->getName());
        lowpan.addressBytes = limits->addressBytes();
        dutyCycle = check_and_cast<IDutyCycle *>(mac);
        vigil.emplace(this);
        association = dynamic_cast<IAssociation *>(mac);
        const simtime_t shortest = std::max(simtime_t(within(par("minDioInterval"))), 2 * dutyCycle->wakePeriod());
        const int mostDoublings = std::max(0, static_cast<int>(std::log2(secondsPerDay / shortest.dbl())));
        const int redundancy = within(par("dioRedundancy"), 0, 255);
        trickle.emplace(this, dioTimer, shortest, within(par("dioDoublings"), 0, mostDoublings),
                        isSink ? 0 : redundancy);
        NodeRecord& record = NodeRecord::of(this);
        diosSent = &record.counter("rpl_dios");
        disesSent = &record.counter("rpl_solicitations");
        daosSent = &record.counter("rpl_daos");
        probesSent = &record.counter("rpl_probes");
        parentChanges = &record.counter("rpl_parent_changes");
        firstRoute = &record.value("rpl_join_s");
    }
}

void RplRouting::start()
{
    expectBelow(Sizing(dioBytes, "DIO").plus(Lowpan::linkLocalBytes(true), "IPv6 header"));
    expectBelow(Sizing(B(RplDao().getChunkLength()).get(), "DAO")
                    .plus(lowpan.routedBytes({false, false, false, Lowpan::rplOptionBytes}), "IPv6 headers"));
    disGap = disInterval;
    if (!isSink) {
        scheduleAfter(about(disGap), disTimer);
        return;
    }
    root = self;
    rank = RplNeighbours::rootRank;
    registered = true;
    resetTrickle();
}

void RplRouting::shutDown()
{
    for (cMessage *timer : timers)
        cancelEvent(timer);
    vigil->end();
    waiting.dropAll(Loss::nodeDeath);
    neighbours.entries.clear();
    parent = MacAddress();
    rank = noRank;
    registered = false;
}

// A few collisions make another parent look better for long enough, so the tree wanders among equal ones.
double RplRouting::getTurnoverTime() const
{
    return registered && neighbours.hasRival(parent) ? simTime().dbl() / (chanceChanges + 1) : INFINITY;
}

void RplRouting::expect(const Sizing& sizing)
{
    expectBelow(sizing.plus(lowpan.routedBytes({false, false, true, Lowpan::rplOptionBytes}), "IPv6 and UDP headers"));
}

void RplRouting::handleTimer(cMessage *timer)
{
    if (timer == dioTimer) {
        if (trickle->fire())
            sendDio(MacAddress::BROADCAST_ADDRESS);
    }
    else if (timer == disTimer)
        solicit();
    else if (timer == probeTimer)
        probe();
    else if (timer == daoTimer)
        sendDao();
    else if (timer == leaveTimer) {
        cancelEvent(dioTimer);
        forgetNeighbours();
    }
    else
        vigil->handle(timer);
}

void RplRouting::solicit()
{
    waiting.dropExpired();
    scheduleAfter(about(disGap), disTimer);
    if (association && !association->isJoined())
        return;
    auto dis = makeShared<RplDis>();
    dis->setChunkLength(B(disBytes + Lowpan::linkLocalBytes(true)));
    ++*disesSent;
    sendTo(new Packet("DIS", dis), MacAddress::BROADCAST_ADDRESS);
    if (leaf) { // each request keeps it awake for seconds, so one that is cut off asks ever more rarely
        dutyCycle->listenFor(trickle->getShortest() + 4 * dutyCycle->wakePeriod());
        disGap = std::max(disInterval, std::min(2 * disGap, trickle->getLongest()));
    }
}

void RplRouting::sendDio(const MacAddress& to)
{
    auto dio = makeShared<RplDio>();
    dio->setChunkLength(B(dioBytes + Lowpan::linkLocalBytes(to.isBroadcast())));
    dio->setRank(getAdvertisedRank());
    dio->setRoot(root);
    if (to.isBroadcast())
        announcedRank = dio->getRank();
    ++*(to.isBroadcast() ? diosSent : probesSent);
    sendTo(new Packet("DIO", dio), to);
}

void RplRouting::handleDio(const MacAddress& sender, const RplDio& dio, bool multicast)
{
    if (isSink || (dio.getRank() == noRank && neighbours.entries.count(sender) == 0))
        return;
    if (multicast && dio.getRank() != noRank)
        trickle->hearConsistent();
    RplNeighbours::Neighbour& neighbour = neighbours.entries[sender];
    neighbour.squared = par("squaredEtx");
    neighbour.rank = dio.getRank();
    neighbour.root = dio.getRoot();
    if (!leaf && !probeTimer->isScheduled())
        scheduleAfter(about(probeInterval), probeTimer);
    chooseParent();
}

// The ramp is over within the longest interval, which is how long fast-forward waits after this.
void RplRouting::resetTrickle()
{
    if (leaf)
        return;
    trickle->reset();
    calendar().noteUnsettled();
}

void RplRouting::probe()
{
    MacAddress target = urgentProbe;
    if (target.isUnspecified() && !leaf)
        target = neighbours.chooseProbe(parent, intrand(3) == 0);
    if (!target.isUnspecified())
        sendDio(target);
    if (!leaf || !target.isUnspecified())
        scheduleAfter(about(probeInterval), probeTimer);
    chooseParent();
}

void RplRouting::receiveSignal(cComponent *, simsignal_t signal, cObject *object, cObject *details)
{
    Enter_Method_Silent();
    const MacAddress address = check_and_cast<Packet *>(object)->getTag<MacAddressReq>()->getDestAddress();
    const auto found = neighbours.entries.find(address);
    if (found == neighbours.entries.end())
        return;
    found->second.noteSent(attemptsOf(details), signal != linkBrokenSignal);
    if (address == urgentProbe)
        urgentProbe = MacAddress();
    chooseParent();
}

void RplRouting::receiveSignal(cComponent *, simsignal_t, bool joined, cObject *)
{
    Enter_Method_Silent();
    if (isSink || !isUp())
        return;
    if (joined) {
        disGap = disInterval;
        if (parent.isUnspecified())
            rescheduleAfter(uniform(0, 1), disTimer);
        return;
    }
    forgetNeighbours();
    cancelEvent(dioTimer);
}

void RplRouting::chooseParent()
{
    const int highestRank = parent.isUnspecified() ? noRank : lowestRank + mostRankIncrease;
    const RplNeighbours::Choice choice = neighbours.choose(parent, highestRank);
    if (choice.toProbe.isUnspecified() || (leaf && choice.toProbe == choice.parent))
        urgentProbe = MacAddress();
    else if (urgentProbe.isUnspecified()) {
        urgentProbe = choice.toProbe;
        rescheduleAfter(uniform(0, urgentProbeDelay), probeTimer);
    }
    if (choice.parent != parent)
        changeParent(choice.parent);
    if (parent.isUnspecified()) {
        if (!leaveTimer->isScheduled() && (trickle->isRunning() || !neighbours.entries.empty()))
            scheduleAfter(leaveDelay, leaveTimer);
        return;
    }
    const RplNeighbours::Neighbour& chosen = neighbours.entries.at(parent);
    rank = chosen.rankVia();
    lowestRank = std::min(lowestRank, rank);
    neighbours.noteRank(rank);
    const bool otherRoot = std::exchange(root, chosen.root) != chosen.root;
    if (otherRoot)
        scheduleDao(about(daoDelay));
    if (registered && (otherRoot || std::abs(rank - announcedRank) > notableRankChange)) {
        announcedRank = rank;
        resetTrickle();
    }
}

void RplRouting::changeParent(const MacAddress& next)
{
    if (const auto former = neighbours.entries.find(parent); former != neighbours.entries.end())
        chanceChanges += former->second.isUsable() ? 1 : 0;
    parent = next;
    if (association)
        association->setParent(parent);
    calendar().noteUnsettled();
    if (!parent.isUnspecified()) {
        ++*parentChanges;
        emit(parentSignal, static_cast<long>(parent.getInt() & 0xFFFF));
        cancelEvent(disTimer);
        cancelEvent(leaveTimer);
        scheduleDao(about(daoDelay));
        return;
    }
    rank = lowestRank = noRank;
    neighbours.noteRank(0);
    cancelEvent(daoTimer);
    vigil->end();
    if (std::exchange(registered, false))
        resetTrickle(); // to poison the children's routes
    rescheduleAfter(about(disGap), disTimer);
}

void RplRouting::forgetNeighbours()
{
    neighbours.entries.clear();
    cancelEvent(probeTimer);
    chooseParent();
}

void RplRouting::scheduleDao(simtime_t delay)
{
    daoSequence++;
    daoAttempts = 0;
    vigil->end();
    rescheduleAfter(delay, daoTimer);
}

void RplRouting::sendDao()
{
    if (++daoAttempts > mostDaoAttempts) {
        forgetNeighbours();
        return;
    }
    auto dao = makeShared<RplDao>();
    dao->setParent(parent);
    dao->setSequence(daoSequence);
    ++*daosSent;
    const simtime_t roundTrip = 2 * (rank / hopRank) * dutyCycle->wakePeriod();
    scheduleAfter(about(std::max(simtime_t(daoTimeout), roundTrip)), daoTimer);
    originate(new Packet("DAO", dao), self, true);
    vigil->keep(daoTimer->getArrivalTime() - simTime());
}

void RplRouting::handleDao(const MacAddress& sensor, const RplDao& dao)
{
    routes.learn(sensor, dao.getParent(), simTime() + routeLifetime);
    auto ack = makeShared<RplDaoAck>();
    ack->setSequence(dao.getSequence());
    originate(new Packet("DAO-ACK", ack), sensor, true);
}

void RplRouting::handleDaoAck(const RplDaoAck& ack)
{
    if (ack.getSequence() != daoSequence || parent.isUnspecified())
        return;
    scheduleDao(routeLifetime - uniform(1, 2) * refreshMargin);
    if (std::exchange(registered, true))
        return;
    if (std::isnan(*firstRoute))
        *firstRoute = calendar().now();
    disGap = disInterval;
    announcedRank = rank;
    calendar().noteUnsettled();
    resetTrickle();
    waiting.release([this](Packet *packet, const Ptr<RplHeader>& header) { forward(packet, header); });
}

void RplRouting::handleFromAbove(Packet *packet)
{
    const MacAddress destination = destinationOf(packet);
    if (isSink && destination.isUnspecified())
        deliver(packet, self);
    else
        originate(packet, isSink ? destination : self, false);
}

void RplRouting::originate(Packet *packet, const MacAddress& sensor, bool control)
{
    auto header = makeShared<RplHeader>();
    header->setControl(control);
    header->setSensor(sensor);
    if (isSink) {
        for (const MacAddress& hop : routes.find(self, sensor))
            header->appendRoute(hop);
        if (header->getRouteArraySize() == 0) {
            lose(this, packet, Loss::noRoute);
            return;
        }
    }
    forward(packet, header);
}

void RplRouting::handleFromBelow(Packet *packet)
{
    const auto& addresses = packet->getTag<MacAddressInd>();
    const MacAddress sender = addresses->getSrcAddress();
    const auto& front = packet->popAtFront();
    if (const auto *header = dynamic_cast<const RplHeader *>(front.get())) {
        packet->trim();
        handleRouted(packet, makeShared<RplHeader>(*header), sender);
        return;
    }
    if (const auto *dio = dynamic_cast<const RplDio *>(front.get()))
        handleDio(sender, *dio, addresses->getDestAddress().isMulticast());
    else if (!dynamic_cast<const RplDis *>(front.get())) {
        lose(this, packet, Loss::unreadable);
        return;
    }
    else if (registered)
        resetTrickle();
    delete packet;
}

void RplRouting::handleRouted(Packet *packet, const Ptr<RplHeader>& header, const MacAddress& sender)
{
    header->setHops(header->getHops() + 1);
    const bool downward = header->getRouteArraySize() > 0;
    if (downward ? header->getSensor() != self : !isSink) {
        if (!downward)
            checkForLoop(*header, sender);
        if (header->getHops() >= maxHops)
            lose(this, packet, Loss::hopLimit);
        else
            forward(packet, header);
        return;
    }
    if (!header->getControl()) {
        deliver(packet, downward ? MacAddress() : header->getSensor());
        return;
    }
    if (downward)
        handleDaoAck(*packet->peekAtFront<RplDaoAck>());
    else
        handleDao(header->getSensor(), *packet->peekAtFront<RplDao>());
    delete packet;
}

// A packet that comes from the parent, or back to its source, proves a loop. One from a lower rank hints at one.
void RplRouting::checkForLoop(const RplHeader& header, const MacAddress& sender)
{
    if (!parent.isUnspecified() && (sender == parent || header.getSensor() == self)) {
        neighbours.entries.at(parent).rank = noRank;
        chooseParent();
    }
    else if (header.getSenderRank() < getAdvertisedRank())
        sendDio(sender);
}

void RplRouting::forward(Packet *packet, const Ptr<RplHeader>& header)
{
    const int hops = header->getHops(), length = static_cast<int>(header->getRouteArraySize());
    if (length == 0 && !registered && !(header->getControl() && !parent.isUnspecified())) {
        if (header->getControl())
            lose(this, packet, Loss::noRoute);
        else
            waiting.add(packet, header);
        return;
    }
    // A source route puts each next hop in the IPv6 header as its destination.
    header->setChunkLength(
        B(lowpan.routedBytes({hops == 0, length > 0 || parent == root, !header->getControl(),
                              length > 0 ? Lowpan::sourceRouteBytes(length) : Lowpan::rplOptionBytes})));
    // A leaf's rank is stale. Claiming it would draw DIOs that a sleeping leaf does not get.
    header->setSenderRank(leaf && !dutyCycle->reachesLeaves() ? noRank : rank);
    const MacAddress nextHop = length > 0 ? header->getRoute(hops) : parent;
    packet->insertAtFront(header);
    sendTo(packet, nextHop);
}

} // namespace ciphermote
