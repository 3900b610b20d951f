// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_INJECTOR_H
#define FT_FAULT_INJECTOR_H

#include "ns3/ft-fault-schedule.h"
#include "ns3/ft-host.h"
#include "ns3/ft-wan.h"

#include <vector>

namespace ns3::ft
{

/** What faults can strike. */
struct FaultTargets
{
    std::vector<Ptr<Host>> hosts;
    std::vector<Ptr<NetDevice>> detectorDevices; //!< by host; empty if there are none
    Ptr<Wan> wan;
    uint32_t vertices = 0; //!< how many of the WAN's vertices a schedule may name
    /** Carries out `corrupt` on a host; empty where there is no such state. */
    std::function<void(HostId)> corrupt{};
};

/**
 * Schedules every fault. If one names a host, router or link that does not exist, it throws an
 * InputError and schedules none. The targets must outlive the simulation.
 */
void InjectFaults(const FaultSchedule& schedule, const FaultTargets& targets);

} // namespace ns3::ft

#endif // FT_FAULT_INJECTOR_H
