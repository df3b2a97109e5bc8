// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/layout/LinkTable.h"
#include "ciphermote/layout/Sheet.h"

namespace ciphermote::sheets {

/** A row of a link table, on one channel. The sender and the listener are places in the table's `ids`. */
struct Measurement {
    std::size_t sender, listener, line;
    int channel;
    double time, delivery, rssiDbm;
};
using Measurements = std::vector<Measurement>;

/** When a trace says that it began and ended, on the clock of its rows. */
struct Span {
    std::optional<double> start, stop;
};

/**
 * Gives the table its links and duration from rows with times. A round holds until the sender's next, and a listener
 * without a row in it heard nothing. `sheet` words the refusals.
 */
void takeTrace(LinkTable& table, const Sheet& sheet, Measurements rows, const Span& span);

} // namespace ciphermote::sheets
