// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ATTENDED_RUN_H
#define FT_ATTENDED_RUN_H

#include "ns3/nstime.h"

namespace ns3::ft
{

/**
 * Runs the simulator for a time with somebody waiting: a long run shows a progress line in a
 * terminal, and Ctrl-C or SIGTERM ends it early. A second one ends the program.
 *
 * @return false if the run was interrupted
 */
bool RunAttended(const Time& duration);

} // namespace ns3::ft

#endif // FT_ATTENDED_RUN_H
