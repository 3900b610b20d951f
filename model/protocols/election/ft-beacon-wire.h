// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BEACON_WIRE_H
#define FT_BEACON_WIRE_H

#include "ns3/ft-beacon.h"

#include <optional>
#include <string>
#include <string_view>

namespace ns3::ft
{

/** A beacon's bytes, in network order. */
std::string EncodeBeacon(const Beacon& beacon);

/** Nothing if the bytes are not a beacon. */
std::optional<Beacon> DecodeBeacon(std::string_view bytes);

} // namespace ns3::ft

#endif // FT_BEACON_WIRE_H
