// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-detector.h"

#include "ns3/channel.h"
#include "ns3/csma-net-device.h"
#include "ns3/data-rate.h"
#include "ns3/ft-error.h"
#include "ns3/ft-heartbeat-wire.h"
#include "ns3/ft-port.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(HeartbeatDetector);
NS_OBJECT_ENSURE_REGISTERED(HeartbeatHeader);

namespace
{

/** The receivers of a frame come one after another, so its bytes are read once. */
const std::optional<Heartbeat>&
Decode(const SharedFrame& frame)
{
    static uint64_t lastUid = UINT64_MAX;
    static std::optional<Heartbeat> last;
    if (frame.uid != lastUid)
    {
        lastUid = frame.uid;
        last = HeartbeatHeader::Unpack(frame.payload);
    }
    return last;
}

} // namespace

TypeId
HeartbeatDetector::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::HeartbeatDetector")
                            .SetParent<DomainDetector>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<HeartbeatDetector>();
    return tid;
}

HeartbeatDetector::HeartbeatDetector()
    : m_heartbeatTimer(this, [this] { SendHeartbeat(); }),
      m_newsTimer(this, [this] { SendNews(); })
{
}

void
HeartbeatDetector::SetDevice(Ptr<NetDevice> device)
{
    const auto bus = DynamicCast<BusNetDevice>(device);
    if ((!bus && !DynamicCast<CsmaNetDevice>(device)) || !device->GetChannel())
    {
        Refuse("the dedicated device must be a CSMA, bus or WiFi device on a channel");
    }
    if (bus)
    {
        bus->SetSink(this);
    }
    m_device = device;
    m_everyone = device->GetBroadcast();
    m_device->SetReceiveCallback(MakeCallback(&HeartbeatDetector::Receive, this));
    const Ptr<Port> port = Port::Of(device);
    port->ExpectNoFiller();
    port->SetSendListener(this);
}

Ptr<NetDevice>
HeartbeatDetector::GetDevice() const
{
    return m_device;
}

void
HeartbeatDetector::DoDispose()
{
    m_device = nullptr;
    DomainDetector::DoDispose();
}

Nanos
HeartbeatDetector::GetPropagation() const
{
    TimeValue delay;
    m_device->GetChannel()->GetAttribute("Delay", delay);
    return ToNanos(delay.Get());
}

EthernetBudget
HeartbeatDetector::GetBudget() const
{
    DataRateValue rate;
    m_device->GetChannel()->GetAttribute("DataRate", rate);
    return EthernetBudget::Derive(GetSynchrony(),
                                  GetScope().size,
                                  rate.Get().GetBitRate(),
                                  GetPropagation(),
                                  MAX_BROADCAST_BYTES);
}

HeartbeatBounds
HeartbeatDetector::GetBounds() const
{
    return HeartbeatBounds::Derive(GetSynchrony(), GetBudget().maxAccess, GetPropagation());
}

void
HeartbeatDetector::OnDetectorStart()
{
    const EthernetBudget budget = GetBudget();
    m_synchrony = GetSynchrony();
    const auto bounds = HeartbeatBounds::Derive(m_synchrony, budget.maxAccess, GetPropagation());
    m_grace = bounds.grace;
    m_slips = bounds.slips;
    m_spacing = budget.spacing;
    m_newsInterval = budget.newsInterval;
    // A fixed backoff that never gives up bounds the wait; ns-3's CSMA has no collisions to break.
    if (const auto csma = DynamicCast<CsmaNetDevice>(m_device))
    {
        // ns-3's header and its code disagree on which of the last two is the ceiling of the
        // exponent and which the most retries. With one slot at most, both can be unlimited.
        csma->SetBackoffParams(ToTime(budget.backoffSlot), 1, 1, UINT32_MAX, UINT32_MAX);
    }
    else
    {
        DynamicCast<BusNetDevice>(m_device)->SetBackoff(ToTime(budget.backoffSlot));
    }
    StartWatching(bounds);

    const HostRange domain = GetScope();
    const Nanos period = m_synchrony.period;
    const Nanos phase =
        (period / domain.size * domain.RankOf(GetHost().GetId()) + Scale(period, GetPhase())) %
        period;
    const Nanos now = GetHost().Now();
    m_nextHeartbeat = m_nextSlot = phase + (now - phase + period - Nanos(1)) / period * period;
    m_heartbeatTimer.SetAt(m_nextHeartbeat);
    GetHost().SetLease(m_nextHeartbeat + m_grace);
}

void
HeartbeatDetector::OnStop()
{
    m_heartbeatUid = NO_FRAME;
    m_newsUid = NO_FRAME;
    m_news = nullptr;
    DomainDetector::OnStop();
}

void
HeartbeatDetector::SendHeartbeat()
{
    const Ptr<Packet> frame = HeartbeatHeader::Pack(GetHeartbeat());
    m_heartbeatUid = frame->GetUid();
    const Nanos period = m_synchrony.period;
    if (m_slips)
    {
        // Catching up on the slots that a stall has missed would crowd out the other hosts.
        const Nanos now = GetHost().Now();
        m_nextSlot += now < m_nextSlot ? Nanos(0) : ((now - m_nextSlot) / period + 1) * period;
        m_nextHeartbeat = std::max(m_nextSlot, now + m_spacing);
    }
    else
    {
        m_nextHeartbeat += period;
    }
    m_heartbeatTimer.SetAt(m_nextHeartbeat);
    GetHost().TapSend(*frame, {"heartbeat", true});
    m_device->Send(frame, m_everyone, HEARTBEAT_ETHERTYPE);
}

void
HeartbeatDetector::Broadcast(Ptr<Packet> payload)
{
    NS_ASSERT(!m_news && payload->GetSize() <= MAX_BROADCAST_BYTES);
    m_news = payload;
    m_newsRepeatsLeft = m_synchrony.maxLostFrames;
    m_newsTimer.SetAt(m_nextNews);
}

void
HeartbeatDetector::SendNews()
{
    m_newsUid = m_news->GetUid();
    m_nextNews = GetHost().Now() + m_newsInterval;
    const Ptr<Packet> frame = m_news->Copy();
    GetHost().TapSend(*frame, {"news"});
    m_device->Send(frame, m_everyone, NEWS_ETHERTYPE);
}

void
HeartbeatDetector::OnSent(const Packet& frame)
{
    if (frame.GetUid() == m_heartbeatUid)
    {
        GetHost().SetLease(m_nextHeartbeat + m_grace);
        CountHeartbeat();
    }
    else if (frame.GetUid() == m_newsUid && m_newsRepeatsLeft > 0)
    {
        --m_newsRepeatsLeft;
        m_newsTimer.SetAt(m_nextNews);
    }
    else if (frame.GetUid() == m_newsUid)
    {
        m_news = nullptr;
        FinishBroadcast();
    }
}

bool
HeartbeatDetector::Receive(Ptr<NetDevice> /*device*/,
                           Ptr<const Packet> payload,
                           uint16_t etherType,
                           const Address& /*from*/)
{
    OnFrame({*payload, payload->GetUid(), etherType, TrueNow()});
    return true;
}

void
HeartbeatDetector::OnFrame(const SharedFrame& frame)
{
    GetHost().TapHear(frame.payload);
    if (frame.etherType == HEARTBEAT_ETHERTYPE)
    {
        if (const auto& heartbeat = Decode(frame))
        {
            Hear(*heartbeat, frame.trueTime);
        }
    }
    else if (frame.etherType == NEWS_ETHERTYPE)
    {
        HearBroadcast(&frame.payload);
    }
}

} // namespace ns3::ft
