// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-topology.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <numeric>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string GML = R"(# a comment [
Creator "x"
graph [
  stats [ nodes 3 inner [ id 9 ] ]
  edge [ source 7 target 5 dist 400 ]
  node [ id 5 label "A &amp; [B] # &#252;" Latitude 0 Longitude 0 graphics [ id 1 ] ]
  node [ id 7 label "same" lat 0 lon 90 ]
  node [ id 2 label "same" ]
  edge [ source 5 target 7 LinkSpeedRaw 1e9 ]
  edge [ source 2 target 2 ]
  edge [ source 2 target 7 delay "3 ms" ]
]
)";

const std::string GRAPHML = R"(<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d1" for="node" attr.name="Latitude" attr.type="double"><default>0</default></key>
  <key id="d0" for="node" attr.name="Longitude" attr.type="integer"/>
  <graph>
    <node id="x"><data key="d0">0</data></node>
    <node id="y"><data key="d0">90</data></node>
    <edge source="x" target="y"/>
  </graph>
</graphml>)";

TEST(Gml, ReadsWhatRealFilesHold)
{
    const Graph graph = ParseTopology(GML, "a.gml");
    ASSERT_EQ(graph.GetVertices().size(), 3U);
    EXPECT_EQ(graph.GetVertices()[0].id, "5");
    EXPECT_EQ(graph.GetVertices()[0].label, "A & [B] # \u00fc");
    ASSERT_EQ(graph.GetEdges().size(), 2U);
    EXPECT_EQ(graph.GetEdges()[0].delay, 2ms);
    EXPECT_EQ(graph.GetEdges()[0].bitsPerSecond, 1'000'000'000U);
    EXPECT_EQ(graph.GetEdges()[1].delay, 3ms);
}

TEST(GraphMl, TakesTheDelayFromCoordinates)
{
    // A quarter of the equator is 10,007.5 km.
    const Graph graph = ParseTopology(GRAPHML, "a.graphml");
    EXPECT_NEAR(graph.GetEdges().at(0).delay.value_or(0s) / 1.0ms, 50.038, 0.001);
}

TEST(Readers, RefuseAFileThatIsCutOffAnywhere)
{
    for (std::size_t size = 0; size < GML.rfind(']'); ++size)
    {
        EXPECT_THAT([&] { ParseTopology(GML.substr(0, size), "a.gml"); },
                    ThrowsMessage<InputError>(HasSubstr("a.gml:")));
    }
    for (std::size_t size = 0; size < GRAPHML.size(); ++size)
    {
        EXPECT_THAT([&] { ParseTopology(GRAPHML.substr(0, size), "a.graphml"); },
                    ThrowsMessage<InputError>(HasSubstr("a.graphml:")));
    }
}

TEST(Readers, NameTheLineAndTheCause)
{
    for (const auto& [text, message] :
         {std::pair("graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", ":3: a second node"),
          std::pair("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]",
                    ":2: the edge ends at '2'"),
          std::pair("graph [\nnode [ label \"x\" ] ]", ":2: the node has no id"),
          std::pair("graph [ node [ id 1\nnode [ id 2 ] ]", ":2: the node of line 1 lacks"),
          std::pair("graph [ edge [ source 1 target 1 delay -2 ] ]",
                    ":1: delay: '-2' is a negative"),
          std::pair("graph [ edge [ source 1 target 2 target 3 ] ]", ":1: the edge has two"),
          std::pair("graph [ ]", "no nodes")})
    {
        EXPECT_THAT([text = text] { ParseTopology(text, "a.gml"); },
                    ThrowsMessage<InputError>(HasSubstr(message)));
    }
}

TEST(Generators, HaveTheirShapes)
{
    for (const auto& [name, vertices, edges] : {std::tuple("line:5", 5U, 4U),
                                                std::tuple("ring:5", 5U, 5U),
                                                std::tuple("ring:2", 2U, 1U),
                                                std::tuple("ring:1", 1U, 0U),
                                                std::tuple("star:5", 5U, 4U),
                                                std::tuple("Grid:3X4", 12U, 17U),
                                                std::tuple("tree:7", 7U, 6U),
                                                std::tuple("random:4", 4U, 6U),
                                                std::tuple("random:500", 500U, 1500U)})
    {
        const Graph graph = LoadTopology(name);
        EXPECT_EQ(graph.GetVertices().size(), vertices) << name;
        EXPECT_EQ(graph.GetEdges().size(), edges) << name;
        EXPECT_EQ(graph.GetPieces().size(), 1U) << name;
    }
    EXPECT_EQ(LoadTopology("random:50:3").GetHopsFrom(0),
              LoadTopology("random:50:3").GetHopsFrom(0));
    EXPECT_NE(LoadTopology("random:50:3").GetHopsFrom(0),
              LoadTopology("random:50:4").GetHopsFrom(0));
    for (const char* name :
         {"ring:0", "ring:x", "grid:3", "grid:9999x9999", "line:1e12", "torus:3"})
    {
        EXPECT_THROW(LoadTopology(name), InputError) << name;
    }
}

TEST(Graph, KeepsTheOrderInItsLargestPiece)
{
    const Graph graph("g", {{"a", "", {}}, {"b", "", {}}, {"c", "", {}}}, {{2, 1}});
    EXPECT_THAT(graph.DescribePieces(), HasSubstr("piece 2, 1 vertex: 0 'a'"));
    const Graph largest = graph.GetLargestPiece();
    EXPECT_EQ(largest.GetVertices().at(0).id, "b");
    EXPECT_EQ(largest.GetEdges().at(0).b, 1U);
}

/** A row as facts.csv has it. */
std::string
DescribeFacts(const std::string& name, const Graph& graph)
{
    const auto& vertices = graph.GetVertices();
    const auto top =
        std::max_element(vertices.begin(), vertices.end(), [](const auto& x, const auto& y) {
            return std::stoi(x.id) < std::stoi(y.id);
        });
    auto hops = graph.GetHopsFrom(top - vertices.begin());
    hops.erase(std::remove(hops.begin(), hops.end(), Graph::UNREACHABLE), hops.end());
    return Concat(name,
                  ',',
                  vertices.size(),
                  ',',
                  graph.GetEdges().size(),
                  ',',
                  graph.GetPieces().size(),
                  ',',
                  top->id,
                  ',',
                  hops.size(),
                  ',',
                  *std::max_element(hops.begin(), hops.end()),
                  ',',
                  std::accumulate(hops.begin(), hops.end(), 0U));
}

TEST(RealTopologies, AgreeWithTheirFacts)
{
    const char* data = std::getenv("FT_DATA");
    if (data == nullptr)
    {
        GTEST_SKIP() << "FT_DATA is not set";
    }
    std::ifstream facts(Concat(data, "/topology-zoo/facts.csv"));
    std::string row;
    facts >> row;
    int graphs = 0;
    for (; facts >> row; ++graphs)
    {
        const std::string name = row.substr(0, row.find(','));
        for (const char* format : {".gml", ".graphml"})
        {
            EXPECT_EQ(
                DescribeFacts(name, LoadTopology(Concat(data, "/topology-zoo/", name, format))),
                row);
        }
    }
    EXPECT_GT(graphs, 0);
    EXPECT_EQ(LoadTopology(Concat(data, "/sndlib/cost266.gml")).GetEdges().size(), 57U);
    EXPECT_EQ(LoadTopology(Concat(data, "/sndlib/germany50.gml")).GetEdges().size(), 88U);
}

} // namespace

} // namespace ns3::ft
