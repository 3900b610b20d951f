// SPDX-License-Identifier: GPL-2.0-only

#include "ft-message-recorder.h"

#include "ns3/ft-sequence-core.h"

namespace ns3::ft
{

MessageRecorder::MessageRecorder(uint64_t instance, Ptr<const ConsensusAlgorithm> algorithm)
    : m_instance(instance),
      m_algorithm(algorithm)
{
}

void
MessageRecorder::OnReached(uint64_t instance)
{
    m_reached = std::max(m_reached, instance);
}

void
MessageRecorder::OnMessage(Nanos now,
                           bool received,
                           HostId sender,
                           HostId receiver,
                           std::string_view message)
{
    if (m_reached < m_instance)
    {
        return;
    }
    const auto heading = SequenceCore::ReadHeading(message);
    if (!heading || (heading->isOutcome && heading->subject != m_instance))
    {
        return;
    }
    if (heading->slot > m_slot && m_reached == m_instance)
    {
        m_slot = heading->slot;
        m_sightings.clear();
        m_truncated = false;
    }
    if (heading->slot != m_slot)
    {
        return;
    }
    m_truncated = m_sightings.size() == MOST_SIGHTINGS;
    if (!m_truncated)
    {
        const bool decides = heading->isOutcome;
        m_sightings.push_back({now,
                               received,
                               sender,
                               receiver,
                               decides ? "decision" : m_algorithm->NameKind(heading->subject),
                               decides ? std::nullopt : std::optional(heading->round)});
    }
}

void
MessageRecorder::AddTo(Report& report) const
{
    report.messages = m_sightings;
    report.facts.push_back({"/messages/instance", static_cast<int64_t>(m_instance)});
    report.facts.push_back({"/messages/truncated", m_truncated});
}

} // namespace ns3::ft
