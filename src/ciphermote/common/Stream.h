// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <cstdint>

#include "ciphermote/common/Defs.h"

namespace ciphermote {

/**
 * Random numbers keyed by seed set, node and purpose. No other draw can shift them, so one repetition
 * has the same layout and traffic under every cipher, MAC and engine. docs/model.md specifies it.
 */
class Stream
{
  public:
    enum Purpose : std::uint64_t {
        layout = 1,
        traffic = 2,
        shadowing = 3,
        readings = 4,
        losses = 20,
        fading = 21,
        asymmetry = 22,
        exposure = 23,
        requests = 30,
        flows = 31,
        election = 40,
        frames = 50,
        instants = 51
    };

    Stream() = default;
    Stream(std::uint64_t node, Purpose purpose) : state(mix(mix(mix(seedSet()) + node) + purpose)) {}

    /** Uniform in [0, 1). */
    double next()
    {
        double value = static_cast<double>(mix(state) >> 11) * 0x1p-53;
        state += increment;
        return value;
    }

    void skip(std::uint64_t count) { state += count * increment; }

    /** A stream of its own, which takes the place of the next number. */
    Stream branch()
    {
        Stream other;
        other.state = mix(state);
        state += increment;
        return other;
    }

    /** The stream of its own that belongs to a key, whichever keys were asked for before. */
    Stream at(std::uint64_t key) const
    {
        Stream other;
        other.state = mix(state + mix(key));
        return other;
    }

    /** One step of SplitMix64 (Steele, Lea and Flood, 2014). */
    static std::uint64_t mix(std::uint64_t z)
    {
        z += increment;
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
        return z ^ (z >> 31);
    }

  private:
    static constexpr std::uint64_t increment = 0x9E3779B97F4A7C15;

    static std::uint64_t seedSet() { return std::stoull(getEnvir()->getConfigEx()->getVariable(CFGVAR_SEEDSET)); }

    std::uint64_t state = 0;
};

} // namespace ciphermote
