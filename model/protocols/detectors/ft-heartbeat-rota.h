// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HEARTBEAT_ROTA_H
#define FT_HEARTBEAT_ROTA_H

#include "ns3/ft-nanos.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace ns3::ft
{

/**
 * When a sender's heartbeats leave: one to each target in each period, on an absolute schedule.
 *
 * They are spread over the period, because all at once would overflow the sender's own queue.
 */
class HeartbeatRota
{
  public:
    /** One heartbeat. */
    struct Turn
    {
        uint32_t target = 0;
        Nanos due{};
    };

    /** The phase, from 0 to 1, is how far through a period the rota is at the start. */
    HeartbeatRota(Nanos period, uint32_t targets, Nanos start, double phase)
        : m_period(period),
          m_gap(period / targets),
          m_targets(targets),
          m_round(start - Scale(period, phase)),
          m_next(static_cast<uint32_t>(std::ceil(phase * targets)))
    {
        if (m_next >= m_targets)
        {
            m_next = 0;
            m_round += m_period;
        }
    }

    /** Gives the turn that is due. Of those that a stall has held up, only the newest are left. */
    Turn Take(Nanos now)
    {
        m_round += std::max(now - GetDue(), Nanos(0)) / m_period * m_period;
        const Turn turn{m_next, GetDue()};
        if (++m_next == m_targets)
        {
            m_next = 0;
            m_round += m_period;
        }
        return turn;
    }

    /** When to take the next turn. After a stall it catches up at a pace that a LAN can bear. */
    Nanos GetWakeTime(Nanos now) const
    {
        return std::max(GetDue(), now + std::min<Nanos>(m_gap / 2, std::chrono::microseconds(50)));
    }

    Nanos GetDue() const
    {
        return m_round + m_next * m_gap;
    }

  private:
    Nanos m_period;
    Nanos m_gap;
    uint32_t m_targets;
    Nanos m_round;
    uint32_t m_next;
};

} // namespace ns3::ft

#endif // FT_HEARTBEAT_ROTA_H
