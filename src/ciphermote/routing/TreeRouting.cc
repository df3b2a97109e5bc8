// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/routing/TreeRouting.h"

#include <set>

#include "ciphermote/common/Modules.h"
#include "ciphermote/common/Parameters.h"
#include "ciphermote/common/PerRun.h"
#include "ciphermote/contract/Attempts.h"
#include "ciphermote/contract/IFrameLimits.h"
#include "ciphermote/contract/IRadioLevels.h"
#include "ciphermote/run/Notes.h"
#include "ciphermote/run/Parcel.h"
#include "ciphermote/scenario/Limits.h"
#include "inet/common/ModuleAccess.h"
#include "inet/linklayer/common/MacAddressTag_m.h"
#include "inet/physicallayer/wireless/common/contract/packetlevel/SignalTag_m.h"

namespace ciphermote {

Define_Module(TreeRouting);

namespace {

simsignal_t acknowledgedSignal = cComponent::registerSignal("frameConfirmed");
simsignal_t parentChangedSignal = cComponent::registerSignal("parentChanged");

/** Teaches the nodes on a sensor's path the way down to it. The sink sends it back, to confirm that. */
class Announcement : public Parcel
{
  public:
    explicit Announcement(int version) : version(version) { chunkLength = B(1); }
    Announcement *dup() const override { return new Announcement(*this); }
    const Ptr<Chunk> dupShared() const override { return makeShared<Announcement>(*this); }

    int version;
};

std::map<MacAddress, const TreeRouting *>& peers()
{
    static PerRun<std::map<MacAddress, const TreeRouting *>> all;
    return all.get();
}

/** The nodes that have no route, and have refused one for its length. */
std::set<const TreeRouting *>& atHopLimit()
{
    static PerRun<std::set<const TreeRouting *>> all;
    return all.get();
}

} // namespace

TreeRouting::~TreeRouting()
{
    cancelAndDelete(beaconTimer);
    cancelAndDelete(extraBeaconTimer);
    cancelAndDelete(announceTimer);
}

void TreeRouting::initialize(int stage)
{
    RoutingBase::initialize(stage);
    if (stage != INITSTAGE_LOCAL)
        return;
    leaf = par("leaf").boolValue() && !isSink;
    shortestInterval = within(par("minBeaconInterval"));
    longestInterval = within(par("beaconInterval"), shortestInterval.dbl(), secondsPerDay);
    maxHops = within(par("maxHops"));
    maxFailures = within(par("maxFailures"), 1, 1000);
    maxMissedBeacons = within(par("maxMissedBeacons"), 2, 1000);
    waiting.limit(static_cast<int>(within(par("waitingCapacity"), 0, 10000)), par("maxWait"));
    beaconLots.connect(this);
    beaconTimer = new cMessage("beacon");
    extraBeaconTimer = new cMessage("extraBeacon");
    wlan->subscribe(linkBrokenSignal, this);
    wlan->subscribe(acknowledgedSignal, this);
    wlan->subscribe("macJoined", this);
    WATCH(parent);
    WATCH(cost);
}

void TreeRouting::start()
{
    const auto *radio = getModuleFromPar<IRadioLevels>(par("radioModule"), this);
    sensitivityDbm = radio->getSensitivityDbm();
    balance = sensitivityDbm + radio->getTransmitDbm();
    goodMargin = within(par("goodMargin"));
    const std::string metric = par("parentMetric");
    quality = dynamic_cast<const ILinkQuality *>(radio);
    if (metric == "etx" && quality == nullptr)
        throw cRuntimeError("parentMetric \"etx\" needs one of ciphermote's radios");
    if (metric == "signal" || (metric == "auto" && quality != nullptr && !quality->hasLossyLinks()))
        quality = nullptr;
    if (quality != nullptr)
        notes().ignore(par("goodMargin"), "the tree rates links by their expected transmissions");
    peers()[self] = this;
    cModule *mac = getModuleFromPar<cModule>(par("macModule"), this);
    acknowledged = check_and_cast<IFrameLimits *>(mac)->confirmsDelivery();
    dutyCycle = check_and_cast<IDutyCycle *>(mac);
    association = dynamic_cast<IAssociation *>(mac);
    shortestInterval = std::max(shortestInterval, 2 * dutyCycle->wakePeriod());
    longestInterval = std::max(longestInterval, shortestInterval);
    expectBelow(Sizing(B(TreeBeacon().getChunkLength()).get(), "beacon"));
    connectAggregator();
    cost = isSink ? 0 : NeighbourTable::noPath;
    intervalEnd = simTime();
    // A sensor that can hear gives the sinks' first beacons time to reach it before it asks.
    beginInterval(shortestInterval * (isSink ? 1 : leaf ? 2 : 8));
}

void TreeRouting::connectAggregator()
{
    aggregator = findInNode<Aggregator>(this);
    if (aggregator == nullptr)
        return;
    aggregator->connect([this](Packet *packet) {
        Enter_Method_Silent();
        take(packet);
        auto header = makeShared<TreeHeader>();
        header->setSensor(self);
        forward(packet, header);
    });
    if (aggregator->getAggregateBytes() > 0)
        expect(Sizing(aggregator->getAggregateBytes(), "aggregate"));
}

void TreeRouting::shutDown()
{
    cancelEvent(beaconTimer);
    cancelEvent(extraBeaconTimer);
    if (announceTimer)
        cancelEvent(announceTimer);
    atHopLimit().erase(this);
    waiting.dropAll(Loss::nodeDeath);
    neighbours.entries.clear();
    parent = MacAddress();
    cost = lowestCost = NeighbourTable::noPath;
}

// A weak link counts for more than one hop, and nodes behind the first that refuses are offered nothing.
bool TreeRouting::isTooFar(int shortestHops) const
{
    return !hasRoute() && (shortestHops > maxHops || !atHopLimit().empty());
}

void TreeRouting::beginInterval(simtime_t length)
{
    interval = std::min(length, longestInterval);
    intervalEnd += interval;
    rescheduleAt(beaconLots.inSecondHalf(interval, intervalEnd), beaconTimer);
}

void TreeRouting::hurryBeacons()
{
    if (interval == shortestInterval)
        return;
    intervalEnd = simTime();
    beginInterval(shortestInterval);
}

void TreeRouting::beaconSoon(simtime_t within)
{
    if (!extraBeaconTimer->isScheduled())
        scheduleAfter(uniform(0, 1) * within, extraBeaconTimer);
}

void TreeRouting::handleTimer(cMessage *timer)
{
    if (timer == extraBeaconTimer) {
        sendBeacon();
        return;
    }
    if (timer == announceTimer) {
        announce();
        return;
    }
    bool steady = interval == longestInterval;
    // A leaf hears no beacon unless it asks. Where acknowledgements vouch for its parent, it need not.
    if (!leaf || !steady || !hasRoute() || !acknowledged)
        sendBeacon();
    beginInterval(2 * interval);
    if (steady)
        lowestCost = cost;
    if (!leaf || !acknowledged)
        neighbours.forgetSilent();
    chooseParent();
    waiting.dropExpired();
}

void TreeRouting::sendBeacon()
{
    if (association && !association->isJoined())
        return;
    auto beacon = makeShared<TreeBeacon>();
    beacon->setPull(leaf || !hasRoute());
    beacon->setCost(leaf ? NeighbourTable::noPath : cost);
    beacon->setParent(parent);
    beacon->setPathVersion(pathVersion);
    beacon->setBalance(balance);
    sendTo(new Packet("beacon", beacon), MacAddress::BROADCAST_ADDRESS);
    if (leaf)
        dutyCycle->listenFor(shortestInterval / 2 + 4 * dutyCycle->wakePeriod());
}

std::optional<NeighbourTable::Neighbour> TreeRouting::rateBySignal(const Packet *packet, const TreeBeacon& beacon) const
{
    double signalDbm = 10 * std::log10(packet->getTag<SignalPowerInd>()->getPower().get()) + 30;
    double shortfallBack = std::max(0.0, beacon.getBalance() - balance);
    double margin = signalDbm - sensitivityDbm - shortfallBack; // of the weaker direction
    if (shortfallBack > 0 && margin < 0)
        return std::nullopt;
    NeighbourTable::Neighbour rated;
    rated.linkCost = std::lround(NeighbourTable::hopCost * (1 + std::max(0.0, goodMargin - margin) / 2));
    rated.signalDbm = std::lround(signalDbm);
    return rated;
}

std::optional<NeighbourTable::Neighbour> TreeRouting::rateByEtx(const MacAddress& sender)
{
    auto known = ratings.find(sender);
    if (known == ratings.end())
        known = ratings.try_emplace(sender, quality->getQuality(sender.getInt()), acknowledged).first;
    const LinkRating& rating = known->second;
    if (!rating.getLink().isUsable())
        return std::nullopt;
    NeighbourTable::Neighbour rated;
    rated.linkCost = std::lround(NeighbourTable::hopCost * rating.value(intervalsSoFar()));
    rated.signalDbm = std::lround(10 * std::log10(rating.getLink().watts) + 30);
    rated.patience = std::min(longestSimulation, rating.getBeaconsToMiss() * longestInterval.dbl());
    return rated;
}

void TreeRouting::handleBeacon(const Packet *packet, const TreeBeacon& beacon)
{
    MacAddress sender = packet->getTag<MacAddressInd>()->getSrcAddress();
    notePathVersion(sender, beacon.getPathVersion());
    std::optional<NeighbourTable::Neighbour> heard = quality ? rateByEtx(sender) : rateBySignal(packet, beacon);
    if (!heard)
        return;
    heard->advertised = beacon.getCost();
    heard->lastHeard = simTime();
    heard->patience = std::max(heard->patience, maxMissedBeacons * longestInterval);
    bool tooLong = heard->pathCost() > maxHops * NeighbourTable::hopCost;
    if (tooLong && !hasRoute() && beacon.getCost() != NeighbourTable::noPath)
        atHopLimit().insert(this);
    bool usable = beacon.getParent() != self && !tooLong;
    if (usable && simTime() >= holdUntil)
        neighbours.entries.set(sender.getInt(), *heard);
    else
        neighbours.entries.erase(sender.getInt());
    // A dearer path changes nothing, and in a dense network looking at all others would cost more than the rest.
    if (sender == parent || heard->pathCost() <= cost)
        chooseParent();
    if (beacon.getPull() && hasRoute() && !leaf)
        beaconSoon(shortestInterval / 2);
}

void TreeRouting::chooseParent()
{
    if (isSink)
        return;
    MacAddress best = neighbours.best(parent, leaf ? NeighbourTable::noPath : lowestCost);
    if (best.isUnspecified()) {
        if (hasRoute())
            detach();
        return;
    }
    int newCost = neighbours.entries.find(best.getInt())->pathCost();
    if (best == parent && newCost == cost)
        return;
    if (best != parent)
        emit(parentChangedSignal, static_cast<long>(best.getInt() & 0xFFFF));
    if (newCost != cost && !leaf)
        hurryBeacons();
    atHopLimit().erase(this);
    setParent(best);
    cost = newCost;
    lowestCost = std::min(lowestCost, cost);
    calendar().noteUnsettled();
    waiting.release([this](Packet *packet, const Ptr<TreeHeader>& header) { forward(packet, header); });
}

void TreeRouting::setParent(const MacAddress& next)
{
    if (std::exchange(parent, next) == next)
        return;
    if (association)
        association->setParent(parent);
    notePathChange();
}

bool TreeRouting::prepareDownlink()
{
    Enter_Method_Silent();
    if (!announceTimer)
        announceTimer = new cMessage("announce");
    return true;
}

void TreeRouting::notePathChange()
{
    if (!announceTimer)
        return;
    pathVersion++;
    announceGap = shortestInterval;
    rescheduleAfter(uniform(0, 1) * announceGap, announceTimer);
    if (!leaf)
        hurryBeacons();
}

void TreeRouting::notePathVersion(const MacAddress& neighbour, int version)
{
    if (announceTimer && std::exchange(pathVersions[neighbour], version) != version && neighbour == parent)
        notePathChange();
}

void TreeRouting::announce()
{
    if (!hasRoute())
        return;
    announceGap = std::min(2 * announceGap, longestInterval);
    scheduleAfter(uniform(0.5, 1.5) * announceGap, announceTimer);
    handleFromAbove(new Packet("announcement", makeShared<Announcement>(pathVersion)));
}

void TreeRouting::handleAnnouncement(int version, const MacAddress& sensor)
{
    if (isSink) {
        auto confirmation = makeShared<Announcement>(version);
        confirmation->unasked = true;
        auto header = makeShared<TreeHeader>();
        header->setDownward(true);
        header->setSensor(sensor);
        forward(new Packet("confirmation", confirmation), header);
    }
    else if (version == pathVersion && announceTimer->isScheduled()) {
        cancelEvent(announceTimer);
        calendar().noteUnsettled();
    }
}

void TreeRouting::detach()
{
    neighbours.entries.clear();
    setParent(MacAddress());
    cost = lowestCost = NeighbourTable::noPath;
    calendar().noteUnsettled();
    hurryBeacons();
    if (!leaf) {
        holdUntil = simTime() + 2 * shortestInterval;
        beaconSoon(shortestInterval / 4);
    }
}

void TreeRouting::receiveSignal(cComponent *, simsignal_t signal, cObject *object, cObject *details)
{
    Enter_Method_Silent();
    MacAddress address = check_and_cast<Packet *>(object)->getTag<MacAddressReq>()->getDestAddress();
    NeighbourTable::Neighbour *found = neighbours.entries.find(address.getInt());
    if (found == nullptr)
        return;
    bool confirmed = signal == acknowledgedSignal;
    found->failures = confirmed ? 0 : found->failures + 1;
    if (confirmed)
        found->lastHeard = simTime();
    // The acknowledgement's frame-pending bit tells a leaf what it sleeps through: its parent has lost its route.
    bool stranded = confirmed && leaf && !peers().at(address)->hasRoute();
    if (confirmed && leaf)
        notePathVersion(address, peers().at(address)->pathVersion);
    // In a saturated network, collisions alone fail several frames in a row. A dead neighbour also stays silent.
    bool silent = simTime() - found->lastHeard >= shortestInterval;
    bool failed = silent && found->failures >= maxFailures;
    const int oldCost = found->linkCost;
    if (quality != nullptr) {
        LinkRating& rating = ratings.at(address);
        rating.note(attemptsOf(details), confirmed, intervalsSoFar());
        failed = failed && rating.isDeaf();
        if (failed)
            rating.giveUp(intervalsSoFar());
        found->linkCost = std::lround(NeighbourTable::hopCost * rating.value(intervalsSoFar()));
    }
    if (stranded || failed)
        neighbours.entries.erase(address.getInt());
    if (stranded || failed || found->linkCost != oldCost)
        chooseParent();
}

void TreeRouting::receiveSignal(cComponent *, simsignal_t, bool joined, cObject *)
{
    Enter_Method_Silent();
    if (isSink || !isUp())
        return;
    if (joined)
        hurryBeacons(); // they ask for the neighbours'
    else if (hasRoute())
        detach();
    else
        neighbours.entries.clear();
}

void TreeRouting::expect(const Sizing& sizing)
{
    expectBelow(sizing.plus(B(TreeHeader().getChunkLength()).get(), "tree header"));
}

void TreeRouting::handleFromAbove(Packet *packet)
{
    MacAddress destination = destinationOf(packet);
    if (isSink && destination.isUnspecified()) {
        deliver(packet, self);
        return;
    }
    if (aggregator && aggregator->hold(packet)) {
        aggregator->flush();
        return;
    }
    auto header = makeShared<TreeHeader>();
    header->setDownward(isSink);
    header->setSensor(isSink ? destination : self);
    forward(packet, header);
}

void TreeRouting::handleFromBelow(Packet *packet)
{
    const auto& front = packet->popAtFront();
    if (const auto *beacon = dynamic_cast<const TreeBeacon *>(front.get())) {
        handleBeacon(packet, *beacon);
        delete packet;
        return;
    }
    const auto *received = dynamic_cast<const TreeHeader *>(front.get());
    if (!received) {
        lose(this, packet, Loss::unreadable);
        return;
    }
    auto header = makeShared<TreeHeader>(*received);
    header->setHops(header->getHops() + 1);
    packet->trim();

    if (!header->getDownward()) {
        waysDown.set(header->getSensor().getInt(), packet->getTag<MacAddressInd>()->getSrcAddress());
        if (header->getSensor() == self && hasRoute())
            detach();
        else if (header->getCost() <= cost)
            hurryBeacons();
    }
    const bool arrived = header->getDownward() ? header->getSensor() == self : isSink;
    if (const auto announcement = arrived ? dynamicPtrCast<const Announcement>(packet->peekAtFront()) : nullptr) {
        handleAnnouncement(announcement->version, header->getSensor());
        delete packet;
    }
    else if (arrived)
        deliver(packet, header->getDownward() ? MacAddress() : header->getSensor());
    else if (header->getHops() >= maxHops)
        lose(this, packet, Loss::hopLimit);
    else if (aggregator && !header->getDownward() && aggregator->hold(packet))
        aggregator->flushLater();
    else
        forward(packet, header);
}

void TreeRouting::forward(Packet *packet, const Ptr<TreeHeader>& header)
{
    MacAddress nextHop = parent;
    if (header->getDownward()) {
        const MacAddress *way = waysDown.find(header->getSensor().getInt());
        if (way == nullptr) {
            lose(this, packet, Loss::noRoute);
            return;
        }
        nextHop = *way;
    }
    else if (!hasRoute()) {
        waiting.add(packet, header);
        return;
    }
    header->setCost(leaf ? NeighbourTable::noPath : cost); // a leaf's is stale, and would look like a loop
    packet->insertAtFront(header);
    sendTo(packet, nextHop);
}

} // namespace ciphermote
