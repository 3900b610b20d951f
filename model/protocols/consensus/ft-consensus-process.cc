// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-process.h"

namespace ns3::ft
{

ConsensusProcess::ConsensusProcess(SequenceCore::Setup setup,
                                   const LinkPolicy& policy,
                                   ConsensusObserver& observer,
                                   HostGroup members)
    : ReliableProcess(policy, std::move(members)),
      m_observer(observer),
      m_sequence(std::move(setup), *this)
{
}

void
ConsensusProcess::Propose(const std::string& value)
{
    m_sequence.Propose(value);
    Publish();
}

const SequenceCore&
ConsensusProcess::GetSequence() const
{
    return m_sequence;
}

void
ConsensusProcess::Publish()
{
    // A callback that proposes comes back here, and must not deepen the stack for each instance.
    if (std::exchange(m_publishing, true))
    {
        return;
    }
    for (auto decision = m_sequence.TakeDecision(); decision && GetEnvironment().IsUp();
         decision = m_sequence.TakeDecision())
    {
        m_observer.OnDecide(*decision);
    }
    m_publishing = false;
}

void
ConsensusProcess::OnMessage(HostId from, std::string_view message)
{
    m_observer.OnReceive(from, message);
    m_sequence.Receive(GetMembers().RankOf(from), message);
    Publish();
}

void
ConsensusProcess::OnReturn(HostId host, Incarnation incarnation)
{
    m_sequence.OnReturn(GetMembers().RankOf(host), incarnation);
    Publish();
}

void
ConsensusProcess::OnSuspicion(HostId /*host*/)
{
    m_sequence.OnSuspicion();
    Publish();
}

void
ConsensusProcess::Send(uint32_t rank, const Payload& message)
{
    m_observer.OnSend(GetMembers()[rank], *message);
    SendShared(GetMembers()[rank], message);
}

bool
ConsensusProcess::IsSuspected(uint32_t rank, Incarnation incarnation) const
{
    return GetCore().IsSuspected(GetMembers()[rank], incarnation);
}

bool
ConsensusProcess::HasGivenUp(uint32_t rank) const
{
    return GetCore().HasGivenUp(GetMembers()[rank]);
}

Nanos
ConsensusProcess::GetRoundTrip(uint32_t rank) const
{
    return GetCore().GetRoundTrip(GetMembers()[rank]);
}

void
ConsensusProcess::HearOf(uint32_t rank, Incarnation incarnation)
{
    LearnOf(GetMembers()[rank], incarnation);
}

void
ConsensusProcess::OnStep(uint64_t instance, const ConsensusMessage& message)
{
    m_observer.OnStep(instance, message);
}

void
ConsensusProcess::OnSkip(uint64_t instance, uint32_t rank, Incarnation incarnation)
{
    m_observer.OnSkip(instance, GetMembers()[rank], incarnation);
}

} // namespace ns3::ft
