// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-fault-trace.h"

#include <gmock/gmock.h>

#include <map>

namespace ns3::ft
{

namespace
{

std::string
Event(const char* server, double day, const char* type)
{
    return Concat(R"({"node_id":")",
                  server,
                  R"(","event_time":)",
                  day,
                  R"(,"event_type":"fault_)",
                  type,
                  "\"}");
}

TEST(FaultTrace, DoesNotDependOnTheOrderOfEvents)
{
    std::vector<std::string> events = {Event("b", 1, "start"),
                                       Event("b", 2, "start"),
                                       Event("B ", 3, "END"),
                                       Event("b", 4, "end"),
                                       Event("a", 2, "start"),
                                       Event("a", 2, "end")};
    std::sort(events.begin(), events.end());
    do
    {
        std::string text;
        for (const std::string& event : events)
        {
            text += (text.empty() ? "[" : ",") + event;
        }
        const FaultSchedule schedule =
            FaultTrace::Parse(text + "]", "t").ToSchedule(10, NanoSeconds(10));
        std::string faults;
        for (const Fault& fault : schedule.GetFaults())
        {
            faults +=
                Concat(fault.time.count(), ' ', GetName(fault.action), ' ', fault.target, ';');
        }
        ASSERT_EQ(faults, "10 crash 5;40 recover 5;20 crash 0;20 recover 0;") << text;
    } while (std::next_permutation(events.begin(), events.end()));
}

TEST(FaultTrace, ReadsTablesOfOutages)
{
    for (const char* text :
         {"server,start,end\nb,3600,7200\na,5400,\nB,4000,5000\n",
          "Outages\r\nEnd (h);Host;Start (h)\r\n2;b;1\r\n-;a;1,5\r\n",
          "node\tdown\tduration\nb\t1h\t60min\na\t1:30:00\n",
          "machine,start_time,end_time\nb,2024-03-01 01:00,2024-03-01T02:00:00Z\n"
          "a,2024-03-01T03:30:00.000+02:00,\n",
          "server,start (d),end (d)\nb,45352.0416667,45352.0833333\na,45352.0625,\n",
          "server,start_ms,end_ms\nb,1709254800000,1709258400000\na,1709256600000,NULL\n",
          "# event_id node_id event_type event_start_time event_stop_time\n"
          "0\tb\t1\t1709251200\t1709254800\n1\tb\t0\t1709254800\t1709258400\n"
          "0\ta\t0\t1709256600\tNULL\n"})
    {
        const FaultSchedule schedule = FaultTrace::Parse(text, "t").ToSchedule(2, NanoSeconds(48));
        std::string faults;
        for (const Fault& fault : schedule.GetFaults())
        {
            faults +=
                Concat(fault.time.count(), ' ', GetName(fault.action), ' ', fault.target, ';');
        }
        EXPECT_EQ(faults, "2 crash 1;4 recover 1;3 crash 0;") << text;
    }
}

TEST(FaultTrace, NamesTheEventAndTheCause)
{
    const std::string first = "[" + Event("a", 1, "start") + ",";
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"[]", "t: the trace has no events"},
             {"{}", "t: the trace has no events; a trace is a table"},
             {"[1]", "t:1: this is no fault_start or fault_end"},
             {"[{\"x\":" + std::string(1000, '['), "t:1: the JSON is past the limit"},
             {first + "\n", "t: the JSON is damaged or cut off: parse error at line 2"},
             {first + "{\"event_time\":1e999}]", "t: the JSON is damaged"},
             {first + "\n{}]", "t:2: this is no fault_start"},
             {first + Event("a", 1, "x") + "]", "t:1: this is no fault_start"},
             {first + Event("a", -1, "end") + "]", "t:1: event_time: '-1' is a negative"},
             {first + "\n" + Event("a", 0.5, "end") + "]", "t:2: 'a' has no fault that could end"},
             {"a,1,2\n", "t:1: no header row with the columns server, start; a trace is"},
             {"host,start,fixed\na,1,2\n", "t: no outage has an end or a duration"},
             {"host,start,end\na,45352.04,45352.1\n", "seconds or a spreadsheet's dates"},
             {"host,start,end\na,1,2\nTotal,1,2\n", "t:3: 'Total' may be a server"},
             {"host,start,end\na,5,2\n", "t:2: the outage ends before it starts"},
             {"host,start,end\na,01/02/2024,\n", "t:2: start: '01/02/2024' is not a time such as"},
             {"host,start,end\na,2024-02-30,\n", "t:2: start: '2024-02-30' is not a time"},
             {"host,start,end\na,2024-02-03 04:05 PM,\n", "t:2: start: "},
             {"host,start,end\na,1700000000000,\n", "name any other unit in the heading"},
             {"host,start,end\na,5,2024-01-01\n", "does it mix dates and times?"}})
    {
        EXPECT_THAT([&text = text] { FaultTrace::Parse(text, "t"); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    }
}

} // namespace

} // namespace ns3::ft
