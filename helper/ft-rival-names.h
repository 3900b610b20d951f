// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RIVAL_NAMES_H
#define FT_RIVAL_NAMES_H

#include "ns3/type-id.h"

#include <string>

namespace ns3::ft
{

/** The short names of the rivals, for help texts. */
std::string ListRivals();

/** The detector that a rival's short name, or a TypeId's name, stands for. */
TypeId FindDetector(const std::string& name);

} // namespace ns3::ft

#endif // FT_RIVAL_NAMES_H
