// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/node/StockLimits.h"

#include <map>

#include "ciphermote/common/PerRun.h"

namespace ciphermote {

namespace {

/** IEEE 802.15.4's, where a MAC names none. */
constexpr int usualPayloadBytes = 116, usualHeaderBytes = 9;
constexpr int unlimited = 1 << 24, wifiHeaderBytes = 24;

/** CsmaCaMac's mtu has no unit. */
int bytesOf(const cPar& size)
{
    return static_cast<int>(size.getUnit() ? std::ceil(size.doubleValueInUnit("B")) : size.intValue());
}

class StockLimits : public IFrameLimits
{
  public:
    StockLimits(const cModule *mac, int payloadWithoutMtu) : payload(payloadWithoutMtu)
    {
        if (mac->hasPar("mtu") && mac->par("mtu").intValue() > 0)
            payload = bytesOf(mac->par("mtu"));
        if (mac->hasPar("headerLength"))
            header = bytesOf(mac->par("headerLength"));
        if (mac->hasPar("mibModule"))
            header = wifiHeaderBytes;
        for (const char *name : {"useMACAcks", "useAck"})
            acknowledged |= mac->hasPar(name) && mac->par(name).boolValue();
    }

    int maxPayloadBytes() const override { return payload; }
    int headerBytes() const override { return header; }
    bool confirmsDelivery() const override { return acknowledged; }
    void checkTiming(int) const override {}

  private:
    int payload, header = usualHeaderBytes;
    bool acknowledged = false;
};

const IFrameLimits& limitsOf(cModule *mac, int payloadWithoutMtu)
{
    if (const auto *own = dynamic_cast<const IFrameLimits *>(mac))
        return *own;
    static PerRun<std::map<int, StockLimits>> stock;
    return stock.get().try_emplace(mac->getId(), mac, payloadWithoutMtu).first->second;
}

} // namespace

const IFrameLimits& frameLimitsOf(cModule *mac)
{
    return limitsOf(mac, usualPayloadBytes);
}

void assumeNoFrameLimit(cModule *mac)
{
    limitsOf(mac, unlimited);
}

} // namespace ciphermote
