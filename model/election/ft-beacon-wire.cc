// SPDX-License-Identifier: GPL-2.0-only

#include "ft-beacon-wire.h"

namespace ns3::ft
{

namespace
{

constexpr uint8_t WHOLE = 0xE0;
constexpr uint8_t SLICE = 0xE1;

uint32_t
CountBytes(bool slice, uint32_t levels, uint32_t heard)
{
    return 11 + (slice ? 16 : 0) + 20 * levels + 8 * heard;
}

// Buffer's own 64-bit methods go byte by byte.
void
WriteId(Buffer::Iterator& out, ElectionId id)
{
    out.WriteHtonU32(static_cast<uint32_t>(id >> 32));
    out.WriteHtonU32(static_cast<uint32_t>(id));
}

ElectionId
ReadId(Buffer::Iterator& in)
{
    const ElectionId high = in.ReadNtohU32();
    return high << 32 | in.ReadNtohU32();
}

} // namespace

uint32_t
Wire<Beacon>::Size(const Beacon& beacon)
{
    return CountBytes(beacon.IsSlice(), beacon.levels.size(), beacon.heard.size());
}

void
Wire<Beacon>::Write(Buffer::Iterator out, const Beacon& beacon)
{
    out.WriteU8(beacon.IsSlice() ? SLICE : WHOLE);
    out.WriteU8(beacon.levels.size());
    out.WriteU8(beacon.heard.size());
    WriteId(out, beacon.sender);
    if (beacon.IsSlice())
    {
        WriteId(out, beacon.firstCovered);
        WriteId(out, beacon.lastCovered);
    }
    for (const Estimate& estimate : beacon.levels)
    {
        WriteId(out, estimate.max.GetId());
        out.WriteHtonU32(estimate.max.GetValue());
        out.WriteHtonU32(estimate.dist);
        out.WriteHtonU32(estimate.calm);
    }
    for (const ElectionId id : beacon.heard)
    {
        WriteId(out, id);
    }
}

bool
Wire<Beacon>::Read(Buffer::Iterator in, Beacon& beacon)
{
    const uint32_t size = in.GetRemainingSize();
    if (size < CountBytes(false, 0, 0))
    {
        return false;
    }
    const uint8_t kind = in.ReadU8();
    const uint8_t levels = in.ReadU8();
    const uint8_t heard = in.ReadU8();
    if ((kind != WHOLE && kind != SLICE) || size < CountBytes(kind == SLICE, levels, heard))
    {
        return false;
    }
    beacon.sender = ReadId(in);
    beacon.firstCovered = kind == SLICE ? ReadId(in) : 0;
    beacon.lastCovered = kind == SLICE ? ReadId(in) : UINT64_MAX;
    beacon.levels.resize(levels);
    for (Estimate& estimate : beacon.levels)
    {
        const ElectionId id = ReadId(in);
        estimate.max = Rank(id, in.ReadNtohU32());
        estimate.dist = static_cast<int32_t>(in.ReadNtohU32());
        estimate.calm = static_cast<int32_t>(in.ReadNtohU32());
    }
    beacon.heard.resize(heard);
    for (ElectionId& id : beacon.heard)
    {
        id = ReadId(in);
    }
    return true;
}

void
Wire<Beacon>::Print(std::ostream& out, const Beacon& beacon)
{
    out << beacon.sender << ':';
    for (const Estimate& estimate : beacon.levels)
    {
        out << estimate;
    }
    out << " hears";
    for (const ElectionId id : beacon.heard)
    {
        out << ' ' << id;
    }
}

} // namespace ns3::ft
