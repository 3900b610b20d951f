// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-consensus-scenario.h"
#include "ns3/ft-distributed-program.h"

#include <iostream>

using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    return RunDistributedProgram([&] {
        Flags flags(
            __FILE__,
            "Runs consensus on a federation's failure detector, and checks both.\n"
            "Exit status: 0 if all held, 1 for bad input, 2 if a promised property failed.");
        Scenario scenario(flags);
        ConsensusScenario consensus(flags);
        ParseAndJoinRanks(flags, argc, argv);

        const auto federation = scenario.Build();
        consensus.Install(federation);
        const Report report = federation->RunAttended(scenario.GetDuration());
        std::cout << report;
        return report.GetExitStatus();
    });
}
