// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "ciphermote/contract/IFrameLimits.h"

namespace ciphermote {

/** The limits of any MAC: its own, or for one of INET's, what its parameters say. Valid at any time. */
CIPHERMOTE_API const IFrameLimits& frameLimitsOf(cModule *mac);

/** If this MAC of INET's has no `mtu`, it takes any size instead of 802.15.4's. Call before `frameLimitsOf`. */
void assumeNoFrameLimit(cModule *mac);

} // namespace ciphermote
