// SPDX-License-Identifier: GPL-2.0-only

// Self-stabilizing leader election on a topology, by packets or under a daemon, with verdicts.

#include "ns3/ft-attended-run.h"
#include "ns3/ft-election-scenario.h"

#include <iostream>

using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Flags flags(__FILE__,
                    "Elects the largest id of each connected piece, and checks that it stays so.\n"
                    "Exit status: 0 if it does, 1 for bad input, 2 if a promised property failed.");
        ElectionScenario scenario(flags);
        flags.Parse(argc, argv);

        const ElectionReport report = Attend([&] { return scenario.Run(); });
        std::cout << report;
        return report.GetExitStatus();
    });
}
