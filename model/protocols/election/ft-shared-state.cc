// SPDX-License-Identifier: GPL-2.0-only

#include "ft-shared-state.h"

namespace ns3::ft
{

SharedState::SharedState(std::shared_ptr<const ElectionRule> rule,
                         std::shared_ptr<const Electorate> nodes)
    : m_rule(std::move(rule)),
      m_levels(m_rule->GetLevels().size()),
      m_tallies(nodes->ranks.size() * m_levels),
      m_enabledLevels(nodes->ranks.size()),
      m_outputLevel(nodes->ranks.size(), m_levels - 1),
      m_enabledAt(m_levels)
{
    m_estimates.reserve(m_tallies.size());
    for (const Rank rank : nodes->ranks)
    {
        m_estimates.insert(m_estimates.end(), m_levels, {rank});
    }
    Rewire(std::move(nodes));
}

void
SharedState::Rewire(std::shared_ptr<const Electorate> nodes, std::unordered_set<ElectionId> dropped)
{
    m_nodes = std::move(nodes);
    m_dropped = std::move(dropped);
    m_outputtingAt.assign(m_levels, 0);
    for (uint32_t node = 0; node < m_nodes->ranks.size(); ++node)
    {
        m_outputtingAt[m_outputLevel[node]] += m_nodes->up[node] ? 1 : 0;
        for (uint32_t level = 0; level < m_levels; ++level)
        {
            Recount(node, level);
        }
    }
}

Estimate
SharedState::AsSeen(const Estimate& estimate) const
{
    const bool dropped = !m_dropped.empty() && m_dropped.count(estimate.max.GetId()) > 0;
    return dropped ? estimate.OutOfReach() : estimate;
}

void
SharedState::Recount(uint32_t node, uint32_t level)
{
    Tally tally;
    for (const uint32_t neighbour : m_nodes->links[node])
    {
        tally.Replace(0, m_rule->Relate(level, Read(node, level), AsSeen(Read(neighbour, level))));
    }
    m_tallies[Index(node, level)] = tally;
    Reconsider(node, level);
}

void
SharedState::Reconsider(uint32_t node, uint32_t level)
{
    const Relations some = m_tallies[Index(node, level)].GetPresent();
    const bool enabled =
        m_nodes->up[node] &&
        m_rule->GetEnabled(level, m_nodes->ranks[node], Read(node, level), some) != 0;
    uint32_t& levels = m_enabledLevels[node];
    if (enabled != ((levels >> level & 1) != 0))
    {
        enabled ? ++m_enabledAt[level] : --m_enabledAt[level];
        if ((levels & ~(1U << level)) == 0)
        {
            m_flipped.push_back(node);
        }
        levels ^= 1U << level;
    }
}

void
SharedState::Write(uint32_t node, uint32_t level, const Estimate& estimate)
{
    const Estimate before = AsSeen(Read(node, level));
    const Estimate after = AsSeen(estimate);
    m_estimates[Index(node, level)] = estimate;
    for (const uint32_t neighbour : m_nodes->links[node])
    {
        const Relations was = m_rule->Relate(level, Read(neighbour, level), before);
        const Relations is = m_rule->Relate(level, Read(neighbour, level), after);
        if (was != is)
        {
            m_tallies[Index(neighbour, level)].Replace(was, is);
            Reconsider(neighbour, level);
        }
    }
    Recount(node, level);
    if (m_levels > 1 && level <= m_outputLevel[node])
    {
        const uint32_t counted = m_nodes->up[node] ? 1 : 0;
        m_outputtingAt[m_outputLevel[node]] -= counted;
        m_outputLevel[node] = m_rule->FindOutput(&Read(node, 0));
        m_outputtingAt[m_outputLevel[node]] += counted;
    }
}

void
SharedState::Reset(uint32_t node)
{
    for (uint32_t level = 0; level < m_levels; ++level)
    {
        Write(node, level, {m_nodes->ranks[node]});
    }
}

void
SharedState::Corrupt(uint32_t node, const Draw& draw)
{
    for (uint32_t level = 0; level < m_levels; ++level)
    {
        Write(node, level, m_rule->DrawCorrupt(level, m_nodes->ranks[node], draw));
    }
}

const std::vector<Move>&
SharedState::ListMoves(uint32_t node, uint32_t level)
{
    m_neighbours.clear();
    for (const uint32_t neighbour : m_nodes->links[node])
    {
        m_neighbours.push_back(AsSeen(Read(neighbour, level)));
    }
    m_moves.clear();
    m_rule->ListMoves(level, m_nodes->ranks[node], Read(node, level), m_neighbours, m_moves);
    return m_moves;
}

void
SharedState::TakeFlipped(std::vector<uint32_t>& flipped)
{
    flipped.clear();
    flipped.swap(m_flipped);
}

Standing
SharedState::GetOutput(uint32_t node) const
{
    const Estimate& estimate = Read(node, m_outputLevel[node]);
    return {estimate.max, estimate.dist};
}

std::optional<ElectionId>
SharedState::FindParent(uint32_t node, const Follower& follower) const
{
    const uint32_t level = m_outputLevel[node];
    std::optional<ElectionId> parent;
    for (const uint32_t neighbour : m_nodes->links[node])
    {
        const ElectionId id = m_nodes->ranks[neighbour].GetId();
        if (Read(node, level).Follows(Read(neighbour, level)) &&
            follower.Prefers(m_nodes->ranks[node].GetId(), id, parent))
        {
            parent = id;
        }
    }
    return parent;
}

bool
SharedState::IsSettled() const
{
    bool matters = false;
    for (uint32_t level = m_levels; level-- > 0;)
    {
        matters = matters || m_outputtingAt[level] > 0;
        if (matters && m_enabledAt[level] > 0)
        {
            return false;
        }
    }
    return true;
}

} // namespace ns3::ft
