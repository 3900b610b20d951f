// SPDX-License-Identifier: GPL-2.0-only

#include "ft-message-recorder.h"

#include "ns3/ft-csv-file.h"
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
    const auto heading = SequenceCore::ReadHeading(message);
    if (!heading)
    {
        return;
    }
    const auto& [slot, isOutcome, subject, round, stamp, value] = *heading;
    m_recent.push_back({now, slot, subject, sender, receiver, round, received, isOutcome});
    if (m_recent.size() > 2 * MOST_SIGHTINGS)
    {
        m_recent.pop_front();
    }
    if (m_reached < m_instance || (isOutcome && subject != m_instance))
    {
        return;
    }
    if (slot > m_slot && m_reached == m_instance)
    {
        m_slot = slot;
        m_sightings.clear();
        m_truncated = false;
    }
    Keep(m_recent.back());
}

void
MessageRecorder::Keep(const Sighting& sighting)
{
    if (sighting.slot != m_slot)
    {
        return;
    }
    if (m_sightings.size() < MOST_SIGHTINGS)
    {
        m_sightings.push_back(sighting);
    }
    else
    {
        m_truncated = true;
    }
}

void
MessageRecorder::TurnTo(uint64_t instance, Nanos start)
{
    // A host relays an outcome before it decides, so the last such relay names the slot.
    const auto relay = std::find_if(m_recent.rbegin(), m_recent.rend(), [&](const auto& sighting) {
        return sighting.isOutcome && sighting.subject == instance;
    });
    m_instance = instance;
    m_slot = relay != m_recent.rend() ? relay->slot : UINT64_MAX;
    m_sightings.clear();
    m_truncated = m_recent.size() == 2 * MOST_SIGHTINGS && m_recent.front().time >= start;
    for (const Sighting& sighting : m_recent)
    {
        Keep(sighting);
    }
}

uint64_t
MessageRecorder::GetInstance() const
{
    return m_instance;
}

void
MessageRecorder::Write(const std::string& path) const
{
    CsvFile file(path, "time_ns,event,sender,receiver,kind,round");
    for (const Sighting& seen : m_sightings)
    {
        file.WriteRow(seen.time,
                      seen.received ? "receive" : "send",
                      uint32_t{seen.sender},
                      uint32_t{seen.receiver},
                      seen.isOutcome ? "decision" : m_algorithm->NameKind(seen.subject),
                      seen.isOutcome ? std::nullopt : std::optional(seen.round));
    }
    file.Close();
}

void
MessageRecorder::AddTo(Summary& report) const
{
    report.facts.push_back({"/messages/instance", static_cast<int64_t>(m_instance)});
    report.facts.push_back({"/messages/truncated", m_truncated});
}

} // namespace ns3::ft
