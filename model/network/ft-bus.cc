// SPDX-License-Identifier: GPL-2.0-only

#include "ft-bus.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-time.h"
#include "ns3/pointer.h"

#include <utility>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(BusChannel);
NS_OBJECT_ENSURE_REGISTERED(BusNetDevice);

namespace
{

constexpr std::size_t QUEUE_FRAMES = 100;

} // namespace

TypeId
BusChannel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::BusChannel")
                            .SetParent<Channel>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<BusChannel>()
                            .AddAttribute("DataRate",
                                          "The data rate.",
                                          DataRateValue(DataRate("100Mbps")),
                                          MakeDataRateAccessor(&BusChannel::m_rate),
                                          MakeDataRateChecker())
                            .AddAttribute("Delay",
                                          "The propagation delay.",
                                          TimeValue(Time()),
                                          MakeTimeAccessor(&BusChannel::m_delay),
                                          MakeTimeChecker(Time()));
    return tid;
}

void
BusChannel::DoDispose()
{
    m_stations.clear();
    m_payload = nullptr;
    Channel::DoDispose();
}

std::size_t
BusChannel::GetNDevices() const
{
    return m_stations.size();
}

Ptr<NetDevice>
BusChannel::GetDevice(std::size_t index) const
{
    return m_stations.at(index).device;
}

void
BusChannel::Propagate(const BusNetDevice* sender, Ptr<Packet> payload, uint16_t etherType)
{
    // As on CSMA, a frame goes to those that are on when it has left.
    if (std::exchange(m_powerChanged, false))
    {
        for (Station& station : m_stations)
        {
            station.listening = station.device->IsLinkUp();
        }
    }
    m_sender = sender;
    m_payload = payload;
    m_etherType = etherType;
    Simulator::Schedule(m_delay, &BusChannel::Deliver, this);
}

void
BusChannel::Deliver()
{
    const SharedFrame arrival{*m_payload, m_payload->GetUid(), m_etherType, TrueNow()};
    for (const Station& station : m_stations)
    {
        if (!station.listening && m_intact)
        {
            station.device->m_port->Lose(m_payload, DropCause::RECEIVER_OFF);
        }
        if (!station.listening || station.device == m_sender ||
            (station.errorModel != nullptr && station.errorModel->IsCorrupt(m_payload)))
        {
            continue;
        }
        if (station.sink != nullptr)
        {
            station.sink->OnFrame(arrival);
        }
        else
        {
            // The node insists on its own context.
            RunAfter(Time(),
                     station.device->m_node->GetId(),
                     [device = station.device,
                      payload = m_payload,
                      type = m_etherType,
                      from = m_sender->GetAddress()] {
                         device->m_receive(device, payload, type, from);
                     });
        }
    }
    m_busy = false;
}

TypeId
BusNetDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::BusNetDevice")
            .SetParent<EthernetDevice>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<BusNetDevice>()
            .AddAttribute("ReceiveErrorModel",
                          "Decides which frames this receiver misses. It must not change them.",
                          PointerValue(),
                          MakePointerAccessor(&BusNetDevice::SetReceiveErrorModel,
                                              &BusNetDevice::GetReceiveErrorModel),
                          MakePointerChecker<ErrorModel>());
    return tid;
}

void
BusNetDevice::DoDispose()
{
    m_channel = nullptr;
    m_queue.clear();
    EthernetDevice::DoDispose();
}

void
BusNetDevice::Attach(Ptr<BusChannel> channel)
{
    m_channel = channel;
    m_station = channel->m_stations.size();
    channel->m_stations.push_back({nullptr, PeekPointer(m_errorModel), this});
    m_gap = channel->m_rate.CalculateBytesTxTime(GAP_BYTES);
    MakePort();
}

Ptr<Channel>
BusNetDevice::GetChannel() const
{
    return m_channel;
}

void
BusNetDevice::SetSink(FrameSink* sink)
{
    m_channel->m_stations[m_station].sink = sink;
}

bool
BusNetDevice::IsMulticast() const
{
    return false;
}

bool
BusNetDevice::NeedsArp() const
{
    return false;
}

void
BusNetDevice::SetReceiveErrorModel(Ptr<ErrorModel> model)
{
    m_errorModel = model;
    if (m_channel)
    {
        m_channel->m_stations[m_station].errorModel = PeekPointer(model);
    }
}

Ptr<ErrorModel>
BusNetDevice::GetReceiveErrorModel() const
{
    return m_errorModel;
}

void
BusNetDevice::SetBackoff(const Time& backoff)
{
    m_backoff = backoff;
}

void
BusNetDevice::OnPower(bool /*on*/)
{
    Flush();
    m_channel->m_powerChanged = true;
}

void
BusNetDevice::Flush()
{
    for (const Frame& frame : std::exchange(m_queue, {}))
    {
        m_port->Lose(frame.payload, DropCause::QUEUE_FLUSHED);
    }
}

bool
BusNetDevice::Send(Ptr<Packet> payload, const Address& /*to*/, uint16_t etherType)
{
    if (m_queue.size() == QUEUE_FRAMES)
    {
        m_port->Lose(payload, DropCause::QUEUE_FULL);
        return false;
    }
    const bool idle = !m_current.payload && m_queue.empty();
    if (idle && Simulator::Now() >= m_gapEnd)
    {
        Begin({payload, etherType});
        return true;
    }
    m_queue.push_back({payload, etherType});
    if (idle)
    {
        Simulator::Schedule(m_gapEnd - Simulator::Now(), &BusNetDevice::BeginNext, this);
    }
    return true;
}

void
BusNetDevice::Begin(Frame frame)
{
    m_current = std::move(frame);
    m_port->BeginFrame();
    TryToTransmit();
}

void
BusNetDevice::BeginNext()
{
    if (!m_current.payload && !m_queue.empty())
    {
        const Frame next = m_queue.front();
        m_queue.erase(m_queue.begin());
        Begin(next);
    }
}

const Time&
BusNetDevice::GetAirtime(uint32_t frameBytes)
{
    if (std::exchange(m_timedBytes, frameBytes) != frameBytes)
    {
        m_airtime = m_channel->m_rate.CalculateBytesTxTime(frameBytes);
    }
    return m_airtime;
}

void
BusNetDevice::TryToTransmit()
{
    if (m_channel->m_busy)
    {
        Simulator::Schedule(m_backoff, &BusNetDevice::TryToTransmit, this);
    }
    else if (!m_port->IsOn())
    {
        m_port->Lose(std::exchange(m_current, {}).payload, DropCause::SENDER_OFF);
        Flush();
    }
    else
    {
        m_channel->m_busy = true;
        Simulator::Schedule(GetAirtime(GetFrameSize(m_current.payload->GetSize())),
                            &BusNetDevice::EndTransmission,
                            this);
    }
}

void
BusNetDevice::EndTransmission()
{
    m_channel->Propagate(this, m_current.payload, m_current.etherType);
    m_channel->m_intact = EndFrame();
    m_current = {};
    m_gapEnd = Simulator::Now() + m_gap;
    if (!m_queue.empty())
    {
        Simulator::Schedule(m_gap, &BusNetDevice::BeginNext, this);
    }
}

NetDeviceContainer
ConnectByBus(const NodeContainer& nodes, DataRate rate, const Time& delay)
{
    const auto channel = CreateObject<BusChannel>();
    channel->SetAttribute("DataRate", DataRateValue(rate));
    channel->SetAttribute("Delay", TimeValue(delay));
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto device = CreateObject<BusNetDevice>();
        device->SetAddress(Mac48Address::Allocate());
        (*node)->AddDevice(device);
        device->Attach(channel);
        devices.Add(device);
    }
    return devices;
}

} // namespace ns3::ft
