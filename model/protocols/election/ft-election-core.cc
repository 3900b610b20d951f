// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-core.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

template <typename Neighbours>
auto
FindFrom(Neighbours& neighbours, ElectionId id)
{
    return std::ranges::partition_point(neighbours,
                                        [id](const auto& neighbour) { return neighbour.id < id; });
}

} // namespace

ElectionCore::ElectionCore(std::shared_ptr<const ElectionRule> rule,
                           Rank rank,
                           uint32_t links,
                           Nanos holdTime,
                           Follower follower,
                           Filter isDropped)
    : m_rule(std::move(rule)),
      m_rank(rank),
      m_levels(m_rule->GetLevels().size(), Estimate{rank}),
      m_tallies(m_levels.size()),
      m_links(links),
      m_follower(std::move(follower)),
      m_isDropped(std::move(isDropped)),
      m_holdTime(holdTime)
{
    DeriveStanding();
}

ElectionCore::Neighbour&
ElectionCore::FindOrAdd(uint32_t link, ElectionId id)
{
    auto& neighbours = m_links[link].neighbours;
    const auto found = FindFrom(neighbours, id);
    return found != neighbours.end() && found->id == id
               ? *found
               : *neighbours.insert(found, Neighbour{id, {}, false, Estimates(m_levels.size())});
}

Estimate
ElectionCore::AsSeen(const Estimate& estimate) const
{
    return m_isDropped && m_isDropped(estimate.max.GetId()) ? estimate.OutOfReach() : estimate;
}

Relations
ElectionCore::Relate(uint32_t level, bool usable, const Estimate& theirs) const
{
    return usable ? m_rule->Relate(level, m_levels[level], AsSeen(theirs)) : 0;
}

bool
ElectionCore::Receive(uint32_t link, const Beacon& beacon, Nanos now)
{
    const ElectionId id = m_rank.GetId();
    if (beacon.sender == id || beacon.levels.size() != m_levels.size())
    {
        return false;
    }
    const std::size_t known = m_links.at(link).neighbours.size();
    Neighbour& neighbour = FindOrAdd(link, beacon.sender);
    neighbour.lastHeard = now;
    const bool hearsMe = id >= beacon.firstCovered && id <= beacon.lastCovered
                             ? std::ranges::find(beacon.heard, id) != beacon.heard.end()
                             : neighbour.hearsMe;
    const bool isNew = m_links[link].neighbours.size() > known;
    if (hearsMe == neighbour.hearsMe && beacon.levels == neighbour.levels)
    {
        return isNew;
    }
    // Finding the parent costs O(degree), so a hub leaves it to the Tick of its next beacon.
    const bool isFollowed =
        hearsMe && m_levels[m_outputLevel].Follows(beacon.levels[m_outputLevel]);
    const bool parentMoves = neighbour.id == m_standing.parent
                                 ? !isFollowed
                                 : isFollowed && m_standing.parent &&
                                       m_follower.Prefers(id, neighbour.id, m_standing.parent);
    const bool deafened = neighbour.hearsMe && !hearsMe;
    for (uint32_t level = 0; level < m_levels.size(); ++level)
    {
        m_tallies[level].Replace(Relate(level, neighbour.hearsMe, neighbour.levels[level]),
                                 Relate(level, hearsMe, beacon.levels[level]));
        neighbour.levels[level] = beacon.levels[level];
    }
    neighbour.hearsMe = hearsMe;
    return Settle(false) || isNew || deafened || parentMoves;
}

bool
ElectionCore::Tick(Nanos now)
{
    for (Link& link : m_links)
    {
        auto& neighbours = link.neighbours;
        for (Neighbour& neighbour : neighbours)
        {
            neighbour.lastHeard = std::min(neighbour.lastHeard, now);
        }
        const auto isSilent = [&](const Neighbour& entry) {
            return entry.lastHeard < now - m_holdTime;
        };
        neighbours.erase(std::remove_if(neighbours.begin(), neighbours.end(), isSilent),
                         neighbours.end());
    }
    return Settle(true);
}

void
ElectionCore::Gather(uint32_t level)
{
    m_gathered.clear();
    for (const Link& link : m_links)
    {
        for (const Neighbour& neighbour : link.neighbours)
        {
            if (neighbour.hearsMe)
            {
                m_gathered.push_back(AsSeen(neighbour.levels[level]));
            }
        }
    }
}

void
ElectionCore::Recount(uint32_t level)
{
    m_tallies[level] = {};
    for (const Estimate& theirs : m_gathered)
    {
        m_tallies[level].Replace(0, m_rule->Relate(level, m_levels[level], theirs));
    }
}

bool
ElectionCore::IsEnabled(uint32_t level) const
{
    return m_rule->GetEnabled(level, m_rank, m_levels[level], m_tallies[level].GetPresent()) != 0;
}

bool
ElectionCore::MoveAt(uint32_t level)
{
    // A few moves do, but the printed guards can go round for ever on a negative dist.
    constexpr int MOST_MOVES = 32;
    const Estimate before = m_levels[level];
    Gather(level);
    Recount(level);
    for (int moves = 0; moves < MOST_MOVES && IsEnabled(level); ++moves)
    {
        m_moves.clear();
        m_rule->ListMoves(level, m_rank, m_levels[level], m_gathered, m_moves);
        m_levels[level] = m_follower.ChooseMove(m_moves, m_moves.at(0).guard).next;
        Recount(level);
    }
    return m_levels[level] != before;
}

bool
ElectionCore::Settle(bool afresh)
{
    // Levels above the output go on changing for O(N) hops. Periodic beacons do for those.
    bool urgent = false;
    bool belowOutput = true;
    for (uint32_t level = 0; level < m_levels.size(); ++level)
    {
        const bool moved = (afresh || IsEnabled(level)) && MoveAt(level);
        urgent = urgent || (moved && belowOutput);
        belowOutput = belowOutput && !m_rule->IsRipe(level, m_levels[level]);
    }
    if (urgent || afresh)
    {
        DeriveStanding();
    }
    return urgent;
}

void
ElectionCore::DeriveStanding()
{
    m_outputLevel = m_rule->FindOutput(m_levels.data());
    const Estimate& output = m_levels[m_outputLevel];
    m_standing = {output.max, output.dist};
    for (const Link& link : m_links)
    {
        for (const Neighbour& neighbour : link.neighbours)
        {
            if (neighbour.hearsMe && output.Follows(neighbour.levels[m_outputLevel]) &&
                m_follower.Prefers(m_rank.GetId(), neighbour.id, m_standing.parent))
            {
                m_standing.parent = neighbour.id;
            }
        }
    }
}

Beacon
ElectionCore::MakeBeacon(uint32_t link)
{
    auto& [neighbours, nextListed] = m_links.at(link);
    Beacon beacon{m_rank.GetId(), m_levels, {}, nextListed};
    auto listed = FindFrom(neighbours, nextListed);
    for (; listed != neighbours.end() && beacon.heard.size() < Beacon::MAX_HEARD; ++listed)
    {
        beacon.heard.push_back(listed->id);
    }
    nextListed = listed == neighbours.end() ? 0 : listed->id;
    beacon.lastCovered = nextListed - 1;
    return beacon;
}

void
ElectionCore::SetValue(uint32_t value)
{
    m_rank = Rank(m_rank.GetId(), value);
}

Estimates
ElectionCore::DrawEstimates(const Draw& draw) const
{
    Estimates levels;
    for (uint32_t level = 0; level < m_levels.size(); ++level)
    {
        levels.push_back(m_rule->DrawCorrupt(level, m_rank, draw));
    }
    return levels;
}

void
ElectionCore::Corrupt(const Draw& draw, Nanos now)
{
    m_levels = DrawEstimates(draw);
    for (uint32_t link = 0; link < m_links.size(); ++link)
    {
        FindOrAdd(link, m_rule->DrawCorrupt(0, m_rank, draw).max.GetId());
        m_links[link].nextListed = draw(UINT32_MAX);
        for (Neighbour& neighbour : m_links[link].neighbours)
        {
            neighbour.levels = DrawEstimates(draw);
            neighbour.hearsMe = draw(4) != 0;
            neighbour.lastHeard = draw(2) == 0 ? NEVER : now - m_holdTime / 500 * draw(1000);
        }
    }
    for (uint32_t level = 0; level < m_levels.size(); ++level)
    {
        Gather(level);
        Recount(level);
    }
    DeriveStanding();
}

Beacon
ElectionCore::DrawCorruptBeacon(uint32_t link, const Draw& draw) const
{
    const Rank forged = draw(2) == 0 ? m_rank : m_rule->DrawCorrupt(0, m_rank, draw).max;
    Beacon beacon{forged.GetId(), DrawEstimates(draw), {}};
    for (const Neighbour& neighbour : m_links.at(link).neighbours)
    {
        if (beacon.heard.size() < Beacon::MAX_HEARD && draw(4) != 0)
        {
            beacon.heard.push_back(neighbour.id);
        }
    }
    return beacon;
}

std::vector<ElectionId>
ElectionCore::GetNeighbours() const
{
    std::vector<ElectionId> ids;
    for (const Link& link : m_links)
    {
        for (const Neighbour& neighbour : link.neighbours)
        {
            if (neighbour.hearsMe)
            {
                ids.push_back(neighbour.id);
            }
        }
    }
    return ids;
}

} // namespace ns3::ft
