// SPDX-License-Identifier: LGPL-3.0-or-later
#include "ciphermote/lifetime/Declarations.h"

#include <set>

#include "ciphermote/common/Modules.h"
#include "ciphermote/run/Notes.h"

namespace ciphermote {

namespace {

bool isIn(const char *name, const std::string& separator)
{
    auto begins = [&](const char *project) { return opp_stringbeginswith(name, (project + separator).c_str()); };
    return begins("ciphermote") || begins("inet") || begins("omnetpp");
}

// A NED type that only extends one of ours runs our code. A class in our namespace may still be the user's.
bool isFromOutside(const cModule *module)
{
    if (!isIn(module->getClassName(), "::"))
        return true;
    const cComponentType *type = module->getComponentType();
    return !isIn(type->getFullName(), ".") && module->getClassName() == std::string("ciphermote::") + type->getName();
}

} // namespace

Declarations::Declarations(cModule *network, simtime_t shortestPeriod)
    : modules(modulesIn<IFastForward>(network)), period(shortestPeriod)
{
    for (IFastForward *module : modules) {
        period = std::max(period, module->getWorkPeriod());
        start = std::max(start, module->getWorkStart());
        ISlowWork *work = module->getSlowWork();
        if (work && !(work->getInterval() > 0 && std::isfinite(work->getInterval())))
            throw cRuntimeError("%s declares slow work with an interval of %g s",
                                check_and_cast<cModule *>(module)->getFullPath().c_str(), work->getInterval());
        if (work)
            slowWork.push_back(work);
    }
}

void warnOfUndeclared(cModule *network)
{
    std::set<const cComponentType *> seen;
    for (const cSimpleModule *module : modulesIn<cSimpleModule>(network))
        if (seen.insert(module->getComponentType()).second && isFromOutside(module) &&
            !dynamic_cast<const IFastForward *>(module))
            notes().warn(opp_stringf("%s declares nothing to fast-forward, which takes its work to be steady. If it is "
                                     "not, lifetimes are wrong. Derive it from IFastForward, and try `ciphermote run "
                                     "--check-exact` (docs/fast-forward-contract.md)",
                                     module->getNedTypeName()));
}

} // namespace ciphermote
