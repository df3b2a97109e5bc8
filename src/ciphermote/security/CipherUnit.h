// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <set>

#include "ciphermote/common/FlatMap.h"
#include "ciphermote/cost/Protection.h"
#include "ciphermote/node/Cpu.h"
#include "ciphermote/run/NodeRecord.h"

namespace ciphermote {

class SecurityOverhead;

/** One cipher on one node: it knows which keys are set up, and charges each operation to the CPU. */
class CIPHERMOTE_API CipherUnit
{
  public:
    /** Names the key that the node shares with one peer or group. */
    using Key = std::uint64_t;

    /** `owner` has the parameter keySetup. */
    CipherUnit(cModule *owner, const std::string& name);

    const cost::Cipher& getCipher() const { return cipher; }
    bool isNone() const { return none; }
    bool keepsKeyPerPeer() const { return keySetup == KeySetup::perNeighbour && !none; }
    /** Whether the choice of keySetup changes its time or its memory. */
    bool dependsOnKeySetup() const;

    /** Counts this many key schedules against RAM, and from now on one more for each peer beyond them. */
    void reserveKeys(int count);
    /** The key has changed, so that its schedule must be computed again. */
    void forget(Key key) { keysReady.erase(keepsKeyPerPeer() ? key : 0); }

    /** Computes the schedule of a key that will soon be replaced. Such keys share the RAM of one. */
    void setUpPassingKey();

    /** Warns if such messages are outside the lengths that were measured. */
    void checkRange(const cost::Protection& protection) const;

    /** Gives a chunk the sizes of this protection, and the name of this algorithm. */
    void fill(SecurityOverhead& overhead, const cost::Protection& protection) const;

    /** As Cpu::submit, with a Task's `continues`. */
    bool submit(cost::Operation operation, const cost::Protection& protection, Key key, Packet *packet,
                Cpu::Continuation then, bool continues = false);
    /** As Cpu::interrupt. */
    double interrupt(cost::Operation operation, const cost::Protection& protection, Key key);
    /** The time of an operation whose key has been used before, and whose engine is asleep. */
    double longestSeconds(cost::Operation operation, const cost::Protection& protection);

  private:
    enum class KeySetup { once, perNeighbour, perPacket };

    cost::Cost costOf(cost::Operation operation, const cost::Protection& protection);
    Cpu::Task taskOf(cost::Operation operation, const cost::Protection& protection, Key key);
    void noteUsed(Key key);

    Cpu *cpu;
    NodeRecord *record;
    cost::Cipher cipher;
    bool none;
    KeySetup keySetup;
    std::set<Key> keysReady;
    std::optional<int> reservedKeys;
    bool hasPassingKey = false;
    FlatMap<cost::Cost> knownCosts;
};

} // namespace ciphermote
