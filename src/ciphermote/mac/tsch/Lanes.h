// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <deque>
#include <limits>

#include "ciphermote/common/Loss.h"
#include "ciphermote/mac/MacBase.h"
#include "ciphermote/mac/tsch/SlotRadio.h"

namespace ciphermote::tsch {

/** The frames that wait for one neighbour, or for all, with their cells and their back-off. */
struct Lane {
    struct Waiting {
        /** Without a packet for a keep-alive. */
        MacBase::Aside aside;
        ISlotSecurity::Secured secured;
    };

    uint64_t destination = Frame::everyone;
    Cells cells;
    std::deque<Waiting> frames;
    int exponent = 0;
    /** It leaves out the shared cells before this slot. */
    Asn backsOffUntil = 0;

    /** Leaves out so many shared cells, from a slot on. */
    void backOff(Asn from, int count)
    {
        for (backsOffUntil = from; count > 0; count--) {
            Asn skipped = std::numeric_limits<Asn>::max();
            for (const Cell& cell : cells)
                if (cell.shared)
                    skipped = std::min(skipped, cell.next(backsOffUntil));
            backsOffUntil = skipped + 1;
        }
    }
};

/** A slot in which to send. */
struct Chance {
    Asn asn = std::numeric_limits<Asn>::max();
    Cell cell;
    /** Null for a beacon. */
    Lane *lane = nullptr;

    bool exists() const { return asn != std::numeric_limits<Asn>::max(); }

    /** Takes the other if it is earlier. In one slot a beacon goes first, then a broadcast, then the longest queue. */
    void improve(const Chance& other)
    {
        if (other.asn < asn || (other.asn == asn && other.urgency() > urgency()))
            *this = other;
    }

  private:
    std::size_t urgency() const
    {
        constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
        return !lane ? most : lane->destination == Frame::everyone ? most - 1 : lane->frames.size();
    }
};

/** A node's lanes. It owns their packets, and a reference to a lane holds until `dropAll`. */
class Lanes
{
  public:
    Lanes() = default;
    Lanes(const Lanes&) = delete;
    Lanes& operator=(const Lanes&) = delete;

    ~Lanes()
    {
        for (const Lane& lane : lanes)
            for (const Lane::Waiting& waiting : lane.frames)
                delete waiting.aside.packet;
    }

    auto begin() { return lanes.begin(); }
    auto end() { return lanes.end(); }
    Lane& open(Lane lane) { return lanes.emplace_back(std::move(lane)); }

    /** Keep-alives do not count. */
    int countPackets() const { return numSetAside; }
    void watch() { WATCH(numSetAside); }

    void push(Lane& lane, Lane::Waiting waiting)
    {
        numSetAside += waiting.aside.packet ? 1 : 0;
        lane.frames.push_back(std::move(waiting));
    }

    MacBase::Aside pop(Lane& lane)
    {
        MacBase::Aside aside = std::move(lane.frames.front().aside);
        lane.frames.pop_front();
        numSetAside -= aside.packet ? 1 : 0;
        return aside;
    }

    void dropAll(cComponent *mac, Loss loss)
    {
        numSetAside = 0;
        for (const Lane& lane : std::exchange(lanes, {}))
            for (const Lane::Waiting& waiting : lane.frames)
                if (waiting.aside.packet) {
                    lose(mac, waiting.aside.packet, loss);
                    Payload::letGo(waiting.aside.payload);
                }
    }

    /** Of any frame that waits, from a slot on. */
    Chance firstChance(Asn from)
    {
        Chance best;
        for (Lane& lane : lanes)
            if (!lane.frames.empty())
                for (const Cell& cell : lane.cells)
                    best.improve({cell.next(cell.shared ? std::max(from, lane.backsOffUntil) : from), cell, &lane});
        return best;
    }

  private:
    std::deque<Lane> lanes;
    int numSetAside = 0;
};

} // namespace ciphermote::tsch
