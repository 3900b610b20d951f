// SPDX-License-Identifier: GPL-2.0-only

// The hierarchical perfect failure detector on a topology, under faults, with checked verdicts.

#include "ns3/ft-distributed-program.h"

int
main(int argc, char* argv[])
{
    const char* usage = "Runs a failure detector on a federation, and checks that it was perfect.";
    return ns3::ft::RunLayer(__FILE__, usage, "federation", argc, argv);
}
