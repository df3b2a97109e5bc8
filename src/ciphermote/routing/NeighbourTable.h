// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <tuple>

#include "ciphermote/common/Defs.h"
#include "ciphermote/common/FlatMap.h"
#include "inet/linklayer/common/MacAddress.h"

namespace ciphermote {

/** The neighbours that advertise a path to a sink, and the rule that picks a parent among them. */
class NeighbourTable
{
  public:
    /** Path costs are in sixteenths of a hop. */
    static constexpr int hopCost = 16, noPath = 0xFFFF;

    struct Neighbour {
        int advertised = noPath;
        int linkCost = hopCost;
        long signalDbm = 0;
        int failures = 0;
        simtime_t lastHeard;
        /** The silence after which it is forgotten. */
        simtime_t patience;

        int pathCost() const { return advertised + linkCost; }
    };

    /** The best of `current` and the neighbours that advertise less than `limit`; unspecified if there is none. */
    MacAddress best(const MacAddress& current, int limit) const
    {
        std::optional<std::tuple<int, long, uint64_t>> chosen;
        entries.forEach([&, kept = current.getInt()](uint64_t address, const Neighbour& neighbour) {
            const std::tuple rank(neighbour.pathCost(), -neighbour.signalDbm, address);
            if ((address == kept || neighbour.advertised < limit) && (!chosen || rank < *chosen))
                chosen = rank;
        });
        return chosen ? MacAddress(std::get<uint64_t>(*chosen)) : MacAddress();
    }

    void forgetSilent()
    {
        entries.eraseIf([now = simTime()](const Neighbour& each) { return each.lastHeard < now - each.patience; });
    }

    FlatMap<Neighbour> entries;
};

} // namespace ciphermote
