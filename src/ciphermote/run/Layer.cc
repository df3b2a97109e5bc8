// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/run/Layer.h"

namespace ciphermote {

void Layer::expectBelow(const Sizing& sizing)
{
    if (auto *below = dynamic_cast<Layer *>(gate("lowerLayerOut")->getPathEndGate()->getOwnerModule()))
        below->expect(sizing);
}

void Layer::handleTimer(cMessage *timer)
{
    throw cRuntimeError("Unexpected timer '%s'", timer->getName());
}

void Layer::handleMessageWhenUp(cMessage *message)
{
    if (message->isSelfMessage())
        handleTimer(message);
    else if (message->getArrivalGateId() == upperInId())
        handleFromAbove(check_and_cast<Packet *>(message));
    else
        handleFromBelow(check_and_cast<Packet *>(message));
}

void Layer::handleMessageWhenDown(cMessage *message)
{
    if (auto *packet = dynamic_cast<Packet *>(message))
        lose(this, packet, Loss::nodeDeath);
    else
        OperationalBase::handleMessageWhenDown(message);
}

} // namespace ciphermote
