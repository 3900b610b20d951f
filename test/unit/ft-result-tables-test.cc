// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-result-tables.h"
#include "ns3/ft-text.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace ns3::ft
{

TEST(ResultTables, LeaveOutRoutersThatTakeNoPart)
{
    std::string path = ::testing::TempDir() + "ft-result-tables-XXXXXX";
    ASSERT_NE(mkdtemp(path.data()), nullptr);
    const Graph graph("line", {{"a", "=1", {}}, {"b", "-2", {}}, {"c", "", {}}}, {{0, 1}, {2, 1}});
    WriteTopology(path, graph, {7, 9});
    EXPECT_EQ(ReadTextFile(path + "/vertices.csv"),
              "vertex,id,label,latitude,longitude\n7,a,'=1,,\n9,b,-2,,\n");
    EXPECT_EQ(ReadTextFile(path + "/links.csv"), "a,b,delay_ns,bits_per_second,loss\n7,9,,,0\n");
    std::filesystem::remove_all(path);
}

} // namespace ns3::ft
