// SPDX-License-Identifier: GPL-2.0-only

#include "ft-inquiries.h"

#include <algorithm>

namespace ns3::ft
{

void
Inquiries::Add(const Entry& entry, Nanos due)
{
    for (Question& question : m_questions)
    {
        if (question.entry.host == entry.host)
        {
            question.entry.status = std::max(question.entry.status, entry.status);
            return;
        }
    }
    m_questions.push_back({entry, due});
}

std::vector<Envelope>
Inquiries::Poll(HostId self,
                const View& view,
                const Roster& roster,
                const FederationPolicy& policy,
                Nanos now)
{
    const auto isAnswered = [&](const Question& question) {
        return !(view.Get(question.entry.host) < question.entry.status);
    };
    std::erase_if(m_questions, isAnswered);
    std::vector<Envelope> datagrams;
    for (auto& [entry, due, attempt] : m_questions)
    {
        if (due > now)
        {
            continue;
        }
        for (const HostId contact :
             policy.GetContacts(roster.GetNeighbours(entry.host), view, attempt))
        {
            datagrams.push_back({contact, {self, 0, WanMessage::INQUIRY, 0, {entry}}});
        }
        due = now + policy.GetPatience(attempt++);
    }
    return datagrams;
}

Nanos
Inquiries::GetNextWake() const
{
    Nanos wake = NEVER;
    for (const Question& question : m_questions)
    {
        wake = std::min(wake, question.due);
    }
    return wake;
}

} // namespace ns3::ft
