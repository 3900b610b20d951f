// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ETHERNET_DEVICE_H
#define FT_ETHERNET_DEVICE_H

#include "ns3/ft-port.h"
#include "ns3/mac48-address.h"
#include "ns3/node.h"

#include <optional>

namespace ns3::ft
{

/**
 * What the devices of the bus and of the switch share. They pass on bare payloads and only count
 * the bytes of Ethernet's framing, which saves most of a frame's cost.
 */
class EthernetDevice : public NetDevice
{
  public:
    /** The silence between two frames. */
    static constexpr uint32_t GAP_BYTES = 12;

    static TypeId GetTypeId();
    /** The size of the Ethernet frame around a payload. */
    static uint32_t GetFrameSize(uint32_t payloadBytes);

    /** The bytes of the frame that is being sent, which are made only for a capture. */
    Ptr<Packet> MakeFrame() const;

    // clang-format off
    void SetIfIndex(const uint32_t index) override { m_index = index; }
    uint32_t GetIfIndex() const override { return m_index; }
    void SetNode(Ptr<Node> node) override { m_node = PeekPointer(node); }
    Ptr<Node> GetNode() const override { return m_node; }
    void SetAddress(Address address) override { m_address = Mac48Address::ConvertFrom(address); }
    Address GetAddress() const override { return m_address; }
    Address GetBroadcast() const override { return Mac48Address::GetBroadcast(); }
    Address GetMulticast(Ipv4Address /*group*/) const override { return GetBroadcast(); }
    Address GetMulticast(Ipv6Address /*group*/) const override { return GetBroadcast(); }
    bool SetMtu(const uint16_t mtu) override { return mtu == GetMtu(); }
    uint16_t GetMtu() const override { return 1500; }
    bool IsLinkUp() const override { return m_port != nullptr && m_port->IsOn(); }
    bool IsBroadcast() const override { return true; }
    bool IsBridge() const override { return false; }
    bool IsPointToPoint() const override { return false; }
    bool SupportsSendFrom() const override { return false; }
    bool SendFrom(Ptr<Packet> /*payload*/, const Address& /*from*/, const Address& /*to*/, uint16_t /*etherType*/) override { return false; }
    void AddLinkChangeCallback(Callback<void> callback) override { m_linkChanged.ConnectWithoutContext(callback); }
    void SetReceiveCallback(ReceiveCallback callback) override { m_receive = callback; }
    void SetPromiscReceiveCallback(PromiscReceiveCallback /*callback*/) override {}

    // clang-format on

  protected:
    struct Frame
    {
        Ptr<Packet> payload;
        uint16_t etherType = 0;
        std::optional<Mac48Address> to{}; //!< none for a broadcast
    };

    void DoDispose() override;
    /** Makes the port. The device must be on its node already. */
    void MakePort();
    virtual void OnPower(bool on) = 0;
    /** Tells the port that the current frame has left; false if it was broken off. */
    bool EndFrame();

    Port* m_port = nullptr;
    Frame m_current;
    Node* m_node = nullptr;
    Mac48Address m_address;
    ReceiveCallback m_receive;

  private:
    void ChangePower(bool on);

    uint32_t m_index = 0;
    TracedCallback<> m_linkChanged;
};

} // namespace ns3::ft

#endif // FT_ETHERNET_DEVICE_H
