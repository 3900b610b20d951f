// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fuzz-target.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fault-trace.h"
#include "ns3/ft-round-trips.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

const std::string FILE_NAME = "fuzzed";

/** A reader may refuse a file, but only with an InputError that names it. */
template <void (*Read)(std::string_view)>
bool
Try(std::string_view text)
{
    try
    {
        Read(text);
        return true;
    }
    catch (const InputError& error)
    {
        const std::string_view message = error.what();
        Demand(message.substr(0, FILE_NAME.size()) == FILE_NAME, "a refusal names the file");
        Demand(message.size() < 1000, "a refusal is short");
        return false;
    }
}

template <Graph (*Parse)(std::string_view, const std::string&)>
void
ReadGraph(std::string_view text)
{
    const Graph graph = Parse(text, FILE_NAME);
    std::set<std::string> ids;
    for (const Vertex& vertex : graph.GetVertices())
    {
        Demand(!vertex.id.empty() && ids.insert(vertex.id).second, "ids are unique");
    }
    for (const Edge& edge : graph.GetEdges())
    {
        Demand(edge.a < edge.b && edge.b < ids.size(), "a link joins two vertices");
        Demand(edge.delay.value_or(0s) >= 0s && edge.delay.value_or(0s) <= 24h, "delays are sane");
    }
    Demand(graph.GetLargestPiece().GetPieces().size() == 1, "the largest piece is connected");
}

void
Generate(std::string_view text)
{
    constexpr uint32_t MOST = 100;
    const auto graph =
        At(FILE_NAME, [&] { return GenerateTopology(std::string(text.substr(0, 100)), MOST); });
    if (!graph)
    {
        Refuse(FILE_NAME, ": no generator");
    }
    Demand(graph->GetVertices().size() <= MOST, "a generator keeps to the limit");
    Demand(graph->GetPieces().size() == 1, "a generated graph is connected");
}

std::string
WriteSchedule(const FaultSchedule& schedule)
{
    std::string text = "time,action,target,peer,value\n";
    for (const Fault& fault : schedule.GetFaults())
    {
        // A double holds every nanosecond only for some months.
        const auto write = [](Nanos time) {
            return FormatTimeExactly(std::min<Nanos>(time, 2400h));
        };
        const Action action = fault.action;
        const bool onLink =
            action == Action::LINK_DOWN || action == Action::LINK_UP || action == Action::LOSS;
        text += Concat(write(fault.time),
                       ',',
                       GetName(action),
                       ',',
                       fault.target,
                       ',',
                       onLink ? Concat(fault.peer) : "",
                       ',',
                       action == Action::PAUSE ? write(fault.length) : "",
                       action == Action::LOSS ? Concat(std::fixed, fault.chance) : "",
                       '\n');
    }
    return text;
}

void
ReadSchedule(std::string_view text)
{
    const FaultSchedule schedule = FaultSchedule::Parse(text, FILE_NAME);
    const std::string written = WriteSchedule(schedule);
    // These refusals name another file, and so are findings.
    Demand(WriteSchedule(FaultSchedule::Parse(written, "written")) == written, "a round trip");
    for (const Fault& fault : schedule.GetFaults())
    {
        At("checked", [&] { FaultSchedule().Add(fault); });
    }
}

void
ReadAnyTable(std::string_view text)
{
    ReadTable(text, FILE_NAME, {{"node", "value"}, {"time"}}, [](const auto&, const auto& cells) {
        Demand(cells.size() == 3 && !cells[0].empty() && !cells[1].empty(), "required cells");
    });
}

void
ReadRoundTrips(std::string_view text)
{
    const RoundTrips trips = RoundTrips::Parse(text, FILE_NAME);
    const Graph mesh = trips.GetMesh();
    for (const Edge& edge : mesh.GetEdges())
    {
        const Nanos delay = trips.GetDelay(edge.a, edge.b);
        Demand(delay >= 0s && delay <= 30min, "delays are sane");
        Demand(delay == trips.GetDelay(edge.b, edge.a), "delays are symmetric");
    }
}

void
ReadTrace(std::string_view text)
{
    const FaultTrace trace = FaultTrace::Parse(text, FILE_NAME);
    const FaultSchedule schedule = trace.ToSchedule(trace.GetServers().size() + 3, Seconds(1));
    std::map<uint32_t, Fault> last;
    for (const Fault& fault : schedule.GetFaults())
    {
        const Fault& before =
            last.try_emplace(fault.target, Fault{0s, Action::RECOVER}).first->second;
        Demand(fault.action != before.action && fault.time >= before.time, "outages alternate");
        last[fault.target] = fault;
    }
}

void
ReadTime(std::string_view text)
{
    const Nanos time = At(FILE_NAME, [&] { return ParseTime(text); });
    Demand(time >= 0s && time <= LONGEST_TIME, "a time is within the limit");
    for (const std::string& written : {FormatTimeExactly(time), FormatInstant(time)})
    {
        // A double has 53 bits.
        Demand(std::chrono::abs(ParseTime(written) - time) <= time / (1LL << 52), "a round trip");
    }
}

void
ReadNumber(std::string_view text)
{
    At(FILE_NAME, [&] {
        std::string cell(text);
        NumberStyle(';', [] { return DecimalMarks(); }).Normalize(cell);
        if (cell.find('%') != std::string::npos)
        {
            const double share = ParseShare(cell);
            return Demand(share >= 0 && share <= 1, "a share is from 0 to 1");
        }
        const double number = ParseNumber(cell);
        Demand(std::isfinite(number), "a number is finite");
        if (number == std::floor(number))
        {
            Demand(ParseCount(cell) == number, "a count is its number");
        }
    });
}

const std::string GML = R"(Creator "x" # comment
graph [ stats [ n 2 ] node [ id 1 label "A &amp; &#252;&#x41;" lat 1.5 lon -20 ]
node [ id 2 Latitude 40 Longitude 3 ] edge [ source 1 target 2 LinkSpeedRaw 1e9 ]
edge [ source 2 target 3 dist 400 ] node [ id 3 ] edge [ source 1 target 3 delay "3 ms" ] ])";

const std::string GRAPHML = R"(<?xml version="1.0"?><!DOCTYPE graphml><graphml>
<key id="a" for="node" attr.name="Latitude"><default>0</default></key><key id="lon"/>
<key id="b" for="edge" attr.name="delay"/><graph><node id="x"><data key="lon">9</data></node>
<node id="y"><data key="label"><![CDATA[Y]]>&amp;</data></node>
<edge source="x" target="y"><data key="b">2ms</data></edge></graph></graphml>)";

const std::string DOT =
    R"(/* c */ strict graph "g" { rankdir=LR; node [lat=1, lon=2]; edge [delay=2]
a:n -- "b\"" + "c" -- {d; e} // y
subgraph s { a -> -1 [dist="4 km"] } f, g [label=<<b>x</b>>] })";

const std::string INET = "3 2\n0 5 5\n1 6 6\n2 7 7\n0 2 99\n1 2 4\n";

const std::string ROCKETFUEL =
    "1 @X + bb (2) &1 -> <2> <3> {-4} =a r0\n2 @Y (1) -> <1> =b r1\n-4 =c r1\n";

const std::vector<std::string> EDGE_LISTS = {
    "# SNAP\n5\t7\r\n7\t9 # c\n",
    "5 7 {}\n7.0 9e+00 {'weight': 2}\n",
    "My net,\n,\nu,v\n0,1\n1,2\n",
    "New York;S\u00e3o Paulo;1,5\n\"S\u00c3O PAULO\";Bonn;2\n",
    "A,+CA1 B,+WA2 2.5\nB,+WA2 C 1\n",
    "Links from A to B\nTarget;Delay (ms);Source;length_m\nb;3,5;a\nc;NA;b;1.000,5\n"};

} // namespace

FuzzTargets
GetReaderTargets()
{
    return {
        {"gml", {Try<ReadGraph<ParseGml>>, {GML}}},
        {"graphml", {Try<ReadGraph<ParseGraphMl>>, {GRAPHML}}},
        {"dot", {Try<ReadGraph<ParseDot>>, {DOT}}},
        {"inet", {Try<ReadGraph<ParseInet>>, {INET}}},
        {"rocketfuel", {Try<ReadGraph<ParseRocketfuel>>, {ROCKETFUEL}}},
        {"edge-list", {Try<ReadGraph<ParseEdgeList>>, EDGE_LISTS}},
        {"any-topology",
         {Try<ReadGraph<ParseTopology>>, {GML, GRAPHML, DOT, INET, ROCKETFUEL, EDGE_LISTS[0]}}},
        {"generator",
         {Try<Generate>, {"line:3", "ring:5", "star:4", "grid:3x4", "tree:7", "random:9:2"}}},
        {"table",
         {Try<ReadAnyTable>,
          {"node,value\n1,\"a \"\"b\"\"\nc\"\n",
           "| Node | Value | time_s |\n|---|\n| 1 | 2 | 3 |\n"}}},
        {"schedule",
         {Try<ReadSchedule>,
          {"time,action,target,peer,value,note\n2.5s,crash,17,,,x\n3,pause,1,NA,5ms\n# c\n"
           "0:00:04,link-down,1,2\n6,loss,3,4,50%\n",
           "Title\r\n\r\nTime (ms);Action;Target\r\n1.002,5;Router Crash;1\r\n;;\r\n2,500;heal;2",
           "time\taction\ttarget\n2,500\trecover\t1\n1,5\tcorrupt\t2\n"}}},
        {"matrix",
         {Try<ReadRoundTrips>,
          {",a,b,c,Remarks\na,1,10,21,ok\nb,12,1,30\nc,21,-,1\n",
           "Ping\r\nRTT (us);a;b\r\nB;21,5;\r\na;;1 000",
           "a b\nb 1 0\na 0 2ms\n",
           "a,b,\n0,1,a\n1,0,b\n"}}},
        {"trace",
         {Try<ReadTrace>,
          {R"([{"node_id":"a","event_time":1.5,"event_type":"fault_start","fault_type":{"L":[1]}},
{"node_id":7,"event_time":"2h","event_type":"fault_start"},
{"node_id":"a","event_time":2,"event_type":"fault_start"},
{"node_id":"a","event_time":2,"event_type":"fault_end"},
{"node_id":"a","event_time":3,"event_type":"fault_end"}])"}}},
        {"time", {Try<ReadTime>, {"2.5s", " 100 MS", "1e-9", "348d", "1.5min", "25:01:30.5"}}},
        {"number", {Try<ReadNumber>, {"17.0", "+1e3", "30 %", "1.234,5", "1 000", "-0,25"}}},
    };
}

} // namespace ns3::ft
