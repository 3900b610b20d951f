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

void
Strike(const Fault& fault, const FaultTargets& targets)
{
    switch (fault.action)
    {
    case Action::CRASH:
        return targets.hosts[fault.target]->Crash();
    case Action::RECOVER:
        return targets.hosts[fault.target]->Recover();
    case Action::PAUSE:
        return targets.hosts[fault.target]->Pause(ToTime(fault.length));
    case Action::DEVICE_CRASH:
        return targets.hosts[fault.target]->BreakDevice(targets.detectorDevices[fault.target]);
    case Action::CORRUPT:
        return targets.corrupt(HostId(fault.target));
    case Action::ROUTER_CRASH:
    case Action::ROUTER_RECOVER:
        return targets.wan->SetRouterUp(fault.target, fault.action == Action::ROUTER_RECOVER);
    case Action::LINK_DOWN:
    case Action::LINK_UP:
        return targets.wan->SetLinkUp(fault.target, fault.peer, fault.action == Action::LINK_UP);
    case Action::LOSS:
        return targets.wan->SetLinkLoss(fault.target, fault.peer, fault.chance);
    case Action::PARTITION:
    case Action::HEAL:
        return targets.wan->SetPartitioned(fault.target, fault.action == Action::PARTITION);
    }
}

} // namespace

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
            Strike(fault, targets);
        });
    }
}

} // namespace ns3::ft
