// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/layout/LinkTrace.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace ciphermote::sheets {

namespace {

/** The rows of one burst may bear times that lie this many seconds apart. */
constexpr double roundSeconds = 5;

/** A round is one burst of a sender on a channel. Gives each row the time of its round. */
std::map<std::pair<std::size_t, int>, std::vector<double>> findRounds(const Sheet& sheet, Measurements& rows)
{
    std::stable_sort(rows.begin(), rows.end(), [](const Measurement& a, const Measurement& b) {
        return std::tie(a.sender, a.channel, a.time) < std::tie(b.sender, b.channel, b.time);
    });
    std::map<std::pair<std::size_t, int>, std::vector<double>> rounds;
    std::set<std::size_t> heard;
    for (auto first = rows.begin(), last = first; first != rows.end(); first = last) {
        last = std::find_if(first, rows.end(), [&](const Measurement& row) {
            return row.sender != first->sender || row.channel != first->channel || row.time != first->time;
        });
        std::vector<double>& times = rounds[{first->sender, first->channel}];
        if (times.empty() || first->time > times.back() + roundSeconds ||
            std::any_of(first, last, [&](const Measurement& row) { return heard.count(row.listener) > 0; })) {
            times.push_back(first->time);
            heard.clear();
        }
        for (auto row = first; row != last; ++row) {
            if (!heard.insert(row->listener).second)
                throw sheet.errorAt(row->line, "an earlier line gives this link at this time already");
            row->time = times.back();
        }
    }
    return rounds;
}

} // namespace

void takeTrace(LinkTable& table, const Sheet& sheet, Measurements rows, const Span& span)
{
    const auto rounds = findRounds(sheet, rows);
    double first = INFINITY, last = -INFINITY, gaps = 0, spans = 0;
    for (const auto& [series, times] : rounds) {
        first = std::min(first, times.front());
        last = std::max(last, times.back());
        spans += times.back() - times.front();
        gaps += static_cast<double>(times.size() - 1);
    }
    const double origin = std::min(first, span.start.value_or(first)), stop = span.stop.value_or(last);
    const double end = stop > last ? stop : last + (gaps > 0 ? spans / gaps : 1);
    table.duration = gaps > 0 ? end - origin : 0;

    std::map<MeasuredLink *, std::pair<double, double>> strengths; // sums of RSSI and of its weights
    for (const Measurement& row : rows) {
        const std::vector<double>& times = rounds.at({row.sender, row.channel});
        const auto following = std::upper_bound(times.begin(), times.end(), row.time);
        const double from = row.time == times.front() ? 0 : row.time - origin;
        const double until = (following == times.end() ? end : *following) - origin;
        MeasuredLink& link = table.links[{row.sender, row.listener}][row.channel];
        const double share = row.delivery * ((until - from) / (end - origin));
        link.delivery = std::min(1.0, link.delivery + share);
        if (gaps > 0)
            link.rounds.push_back({from, until, row.delivery});
        if (!std::isnan(row.rssiDbm) && share > 0) {
            auto& [sum, weight] = strengths[&link];
            sum += share * row.rssiDbm;
            weight += share;
            link.rssiDbm = sum / weight;
        }
    }
}

} // namespace ciphermote::sheets
