// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_IDS_H
#define FT_IDS_H

#include <cstdint>

namespace ns3::ft
{

/** A number that reads as an index, but that no other kind of number turns into by accident. */
template <typename Kind>
class Id
{
  public:
    constexpr Id() = default;

    constexpr explicit Id(uint32_t value)
        : m_value(value)
    {
    }

    constexpr operator uint32_t() const
    {
        return m_value;
    }

    // An id is its own iterator, so that a range of them needs no storage.
    constexpr Id& operator++()
    {
        ++m_value;
        return *this;
    }

    constexpr Id operator*() const
    {
        return *this;
    }

  private:
    uint32_t m_value = 0;
};

/** A host's number in its federation. It is not the ns-3 node id. */
using HostId = Id<struct HostKind>;
/** A domain's number, counted along the topology's vertices that have hosts. */
using DomainId = Id<struct DomainKind>;
/** How often a host has recovered. */
using Incarnation = uint32_t;

/** Hosts with consecutive numbers, such as those of a domain. */
struct HostRange
{
    HostId first;
    uint32_t size = 0;

    bool Contains(HostId host) const
    {
        return host - first < size;
    }

    /** A host's position in the range. */
    uint32_t RankOf(HostId host) const
    {
        return host - first;
    }

    HostId operator[](uint32_t rank) const
    {
        return HostId(first + rank);
    }

    HostId begin() const
    {
        return first;
    }

    HostId end() const
    {
        return HostId(first + size);
    }
};

} // namespace ns3::ft

#endif // FT_IDS_H
