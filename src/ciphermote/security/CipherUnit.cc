// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/security/CipherUnit.h"

#include "ciphermote/common/Models.h"
#include "ciphermote/common/Parameters.h"
#include "ciphermote/run/Notes.h"
#include "ciphermote/security/SecurityHeader_m.h"

namespace ciphermote {

CipherUnit::CipherUnit(cModule *owner, const std::string& name)
    : cpu(Cpu::of(owner)), record(&NodeRecord::of(owner)), cipher(models().cipher(name, cpu->getBoard().platform)),
      none(cipher.isNone()),
      keySetup(static_cast<KeySetup>(choice(owner->par("keySetup"), {"once", "per-neighbour", "per-packet"})))
{
    if (keySetup == KeySetup::perPacket)
        cipher.setKeyUpInEveryCall();
    cpu->install(cipher);
}

bool CipherUnit::dependsOnKeySetup() const
{
    return !none &&
           (cipher.keySetup(cpu->getBoard()).seconds > 0 || (keepsKeyPerPeer() && cipher.keyScheduleBytes != 0));
}

void CipherUnit::reserveKeys(int count)
{
    int before = reservedKeys.value_or(1);
    reservedKeys = std::max(before, count);
    if (count > before)
        cpu->install(cipher, count - before);
}

void CipherUnit::setUpPassingKey()
{
    if (none || keySetup == KeySetup::perPacket)
        return;
    if (!std::exchange(hasPassingKey, true))
        cpu->install(cipher, 1);
    cpu->interrupt({cipher.keySetup(cpu->getBoard()), Cause::crypto, &cipher, false, nullptr, true});
}

void CipherUnit::checkRange(const cost::Protection& protection) const
{
    std::string warning = cipher.rangeWarning(protection.messageBytes, protection.adBytes);
    if (!warning.empty())
        notes().warn(warning);
}

void CipherUnit::fill(SecurityOverhead& overhead, const cost::Protection& protection) const
{
    overhead.setChunkLength(B(protection.addedBytes()));
    overhead.setHeaderBytes(protection.headerBytes);
    overhead.setPaddingBytes(protection.paddingBytes);
    overhead.setTagBytes(protection.tagBytes);
    overhead.setAlgorithm(cipher.algorithm.c_str());
}

cost::Cost CipherUnit::costOf(cost::Operation operation, const cost::Protection& protection)
{
    std::uint64_t shape = static_cast<std::uint64_t>(operation);
    for (const int bytes : {protection.messageBytes, protection.adBytes, protection.tagBytes})
        shape = shape << 20 | bytes;
    if (const cost::Cost *known = knownCosts.find(shape))
        return *known;
    checkRange(protection);
    const cost::Cost cost =
        cipher.call(cpu->getBoard(), operation, protection.messageBytes, protection.adBytes, protection.tagBytes);
    knownCosts.set(shape, cost);
    return cost;
}

Cpu::Task CipherUnit::taskOf(cost::Operation operation, const cost::Protection& protection, Key key)
{
    Cpu::Task task{costOf(operation, protection), Cause::crypto, &cipher};
    task.setsKey = keySetup == KeySetup::perPacket || !keysReady.count(keepsKeyPerPeer() ? key : 0);
    if (task.setsKey)
        task.cost += cipher.keySetup(cpu->getBoard());
    task.count = operation == cost::Operation::encrypt ? &record->encryptions : &record->decryptions;
    return task;
}

void CipherUnit::noteUsed(Key key)
{
    if (keysReady.insert(keepsKeyPerPeer() ? key : 0).second && reservedKeys)
        reserveKeys(static_cast<int>(keysReady.size()));
}

bool CipherUnit::submit(cost::Operation operation, const cost::Protection& protection, Key key, Packet *packet,
                        Cpu::Continuation then, bool continues)
{
    Cpu::Task task = taskOf(operation, protection, key);
    task.continues = continues;
    const bool accepted = cpu->submit(task, packet, std::move(then));
    if (accepted)
        noteUsed(key);
    return accepted;
}

double CipherUnit::interrupt(cost::Operation operation, const cost::Protection& protection, Key key)
{
    const double seconds = cpu->interrupt(taskOf(operation, protection, key));
    noteUsed(key);
    return seconds;
}

double CipherUnit::longestSeconds(cost::Operation operation, const cost::Protection& protection)
{
    const cost::Board& board = cpu->getBoard();
    const double setUp =
        keySetup == KeySetup::perPacket || cpu->losesKeyOf(cipher) ? cipher.keySetup(board).seconds : 0;
    return cipher.wakeUp(board).seconds + setUp +
           cipher.call(board, operation, protection.messageBytes, protection.adBytes, protection.tagBytes).seconds;
}

} // namespace ciphermote
