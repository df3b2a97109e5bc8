// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/mac/tsch/TschNetwork.h"

#include <charconv>

#include "ciphermote/common/Models.h"
#include "ciphermote/common/PerRun.h"
#include "ciphermote/mac/MacBase.h"
#include "ciphermote/profile/Text.h"

namespace ciphermote::tsch {

namespace {

constexpr double standardSlot = 10e-3;

std::vector<SlotNeeds> needsOf(const TschNetwork::Member& member)
{
    std::vector<SlotNeeds> all;
    if (!member.security)
        return all;
    const Transceiver& radio = *member.transceiver;
    for (const ISlotSecurity::Work& work : member.security->timeWork({enhancedAckBytes, 0, false})) {
        const int ackBytes = enhancedAckBytes + work.ackAddedBytes + MacBase::checksumBytes;
        SlotNeeds& needs = all.emplace_back();
        needs.node = radio.getNode()->getFullName();
        needs.cipher = work.cipher == "none" ? "no cipher" : work.cipher;
        needs.secureFrame = work.secureFrame;
        needs.verifyFrame = work.verifyFrame;
        needs.secureAck = work.secureAck;
        needs.verifyAck = work.verifyAck;
        needs.loadFrame = radio.loadTime(Frame::maxBytes);
        needs.readFrame = radio.readTime(Frame::maxBytes);
        needs.loadAck = radio.loadTime(ackBytes);
        needs.readAck = radio.readTime(ackBytes);
        needs.startSending = (radio.turnaround() + radio.byteTimes(Frame::phyBytes - 1)).dbl();
        needs.frameOnAir = radio.byteTimes(1 + Frame::maxBytes).dbl();
        needs.ackOnAir = radio.byteTimes(1 + ackBytes).dbl();
        needs.guardTime = member.guardTime.dbl();
    }
    return all;
}

} // namespace

std::vector<int> channelsIn(const cPar& sequence)
{
    std::vector<int> channels;
    for (const std::string& word : cStringTokenizer(sequence.stringValue(), " ,;\t").asVector()) {
        int& channel = channels.emplace_back();
        const char *end = word.data() + word.size();
        if (std::from_chars(word.data(), end, channel).ptr != end || channel < Frame::firstChannel ||
            channel > Frame::lastChannel)
            throw cRuntimeError("hoppingSequence has \"%s\", but must list channels from 11 to 26", word.c_str());
    }
    if (channels.empty())
        throw cRuntimeError("hoppingSequence is empty, but must list channels from 11 to 26");
    return channels;
}

TschNetwork& TschNetwork::get()
{
    static PerRun<TschNetwork> network;
    return network.get();
}

const cost::Timeslot& TschNetwork::settle(const std::string& name)
{
    if (timeslot)
        return *timeslot;
    std::vector<SlotNeeds> all;
    for (const Member& member : members)
        for (SlotNeeds& needs : needsOf(member))
            all.push_back(std::move(needs));
    try {
        if (profile::normalName(name) == "fit") {
            timeslot = firstThatFits(models().timeslots(), all,
                                     "No template is longer: use a faster cipher, or add one to models/timeslots");
            stretch = timeslot->length / standardSlot;
        }
        else
            timeslot =
                firstThatFits({models().timeslot(name)}, all, "Set timeslot = \"fit\" for the shortest that does");
    }
    catch (const std::runtime_error& error) {
        throw cRuntimeError("%s", error.what());
    }
    return *timeslot;
}

double TschNetwork::getMargin(const Member& member) const
{
    double margin = INFINITY;
    for (const SlotNeeds& needs : needsOf(member))
        margin = std::min(margin, marginOf(timeslot.value(), needs));
    return margin;
}

void TschNetwork::link()
{
    if (std::exchange(linked, true))
        return;
    std::map<const Transceiver *, SlotRadio *> radios;
    for (const Member& member : members)
        radios[member.transceiver] = member.radio;
    for (const Member& member : members)
        if (member.transceiver->getChannel().getRadios().size() > members.size())
            for (const Transceiver *other : member.transceiver->getChannel().getRadios())
                if (radios.count(other) == 0)
                    throw cRuntimeError("%s runs TSCH and %s another MAC, so they cannot hear each other: set "
                                        "macProtocol = \"tsch\" on all nodes, attackers included",
                                        member.transceiver->getNode()->getFullName(), other->getNode()->getFullName());
    for (const Member& member : members)
        member.radio->link(radios);
}

} // namespace ciphermote::tsch
