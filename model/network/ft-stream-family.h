// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_STREAM_FAMILY_H
#define FT_STREAM_FAMILY_H

#include "ns3/random-variable-stream.h"

#include <optional>
#include <vector>

namespace ns3::ft
{

/**
 * A random stream for each of many things, made on first use.
 *
 * What one of them draws then depends on no other, nor on how MPI ranks divide them.
 */
class StreamFamily
{
  public:
    const Ptr<UniformRandomVariable>& Get(std::size_t member)
    {
        m_streams.resize(std::max(m_streams.size(), member + 1));
        if (!m_streams[member])
        {
            m_streams[member] = CreateObject<UniformRandomVariable>();
            Number(member);
        }
        return m_streams[member];
    }

    /** Gives the number of streams that it has taken. */
    int64_t AssignStreams(int64_t first, std::size_t members)
    {
        m_first = first;
        m_numbered = members;
        for (std::size_t member = 0; member < m_streams.size(); ++member)
        {
            Number(member);
        }
        return static_cast<int64_t>(members);
    }

  private:
    void Number(std::size_t member)
    {
        if (m_streams[member] && member < m_numbered)
        {
            m_streams[member]->SetStream(m_first + static_cast<int64_t>(member));
        }
    }

    std::vector<Ptr<UniformRandomVariable>> m_streams;
    int64_t m_first = 0;
    std::size_t m_numbered = 0;
};

} // namespace ns3::ft

#endif // FT_STREAM_FAMILY_H
