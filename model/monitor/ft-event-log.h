// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_EVENT_LOG_H
#define FT_EVENT_LOG_H

#include "ns3/ft-csv-file.h"

#include <set>

namespace ns3::ft
{

/** Writes events.csv as the events happen. */
class EventLog
{
  public:
    /** Creates the file and writes the header. */
    explicit EventLog(const std::string& path);

    /** Appends a row. */
    void Write(Nanos time,
               uint64_t node,
               std::string_view event,
               std::optional<uint64_t> subject,
               std::string_view value = {});
    /** Appends a suspicion, unless a trust at the same instant takes it back: then neither shows.
     */
    void WriteSuspicionIfItLasts(Nanos time, uint64_t observer, uint64_t subject);
    void WriteTrust(Nanos time, uint64_t observer, uint64_t subject);
    /** Throws an InputError if the file could not be written in full. */
    void Close();

  private:
    void WriteHeldSuspicions();

    CsvFile m_file;
    Nanos m_heldAt{};
    std::set<std::pair<uint64_t, uint64_t>> m_held; //!< observer and subject
};

} // namespace ns3::ft

#endif // FT_EVENT_LOG_H
