// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FOLLOW_CHOICE_H
#define FT_FOLLOW_CHOICE_H

#include "ns3/ft-election-rule.h"

namespace ns3::ft
{

/** Which neighbour a node follows, where several would do. */
enum class FollowChoice : uint8_t
{
    BEST,   //!< the largest max, then the least dist, then the least id
    RANDOM, //!< as in the paper
    WORST,
};

/** Makes a FollowChoice, under a daemon and in an agent alike. */
class Follower
{
  public:
    /** Only a random choice draws numbers. */
    explicit Follower(FollowChoice choice = FollowChoice::BEST, Draw draw = {});

    /** One of the moves by a guard. The list is in the order of guards, and has such a move. */
    const Move& ChooseMove(const std::vector<Move>& moves, uint32_t guard) const;
    /** Whether a node would rather have a neighbour as its parent. The answer never changes. */
    bool Prefers(ElectionId self, ElectionId neighbour, std::optional<ElectionId> parent) const;

  private:
    FollowChoice m_choice;
    Draw m_draw;
    uint32_t m_salt;
};

} // namespace ns3::ft

#endif // FT_FOLLOW_CHOICE_H
