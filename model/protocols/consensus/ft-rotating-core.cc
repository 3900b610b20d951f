// SPDX-License-Identifier: GPL-2.0-only

#include "ft-rotating-core.h"

namespace ns3::ft
{

void
RotatingCore::Propose(std::string value, ConsensusContext& /*context*/)
{
    m_estimate = std::move(value);
}

void
RotatingCore::Receive(ProcessId from, ConsensusMessage message, ConsensusContext& /*context*/)
{
    if (from >= m_round)
    {
        m_heard.emplace(from, std::move(message.value));
    }
}

void
RotatingCore::Advance(ConsensusContext& context)
{
    for (; m_round < context.GetSize(); ++m_round)
    {
        if (m_round == context.GetSelf())
        {
            context.SendToAll({0, m_round, 0, m_estimate});
        }
        else if (auto heard = m_heard.extract(m_round))
        {
            m_estimate = std::move(heard.mapped());
        }
        else if (!context.IsSuspected(m_round))
        {
            return;
        }
    }
    context.Decide(m_estimate, m_round);
}

bool
RotatingCore::operator<(const RotatingCore& other) const
{
    return std::tie(m_round, m_estimate, m_heard) <
           std::tie(other.m_round, other.m_estimate, other.m_heard);
}

} // namespace ns3::ft
