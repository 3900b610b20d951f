// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DETECTOR_FLAGS_H
#define FT_DETECTOR_FLAGS_H

#include "ns3/ft-federation-helper.h"
#include "ns3/ft-flags.h"

namespace ns3::ft
{

/** Adds the flags that choose and tune the failure detector. The helper must outlive them. */
void AddDetectorFlags(Flags& flags, FederationHelper& helper);

} // namespace ns3::ft

#endif // FT_DETECTOR_FLAGS_H
