// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-topology.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

namespace ns3::ft
{

namespace
{

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string
ListLinks(const std::string& text)
{
    const Graph graph = ParseTopology(text, "t");
    std::string links = Concat(graph.GetVertices().size(), ':');
    for (const Edge& edge : graph.GetEdges())
    {
        links += Concat(' ', graph.GetVertices()[edge.a].id, '-', graph.GetVertices()[edge.b].id);
        links += edge.delay ? Concat('@', edge.delay->count() / 1'000'000) : "";
    }
    return links;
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
             {Concat("graph { {", nodes, "} -- {", nodes, "} }"), "limit of 20000000 edges"},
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
          std::pair("source,delay\na,2\n", "t:1: the header names only one end"),
          std::pair("r1,r2\nR1,r3\n", "t:2: 'R1' and 'r1' may be one node or two"),
          std::pair("source,target,delay (km)\na,b,3\n", "t:2: delay: '3 km' is not a time"),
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
    EXPECT_THROW(ParseDot("graph " + std::string(100'000, '{'), "t"), InputError);
}

} // namespace

} // namespace ns3::ft
