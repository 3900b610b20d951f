// SPDX-License-Identifier: GPL-2.0-only

#include "../suites/ft-test-support.h"

#include "ns3/ft-error.h"
#include "ns3/ft-topology.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <map>

namespace ns3::ft
{

namespace
{

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string
ListLinks(const std::string& text, const TopologyOptions& options = {})
{
    const Graph graph = ParseTopology(text, "t", options);
    std::string links = Concat(graph.GetVertices().size(), ':');
    for (const Edge& edge : graph.GetEdges())
    {
        links += Concat(' ', graph.GetVertices()[edge.a].id, '-', graph.GetVertices()[edge.b].id);
        links += edge.delay ? Concat('@', edge.delay->count() / 1'000'000) : "";
        links += edge.bitsPerSecond > 0 ? Concat(' ', edge.bitsPerSecond, "bps") : "";
        links += edge.loss > 0 ? Concat(' ', edge.loss * 100, '%') : "";
    }
    return links;
}

using Cases = std::vector<std::pair<std::string, std::string>>;

void
ExpectLinks(const Cases& cases, const TopologyOptions& options = {})
{
    for (const auto& [text, links] : cases)
    {
        const std::string refusal = CatchRefusal([&, &text = text] { ListLinks(text, options); });
        EXPECT_EQ(refusal.rfind("t:", 0) == 0 ? refusal : ListLinks(text, options), links) << text;
    }
}

/** The refusal may come from the reader, or as the question of a run with packets. */
void
ExpectRefusals(const Cases& cases, const TopologyOptions& options = {})
{
    for (const auto& [text, message] : cases)
    {
        const auto read = [&, &text = text] { ParseTopology(text, "t", options).CheckDefaults(); };
        EXPECT_THAT(CatchRefusal(read), HasSubstr(message)) << text;
    }
}

TEST(TopologyFormats, AreRecognizedAndRead)
{
    for (const auto& [text, links] :
         {std::pair("# SNAP\n# FromNodeId\tToNodeId\n5\t7\r\n7\t5\r\n7\t9\n", "3: 5-7 7-9"),
          std::pair("5,7\n,\n7.0, 9", "3: 5-7 7-9"),
          std::pair("5 7 {}\n7 9 {'weight': 2}", "3: 5-7 7-9"),
          std::pair("My net\nTarget;delay;Source\nb;3;a\n", "2: a-b@3"),
          std::pair("A,+CA1 B,+WA2 2.5\nB,+WA2 C 1\n", "3: A,+CA1-B,+WA2 B,+WA2-C"),
          std::pair("3 1\n0 5 5\n1 6 6\n2 7 7\n0 2 99\n", "3: 0-2"),
          std::pair("1 @X + bb (2) &1 -> <2> <3> {-4} =a r0\n2 @Y (1) -> <1> =b r1\n-4 =c r1",
                    "3: 1-2 1-3"),
          std::pair("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]", "2: 1-2"),
          std::pair("/* x */ strict graph \"g\" { rankdir=LR; edge [delay=2]\n a:n--\"b c\" -- {d; "
                    "e} // y\n subgraph s { edge [delay=\"4ms\"] a -- -1 } f [label=<<b>x</b>>] }",
                    "6: a-b c@2 a--1@4 b c-d@2 b c-e@2"),
          std::pair("digraph{1->2[dist=400,color=red]2->1}", "2: 1-2@2")})
    {
        EXPECT_EQ(ListLinks(text), links) << text;
    }
}

TEST(EdgeList, ReadsNumberedLinksAsPeopleSaveThem)
{
    for (const char* text : {"0;1;2,5\r\n1;2;3\r\n;;\r\n",
                             "0 1 2,5\n1 2 3,5\n",
                             "sep=,\n0,1\n1,2\n",
                             "My network,\n,\n0,1\n1,2\n",
                             "my net\n0 1\n1 2\n",
                             "Links from Paris to Bonn\nu v\n0 1\n1 2\n",
                             "Topology,2024\n\n0,1\n1,2\n",
                             "Von;Nach\n0;1\n1;2\n",
                             "Links from A to B, 2024\nFROM\tTO\n0\t1\n1\t2\n",
                             "0.000e+00 1.000e+00\n1.000e+00 2.000e+00\n",
                             "0,00;1,00\n1,00;2,00\n",
                             "\"0\",\"1\"\n\"1\", \"2\"\n",
                             "0\t\t1\n1 2\n",
                             "| source | target |\n|---|---|\n| 0 | 1 |\n| 1 | 2 |\n"})
    {
        EXPECT_EQ(ListLinks(text), "3: 0-1 1-2") << text;
    }
    EXPECT_EQ(ParseTopology("Graph [draft]\n0,1\n", "t.CSV").GetEdges().size(), 1U);
    EXPECT_EQ(ListLinks("gw core\ncore 1\n1 2\n"), "4: gw-core core-1 1-2");
    EXPECT_EQ(ListLinks("0,0 0,1\n0,1 1,1\n"), "3: 0,0-0,1 0,1-1,1");
}

TEST(EdgeList, ReadsNamedLinksAsPeopleSaveThem)
{
    for (const char* text : {"New York,S\u00e3o Paulo\nS\u00e3o Paulo,Bonn\n",
                             "Our links\nNew York\tS\u00e3o Paulo\nS\u00c3O  PAULO\tBonn\n",
                             "New York;S\u00e3o Paulo;1,5\nSa\u0303o\u00a0Paulo.;Bonn;2\n",
                             "\"New York\" \"S\u00e3o Paulo\"\n\"S\u00e3o Paulo\" Bonn\n",
                             "Node A,Node B\nNew York,S\u00e3o Paulo\ns\u00e3o paulo,Bonn\n"})
    {
        EXPECT_EQ(ListLinks(text), "3: New York-S\u00e3o Paulo S\u00e3o Paulo-Bonn") << text;
    }
    EXPECT_EQ(ListLinks("a b\nA b\n"), "3: a-b b-A");
}

TEST(EdgeList, LosesNoLinkThatLooksLikeSomethingElse)
{
    for (const auto& [text, links] : std::map<std::string, std::string>{
             {"node_0 node_1\nnode_1 node_2\nnode_2 node_3\n",
              "4: node_0-node_1 node_1-node_2 node_2-node_3"},
             {"NodeA NodeB\nNodeB NodeC\n", "3: NodeA-NodeB NodeB-NodeC"},
             {"source a\na target\nsource target\n", "3: source-a source-target a-target"},
             {"source,target\nsource,a\n", "2: source-a"},
             {"a,b,delay\na,c,2\n", "2: a-c@2"},
             {"gw 1\ngw 2\n# ring\n\n1 2\n", "3: gw-1 gw-2 1-2"},
             {"Paris,FR Bonn,DE\nParis,FR Rome,IT\n", "3: Paris,FR-Bonn,DE Paris,FR-Rome,IT"},
             {"Lyon,+FR Bonn,+DE 2\nBonn,+DE Rome 3\nRome Nice,FR 3\n",
              "4: Lyon,+FR-Bonn,+DE Bonn,+DE-Rome Rome-Nice,FR"},
             {"New York,Boston\nNew York,Denver\n", "3: New York-Boston New York-Denver"},
             {"source,target\n1.100.200,1100200\n1100200,10.100.100.200:80\n",
              "3: 1.100.200-1100200 1100200-10.100.100.200:80"},
             {"1 2\n2 1.000\n", "3: 1-2 2-1.000"},
             {"dQw4x dqw4X\ndqw4X abcde\n", "3: dQw4x-dqw4X dqw4X-abcde"},
             {"source,target,latency (min),delay\na,b,1,2\n", "2: a-b@2"}})
    {
        EXPECT_EQ(ListLinks(text), links) << text;
    }
}

TEST(EdgeList, TakesUnitsFromItsHeader)
{
    for (const char* text : {"source,target,Delay (ms)\na,b,2\n",
                             "source;target;latency_us\na;b;2.000,0\n",
                             "u,v,delay [s]\na,b,0.002\n",
                             "from to distance_m delay_min\na b 400000 7\n",
                             "source,target,delay,length in km\na,b,n/a,400\n"})
    {
        EXPECT_EQ(ListLinks(text), "2: a-b@2") << text;
    }
}

TEST(EdgeList, FindsItsEndsAndItsHeader)
{
    ExpectLinks({
        {"Bern -- Graz\nGraz -> Linz;\n", "3: Bern-Graz Graz-Linz"},
        {"\ufeff Bern \u00a0 Graz\n", "2: Bern-Graz"},
        {"Site A,Site B,Ping\nBern,Graz,40\n", "2: Bern-Graz@20"},
        {"Site 1\tSite 2\nBern\tGraz\n", "2: Bern-Graz"},
        {"link,u,v,delay\nL1,Bern,Graz,4\n", "2: Bern-Graz@4"},
        {"id,van,naar,delay\n1,7,8,4\n", "2: 7-8@4"},
        {"Von;Nach;Kosten\nBern;Graz;4\n", "2: Bern-Graz"},
        {",source,target\n0,5,6\n1,6,7\n", "3: 5-6 6-7"},
        {"source_port,source,target_port,target\n1,a,2,b\n", "2: a-b"},
        {"src_node,dst_node,Link #\na,b,1\n", "2: a-b"},
        {"# made by hand\n# u v delay\n0 1 4\n", "2: 0-1@4"},
        {"# nodes 3 links\n0 1 4\n", "2: 0-1"},
        {"from to delay (us)\na b 4000\n", "2: a-b@4"},
        {"Rack #1,Rack #2 # new\nRack #2,Rack #3\n", "3: Rack #1-Rack #2 Rack #2-Rack #3"},
        {"a b 4ms 10Mbps 2%\nb c 1,5s 1Gb/s 0%\n",
         "3: a-b@4 10000000bps 2% b-c@1500 1000000000bps"},
        {"a b {'note': \"it's, {x\", 'at': (1, 2), 'delay': np.float64(4.0)}\nb A {}\n",
         "3: a-b@4 b-A"},
        {"a,b,{'rtt': '8 ms'}\n", "2: a-b@4"},
        {"source,target,data\na,b,\"{'w': 1, 'delay': 4}\"\n", "2: a-b@4"},
        {"0 1 5\n1 2 7\n2 0 9\n", "3: 0-1 0-2 1-2"},
        {"r1 r2\nr3 r4\nr5 r1\n", "5: r1-r2 r1-r5 r3-r4"},
        {"0 1\n2 0\n", "3: 0-1 0-2"},
        {"source,target\n0,1\n1,0\n", "2: 0-1"},
    });
}

TEST(EdgeList, RefusesWhatItCannotAccountFor)
{
    ExpectRefusals({
        {"Von,Nach\nBern,Graz\nGraz,Linz\n", "t:1: 'Von,Nach' may be a link or a header"},
        {"0,1\nBern,Graz\nGraz,Linz\n", "t:1: '0,1' may be a link or a header"},
        {"4 3\n0 1\n1 2\n2 3\n", "t:1: '4 3' may be a link or the numbers of nodes and links"},
        {"r1 r2\nr3 r4\n", "t:1: 'r1 r2' may be a link or a header"},
        {"a b c\nb c a\n", "t:1: 'a b c' has a word that may be a node"},
        {"Bern,Graz,soon\nGraz,Linz,5\n", "t:1: 'Bern,Graz,soon' has a word"},
        {"L1,Bern,Graz\nL2,Graz,Linz\n", "--linkFields=3:ignore"},
        {"Kante,Von,Nach\n1,5,6\n2,6,7\n", "t:1: the header does not show the two ends"},
        {"Bern,4\nGraz,5\nBern,6\n", "may be a link or a node with its values"},
        {"id,lat,lon\n1,50.1,8.6\n2,48.8,2.3\n", "t:2: '1,50.1,8.6' may be a link or a node"},
        {"time,action,target\n1,crash,2\n", "the two columns of ends are unlike"},
        {"0,1\n1,2\nTotal,2\n", "t:3: 'Total,2' may be a link or"},
        {"a: b\nb: c\n", "t:1: 'a: b' is not the two ends"},
        {"a -> b, 5\nb -> c, 6\n", "t:1: "},
        {"Bern Graz\nGraz,Linz\nLinz,Wels\n", "t:1: 'Bern Graz' may be a link or a title"},
        {"0,1\nsource,target\n1,2\n", "t:2: 'source,target' may be a link or a header"},
        {"from to rate delay\na b 4\n", "t:2: 'a b 4' has 3 columns"},
        {"a b {'delay' 4}\n", "t:1: '{'delay' 4}' is not a dictionary"},
        {"Z\xfcrich Bern\n", "t:1: the name 'Zrich' is not UTF-8"},
    });
}

TEST(TopologyFormats, ListTheKnownOnesForAnyOther)
{
    for (const char* text : {"<gexf><graph><nodes><node id='a'/></nodes></graph></gexf>",
                             "*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n",
                             "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5\n",
                             "# 0\n1 40\n2 90\n",
                             "#x.py\n# GMT Mon\n# \n0 1\n",
                             "1 Bern\n2 Graz\n#\n1 2\n",
                             "c DIMACS\np edge 2 1\ne 1 2\n",
                             R"({"nodes": [{"id": 1}], "adjacency": [[]]})",
                             "nodes:\n  - a\n",
                             "Dear reader, this is not a graph.\nRegards\n"})
    {
        ExpectRefusals({{text, "the formats are GraphML, GML, DOT"}});
    }
}

TEST(TopologyFormats, IncludeJsonAndBrite)
{
    const std::string brite =
        "Topology: ( 2 Nodes, 1 Edges )\nModel (1 - RTWaxman): 2 9\n\n"
        "Nodes: (2)\n0 1 1 1 1 -1 RT_NODE\n1 4 5 1 1 -1 RT_NODE\n\nEdges: (1):\n";
    ExpectLinks({
        {brite + "0 0 1 50.0 12.0 10.5 -1 -1 E_RT U\n", "2: 0-1@12 10500000bps"},
        {brite + "0 0 1 800 -1.0 -1 0 1 E_AS U\n", "2: 0-1@4"},
        {R"({"links": [{"source": 0, "target": "b", "dist": 400, "x": {"delay": [9]}}],
             "graph": {"nodes": [{"id": 9}]}, "nodes": [{"id": 0}, {"id": "b"}]})",
         "2: 0-b@2"},
    });
    ExpectRefusals({
        {brite, "t:8: the file ends before a BRITE edge"},
        {brite + "0 0 1 5 1 1 -1 -1 E_RT U\n1 0 1 5 1 1 -1 -1 E_RT U\n", "t:10: expected no more"},
        {"{\"nodes\": [{\"id\": 0}],\n\"edges\": [\n{\"source\": 0, \"target\": 1}]}",
         "t:3: the edge ends at '1'"},
        {R"({"nodes": [{"id": 0}, {"id": 1}], "edges": [[0, 1]]})", "t:1: the edge ends at ''"},
        {R"({"nodes": [{"id": 0}], "edges": [)", "damaged or cut off"},
    });
}

TEST(Dot, MergesStrictLinksAndReopensSubgraphs)
{
    ExpectLinks({
        {"strict graph { a -- b [delay=1]; b -- a [delay=7] }", "2: a-b@7"},
        {"strict graph { a -- b [delay=7]; edge [delay=1]; a -- b [color=red] }", "2: a-b@7"},
        {"strict digraph { a -> b [delay=1]; b -> a [delay=7] }", "2: a-b@1"},
        {"graph { a -- b [delay=1]; b -- a [delay=7] }", "2: a-b@1"},
        {"graph { subgraph s { a } subgraph s { b } c -- subgraph s {} }", "3: a-c b-c"},
        {"graph { subgraph s { edge [delay=3] } subgraph s { a -- b } b -- c }", "3: a-b@3 b-c"},
        {"graph { z -- Z\u00fcrich; a, m -- z }", "4: z-Z\u00fcrich z-a z-m"},
    });
    EXPECT_EQ(ParseTopology("graph { node [label=\"\\N\"]; a }", "t").GetVertices()[0].label, "");
}

TEST(Matrices, AreReadWithAndWithoutLabels)
{
    for (const char* text : {"0 1 0\n1 0 1\n0 1 0\n",
                             "0\t1\t0\t\n0\t0\t1\t\n0\t0\t0\t\n",
                             "Three nodes\n3\n1.0 1.0 0.0\n1.0 1.0 1.0\n0.0 1.0 1.0\n",
                             "0,1,2\n0,1,0\n1,0,1\n0,1,0\n",
                             "0,0,1,0\n1,1,0,1\n2,0,1,0\n",
                             ",1,0\n1,,1\n0,1,\n",
                             ",0,1,2\n0,,1,\n1,1,,1\n2,,1,\n",
                             ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n",
                             "  0 1 2\n0 0 1 0\n1 1 0 1\n2 0 1 0\n"})
    {
        ExpectLinks({{text, "3: 0-1 1-2"}});
        EXPECT_NO_THROW(ParseTopology(text, "t").CheckDefaults());
    }
    ExpectLinks({
        {"a,b,c\n0,1,0\n1,0,1\n0,1,0\n", "3: a-b b-c"},
        {"a 0 1 0\nb 1 0 1\nc 0 1 0\n", "3: a-b b-c"},
        {"Delay (ms),a,b,c\na,0,4,inf\nb,4,0,9\nc,-1,9,0\n", "3: a-b@4 b-c@9"},
        {"RTT;Site 1;Site 2\nSite 1;;8,0\nSite 2;8;\n", "2: Site 1-Site 2@4"},
        {"km,a,b\na,0,800\nb,800,0\n", "2: a-b@4"},
        {"0 4ms 0\n4ms 0 9ms\n0 9ms 0\n", "3: 0-1@4 1-2@9"},
    });
    ExpectLinks({{"0 4 0\n4 0 9\n0 9 0\n", "3: 0-1@4 1-2@9"}}, {"cells:delay"});
    ExpectRefusals({
        {"0 4 0\n4 0 9\n0 9 0\n", "t:1: the numbers in 'cells' may be delays"},
        {"0 1 0 1\n1 0 1 0\n0 1 0 1\n", "t:1: 3 rows of 4 numbers may be links or a matrix"},
        {"0 1 0\n1 0 1\n0 1 0\n1 1 0\n", "may be links or a matrix"},
        {"0 1 5 6\n1 2 5 6\n2 3 5 6\n3 4 5 6\n", "may be links or a matrix"},
        {"delay,a,b,c\na,0,4,9\nb,4,0,#REF!\nc,9,7,0\n", "t:3: '#REF!' is not a number"},
        {"delay a b c\na 4 9\nb 7\nc\n", "t:2: spaces do not show"},
    });
}

TEST(LinkFields, HaveOneMeaningInEveryFormat)
{
    for (const auto& [name, value, meaning] :
         std::vector<std::array<std::string, 3>>{{"latency_ms", "4", "@4"},
                                                 {"oneWayDelay", "4", "@4"},
                                                 {"owd_us", "4000", "@4"},
                                                 {"delayms", "4", "@4"},
                                                 {"propagation_delay_s", "0.004", "@4"},
                                                 {"avg_rtt", "8", "@4"},
                                                 {"round_trip_time", "8 ms", "@4"},
                                                 {"length_m", "800000", "@4"},
                                                 {"distance", "500 mi", "@4"},
                                                 {"bandwidth", "2.5Mbps", " 2500000bps"},
                                                 {"capacity_Gbps", "1", " 1000000000bps"},
                                                 {"rate_kBps", "1", " 8000bps"},
                                                 {"speed", "10G", " 10000000000bps"},
                                                 {"bw", "10", " 10000000bps"},
                                                 {"loss", "0.3", " 30%"},
                                                 {"packet_loss_rate", "2%", " 2%"},
                                                 {"loss_pct", "1", " 1%"},
                                                 {"delay_variation", "4", ""},
                                                 {"queue_length", "4", ""},
                                                 {"delays", "4", ""}})
    {
        for (const std::string& text :
             {Concat("source,target,", name, "\na,b,", value),
              Concat("a b {'", name, "': '", value, "'}"),
              Concat("graph { a -- b [", name, "=\"", value, "\"] }"),
              Concat("graph [ node [ id a ] node [ id b ] edge [ source a target b ",
                     name,
                     " \"",
                     value,
                     "\" ] ]"),
              Concat("<graphml><key id='k' attr.name='",
                     name,
                     "'/><graph><node id='a'/><node id='b'/>"
                     "<edge source='a' target='b'><data key='k'>",
                     value,
                     "</data></edge></graph></graphml>"),
              Concat(R"({"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":"a","target":"b",")",
                     name,
                     "\":\"",
                     value,
                     "\"}]}")})
        {
            ExpectLinks({{text, "2: a-b" + meaning}});
            EXPECT_EQ(ParseTopology(text, "t").Summarize().unusedFields,
                      std::vector(meaning.empty() ? 1 : 0, name));
        }
    }
}

TEST(LinkFields, AreAskedAboutAndAnswered)
{
    ExpectRefusals({
        {"a b 40\n", "t:1: the numbers in 'column 3' may be delays; give --linkFields=3:delay"},
        {"a b {'weight': 2}\n", "--linkFields=weight:ignore"},
        {"from,to,delay,my cost\na,b,1,2\nb,c,,3\n", "--linkFields=\"my cost\":delay"},
        {"from,to,delay,bandwidth\na,b,1,100\n",
         "t:2: the numbers in 'bandwidth' are rates without"},
        {"from,to,loss\na,b,1\n", "t:2: loss: '1' needs a unit"},
        {"from,to,delay,latency\na,b,1,2\n", "t:2: 'delay' and 'latency' give the same quantity"},
    });
    for (const char* text : {"from,to,delay,cost\na,b,1,2\n", ",id,from,to\n0,7,a,b\n", "a b\n"})
    {
        EXPECT_NO_THROW(ParseTopology(text, "t").CheckDefaults()) << text;
    }
    EXPECT_NO_THROW(ParseTopology("a b 40\n", "t", {"3:ignore"}).CheckDefaults());
    ExpectLinks({{"a b 40 7\n", "2: a-b@20 7000bps"}}, {"3:rtt,4:rate_kbps"});
    ExpectLinks({{"L1,a,b\n", "2: a-b"}}, {"1:ignore,2:source,3:target"});
    ExpectLinks({{"k,x,y,Zeit (us),delay\n1,5,6,4000,9\n", "2: 5-6@4"}},
                {"x:source,y:target,zeit (us):delay"});
    ExpectRefusals({{"a b 40\n", "t: --linkFields names '4', and no link has"}}, {"4:delay"});
    ExpectRefusals({{"a b 40\n", "--linkFields: '3:soon' is not like 3:delay"}}, {"3:soon"});
}

TEST(RoundTrips, AreAlsoPairsOrABareMatrixAndMayBeUnmeasured)
{
    const TopologyOptions measured{"", true};
    for (const char* text : {"from,to,rtt\n0,1,30\n1,0,50\n0,2,200\n1,2,0\n",
                             "from,to,latency\n0,1,40\n0,2,200\n1,2,\n",
                             "from,to,one-way delay\n0,1,20\n0,2,100\n",
                             "from,to,time (s)\n0,1,0.04\n0,2,0.2\n0,0,0.001\n",
                             "0 1 40\n0 2 200\n1 2 NA\n",
                             "0\t40\t200\n40\t0\t-1\n200\t-1\t0\n",
                             "1.5 40 200\n40 2 -\n200 - 1\n",
                             ",40,200\n40,,\n200,,\n",
                             "-;40;200\n40;-;-\n200;-;-\n",
                             ",0,1,2\n0,0,40,200\n1,40,0,0.0\n2,200,0.0,0\n"})
    {
        ExpectLinks({{text, "3: 0-1@20 0-2@100"}}, measured);
    }
    ExpectRefusals({{"from,to,min,max\na,b,1,2\n", "t:2: the numbers in 'max' may be delays"},
                    {"a b\nb c\n", "t: no round trip between any two sites"}},
                   measured);
}

/** Each of these small files once took time or memory that grew with the square of its size. */
TEST(TopologyFormats, RefuseWhatWouldExpand)
{
    std::string nodes;
    for (int node = 0; node < 5000; ++node)
    {
        nodes += Concat(node, ' ');
    }
    const std::string word(2000, 'x');
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {Concat("graph { {", nodes, "} -- {", nodes, "} }"), "and 20000000 edges"},
             {Concat("graph { node [label=", word, "] a b }"), "share are past the limit"},
             {Concat("graph { a, b [label=", word, "] }"), "share are past the limit"},
             {Concat(word, " b\n"), "past the limit of 1000 bytes"},
             {Concat("<graphml><key id='label'><default>",
                     word,
                     "</default></key><graph/></graphml>"),
              "share are past the limit"},
             {"<!DOCTYPE g [<!ENTITY a 'x'>]><graphml><graph><node id='&a;'/></graph></graphml>",
              "<!DOCTYPE> are not supported"}})
    {
        EXPECT_THAT([&text = text] { ParseTopology(text, "t"); },
                    ThrowsMessage<InputError>(HasSubstr(message)));
    }
}

TEST(TopologyFormats, NameTheLineAndTheCause)
{
    for (const auto& [text, message] :
         {std::pair("1 2\n3\n", "t:2: '3' is not the two ends"),
          std::pair("1 2\n2 3\n3 4 5\n", "t:3: '3 4 5' has 3 columns"),
          std::pair("net 1\n1 2\n2 3\n", "t:1: 'net 1' may be a link or a title"),
          std::pair("Author,Ada\nVersion,2\n\n0,1\n1,2\n", "t:1: 'Author,Ada' may be a link or"),
          std::pair("Bonn BONN\n", "t:1: 'Bonn' and 'BONN' may be one node or two"),
          std::pair("from;to;length (m)\n1;2;1.250.000\n2;3;750.000\n", "t:3: the point in"),
          std::pair("#DIV/0!,1\n1,2\n", "t:1: '#DIV/0!' is a spreadsheet's error"),
          std::pair("0,1\n,2,3\n", "t:2: ',2,3' is not the two ends"),
          std::pair("source,delay\na,2\n", "t:1: 'source,delay' may be a link or a header"),
          std::pair("r1,r2\nR1,r3\n", "t:2: 'R1' and 'r1' may be one node or two"),
          std::pair("source,target,delay (km)\na,b,3\n", "t:2: delay (km): '3 km' is not a time"),
          std::pair("2 2\n0 1 1\n1 1 1\n0 1 5\n", "t:4: the file ends before"),
          std::pair("1 @X (1) -> <2> =a r0\n2 @Y (1) -> <1", "t:2: expected a Rocketfuel router"),
          std::pair("graph {\na -- ;\n}", "t:2: expected a name"),
          std::pair("graph { a -- b", "cut off"),
          std::pair("graph { a } graph { b }", "its one graph"),
          std::pair("# nothing", "no nodes")})
    {
        EXPECT_THAT([text = text] { ParseTopology(text, "t"); },
                    ThrowsMessage<InputError>(HasSubstr(message)));
    }
    EXPECT_THROW(ParseTopology("graph " + std::string(100'000, '{'), "t"), InputError);
}

} // namespace

} // namespace ns3::ft
