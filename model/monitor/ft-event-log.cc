// SPDX-License-Identifier: GPL-2.0-only

#include "ft-event-log.h"

#include "ns3/ft-error.h"

#include <array>
#include <charconv>
#include <iomanip>
#include <utility>

namespace ns3::ft
{

EventLog::EventLog(const std::string& path)
    : m_path(path),
      m_file(path, std::ios::binary),
      m_buffer("time_ns,node,event,subject,value\n")
{
    if (!m_file)
    {
        Refuse(path, ": cannot be written");
    }
}

void
EventLog::Append(uint64_t number)
{
    std::array<char, 20> digits{};
    m_buffer.append(digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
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
    constexpr std::size_t BLOCK = 1 << 16;
    Append(time.count());
    m_buffer += ',';
    Append(node);
    m_buffer.append(1, ',').append(event).append(1, ',');
    if (subject)
    {
        Append(*subject);
    }
    m_buffer += ',';
    if (value.find_first_of(",\"\r\n") == std::string_view::npos)
    {
        m_buffer += value;
    }
    else
    {
        m_buffer += Concat(std::quoted(value, '"', '"'));
    }
    m_buffer += '\n';
    if (m_buffer.size() >= BLOCK)
    {
        Flush();
    }
}

void
EventLog::Flush()
{
    m_file << m_buffer;
    m_buffer.clear();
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
    Flush();
    m_file.close();
    if (!m_file)
    {
        Refuse(m_path, ": could not be written in full; is the disk full?");
    }
}

} // namespace ns3::ft
