// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/Sheet.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "ciphermote/cost/Message.h"
#include "ciphermote/layout/Gzip.h"

namespace ciphermote::sheets {

namespace {

constexpr std::size_t mostSheetBytes = 100'000'000, mostSheetLines = 2'000'000, longestSheetLine = 10'000;
constexpr std::size_t mostTitles = 100;

std::string bytesOf(const std::filesystem::path& path, const std::string& name)
{
    std::error_code problem;
    if (!std::filesystem::is_regular_file(path, problem))
        throw std::runtime_error("There is no file " + path.string());
    std::string bytes(std::min<std::uintmax_t>(std::filesystem::file_size(path), mostSheetBytes + 1), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
        throw std::runtime_error(name + " cannot be read");
    try {
        return gzip::isPacked(bytes) && bytes.size() <= mostSheetBytes ? gzip::unpack(bytes, mostSheetBytes) : bytes;
    }
    catch (const std::runtime_error& error) {
        throw std::runtime_error(name + ": " + error.what());
    }
}

std::optional<double> plainNumber(const std::string& cell)
{
    // Nearly every cell of a long trace takes the short way.
    if (!cell.empty() && cell.find_first_not_of("0123456789.-") == std::string::npos) {
        char *end = nullptr;
        if (const double value = std::strtod(cell.c_str(), &end); *end == '\0')
            return value;
    }
    const std::optional<positions::Number> number = positions::numberIn(cell);
    return number && number->suffix.empty() ? std::optional(number->value) : std::nullopt;
}

} // namespace

Sheet::Sheet(const std::filesystem::path& path, std::vector<Heading> wanted)
    : name(path.filename().string()), headings(std::move(wanted)), content(bytesOf(path, name))
{
    const std::size_t lines = std::count(content.begin(), content.end(), '\n');
    if (lines > mostSheetLines)
        throw errorAt(mostSheetLines + 1, "the file is too large: it may have at most 2,000,000 lines");
    if (content.size() > mostSheetBytes)
        throw errorAt(lines + 1, "the file is too large: it may have at most 100 MB of text");
    content = positions::plainText(name, std::move(content));
    findHeader();
}

bool Sheet::nextLine()
{
    while (at < content.size()) {
        const std::size_t end = std::min(content.find('\n', at), content.size());
        line++;
        if (end - at > longestSheetLine)
            throw error("a line may have at most 10,000 characters");
        text.assign(content, at, end - at);
        at = end + 1;
        if (text.find_first_not_of(positions::ruleMarks) != std::string::npos)
            return true;
    }
    return false;
}

bool Sheet::takeHeader()
{
    for (const char candidate : {';', '\t', '|', ',', ' '}) {
        separator = candidate;
        names = positions::split(text.substr(positions::commentMark(text)), separator);
        places.assign(headings.size(), std::nullopt);
        std::string twice;
        bool complete = true;
        for (std::size_t column = 0; column < headings.size(); column++) {
            for (std::size_t i = 0; i < names.size(); i++)
                if (positions::among(positions::squashed(names[i]), headings[column].spellings)) {
                    twice = places[column] ? headings[column].name : twice;
                    places[column] = i;
                }
            complete &= places[column] || !headings[column].required;
        }
        if (complete && !twice.empty())
            throw error("two columns give " + twice);
        if (complete)
            return true;
    }
    return false;
}

void Sheet::findHeader()
{
    while (titles.size() < mostTitles && nextLine()) {
        if (text[0] != '{' && takeHeader()) {
            header = text;
            return;
        }
        titles.emplace_back(line, text);
    }
    std::string needed;
    for (const Heading& heading : headings)
        if (heading.required)
            needed += (needed.empty() ? "" : ", ") + std::string(heading.name);
    if (titles.empty())
        throw errorAt(1, "the file is empty, but needs the columns " + needed);
    const auto& [number, first] = titles[titles.size() > 1 && titles[0].second[0] == '{' ? 1 : 0];
    throw errorAt(number, "no row names the columns " + needed + "; this one has " + positions::shown(first));
}

bool Sheet::next()
{
    while (nextLine()) {
        if (text == header || positions::commentMark(text) > 0)
            continue;
        cells = positions::split(text, separator);
        for (std::size_t i = names.size(); i < cells.size(); i++)
            if (!cells[i].empty())
                throw error("the row has more cells than the header; write decimals with a point");
        cells.resize(names.size());
        for (std::string& each : cells)
            if (each == "none" || each == "nan" || each == "na" || each == "null" || each == "n/a")
                each.clear();
        if (rows++ == 0)
            warnOfUnread();
        return true;
    }
    if (rows == 0)
        throw error("the file has a header and no rows");
    return false;
}

void Sheet::warnOfUnread()
{
    for (std::size_t i = 0; i < names.size(); i++)
        if (!names[i].empty() && plainNumber(cells[i]) && std::count(places.begin(), places.end(), i) == 0)
            warnings.push_back(name + ": the column " + positions::shown(names[i]) + " is not read");
}

const std::string& Sheet::cell(std::size_t column) const
{
    static const std::string nothing;
    const std::optional<std::size_t>& place = places[column];
    return place ? cells[*place] : nothing;
}

std::string Sheet::headingOf(std::size_t column) const
{
    const std::optional<std::size_t>& place = places[column];
    return place ? names[*place] : "";
}

double Sheet::number(std::size_t column, double least, double most, const std::string& unit) const
{
    std::string written = cell(column);
    if (written.size() > unit.size() && written.compare(written.size() - unit.size(), unit.size(), unit) == 0)
        written.resize(written.size() - unit.size());
    const std::optional<double> value = plainNumber(written);
    if (!value || *value < least || *value > most)
        throw refusal(column, cost::join("a number from ", least, " to ", most));
    return *value;
}

std::runtime_error Sheet::errorAt(std::size_t number, const std::string& cause) const
{
    return std::runtime_error(name + ", line " + std::to_string(number) + ": " + cause);
}

std::runtime_error Sheet::refusal(std::size_t column, const std::string& wanted) const
{
    return error(headings[column].name + (" is " + positions::shown(cell(column))) + ", but must be " + wanted);
}

} // namespace ciphermote::sheets
