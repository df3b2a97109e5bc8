// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include <optional>
#include <string>
#include <vector>

/** The text, cells and numbers of a sheet, and the names of axes. estimate/position_cells.py is the twin. */
namespace ciphermote::positions {

using Cells = std::vector<std::string>;

/** In place of the metres in a unit. */
constexpr double degrees = 0;

struct Column {
    std::string axis; // x, y, z, longitude or latitude
    std::optional<double> unit;
};

struct Number {
    double value;   // with a lone mark read as the decimal mark
    char mark;      // the decimal mark that the cell shows, or 0
    bool ambiguous; // the mark may separate thousands instead, as in 1,200
    std::string suffix;
};

/** A line of these alone is empty, or a rule. */
constexpr const char *ruleMarks = "-,;|\"\t :=+#`";

/** In lower case, with plain line ends, blanks and signs. */
std::string plainText(const std::string& path, std::string text);
/** The length of the mark that makes a line a comment, or 0. A spreadsheet's #N/A is a cell. */
std::size_t commentMark(const std::string& text);

/** Unquoted and trimmed. A space means any run of blanks. A quote counts only at the start of a cell. */
Cells split(const std::string& line, char separator);
Cells words(const std::string& text);
/** The words, run together. */
std::string squashed(const std::string& text);
/** Quoted for a message: short, and in plain ASCII. */
std::string shown(const std::string& text);
/** Whether a list, with spaces between its words, has this one. */
bool among(const std::string& word, const std::string& list);
std::string withoutPrefix(const std::string& text, const std::string& prefix);
/** Whether it is digits and nothing else. */
bool isWhole(const std::string& text);

std::string axisNamed(const std::string& word);
std::optional<double> unitNamed(const std::string& word);
/** A name is one axis among fillers, and then perhaps a unit: `x`, `PosX`, `node height in ft`. */
std::optional<Column> columnNamed(const std::string& name);
std::optional<Number> numberIn(const std::string& cell);

inline bool isAngle(const std::string& axis)
{
    return axis == "longitude" || axis == "latitude";
}

} // namespace ciphermote::positions
