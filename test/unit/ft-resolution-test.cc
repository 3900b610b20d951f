// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-election-helper.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-program.h"
#include "ns3/ft-topology.h"

#include <gtest/gtest.h>

namespace ns3::ft
{

namespace
{

/** ns-3 lets a process set it only once. */
void
Choose(Time::Unit unit)
{
    if (unit != Time::GetResolution())
    {
        Time::SetResolution(unit);
    }
}

void
RunFederation(Time::Unit before, Time::Unit after)
{
    Choose(before);
    const auto federation =
        FederationHelper().Install(NetworkHelper().Build(LoadTopology("ring:3"), 2));
    Choose(after);
    federation->Run(Seconds(2));
}

void
RunElection(Time::Unit before, Time::Unit after)
{
    Choose(before);
    const auto election = ElectionHelper().Install(LoadTopology("ring:3"));
    Choose(after);
    election->Run();
}

[[noreturn]] void
RunAsProgram(void (*experiment)(Time::Unit, Time::Unit), Time::Unit before, Time::Unit after)
{
    std::_Exit(RunProgram([&] {
        experiment(before, after);
        return 0;
    }));
}

} // namespace

TEST(TimeResolution, IsRefusedUnlessItIsNanoseconds)
{
    // The resolution can only be set in a process that has not simulated yet.
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    const testing::ExitedWithCode refused(1);
    for (const auto experiment : {RunFederation, RunElection})
    {
        EXPECT_EXIT(RunAsProgram(experiment, Time::US, Time::US), refused, "SetResolution");
        EXPECT_EXIT(RunAsProgram(experiment, Time::NS, Time::MS), refused, "SetResolution");
        EXPECT_EXIT(RunAsProgram(experiment, Time::NS, Time::NS), testing::ExitedWithCode(0), "");
    }
}

} // namespace ns3::ft
