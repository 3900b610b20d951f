// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_MONITOR_H
#define FT_SWIM_MONITOR_H

#include "ns3/ft-experiment.h"

namespace ns3::ft
{

/** If the hosts run SWIM, adds their "accuse" and "refute" to the experiment's events. */
void PublishSwimEvents(Experiment& experiment, HostRange hosts);

} // namespace ns3::ft

#endif // FT_SWIM_MONITOR_H
