// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DECISION_LOG_H
#define FT_DECISION_LOG_H

#include "ns3/ft-decree.h"

#include <map>

namespace ns3::ft
{

/** The end of a slot. */
struct Outcome
{
    uint64_t slot = 0;
    uint64_t instance = 0; //!< that it decides; for a decree without a value, the next one
    uint32_t rounds = 0;
    Decree decree;
};

/** The outcomes that a host has yet to act on, and those that another host may still lack. */
class DecisionLog
{
  public:
    /** Does nothing if it has an outcome of that slot. */
    void Add(Outcome&& outcome)
    {
        const uint64_t slot = outcome.slot;
        m_outcomes.try_emplace(slot, std::move(outcome));
    }

    /** Null if it has none of that slot. */
    const Outcome* Find(uint64_t slot) const
    {
        const auto found = m_outcomes.find(slot);
        return found != m_outcomes.end() ? &found->second : nullptr;
    }

    /** The last outcome with a value that it has, up to and including a slot; or null. */
    const Outcome* FindLastValue(uint64_t slot) const;
    /** Whether it has all that a host must keep once it has concluded this outcome. */
    bool IsCompleteUpTo(const Outcome& outcome) const;
    /** Drops what no host needs once this outcome is concluded, which leaves the last value. */
    void Trim(const Outcome& outcome);

    /** Visits in order those that it has of the slots from @p first up to, but not, @p end. */
    template <typename Visitor>
    void Visit(uint64_t first, uint64_t end, const Visitor& visit) const
    {
        for (auto i = m_outcomes.lower_bound(first); i != m_outcomes.end() && i->first < end; ++i)
        {
            visit(i->second);
        }
    }

    std::size_t GetSize() const
    {
        return m_outcomes.size();
    }

  private:
    std::map<uint64_t, Outcome> m_outcomes;
};

} // namespace ns3::ft

#endif // FT_DECISION_LOG_H
