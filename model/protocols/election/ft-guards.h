// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GUARDS_H
#define FT_GUARDS_H

#include "ns3/ft-election-rule.h"

namespace ns3::ft
{

/**
 * Guards G0 to G6 of Pandit and Dhamdhere's "Self-stabilizing maxima finding on general graphs".
 *
 * The printed form has two errors: G6 can never fire, and a negative dist is never corrected.
 */
class Guards : public ElectionRule
{
  public:
    /** Which text to follow. */
    enum Form : uint8_t
    {
        REPAIRED,
        PRINTED,
    };

    /** The guards, as GetEnabled numbers its bits. */
    enum Name : uint8_t
    {
        G0,
        G1,
        G2,
        G3,
        G4,
        G5,
        G6,
    };

    /** For at most @p n nodes. */
    explicit Guards(uint32_t n, Form form = REPAIRED);

    Relations Relate(uint32_t level, const Estimate& i, const Estimate& j) const override;
    uint32_t GetEnabled(uint32_t level, Rank id, const Estimate& i, Relations some) const override;
    void ListMoves(uint32_t level,
                   Rank id,
                   const Estimate& i,
                   const std::vector<Estimate>& neighbours,
                   std::vector<Move>& moves) const override;
    std::vector<std::string> GetGuardNames() const override;

  private:
    int32_t m_n;
    bool m_repaired;
};

} // namespace ns3::ft

#endif // FT_GUARDS_H
