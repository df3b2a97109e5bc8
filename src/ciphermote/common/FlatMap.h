// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ciphermote {

/**
 * Values by a whole number, such as an address, in no order. A lookup touches one place in memory, where a std::map
 * touches several, and in a large or dense network each of them has left the cache. `set` may move the values.
 */
template <typename Value>
class FlatMap
{
  public:
    /** Null if it has none. */
    const Value *find(std::uint64_t key) const
    {
        if (slots.empty())
            return nullptr;
        const std::optional<Value>& value = slots[placeOf(key)].value;
        return value ? &*value : nullptr;
    }
    Value *find(std::uint64_t key) { return const_cast<Value *>(std::as_const(*this).find(key)); }

    void set(std::uint64_t key, Value value)
    {
        if (2 * (used + 1) > slots.size())
            grow();
        Slot& slot = slots[placeOf(key)];
        used += slot.key == unused ? 1 : 0;
        slot = {key, std::move(value)};
    }

    void erase(std::uint64_t key)
    {
        if (!slots.empty())
            slots[placeOf(key)].value.reset();
    }

    template <typename Test>
    void eraseIf(Test test)
    {
        for (Slot& slot : slots)
            if (slot.value && test(*slot.value))
                slot.value.reset();
    }

    void clear() { *this = {}; }

    /** Calls `visit` with each key and its value. */
    template <typename Visit>
    void forEach(Visit visit) const
    {
        for (const Slot& slot : slots)
            if (slot.value)
                visit(slot.key, *slot.value);
    }

  private:
    static constexpr std::uint64_t unused = UINT64_MAX;

    /** An erased value leaves its key, so that the search for another goes on past it. */
    struct Slot {
        std::uint64_t key = unused;
        std::optional<Value> value;
    };

    std::size_t placeOf(std::uint64_t key) const
    {
        const std::size_t mask = slots.size() - 1;
        std::size_t place = (key * 0x9E3779B97F4A7C15 >> 32) & mask;
        while (slots[place].key != key && slots[place].key != unused)
            place = (place + 1) & mask;
        return place;
    }

    void grow()
    {
        std::vector<Slot> old = std::exchange(slots, std::vector<Slot>(slots.empty() ? 8 : 2 * slots.size()));
        for (Slot& slot : old)
            if (slot.key != unused)
                slots[placeOf(slot.key)] = std::move(slot);
    }

    std::vector<Slot> slots;
    std::size_t used = 0;
};

} // namespace ciphermote
