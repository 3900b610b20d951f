// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fuzz-target.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fault-log.h"
#include "ns3/ft-fault-trace.h"
#include "ns3/ft-graph-readers.h"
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

void
CheckGraph(const Graph& graph)
{
    std::set<std::string> ids;
    for (const Vertex& vertex : graph.GetVertices())
    {
        Demand(!vertex.id.empty() && ids.insert(vertex.id).second, "ids are unique");
    }
    for (const Edge& edge : graph.GetEdges())
    {
        Demand(edge.a < edge.b && edge.b < ids.size(), "a link joins two vertices");
        Demand(edge.delay.value_or(0s) >= 0s && edge.delay.value_or(0s) <= 24h, "delays are sane");
        Demand(edge.loss >= 0 && edge.loss <= 1, "a loss is a share");
    }
    Demand(graph.GetLargestPiece().GetPieces().size() == 1, "the largest piece is connected");
    Demand(Concat(graph.Summarize()).find('\n') == std::string::npos, "the summary is one line");
    graph.CheckDefaults();
}

template <GraphReader Read, bool ROUND_TRIPS = false>
void
ReadGraph(std::string_view text)
{
    GraphBuilder builder(FILE_NAME, {"", ROUND_TRIPS});
    CheckGraph(AtLine(FILE_NAME, builder.line, [&] { return Read(text, builder); }));
}

/** Any format, with the value of --linkFields on the first line. */
void
ReadAnyTopology(std::string_view text)
{
    const std::string_view answers = text.substr(0, text.find('\n'));
    const TopologyOptions options{std::string(answers)};
    At(FILE_NAME, [&] { LinkFields{options}; });
    CheckGraph(
        ParseTopology(text.substr(std::min(answers.size() + 1, text.size())), FILE_NAME, options));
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

/** The rows of injected.csv, if host 1 led throughout and every fault struck. */
std::string
WriteSchedule(const FaultSchedule& schedule, const FaultNames& names)
{
    std::string text = "time,action,target,peer,value,for,in_instant\n";
    std::vector<FaultHit> hits;
    for (PlannedFault fault : PlanFaults(schedule, names, [](const auto&...) {}, hits))
    {
        Demand(fault.Resolve(1, names.CountHosts()), "a leader is all that a fault can lack");
        Demand(fault.time >= 0s && !fault.target.hosts.IsEmpty(), "a time and a target");
        std::string row = FaultLog::ToRow(fault, names);
        std::replace(row.begin(), row.end() - 1, '\n', ',');
        text += fault.IsVoid() ? "" : row;
    }
    return text;
}

void
ReadSchedule(std::string_view text)
{
    const FaultSchedule schedule = FaultSchedule::Parse(text, FILE_NAME);
    for (const Fault& fault : schedule.GetFaults())
    {
        At("checked", [&] { FaultSchedule().Add(fault); });
        if (fault.action == Action::FLAPPING && fault.lasts / 100 > fault.length)
        {
            // Within the limit, but too slow to fuzz.
            return;
        }
    }
    const std::vector<Vertex> sites{{"3", "Bern", {}},
                                    {"a", "New York", {}},
                                    {"b", "", {}},
                                    {"c", "", {}}};
    const FaultNames names(sites, {{HostId(0), 9}, {HostId(9), 9}, {}, {HostId(18), 100}});
    const std::string written = WriteSchedule(schedule, names);
    // These refusals name another file, and so are findings.
    Demand(WriteSchedule(FaultSchedule::Parse(written, "written"), names) == written,
           "a round trip");
}

void
ReadAnyTable(std::string_view text)
{
    ReadTable(text, FILE_NAME, {{"node", "value"}, {"time"}}, [](const auto&, const auto& cells) {
        Demand(cells.size() == 3 && !cells[0].empty() && !cells[1].empty(), "required cells");
    });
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

const std::string BRITE =
    "Topology: ( 2 Nodes, 1 Edges )\nModel (1)\nNodes: ( 2 )\n0 1 1 1 1 -1 RT\n"
    "1 4 5 1 1 -1 RT\nEdges: ( 1 )\n0 0 1 50.0 0.17 10.0 -1 -1 E_RT U\n";

const std::string NODE_LINK = R"({"graph": {"a": [1]}, "nodes": [{"id": 0, "lat": 1, "lon": 2},
{"id": "b", "name": "B"}], "links": [{"source": 0, "target": "b", "rtt": 4.5, "loss": null}]})";

const std::vector<std::string> EDGE_LISTS = {
    "# SNAP\n5\t7\r\n7\t9 # c\n",
    "5 7 {}\n7.0 9e+00 {'delay': np.float64(2), 'a': (1, \"'\")}\n",
    "a -- b 4ms 1Mb/s 2%\nb -> c 1s 2GBps 0%;\n",
    "id,Site A,Site B,avg RTT,bw,loss_pct\n1,a,b,4,10,1\n",
    "0 1 0\n1 0 1\n0 1 0\n",
    "km,a,b\na,0,8\nb,8,0\n",
    "My net,\n,\nu,v\n0,1\n1,2\n",
    "New York;S\u00e3o Paulo;1,5ms\n\"S\u00c3O PAULO\";Bonn;2ms\n",
    "A,+CA1 B,+WA2 2.5ms\nB,+WA2 C 1ms\n",
    "Links from A to B\nTarget;Delay (ms);Source;length_m\nb;3,5;a\nc;NA;b;1.000,5\n"};

} // namespace

FuzzTargets
GetReaderTargets()
{
    return {
        {"gml", {Try<ReadGraph<ReadGml>>, {GML}}},
        {"graphml", {Try<ReadGraph<ReadGraphMl>>, {GRAPHML}}},
        {"dot", {Try<ReadGraph<ReadDot>>, {DOT}}},
        {"inet", {Try<ReadGraph<ReadInet>>, {INET}}},
        {"rocketfuel", {Try<ReadGraph<ReadRocketfuel>>, {ROCKETFUEL}}},
        {"edge-list", {Try<ReadGraph<ReadGraphTable>>, EDGE_LISTS}},
        {"brite", {Try<ReadGraph<ReadBrite>>, {BRITE}}},
        {"node-link", {Try<ReadGraph<ReadNodeLink>>, {NODE_LINK}}},
        {"any-topology",
         {Try<ReadAnyTopology>,
          {'\n' + GML,
           '\n' + GRAPHML,
           '\n' + DOT,
           '\n' + INET,
           '\n' + ROCKETFUEL,
           '\n' + BRITE,
           '\n' + NODE_LINK,
           '\n' + EDGE_LISTS[0],
           "2:source,3:target,1:ignore,4:rtt_us\nL1 a b 4\n",
           "cells:delay\n0 4\n4 0\n"}}},
        {"generator",
         {Try<Generate>,
          {"line:3",
           "ring:5",
           "star:4",
           "grid:3x4",
           "tree:7",
           "random:9:2",
           "mesh:4",
           "leaf-spine:3x2",
           "fat-tree:4"}}},
        {"table",
         {Try<ReadAnyTable>,
          {"node,value\n1,\"a \"\"b\"\"\nc\"\n",
           "| Node | Value | time_s |\n|---|\n| 1 | 2 | 3 |\n"}}},
        {"schedule",
         {Try<ReadSchedule>,
          {"time,action,target,peer,value,note\n2.5s,crash,17,,,x\n3,pause,1,NA,5ms\n# c\n"
           "0:00:04,link-down,1,2\n6,loss,id:3,Bern,50%\n",
           "time,action,target,peer,value,for,in_instant\n1..2s,cut,0-4 leader,domain:New "
           "York,,1s\n"
           "2,clock-jump,3 100,,'-1s,,last\n3,flapping,1,,1s,5s\n4,halves,\n5,rack,Bern\n6,mend,\n",
           "Title\r\n\r\nTime (ms);Action;Target\r\n1.002,5;Router Crash;1\r\n;;\r\n2,500;heal;2",
           "time\taction\ttarget\n2,500\trecover\t1\n1,5\tcorrupt\t2\n"}}},
        {"matrix",
         {Try<ReadGraph<ReadGraphTable, true>>,
          {",a,b,c,Remarks\na,1,10,21,ok\nb,12,1,30\nc,21,-,1\n",
           "Ping\r\nRTT (us);a;b\r\nB;21,5;\r\na;;1 000",
           "a b\nb 1 0\na 0 2ms\n",
           "a,b,\n0,1,a\n1,0,b\n",
           "0 4 9\n4 0 -1\n9 inf 0\n",
           "0,1,2\n0,1,0\n1,0,1\n0,1,0\n",
           "from,to,ms\na,b,4\nb,a,5\n"}}},
        {"outages",
         {Try<ReadTrace>,
          {"server,start (h),end,duration\na,1,2h\nb,3,,1:00:00\na,\"1,5\",NA\n",
           "host;down;up\na;2024-03-01 01:00;2024-03-01T05:00:00.5+02:00\nb;1709254800;\n",
           "# node_id event_type event_start_time event_stop_time\n1 0 5 6\n1 1 6 9\n"}}},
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
