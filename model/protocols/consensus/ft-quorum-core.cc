// SPDX-License-Identifier: GPL-2.0-only

#include "ft-quorum-core.h"

namespace ns3::ft
{

QuorumCore::QuorumCore(uint32_t crashesBorne)
    : m_crashesBorne(crashesBorne)
{
}

void
QuorumCore::Propose(std::string value, ConsensusContext& context)
{
    m_estimate.value = std::move(value);
    m_reporters.Add(context.GetSelf());
}

void
QuorumCore::Receive(ProcessId from, ConsensusMessage message, ConsensusContext& /*context*/)
{
    if (message.kind == ESTIMATE)
    {
        m_reporters.Add(from);
        m_latestReported.KeepLater({std::move(message.value), message.stamp});
    }
    else
    {
        Echoes& echoes = m_echoes[message.round];
        echoes.value = std::move(message.value);
        echoes.senders.Add(from);
    }
}

void
QuorumCore::Adopt(std::string value, ConsensusContext& context)
{
    m_estimate = {value, m_round + 1};
    Echoes& echoes = m_echoes[m_round];
    echoes.senders.Add(context.GetSelf());
    context.SendToAll({ECHO_VALUE, m_round, 0, value});
    echoes.value = std::move(value);
}

void
QuorumCore::Advance(ConsensusContext& context)
{
    // Whoever has reported for a round adopts nothing from the rounds before it.
    while (context.IsSuspected(m_round))
    {
        if (++m_round != context.GetSelf())
        {
            context.Send(m_round, {ESTIMATE, m_round, m_estimate.stamp, m_estimate.value});
        }
    }
    if (m_estimate.stamp <= m_round)
    {
        if (const auto heard = m_echoes.find(m_round); heard != m_echoes.end())
        {
            Adopt(heard->second.value, context);
        }
        // Nothing can have been decided before the first round, so it needs no estimates.
        else if (m_round == context.GetSelf() && (m_round == 0 || m_reporters.IsComplete(context)))
        {
            m_estimate.KeepLater(m_latestReported);
            Adopt(m_estimate.value, context);
        }
    }
    for (auto& [round, echoes] : m_echoes)
    {
        if (echoes.senders.GetCount() > m_crashesBorne || echoes.senders.IsComplete(context))
        {
            return context.Decide(echoes.value, round + 1);
        }
    }
}

bool
QuorumCore::Echoes::operator<(const Echoes& other) const
{
    return std::tie(value, senders) < std::tie(other.value, other.senders);
}

bool
QuorumCore::operator<(const QuorumCore& other) const
{
    const auto fields = [](const QuorumCore& core) {
        return std::tie(core.m_round,
                        core.m_estimate,
                        core.m_echoes,
                        core.m_reporters,
                        core.m_latestReported);
    };
    return fields(*this) < fields(other);
}

} // namespace ns3::ft
