// SPDX-License-Identifier: GPL-2.0-only

#include "ft-reachability.h"

#include <algorithm>

namespace ns3::ft
{

Reachability::Reachability(const Roster& roster,
                           const FederationPolicy& policy,
                           const FederationTree& tree,
                           uint32_t place,
                           const View& view,
                           Nanos now)
    : m_roster(roster),
      m_policy(policy),
      m_tree(tree),
      m_place(place),
      m_view(view)
{
    TakeRole(now);
}

Entry
Reachability::GetVerdict(uint32_t place) const
{
    const HostId key = GetReachabilityKey(m_roster, m_roster.GetDomainAt(place));
    return {key, m_view.Get(key)};
}

Nanos
Reachability::GetDeadline(const Group& sibling, Nanos now) const
{
    // A higher tier waits longer, so that a group can replace its gateway unnoticed.
    const uint32_t tier = m_tree.GetMeetingTier(m_place, sibling.first);
    const Incarnation mistakes = GetVerdict(sibling.first).status.incarnation;
    return now + Scale(m_policy.unreachableTimeout, 1.0 + tier + mistakes);
}

bool
Reachability::Hear(const Group& sibling, const WanMessage& message, Nanos now)
{
    Watch& watch = m_watches.at(sibling.first);
    bool changed = watch.silent || watch.serial == 0;
    watch.silent = false;
    watch.deadline = GetDeadline(sibling, now) + (changed ? m_policy.unreachableTimeout : Nanos(0));
    m_nextCheck = std::min(m_nextCheck, watch.deadline);
    if (message.sender != watch.sender || message.serial > watch.serial)
    {
        changed = changed || watch.told != message.unreachable;
        watch.sender = message.sender;
        watch.serial = message.serial;
        watch.told = message.unreachable;
    }
    return changed;
}

bool
Reachability::Expire(Nanos now)
{
    if (now < m_nextCheck)
    {
        return false;
    }
    bool expired = false;
    m_nextCheck = NEVER;
    for (auto& [first, watch] : m_watches)
    {
        if (!watch.silent && watch.deadline <= now)
        {
            watch.silent = expired = true;
        }
        m_nextCheck = watch.silent ? m_nextCheck : std::min(m_nextCheck, watch.deadline);
    }
    return expired;
}

const Reachability::Watch*
Reachability::TakeRole(Nanos now)
{
    // The first sibling that is not silent is the gateway; if there is none before it, this one is.
    const Watch* gateway = nullptr;
    for (m_tier = 0;; ++m_tier)
    {
        for (const Group& sibling : m_tree.GetSiblings(m_place, m_tier))
        {
            const auto [watch, isNew] =
                m_watches.emplace(sibling.first, Watch{GetDeadline(sibling, now), true});
            for (uint32_t place = sibling.first; isNew && sibling.Contains(place); ++place)
            {
                watch->second.silent = watch->second.silent && GetVerdict(place).status.crashed;
            }
            if (!watch->second.silent)
            {
                m_nextCheck = std::min(m_nextCheck, watch->second.deadline);
                gateway = gateway == nullptr && sibling.first < m_place ? &watch->second : gateway;
            }
        }
        if (gateway != nullptr || m_tier == m_tree.GetTopTier())
        {
            break;
        }
    }
    const Group parent = m_tree.GetGroup(m_place, m_tier + 1);
    m_watches.erase(m_watches.begin(), m_watches.lower_bound(parent.first));
    m_watches.erase(m_watches.lower_bound(parent.first + parent.size), m_watches.end());
    return gateway;
}

std::vector<Entry>
Reachability::Assess(Nanos now)
{
    const Watch* gateway = TakeRole(now);
    const Group parent = m_tree.GetGroup(m_place, m_tier + 1);
    std::vector<Entry> changes;
    for (uint32_t place = 0; place < m_roster.GetDomainCount(); ++place)
    {
        if (place == m_place)
        {
            continue;
        }
        const Watch& watch = parent.Contains(place)
                                 ? m_watches.at(m_tree.GetSibling(m_place, place).first)
                                 : *gateway;
        const bool unreachable =
            watch.silent || std::ranges::any_of(watch.told, [&](const Group& group) {
                return group.Contains(place);
            });
        const auto [key, status] = GetVerdict(place);
        if (unreachable != status.crashed && (watch.silent || watch.serial > 0))
        {
            changes.push_back({key, Status::Decode(status.Encode() + 1)});
        }
    }
    return changes;
}

uint32_t
Reachability::GetTier() const
{
    return m_tier;
}

Nanos
Reachability::GetNextCheck() const
{
    return m_nextCheck;
}

std::vector<Group>
Reachability::ListUnreachable(uint32_t tier) const
{
    const HostRange keys{GetReachabilityKey(m_roster, DomainId(0)), m_roster.GetDomainCount()};
    std::vector<uint32_t> places;
    for (const auto& [key, status] : m_view.GetEntries(keys))
    {
        const uint32_t place = m_roster.GetPlace(DomainId(keys.RankOf(key)));
        if (status.crashed && m_tree.GetMeetingTier(m_place, place) != tier)
        {
            places.push_back(place);
        }
    }
    std::ranges::sort(places);
    std::vector<Group> runs;
    for (const uint32_t place : places)
    {
        if (runs.empty() || !runs.back().Contains(place - 1))
        {
            runs.push_back({place, 0});
        }
        ++runs.back().size;
    }
    return runs;
}

} // namespace ns3::ft
