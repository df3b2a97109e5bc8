// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/PositionsTable.h"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace ciphermote::positions {

namespace {

using std::to_string;

constexpr std::size_t mostRows = 21'000, headingWithin = 100'000;
constexpr const char *advice = "; head the columns x_m and y_m, or latitude and longitude";

struct Line {
    std::size_t number;
    std::string text;
    std::size_t end; // its place in the file, in bytes
};
using Lines = std::vector<Line>;

/** Without those that are empty or only a rule. */
Lines linesOf(const std::string& path, const std::string& text)
{
    Lines lines;
    for (std::size_t start = 0, number = 1; start < text.size(); number++) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        if (text.find_first_not_of(ruleMarks, start) < end)
            lines.push_back({number, text.substr(start, end - start), end});
        if (lines.size() > 5 * mostRows)
            throw std::runtime_error(path + " has more than " + to_string(5 * mostRows) + " lines");
        start = end + 1;
    }
    return lines;
}

/** Between blanks, a unit in brackets belongs to the name before it. */
Cells namesIn(const std::string& text, char separator)
{
    Cells names;
    for (const std::string& cell : split(text.substr(commentMark(text)), separator)) {
        if (separator == ' ' && !names.empty() && (cell[0] == '(' || cell[0] == '['))
            names.back() += ' ' + cell;
        else
            names.push_back(cell);
    }
    return names;
}

/** Takes the line as the table's heading, if it is one. */
bool takeHeading(Table& table, const std::string& text)
{
    for (char separator : {';', '\t', '|', ',', ' '}) {
        Cells names = namesIn(text, separator);
        if (std::count(names.begin(), names.end(), "and") == 0 && !axisColumns(names).empty()) {
            table.separator = separator;
            table.names = names;
            return true;
        }
    }
    return false;
}

std::size_t numbersAmong(const Cells& cells)
{
    return std::count_if(cells.begin(), cells.end(), [](const std::string& cell) { return numberIn(cell); });
}

/** The one that leaves two numbers or more, and the fewest cells of text. */
std::optional<char> separatorOf(const std::string& text)
{
    std::optional<char> best;
    std::size_t fewest = 0;
    for (char separator : {';', '\t', '|', ' ', ','}) {
        const Cells cells = split(text.substr(0, headingWithin), separator);
        const std::size_t numbers = numbersAmong(cells);
        const std::size_t texts = cells.size() - numbers - std::count(cells.begin(), cells.end(), "");
        if (numbers >= 2 && (!best || texts < fewest)) {
            best = separator;
            fewest = texts;
        }
    }
    return best;
}

bool isData(const Line& line)
{
    return !commentMark(line.text) && separatorOf(line.text);
}

bool areWhole(const Cells& cells)
{
    return std::all_of(cells.begin(), cells.end(),
                       [](const std::string& cell) { return cell.size() <= 9 && isWhole(cell); });
}

/** Whether they are consecutive whole numbers, in any order. */
bool counts(const Cells& cells)
{
    if (!areWhole(cells))
        return false;
    std::set<std::size_t> values;
    for (const std::string& cell : cells)
        values.insert(std::stoul(cell));
    return values.size() == cells.size() && *values.rbegin() - *values.begin() + 1 == cells.size();
}

void fill(Table& table, const Lines& lines)
{
    if (lines.size() > mostRows)
        throw std::runtime_error(table.path + " has more than " + to_string(mostRows) +
                                 " rows, the most nodes that a network has");
    auto hasLoneQuote = [](const std::string& text) { return std::count(text.begin(), text.end(), '"') % 2 == 1; };
    for (std::size_t next = 0; next < lines.size();) {
        const Line& line = lines[next++];
        std::string text = line.text;
        const std::size_t quote = text.rfind('"');
        bool isOpen = hasLoneQuote(text) && (quote == 0 || text[quote - 1] == table.separator);
        for (; isOpen && next < lines.size(); next++) { // a quoted cell with line breaks
            text += ' ' + lines[next].text;
            isOpen = !hasLoneQuote(lines[next].text);
        }
        Cells cells = split(text, table.separator);
        if (table.separator == ' ')
            cells.erase(std::find(cells.begin() + 1, cells.end(), "#"), cells.end());
        table.rows.push_back({line.number, cells});
    }
}

void square(Table& table, const std::string& first)
{
    const std::size_t width = table.names.size();
    for (const Row& row : table.rows)
        for (std::size_t i = width; i < row.cells.size(); i++)
            if (!row.cells[i].empty())
                throw std::runtime_error(table.where(row) + " has more cells than " + first +
                                         "; write decimals with a point, and give every column a name, row names too");
    if (width * table.rows.size() > 10'000'000)
        throw std::runtime_error(table.path + " has more than 10 million cells");
    for (Row& row : table.rows)
        row.cells.resize(width);
}

/** As R's write.table saves them: a quoted whole number, without a heading, before unquoted numbers. */
bool hasRowNames(const Table& table, const Lines& lines)
{
    const std::size_t width = table.names.size() + 1;
    auto isQuotedSo = [&](const Line& line) {
        return line.text[0] == '"' &&
               static_cast<std::size_t>(std::count(line.text.begin(), line.text.end(), '"')) < 2 * width;
    };
    auto isNumbered = [&](const Row& row) {
        return row.cells.size() == width && !row.cells.back().empty() && areWhole({row.cells[0]});
    };
    return std::all_of(lines.begin(), lines.end(), isQuotedSo) &&
           std::all_of(table.rows.begin(), table.rows.end(), isNumbered);
}

void readHeaded(Table& table, const Lines& lines, std::size_t heading)
{
    const std::string& text = lines[heading].text;
    Lines rows, numbered;
    for (std::size_t i = 0; i < lines.size(); i++) {
        const std::string& line = lines[i].text;
        if (i < heading)
            table.titles.push_back(line);
        else if (line != text && !commentMark(line))
            rows.push_back(lines[i]);
        else if (line != text && line[0] == '#' && areWhole({line.substr(1, 1)}))
            numbered.push_back(lines[i]);
    }
    if (rows.empty())
        rows = numbered;
    if (rows.empty())
        throw std::runtime_error(table.path + " has a header and no positions");
    // A heading that was typed as a comment need not have the separator of the rows.
    const Cells cells = split(rows[0].text, table.separator);
    auto endsInComma = [](const std::string& cell) { return !cell.empty() && cell.back() == ','; };
    if ((commentMark(text) || cells.size() == 1) &&
        (cells.size() < table.names.size() || std::any_of(cells.begin(), cells.end(), endsInComma)))
        table.separator = separatorOf(rows[0].text).value_or(table.separator);
    fill(table, rows);
    if (text[0] == '"' && hasRowNames(table, rows))
        table.names.insert(table.names.begin(), "#");
    if (table.separator == ' ') {
        std::size_t widest = 0, lastUsed = 0;
        for (const Row& row : table.rows)
            widest = std::max(widest, row.cells.size());
        if (text.rfind("# ", 0) == 0 && widest == table.names.size() + 1 && counts(table.column(0)))
            table.names.insert(table.names.begin(), "#");
        const std::vector<Axis> used = axisColumns(table.names);
        for (const Axis& axis : used)
            lastUsed = std::max(lastUsed, axis.index);
        if (widest < table.names.size() && lastUsed >= used.size())
            throw std::runtime_error(table.path + ", line " + to_string(lines[heading].number) + ": the header has " +
                                     to_string(table.names.size()) + " words and the rows " + to_string(widest) +
                                     " cells; give each column a name of one word");
    }
    square(table, "the header");
}

void guessNames(Table& table)
{
    std::vector<std::size_t> numeric;
    for (std::size_t i = 0; i < table.names.size(); i++)
        if (2 * numbersAmong(table.column(i)) >= table.rows.size())
            numeric.push_back(i);
    const std::string ambiguity = table.path + " has no header, and its columns could be read in several ways" + advice;
    if (numeric.size() < 2 || numeric.size() > 4)
        throw std::runtime_error(ambiguity);
    const Cells first = table.column(numeric[0]);
    bool mayBeIds = areWhole(first) && std::set<std::string>(first.begin(), first.end()).size() == first.size();
    if (numeric.size() == 3 && mayBeIds) {
        std::set<Cells> places;
        for (const Row& row : table.rows)
            places.insert(Cells{row.cells[numeric[1]], row.cells[numeric[2]]});
        mayBeIds = counts(first) || (2 * places.size() > first.size() + 1 && numeric[0] == 0);
        if (mayBeIds && !counts(first))
            throw std::runtime_error(table.path + " has no header, and its columns may be id, x, y or x, y, z; add "
                                                  "one of these as the first row");
    }
    if (numeric.size() == 4 && !mayBeIds)
        throw std::runtime_error(ambiguity);
    if (numeric.size() > 2 && mayBeIds) {
        table.names[numeric[0]] = "id";
        numeric.erase(numeric.begin());
    }
    std::string read;
    for (std::size_t i = 0; i < numeric.size(); i++) {
        table.names[numeric[i]] = "xyz"[i];
        read += "column " + to_string(numeric[i] + 1) + " as " + table.names[numeric[i]] + ", ";
    }
    if (numeric.size() == 3 || !table.titles.empty())
        table.warnings.push_back(table.path + " has no header that is known: reading " + read + "in metres");
}

void readUnheaded(Table& table, const Lines& lines)
{
    std::size_t start = 0;
    for (; start < lines.size() && lines[start].end <= headingWithin && !isData(lines[start]); start++)
        table.titles.push_back(lines[start].text);
    if (start == lines.size() || lines[start].end > headingWithin)
        throw std::runtime_error(table.path + ": no row names the columns or holds two numbers" +
                                 (lines.empty() ? "" : ", and it begins " + shown(lines[0].text)) + advice);
    table.separator = separatorOf(lines[start].text).value_or(',');
    Lines rows;
    for (std::size_t i = start; i < lines.size(); i++)
        if (!commentMark(lines[i].text))
            rows.push_back(lines[i]);
    fill(table, rows);
    table.names.resize(table.rows[0].cells.size());
    if (!table.titles.empty()) {
        const Cells names = namesIn(table.titles.back(), table.separator);
        auto hasWords = [](const std::string& name) { return !words(name).empty(); };
        if (names.size() == table.names.size() && std::all_of(names.begin() + 1, names.end(), hasWords))
            throw std::runtime_error(table.path + ": no row names the columns, and line " +
                                     to_string(lines[start - 1].number) + " has " + shown(table.titles.back()) +
                                     advice);
    }
    square(table, "the first row");
    guessNames(table);
}

} // namespace

Cells Table::column(std::size_t index) const
{
    Cells cells;
    cells.reserve(rows.size());
    for (const Row& row : rows)
        cells.push_back(row.cells[index]);
    return cells;
}

bool Table::isFilled(std::size_t index) const
{
    return std::any_of(rows.begin(), rows.end(), [&](const Row& row) { return !row.cells[index].empty(); });
}

Table readTable(const std::string& path, const std::string& content)
{
    const Lines lines = linesOf(path, plainText(path, content));
    Table table;
    table.path = path;
    std::optional<std::size_t> heading;
    for (std::size_t i = 0; i < lines.size() && lines[i].end <= headingWithin; i++) {
        if (takeHeading(table, lines[i].text))
            heading = i;
        else if (heading && isData(lines[i]))
            break;
    }
    if (heading)
        readHeaded(table, lines, *heading);
    else
        readUnheaded(table, lines);
    return table;
}

std::vector<Axis> axisColumns(const Cells& names)
{
    std::map<std::string, Axis> first;
    for (std::size_t i = 0; i < names.size(); i++)
        if (const auto column = columnNamed(names[i]))
            first.emplace(column->axis, Axis{*column, i});
    for (const auto& [across, up] : {std::pair{"x", "y"}, std::pair{"longitude", "latitude"}}) {
        if (first.count(across) && first.count(up)) {
            std::vector<Axis> used = {first.at(across), first.at(up)};
            if (first.count("z"))
                used.push_back(first.at("z"));
            return used;
        }
    }
    return {};
}

} // namespace ciphermote::positions
