// SPDX-License-Identifier: GPL-2.0-only

// Consensus on top of a failure detector, under faults, with checked verdicts.

#include "ns3/ft-distributed-program.h"

int
main(int argc, char* argv[])
{
    const char* usage = "Runs consensus on a federation's failure detector, and checks both.";
    return ns3::ft::RunLayer(__FILE__, usage, "consensus", argc, argv);
}
