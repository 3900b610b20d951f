// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DISTRIBUTED_PROGRAM_H
#define FT_DISTRIBUTED_PROGRAM_H

#include "ns3/ft-program.h"

namespace ns3::ft
{

/** Adds the flag --mpi and parses. If it is given, joins the ranks that mpirun has started. */
void ParseAndJoinRanks(Flags& flags, int argc, char** argv);

/** Like RunProgram, for a program that may join MPI ranks: an error on one ends them all. */
int RunDistributedProgram(const std::function<int()>& body);

/** The whole of a program that runs one Layer, alone or under mpirun. The source file names it. */
int RunLayer(const char* sourceFile,
             const std::string& usage,
             const std::string& layer,
             int argc,
             char** argv);

} // namespace ns3::ft

#endif // FT_DISTRIBUTED_PROGRAM_H
