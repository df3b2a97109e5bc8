// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/radio/Channel.h"

#include <algorithm>
#include <array>

#include "ciphermote/common/Models.h"
#include "ciphermote/common/Stream.h"
#include "ciphermote/radio/ErrorCurve.h"
#include "ciphermote/run/Notes.h"
#include "ciphermote/scenario/Limits.h"
#include "inet/common/INETMath.h"

namespace ciphermote {

Define_Module(Channel);

namespace {

/** In standard deviations. Without a limit, any two nodes might have a link. */
constexpr double shadowingLimit = 3;

/** The length for which a site gives its background loss. */
constexpr int backgroundBytes = 100;

auto centimetres(const Coord& place)
{
    return std::array{std::llround(place.x * 100), std::llround(place.y * 100), std::llround(place.z * 100)};
}

uint64_t keyOfPath(const Coord& from, const Coord& to, bool bothWays)
{
    auto first = centimetres(from), second = centimetres(to);
    if (bothWays && second < first)
        std::swap(first, second);
    constexpr uint64_t keyFactor = 1000003;
    uint64_t key = 0;
    for (const auto& end : {first, second})
        for (const long long coordinate : end)
            key = key * keyFactor + coordinate;
    return key;
}

double limitedNormal(Stream& stream)
{
    const double radius = std::sqrt(-2 * std::log(1 - stream.next()));
    return std::clamp(radius * std::cos(2 * M_PI * stream.next()), -shadowingLimit, shadowingLimit);
}

} // namespace

void Channel::initialize()
{
    try {
        readSite();
        readBuilding();
    }
    catch (const cRuntimeError&) {
        throw;
    }
    catch (const std::runtime_error& error) {
        throw cRuntimeError("%s", error.what());
    }
    referenceGain = 1 / math::dB2fraction(site.referenceLoss);
}

void Channel::readSite()
{
    if (const std::string name = par("site"); !name.empty()) {
        site = models().site(name);
        notes().rely(site.evidence);
    }
    auto take = [&](const char *key, double& value) {
        if (site.name.empty() || !std::isnan(par(key).doubleValue()))
            value = within(par(key));
    };
    take("referenceLoss", site.referenceLoss);
    take("pathLossExponent", site.exponent);
    take("shadowing", site.shadowing);
    if (site.noiseDbm)
        setSiteNoise(math::dBmW2mW(*site.noiseDbm) / 1000);
}

void Channel::readBuilding()
{
    if (const double height = within(par("floorHeight")); height > 0) {
        building.floorHeight = height;
        building.firstFloorLoss = within(par("floorLoss"));
        building.furtherFloorLoss = within(par("furtherFloorLoss"));
    }
    if (const std::string file = par("walls"); !file.empty())
        for (const std::string& warning : building.readWalls(scenarioFolder() / file, within(par("wallLoss"))))
            notes().warn(warning);
}

double Channel::gainBetween(const Coord& from, const Coord& to) const
{
    double result = referenceGain * std::pow(std::max(1.0, from.sqrdist(to)), -site.exponent / 2);
    if (site.shadowing > 0) {
        Stream stream(keyOfPath(from, to, true), Stream::shadowing);
        result /= math::dB2fraction(site.shadowing * limitedNormal(stream));
    }
    if (!building.isEmpty())
        result /= math::dB2fraction(building.lossBetween({from.x, from.y, from.z}, {to.x, to.y, to.z}));
    return std::min(1.0, result);
}

double Channel::fading(const Coord& from, const Coord& to, int first, int last) const
{
    Stream shared(keyOfPath(from, to, true), Stream::fading), own(keyOfPath(from, to, false), Stream::asymmetry);
    double least = INFINITY;
    for (int channel = Frame::firstChannel; channel <= last; channel++) {
        Stream ofPath = shared.branch(), ofDirection = own.branch();
        if (channel >= first)
            least = std::min(least,
                             site.channelFading * limitedNormal(ofPath) + site.asymmetry * limitedNormal(ofDirection));
    }
    return 1 / math::dB2fraction(least);
}

double Channel::gain(const Station& sender, const Station& listener) const
{
    const double mean = gainBetween(sender.position, listener.position);
    if (!variesByChannel())
        return mean;
    return std::min(1.0, mean * fading(sender.position, listener.position, Frame::firstChannel, Frame::lastChannel));
}

double Channel::gainOn(const Station& sender, const Station& listener, int channel) const
{
    if (!variesByChannel())
        return gain(sender, listener);
    return std::min(1.0, gainBetween(sender.position, listener.position) *
                             fading(sender.position, listener.position, channel, channel));
}

double Channel::reach(double gain) const
{
    // A link exactly at the sensitivity must not be lost to rounding.
    constexpr double margin = 1 + 1e-9;
    const double mostShadowing = shadowingLimit * (site.shadowing + site.channelFading + site.asymmetry);
    return margin * std::pow(referenceGain * math::dB2fraction(mostShadowing) / gain, 1 / site.exponent);
}

/** Links lie unequally near to the other networks, so each loses from nothing to twice the mean. */
double Channel::background(const Coord& from, const Coord& to, int channel, int bytes) const
{
    const auto mean = site.backgroundLoss.find(channel);
    if (mean == site.backgroundLoss.end())
        return 1;
    const double exposure = 2 * Stream(keyOfPath(from, to, false), Stream::exposure).next();
    return forLength(1 - exposure * mean->second, backgroundBytes, bytes);
}

double Channel::survival(const HeardFrame& heard)
{
    return heard.curveSurvival *
           background(heard.sender.position, heard.listener.position, heard.frame.channel, heard.frame.bytes);
}

double Channel::delivery(const Transceiver& sender, const Transceiver& listener, int channel, double watts) const
{
    return ChannelBase::delivery(sender, listener, channel, watts) *
           background(sender.station.position, listener.station.position, channel, usualBytes);
}

void Channel::onSurveyed()
{
    if (!site.farthest)
        return;
    constexpr double toleratedShare = 0.1;
    double usable = 0, beyond = 0;
    for (const Transceiver *radio : getRadios())
        for (const Transceiver::Link& link : radio->links)
            if (radio->place < link.listener->place && areNeighbours(*radio, *link.listener)) {
                usable++;
                beyond += radio->station.position.distance(link.listener->station.position) > *site.farthest ? 1 : 0;
            }
    if (beyond > toleratedShare * usable)
        notes().warn(opp_stringf("Site %s was measured up to %g m, but %.0f%% of the usable links are longer",
                                 site.name.c_str(), *site.farthest, 100 * beyond / usable));
}

} // namespace ciphermote
