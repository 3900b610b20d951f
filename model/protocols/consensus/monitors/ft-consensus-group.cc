// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-group.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"

namespace ns3::ft
{

std::string
Workload::NameValue(HostId host, uint64_t instance)
{
    return 'h' + std::to_string(host) + "-i" + std::to_string(instance);
}

ConsensusGroup::ConsensusGroup(Ptr<Federation> federation,
                               const HostGroup& hosts,
                               const std::vector<Ptr<ConsensusApplication>>& applications,
                               Ptr<ConsensusAlgorithm> algorithm)
    : m_hosts(hosts),
      m_applications(applications),
      m_monitor(std::make_shared<ConsensusMonitor>(federation, hosts, applications, algorithm))
{
    federation->AddChecker(m_monitor);
}

void
ConsensusGroup::Propose(Workload workload)
{
    if (m_workload.instances > 0)
    {
        Refuse("the group has a workload already");
    }
    if (workload.start < Simulator::Now() || workload.interval.IsStrictlyNegative())
    {
        Refuse("a workload cannot start in the past, or have a negative interval");
    }
    m_workload = std::move(workload);
    m_monitor->Plan(m_workload.instances);
    for (const HostId host : m_hosts)
    {
        const Ptr<ConsensusApplication> application = GetApplication(host);
        application->TraceConnectWithoutContext("Decide",
                                                MakeCallback(&ConsensusGroup::OnDecide, this));
        application->GetHost().TraceConnectWithoutContext(
            "Recover",
            MakeCallback(&ConsensusGroup::OnRecover, this));
        OnRecover(host, 0);
    }
}

void
ConsensusGroup::OnRecover(HostId host, Incarnation /*begun*/)
{
    // Two events later the application has started, even at time 0.
    RunAfter(Time(), GetApplication(host)->GetNode()->GetId(), [this, host] {
        RunAfter(Time(), [this, host] { ProposeWhenDue(host, 0); });
    });
}

void
ConsensusGroup::OnDecide(HostId host, const Decision& decision)
{
    ProposeWhenDue(host, decision.instance + 1);
}

void
ConsensusGroup::ProposeWhenDue(HostId host, uint64_t instance)
{
    if (instance >= m_workload.instances)
    {
        return;
    }
    const auto propose = [this, host, instance] {
        ConsensusApplication& application = *m_applications[m_hosts.RankOf(host)];
        application.Deliver([this, &application, host, instance] {
            if (application.GetNextInstance() == instance)
            {
                application.Propose(m_workload.value(host, instance));
            }
        });
    };
    const Nanos wait = ToNanos(m_workload.start) - TrueNow() +
                       std::min(Scale(ToNanos(m_workload.interval), instance), LONGEST_TIME);
    // A lone host decides in no time. It ends the event now and then, so that the run can stop.
    constexpr uint64_t MOST_IN_AN_EVENT = 1024;
    const bool yields = instance % MOST_IN_AN_EVENT == MOST_IN_AN_EVENT - 1 &&
                        std::exchange(m_milestones[host], TrueNow()) == TrueNow();
    wait > Nanos(0) || yields ? RunAfter(ToTime(std::max(wait, Nanos(0))), propose) : propose();
}

const HostGroup&
ConsensusGroup::GetHosts() const
{
    return m_hosts;
}

Ptr<ConsensusApplication>
ConsensusGroup::GetApplication(uint32_t host) const
{
    if (!m_hosts.Contains(HostId(host)))
    {
        const HostRange span = m_hosts.GetSpan();
        Refuse("unknown host ",
               host,
               "; the group is ",
               m_hosts.size < span.size ? Concat(m_hosts.size, " of the hosts ") : "",
               span.first,
               " to ",
               span.end() - 1);
    }
    return m_applications[m_hosts.RankOf(HostId(host))];
}

ConsensusTimings
ConsensusGroup::GetTimings() const
{
    return m_monitor->GetChecker().GetTimings();
}

InstanceTimes
ConsensusGroup::GetTimes(uint64_t instance) const
{
    return m_monitor->GetChecker().GetTimes(instance);
}

LinkTraffic
ConsensusGroup::GetTraffic() const
{
    return m_monitor->GetTraffic();
}

} // namespace ns3::ft
