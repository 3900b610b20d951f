// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DETECTOR_NAMES_H
#define FT_DETECTOR_NAMES_H

#include "ns3/type-id.h"

#include <string>

namespace ns3::ft
{

/** The short names of the module's detectors, with commas between. */
std::string ListDetectors();

/** The detector with a short name or a TypeId's. Throws an InputError if there is none. */
TypeId FindDetector(const std::string& name);

} // namespace ns3::ft

#endif // FT_DETECTOR_NAMES_H
