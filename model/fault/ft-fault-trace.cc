// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-trace.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <tuple>

namespace ns3::ft
{

namespace
{

using Json = nlohmann::json;

constexpr Nanos DAY = std::chrono::hours(24);

struct Event
{
    Nanos time;
    bool ends;
    std::string server;
    std::size_t number; //!< in the file, from 1
};

std::string
GetField(const Json& event, const char* name)
{
    const Json field = event.value(name, Json());
    std::string text = field.is_string() ? field.get<std::string>() : field.dump();
    if (text.empty() || !(field.is_string() || field.is_number()))
    {
        Refuse("there is no ", name);
    }
    return text;
}

Event
ReadEvent(const Json& event, std::size_t number)
{
    const std::string type = GetField(event, "event_type");
    if (Lower(type) != "fault_start" && Lower(type) != "fault_end")
    {
        Refuse("the event_type ", Quote(type), " is neither fault_start nor fault_end");
    }
    const std::string days = GetField(event, "event_time");
    return {At("event_time", [&] { return ParseTime(days, DAY); }),
            Lower(type) == "fault_end",
            FoldName(GetField(event, "node_id")),
            number};
}

/** Takes each event as the parser completes it, so that no tree of the whole file is built. */
std::vector<Event>
ReadEvents(std::string_view text)
{
    using Step = Json::parse_event_t;
    constexpr int DEEPEST = 16;
    std::vector<Event> events;
    const auto take = [&](int depth, Step step, Json& parsed) {
        const bool isList = step == Step::array_start || step == Step::array_end;
        const bool isObject = step == Step::object_start || step == Step::object_end;
        if ((depth == 0 && !isList) || (depth == 1 && !isObject) || depth > DEEPEST)
        {
            Refuse("not a fault trace, which is a list of events such as "
                   R"({"node_id": "a", "event_time": 1.5, "event_type": "fault_start"})");
        }
        if (depth == 1 && step == Step::object_end)
        {
            const std::size_t number = events.size() + 1;
            events.push_back(
                At(Concat("event ", number), [&] { return ReadEvent(parsed, number); }));
            return false;
        }
        return true;
    };
    try
    {
        std::ignore = Json::parse(text, take);
    }
    catch (const Json::exception& error)
    {
        // The parser's message starts with its own code, and ends with all of the bad token.
        const std::string_view message = error.what();
        const std::string_view cause = message.substr(message.find(' ') + 1);
        Refuse("the JSON is damaged or cut off: ",
               cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200)));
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
    return Parse(ReadTextFile(file), file);
}

FaultTrace
FaultTrace::Parse(std::string_view text, const std::string& fileName)
{
    std::vector<Event> events = At(fileName, [&] { return ReadEvents(text); });
    if (events.empty())
    {
        Refuse(fileName, ": the trace has no events");
    }
    // Starts come first at each instant, so that a fault of no length needs no order in the file.
    std::sort(events.begin(), events.end(), [](const Event& a, const Event& b) {
        return std::tie(a.time, a.ends, a.server, a.number) <
               std::tie(b.time, b.ends, b.server, b.number);
    });

    struct Server
    {
        uint32_t position = 0;
        std::size_t openFaults = 0;
        std::size_t outage = 0;
    };

    FaultTrace trace;
    trace.m_fileName = fileName;
    trace.m_end = events.back().time;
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
                trace.m_outages.push_back({server.position, event.time});
            }
        }
        else if (server.openFaults == 0)
        {
            Refuse(fileName,
                   ": event ",
                   event.number,
                   ": ends a fault of ",
                   Quote(event.server),
                   ", which has none then");
        }
        else if (--server.openFaults == 0)
        {
            trace.m_outages[server.outage].end = event.time;
        }
    }
    return trace;
}

const std::vector<std::string>&
FaultTrace::GetServers() const
{
    return m_servers;
}

const std::vector<FaultTrace::Outage>&
FaultTrace::GetOutages() const
{
    return m_outages;
}

uint32_t
FaultTrace::GetHost(uint32_t server, uint32_t hosts) const
{
    if (hosts < m_servers.size())
    {
        Refuse(m_fileName,
               ": ",
               m_servers.size(),
               " servers fail, and there are only ",
               hosts,
               " hosts");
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
    const auto instant =
        std::count_if(trace.m_outages.begin(), trace.m_outages.end(), [](const auto& outage) {
            return outage.end == outage.start;
        });
    return stream << trace.m_faults << " faults of " << trace.m_servers.size() << " servers in "
                  << Concat(trace.m_end / (1.0 * DAY)) << " days: " << trace.m_outages.size()
                  << " outages, " << instant << " of no length";
}

} // namespace ns3::ft
