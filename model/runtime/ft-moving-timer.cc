// SPDX-License-Identifier: GPL-2.0-only

#include "ft-moving-timer.h"

#include "ns3/ft-compat.h"

namespace ns3::ft
{

MovingTimer::MovingTimer(HostApplication* owner,
                         std::function<Nanos()> deadline,
                         std::function<void()> action)
    : Volatile(owner),
      m_deadline(std::move(deadline)),
      m_action(std::move(action)),
      m_exact(owner, [this] { Fire(); })
{
}

void
MovingTimer::Join(Ptr<TimerPool> pool, Nanos nearness)
{
    m_pool = pool;
    m_nearness = nearness;
    pool->Add(this);
}

void
MovingTimer::Start(Nanos earliest)
{
    if (m_pooled && earliest != NEVER)
    {
        m_pool->WakeBy(GetOwner().GetHost().GetClock().When(earliest));
    }
    else if (!m_pooled && !m_exact.IsSet() && GetOwner().IsRunning())
    {
        m_pooled = true;
        m_pool->WakeBy(Poll(TrueNow()));
    }
}

void
MovingTimer::Release()
{
    m_pooled = false;
}

void
MovingTimer::Retime()
{
    if (m_pooled)
    {
        m_pool->WakeBy(TrueNow());
    }
}

Nanos
MovingTimer::Poll(Nanos now)
{
    const Nanos deadline = m_pooled ? m_deadline() : NEVER;
    const Nanos due = deadline == NEVER ? NEVER : GetOwner().GetHost().GetClock().When(deadline);
    m_pooled = due != NEVER && due - now > m_nearness;
    if (m_pooled || due == NEVER)
    {
        return due;
    }
    RunAfter(Time(), GetOwner().GetNode()->GetId(), [this, deadline] {
        m_exact.SetNoLaterThan(deadline);
    });
    return NEVER;
}

void
MovingTimer::Fire()
{
    if (m_deadline() <= GetOwner().GetHost().Now())
    {
        m_action();
    }
    Start();
}

} // namespace ns3::ft
