// SPDX-License-Identifier: GPL-2.0-only

#include "ft-host-set.h"

#include <algorithm>

namespace ns3::ft
{

HostSet::HostSet(HostRange range)
{
    Add(range);
}

HostSet
HostSet::Of(uint32_t host)
{
    return HostSet({HostId(host), 1});
}

void
HostSet::Add(HostRange range)
{
    if (range.size == 0)
    {
        return;
    }
    const auto first = std::ranges::lower_bound(m_ranges, range.first, {}, &HostRange::end);
    const auto last = std::ranges::upper_bound(m_ranges, range.end(), {}, &HostRange::first);
    if (first != last)
    {
        const HostId from = std::min(range.first, first->first);
        range = {from, std::max(range.end(), std::prev(last)->end()) - from};
    }
    m_ranges.insert(m_ranges.erase(first, last), range);
}

void
HostSet::Add(const HostSet& others)
{
    for (const HostRange range : others.m_ranges)
    {
        Add(range);
    }
}

bool
HostSet::Contains(uint32_t host) const
{
    const auto range = std::ranges::upper_bound(m_ranges, HostId(host), {}, &HostRange::end);
    return range != m_ranges.end() && range->Contains(HostId(host));
}

bool
HostSet::Includes(const HostSet& others) const
{
    return std::ranges::all_of(others.m_ranges, [this](HostRange part) {
        const auto range = std::ranges::lower_bound(m_ranges, part.end(), {}, &HostRange::end);
        return range != m_ranges.end() && range->first <= part.first;
    });
}

bool
HostSet::IsEmpty() const
{
    return m_ranges.empty();
}

uint32_t
HostSet::GetSize() const
{
    return std::ranges::fold_left(m_ranges, 0U, [](uint32_t sum, HostRange range) {
        return sum + range.size;
    });
}

const std::vector<HostRange>&
HostSet::GetRanges() const
{
    return m_ranges;
}

std::vector<HostId>
HostSet::List() const
{
    std::vector<HostId> hosts;
    for (const HostRange range : m_ranges)
    {
        for (const HostId host : range)
        {
            hosts.push_back(host);
        }
    }
    return hosts;
}

HostSet
HostSet::Slice(uint32_t first, uint32_t count) const
{
    HostSet slice;
    for (const HostRange range : m_ranges)
    {
        const uint32_t skipped = std::min(first, range.size);
        const uint32_t taken = std::min(count, range.size - skipped);
        slice.Add({range[skipped], taken});
        first -= skipped;
        count -= taken;
    }
    return slice;
}

HostSet
HostSet::GetOthers(uint32_t hosts) const
{
    HostSet others;
    HostId next;
    for (const HostRange range : m_ranges)
    {
        others.Add({next, range.first - next});
        next = range.end();
    }
    others.Add({next, hosts - next});
    return others;
}

} // namespace ns3::ft
