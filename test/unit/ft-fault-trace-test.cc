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

TEST(FaultTrace, NamesTheEventAndTheCause)
{
    const std::string first = "[" + Event("a", 1, "start") + ",";
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"[]", "t: the trace has no events"},
             {"{}", "t: not a fault trace"},
             {"[1]", "t: not a fault trace"},
             {"[{\"x\":" + std::string(1000, '['), "t: not a fault trace"},
             {first + "\n", "t: the JSON is damaged or cut off: parse error at line 2"},
             {first + "{\"event_time\":1e999}]", "t: the JSON is damaged"},
             {first + "{}]", "t: event 2: there is no event_type"},
             {first + Event("a", 1, "x") + "]", "t: event 2: the event_type 'fault_x'"},
             {first + Event("a", -1, "end") + "]", "t: event 2: event_time: '-1' is a negative"},
             {first + Event("a", 0.5, "end") + "]", "t: event 2: ends a fault of 'a', which has"}})
    {
        EXPECT_THAT([&text = text] { FaultTrace::Parse(text, "t"); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    }
}

} // namespace

} // namespace ns3::ft
