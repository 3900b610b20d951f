// SPDX-License-Identifier: GPL-2.0-only

#include "ft-daemon.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

constexpr std::array<const char*, 5> DAEMONS = {"central",
                                                "locally-central",
                                                "distributed",
                                                "synchronous",
                                                "adversarial"};

constexpr std::array<const char*, 3> FOLLOW_CHOICES = {"best", "random", "worst"};

template <std::size_t Size>
std::size_t
FindName(const std::array<const char*, Size>& names, const std::string& name)
{
    std::string known;
    for (std::size_t i = 0; i < Size; ++i)
    {
        if (Lower(name) == names[i])
        {
            return i;
        }
        known += Concat(i == 0 ? "" : ", ", names[i]);
    }
    Refuse(Quote(name), " is not one of ", known);
}

} // namespace

const char*
GetName(DaemonKind kind)
{
    return DAEMONS.at(static_cast<std::size_t>(kind));
}

const char*
GetName(FollowChoice choice)
{
    return FOLLOW_CHOICES.at(static_cast<std::size_t>(choice));
}

DaemonKind
ParseDaemon(const std::string& name)
{
    return static_cast<DaemonKind>(FindName(DAEMONS, name));
}

FollowChoice
ParseFollowChoice(const std::string& name)
{
    return static_cast<FollowChoice>(FindName(FOLLOW_CHOICES, name));
}

Daemon::Daemon(SharedState& state, DaemonKind kind, FollowChoice follow, Draw draw)
    : m_state(state),
      m_kind(kind),
      m_follower(follow, draw),
      m_draw(std::move(draw)),
      m_slot(state.GetNodes().ranks.size(), DISABLED)
{
    Restart();
}

void
Daemon::Restart()
{
    m_owesTurn.assign(m_slot.size(), false);
    m_turnsOwed = 0;
    TrackEnabled();
    m_marked.assign(m_slot.size(), false);
    m_farthest = {};
    // The adversary learns of enabled nodes from here.
    m_scratch = m_enabled;
}

void
Daemon::EndTurn(uint32_t node)
{
    if (m_owesTurn[node])
    {
        m_owesTurn[node] = false;
        --m_turnsOwed;
    }
}

void
Daemon::TrackEnabled()
{
    m_state.TakeFlipped(m_scratch);
    for (const uint32_t node : m_scratch)
    {
        const bool enabled = m_state.GetEnabledLevels(node) != 0;
        if (enabled && m_slot[node] == DISABLED)
        {
            m_slot[node] = m_enabled.size();
            m_enabled.push_back(node);
        }
        else if (!enabled && m_slot[node] != DISABLED)
        {
            m_enabled[m_slot[node]] = m_enabled.back();
            m_slot[m_enabled.back()] = m_slot[node];
            m_enabled.pop_back();
            m_slot[node] = DISABLED;
            EndTurn(node);
        }
    }
}

void
Daemon::ChooseIndependentNodes()
{
    m_scratch = m_enabled;
    for (std::size_t left = m_scratch.size(); left > 0; --left)
    {
        std::swap(m_scratch[m_draw(left)], m_scratch[left - 1]);
        if (const uint32_t node = m_scratch[left - 1]; !m_marked[node])
        {
            m_chosen.push_back(node);
            for (const uint32_t neighbour : m_state.GetNodes().links[node])
            {
                m_marked[neighbour] = m_slot[neighbour] != DISABLED;
            }
        }
    }
    for (const uint32_t node : m_enabled)
    {
        m_marked[node] = false;
    }
}

uint32_t
Daemon::ChooseFarthestNode()
{
    for (const uint32_t node : m_scratch)
    {
        if (!m_marked[node])
        {
            m_marked[node] = true;
            m_farthest.emplace(m_state.GetNodes().places[node].hops, node);
        }
    }
    while (m_slot[m_farthest.top().second] == DISABLED)
    {
        m_marked[m_farthest.top().second] = false;
        m_farthest.pop();
    }
    return m_farthest.top().second;
}

void
Daemon::ChooseNodes()
{
    switch (m_kind)
    {
    case DaemonKind::CENTRAL:
        return m_chosen.push_back(m_enabled[m_draw(m_enabled.size())]);
    case DaemonKind::LOCALLY_CENTRAL:
        return ChooseIndependentNodes();
    case DaemonKind::DISTRIBUTED:
        while (m_chosen.empty())
        {
            std::ranges::copy_if(m_enabled, std::back_inserter(m_chosen), [this](uint32_t) {
                return m_draw(2) == 0;
            });
        }
        return;
    case DaemonKind::SYNCHRONOUS:
        return m_chosen.assign(m_enabled.begin(), m_enabled.end());
    case DaemonKind::ADVERSARIAL:
        return m_chosen.push_back(ChooseFarthestNode());
    }
}

const Move&
Daemon::ChooseMove(const std::vector<Move>& moves)
{
    // Each enabled guard is as likely as another, however many neighbours it could follow.
    auto first = moves.begin();
    uint32_t guards = 1;
    for (auto move = first + 1; m_kind != DaemonKind::ADVERSARIAL && move != moves.end(); ++move)
    {
        if (move->guard != (move - 1)->guard && m_draw(++guards) == 0)
        {
            first = move;
        }
    }
    return m_follower.ChooseMove(moves, first->guard);
}

std::optional<ElectionId>
Daemon::FindParent(uint32_t node) const
{
    return m_state.FindParent(node, m_follower);
}

const std::vector<uint32_t>&
Daemon::Step()
{
    m_chosen.clear();
    if (m_enabled.empty())
    {
        return m_chosen;
    }
    if (m_turnsOwed == 0)
    {
        ++m_counts.rounds;
        m_turnsOwed = m_enabled.size();
        for (const uint32_t node : m_enabled)
        {
            m_owesTurn[node] = true;
        }
    }
    ChooseNodes();
    ++m_counts.steps;
    m_counts.moves += m_chosen.size();
    // Levels never read each other, so only one level's writes have to wait for all its reads.
    uint32_t levels = 0;
    for (const uint32_t node : m_chosen)
    {
        levels |= m_state.GetEnabledLevels(node);
        EndTurn(node);
    }
    for (uint32_t level = 0; levels >> level != 0; ++level)
    {
        m_writes.clear();
        for (const uint32_t node : m_chosen)
        {
            if ((m_state.GetEnabledLevels(node) >> level & 1) != 0)
            {
                const Move& move = ChooseMove(m_state.ListMoves(node, level));
                ++m_counts.firings[move.guard];
                m_writes.emplace_back(node, move.next);
            }
        }
        for (const auto& [node, next] : m_writes)
        {
            m_state.Write(node, level, next);
        }
    }
    TrackEnabled();
    return m_chosen;
}

} // namespace ns3::ft
