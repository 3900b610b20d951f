// SPDX-License-Identifier: GPL-2.0-only

#include "ft-chandra-toueg-core.h"

namespace ns3::ft
{

ChandraTouegCore::ChandraTouegCore(uint32_t quorum, bool waits)
    : m_quorum(quorum),
      m_waits(waits)
{
}

ProcessId
ChandraTouegCore::GetCoordinator(const ConsensusContext& context) const
{
    return m_round % context.GetSize();
}

void
ChandraTouegCore::Propose(std::string value, ConsensusContext& context)
{
    m_estimate.value = std::move(value);
    BeginRound(context);
}

void
ChandraTouegCore::BeginRound(ConsensusContext& context)
{
    if (GetCoordinator(context) != context.GetSelf())
    {
        context.Send(GetCoordinator(context),
                     {ESTIMATE, m_round, m_estimate.stamp, m_estimate.value});
    }
}

void
ChandraTouegCore::Receive(ProcessId /*from*/,
                          ConsensusMessage message,
                          ConsensusContext& /*context*/)
{
    if (message.round < m_round)
    {
        return;
    }
    Round& round = m_rounds[message.round];
    switch (message.kind)
    {
    case ESTIMATE:
        ++round.estimates;
        round.latest.KeepLater({std::move(message.value), message.stamp});
        break;
    case PROPOSAL:
        round.proposal = std::move(message.value);
        break;
    case ACK:
        ++round.acks;
        break;
    case NACK:
        ++round.nacks;
        break;
    default:
        round.aborted = true;
    }
}

void
ChandraTouegCore::Advance(ConsensusContext& context)
{
    while (GetCoordinator(context) == context.GetSelf() ? Coordinate(m_rounds[m_round], context)
                                                        : Follow(m_rounds[m_round], context))
    {
        m_rounds.erase(m_round++);
        BeginRound(context);
    }
}

bool
ChandraTouegCore::Coordinate(Round& round, ConsensusContext& context)
{
    // The coordinator's own estimate and its own ack count, without a message.
    if (m_estimate.stamp <= m_round)
    {
        if (round.estimates + 1 < m_quorum)
        {
            return false;
        }
        m_estimate.KeepLater(std::move(round.latest));
        m_estimate.stamp = m_round + 1;
        context.SendToAll({PROPOSAL, m_round, 0, m_estimate.value});
    }
    if (round.acks + 1 >= m_quorum)
    {
        context.Decide(m_estimate.value, m_round + 1);
        return false;
    }
    const bool failed = round.acks + round.nacks + 1 >= m_quorum;
    if (failed && m_waits)
    {
        context.SendToAll({ABORT, m_round});
    }
    return failed;
}

bool
ChandraTouegCore::Follow(const Round& round, ConsensusContext& context)
{
    const ProcessId coordinator = GetCoordinator(context);
    if (m_estimate.stamp <= m_round && round.proposal)
    {
        m_estimate = {*round.proposal, m_round + 1};
        context.Send(coordinator, {ACK, m_round});
    }
    const bool acked = m_estimate.stamp > m_round;
    if (round.aborted || (acked && !m_waits))
    {
        return true;
    }
    const bool suspected = context.IsSuspected(coordinator);
    if (suspected && !acked)
    {
        context.Send(coordinator, {NACK, m_round});
    }
    return suspected;
}

bool
ChandraTouegCore::Round::operator<(const Round& other) const
{
    const auto fields = [](const Round& round) {
        return std::tie(round.estimates,
                        round.latest,
                        round.proposal,
                        round.acks,
                        round.nacks,
                        round.aborted);
    };
    return fields(*this) < fields(other);
}

bool
ChandraTouegCore::operator<(const ChandraTouegCore& other) const
{
    return std::tie(m_round, m_estimate, m_rounds) <
           std::tie(other.m_round, other.m_estimate, other.m_rounds);
}

} // namespace ns3::ft
