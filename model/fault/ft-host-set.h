// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HOST_SET_H
#define FT_HOST_SET_H

#include "ns3/ft-ids.h"

#include <vector>

namespace ns3::ft
{

/** Any hosts, kept as ranges, so that half of a large federation costs no more than one host. */
class HostSet
{
  public:
    HostSet() = default;
    explicit HostSet(HostRange range);
    static HostSet Of(uint32_t host);

    void Add(HostRange range);
    void Add(const HostSet& others);

    bool Contains(uint32_t host) const;
    bool Includes(const HostSet& others) const;
    bool IsEmpty() const;
    uint32_t GetSize() const;
    /** In rising order, and with gaps between them. */
    const std::vector<HostRange>& GetRanges() const;
    /** In rising order. */
    std::vector<HostId> List() const;
    /** So many members in rising order, from that index on. */
    HostSet Slice(uint32_t first, uint32_t count) const;
    /** The rest of so many hosts. */
    HostSet GetOthers(uint32_t hosts) const;

  private:
    std::vector<HostRange> m_ranges;
};

} // namespace ns3::ft

#endif // FT_HOST_SET_H
