// SPDX-License-Identifier: GPL-2.0-only

#include "ft-event-log.h"

#include <utility>

namespace ns3::ft
{

EventLog::EventLog(const std::string& path)
    : m_file(path, "time_ns,node,event,subject,value")
{
}

void
EventLog::Write(Nanos time,
                uint64_t node,
                std::string_view event,
                std::optional<uint64_t> subject,
                std::string_view value)
{
    if (!m_held.empty() && time > m_heldAt)
    {
        WriteHeldSuspicions();
    }
    m_file.WriteRow(time, node, event, subject, value);
}

void
EventLog::WriteSuspicionIfItLasts(Nanos time, uint64_t observer, uint64_t subject)
{
    if (time > m_heldAt)
    {
        WriteHeldSuspicions();
    }
    m_heldAt = time;
    m_held.emplace(observer, subject);
}

void
EventLog::WriteTrust(Nanos time, uint64_t observer, uint64_t subject)
{
    if (time > m_heldAt || m_held.erase({observer, subject}) == 0)
    {
        Write(time, observer, "trust", subject);
    }
}

void
EventLog::WriteHeldSuspicions()
{
    for (const auto& [observer, subject] : std::exchange(m_held, {}))
    {
        Write(m_heldAt, observer, "suspect", subject);
    }
}

void
EventLog::Close()
{
    WriteHeldSuspicions();
    m_file.Close();
}

} // namespace ns3::ft
