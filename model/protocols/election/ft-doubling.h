// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DOUBLING_H
#define FT_DOUBLING_H

#include "ns3/ft-election-rule.h"

namespace ns3::ft
{

/**
 * Election whose output is right in O(diameter) rounds, though no node knows the diameter.
 *
 * The levels find the maximum within B = 1, 2, 4, ... hops, so each sheds a false id in about B
 * rounds. All who share a max at a level are within 2B hops of each other. A node that sees
 * agreement for 2B + 1 hops has therefore seen its whole piece, and may output that level.
 */
class Doubling : public ElectionRule
{
  public:
    /** The guards, as GetEnabled numbers its bits. */
    enum Name : uint8_t
    {
        ADOPT, //!< max or dist changes
        CALM,  //!< only calm does
    };

    /** For at most @p n nodes. */
    explicit Doubling(uint32_t n);

    Relations Relate(uint32_t level, const Estimate& i, const Estimate& j) const override;
    uint32_t GetEnabled(uint32_t level, Rank id, const Estimate& i, Relations some) const override;
    void ListMoves(uint32_t level,
                   Rank id,
                   const Estimate& i,
                   const std::vector<Estimate>& neighbours,
                   std::vector<Move>& moves) const override;
    std::vector<std::string> GetGuardNames() const override;
};

} // namespace ns3::ft

#endif // FT_DOUBLING_H
