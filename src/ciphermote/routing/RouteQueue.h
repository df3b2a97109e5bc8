// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <deque>

#include "ciphermote/common/Loss.h"

namespace ciphermote {

/** The packets that wait for a route, each with the header that it will get. It owns them. */
template <typename Header>
class RouteQueue
{
  public:
    /** The owner reports the losses. */
    explicit RouteQueue(cSimpleModule *owner) : owner(owner) {}
    RouteQueue(const RouteQueue&) = delete;
    RouteQueue& operator=(const RouteQueue&) = delete;

    ~RouteQueue()
    {
        for (const Entry& entry : entries)
            delete entry.packet;
    }

    void limit(int packets, simtime_t wait)
    {
        capacity = packets;
        maxWait = wait;
    }

    int size() const { return static_cast<int>(entries.size()); }

    /** In a full queue it takes the place of the oldest. */
    void add(Packet *packet, const Ptr<Header>& header)
    {
        entries.push_back({packet, header, simTime()});
        if (size() > capacity) {
            lose(owner, entries.front().packet, Loss::noRoute);
            entries.pop_front();
        }
    }

    void dropExpired() { dropBefore(simTime() - maxWait, Loss::noRoute); }
    void dropAll(Loss loss) { dropBefore(SimTime::getMaxTime(), loss); }

    /** Calls `forward(packet, header)` for each that has not expired, oldest first. It must not add them again. */
    template <typename Forward>
    void release(Forward forward)
    {
        dropExpired();
        for (; !entries.empty(); entries.pop_front())
            forward(entries.front().packet, entries.front().header);
    }

  private:
    struct Entry {
        Packet *packet;
        Ptr<Header> header;
        simtime_t since;
    };

    void dropBefore(simtime_t time, Loss loss)
    {
        for (; !entries.empty() && entries.front().since < time; entries.pop_front())
            lose(owner, entries.front().packet, loss);
    }

    cSimpleModule *owner;
    int capacity = 0;
    simtime_t maxWait;
    std::deque<Entry> entries;
};

} // namespace ciphermote
