// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/layout/Positions.h"
#include "ciphermote/layout/PositionsTable.h"

/** Turns the cells of a file of positions into metres. estimate/position_coordinates.py is the twin. */
namespace ciphermote::positions {

/** Of each row: metres, or degrees east and north. Throws std::runtime_error with the cause. */
std::vector<Position> coordinates(Table& table, const std::vector<Axis>& axes);

/** From degrees onto the plane that touches the Earth at the origin. Throws if the place is far from there. */
Position project(const std::string& where, const Position& place, const Position& origin);

} // namespace ciphermote::positions
