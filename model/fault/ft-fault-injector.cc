// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-injector.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-disk.h"
#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

/** Of all injectors, since two experiments in one simulation must not wait for each other. */
uint64_t g_quietChecks = 0;

void
CheckWanFault(const PlannedFault& fault, const FaultTargets& targets)
{
    const Wan& wan = *targets.wan;
    const uint32_t vertex = fault.GetVertex();
    if (!wan.GetRouter(vertex))
    {
        Refuse("domain ", vertex, " was added without its router");
    }
    if (GetForm(fault.action).HasPeer() && wan.FindLinks(vertex, fault.GetPeerVertex()).empty())
    {
        fault.RefuseMissingLink(targets.names);
    }
    if (fault.action == Action::PARTITION && wan.GetVertexCount() > 1 &&
        wan.GetLinksAt(vertex).empty())
    {
        Refuse("domain ", vertex, " has no point-to-point link to cut");
    }
    if (fault.action == Action::LINK_DELAY)
    {
        wan.CheckLinkDelay(vertex, fault.GetPeerVertex(), ToTime(fault.length));
    }
}

} // namespace

FaultInjector::FaultInjector(const FaultTargets& targets, Observer observer)
    : m_targets(targets),
      m_observer(std::move(observer))
{
}

void
FaultInjector::Check(const PlannedFault& fault, const Fault& row)
{
    if (fault.time < TrueNow())
    {
        Refuse("that time has passed");
    }
    if (fault.action == Action::CORRUPT && !m_targets.corrupt)
    {
        Refuse("corrupt is a fault of leader election, which does not run here");
    }
    if (fault.action == Action::DEVICE_CRASH && m_targets.detectorDevices.empty())
    {
        Refuse("device-crash needs a detector device, and there is none here");
    }
    if (fault.NamesLeader() && m_leaderRow.empty())
    {
        m_leaderRow = row.GetPlace();
    }
    if (fault.NamesLeader() && Ranks::GetCount() > 1)
    {
        Refuse("no MPI rank knows who leads at an instant; run a schedule with 'leader' in one "
               "process, and its injected.csv on several");
    }
    if (!GetForm(fault.action).NamesHosts())
    {
        CheckWanFault(fault, m_targets);
    }
}

void
FaultInjector::CheckLeader() const
{
    if (!m_leaderRow.empty() && !m_targets.findLeader)
    {
        Refuse(m_leaderRow,
               ": there is no leader here; only an election and a protocol of your own have one");
    }
}

void
FaultInjector::Schedule(std::vector<PlannedFault> faults)
{
    std::ranges::stable_sort(faults, {}, &PlannedFault::time);
    std::vector<Shared> entries;
    for (PlannedFault& fault : faults)
    {
        fault.isLast = fault.isLast || Simulator::GetEventCount() > 0;
        entries.push_back(std::make_shared<Entry>(std::move(fault)));
        // So a fault ends before the next begins at that instant.
        if (const PlannedFault& kept = entries.back()->fault; !kept.isLast && kept.lasts > Nanos(0))
        {
            ScheduleStep(entries.back(), Step::ENDS);
        }
    }
    for (const Shared& entry : entries)
    {
        ScheduleStep(entry, Step::STRIKES);
    }
}

void
FaultInjector::CrashNow(HostRange hosts, Nanos length)
{
    // A run that repeats another, with its churn still on, has this crash in its schedule.
    for (auto [due, end] = m_late.equal_range({TrueNow(), true}); due != end; ++due)
    {
        const PlannedFault& fault = due->second->fault;
        if (!due->second->isLocal && fault.action == Action::CRASH && fault.lasts == length &&
            fault.target.hosts.Includes(HostSet(hosts)))
        {
            return;
        }
    }
    PlannedFault crash{TrueNow(), Action::CRASH, {HostSet(hosts)}};
    crash.lasts = length;
    crash.isLast = true;
    ScheduleStep(std::make_shared<Entry>(std::move(crash), true), Step::STRIKES);
}

void
FaultInjector::ScheduleStep(const Shared& entry, Step step)
{
    const PlannedFault& fault = entry->fault;
    const Nanos time = fault.time + (step == Step::ENDS ? fault.lasts : Nanos(0));
    const uint32_t first = fault.target.hosts.IsEmpty() ? 0 : fault.GetVertex();
    const Ptr<Node> node = GetForm(fault.action).NamesHosts()
                               ? m_targets.hosts[first]->GetObject<Node>()
                               : m_targets.wan->GetRouter(first);
    if (fault.isLast)
    {
        m_late.emplace(std::pair(time, step == Step::STRIKES), entry);
    }
    RunAfter(ToTime(time - TrueNow()), node->GetId(), [this, entry, step] {
        entry->fault.isLast ? WaitForQuiet() : Take(entry, step);
    });
}

/** Takes the late steps of this instant one by one, each when no other event is left in it. */
void
FaultInjector::WaitForQuiet()
{
    if (m_isWaiting || m_late.empty() || m_late.begin()->first.first > TrueNow())
    {
        return;
    }
    m_isWaiting = true;
    RunAfter(Time(), [this, before = Simulator::GetEventCount() - g_quietChecks] {
        if (Simulator::GetEventCount() - ++g_quietChecks == before)
        {
            const auto next = m_late.extract(m_late.begin());
            Take(next.mapped(), next.key().second ? Step::STRIKES : Step::ENDS);
        }
        m_isWaiting = false;
        WaitForQuiet();
    });
}

void
FaultInjector::Take(const Shared& entry, Step step)
{
    PlannedFault& fault = entry->fault;
    if (step == Step::ENDS && entry->number == 0)
    {
        return;
    }
    CheckLeader();
    const auto leader = fault.NamesLeader() ? m_targets.findLeader() : std::nullopt;
    if (!fault.Resolve(leader, m_targets.hosts.size()))
    {
        return m_observer(fault, Step::FINDS_NO_LEADER, false);
    }
    if (fault.IsVoid())
    {
        return;
    }
    const bool isOfPairs = GetForm(fault.action).scope == ActionForm::PAIRS;
    if (isOfPairs)
    {
        GetGate();
    }
    if (isOfPairs || fault.action == Action::SLOW || fault.action == Action::CLOCK_JUMP)
    {
        m_lastDisturbance = TrueNow();
    }
    m_observer(fault, step, entry->isLocal);
    if (step == Step::ENDS)
    {
        return Undo(fault, entry->number);
    }
    entry->number = Apply(fault);
    if (fault.isLast && fault.lasts > Nanos(0))
    {
        ScheduleStep(entry, Step::ENDS);
    }
}

Nanos
FaultInjector::GetLastDisturbance() const
{
    return m_lastDisturbance;
}

std::string
FaultInjector::ExplainBlocked(const HostSet& senders, const HostSet& receivers) const
{
    const auto pair = GetPairs().FindBlocked(senders, receivers);
    return pair ? Concat("live hosts can reach each other, but nothing passes from host ",
                         m_targets.names.GetNumber(pair->first),
                         " to host ",
                         m_targets.names.GetNumber(pair->second))
                : "";
}

std::string
FaultInjector::DescribeFirst(Action action) const
{
    return FindFirst(action)->Describe(m_targets.names);
}

MessageGate&
FaultInjector::GetGate()
{
    return m_gate ? *m_gate : m_gate.emplace(m_targets.hosts, GetPairs());
}

bool
FaultInjector::IsHostUp(uint32_t host) const
{
    return m_targets.hosts[host]->IsUp();
}

void
FaultInjector::SetHostUp(uint32_t host, bool up)
{
    up ? m_targets.hosts[host]->Recover() : m_targets.hosts[host]->Crash();
}

void
FaultInjector::SetRouterUp(uint32_t vertex, bool up)
{
    m_targets.wan->SetRouterUp(vertex, up);
}

void
FaultInjector::SetLinkUp(uint32_t a, uint32_t b, bool up)
{
    m_targets.wan->SetLinkUp(a, b, up);
}

void
FaultInjector::SetPartitioned(uint32_t vertex, bool partitioned)
{
    m_targets.wan->SetPartitioned(vertex, partitioned);
}

void
FaultInjector::Corrupt(uint32_t host)
{
    m_targets.corrupt(HostId(host));
}

void
FaultInjector::SetTimed(const Setting& setting, uint32_t a, uint32_t b)
{
    switch (setting.action)
    {
    case Action::PAUSE:
        return m_targets.hosts[a]->Pause(ToTime(setting.length));
    case Action::DEVICE_CRASH:
        return m_targets.hosts[a]->BreakDevice(m_targets.detectorDevices[a]);
    case Action::SLOW:
        return m_targets.hosts[a]->SetSlowness(setting.length);
    case Action::CLOCK_JUMP:
        return m_targets.hosts[a]->JumpClock(setting.length);
    case Action::DISK_STALL:
        return Disk::Of(*m_targets.hosts[a]).Stall(ToTime(setting.length));
    case Action::DISK_WIPE:
        return Disk::Of(*m_targets.hosts[a]).WipeAtNextStart();
    case Action::LOSS:
        return m_targets.wan->SetLinkLoss(a, b, setting.chance);
    case Action::LINK_DELAY:
        return m_targets.wan->SetLinkDelay(a, b, ToTime(setting.length));
    default:
        NS_ABORT_MSG(GetName(setting.action) << " sets nothing on a host or a link");
    }
}

FaultState::Setting
FaultInjector::ReadLink(Action action, uint32_t a, uint32_t b) const
{
    const Wan::Link& link = m_targets.wan->GetLinks()[m_targets.wan->FindLinks(a, b).at(0)];
    return {action, link.GetDelay(), link.ports[link.ends[0] == b ? 0 : 1]->GetLoss()};
}

} // namespace ns3::ft
