// SPDX-License-Identifier: GPL-2.0-only

#include "ft-failure-detector.h"

#include "ns3/ft-error.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(FailureDetector);
NS_OBJECT_ENSURE_REGISTERED(NoDetector);

TypeId
FailureDetector::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::FailureDetector")
            .SetParent<HostApplication>()
            .SetGroupName("FaultTolerance")
            .AddTraceSource("Suspect",
                            "The observer now holds that an incarnation of a host has crashed.",
                            MakeTraceSourceAccessor(&FailureDetector::m_suspectTrace),
                            "ns3::ft::FailureDetector::OpinionCallback")
            .AddTraceSource("SuspectAgain",
                            "The same of a host that is suspected already, which may have "
                            "restarted and crashed again unseen.",
                            MakeTraceSourceAccessor(&FailureDetector::m_suspectAgainTrace),
                            "ns3::ft::FailureDetector::OpinionCallback")
            .AddTraceSource("Trust",
                            "The observer no longer suspects a host.",
                            MakeTraceSourceAccessor(&FailureDetector::m_trustTrace),
                            "ns3::ft::FailureDetector::OpinionCallback");
    return tid;
}

void
FailureDetector::SetRoster(std::shared_ptr<const Roster> roster)
{
    m_roster = std::move(roster);
}

const Roster&
FailureDetector::GetRoster() const
{
    if (!m_roster)
    {
        Refuse(GetInstanceTypeId().GetName(), " has no roster; install it with a helper");
    }
    return *m_roster;
}

HostRange
FailureDetector::GetScope() const
{
    return GetRoster().GetAllHosts();
}

int64_t
FailureDetector::AssignDetectorStreams(int64_t /*stream*/)
{
    return 0;
}

bool
FailureDetector::IsSuspected(HostId host) const
{
    return m_suspects.contains(host);
}

const boost::container::flat_set<HostId>&
FailureDetector::GetSuspects() const
{
    return m_suspects;
}

bool
FailureDetector::IsActingOnNews() const
{
    return m_onNews;
}

Incarnation
FailureDetector::GetSuspectedIncarnation(HostId host) const
{
    const auto found = m_suspectedIncarnations.find(host);
    return found != m_suspectedIncarnations.end() ? found->second : 0;
}

void
FailureDetector::OnStart()
{
    m_suspects.clear();
    m_suspectedIncarnations.clear();
    OnDetectorStart();
}

void
FailureDetector::DoDispose()
{
    m_suspectTrace = {};
    m_suspectAgainTrace = {};
    m_trustTrace = {};
    HostApplication::DoDispose();
}

void
FailureDetector::Suspect(HostId host, Incarnation incarnation)
{
    if (IsRunning() && host != GetHost().GetId())
    {
        if (incarnation > 0)
        {
            m_suspectedIncarnations[host] = incarnation;
        }
        const bool news = m_suspects.insert(host).second;
        (news ? m_suspectTrace : m_suspectAgainTrace)(GetHost().GetId(), host, incarnation);
    }
}

void
FailureDetector::Trust(HostId host, Incarnation incarnation)
{
    if (IsRunning() && m_suspects.erase(host) > 0)
    {
        m_suspectedIncarnations.erase(host);
        m_trustTrace(GetHost().GetId(), host, incarnation);
    }
}

void
FailureDetector::Follow(const Change& change)
{
    const auto [host, status] = change.entry;
    if (status.crashed)
    {
        Suspect(host, status.incarnation);
        return;
    }
    if (!change.history && status.incarnation > 0)
    {
        ActOnNews([&] { Suspect(change.entry.host, change.entry.status.incarnation - 1); });
    }
    Trust(host, status.incarnation);
}

TypeId
NoDetector::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::NoDetector")
                            .SetParent<FailureDetector>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<NoDetector>();
    return tid;
}

} // namespace ns3::ft
