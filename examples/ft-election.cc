// SPDX-License-Identifier: GPL-2.0-only

// Self-stabilizing leader election on a topology, by packets or under a daemon, with verdicts.

#include "ns3/ft-distributed-program.h"

int
main(int argc, char* argv[])
{
    const char* usage =
        "Elects the largest id of each connected piece, and checks that it stays so.";
    return ns3::ft::RunLayer(__FILE__, usage, "election", argc, argv);
}
