// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/common/Defs.h"

namespace ciphermote {

/**
 * A future event set that gives its events in the order of OMNeT++'s own. Most events are due within milliseconds, and
 * most that wait are timers of minutes. Kept apart, the first need not be sorted past the second.
 */
class TwoTierEvents : public cFutureEventSet
{
  public:
    explicit TwoTierEvents(const char *name = nullptr) : cFutureEventSet(name)
    {
        take(&soon);
        take(&later);
    }

    ~TwoTierEvents() override
    {
        drop(&soon);
        drop(&later);
    }

    void forEachChild(cVisitor *visitor) override
    {
        soon.forEachChild(visitor);
        later.forEachChild(visitor);
    }

    void insert(cEvent *event) override
    {
        if (event->getArrivalTime() - simTime() < horizon)
            soon.insert(event);
        else {
            later.insert(event);
            firstLater = later.peekFirst();
        }
    }

    cEvent *peekFirst() const override
    {
        cEvent *first = soon.peekFirst();
        if (first == nullptr || firstLater == nullptr)
            return first ? first : firstLater;
        // Of two that are due together, the one in `later` was inserted first.
        const auto key = [](const cEvent *e) {
            return std::pair(e->getArrivalTime().raw(), e->getSchedulingPriority());
        };
        return key(first) < key(firstLater) ? first : firstLater;
    }

    cEvent *removeFirst() override
    {
        tookLater = peekFirst() == firstLater;
        if (!tookLater)
            return soon.removeFirst();
        cEvent *event = later.removeFirst();
        firstLater = later.peekFirst();
        return event;
    }

    void putBackFirst(cEvent *event) override
    {
        (tookLater ? later : soon).putBackFirst(event);
        firstLater = later.peekFirst();
    }

    cEvent *remove(cEvent *event) override
    {
        if (event->getOwner() != &later)
            return soon.remove(event);
        later.remove(event);
        firstLater = later.peekFirst();
        return event;
    }

    void clear() override
    {
        soon.clear();
        later.clear();
        firstLater = nullptr;
    }

    bool isEmpty() const override { return getLength() == 0; }
    int getLength() const override { return soon.getLength() + later.getLength(); }
    cEvent *get(int k) override { return k < soon.getLength() ? soon.get(k) : later.get(k - soon.getLength()); }

    void sort() override
    {
        std::vector<cEvent *> all;
        while (!isEmpty())
            all.push_back(removeFirst());
        for (cEvent *event : all)
            later.insert(event);
        later.sort();
        firstLater = later.peekFirst();
    }

  private:
    const simtime_t horizon = 1;
    cEventHeap soon, later;
    cEvent *firstLater = nullptr;
    bool tookLater = false;
};

namespace {

/** Puts it in place of OMNeT++'s default. A GUI keeps that, and so does a scenario that names a class. */
class Installer : public cISimulationLifecycleListener
{
    void lifecycleEvent(SimulationLifecycleEventType event, cObject *) override
    {
        if (event != LF_PRE_NETWORK_SETUP || getEnvir()->isGUI() ||
            getEnvir()->getConfig()->getConfigValue("futureeventset-class"))
            return;
        getSimulation()->setFES(new TwoTierEvents("scheduled-events"));
    }
};

Installer installer;

} // namespace

EXECUTE_ON_STARTUP(getEnvir()->addLifecycleListener(&installer));

} // namespace ciphermote
