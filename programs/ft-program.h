// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROGRAM_H
#define FT_PROGRAM_H

#include "ns3/ft-flags.h"

namespace ns3::ft
{

/** Runs a program's body and destroys the simulator. An InputError is printed, and gives 1. */
int RunProgram(const std::function<int()>& body);

} // namespace ns3::ft

#endif // FT_PROGRAM_H
