// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

using namespace std::chrono_literals;

TEST(Text, ReadsTimesExactly)
{
    EXPECT_EQ(ParseTime("2.5s"), 2500ms);
    EXPECT_EQ(ParseTime(" 100 MS "), 100ms);
    EXPECT_EQ(ParseTime("0.3"), 300ms);
    EXPECT_EQ(ParseTime("1e-9"), 1ns);
    EXPECT_EQ(ParseTime("1.5min"), 90s);
    EXPECT_EQ(ParseTime("348d"), 348 * 24h);
    EXPECT_EQ(ParseTime("25:01:30.5", 1ms), 25h + 90'500ms);
    EXPECT_EQ(ParseTime("7", 1ms), 7ms);
}

TEST(Text, RefusesWhatIsNoTime)
{
    for (const char* text :
         {"", "s", "-1s", "1m", "1s2", "nan", "inf", "1e400", "99999d", "1:30", "0:61:00"})
    {
        EXPECT_THROW(ParseTime(text), InputError) << text;
    }
}

TEST(Text, ReadsCountsAndShares)
{
    EXPECT_EQ(ParseCount("17.0"), 17U);
    EXPECT_DOUBLE_EQ(ParseShare("30 %"), 0.3);
    for (const char* text : {"-1", "8x", "2.5", "4294967296", ""})
    {
        EXPECT_THROW(ParseCount(text), InputError) << text;
    }
    EXPECT_THROW(ParseShare("30"), InputError);
}

TEST(Text, ShortensBetweenCharacters)
{
    const std::string start(59, 'x');
    EXPECT_EQ(Quote(start + "\u00e3"), "'" + start + "...'");
}

TEST(Text, FormatsTimes)
{
    EXPECT_EQ(FormatTime(110'412us), "110.4 ms");
    EXPECT_EQ(FormatTimeExactly(100ms), "100ms");
    EXPECT_EQ(FormatInstant(10s), "10 s");
    EXPECT_EQ(FormatInstant(2'000'000'100ns), "2.0000001 s");
}

} // namespace ns3::ft
