// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_INJECTOR_H
#define FT_FAULT_INJECTOR_H

#include "ns3/ft-fault-schedule.h"
#include "ns3/ft-host.h"
#include "ns3/ft-wan.h"

#include <vector>

namespace ns3::ft
{

/** What can be done to a network, or to a model of one. Hosts and vertices go by position. */
struct FaultEffects
{
    std::function<void(uint32_t host, bool up)> setHostUp;
    std::function<void(uint32_t vertex, bool up)> setRouterUp;
    std::function<void(uint32_t a, uint32_t b, bool up)> setLinkUp;
    std::function<void(uint32_t vertex, bool partitioned)> setPartitioned;
    std::function<void(HostId host)> corrupt;
    // A model without time and packets has none of these.
    std::function<void(uint32_t host, Nanos length)> pause{};
    std::function<void(uint32_t host)> breakDevice{};
    std::function<void(uint32_t from, uint32_t to, double chance)> setLoss{};

    /** The one place that gives each action its meaning. */
    void Strike(const Fault& fault) const;
};

/** What faults can strike on a simulated network. */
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
