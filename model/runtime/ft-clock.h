// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CLOCK_H
#define FT_CLOCK_H

#include "ns3/ft-nanos.h"

#include <algorithm>

namespace ns3::ft
{

/** A hardware clock with a constant drift, which may be set. It runs on while its host is down. */
class Clock
{
  public:
    /** A drift of 1e-4 gains 100 microseconds in each true second. */
    explicit Clock(double drift = 0)
        : m_drift(drift)
    {
    }

    double GetDrift() const
    {
        return m_drift;
    }

    /** Sets the clock forward or, by a negative time, back. It stays within 20 years of the truth.
     */
    void Jump(Nanos jump)
    {
        m_offset = std::clamp(m_offset + jump, -LONGEST_TIME, LONGEST_TIME);
    }

    /** What the clock shows at a true time. */
    Nanos Read(Nanos trueTime) const
    {
        return m_offset + trueTime + std::chrono::duration_cast<Nanos>(trueTime * m_drift);
    }

    /** A true time, at most 2 ns late, at which the clock shows at least @p reading. */
    Nanos When(Nanos reading) const
    {
        const Nanos counted = reading - m_offset;
        Nanos time =
            counted - std::chrono::duration_cast<Nanos>(counted * (m_drift / (1 + m_drift)));
        while (Read(time) < reading)
        {
            ++time;
        }
        return time;
    }

  private:
    double m_drift;
    Nanos m_offset{};
};

} // namespace ns3::ft

#endif // FT_CLOCK_H
