// SPDX-License-Identifier: GPL-2.0-only

#include "ft-cross-traffic.h"

#include "ns3/channel.h"
#include "ns3/double.h"
#include "ns3/ft-ranks.h"
#include "ns3/ft-switch.h"
#include "ns3/ft-time.h"
#include "ns3/ft-wan.h"
#include "ns3/ipv4-l3-protocol.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(CrossTraffic);

TypeId
CrossTraffic::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::CrossTraffic")
            .SetParent<Object>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<CrossTraffic>()
            .AddAttribute("Load",
                          "The share of each data LAN and WAN link that is filled.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&CrossTraffic::m_load),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "CongestionShare",
                "The share of the time that each direction of each WAN link is congested.",
                DoubleValue(0),
                MakeDoubleAccessor(&CrossTraffic::m_congestionShare),
                MakeDoubleChecker<double>(0, 1))
            .AddAttribute("CongestionLength",
                          "The mean length of an episode of congestion.",
                          TimeValue(Seconds(1)),
                          MakeTimeAccessor(&CrossTraffic::m_congestionLength),
                          MakeTimeChecker(MilliSeconds(1), Days(1)))
            .AddAttribute(
                "CongestionLoad",
                "What is offered during one on top of the Load, as a multiple of the link's rate.",
                DoubleValue(1.5),
                MakeDoubleAccessor(&CrossTraffic::m_congestionLoad),
                MakeDoubleChecker<double>(0.01, 10))
            .AddAttribute("Burst",
                          "How long a burst holds its link; never less than 1,500 bytes do.",
                          TimeValue(MilliSeconds(1)),
                          MakeTimeAccessor(&CrossTraffic::m_burst),
                          MakeTimeChecker(Time(), Seconds(1)));
    return tid;
}

void
CrossTraffic::DoDispose()
{
    m_sources.clear();
    Object::DoDispose();
}

int64_t
CrossTraffic::AssignStreams(int64_t stream)
{
    int64_t next = stream;
    for (Source& source : m_sources)
    {
        source.gaps->SetStream(next++);
        if (source.episodes)
        {
            source.episodes->SetStream(next++);
        }
    }
    // Switches count as one source each, like CSMA, so that the kind of LAN changes no other draw.
    // Their many streams lie far past those of anything else.
    int64_t far = (int64_t{1} << 50) + stream;
    for (const auto& gaps : m_switchGaps)
    {
        gaps->SetStream(far++);
    }
    next += m_switches;
    return next - stream;
}

double
CrossTraffic::GetLoad() const
{
    return std::min(1.0, m_load + m_congestionShare * m_congestionLoad);
}

Nanos
CrossTraffic::GetBurstTime(uint64_t bitsPerSecond) const
{
    constexpr double FEWEST_BYTES = 1500;
    constexpr double MOST_BYTES = 1 << 24;
    if (GetLoad() == 0 || bitsPerSecond == 0)
    {
        return {};
    }
    const Nanos second = std::chrono::seconds(1);
    const double byteTime = 8 / static_cast<double>(bitsPerSecond);
    return std::clamp(ToNanos(m_burst),
                      Scale(second, FEWEST_BYTES * byteTime),
                      Scale(second, MOST_BYTES * byteTime));
}

void
CrossTraffic::Fill(Ptr<NetDevice> device)
{
    const uint64_t rate = GetBitRate(device);
    const Nanos burst = GetBurstTime(rate);
    if (burst == Nanos(0))
    {
        return;
    }
    if (DynamicCast<SwitchNetDevice>(device))
    {
        return FillSwitch(*device->GetChannel(), burst);
    }
    for (std::size_t i = 0; i < device->GetChannel()->GetNDevices(); ++i)
    {
        Port::Of(device->GetChannel()->GetDevice(i));
    }
    const auto bytes =
        static_cast<uint32_t>(ToTime(burst).GetSeconds() * static_cast<double>(rate) / 8);
    const auto add = [&](double load, std::optional<Episodes> episodes) {
        m_sources.push_back({Port::Of(device),
                             CreateObject<ExponentialRandomVariable>(),
                             bytes,
                             Scale(burst, 1 / load),
                             std::move(episodes)});
        if (!Ranks::Runs(*device->GetNode()))
        {
            return;
        }
        // The first draw waits for the start, so that AssignStreams can come first.
        Simulator::ScheduleWithContext(device->GetNode()->GetId(),
                                       Time(),
                                       &CrossTraffic::Wait,
                                       this,
                                       &m_sources.back());
    };
    if (m_load > 0)
    {
        add(m_load, std::nullopt);
    }
    if (m_congestionShare > 0 && device->IsPointToPoint())
    {
        add(m_congestionLoad, Episodes(m_congestionShare, ToNanos(m_congestionLength)));
    }
}

void
CrossTraffic::FillSwitch(const Channel& channel, Nanos burst)
{
    m_switches += m_load > 0 ? 1 : 0;
    const auto makeLoad = [&] {
        const auto gaps = m_switchGaps.emplace_back(CreateObject<ExponentialRandomVariable>());
        return OutputQueue::Load{burst, [gaps, mean = Scale(burst, 1 / m_load)] {
                                     return Scale(mean, gaps->GetValue(1, 0));
                                 }};
    };
    for (std::size_t i = 0; m_load > 0 && i < channel.GetNDevices(); ++i)
    {
        OutputQueue::Load up = makeLoad();
        OutputQueue::Load down = makeLoad();
        if (const auto station = DynamicCast<SwitchNetDevice>(channel.GetDevice(i));
            Ranks::Runs(*station->GetNode()))
        {
            station->SetLoad(std::move(up), std::move(down));
        }
    }
}

void
CrossTraffic::Wait(Source* source)
{
    const Nanos now = TrueNow();
    Nanos next = now + Scale(source->meanGap, source->gaps->GetValue(1, 0));
    if (source->episodes)
    {
        next = std::max(next, source->episodes->Find(next).start);
    }
    Simulator::Schedule(ToTime(next - now), &CrossTraffic::Send, this, source);
}

void
CrossTraffic::Send(Source* source)
{
    if (source->port->IsOn())
    {
        const auto burst = Create<Packet>(source->bytes);
        burst->AddPacketTag(FillerTag());
        const Ptr<NetDevice> device = source->port->GetDevice();
        device->Send(burst, device->GetBroadcast(), Ipv4L3Protocol::PROT_NUMBER);
    }
    Wait(source);
}

} // namespace ns3::ft
