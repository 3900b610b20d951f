// SPDX-License-Identifier: GPL-2.0-only

#include "ft-output-queue.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

OutputQueue::OutputQueue(uint32_t capacity, Nanos gap)
    : m_capacity(capacity),
      m_gap(gap)
{
}

void
OutputQueue::SetLoad(Load load)
{
    m_load = std::move(load);
}

std::optional<OutputQueue::Turn>
OutputQueue::Admit(Nanos now, Nanos length)
{
    CatchUp(now);
    return Append(now, length);
}

void
OutputQueue::SetOn(Nanos now, bool on)
{
    CatchUp(now);
    m_on = on;
    if (!on)
    {
        m_starts.clear();
        m_started = 0;
        m_freeFrom = now;
    }
}

uint64_t
OutputQueue::CountBursts(Nanos now)
{
    CatchUp(now);
    return m_bursts;
}

void
OutputQueue::CatchUp(Nanos now)
{
    if (!m_load.drawGap)
    {
        return;
    }
    // The first draw waits until now, so that the random streams can be assigned after SetLoad.
    Nanos next = m_nextBurst ? *m_nextBurst : m_load.drawGap();
    for (; next <= now; next += m_load.drawGap())
    {
        m_bursts += m_on && Append(next, m_load.burst) ? 1 : 0;
    }
    m_nextBurst = next;
}

std::optional<OutputQueue::Turn>
OutputQueue::Append(Nanos now, Nanos length)
{
    while (m_started < m_starts.size() && m_starts[m_started] <= now)
    {
        ++m_started;
    }
    if (2 * m_started >= m_starts.size())
    {
        const auto started = static_cast<std::ptrdiff_t>(std::exchange(m_started, 0));
        m_starts.erase(m_starts.begin(), m_starts.begin() + started);
    }
    const Nanos start = std::max(now, m_freeFrom);
    if (start > now)
    {
        if (m_starts.size() - m_started >= m_capacity || start > LONGEST_TIME)
        {
            return std::nullopt;
        }
        m_starts.push_back(start);
    }
    m_freeFrom = start + length + m_gap;
    return Turn{start, start + length};
}

} // namespace ns3::ft
