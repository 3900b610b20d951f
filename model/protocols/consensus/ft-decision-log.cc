// SPDX-License-Identifier: GPL-2.0-only

#include "ft-decision-log.h"

#include <algorithm>

namespace ns3::ft
{

const Outcome*
DecisionLog::FindLastValue(uint64_t slot) const
{
    const auto found = std::find_if(std::make_reverse_iterator(m_outcomes.upper_bound(slot)),
                                    m_outcomes.rend(),
                                    [](const auto& entry) { return entry.second.decree.value; });
    return found != m_outcomes.rend() ? &found->second : nullptr;
}

bool
DecisionLog::IsCompleteUpTo(const Outcome& outcome) const
{
    for (uint64_t slot = outcome.slot; slot > outcome.decree.oldestNeeded; --slot)
    {
        if (Find(slot - 1) == nullptr)
        {
            return false;
        }
    }
    const Outcome* last = FindLastValue(outcome.slot);
    return outcome.decree.value || outcome.instance == (last != nullptr ? last->instance + 1 : 0);
}

void
DecisionLog::Trim(const Outcome& outcome)
{
    const Outcome* last = FindLastValue(outcome.slot);
    const uint64_t oldest = std::min(outcome.decree.oldestNeeded, outcome.slot);
    for (auto i = m_outcomes.begin(); i->first < oldest;)
    {
        i = &i->second == last ? std::next(i) : m_outcomes.erase(i);
    }
}

} // namespace ns3::ft
