// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-topology.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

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

TEST(TopologyFormats, NameTheLineAndTheCause)
{
    for (const auto& [text, message] :
         {std::pair("1 2\n3\n", "t:2: '3' is not the two ends"),
          std::pair("1 2\n2 3\n3 4 5\n", "t:3: '3 4 5' has 3 columns"),
          std::pair("my net\n1 2\n2 3\n", "t:1: 'my net' looks like a title"),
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
