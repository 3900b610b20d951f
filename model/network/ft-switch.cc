// SPDX-License-Identifier: GPL-2.0-only

#include "ft-switch.h"

#include "ns3/ft-error.h"
#include "ns3/ft-time.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/pointer.h"
#include "ns3/uinteger.h"

#include <array>
#include <utility>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(SwitchChannel);
NS_OBJECT_ENSURE_REGISTERED(SwitchNetDevice);

TypeId
SwitchChannel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::SwitchChannel")
                            .SetParent<Channel>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<SwitchChannel>()
                            .AddAttribute("DataRate",
                                          "The data rate of each direction of each cable.",
                                          DataRateValue(DataRate("100Mbps")),
                                          MakeDataRateAccessor(&SwitchChannel::m_rate),
                                          MakeDataRateChecker())
                            .AddAttribute("Delay",
                                          "The propagation delay from one station to another.",
                                          TimeValue(Time()),
                                          MakeTimeAccessor(&SwitchChannel::m_delay),
                                          MakeTimeChecker(Time()))
                            .AddAttribute("QueueFrames",
                                          "How many frames can wait in each queue.",
                                          UintegerValue(1000),
                                          MakeUintegerAccessor(&SwitchChannel::m_queueFrames),
                                          MakeUintegerChecker<uint32_t>());
    return tid;
}

void
SwitchChannel::DoDispose()
{
    m_stations.clear();
    Channel::DoDispose();
}

void
SwitchChannel::SetSubnet(Ipv4Address first, Ipv4Mask mask)
{
    m_subnet.emplace(first, mask);
}

std::size_t
SwitchChannel::GetNDevices() const
{
    return m_stations.size();
}

Ptr<NetDevice>
SwitchChannel::GetDevice(std::size_t index) const
{
    return m_stations.at(index);
}

uint32_t
SwitchChannel::FindStation(const Packet& payload, Mac48Address to, uint16_t etherType) const
{
    if (!to.IsGroup())
    {
        const auto found = m_stationOf.find(to);
        return found != m_stationOf.end() ? found->second : m_stations.size();
    }
    constexpr std::size_t DESTINATION_OFFSET = 16;
    std::array<uint8_t, DESTINATION_OFFSET + 4> header{};
    if (!m_subnet || etherType != Ipv4L3Protocol::PROT_NUMBER ||
        payload.CopyData(header.data(), header.size()) < header.size())
    {
        return EVERYONE;
    }
    const auto& [first, mask] = *m_subnet;
    const Ipv4Address destination = Ipv4Address::Deserialize(&header[DESTINATION_OFFSET]);
    if (!mask.IsMatch(destination, first))
    {
        return destination.IsBroadcast() || destination.IsMulticast() ? EVERYONE : 0;
    }
    return destination.IsSubnetDirectedBroadcast(mask)
               ? EVERYONE
               : std::min<uint32_t>(destination.Get() - first.Get(), m_stations.size());
}

Nanos
SwitchChannel::GetWireTime(uint32_t bytes) const
{
    const uint64_t rate = m_rate.GetBitRate();
    return Nanos((bytes * uint64_t{8'000'000'000} + rate / 2) / rate);
}

TypeId
SwitchNetDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::SwitchNetDevice")
            .SetParent<EthernetDevice>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<SwitchNetDevice>()
            .AddAttribute("ReceiveErrorModel",
                          "Decides which frames this receiver misses. It must not change them.",
                          PointerValue(),
                          MakePointerAccessor(&SwitchNetDevice::m_errorModel),
                          MakePointerChecker<ErrorModel>());
    return tid;
}

void
SwitchNetDevice::DoDispose()
{
    m_channel = nullptr;
    m_outgoing.clear();
    m_departure = {};
    EthernetDevice::DoDispose();
}

void
SwitchNetDevice::Attach(Ptr<SwitchChannel> channel)
{
    if (channel->m_rate.GetBitRate() == 0)
    {
        Refuse("a switch cannot have a data rate of 0");
    }
    m_channel = channel;
    channel->m_stationOf[m_address] = channel->m_stations.size();
    channel->m_stations.push_back(this);
    m_up = m_down = OutputQueue(channel->m_queueFrames, channel->GetWireTime(GAP_BYTES));
    MakePort();
}

void
SwitchNetDevice::SetLoad(OutputQueue::Load up, OutputQueue::Load down)
{
    m_burst = up.burst;
    m_up.SetLoad(std::move(up));
    m_down.SetLoad(std::move(down));
}

uint64_t
SwitchNetDevice::CountLoadBytes()
{
    const auto bitsPerSecond = static_cast<double>(m_channel->m_rate.GetBitRate());
    return m_up.CountBursts(TrueNow()) *
           static_cast<uint64_t>(ToTime(m_burst).GetSeconds() * bitsPerSecond / 8);
}

Ptr<Channel>
SwitchNetDevice::GetChannel() const
{
    return m_channel;
}

bool
SwitchNetDevice::IsMulticast() const
{
    return true;
}

bool
SwitchNetDevice::NeedsArp() const
{
    return !m_channel->m_subnet;
}

void
SwitchNetDevice::OnPower(bool on)
{
    const Nanos now = TrueNow();
    m_up.SetOn(now, on);
    m_departure.Cancel();
    for (const Outgoing& outgoing : std::exchange(m_outgoing, {}))
    {
        m_port->Lose(outgoing.frame.payload,
                     outgoing.start <= now ? DropCause::SENDER_OFF : DropCause::QUEUE_FLUSHED);
    }
}

bool
SwitchNetDevice::Send(Ptr<Packet> payload, const Address& to, uint16_t etherType)
{
    const Nanos length = m_channel->GetWireTime(GetFrameSize(payload->GetSize()));
    const auto turn = m_port->IsOn() ? m_up.Admit(TrueNow(), length) : std::nullopt;
    if (!turn)
    {
        m_port->Lose(payload, m_port->IsOn() ? DropCause::QUEUE_FULL : DropCause::SENDER_OFF);
        return false;
    }
    const Mac48Address address = Mac48Address::ConvertFrom(to);
    const auto& stations = m_channel->m_stations;
    const uint32_t station = m_channel->FindStation(*payload, address, etherType);
    m_outgoing.push_back(
        {{payload, etherType, station < stations.size() ? stations[station]->m_address : address},
         station,
         turn->start,
         turn->end});
    if (m_outgoing.size() == 1)
    {
        AwaitDeparture();
    }
    return true;
}

void
SwitchNetDevice::AwaitDeparture()
{
    m_departure = Simulator::Schedule(ToTime(m_outgoing.front().end - TrueNow()),
                                      &SwitchNetDevice::Depart,
                                      this);
}

void
SwitchNetDevice::Depart()
{
    const auto [frame, station, start, end] = std::move(m_outgoing.front());
    m_outgoing.pop_front();
    if (!m_outgoing.empty())
    {
        AwaitDeparture();
    }
    m_current = frame;
    m_port->BeginFrame();
    EndFrame();
    m_current = {};

    const auto& stations = m_channel->m_stations;
    if (station < stations.size())
    {
        stations[station]->Forward(this, frame, end - start);
    }
    for (std::size_t i = 0; station == SwitchChannel::EVERYONE && i < stations.size(); ++i)
    {
        if (stations[i] != this)
        {
            stations[i]->Forward(this, frame, end - start);
        }
    }
}

void
SwitchNetDevice::Forward(const SwitchNetDevice* sender, const Frame& frame, Nanos length)
{
    // All cables are equally long, so frames reach the switch in the order in which they have left
    // their senders, and the propagation along both cables can be added at the end.
    const Nanos now = TrueNow();
    const auto turn = m_port->IsOn() ? m_down.Admit(now, length) : std::nullopt;
    if (!turn)
    {
        return m_port->Lose(frame.payload,
                            m_port->IsOn() ? DropCause::QUEUE_FULL : DropCause::RECEIVER_OFF);
    }
    Simulator::ScheduleWithContext(m_node->GetId(),
                                   ToTime(turn->end - now) + m_channel->m_delay,
                                   &SwitchNetDevice::Arrive,
                                   this,
                                   sender,
                                   frame.payload,
                                   frame.etherType);
}

void
SwitchNetDevice::Arrive(const SwitchNetDevice* sender, Ptr<Packet> payload, uint16_t etherType)
{
    if (!m_errorModel || !m_errorModel->IsCorrupt(payload))
    {
        m_receive(this, payload, etherType, sender->m_address);
    }
}

NetDeviceContainer
ConnectBySwitch(const NodeContainer& nodes, DataRate rate, const Time& delay, uint32_t queueFrames)
{
    const auto channel = CreateObject<SwitchChannel>();
    channel->SetAttribute("DataRate", DataRateValue(rate));
    channel->SetAttribute("Delay", TimeValue(delay));
    channel->SetAttribute("QueueFrames", UintegerValue(queueFrames));
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto device = CreateObject<SwitchNetDevice>();
        device->SetAddress(Mac48Address::Allocate());
        (*node)->AddDevice(device);
        device->Attach(channel);
        devices.Add(device);
    }
    return devices;
}

} // namespace ns3::ft
