// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINK_WIRE_H
#define FT_LINK_WIRE_H

#include "ns3/ft-link-core.h"

namespace ns3::ft
{

/** 38 bytes in network order, the last two of which give the length of the pieces that follow. */
inline std::string
EncodeLinkDatagram(const LinkDatagram& datagram)
{
    std::string bytes;
    bytes.reserve(38 + datagram.pieces.size());
    for (const uint32_t field : {uint32_t{datagram.sender},
                                 datagram.incarnation,
                                 datagram.acknowledged,
                                 datagram.expected,
                                 static_cast<uint32_t>(datagram.early >> 32),
                                 static_cast<uint32_t>(datagram.early),
                                 datagram.echo,
                                 datagram.stamp,
                                 datagram.oldest})
    {
        AppendFixed(bytes, field);
    }
    AppendFixed<uint16_t>(bytes, datagram.pieces.size());
    bytes += datagram.pieces;
    return bytes;
}

/** Nothing if the bytes are too few. */
inline std::optional<LinkDatagram>
DecodeLinkDatagram(std::string_view bytes)
{
    ByteReader in(bytes);
    const auto word = [&in] { return in.TakeFixed<uint32_t>(); };
    // Braces read the fields from left to right.
    LinkDatagram datagram{HostId(word()),
                          word(),
                          word(),
                          word(),
                          in.TakeFixed<uint64_t>(),
                          word(),
                          word(),
                          word(),
                          std::string(in.TakeBytes(in.TakeFixed<uint16_t>()))};
    return in.HasFailed() ? std::nullopt : std::optional(std::move(datagram));
}

} // namespace ns3::ft

#endif // FT_LINK_WIRE_H
