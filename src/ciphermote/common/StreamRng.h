// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/common/Stream.h"

namespace ciphermote {

/** One of OMNeT++'s generators, made from nothing but a subclass's `doubleRand`. */
class CIPHERMOTE_API UniformRng : public cRNG
{
  public:
    void initialize(int, int, int, int, int, cConfiguration *) override {}
    void selfTest() override {}
    uint32_t intRand() override { return static_cast<uint32_t>(doubleRand() * 0x1p32); }
    uint32_t intRandMax() override { return UINT32_MAX; }
    uint32_t intRand(uint32_t n) override { return static_cast<uint32_t>(doubleRand() * n); }
    double doubleRandNonz() override { return std::max(doubleRand(), 0x1p-53); }
    double doubleRandIncl1() override { return doubleRand(); }
};

class CIPHERMOTE_API StreamRng : public UniformRng
{
  public:
    double doubleRand() override { return stream.next(); }

    Stream stream;
};

} // namespace ciphermote
