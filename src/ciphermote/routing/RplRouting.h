// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/contract/IAssociation.h"
#include "ciphermote/contract/IDutyCycle.h"
#include "ciphermote/contract/IFastForward.h"
#include "ciphermote/node/Vigil.h"
#include "ciphermote/routing/Lowpan.h"
#include "ciphermote/routing/RouteQueue.h"
#include "ciphermote/routing/RoutingBase.h"
#include "ciphermote/routing/RplHeader_m.h"
#include "ciphermote/routing/RplNeighbours.h"
#include "ciphermote/routing/SourceRoutes.h"
#include "ciphermote/routing/Trickle.h"

namespace ciphermote {

/** See RplRouting.ned. */
class CIPHERMOTE_API RplRouting : public RoutingBase, public virtual IFastForward, public IBacklog, public cListener
{
  public:
    ~RplRouting() override;

    bool hasRoute() const override { return registered; }
    bool sendsUdp() const override { return true; }
    MacAddress getNextHop() const override { return parent; }
    bool isTooFar(int shortestHops) const override { return shortestHops > maxHops; }
    bool keepsParent() const override { return true; }
    bool prepareDownlink() override { return true; }
    bool reaches(const MacAddress& sensor) const override { return !routes.find(self, sensor).empty(); }
    simtime_t getWorkPeriod() const override { return trickle->getLongest(); }
    double getTurnoverTime() const override;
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
    void receiveSignal(cComponent *, simsignal_t signal, cObject *object, cObject *details) override;
    void receiveSignal(cComponent *, simsignal_t, bool joined, cObject *) override;

  private:
    cMessage *makeTimer(const char *name);
    /** Between a half and one and a half times as long. */
    simtime_t about(simtime_t mean) { return mean * uniform(0.5, 1.5); }
    int getAdvertisedRank() const { return registered && !leaf ? rank : RplNeighbours::noRank; }

    void solicit();
    void sendDio(const MacAddress& to);
    void handleDio(const MacAddress& sender, const RplDio& dio, bool multicast);
    void resetTrickle();
    void probe();

    void chooseParent();
    void changeParent(const MacAddress& next);
    void forgetNeighbours();

    void scheduleDao(simtime_t delay);
    void sendDao();
    void handleDao(const MacAddress& sensor, const RplDao& dao);
    void handleDaoAck(const RplDaoAck& ack);

    void handleRouted(Packet *packet, const Ptr<RplHeader>& header, const MacAddress& sender);
    void checkForLoop(const RplHeader& header, const MacAddress& sender);
    void originate(Packet *packet, const MacAddress& sensor, bool control);
    void forward(Packet *packet, const Ptr<RplHeader>& header);

    bool leaf = false;
    int maxHops = 0;
    simtime_t disInterval, probeInterval, routeLifetime;
    Lowpan lowpan;
    IDutyCycle *dutyCycle = nullptr;
    IAssociation *association = nullptr; // null under a MAC that needs no joining

    RplNeighbours neighbours;
    MacAddress parent, root, urgentProbe;
    int rank = RplNeighbours::noRank, lowestRank = RplNeighbours::noRank, announcedRank = RplNeighbours::noRank;
    bool registered = false; // the root has acknowledged a DAO since the node last had no parent
    int chanceChanges = 0;   // from a parent that was still usable
    int daoSequence = 0, daoAttempts = 0;
    simtime_t disGap;
    std::optional<Trickle> trickle;
    SourceRoutes routes;
    RouteQueue<RplHeader> waiting{this};

    std::vector<cMessage *> timers;
    cMessage *dioTimer = nullptr, *disTimer = nullptr, *probeTimer = nullptr, *daoTimer = nullptr;
    cMessage *leaveTimer = nullptr;
    std::optional<Vigil> vigil;
    double *diosSent = nullptr, *disesSent = nullptr, *daosSent = nullptr, *probesSent = nullptr;
    double *parentChanges = nullptr, *firstRoute = nullptr;
};

} // namespace ciphermote
