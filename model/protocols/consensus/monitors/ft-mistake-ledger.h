// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MISTAKE_LEDGER_H
#define FT_MISTAKE_LEDGER_H

#include "ns3/ft-consensus-checker.h"

#include <map>

namespace ns3::ft
{

/** The false suspicions on which a consensus algorithm has acted, to explain a disagreement. */
class MistakeLedger
{
  public:
    /** A host went on without a voter that was up. */
    struct Mistake
    {
        uint64_t instance = 0;
        HostId observer;
        HostId subject;
        Nanos suspected{};
        Nanos acted{};
    };

    /** It keeps the latest so many. */
    static constexpr std::size_t MOST_MISTAKES = 100'000;

    explicit MistakeLedger(const GroundTruth& truth);

    void OnSuspect(Nanos now, HostId observer, HostId subject, Incarnation incarnation);
    void OnSkip(Nanos now, HostId host, uint64_t instance, HostId voter, Incarnation incarnation);
    /** The last mistake in that instance, if possible one by a decider about the other. */
    std::optional<Mistake> FindCause(const ConsensusChecker::Disagreement& disagreement) const;

  private:
    const GroundTruth& m_truth;
    std::map<std::pair<HostId, HostId>, Nanos> m_suspectedAt; //!< by observer and live subject
    std::deque<Mistake> m_mistakes;
};

} // namespace ns3::ft

#endif // FT_MISTAKE_LEDGER_H
