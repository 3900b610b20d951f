// SPDX-License-Identifier: GPL-2.0-only

#include "ft-event-log.h"

#include <utility>

namespace ns3::ft
{

void
EventLog::Open(const std::string& path)
{
    m_file.emplace(path, "time_ns,node,event,subject,value");
}

void
EventLog::Subscribe(Checker& checker)
{
    m_checkers.push_back(&checker);
}

void
EventLog::Publish(const Event& event)
{
    // A process may be acting on a suspicion that is held, which must then show, and show first.
    if (!m_held.empty() && (event.time > m_heldAt || event.emitted))
    {
        Flush();
    }
    if (m_file)
    {
        m_file->WriteRow(event.time, event.node, event.name, event.subject, event.value);
    }
    for (Checker* checker : m_checkers)
    {
        checker->OnEvent(event);
    }
}

void
EventLog::PublishSuspicionIfItLasts(Nanos time, uint64_t observer, uint64_t subject)
{
    if (time > m_heldAt)
    {
        Flush();
    }
    m_heldAt = time;
    m_held.emplace(observer, subject);
}

void
EventLog::PublishTrust(Nanos time, uint64_t observer, uint64_t subject)
{
    if (time > m_heldAt || m_held.erase({observer, subject}) == 0)
    {
        Publish({time, observer, "trust", subject});
    }
}

void
EventLog::Flush()
{
    for (const auto& [observer, subject] : std::exchange(m_held, {}))
    {
        Publish({m_heldAt, observer, "suspect", subject});
    }
}

void
EventLog::Close()
{
    Flush();
    if (auto file = std::exchange(m_file, std::nullopt))
    {
        file->Close();
    }
}

} // namespace ns3::ft
