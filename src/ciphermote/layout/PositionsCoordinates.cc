// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/PositionsCoordinates.h"

#include <array>
#include <cmath>
#include <set>
#include <stdexcept>

namespace ciphermote::positions {

namespace {

constexpr double farthest = 1e7, widestSite = 500e3;
/** WGS 84: the equatorial radius, and the square of the eccentricity. */
constexpr double earthRadius = 6378137, eccentricity = 6.69437999014e-3;
constexpr double radiansPerDegree = 3.14159265358979323846 / 180;

void checkUnits(Table& table, const std::vector<Axis>& axes)
{
    std::vector<std::size_t> unnamed;
    bool foreign = false;
    for (const auto& [column, index] : axes) {
        if (!isAngle(column.axis) && !column.unit)
            unnamed.push_back(index);
        foreign |= !isAngle(column.axis) && column.unit.value_or(1) != 1;
    }
    if (unnamed.empty())
        return;
    if (foreign && unnamed != std::vector{axes[0].index, axes[1].index})
        throw std::runtime_error(table.path + ": the column " + shown(table.names[unnamed[0]]) +
                                 " names no unit, and another is not in metres; give each its unit");
    for (const std::string& title : table.titles) {
        for (const std::string& word : words(title)) {
            if (double unit = unitNamed(word).value_or(1); word != "in" && unit != 1 && unit != degrees) {
                table.warnings.push_back(table.path + ": the title says " + word +
                                         ", but a column whose name has no unit is read in metres");
                return;
            }
        }
    }
}

/** `marks` are the decimal marks that the file shows beyond doubt. */
double valueOf(const Table& table, const Row& row, const Axis& axis, const std::set<char>& marks)
{
    const std::string& cell = row.cells[axis.index];
    const std::optional<Number> number = numberIn(cell);
    auto refusal = [&](const std::string& cause) {
        return std::runtime_error(table.where(row) + ": " + axis.column.axis + " is " + shown(cell) + ", " + cause);
    };
    if (isAngle(axis.column.axis)) {
        const bool isLatitude = axis.column.axis == "latitude";
        const int limit = isLatitude ? 90 : 360;
        if (number && std::abs(number->value) <= limit) {
            const std::string side = withoutPrefix(number->suffix, "deg");
            if (side.empty() || side == (isLatitude ? "n" : "e"))
                return number->value;
            if (side == (isLatitude ? "s" : "w") && number->value >= 0)
                return -number->value;
        }
        throw refusal("but must be decimal degrees, up to " + std::to_string(limit));
    }
    if (number && number->ambiguous && marks != std::set{number->mark}) {
        // A point is a decimal point, unless the file has the looks of a spreadsheet with decimal commas.
        const bool foreign = table.separator == ';' || (table.separator == '\t' && cell.back() == '0');
        if (!marks.empty() || number->mark == ',' || foreign)
            throw refusal(std::string("where the ") + (number->mark == ',' ? "comma" : "point") +
                          " may mark thousands or decimals; write no mark for thousands, or a fourth decimal");
    }
    if (number) {
        const double unit =
            number->suffix.empty() ? axis.column.unit.value_or(1) : unitNamed(number->suffix).value_or(degrees);
        if (unit != degrees && std::abs(number->value * unit) <= farthest)
            return number->value * unit;
    }
    throw refusal("but must be a number of metres, up to 10,000 km");
}

/** From the Earth's centre: towards the meridian, east of it, and north along the axis. */
Position fromCentre(const Position& place, double meridian)
{
    const double longitude = (place.x - meridian) * radiansPerDegree, latitude = place.y * radiansPerDegree;
    const double normal = earthRadius / std::sqrt(1 - eccentricity * std::pow(std::sin(latitude), 2));
    const double ring = normal * std::cos(latitude);
    return {ring * std::cos(longitude), ring * std::sin(longitude), normal * (1 - eccentricity) * std::sin(latitude)};
}

} // namespace

std::vector<Position> coordinates(Table& table, const std::vector<Axis>& axes)
{
    checkUnits(table, axes);
    std::set<char> marks;
    for (const Row& row : table.rows)
        for (const Axis& axis : axes)
            if (const auto number = numberIn(row.cells[axis.index]))
                if (number->mark && (isAngle(axis.column.axis) || !number->ambiguous))
                    marks.insert(number->mark);
    std::vector<Position> places;
    for (const Row& row : table.rows) {
        std::array<double, 3> values{};
        for (std::size_t i = 0; i < axes.size(); i++)
            values[i] = valueOf(table, row, axes[i], marks);
        places.push_back({values[0], values[1], values[2]});
    }
    return places;
}

Position project(const std::string& where, const Position& place, const Position& origin)
{
    const Position there = fromCentre(place, origin.x), here = fromCentre(origin, origin.x);
    if (std::hypot(there.x - here.x, there.y - here.y, there.z - here.z) > widestSite)
        throw std::runtime_error(where +
                                 " lies more than 500 km from the first sink; check its latitude and longitude");
    const double latitude = origin.y * radiansPerDegree;
    return {there.y, (there.z - here.z) * std::cos(latitude) - (there.x - here.x) * std::sin(latitude), place.z};
}

} // namespace ciphermote::positions
