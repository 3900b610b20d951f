// SPDX-License-Identifier: GPL-2.0-only

#include "ft-churn.h"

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
    return PeekPointer(m_timeToFailure) != nullptr;
}

void
Churn::Install(const std::vector<Ptr<Host>>& hosts)
{
    for (const auto& [name, variable] :
         {std::pair("TimeToFailure", m_timeToFailure), std::pair("TimeToRepair", m_timeToRepair)})
    {
        const auto constant = DynamicCast<ConstantRandomVariable>(variable);
        if (constant && !(constant->GetConstant() > LEAST_SECONDS))
        {
            RefuseInstants(name);
        }
    }
    for (const auto& host : IsEnabled() ? hosts : std::vector<Ptr<Host>>())
    {
        Simulator::ScheduleWithContext(host->GetObject<Node>()->GetId(),
                                       Time(),
                                       &Churn::ScheduleCrash,
                                       this,
                                       PeekPointer(host));
    }
}

int64_t
Churn::AssignStreams(int64_t stream)
{
    int64_t next = stream;
    for (const auto& variable : {m_timeToFailure, m_timeToRepair})
    {
        if (variable)
        {
            variable->SetStream(next);
        }
        ++next;
    }
    return next - stream;
}

Time
Churn::Draw(RandomVariableStream& seconds, const char* name, uint32_t& instantDraws)
{
    const double drawn = std::max(LEAST_SECONDS, seconds.GetValue());
    instantDraws = drawn > LEAST_SECONDS ? 0 : instantDraws + 1;
    if (instantDraws >= MOST_INSTANT_DRAWS)
    {
        RefuseInstants(name);
    }
    return ToTime(Scale(std::chrono::seconds(1), drawn));
}

void
Churn::ScheduleCrash(Host* host)
{
    const Time upTime = Draw(*m_timeToFailure, "TimeToFailure", m_instantFailures);
    if (Simulator::Now() + upTime <= m_until)
    {
        Simulator::Schedule(upTime, &Churn::Crash, this, host);
    }
}

void
Churn::Crash(Host* host)
{
    // A host that something else has brought down is not this churn's to repair.
    const bool wasUp = host->IsUp();
    host->Crash();
    if (m_timeToRepair)
    {
        Simulator::Schedule(Draw(*m_timeToRepair, "TimeToRepair", m_instantRepairs),
                            wasUp ? &Churn::Recover : &Churn::ScheduleCrash,
                            this,
                            host);
    }
}

void
Churn::Recover(Host* host)
{
    host->Recover();
    ScheduleCrash(host);
}

} // namespace ns3::ft
