// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/PositionsRoles.h"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace ciphermote::positions {

namespace {

constexpr const char *sinkWords = "sink sinknode gateway gw base basestation bs root coordinator borderrouter";
constexpr const char *sensorWords = "sensor sensornode node mote source leaf enddevice router";
constexpr const char *roleColumnWords = "type nodetype devicetype noderole kind class category function";
constexpr const char *yesWords = "1 true yes y x";
constexpr const char *noWords = "0 false no n";
constexpr const char *unreadWords = "floor storey depth unit units";
constexpr const char *idWords = "id nodeid no nr num number index idx node mote sensor name label";

/** `Base station 2` is `basestation`. */
std::string label(const std::string& cell)
{
    const std::string all = squashed(cell);
    return all.substr(0, all.find_last_not_of("0123456789") + 1);
}

bool mayBeHeightOrRole(const Table& table, std::size_t index, const std::vector<bool>& isSink)
{
    const Cells cells = table.column(index), parts = words(table.names[index]);
    const std::set<std::string> distinct(cells.begin(), cells.end());
    if (distinct.size() == 1)
        return false;
    std::size_t numbers = 0, filled = 0;
    bool isFlag = true;
    std::set<std::string> ofSinks;
    for (std::size_t i = 0; i < cells.size(); i++) {
        numbers += numberIn(cells[i]) ? 1 : 0;
        filled += cells[i].empty() ? 0 : 1;
        isFlag &= cells[i].empty() || among(cells[i], yesWords) || among(cells[i], noWords);
        if (isSink[i])
            ofSinks.insert(cells[i]);
    }
    if (2 * numbers >= filled)
        return distinct.size() < cells.size() || !(parts.empty() || among(parts.back(), idWords));
    bool agrees = true;
    for (std::size_t i = 0; i < cells.size(); i++)
        agrees &= isSink[i] || ofSinks.count(cells[i]) == 0;
    const bool isRole = isFlag || (!parts.empty() && among(squashed(table.names[index]), roleColumnWords));
    return isRole && !table.roleColumn && !agrees;
}

} // namespace

std::pair<std::vector<bool>, std::string> roles(Table& table, std::size_t sinks)
{
    Cells names(table.names.size());
    std::transform(table.names.begin(), table.names.end(), names.begin(), squashed);
    if (const std::size_t role = std::find(names.begin(), names.end(), "role") - names.begin(); role < names.size()) {
        std::vector<bool> marked;
        for (const Row& row : table.rows) {
            marked.push_back(among(label(row.cells[role]), sinkWords));
            if (!marked.back() && !among(label(row.cells[role]), sensorWords))
                throw std::runtime_error(table.where(row) + ": role is " + shown(row.cells[role]) +
                                         ", but must be sink, router or sensor");
        }
        table.roleColumn = role;
        return {marked, ""};
    }
    std::string dissent;
    for (std::size_t i = 0; i < names.size(); i++) {
        const std::string hint = " (by column " + std::to_string(i + 1) + ")";
        std::vector<bool> flagged, marked;
        bool isFlag = among(withoutPrefix(names[i], "is"), sinkWords);
        for (const std::string& cell : table.column(i)) {
            flagged.push_back(among(cell, yesWords));
            isFlag &= flagged.back() || cell.empty() || among(cell, noWords);
            marked.push_back(among(label(cell), sinkWords));
        }
        const std::size_t flags = std::count(flagged.begin(), flagged.end(), true);
        if (isFlag && (names[i].rfind("is", 0) == 0 || flags == sinks)) {
            table.roleColumn = i;
            return {flagged, hint};
        }
        const std::size_t first = std::find(marked.begin(), marked.end(), true) - marked.begin();
        if (first == marked.size())
            continue;
        if (names[i].empty() || among(names[i], roleColumnWords)) {
            table.roleColumn = i;
            return {marked, hint};
        }
        if (first >= sinks && names[i] != "parent" && dissent.empty())
            dissent = table.where(table.rows[first]) + " has " + shown(table.rows[first].cells[i]);
    }
    if (!dissent.empty())
        table.warnings.push_back(dissent + ", but without a role column the first rows are the sinks");
    std::vector<bool> first(std::min(sinks, table.rows.size()), true);
    first.resize(table.rows.size());
    return {first, " (without a role column, the first rows are the sinks)"};
}

bool isRouter(const Table& table, const Row& row)
{
    return table.roleColumn && label(row.cells[*table.roleColumn]) == "router";
}

std::optional<std::size_t> idColumn(const Table& table)
{
    for (const char *wanted : {"id", "nodeid", "moteid", "sensorid", "node", "mote"})
        for (std::size_t i = 0; i < table.names.size(); i++)
            if (squashed(table.names[i]) == wanted && table.roleColumn != i && table.isFilled(i))
                return i;
    return std::nullopt;
}

void warnOfUnreadColumns(Table& table, const std::vector<Axis>& axes, const std::vector<bool>& isSink)
{
    for (std::size_t i = 0; i < table.names.size(); i++) {
        const std::optional<Column> column = columnNamed(table.names[i]);
        const Cells parts = words(table.names[i]);
        auto takesItsPlace = [&](const Axis& axis) { return axis.column.axis == column->axis && axis.index != i; };
        const bool matters = column ? std::any_of(axes.begin(), axes.end(), takesItsPlace)
                                    : !parts.empty() && (axisNamed(parts[0]) == "z" || among(parts[0], unreadWords));
        if ((matters || (!column && table.roleColumn != i && mayBeHeightOrRole(table, i, isSink))) && table.isFilled(i))
            table.warnings.push_back(table.path + ": the column " + shown(table.names[i]) + " is not read");
    }
}

} // namespace ciphermote::positions
