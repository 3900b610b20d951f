// SPDX-License-Identifier: GPL-2.0-only

#include "ft-beacon-wire.h"

#include "ns3/ft-bytes.h"

namespace ns3::ft
{

namespace
{

constexpr uint8_t WHOLE = 0xE0;
constexpr uint8_t SLICE = 0xE1;

} // namespace

std::string
EncodeBeacon(const Beacon& beacon)
{
    std::string bytes;
    bytes.reserve(27 + 20 * beacon.levels.size() + 8 * beacon.heard.size());
    bytes += static_cast<char>(beacon.IsSlice() ? SLICE : WHOLE);
    bytes += static_cast<char>(beacon.levels.size());
    bytes += static_cast<char>(beacon.heard.size());
    AppendFixed(bytes, beacon.sender);
    if (beacon.IsSlice())
    {
        AppendFixed(bytes, beacon.firstCovered);
        AppendFixed(bytes, beacon.lastCovered);
    }
    for (const Estimate& estimate : beacon.levels)
    {
        AppendFixed<ElectionId>(bytes, estimate.max.GetId());
        AppendFixed<uint32_t>(bytes, estimate.max.GetValue());
        AppendFixed<int32_t>(bytes, estimate.dist);
        AppendFixed<int32_t>(bytes, estimate.calm);
    }
    for (const ElectionId id : beacon.heard)
    {
        AppendFixed(bytes, id);
    }
    return bytes;
}

std::optional<Beacon>
DecodeBeacon(std::string_view bytes)
{
    ByteReader in(bytes);
    std::optional<Beacon> beacon(std::in_place);
    const auto kind = in.TakeFixed<uint8_t>();
    beacon->levels.resize(in.TakeFixed<uint8_t>());
    beacon->heard.resize(in.TakeFixed<uint8_t>());
    beacon->sender = in.TakeFixed<ElectionId>();
    if (kind == SLICE)
    {
        beacon->firstCovered = in.TakeFixed<ElectionId>();
        beacon->lastCovered = in.TakeFixed<ElectionId>();
    }
    for (Estimate& estimate : beacon->levels)
    {
        const auto id = in.TakeFixed<ElectionId>();
        estimate.max = Rank(id, in.TakeFixed<uint32_t>());
        estimate.dist = in.TakeFixed<int32_t>();
        estimate.calm = in.TakeFixed<int32_t>();
    }
    for (ElectionId& id : beacon->heard)
    {
        id = in.TakeFixed<ElectionId>();
    }
    if (in.HasFailed() || (kind != WHOLE && kind != SLICE))
    {
        beacon.reset();
    }
    return beacon;
}

} // namespace ns3::ft
