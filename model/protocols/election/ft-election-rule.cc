// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-rule.h"

#include "ns3/ft-doubling.h"
#include "ns3/ft-error.h"
#include "ns3/ft-guards.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

ElectionRule::ElectionRule(std::vector<Level> levels)
    : m_levels(std::move(levels))
{
}

std::shared_ptr<const ElectionRule>
ElectionRule::Create(const std::string& name, uint32_t n)
{
    if (n == 0 || n > MAX_NODES)
    {
        Refuse("the bound N on the number of nodes must be from 1 to ", MAX_NODES);
    }
    const std::string word = Lower(name);
    if (word == "guards" || word == "printed")
    {
        return std::make_shared<Guards>(n, word == "guards" ? Guards::REPAIRED : Guards::PRINTED);
    }
    if (word != "doubling")
    {
        Refuse("unknown algorithm ", Quote(name), "; the algorithms are guards, doubling, printed");
    }
    return std::make_shared<Doubling>(n);
}

uint32_t
ElectionRule::FindOutput(const Estimate* levels) const
{
    uint32_t level = 0;
    while (!IsRipe(level, levels[level]))
    {
        ++level;
    }
    return level;
}

Estimate
ElectionRule::DrawCorrupt(uint32_t level, Rank id, const Draw& draw) const
{
    const auto any = [&] { return draw(uint64_t{1} << 32); };
    const auto number = [&](int32_t most) {
        switch (draw(8))
        {
        case 0:
            return static_cast<int32_t>(any());
        case 1:
            return draw(2) == 0 ? INT32_MAX : INT32_MIN;
        case 2:
        case 3:
            return static_cast<int32_t>(draw(5)) - 2;
        case 4:
            return most;
        default:
            return static_cast<int32_t>(draw(most + 2));
        }
    };
    Estimate estimate{id};
    if (const uint32_t kind = draw(8); kind == 0)
    {
        const ElectionId high = any();
        const ElectionId low = any();
        estimate.max = Rank(high << 32 | low, draw(2) == 0 ? id.GetValue() : any());
    }
    else if (kind > 1)
    {
        estimate.max = Rank(draw(2 * m_levels.back().bound + 4), id.GetValue());
    }
    estimate.dist = number(m_levels[level].bound);
    estimate.calm = m_levels.size() > 1 ? number(m_levels[level].fullCalm) : 0;
    return estimate;
}

} // namespace ns3::ft
