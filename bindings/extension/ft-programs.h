// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROGRAMS_H
#define FT_PROGRAMS_H

#include "ft-trace-taps.h"

#include <cstdint>
#include <tuple>

namespace ns3::ft::python
{

/** What ft-federation, ft-consensus and ft-election run. */
enum class Program : uint8_t
{
    FEDERATION,
    CONSENSUS,
    ELECTION,
};

/** A name, its default and its help. */
using Setting = std::tuple<std::string, std::string, std::string>;

/** A program's flags, and ns-3's global values. */
std::vector<Setting> ListOptions(Program program);

/** The attributes that a default can be set for, of every registered type. */
std::vector<Setting> ListAttributes();

/** In the child: runs a program, and sends the text of its report as a JSON string. */
void Run(Program program, const std::vector<std::string>& arguments, const std::vector<Tap>& taps);

} // namespace ns3::ft::python

#endif // FT_PROGRAMS_H
