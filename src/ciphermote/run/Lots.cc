// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/run/Lots.h"

#include "ciphermote/common/PerRun.h"
#include "ciphermote/run/Reading.h"
#include "inet/common/ModuleAccess.h"

namespace ciphermote {

namespace {

// Not its id, which moves when a scenario adds a layer to the nodes before it.
std::uint64_t keyOf(const cModule *module)
{
    std::uint64_t key = 0;
    for (const char letter : getContainingNode(module)->getFullPath())
        key = Stream::mix(key + letter);
    return key;
}

} // namespace

Pairing& pairing()
{
    static PerRun<Pairing> instance;
    return instance.get();
}

void FrameLots::connect(cModule *module)
{
    owner = module;
    own = Stream(keyOf(owner), Stream::frames);
}

void FrameLots::begin(const Packet *frame)
{
    paired = pairing().on;
    if (!paired)
        return;
    Stream lots;
    if (Fate *fate = findFate(frame))
        lots = own.at(Stream::mix(fate->created.raw()) + ++fate->framesSent);
    else {
        if (std::exchange(latestCreation, frame->getCreationTime()) != frame->getCreationTime())
            latest = own.at(latestCreation.raw());
        lots = latest.branch();
    }
    for (StreamRng& generator : generators)
        generator.stream = lots.branch();
}

void InstantLots::connect(cModule *module)
{
    owner = module;
    own = Stream(keyOf(owner), Stream::instants);
}

// Each cell of time holds one candidate with a rank, and the span's lowest rank wins.
simtime_t InstantLots::inSecondHalf(simtime_t interval, simtime_t end) const
{
    if (!pairing().on)
        return end - owner->uniform(0, 0.5) * interval;
    constexpr int cellsInSpan = 32;
    const int64_t span = interval.raw() / 2;
    const int64_t cell = std::max<int64_t>(1, span / cellsInSpan), last = end.raw(), first = last - span;
    int64_t chosen = last;
    double lowest = 1;
    for (int64_t i = first / cell; i * cell <= last; i++) {
        Stream lots = own.at(Stream::mix(cell) + i);
        const double rank = lots.next();
        const int64_t instant = i * cell + static_cast<int64_t>(lots.next() * cell);
        if (rank < lowest && instant > first && instant <= last) {
            lowest = rank;
            chosen = instant;
        }
    }
    return SimTime::fromRaw(chosen);
}

} // namespace ciphermote
