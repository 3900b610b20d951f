// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MOVING_TIMER_H
#define FT_MOVING_TIMER_H

#include "ns3/ft-host-application.h"

#include <functional>

namespace ns3::ft
{

/**
 * A timer for a deadline that keeps moving later, and seldom comes.
 *
 * Moving it costs nothing: the pool asks for the deadline when the last one that it saw has come.
 * The action runs at the exact time, as that of a HostTimer does.
 */
class MovingTimer : public Volatile, private Pooled
{
  public:
    /** The deadline is on the host's clock; NEVER stops the timer. */
    MovingTimer(HostApplication* owner,
                std::function<Nanos()> deadline,
                std::function<void()> action);

    /** @param nearness a deadline that is this near is unlikely to move, and gets its own event */
    void Join(Ptr<TimerPool> pool, Nanos nearness);
    /** Starts the timer, or tells it that the deadline may have moved back to this. */
    void Start(Nanos earliest = NEVER);
    void Release() override;
    void Retime() override;

  private:
    Nanos Poll(Nanos now) override;
    void Fire();

    bool m_pooled = false;
    std::function<Nanos()> m_deadline;
    std::function<void()> m_action;
    Nanos m_nearness{};
    Ptr<TimerPool> m_pool;
    HostTimer m_exact;
};

} // namespace ns3::ft

#endif // FT_MOVING_TIMER_H
