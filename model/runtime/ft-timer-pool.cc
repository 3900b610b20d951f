// SPDX-License-Identifier: GPL-2.0-only

#include "ft-timer-pool.h"

#include "ns3/ft-time.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(TimerPool);

TypeId
TimerPool::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::TimerPool").SetParent<Object>().SetGroupName("FaultTolerance");
    return tid;
}

Ptr<TimerPool>
TimerPool::Of(Ptr<Object> owner)
{
    if (!owner->GetObject<TimerPool>())
    {
        owner->AggregateObject(CreateObject<TimerPool>());
    }
    return owner->GetObject<TimerPool>();
}

void
TimerPool::Add(Pooled* member)
{
    m_members.push_back(member);
}

void
TimerPool::WakeBy(Nanos trueTime)
{
    if (trueTime < m_wake)
    {
        m_event.Cancel();
        m_wake = trueTime;
        m_event = Simulator::Schedule(ToTime(std::max(trueTime - TrueNow(), Nanos(0))),
                                      &TimerPool::Poll,
                                      this);
    }
}

void
TimerPool::Poll()
{
    const Nanos now = TrueNow();
    Nanos next = NEVER;
    for (Pooled* member : m_members)
    {
        next = std::min(next, member->Poll(now));
    }
    m_wake = NEVER;
    WakeBy(next);
}

} // namespace ns3::ft
