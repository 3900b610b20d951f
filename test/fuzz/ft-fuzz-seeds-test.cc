// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fuzz-target.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

TEST(FuzzSeeds, AreTakenWholeAndBorneWhenCutOrDamaged)
{
    for (const auto& [name, target] : GetFuzzTargets())
    {
        EXPECT_FALSE(target.seeds.empty()) << name;
        for (const std::string& seed : target.seeds)
        {
            SCOPED_TRACE(name + ": " + testing::PrintToString(seed));
            EXPECT_TRUE(target.run(seed));
            for (std::size_t position = 0; position < seed.size(); ++position)
            {
                std::string damaged = seed;
                damaged[position] = static_cast<char>(~damaged[position]);
                EXPECT_NO_THROW(target.run(damaged)) << position;
                EXPECT_NO_THROW(target.run(seed.substr(0, position))) << position;
            }
        }
    }
}

} // namespace ns3::ft
