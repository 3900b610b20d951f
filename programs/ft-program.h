// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROGRAM_H
#define FT_PROGRAM_H

#include "ns3/ft-flags.h"

namespace ns3::ft
{

/** Runs a program's body and destroys the simulator. An InputError is printed, and gives 1. */
int RunProgram(const std::function<int()>& body);

/** The whole of a program that runs one Layer, alone or under mpirun. The source file names it. */
int RunLayer(const char* sourceFile,
             const std::string& usage,
             const std::string& layer,
             int argc,
             char** argv);

} // namespace ns3::ft

#endif // FT_PROGRAM_H
