// SPDX-License-Identifier: GPL-2.0-only

#include "../suites/ft-test-support.h"

#include "ns3/ft-topology.h"

#include <gmock/gmock.h>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

TEST(RoundTrips, ReadsTheWaysInWhichAMatrixIsSaved)
{
    for (const char* text :
         {",a,b,c\na,1,10,21\nb,12,1,30\nc,21,30,1\n",
          "Ping times\r\n\r\nsite;a;b;c\r\nC;21;30;-\r\na;;10,5;21\r\nb;11,5;;30",
          "a b c\na 0 11ms 0.021s\nb 11 0 30\nc 21 30 0\n",
          "a b c\nc 21 30 0\nb 11 0 30\na 0 11 21\n",
          ",S\u00c3O,b,c,Remarks\nsa\u0303o,-,11,21,ok\nb,NA,-,30,\nc,-,-,-,new\n",
          "RTT (min),a,b,c\na,0,11,21\nb,11,0,30\nc,21,30,0\n",
          "a,b,c,\n0,11,21,a\n11,0,30,b\n21,30,0,c\n",
          ",site,a,b,c\n0,a,0,11,21\n1,b,11,0,30\n2,c,21,30,0\n",
          "RTT (us)\ta\tb\tc\na\t\t11 000\t21 000,0\nb\t\t\t30000\nc\n",
          "\ufeff| |a|b|c|\n|---|---|---|---|\n|a|0|11|21|\n|b|11|0|30|\n|c|21|30|0|\n",
          ",0,1,2\n0\n1,11\n2,21,30\n"})
    {
        const Graph mesh = ParseTopology(text, "rtt.csv", {"", true});
        std::vector<Nanos> delays;
        for (const Edge& edge : mesh.GetEdges())
        {
            delays.push_back(edge.measured ? edge.delay.value_or(0s) : 0s);
        }
        EXPECT_THAT(delays, testing::ElementsAre(5500us, 10500us, 15ms)) << text;
    }
}

TEST(RoundTrips, NamesTheLineAndTheCause)
{
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"", "rtt.csv: the topology has no nodes"},
             {",a,b\na,0,1\nb,x,0\n", "rtt.csv:3: "},
             {",a,b\na,0,-2\nb,1,0\n", "rtt.csv:2: cells: '-2' is a negative"},
             {",a,b\nz,0,1\nb,1,0\n", "rtt.csv:2: 'z' is not in the header"},
             {",a,b\na,0,1\na,1,0\n", "rtt.csv:3: 'a' is not in the header, or has two rows"},
             {",a,b\na,0,1,2\n", "rtt.csv:2: the row has 3 values"},
             {",a,b,c\na,0\nb,1,0\n", "there is no row for 'c'"},
             {",a,a\na,0,1\n", "rtt.csv:2: there is no row for 'a', or it has two columns"},
             {";a;b\na;0;1.200\nb;2,5;0\n", "rtt.csv:2: the point in '1.200' may mark"},
             {",a,b\na,0,1\n", "there is no row for 'b'"},
             {",a,b\na,0\nb,,0\n", "no round trip between any two sites"}})
    {
        EXPECT_THAT(CatchRefusal([&text = text] { ParseTopology(text, "rtt.csv", {"", true}); }),
                    testing::HasSubstr(message));
    }
}

} // namespace

} // namespace ns3::ft
