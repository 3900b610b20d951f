// SPDX-License-Identifier: GPL-2.0-only

#include "ft-ethernet-device.h"

#include "ns3/ethernet-header.h"
#include "ns3/ethernet-trailer.h"

#include <algorithm>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(EthernetDevice);

namespace
{

constexpr uint32_t SHORTEST_PAYLOAD = 46;
constexpr uint32_t FRAMING = 18;

} // namespace

TypeId
EthernetDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::EthernetDevice").SetParent<NetDevice>().SetGroupName("FaultTolerance");
    return tid;
}

void
EthernetDevice::DoDispose()
{
    m_current = {};
    m_receive.Nullify();
    NetDevice::DoDispose();
}

void
EthernetDevice::MakePort()
{
    m_port = PeekPointer(Port::Of(this));
    m_port->TraceConnectWithoutContext("On", MakeCallback(&EthernetDevice::ChangePower, this));
}

void
EthernetDevice::ChangePower(bool on)
{
    OnPower(on);
    m_linkChanged();
}

uint32_t
EthernetDevice::GetFrameSize(uint32_t payloadBytes)
{
    return std::max(payloadBytes, SHORTEST_PAYLOAD) + FRAMING;
}

bool
EthernetDevice::EndFrame()
{
    const uint32_t payloadBytes = m_current.payload->GetSize();
    return m_port->EndFrame(m_current.payload, GetFrameSize(payloadBytes) - payloadBytes);
}

Ptr<Packet>
EthernetDevice::MakeFrame() const
{
    const Ptr<Packet> frame = m_current.payload->Copy();
    frame->AddAtEnd(Create<Packet>(GetFrameSize(frame->GetSize()) - FRAMING - frame->GetSize()));
    EthernetHeader header(false);
    header.SetSource(m_address);
    header.SetDestination(m_current.to.value_or(Mac48Address::GetBroadcast()));
    header.SetLengthType(m_current.etherType);
    frame->AddHeader(header);
    EthernetTrailer trailer;
    frame->AddTrailer(trailer);
    return frame;
}

} // namespace ns3::ft
