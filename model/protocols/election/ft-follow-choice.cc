// SPDX-License-Identifier: GPL-2.0-only

#include "ft-follow-choice.h"

#include "ns3/hash.h"

#include <algorithm>

namespace ns3::ft
{

Follower::Follower(FollowChoice choice, Draw draw)
    : m_choice(choice),
      m_draw(std::move(draw)),
      m_salt(choice == FollowChoice::RANDOM ? m_draw(uint64_t{1} << 32) : 0)
{
}

const Move&
Follower::ChooseMove(const std::vector<Move>& moves, uint32_t guard) const
{
    const auto isOfGuard = [guard](const Move& move) { return move.guard == guard; };
    const auto first = std::ranges::find_if(moves, isOfGuard);
    const auto last = std::find_if_not(first, moves.end(), isOfGuard);
    if (m_choice == FollowChoice::RANDOM)
    {
        return first[last - first > 1 ? m_draw(last - first) : 0];
    }
    const auto beats = [](const Move& x, const Move& y) { return x.next.Beats(y.next); };
    return m_choice == FollowChoice::BEST ? *std::min_element(first, last, beats)
                                          : *std::max_element(first, last, beats);
}

bool
Follower::Prefers(ElectionId self, ElectionId neighbour, std::optional<ElectionId> parent) const
{
    if (!parent)
    {
        return true;
    }
    if (m_choice != FollowChoice::RANDOM)
    {
        return m_choice == FollowChoice::BEST ? neighbour < *parent : neighbour > *parent;
    }
    // A random order of the neighbours, so that the parent need not be stored and cannot flap.
    const auto place = [&](ElectionId id) {
        const std::array<uint64_t, 3> key = {m_salt, self, id};
        return std::pair(Hash32(reinterpret_cast<const char*>(key.data()), sizeof key), id);
    };
    return place(neighbour) < place(*parent);
}

} // namespace ns3::ft
