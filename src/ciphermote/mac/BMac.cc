// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/contract/IFastForward.h"
#include "ciphermote/mac/SamplingMac.h"

namespace ciphermote {

/** See BMac.ned. */
class BMac : public SamplingMac, public IFastForward
{
  protected:
    void call() override;

    /** Between a frame and its ACK. */
    simtime_t longestGap() const override { return radio->turnaround(); }
    simtime_t shortestListen() const override { return radio->byteTimes(assessmentBytes); }
    simtime_t patience() const override { return wakePeriod() * 2; }
};

Define_Module(BMac);

void BMac::call()
{
    // An early wake-up means a long wait for the frame, for the receiver and for every other neighbour.
    for (const auto& link : radio->links) {
        if (link.listener->isSampling())
            link.listener->noteListeningDeviation(-link.listener->redrawPhase(lots.of(FrameLots::receiverPhase)));
        link.listener->holdPhase();
    }
    state = State::sending;
    const int64_t byteTime = radio->byteTimes(1).raw();
    const auto preambleBytes = static_cast<int>((wakePeriod().raw() + byteTime - 1) / byteTime);
    if (outgoing.destination != Frame::everyone)
        openBurst(wakePeriod());
    radio->transmit({outgoing, std::max(preambleBytes, Frame::phyBytes + 1)});
}

} // namespace ciphermote
