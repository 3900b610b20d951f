// SPDX-License-Identifier: GPL-2.0-only

// Several failure detectors on one scenario and the same random numbers: their quality of service,
// their traffic, and the time of consensus on top.

#include "ns3/ft-attended-run.h"
#include "ns3/ft-comparison.h"
#include "ns3/ft-program.h"

#include <iostream>

using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Flags flags(__FILE__,
                    "Tunes failure detectors on some seeds, and compares them on others.\n"
                    "Exit status: 0, 1 for bad input, 2 if a promised property failed.");
        Comparison comparison(flags);
        flags.Parse(argc, argv);

        const ComparisonResult result = Attend([&] { return comparison.Run(); });
        std::cout << result;
        return result.GetExitStatus();
    });
}
