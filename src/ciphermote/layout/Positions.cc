// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/Positions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <set>
#include <stdexcept>

#include "ciphermote/layout/PositionsCoordinates.h"
#include "ciphermote/layout/PositionsRoles.h"

namespace ciphermote {

namespace {

using namespace positions;

constexpr std::size_t largestFile = 10'000'000;

std::string contentOf(const std::filesystem::path& path, const std::string& name)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error(name + " cannot be read");
    const std::uintmax_t size = std::filesystem::file_size(path);
    if (size > largestFile)
        throw std::runtime_error(name + ": a file of positions may have at most 10 MB");
    std::string content(size, '\0');
    file.read(content.data(), static_cast<std::streamsize>(size));
    return content;
}

} // namespace

Placement readPositions(const std::filesystem::path& path, int sinks, int sensors)
{
    const std::string name = path.filename().string();
    Table table = readTable(name, contentOf(path, name));
    std::vector<Axis> axes = axisColumns(table.names);
    if (axes.size() == 3 && !table.isFilled(axes[2].index))
        axes.pop_back();
    std::vector<Position> places = coordinates(table, axes);

    const auto [isSink, hint] = roles(table, sinks);
    warnOfUnreadColumns(table, axes, isSink);
    const auto sinkRows = std::count(isSink.begin(), isSink.end(), true);
    const auto sensorRows = std::count(isSink.begin(), isSink.end(), false);
    if (sinkRows != sinks || sensorRows != sensors)
        throw std::runtime_error(name + " places " + std::to_string(sinkRows) + " sinks and " +
                                 std::to_string(sensorRows) + " sensors" + hint + ", but numSinks is " +
                                 std::to_string(sinks) + " and numSensors is " + std::to_string(sensors));
    if (isAngle(axes[0].column.axis)) {
        const Position origin = places[std::find(isSink.begin(), isSink.end(), true) - isSink.begin()];
        for (std::size_t i = 0; i < places.size(); i++)
            places[i] = project(table.where(table.rows[i]), places[i], origin);
    }
    Placement placement{{}, table.warnings};
    const std::optional<std::size_t> id = idColumn(table);
    for (bool wanted : {true, false})
        for (std::size_t i = 0; i < places.size(); i++)
            if (isSink[i] == wanted) {
                placement.positions.push_back(places[i]);
                if (id)
                    placement.ids.push_back(table.rows[i].cells[*id]);
            }
    for (std::size_t i = 0, sensor = 0; i < places.size(); sensor += isSink[i++] ? 0 : 1)
        if (isRouter(table, table.rows[i]))
            placement.routers.push_back(static_cast<int>(sensor));
    return placement;
}

std::pair<Position, Position> bounds(const std::vector<Position>& places)
{
    Position least = places.front(), most = least;
    for (const auto& [x, y, z] : places) {
        least = {std::min(least.x, x), std::min(least.y, y), std::min(least.z, z)};
        most = {std::max(most.x, x), std::max(most.y, y), std::max(most.z, z)};
    }
    return {least, most};
}

std::vector<std::string> crowding(const std::string& name, const std::vector<Position>& places)
{
    const auto [least, most] = bounds(places);
    const double across = std::hypot(most.x - least.x, most.y - least.y);
    if (across < 1 && (across > 0 || most.z - least.z < 1))
        return {name + ": all nodes lie within 1 m in x and y; if these are degrees or kilometres, head the columns "
                       "longitude and latitude, or x_km and y_km"};
    std::set<std::array<double, 3>> distinct;
    for (const auto& [x, y, z] : places)
        distinct.insert({x, y, z});
    if (distinct.size() < places.size())
        return {name + ": nodes coincide, with " + std::to_string(places.size() - distinct.size()) + " of " +
                std::to_string(places.size()) + " at the very place of another"};
    return {};
}

} // namespace ciphermote
