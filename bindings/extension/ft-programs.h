// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROGRAMS_H
#define FT_PROGRAMS_H

#include "ft-trace-taps.h"

#include "ns3/ft-layer.h"

#include <tuple>

namespace ns3::ft::python
{

/** A name, its default and its help. */
using Setting = std::tuple<std::string, std::string, std::string>;

/** A Layer's flags, and ns-3's global values. */
std::vector<Setting> ListOptions(const std::string& name);

/** The attributes that a default can be set for, of every registered type. */
std::vector<Setting> ListAttributes();

/** In a worker: runs a Layer, and gives the text of its report. */
std::string RunLayer(const Layer::Factory& makeLayer,
                     const std::vector<std::string>& arguments,
                     const std::vector<Tap>& taps);

} // namespace ns3::ft::python

#endif // FT_PROGRAMS_H
