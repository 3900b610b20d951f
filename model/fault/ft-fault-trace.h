// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_TRACE_H
#define FT_FAULT_TRACE_H

#include "ns3/ft-fault-schedule.h"

#include <optional>
#include <ostream>

namespace ns3::ft
{

/**
 * The recorded faults of a cluster's servers: a table of outages with server, start and end, or
 * the JSON of InfiniteHBD-Trace, whose events have a node_id, an event_time and an event_type.
 */
class FaultTrace
{
  public:
    /** A time in which a server has at least one fault. */
    struct Outage
    {
        uint32_t server = 0; //!< its position among the sorted ids
        Nanos start{};
        std::optional<Nanos> end{}; //!< empty if the trace ends first
    };

    /** Reads a file, or fault_trace.json in a folder. Throws an InputError on bad input. */
    static FaultTrace Load(const std::string& path);
    /** Parses the text of such a file, whose events may have any order. The name is for messages.
     */
    static FaultTrace Parse(std::string_view text, const std::string& fileName);

    /** The ids of the servers that fail, in lower case and sorted. */
    const std::vector<std::string>& GetServers() const;

    /** The host that plays a server. The servers are spread evenly, and other hosts never fail. */
    uint32_t GetHost(uint32_t server, uint32_t hosts) const;
    /** A crash and a recovery for each outage. Each day of the trace lasts @p day. */
    FaultSchedule ToSchedule(uint32_t hosts, const Time& day) const;
    /** When the last event happens, at that scale. */
    Time GetEnd(const Time& day) const;

    /** One line that counts the faults, the servers and the outages. */
    friend std::ostream& operator<<(std::ostream& stream, const FaultTrace& trace);

  private:
    std::string m_fileName;
    std::vector<std::string> m_servers;
    std::vector<Outage> m_outages;
    std::size_t m_faults = 0;
    Nanos m_end{};
};

} // namespace ns3::ft

#endif // FT_FAULT_TRACE_H
