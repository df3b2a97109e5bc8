// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/LinkTable.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>
#include <tuple>
#include <unordered_map>

#include "ciphermote/layout/LinkTrace.h"
#include "ciphermote/profile/Json.h"

namespace ciphermote {

namespace sheets {

namespace {

using positions::isWhole;

enum LinkColumn : std::uint8_t { srcColumn, dstColumn, pdrColumn, rssiColumn, channelColumn, timeColumn };

std::vector<Heading> linkHeadings()
{
    return {{"src", "src source from sender tx srcid", true},
            {"dst", "dst dest destination to receiver rx dstid", true},
            {"pdr", "pdr prr delivery deliveryratio pdrpercent pdrpct prrpercent", true},
            {"rssi_dbm", "rssi rssidbm meanrssi meanrssidbm"},
            {"channel", "channel channels chan ch"},
            {"datetime", "datetime timestamp time times"},
            {"tx_count", "txcount"},
            {"transaction_id", "transactionid"}};
}

constexpr std::size_t mostIds = 41'000, mostMeasurements = 4'000'000;

/** From `2017-06-25 09:01:46` or `2018-01-11t16:32:22.0`, to seconds since some day long ago. */
std::optional<double> secondsOfDate(const std::string& text)
{
    std::istringstream in(text);
    long year = 0, month = 0, day = 0, hour = 0, minute = 0;
    double second = 0;
    std::array<char, 5> marks{};
    in >> std::noskipws >> year >> marks[0] >> month >> marks[1] >> day >> marks[2] >> hour >> marks[3] >> minute >>
        marks[4] >> second;
    auto isIn = [](auto value, int least, int most) { return value >= least && value <= most; };
    if (!in || marks[0] != '-' || marks[3] != ':' || !isIn(year, 1, 9999) || !isIn(month, 1, 12) || !isIn(day, 1, 31) ||
        !isIn(hour, 0, 23) || !isIn(minute, 0, 59) || !isIn(second, 0, 61))
        return std::nullopt;
    // With years that begin in March, the leap day comes last.
    const long years = month > 2 ? year : year - 1, months = (month + 9) % 12;
    const long days = 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day;
    return 86400 * static_cast<double>(days) + static_cast<double>(3600 * hour + 60 * minute) + second;
}

class LinkReader
{
  public:
    explicit LinkReader(const std::filesystem::path& path) : sheet(path, linkHeadings()) {}

    LinkTable read()
    {
        readPreamble();
        const std::string heading = sheet.headingOf(pdrColumn);
        inPercent = heading.find('%') != std::string::npos || heading.find("pct") != std::string::npos ||
                    heading.find("percent") != std::string::npos;
        timed = !sheet.headingOf(timeColumn).empty();
        while (sheet.next())
            readRow();
        sortIds();
        if (timed)
            takeTrace(table, sheet, std::move(rows), dated ? span : Span());
        else
            takeRows();
        table.name = sheet.name;
        table.warnings = sheet.warnings;
        return std::move(table);
    }

  private:
    /** K7's first line. */
    void readPreamble()
    {
        if (sheet.titles.empty() || sheet.titles[0].second[0] != '{')
            return;
        const auto& [line, text] = sheet.titles[0];
        profile::Json json;
        try {
            json = profile::Json::parse(text);
        }
        catch (const std::runtime_error& error) {
            throw sheet.errorAt(line, std::string("a K7 trace begins with a JSON object. ") + error.what());
        }
        if (const profile::Json& length = json["tx_length"]; length.given() && length.text != "null") {
            const double bytes = isWhole(length.text) ? std::strtod(length.text.c_str(), nullptr) : length.number;
            if (!(bytes >= 1 && bytes <= 127))
                throw sheet.errorAt(line, "tx_length must be from 1 to 127");
            table.frameBytes = static_cast<int>(bytes);
        }
        span.start = secondsOfDate(json["start_date"].text);
        span.stop = secondsOfDate(json[json["stop_date"].given() ? "stop_date" : "end_date"].text);
    }

    std::size_t readId(LinkColumn column)
    {
        if (sheet.cell(column).empty())
            throw sheet.refusal(column, "a node's id");
        const auto [entry, added] = known.try_emplace(plainId(sheet.cell(column)), known.size());
        if (added)
            table.ids.push_back({entry->first, sheet.getLine()});
        if (known.size() > mostIds)
            throw sheet.error("the table has more ids than a network has nodes");
        return entry->second;
    }

    double readTime()
    {
        const std::string& cell = sheet.cell(timeColumn);
        if (cell == lastTimeCell && !cell.empty())
            return rows.back().time;
        lastTimeCell = cell;
        if (rows.empty())
            dated = cell.find(':') != std::string::npos || sheet.headingOf(timeColumn) == "datetime";
        if (!dated)
            return sheet.number(timeColumn, 0, 1e10, "s");
        if (const std::optional<double> seconds = secondsOfDate(cell))
            return *seconds;
        throw sheet.refusal(timeColumn, "like 2017-06-25 09:01:46");
    }

    /** Older traces have lists, such as [11]. */
    std::vector<int> readChannels() const
    {
        const std::string& cell = sheet.cell(channelColumn);
        if (cell.empty())
            return {LinkTable::anyChannel};
        std::vector<int> channels;
        for (const std::string& word : cell[0] == '[' ? positions::words(cell) : positions::Cells{plainId(cell)})
            channels.push_back(isWhole(word) && word.size() == 2 ? std::stoi(word) : -1);
        auto isValid = [](int channel) { return channel >= 11 && channel <= 26; };
        if (channels.empty() || !std::all_of(channels.begin(), channels.end(), isValid))
            throw sheet.refusal(channelColumn, "from 11 to 26, or empty for all");
        return channels;
    }

    void readRow()
    {
        const std::size_t sender = readId(srcColumn), listener = readId(dstColumn);
        if (sender == listener)
            throw sheet.error("src and dst are the same node");
        const std::string& pdr = sheet.cell(pdrColumn);
        const double whole = inPercent || (!pdr.empty() && pdr.back() == '%') ? 100 : 1;
        const double delivery = sheet.number(pdrColumn, 0, whole, "%") / whole;
        const double rssi = sheet.cell(rssiColumn).empty() ? NAN : sheet.number(rssiColumn, -150, 0, "dbm");
        const double time = timed ? readTime() : 0;
        for (const int channel : readChannels())
            rows.push_back({sender, listener, sheet.getLine(), channel, time, delivery, rssi});
        if (rows.size() > mostMeasurements)
            throw sheet.error("the table is too large: it may have 4,000,000 rows, counting each channel of a list");
    }

    /** Numbers go by their value, also at the end of a name: m3-9 comes before m3-10. */
    void sortIds()
    {
        auto rank = [&](std::size_t i) {
            const std::string& text = table.ids[i].text;
            const std::size_t stem = text.find_last_not_of("0123456789") + 1;
            return std::tuple(text.substr(0, stem), text.size(), text);
        };
        auto isAsLong = [&](const LinkTable::Id& id) { return id.text.size() == table.ids[0].text.size(); };
        // Addresses in hexadecimal have one length, and go by their text.
        const bool byText = std::all_of(table.ids.begin(), table.ids.end(), isAsLong);
        std::vector<std::size_t> order(table.ids.size()), places(order.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
            return byText ? table.ids[a].text < table.ids[b].text : rank(a) < rank(b);
        });
        std::vector<LinkTable::Id> sorted;
        for (const std::size_t i : order) {
            places[i] = sorted.size();
            sorted.push_back(table.ids[i]);
        }
        table.ids = std::move(sorted);
        for (Measurement& row : rows) {
            row.sender = places[row.sender];
            row.listener = places[row.listener];
        }
    }

    void takeRows()
    {
        for (const Measurement& row : rows) {
            const MeasuredLink link{row.delivery, row.rssiDbm, {}};
            if (table.links[{row.sender, row.listener}].emplace(row.channel, link).second)
                continue;
            const auto first = std::find_if(rows.begin(), rows.end(), [&](const Measurement& other) {
                return other.sender == row.sender && other.listener == row.listener && other.channel == row.channel;
            });
            throw sheet.errorAt(row.line, "line " + std::to_string(first->line) +
                                              " gives this link already; repeated measurements need a column time_s");
        }
    }

    Sheet sheet;
    LinkTable table;
    Measurements rows;
    std::unordered_map<std::string, std::size_t> known;
    Span span;
    std::string lastTimeCell;
    bool inPercent = false, timed = false, dated = false;
};

} // namespace

} // namespace sheets

double MeasuredLink::deliveryAt(double seconds) const
{
    const auto round =
        std::partition_point(rounds.begin(), rounds.end(), [&](const Round& each) { return each.until <= seconds; });
    return round != rounds.end() && round->from <= seconds ? round->delivery : 0;
}

LinkTable readLinkTable(const std::filesystem::path& path)
{
    return sheets::LinkReader(path).read();
}

std::string plainId(const std::string& cell)
{
    std::string digits = cell;
    if (digits.size() > 2 && digits.compare(digits.size() - 2, 2, ".0") == 0)
        digits.resize(digits.size() - 2);
    return positions::isWhole(digits) ? digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1))
                                      : cell;
}

} // namespace ciphermote
