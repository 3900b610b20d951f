// SPDX-License-Identifier: GPL-2.0-only

// A protocol of your own on every host, under faults, with its invariants checked.

#include "ns3/ft-child-program.h"
#include "ns3/ft-distributed-program.h"

int
main(int argc, char* argv[])
{
    ns3::ft::ChildProgram::AllowMany();
    const char* usage = "Runs a registered protocol, or an outside program, on every host.";
    return ns3::ft::RunLayer(__FILE__, usage, "run", argc, argv);
}
