// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_FLAGS_H
#define FT_FAULT_FLAGS_H

#include "ns3/ft-fault-schedule.h"
#include "ns3/ft-flags.h"

namespace ns3::ft
{

/** Adds --fates alone. */
void AddFatesFlag(Flags& flags);
/** Adds that, the flags that fill a schedule, which must outlive them, and those of churn. */
void AddFaultFlags(Flags& flags, FaultSchedule& faults);

} // namespace ns3::ft

#endif // FT_FAULT_FLAGS_H
