// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-cells.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

TEST(Cells, FoldNamesButNotEndlessAccents)
{
    EXPECT_EQ(FoldName(" SA\u0303O\u00a0 Paulo."), "s\u00e3o paulo");
    std::string accents = "a";
    for (int pair = 0; pair < 1000; ++pair)
    {
        accents += "\u0301\u0323";
    }
    EXPECT_EQ(FoldName(accents), accents);
}

TEST(Cells, RewriteNumbersAndNothingElse)
{
    for (const auto& [text, plain] : {std::pair("2,5 ms", "2.5 ms"),
                                      std::pair("-1.234,5", "-1234.5"),
                                      std::pair("1,234.5", "1234.5"),
                                      std::pair("1,234,567", "1234567"),
                                      std::pair("1\u202f234", "1234"),
                                      std::pair("0,125", "0.125"),
                                      std::pair("1,250E+03", "1.250E+03"),
                                      std::pair("1.250", "1.250"),
                                      std::pair("1,2,3", "1,2,3"),
                                      std::pair("10.100.100.100", "10.100.100.100"),
                                      std::pair("a,5", "a,5")})
    {
        std::string cell = text;
        NumberStyle('\t', [] { return DecimalMarks(); }).Normalize(cell);
        EXPECT_EQ(cell, plain);
    }
}

} // namespace ns3::ft
