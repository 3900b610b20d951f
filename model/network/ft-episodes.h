// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_EPISODES_H
#define FT_EPISODES_H

#include "ns3/ft-time.h"
#include "ns3/random-variable-stream.h"

#include <algorithm>

namespace ns3::ft
{

/**
 * Bad times that come and go at random, such as bursts of loss: a two-state Markov chain.
 *
 * It has a stream of its own and moves on only when asked, so the same seed gives the same
 * episodes whatever traffic meets them.
 */
class Episodes
{
  public:
    /** One bad time. */
    struct Span
    {
        Nanos start{};
        Nanos end{};
    };

    /** They take up a share of the time, above 0, and have exponential lengths. */
    Episodes(double share, Nanos meanLength)
        : m_share(share),
          m_meanLength(meanLength),
          m_random(CreateObject<ExponentialRandomVariable>())
    {
    }

    void SetStream(int64_t stream)
    {
        m_random->SetStream(stream);
    }

    /** The episode that holds @p time, or else the next. Times must not go back. */
    Span Find(Nanos time)
    {
        while (m_span.end <= time)
        {
            m_span.start = m_span.end + Draw((1 - m_share) / m_share);
            m_span.end = m_span.start + Draw(1);
        }
        return m_span;
    }

  private:
    Nanos Draw(double meanLengths)
    {
        return Scale(m_meanLength, meanLengths * m_random->GetValue(1, 0));
    }

    double m_share;
    Nanos m_meanLength;
    Ptr<ExponentialRandomVariable> m_random;
    Span m_span;
};

} // namespace ns3::ft

#endif // FT_EPISODES_H
