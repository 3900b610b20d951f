// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-injector.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"

namespace ns3::ft
{

namespace
{

void
CheckHostFault(const Fault& fault, const FaultTargets& targets)
{
    if (fault.action == Action::CORRUPT && !targets.corrupt)
    {
        Refuse("corrupt is a fault of leader election, which does not run here");
    }
    if (fault.action == Action::DEVICE_CRASH && targets.detectorDevices.empty())
    {
        Refuse("device-crash needs a detector device, and there is none here");
    }
    if (fault.target >= targets.hosts.size())
    {
        Refuse("unknown host ", fault.target, "; the hosts are 0 to ", targets.hosts.size() - 1);
    }
}

void
CheckWanFault(const Fault& fault, const FaultTargets& targets)
{
    for (const uint32_t vertex : {fault.target, fault.peer})
    {
        if (vertex >= targets.vertices)
        {
            Refuse("unknown domain ", vertex, "; the domains are 0 to ", targets.vertices - 1);
        }
    }
    const Wan& wan = *targets.wan;
    if (!wan.GetRouter(fault.target))
    {
        Refuse("domain ", fault.target, " was added without its router");
    }
    if (StrikesLink(fault.action) && wan.FindLinks(fault.target, fault.peer).empty())
    {
        Refuse("there is no link between ", fault.target, " and ", fault.peer);
    }
    if (fault.action == Action::PARTITION && targets.vertices > 1 &&
        wan.GetLinksAt(fault.target).empty())
    {
        Refuse("domain ", fault.target, " has no point-to-point link to cut");
    }
}

FaultEffects
ListEffects(const FaultTargets& on)
{
    return {
        [&](uint32_t host, bool up) { up ? on.hosts[host]->Recover() : on.hosts[host]->Crash(); },
        [&](uint32_t vertex, bool up) { on.wan->SetRouterUp(vertex, up); },
        [&](uint32_t a, uint32_t b, bool up) { on.wan->SetLinkUp(a, b, up); },
        [&](uint32_t vertex, bool partitioned) { on.wan->SetPartitioned(vertex, partitioned); },
        on.corrupt,
        [&](uint32_t host, Nanos length) { on.hosts[host]->Pause(ToTime(length)); },
        [&](uint32_t host) { on.hosts[host]->BreakDevice(on.detectorDevices[host]); },
        [&](uint32_t a, uint32_t b, double chance) { on.wan->SetLinkLoss(a, b, chance); }};
}

} // namespace

void
FaultEffects::Strike(const Fault& fault) const
{
    switch (fault.action)
    {
    case Action::CRASH:
    case Action::RECOVER:
        return setHostUp(fault.target, fault.action == Action::RECOVER);
    case Action::PAUSE:
        return pause(fault.target, fault.length);
    case Action::DEVICE_CRASH:
        return breakDevice(fault.target);
    case Action::CORRUPT:
        return corrupt(HostId(fault.target));
    case Action::ROUTER_CRASH:
    case Action::ROUTER_RECOVER:
        return setRouterUp(fault.target, fault.action == Action::ROUTER_RECOVER);
    case Action::LINK_DOWN:
    case Action::LINK_UP:
        return setLinkUp(fault.target, fault.peer, fault.action == Action::LINK_UP);
    case Action::LOSS:
        return setLoss(fault.target, fault.peer, fault.chance);
    case Action::PARTITION:
    case Action::HEAL:
        return setPartitioned(fault.target, fault.action == Action::PARTITION);
    }
}

void
InjectFaults(const FaultSchedule& schedule, const FaultTargets& targets)
{
    const Nanos now = TrueNow();
    for (const Fault& fault : schedule.GetFaults())
    {
        At(fault.GetPlace(), [&] {
            if (fault.time < now)
            {
                Refuse("that time has passed");
            }
            StrikesHost(fault.action) ? CheckHostFault(fault, targets)
                                      : CheckWanFault(fault, targets);
        });
    }
    for (Fault fault : schedule.GetFaults())
    {
        const Ptr<Node> node = StrikesHost(fault.action)
                                   ? targets.hosts[fault.target]->GetObject<Node>()
                                   : targets.wan->GetRouter(fault.target);
        fault.place.clear();
        RunAfter(ToTime(fault.time - now), node->GetId(), [fault, &targets] {
            ListEffects(targets).Strike(fault);
        });
    }
}

} // namespace ns3::ft
