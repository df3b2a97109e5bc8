// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/layout/PositionsCells.h"

/** Finds the rows and columns in a file of positions. estimate/position_table.py is the twin. */
namespace ciphermote::positions {

struct Row {
    std::size_t line;
    Cells cells;
};

/** In lower case. Every row has a cell for each name. */
struct Table {
    std::string path;
    Cells names;
    std::vector<Row> rows;
    char separator = ',';
    std::vector<std::string> titles, warnings;
    std::optional<std::size_t> roleColumn;

    Cells column(std::size_t index) const;
    bool isFilled(std::size_t index) const;
    std::string where(const Row& row) const { return path + ", line " + std::to_string(row.line); }
};

struct Axis {
    Column column;
    std::size_t index;
};

/** Throws std::runtime_error with the cause. */
Table readTable(const std::string& path, const std::string& content);

/** The columns that are used: across, up and perhaps z. Nothing if the names give no place. */
std::vector<Axis> axisColumns(const Cells& names);

} // namespace ciphermote::positions
