// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <memory>
#include <vector>

#include "ciphermote/common/Loss.h"
#include "inet/common/packet/chunk/FieldsChunk.h"

namespace ciphermote {

struct Source;

/** What became of one reading. Every copy and fragment shares it, and the last to go settles it in the Ledger. */
struct Fate {
    simtime_t created;
    Source *source = nullptr;
    bool delivered = false;
    Loss loss = Loss::unexplained; // the latest reason given for any copy
    unsigned framesSent = 0;       // counted while the draws are paired
};

/** An application payload, or several that have been merged. */
class CIPHERMOTE_API Reading : public FieldsChunk
{
  public:
    /** A reading as its sensor took it. */
    struct Part {
        std::shared_ptr<Fate> fate;
        int bytes;
    };

    Reading(int bytes, std::shared_ptr<Fate> fate) : fate(std::move(fate)) { chunkLength = B(bytes); }
    Reading(int bytes, std::vector<Part> parts) : Reading(bytes, parts.front().fate) { merged = std::move(parts); }

    Reading *dup() const override { return new Reading(*this); }
    const Ptr<Chunk> dupShared() const override { return makeShared<Reading>(*this); }

    int getBytes() const { return static_cast<int>(B(chunkLength).get()); }

    template <typename Visit>
    void forEachPart(Visit visit) const
    {
        if (merged.empty())
            visit(Part{fate, getBytes()});
        for (const Part& part : merged)
            visit(part);
    }

    /** Of the first part. */
    std::shared_ptr<Fate> fate;

  private:
    std::vector<Part> merged;
};

/** The fate of the first reading that a packet carries, whole or in part; null if it carries none. */
CIPHERMOTE_API Fate *findFate(const Packet *packet);

} // namespace ciphermote
