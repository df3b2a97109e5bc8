// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/contract/IAssociation.h"
#include "ciphermote/contract/IDutyCycle.h"
#include "ciphermote/contract/IFastForward.h"
#include "ciphermote/routing/Aggregator.h"
#include "ciphermote/routing/LinkRating.h"
#include "ciphermote/routing/NeighbourTable.h"
#include "ciphermote/routing/RouteQueue.h"
#include "ciphermote/routing/RoutingBase.h"
#include "ciphermote/routing/TreeHeader_m.h"
#include "ciphermote/run/Calendar.h"
#include "ciphermote/run/Lots.h"

namespace ciphermote {

/** See TreeRouting.ned. */
class CIPHERMOTE_API TreeRouting : public RoutingBase, public virtual IFastForward, public IBacklog, public cListener
{
  public:
    ~TreeRouting() override;

    bool hasRoute() const override { return cost != NeighbourTable::noPath; }
    MacAddress getNextHop() const override { return parent; }
    bool isTooFar(int shortestHops) const override;
    bool keepsParent() const override { return true; }
    bool mergesReadings() const override { return true; }
    bool prepareDownlink() override;
    bool reaches(const MacAddress& sensor) const override { return waysDown.find(sensor.getInt()) != nullptr; }
    simtime_t getWorkPeriod() const override { return longestInterval; }
    int getBacklog() const override { return waiting.size(); }
    void expect(const Sizing& sizing) override;

  protected:
    void initialize(int stage) override;
    void start() override;
    void shutDown() override;
    void handleTimer(cMessage *timer) override;
    void handleFromAbove(Packet *packet) override;
    void handleFromBelow(Packet *packet) override;
    using cListener::finish;
    using cListener::receiveSignal;
    using RoutingBase::finish;
    void receiveSignal(cComponent *, simsignal_t signal, cObject *object, cObject *) override;
    void receiveSignal(cComponent *, simsignal_t, bool joined, cObject *) override;

  private:
    void sendBeacon();
    void handleBeacon(const Packet *packet, const TreeBeacon& beacon);
    /** Each is empty for a link that cannot be used. */
    std::optional<NeighbourTable::Neighbour> rateBySignal(const Packet *packet, const TreeBeacon& beacon) const;
    std::optional<NeighbourTable::Neighbour> rateByEtx(const MacAddress& sender);
    double intervalsSoFar() const { return simTime() / longestInterval; }
    void beginInterval(simtime_t length);
    void hurryBeacons();
    void beaconSoon(simtime_t within);
    void chooseParent();
    void setParent(const MacAddress& next);
    void detach();

    void notePathChange();
    void notePathVersion(const MacAddress& neighbour, int version);
    void announce();
    void handleAnnouncement(int version, const MacAddress& sensor);

    void connectAggregator();
    void forward(Packet *packet, const Ptr<TreeHeader>& header);

    bool leaf = false, acknowledged = false;
    simtime_t shortestInterval, longestInterval;
    double sensitivityDbm = 0, balance = 0, goodMargin = 0;
    int maxHops = 0, maxFailures = 0, maxMissedBeacons = 0;
    IDutyCycle *dutyCycle = nullptr;
    IAssociation *association = nullptr; // null under a MAC that need not join
    Aggregator *aggregator = nullptr;    // null without aggregation

    NeighbourTable neighbours;
    const ILinkQuality *quality = nullptr; // null if links are rated by their signal
    std::map<MacAddress, LinkRating> ratings;
    MacAddress parent;
    int cost = NeighbourTable::noPath;
    int lowestCost = NeighbourTable::noPath; // a descendant may still advertise anything above this
    simtime_t holdUntil, interval, intervalEnd;
    InstantLots beaconLots;
    cMessage *beaconTimer = nullptr, *extraBeaconTimer = nullptr;
    FlatMap<MacAddress> waysDown;
    RouteQueue<TreeHeader> waiting{this};

    cMessage *announceTimer = nullptr; // null unless sinks send to this node unasked
    simtime_t announceGap;
    int pathVersion = 0;
    std::map<MacAddress, int> pathVersions; // of the neighbours
};

} // namespace ciphermote
