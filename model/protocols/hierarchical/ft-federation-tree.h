// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_TREE_H
#define FT_FEDERATION_TREE_H

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace ns3::ft
{

/** Domains with consecutive places in the roster's order. */
struct Group
{
    uint32_t first = 0;
    uint32_t size = 0;

    bool Contains(uint32_t place) const
    {
        return place - first < size;
    }

    bool operator==(const Group& other) const
    {
        return first == other.first && size == other.size;
    }
};

/**
 * Federations of federations, each with at most the same number of members.
 *
 * A group of tier 0 is one domain. The groups of a tier that make up one group of the next are
 * siblings, and their gateways talk to each other.
 */
class FederationTree
{
  public:
    FederationTree(uint32_t domains, uint32_t levels)
        : m_domains(domains)
    {
        while (std::pow(m_fanOut, levels - 1) < domains)
        {
            ++m_fanOut;
        }
        do
        {
            m_widths.push_back(m_widths.back() * m_fanOut);
        } while (m_widths.back() < domains);
    }

    /** The tier of the siblings that make up the whole. */
    uint32_t GetTopTier() const
    {
        return m_widths.size() - 2;
    }

    Group GetGroup(uint32_t place, uint32_t tier) const
    {
        const uint32_t first = place - place % m_widths[tier];
        return {first, std::min(m_widths[tier], m_domains - first)};
    }

    /** The tier at which the groups of two different domains are siblings. */
    uint32_t GetMeetingTier(uint32_t a, uint32_t b) const
    {
        uint32_t tier = 0;
        while (a / m_widths[tier + 1] != b / m_widths[tier + 1])
        {
            ++tier;
        }
        return tier;
    }

    /** The group of @p other that is a sibling of one of @p self. */
    Group GetSibling(uint32_t self, uint32_t other) const
    {
        return GetGroup(other, GetMeetingTier(self, other));
    }

    /** The siblings of a domain's group, in order. */
    std::vector<Group> GetSiblings(uint32_t self, uint32_t tier) const
    {
        const Group parent = GetGroup(self, tier + 1);
        std::vector<Group> siblings;
        for (uint32_t first = parent.first; parent.Contains(first); first += m_widths[tier])
        {
            if (!GetGroup(first, tier).Contains(self))
            {
                siblings.push_back(GetGroup(first, tier));
            }
        }
        return siblings;
    }

    /** The highest tier at which a domain is its group's first, and so its usual gateway. */
    uint32_t GetUsualTier(uint32_t self) const
    {
        uint32_t tier = 0;
        while (tier < GetTopTier() && GetGroup(self, tier + 1).first == self)
        {
            ++tier;
        }
        return tier;
    }

    /** The domains, ends included, through which news passes between two with usual gateways. */
    std::vector<uint32_t> GetPath(uint32_t from, uint32_t to) const
    {
        const uint32_t meeting = GetMeetingTier(from, to);
        std::vector<uint32_t> path;
        for (uint32_t step = 0; step <= 2 * meeting + 1; ++step)
        {
            path.push_back(step <= meeting ? GetGroup(from, step).first
                                           : GetGroup(to, 2 * meeting + 1 - step).first);
        }
        path.erase(std::unique(path.begin(), path.end()), path.end());
        return path;
    }

  private:
    uint32_t m_domains;
    uint32_t m_fanOut = 2;
    std::vector<uint32_t> m_widths{1}; //!< of a full group, by tier
};

} // namespace ns3::ft

#endif // FT_FEDERATION_TREE_H
