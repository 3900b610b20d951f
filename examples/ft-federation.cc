// SPDX-License-Identifier: GPL-2.0-only

// The hierarchical perfect failure detector on a topology, under faults, with checked verdicts.

#include "ns3/ft-distributed-program.h"
#include "ns3/ft-scenario.h"

#include <iostream>

using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    return RunDistributedProgram([&] {
        Flags flags(__FILE__,
                    "Runs a failure detector on a federation, and checks that it was perfect.\n"
                    "Exit status: 0 if it was, 1 for bad input, 2 if a promised property failed.");
        Scenario scenario(flags);
        ParseAndJoinRanks(flags, argc, argv);

        const Report report = scenario.Build()->RunAttended(scenario.GetDuration());
        std::cout << report;
        return report.GetExitStatus();
    });
}
