// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HOST_GROUP_H
#define FT_HOST_GROUP_H

#include "ns3/ft-ids.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace ns3::ft
{

/** The members of a group, ranked by their numbers, which may have gaps. It is cheap to copy. */
class HostGroup
{
  public:
    class Iterator
    {
      public:
        Iterator(const HostGroup& group, uint32_t rank)
            : m_group(&group),
              m_rank(rank)
        {
        }

        HostId operator*() const
        {
            return (*m_group)[m_rank];
        }

        Iterator& operator++()
        {
            ++m_rank;
            return *this;
        }

        bool operator!=(const Iterator& other) const
        {
            return m_rank != other.m_rank;
        }

      private:
        const HostGroup* m_group;
        uint32_t m_rank;
    };

    /** A range is a group without gaps. */
    HostGroup(HostRange range = {})
        : size(range.size),
          m_span(range)
    {
    }

    HostGroup(HostId first, uint32_t count)
        : HostGroup(HostRange{first, count})
    {
    }

    /** The hosts may come in any order, and more than once. */
    static HostGroup Of(std::vector<uint32_t> hosts)
    {
        std::sort(hosts.begin(), hosts.end());
        hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
        HostGroup group;
        if (!hosts.empty())
        {
            group.m_span = {HostId(hosts.front()), hosts.back() - hosts.front() + 1};
            group.size = hosts.size();
        }
        if (group.size != group.m_span.size)
        {
            group.m_members = std::make_shared<const std::vector<uint32_t>>(std::move(hosts));
        }
        return group;
    }

    bool Contains(HostId host) const
    {
        return m_members ? std::binary_search(m_members->begin(), m_members->end(), host)
                         : m_span.Contains(host);
    }

    /** A member's position in the group. */
    uint32_t RankOf(HostId host) const
    {
        return m_members ? std::lower_bound(m_members->begin(), m_members->end(), host) -
                               m_members->begin()
                         : m_span.RankOf(host);
    }

    HostId operator[](uint32_t rank) const
    {
        return m_members ? HostId((*m_members)[rank]) : m_span[rank];
    }

    /** The hosts from the first member to the last. */
    HostRange GetSpan() const
    {
        return m_span;
    }

    Iterator begin() const
    {
        return {*this, 0};
    }

    Iterator end() const
    {
        return {*this, size};
    }

    uint32_t size = 0; //!< a field, as in HostRange, so that code reads both alike

  private:
    HostRange m_span;
    std::shared_ptr<const std::vector<uint32_t>> m_members; //!< null if there are no gaps
};

} // namespace ns3::ft

#endif // FT_HOST_GROUP_H
