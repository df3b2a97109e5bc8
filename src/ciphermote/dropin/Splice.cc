// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/dropin/Splice.h"

#include "ciphermote/common/Modules.h"
#include "ciphermote/common/Parameters.h"
#include "ciphermote/node/StockLimits.h"
#include "ciphermote/run/Notes.h"
#include "ciphermote/security/LinkSecurity.h"

namespace ciphermote {

namespace {

/** Reroutes the connection that leaves `from`, so that it runs into `in` and goes on from `out`. */
void insert(cGate *from, cGate *in, cGate *out)
{
    cGate *to = from->getNextGate();
    from->disconnect();
    from->connectTo(in);
    out->connectTo(to);
}

/** By its full name, or by a short one that no other type has. */
cModuleType *typeNamed(const char *name)
{
    if (cModuleType *type = cModuleType::find(name))
        return type;
    std::vector<cModuleType *> found;
    cRegistrationList *types = omnetpp::internal::componentTypes.getInstance();
    for (int i = 0; i < types->size(); i++)
        if (auto *type = dynamic_cast<cModuleType *>(types->get(i)); type && type->isName(name))
            found.push_back(type);
    if (found.size() != 1)
        throw cRuntimeError("%zu module types are named %s: give the typename with its package", found.size(), name);
    return found.front();
}

bool hasConnected(const cModule *module, const char *gate)
{
    return module && module->hasGate(gate) && !module->isGateVector(gate) && module->gate(gate)->isConnectedOutside();
}

} // namespace

bool Splice::isNeeded(const cModule *module)
{
    return dynamic_cast<const NetworkInterface *>(module) && module->hasGate("radioIn") &&
           modulesIn<LinkSecurity>(const_cast<cModule *>(module)).empty();
}

Splice::Splice(NetworkInterface *wlan) : wlan(wlan)
{
    readKeys();
    cModule *mac = wlan->getSubmodule("mac"), *queue = wlan->getSubmodule("queue");
    // 802.11's MAC insists on having its LLC next to it.
    cModule *below = !queue && wlan->hasSubmodule("llc") ? wlan->getSubmodule("llc") : mac;
    bool fits = mac && hasConnected(below, "upperLayerIn") && hasConnected(below, "upperLayerOut") &&
                (!queue || (dynamic_cast<queueing::IPacketQueue *>(queue) && hasConnected(queue, "in")));
    for (const char *name : {"policy", "fragmenter", "security"})
        fits &= !wlan->hasSubmodule(name);
    if (!fits) {
        if (keys->par("linkCipher").stdstringValue() != "none")
            throw cRuntimeError("linkCipher cannot be charged in %s, a %s: link security needs a submodule named mac, "
                                "any queue in front of it to be an IPacketQueue named queue, and the names policy, "
                                "fragmenter and security for itself. Change that type, or wlan[*].typename",
                                wlan->cModule::getFullPath().c_str(), wlan->getNedTypeName());
        return;
    }
    assumeNoFrameLimit(mac);
    if (!queue) {
        queue = add("ciphermote.dropin.Handover", "queue");
        insert(below->gate("upperLayerIn")->getPreviousGate(), queue->gate("in"), queue->gate("out"));
    }
    bool stepsDown = choice(keys->par("cipherPolicy"), {"fixed", "step-down"}) == 1;
    std::string policy = getEnvir()->getConfig()->getAsString(
        (wlan->cModule::getFullPath() + ".policy").c_str(), cConfigOption::find("typename"),
        stepsDown ? "ciphermote.security.StepDownPolicy" : "ciphermote.security.FixedPolicy");
    add(policy.c_str(), "policy");
    cModule *fragmenter = add("ciphermote.dropin.SplicedFragmenter", "fragmenter");
    security = add("ciphermote.security.LinkSecurity", "security");
    fragmenter->gate("lowerLayerOut")->connectTo(security->gate("upperLayerIn"));
    security->gate("upperLayerOut")->connectTo(fragmenter->gate("lowerLayerIn"));
    insert(queue->gate("in")->getPreviousGate(), fragmenter->gate("upperLayerIn"), security->gate("lowerLayerOut"));
    insert(below->gate("upperLayerOut"), security->gate("lowerLayerIn"), fragmenter->gate("upperLayerOut"));
}

// The interface lacks these parameters, so OMNeT++ does not look for them under its path.
void Splice::readKeys()
{
    keys = cModuleType::get("ciphermote.dropin.LinkKeys")->create("linkKeys", wlan);
    for (int i = 0; i < keys->getNumParams(); i++) {
        cPar& key = keys->par(i);
        notes().take(keys, wlan->cModule::getFullPath() + "." + key.getName());
        const char *text =
            getEnvir()->getConfigEx()->getParameterValue(wlan->cModule::getFullPath().c_str(), key.getName(), true);
        if (opp_isempty(text) || std::string(text) == "default")
            continue;
        key.parse(text);
        key.setEvaluationContext(wlan);
    }
    keys->buildInside();
}

cModule *Splice::add(const char *type, const char *name) const
{
    cModule *module = typeNamed(type)->create(name, wlan);
    for (int i = 0; i < keys->getNumParams(); i++)
        if (const cPar& key = keys->par(i); module->hasPar(key.getName()))
            module->par(key.getName()).setValue(key.getValue());
    module->buildInside();
    return module;
}

void Splice::settleMtu() const
{
    auto *link = dynamic_cast<LinkSecurity *>(security);
    if (!link)
        return;
    int whole = frameLimitsOf(wlan->getSubmodule("mac")).maxPayloadBytes(), left = whole;
    for (const CipherUnit& unit : link->getSuite())
        left = std::min(left, link->capacity(unit));
    bool raised = wlan->getMtu() > left;
    if (!raised || !keys->par("fragmentation"))
        wlan->setMtu(stockMtu > 0 ? stockMtu - (whole - left) : stockMtu);
}

} // namespace ciphermote
