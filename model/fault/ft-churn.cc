// SPDX-License-Identifier: GPL-2.0-only

#include "ft-churn.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"
#include "ns3/pointer.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Churn);

namespace
{

/** No draw counts as less, so that the simulation moves on. */
constexpr double LEAST_SECONDS = 1e-6;
/** So many draws in a row that are no longer than that are no accident. */
constexpr uint32_t MOST_INSTANT_DRAWS = 100;

[[noreturn]] void
RefuseInstants(const char* name)
{
    Refuse("ns3::ft::Churn::", name, " gives times of 0, or of 1 us at most; make it longer");
}

} // namespace

TypeId
Churn::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Churn")
            .SetParent<Object>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Churn>()
            .AddAttribute("TimeToFailure",
                          "How many seconds a host stays up. Without it there is no churn.",
                          PointerValue(),
                          MakePointerAccessor(&Churn::m_timeToFailure),
                          MakePointerChecker<RandomVariableStream>())
            .AddAttribute("TimeToRepair",
                          "How many seconds a host stays down. Without it none recovers.",
                          PointerValue(),
                          MakePointerAccessor(&Churn::m_timeToRepair),
                          MakePointerChecker<RandomVariableStream>())
            .AddAttribute("DomainTimeToFailure",
                          "After how many seconds all hosts of a domain crash together.",
                          PointerValue(),
                          MakePointerAccessor(&Churn::m_domainTimeToFailure),
                          MakePointerChecker<RandomVariableStream>())
            .AddAttribute("DomainTimeToRepair",
                          "How many seconds they then stay down. Without it they never recover.",
                          PointerValue(),
                          MakePointerAccessor(&Churn::m_domainTimeToRepair),
                          MakePointerChecker<RandomVariableStream>())
            .AddAttribute("Until",
                          "No host crashes after this time, though repairs go on.",
                          TimeValue(ToTime(LONGEST_TIME)),
                          MakeTimeAccessor(&Churn::m_until),
                          MakeTimeChecker(Time(), ToTime(LONGEST_TIME)));
    return tid;
}

bool
Churn::IsEnabled() const
{
    return m_timeToFailure || m_domainTimeToFailure;
}

void
Churn::Install(const FaultTargets& targets,
               const std::vector<HostRange>& domains,
               FaultInjector& injector)
{
    for (const Lifetime& time : {m_ofHosts.up, m_ofHosts.down, m_ofDomains.up, m_ofDomains.down})
    {
        const auto constant = DynamicCast<ConstantRandomVariable>(time.seconds);
        if (constant && !(constant->GetConstant() > LEAST_SECONDS))
        {
            RefuseInstants(time.name);
        }
    }
    m_targets = &targets;
    m_injector = &injector;
    const auto start = [&](Level* level, HostRange hosts) {
        if (level->up.seconds)
        {
            RunAfter(Time(),
                     targets.hosts[hosts.first]->GetObject<Node>()->GetId(),
                     [this, level, hosts] { ScheduleCrash(level, hosts); });
        }
    };
    for (HostId host; host < targets.hosts.size(); ++host)
    {
        start(&m_ofHosts, {host, 1});
    }
    for (const HostRange hosts : domains)
    {
        start(&m_ofDomains, hosts);
    }
}

int64_t
Churn::AssignStreams(int64_t stream)
{
    // Those of the domains lie far off, so that they move no other draw of a run.
    constexpr int64_t FAR = int64_t{1} << 43;
    for (const auto& [variable, offset] : {std::pair(m_timeToFailure, int64_t{0}),
                                           {m_timeToRepair, 1},
                                           {m_domainTimeToFailure, FAR},
                                           {m_domainTimeToRepair, FAR + 1}})
    {
        if (variable)
        {
            variable->SetStream(stream + offset);
        }
    }
    return 2;
}

Nanos
Churn::Lifetime::Draw()
{
    const double drawn = std::max(LEAST_SECONDS, seconds->GetValue());
    instantDraws = drawn > LEAST_SECONDS ? 0 : instantDraws + 1;
    if (instantDraws >= MOST_INSTANT_DRAWS)
    {
        RefuseInstants(name);
    }
    return std::min(Scale(std::chrono::seconds(1), drawn), LONGEST_TIME);
}

void
Churn::ScheduleCrash(Level* level, HostRange hosts)
{
    const Time upTime = ToTime(level->up.Draw());
    if (Simulator::Now() + upTime <= m_until)
    {
        Simulator::Schedule(upTime, &Churn::Crash, this, level, hosts);
    }
}

void
Churn::Crash(Level* level, HostRange hosts)
{
    const Nanos downTime = level->down.seconds ? level->down.Draw() : Nanos(0);
    // A single host that something else has brought down is not this churn's to repair.
    if (level == &m_ofDomains || m_targets->hosts[hosts.first]->IsUp())
    {
        m_injector->CrashNow(hosts, downTime);
    }
    if (level->down.seconds)
    {
        Simulator::Schedule(ToTime(downTime), &Churn::ScheduleCrash, this, level, hosts);
    }
}

} // namespace ns3::ft
