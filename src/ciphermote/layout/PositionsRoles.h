// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/layout/PositionsTable.h"

/** Reads the columns of a file of positions that are not coordinates. estimate/position_roles.py is the twin. */
namespace ciphermote::positions {

/** Which rows are sinks, and how that is known. Sets the table's `roleColumn`, so call it before the others. */
std::pair<std::vector<bool>, std::string> roles(Table& table, std::size_t sinks);
bool isRouter(const Table& table, const Row& row);
std::optional<std::size_t> idColumn(const Table& table);

/** Of those that may hold a height or a role. */
void warnOfUnreadColumns(Table& table, const std::vector<Axis>& axes, const std::vector<bool>& isSink);

} // namespace ciphermote::positions
