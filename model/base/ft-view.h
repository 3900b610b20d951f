// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_VIEW_H
#define FT_VIEW_H

#include "ns3/ft-ids.h"

#include <boost/container/flat_map.hpp>

#include <vector>

namespace ns3::ft
{

/** What is known of a host. Knowledge only grows: 0 up, 0 crashed, 1 up, 1 crashed, and so on. */
struct Status
{
    Incarnation incarnation = 0;
    bool crashed = false;

    /** The position in that order, which is also the form on the wire. */
    uint32_t Encode() const
    {
        return incarnation * 2 + (crashed ? 1 : 0);
    }

    static Status Decode(uint32_t code)
    {
        return {code / 2, code % 2 != 0};
    }

    bool operator<(const Status& other) const
    {
        return Encode() < other.Encode();
    }

    bool operator==(const Status& other) const
    {
        return Encode() == other.Encode();
    }
};

/** One host's status. */
struct Entry
{
    HostId host;
    Status status;
};

/** A status that has just been learnt. */
struct Change
{
    Entry entry;
    /** It dates from before the observer started, so the earlier incarnations need no report. */
    bool history = false;
};

/** The status of every host. It merges by maximum, so duplicates and reordering are harmless. */
class View
{
  public:
    Status Get(HostId host) const
    {
        const auto found = m_entries.find(host);
        return found != m_entries.end() ? found->second : Status{};
    }

    /** True if the entry was news. */
    bool Merge(const Entry& entry)
    {
        const bool news = Get(entry.host) < entry.status;
        if (news)
        {
            m_entries[entry.host] = entry.status;
        }
        return news;
    }

    /** The entries of those hosts in a range that have ever crashed; no others are stored. */
    std::vector<Entry> GetEntries(HostRange range) const
    {
        std::vector<Entry> entries;
        for (auto i = m_entries.lower_bound(range.first);
             i != m_entries.end() && range.Contains(i->first);
             ++i)
        {
            entries.push_back({i->first, i->second});
        }
        return entries;
    }

  private:
    boost::container::flat_map<HostId, Status> m_entries;
};

} // namespace ns3::ft

#endif // FT_VIEW_H
