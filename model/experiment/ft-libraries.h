// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LIBRARIES_H
#define FT_LIBRARIES_H

#include <string>
#include <vector>

namespace ns3::ft
{

/**
 * Loads the shared libraries that --load and --library name, and gives the arguments with one
 * --library for them all. --load also takes a share of cross traffic, which stays as it is.
 */
std::vector<std::string> LoadLibraries(const std::vector<std::string>& arguments);

} // namespace ns3::ft

#endif // FT_LIBRARIES_H
