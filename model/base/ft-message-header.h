// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_MESSAGE_HEADER_H
#define FT_MESSAGE_HEADER_H

#include "ns3/header.h"
#include "ns3/packet.h"

#include <optional>

namespace ns3::ft
{

/**
 * Carries a plain message of a protocol core as an ns-3 Header with real bytes.
 *
 * A Wire<Message> says how: a NAME, and Size, Write, Read and Print. Read gives false for bytes
 * that are not such a message.
 */
template <typename Message>
struct Wire;

/** The ns-3 Header for a message that has a Wire. */
template <typename Message>
class MessageHeader : public Header
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId(Wire<Message>::NAME)
                                .SetParent<Header>()
                                .SetGroupName("FaultTolerance")
                                .template AddConstructor<MessageHeader>();
        return tid;
    }

    /** A packet that holds the message alone. */
    static Ptr<Packet> Pack(Message message)
    {
        MessageHeader header;
        header.m_message = std::move(message);
        auto packet = Create<Packet>();
        packet->AddHeader(header);
        return packet;
    }

    /** The message at the front of a packet, if there is one. */
    static std::optional<Message> Unpack(const Packet& packet)
    {
        MessageHeader header;
        return packet.PeekHeader(header) > 0 ? std::optional(std::move(header.m_message))
                                             : std::nullopt;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return Wire<Message>::Size(m_message);
    }

    void Serialize(Buffer::Iterator start) const override
    {
        Wire<Message>::Write(start, m_message);
    }

    uint32_t Deserialize(Buffer::Iterator start) override
    {
        return Wire<Message>::Read(start, m_message) ? Wire<Message>::Size(m_message) : 0;
    }

    void Print(std::ostream& stream) const override
    {
        Wire<Message>::Print(stream, m_message);
    }

  private:
    Message m_message;
};

} // namespace ns3::ft

#endif // FT_MESSAGE_HEADER_H
