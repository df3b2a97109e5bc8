// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/PositionsCells.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace ciphermote::positions {

namespace {

constexpr std::pair<const char *, const char *> axisWords[] = {
    {"x", "x east easting"},
    {"y", "y north northing"},
    {"z", "z height alt altitude ele elev elevation"},
    {"longitude", "lon lng long longitude"},
    {"latitude", "lat latitude"},
};
constexpr std::pair<double, const char *> unitWords[] = {
    {1, "m metre metres meter meters"},
    {1000, "km kilometres kilometers"},
    {0.01, "cm centimetres centimeters"},
    {0.001, "mm millimetres millimeters"},
    {0.3048, "ft foot feet"},
    {0.0254, "in inch inches"},
    {degrees, "deg degree degrees degn dege dd"},
};
constexpr const char *fillerWords = "pos position coord coords coordinate coordinates loc location axis point initial "
                                    "local node sensor mote antenna gps utm wgs84 decimal above ground sea level agl "
                                    "asl msl";
constexpr std::pair<const char *, const char *> plainForms[] = {
    {"\xEF\xBB\xBF", ""},  {"\r\n", "\n"},        {"\r", "\n"},          {"\xC2\xA0", " "},
    {"\xE2\x80\xAF", " "}, {"\xE2\x88\x92", "-"}, {"\xE2\x80\x99", "'"}, {"\xC2\xB0", "deg"},
};
constexpr std::size_t longestWord = 11, longestNumber = 64, longestShown = 60;
constexpr const char *digits = "0123456789";

std::string without(std::string text, const std::string& unwanted)
{
    auto isUnwanted = [&](char c) { return unwanted.find(c) != std::string::npos; };
    text.erase(std::remove_if(text.begin(), text.end(), isUnwanted), text.end());
    return text;
}

std::string trimmed(const std::string& text)
{
    std::size_t first = text.find_first_not_of(" \t");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/** The place of the first character from `at` on that is not one of these. */
std::size_t skip(const std::string& text, std::size_t at, const char *these)
{
    return std::min(text.find_first_not_of(these, at), text.size());
}

/** Whether these are thousands, as in 1,200 or 12 345 678. */
bool isGrouped(const std::string& text)
{
    std::size_t first = skip(text, 0, digits);
    if (first < 1 || first > 3 || text[0] == '0' || first == text.size())
        return false;
    for (std::size_t at = first; at < text.size(); at += 4)
        if (text[at] != text[first] || skip(text, at + 1, digits) != at + 4)
            return false;
    return true;
}

std::string replaced(const std::string& text, const std::string& from, const std::string& to)
{
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    return result.append(text, done);
}

} // namespace

std::string plainText(const std::string& path, std::string text)
{
    if (text.find('\0') != std::string::npos)
        throw std::runtime_error(path + " is not UTF-8 text; save it as \"CSV UTF-8\"");
    for (char& c : text)
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
    for (const auto& [fancy, plain] : plainForms)
        if (text.find(fancy) != std::string::npos)
            text = replaced(text, fancy, plain);
    return text;
}

std::size_t commentMark(const std::string& text)
{
    const std::size_t start = text.find_first_not_of(" \t");
    auto begins = [&](const std::string& mark) { return text.compare(start, mark.size(), mark) == 0; };
    const Cells errors = {"#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!"};
    if (!(begins("#") || begins("%") || begins("//")) || std::any_of(errors.begin(), errors.end(), begins))
        return 0;
    return std::min(text.find_first_not_of("#%/", start), text.size());
}

bool isWhole(const std::string& text)
{
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

Cells split(const std::string& line, char separator)
{
    const std::string ends = separator == ' ' ? " \t" : std::string(1, separator);
    Cells cells;
    for (std::size_t at = 0; at <= line.size(); at++) {
        const std::size_t start = at = skip(line, at, separator == '\t' ? " " : " \t");
        if (separator == ' ' && at == line.size())
            break;
        while (at < line.size() && line[at] == '"' && line.find('"', at + 1) != std::string::npos)
            at = line.find('"', at + 1) + 1;
        at = std::min(line.find_first_of(ends, at), line.size());
        cells.push_back(trimmed(without(line.substr(start, at - start), "\"")));
    }
    return cells;
}

Cells words(const std::string& text)
{
    Cells found;
    bool inWord = false;
    for (char c : text) {
        bool isLetter = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || static_cast<unsigned char>(c) >= 0x80;
        if (isLetter && !inWord)
            found.emplace_back();
        if (isLetter)
            found.back() += c;
        inWord = isLetter;
    }
    return found;
}

std::string squashed(const std::string& text)
{
    std::string all;
    for (const std::string& word : words(text))
        all += word;
    return all;
}

std::string shown(const std::string& text)
{
    std::string start = text.substr(0, longestShown);
    std::replace(start.begin(), start.end(), '\t', ' ');
    auto isWithin = [&](std::size_t at, int least, int most) {
        return at < start.size() && static_cast<unsigned char>(start[at]) >= least &&
               static_cast<unsigned char>(start[at]) <= most;
    };
    // Letters stay, in UTF-8: the alphabets from Latin to Arabic, and the scripts of East Asia.
    for (std::size_t at = 0; at < start.size(); at++) {
        if (isWithin(at, 0xC3, 0xDF) && isWithin(at + 1, 0x80, 0xBF))
            at += 1;
        else if (isWithin(at, 0xE3, 0xEC) && isWithin(at + 1, 0x80, 0xBF) && isWithin(at + 2, 0x80, 0xBF))
            at += 2;
        else if (!isWithin(at, ' ', '~'))
            start[at] = '?';
    }
    return '"' + start + (text.size() > longestShown ? "...\"" : "\"");
}

bool among(const std::string& word, const std::string& list)
{
    return word.find(' ') == std::string::npos && (' ' + list + ' ').find(' ' + word + ' ') != std::string::npos;
}

std::string withoutPrefix(const std::string& text, const std::string& prefix)
{
    return text.rfind(prefix, 0) == 0 ? text.substr(prefix.size()) : text;
}

std::string axisNamed(const std::string& word)
{
    for (const auto& [axis, list] : axisWords)
        if (among(word, list))
            return axis;
    return "";
}

std::optional<double> unitNamed(const std::string& word)
{
    for (const auto& [metres, list] : unitWords)
        if (among(word, list))
            return metres;
    return std::nullopt;
}

std::optional<Column> columnNamed(const std::string& name)
{
    const std::string rest = squashed(name);
    Column column;
    for (std::size_t at = 0; at < rest.size();) {
        std::string word = rest.substr(at, longestWord);
        while (!word.empty() && axisNamed(word).empty() && !unitNamed(word) && !among(word, fillerWords))
            word.pop_back();
        const bool isAxis = !axisNamed(word).empty();
        if (word.empty() || (isAxis && !column.axis.empty()) || (unitNamed(word) && column.axis.empty()))
            return std::nullopt;
        if (isAxis)
            column.axis = axisNamed(word);
        else if (unitNamed(word))
            column.unit = unitNamed(word);
        at += word.size();
    }
    if (column.unit == degrees && among(column.axis, "x y"))
        column.axis = column.axis == "x" ? "longitude" : "latitude";
    if (column.axis.empty() || (column.unit && (column.unit == degrees) != isAngle(column.axis)))
        return std::nullopt;
    return column;
}

std::optional<Number> numberIn(const std::string& cell)
{
    if (cell.empty() || cell.size() > longestNumber)
        return std::nullopt;
    const std::size_t start = cell[0] == '-' || cell[0] == '+' ? 1 : 0;
    if (skip(cell, start, "0123456789.,") == start)
        return std::nullopt;
    const std::string body = trimmed(cell.substr(start, skip(cell, start, "0123456789.,' ") - start));
    const std::size_t bodyEnd = start + body.size();
    std::size_t end = bodyEnd;
    if (cell[end] == 'e') {
        std::size_t power = end + (cell[end + 1] == '-' || cell[end + 1] == '+' ? 2 : 1);
        if (skip(cell, power, digits) > power)
            end = skip(cell, power, digits);
    }
    const std::string suffix = without(cell.substr(end), " ");
    if (!suffix.empty() && !unitNamed(suffix) && !among(withoutPrefix(suffix, "deg"), "n e s w"))
        return std::nullopt;

    const std::string marks = without(body, digits);
    const char last = marks.empty() ? '\0' : marks.back();
    const bool isMark = last == '.' || last == ',', hasDecimals = isMark && marks.find(last) == marks.size() - 1;
    const std::string whole = hasDecimals ? body.substr(0, body.find(last)) : body;
    const std::string fraction = hasDecimals ? body.substr(whole.size() + 1) : "";
    if (marks.size() > (hasDecimals ? 1 : 0) && !isGrouped(whole))
        return std::nullopt;
    if (fraction.empty() && (whole.empty() || (hasDecimals && last == ',')))
        return std::nullopt;
    const std::string plain =
        cell.substr(0, start) + without(whole, ".,' ") + '.' + fraction + cell.substr(bodyEnd, end - bodyEnd);
    Number number{std::strtod(plain.c_str(), nullptr), '\0', hasDecimals && end == bodyEnd && isGrouped(body), suffix};
    if (isMark)
        number.mark = hasDecimals == (last == '.') ? '.' : ',';
    return number;
}

} // namespace ciphermote::positions
