// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-trace.h"

#include "ns3/ft-json-records.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <map>
#include <tuple>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

constexpr Nanos DAY = 24h;
constexpr const char* FORMATS = "; a trace is a table with the columns server, start and end, or a "
                                "JSON list of events with node_id, event_time and event_type";

struct Event
{
    Nanos time;
    bool ends;
    std::string server;
    std::size_t line = 0;
};

std::vector<Event>
ReadEvents(std::string_view text, const std::string& fileName)
{
    std::vector<Event> events;
    const auto add = [&](const std::string& list, std::size_t line, Fields& fields) {
        const std::string type = Lower(TakeField(fields, "event_type"));
        const std::string server = FoldName(TakeField(fields, "node_id"));
        const std::string days = TakeField(fields, "event_time");
        if (!list.empty() || server.empty() || !IsOneOf(type, "fault_start fault_end"))
        {
            Refuse("this is no fault_start or fault_end of a node", FORMATS);
        }
        const Nanos time = At("event_time", [&] { return ParseTime(days, DAY); });
        events.push_back({time, type == "fault_end", server, line});
    };
    ReadJsonRecords(text, fileName, add);
    return events;
}

/** A time from the trace's start, or from 1970: a date, or a count that is past any other time. */
Nanos
ParseMoment(const std::string& text)
{
    std::tm date{};
    const char* rest = strptime(text.c_str(), text.find('/') == 4 ? "%Y/%m/%d" : "%Y-%m-%d", &date);
    char* end = nullptr;
    double seconds = 0;
    if (rest == nullptr)
    {
        seconds = std::strtod(text.c_str(), &end);
        seconds *= IsTimeUnit(Trim(end)) ? ParseTime(Concat('1', end)) / 1.0s : 1;
        if (!(seconds > LONGEST_TIME / 1s) &&
            (*end == '\0' || *end == ':' || IsTimeUnit(Trim(end))))
        {
            return ParseTime(text);
        }
    }
    else
    {
        const auto take = [&](const char* format) {
            const char* next = strptime(rest, format, &date);
            return next != nullptr && (rest = next) != nullptr;
        };
        if ((take("T%H:%M") || take(" %H:%M")) && *rest == ':')
        {
            rest = std::from_chars(rest + 1,
                                   text.data() + text.size(),
                                   seconds,
                                   std::chars_format::fixed)
                       .ptr;
        }
        take(" %z") || take(" UTC");
        const int day = date.tm_mday;
        const auto offset = date.tm_gmtoff;
        const bool isExact = seconds >= 0 && seconds < 61;
        seconds += static_cast<double>(timegm(&date) - offset);
        seconds = isExact && date.tm_mday == day && *rest == '\0' ? seconds : 0;
    }
    if (!(seconds > LONGEST_TIME / 1s && seconds < 9e9) ||
        (end != nullptr && *end != '\0' && !IsTimeUnit(Trim(end))))
    {
        Refuse(Quote(text) + " is not a time such as 90s, 2024-03-01 12:00:00, or seconds since "
                             "1970; name any other unit in the heading");
    }
    return std::chrono::microseconds(std::llround(seconds * 1e6));
}

/** Reads a row for each outage, or the Failure Trace Archive's, which also has the times up. */
std::vector<Event>
ReadOutages(std::string_view text, const std::string& fileName)
{
    const TableColumns columns{
        {"server serverid nodeid node host hostname hostid machine machineid nodename servername",
         "start starttime eventstarttime start(utc) started startedat begin down downat from"},
        {"end endtime eventstoptime eventendtime end(utc) ended endedat stop stoptime up upat to",
         "duration length",
         "eventstarttime eventbegintime",
         "eventtype eventkind"},
        1,
        false,
        FORMATS};
    std::vector<Event> events;
    bool mayBeSerials = true;
    const auto add = [&](const std::string& /*place*/, const std::vector<std::string>& cells) {
        const Nanos start = At("start", [&] { return ParseMoment(cells[1]); });
        const Nanos end = At("end", [&] {
            return !IsBlank(cells[2])   ? ParseMoment(cells[2])
                   : !IsBlank(cells[3]) ? start + std::min(ParseTime(cells[3]), NEVER - start - 1ns)
                                        : NEVER;
        });
        const bool isArchive = !cells[4].empty() && !cells[5].empty();
        if (end < start || (isArchive && !IsOneOf(cells[5], "0 1")))
        {
            Refuse(end < start ? "the outage ends before it starts"
                               : "the event_type is not 0 or 1");
        }
        const std::string server = FoldName(cells[0]);
        // Spreadsheets count dates in days since 1900.
        const bool isBare = IsWholeNumber(cells[1].substr(cells[1].size() - 1));
        mayBeSerials = mayBeSerials && isBare && start > 36'500s && start < 55'000s;
        if (IsOneOf(server, "total sum"))
        {
            Refuse(Quote(cells[0]), " may be a server or the sum of the rows; remove or rename it");
        }
        if (isArchive && cells[5] == "1")
        {
            return;
        }
        events.push_back({start, false, server});
        if (end != NEVER)
        {
            events.push_back({end, true, server});
        }
    };
    ReadTable(text, fileName, columns, add);
    if (!events.empty() && mayBeSerials)
    {
        Refuse(fileName + ": the times may be seconds or a spreadsheet's dates; head them as start "
                          "(s) or start (d), and likewise the end");
    }
    if (!events.empty() && std::ranges::none_of(events, std::mem_fn(&Event::ends)))
    {
        Refuse(fileName, ": no outage has an end or a duration", FORMATS);
    }
    return events;
}

Nanos
AtScale(Nanos time, const Time& day)
{
    if (!day.IsStrictlyPositive())
    {
        Refuse("a day of the trace must last more than 0");
    }
    const long double scaled =
        static_cast<long double>(time.count()) / DAY.count() * ToNanos(day).count();
    if (scaled > LONGEST_TIME.count())
    {
        Refuse("at this scale the trace is past the limit of 20 years");
    }
    return Nanos(std::llround(scaled));
}

} // namespace

FaultTrace
FaultTrace::Load(const std::string& path)
{
    std::error_code unreadable;
    const std::string file = std::filesystem::is_directory(path, unreadable)
                                 ? (std::filesystem::path(path) / "fault_trace.json").string()
                                 : path;
    return Parse(ReadTextFile(file, FORMATS), file);
}

FaultTrace
FaultTrace::Parse(std::string_view text, const std::string& fileName)
{
    const std::size_t first = std::min(text.find_first_not_of(" \t\r\n"), text.size());
    const bool isJson = text.substr(first).starts_with("[") || text.substr(first).starts_with("{");
    std::vector<Event> events = (isJson ? ReadEvents : ReadOutages)(text, fileName);
    if (events.empty())
    {
        Refuse(fileName, ": the trace has no events", FORMATS);
    }
    // Starts come first at each instant, so that a fault of no length needs no order in the file.
    std::ranges::sort(events, [](const Event& a, const Event& b) {
        return std::tie(a.time, a.ends, a.server, a.line) <
               std::tie(b.time, b.ends, b.server, b.line);
    });

    struct Server
    {
        uint32_t position = 0;
        std::size_t openFaults = 0;
        std::size_t outage = 0;
    };

    FaultTrace trace;
    trace.m_fileName = fileName;
    // A trace with dates starts at midnight on its first day.
    const Nanos origin = events[0].time > LONGEST_TIME ? events[0].time / DAY * DAY : 0s;
    trace.m_end = events.back().time - origin;
    if (trace.m_end > LONGEST_TIME)
    {
        Refuse(fileName, ": the trace is past the limit of 20 years; does it mix dates and times?");
    }
    std::map<std::string, Server> servers;
    for (const Event& event : events)
    {
        servers.try_emplace(event.server);
    }
    for (auto& [id, server] : servers)
    {
        server.position = trace.m_servers.size();
        trace.m_servers.push_back(id);
    }
    for (const Event& event : events)
    {
        Server& server = servers[event.server];
        if (!event.ends)
        {
            ++trace.m_faults;
            if (server.openFaults++ == 0)
            {
                server.outage = trace.m_outages.size();
                trace.m_outages.push_back({server.position, event.time - origin});
            }
        }
        else if (server.openFaults == 0)
        {
            RefuseAt(fileName,
                     event.line,
                     Quote(event.server),
                     " has no fault that could end here");
        }
        else if (--server.openFaults == 0)
        {
            trace.m_outages[server.outage].end = event.time - origin;
        }
    }
    return trace;
}

const std::vector<std::string>&
FaultTrace::GetServers() const
{
    return m_servers;
}

uint32_t
FaultTrace::GetHost(uint32_t server, uint32_t hosts) const
{
    if (hosts < m_servers.size())
    {
        const std::size_t count = m_servers.size();
        Refuse(m_fileName, ": ", count, " servers fail, and there are only ", hosts, " hosts");
    }
    return uint64_t{server} * hosts / m_servers.size();
}

FaultSchedule
FaultTrace::ToSchedule(uint32_t hosts, const Time& day) const
{
    FaultSchedule schedule;
    for (const Outage& outage : m_outages)
    {
        const uint32_t host = GetHost(outage.server, hosts);
        schedule.Add({AtScale(outage.start, day), Action::CRASH, host});
        if (outage.end)
        {
            schedule.Add({AtScale(*outage.end, day), Action::RECOVER, host});
        }
    }
    return schedule;
}

Time
FaultTrace::GetEnd(const Time& day) const
{
    return ToTime(AtScale(m_end, day));
}

std::ostream&
operator<<(std::ostream& stream, const FaultTrace& trace)
{
    const auto instant = std::ranges::count_if(trace.m_outages, [](const auto& outage) {
        return outage.end == outage.start;
    });
    return stream << CountOf(trace.m_faults, "fault", "faults") << " of "
                  << CountOf(trace.m_servers.size(), "server", "servers") << " in "
                  << Concat(trace.m_end / (1.0 * DAY))
                  << " days: " << CountOf(trace.m_outages.size(), "outage", "outages") << ", "
                  << instant << " of no length";
}

} // namespace ns3::ft
