// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_STANDARD_OUTPUT_H
#define FT_STANDARD_OUTPUT_H

namespace ns3::ft
{

/**
 * Has the program end with an error and status 1 if standard output is closed now, or has not
 * taken all that was printed by the time of the exit. RunProgram calls it.
 */
void RequireStandardOutput();

/** Ends the program without freeing its memory, which takes seconds after a large run. */
[[noreturn]] void ExitAtOnce(int status);

/** Drops all that is printed from now on. */
void DiscardStandardOutput();

} // namespace ns3::ft

#endif // FT_STANDARD_OUTPUT_H
