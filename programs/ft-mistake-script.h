// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MISTAKE_SCRIPT_H
#define FT_MISTAKE_SCRIPT_H

#include "ns3/ft-federation.h"
#include "ns3/ft-synthetic-detector.h"

namespace ns3::ft
{

/** Has a federation's SyntheticDetector make a mistake. Call it before the run. */
void ScriptMistake(const Federation& federation, const Mistake& mistake);

/** The same for each row of a CSV file with the columns time, observer, subject and length. */
void ScriptMistakes(const Federation& federation, const std::string& path);

} // namespace ns3::ft

#endif // FT_MISTAKE_SCRIPT_H
