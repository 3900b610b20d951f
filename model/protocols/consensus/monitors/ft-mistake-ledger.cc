// SPDX-License-Identifier: GPL-2.0-only

#include "ft-mistake-ledger.h"

namespace ns3::ft
{

MistakeLedger::MistakeLedger(const GroundTruth& truth)
    : m_truth(truth)
{
}

void
MistakeLedger::OnSuspect(Nanos now, HostId observer, HostId subject, Incarnation /*incarnation*/)
{
    if (m_truth.IsUp(subject))
    {
        m_suspectedAt[{observer, subject}] = now;
    }
}

void
MistakeLedger::OnSkip(Nanos now,
                      HostId host,
                      uint64_t instance,
                      HostId voter,
                      Incarnation incarnation)
{
    if (incarnation < m_truth.GetCrashes(voter).size())
    {
        return;
    }
    // A suspicion that began while the voter was down has been false since its recovery.
    const Nanos since = std::max(m_suspectedAt[{host, voter}], m_truth.GetUpSince(voter));
    m_mistakes.push_back({instance, host, voter, since, now});
    if (m_mistakes.size() > MOST_MISTAKES)
    {
        m_mistakes.pop_front();
    }
}

std::optional<MistakeLedger::Mistake>
MistakeLedger::FindCause(const ConsensusChecker::Disagreement& disagreement) const
{
    const auto decided = [&](HostId host) {
        return host == disagreement.first || host == disagreement.second;
    };
    const auto weigh = [&](const Mistake& mistake) {
        return std::pair(decided(mistake.observer), decided(mistake.subject));
    };
    std::optional<Mistake> cause;
    for (const Mistake& mistake : m_mistakes)
    {
        if (mistake.instance == disagreement.instance &&
            (!cause || weigh(mistake) >= weigh(*cause)))
        {
            cause = mistake;
        }
    }
    return cause;
}

} // namespace ns3::ft
