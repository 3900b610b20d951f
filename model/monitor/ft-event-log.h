// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_EVENT_LOG_H
#define FT_EVENT_LOG_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace ns3::ft
{

/** Writes events.csv as the events happen. */
class EventLog
{
  public:
    /** Creates the file and writes the header. */
    explicit EventLog(const std::string& path);

    /** Appends a row. The value is quoted if it needs to be. */
    void Write(Nanos time,
               uint64_t node,
               std::string_view event,
               std::optional<uint64_t> subject,
               std::string_view value = {});
    /** Throws an InputError if the file could not be written in full. */
    void Close();

  private:
    void Append(uint64_t number);
    void Flush();

    std::string m_path;
    std::ofstream m_file;
    std::string m_buffer;
};

} // namespace ns3::ft

#endif // FT_EVENT_LOG_H
