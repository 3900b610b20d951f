// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LINK_WIRE_H
#define FT_LINK_WIRE_H

#include "ns3/ft-link-core.h"
#include "ns3/ft-message-header.h"

namespace ns3::ft
{

/** 38 bytes in network order, the last two of which give the length of the pieces that follow. */
template <>
struct Wire<LinkDatagram>
{
    static constexpr const char* NAME = "ns3::ft::LinkHeader";
    static constexpr uint32_t FIXED_SIZE = 38;

    static uint32_t Size(const LinkDatagram& datagram)
    {
        return FIXED_SIZE + datagram.pieces.size();
    }

    static void Write(Buffer::Iterator& bytes, const LinkDatagram& datagram)
    {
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
            bytes.WriteHtonU32(field);
        }
        bytes.WriteHtonU16(datagram.pieces.size());
        bytes.Write(reinterpret_cast<const uint8_t*>(datagram.pieces.data()),
                    datagram.pieces.size());
    }

    static bool Read(Buffer::Iterator& bytes, LinkDatagram& datagram)
    {
        if (bytes.GetRemainingSize() < FIXED_SIZE)
        {
            return false;
        }
        datagram.sender = HostId(bytes.ReadNtohU32());
        datagram.incarnation = bytes.ReadNtohU32();
        datagram.acknowledged = bytes.ReadNtohU32();
        datagram.expected = bytes.ReadNtohU32();
        datagram.early = uint64_t{bytes.ReadNtohU32()} << 32;
        datagram.early |= bytes.ReadNtohU32();
        datagram.echo = bytes.ReadNtohU32();
        datagram.stamp = bytes.ReadNtohU32();
        datagram.oldest = bytes.ReadNtohU32();
        const uint16_t length = bytes.ReadNtohU16();
        if (bytes.GetRemainingSize() < length)
        {
            return false;
        }
        datagram.pieces.resize(length);
        for (char& byte : datagram.pieces)
        {
            byte = static_cast<char>(bytes.ReadU8());
        }
        return true;
    }

    static void Print(std::ostream& stream, const LinkDatagram& datagram)
    {
        stream << "link from " << datagram.sender << '.' << datagram.incarnation << " expects "
               << datagram.expected << ", " << datagram.pieces.size() << " bytes of pieces";
    }
};

using LinkHeader = MessageHeader<LinkDatagram>;

} // namespace ns3::ft

#endif // FT_LINK_WIRE_H
