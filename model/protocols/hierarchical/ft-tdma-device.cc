// SPDX-License-Identifier: GPL-2.0-only

#include "ft-tdma-device.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"
#include "ns3/ft-tdma-wire.h"
#include "ns3/ofdm-phy.h"
#include "ns3/uinteger.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-phy.h"
#include "ns3/wifi-psdu.h"

#include <utility>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(TdmaDevice);
NS_OBJECT_ENSURE_REGISTERED(TdmaHeader);

TypeId
TdmaDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::TdmaDevice")
            .SetParent<RadioMac>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<TdmaDevice>()
            .AddAttribute("Slots",
                          "The slots in a frame; 0 is one for each host of the domain.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&TdmaDevice::m_slots),
                          MakeUintegerChecker<uint16_t>())
            .AddAttribute("StaticSlots",
                          "Whether a device's slot is its host's position in the domain.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&TdmaDevice::m_staticSlots),
                          MakeBooleanChecker())
            .AddAttribute("Countdown",
                          "Whether rivals for a slot count down their ids. If not, each takes a "
                          "slot that it finds silent, as in the paper, and they can collide.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&TdmaDevice::m_countdown),
                          MakeBooleanChecker())
            .AddAttribute("Megabits",
                          "The 802.11a data rate in Mb/s: 6, 9, 12, 18, 24, 36, 48 or 54.",
                          UintegerValue(12),
                          MakeUintegerAccessor(&TdmaDevice::m_megabits),
                          MakeUintegerChecker<uint32_t>(6, 54))
            .AddTraceSource("State",
                            "The device has changed its state.",
                            MakeTraceSourceAccessor(&TdmaDevice::m_stateTrace),
                            "ns3::ft::TdmaDevice::StateCallback")
            .AddTraceSource("Slot",
                            "The device has taken a slot, or given it up.",
                            MakeTraceSourceAccessor(&TdmaDevice::m_slotTrace),
                            "ns3::ft::TdmaDevice::SlotCallback");
    return tid;
}

TdmaDevice::TdmaDevice()
    : m_random(CreateObject<UniformRandomVariable>())
{
}

TdmaDevice::~TdmaDevice() = default;

void
TdmaDevice::DoDispose()
{
    m_phy = nullptr;
    m_stateTrace = {};
    m_slotTrace = {};
    Object::DoDispose();
}

void
TdmaDevice::Attach(Ptr<NetDevice> wifi, Nanos propagation)
{
    wifi->AggregateObject(this);
    m_propagation = propagation;
    m_port = PeekPointer(Port::Of(wifi));
    m_port->SetSelfPowered();
    m_port->TraceConnectWithoutContext("On", MakeCallback(&TdmaDevice::OnPower, this));

    m_phy = DynamicCast<WifiNetDevice>(wifi)->GetPhy();
    // Bursts that collide have no preamble to detect, and must be sensed all the same.
    m_phy->SetAttribute("CcaEdThreshold", DoubleValue(-82));
    // The idle MAC asserts that nobody starts to send later than a SIFS into a reception.
    m_phy->SetSifs(Seconds(1));
    m_phy->SetReceiveOkCallback(
        ToCallback<RxOkCallback>([this](const auto& psdu, const auto&...) { Receive(*psdu); }));
    m_phy->SetReceiveErrorCallback(ToCallback<RxErrorCallback>([this](const auto&...) {
        if (m_core)
        {
            m_core->OnEnergy(m_host->Now());
        }
    }));
}

int64_t
TdmaDevice::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1 + m_phy->AssignStreams(stream + 1);
}

uint64_t
TdmaDevice::GetBitRate() const
{
    return m_megabits * uint64_t{1'000'000};
}

WifiTxVector
TdmaDevice::MakeTxVector() const
{
    WifiTxVector vector;
    vector.SetMode(OfdmPhy::GetOfdmRate(GetBitRate()));
    vector.SetPreambleType(WIFI_PREAMBLE_LONG);
    vector.SetChannelWidth(m_phy->GetChannelWidth());
    return vector;
}

Nanos
TdmaDevice::GetAirtime(uint32_t payloadBytes) const
{
    constexpr uint32_t HEADER_AND_CHECKSUM = 28;
    return ToNanos(WifiPhy::CalculateTxDuration(HEADER_AND_CHECKSUM + payloadBytes,
                                                MakeTxVector(),
                                                m_phy->GetPhyBand()));
}

TdmaPlan
TdmaDevice::MakePlan(const Synchrony& synchrony, uint32_t devices, uint32_t newsBytes) const
{
    return TdmaPlan::Derive({synchrony,
                             devices,
                             m_slots > 0 ? m_slots : devices,
                             m_propagation,
                             Wire<TdmaFrame>::SIZE,
                             newsBytes,
                             [this](uint32_t bytes) { return GetAirtime(bytes); }});
}

void
TdmaDevice::Start(Host* host,
                  TdmaListener* listener,
                  const TdmaPlan& plan,
                  uint32_t id,
                  Nanos phase)
{
    m_host = host;
    m_listener = listener;
    m_plan = plan;
    m_id = id;
    m_firstListening = phase;
    OnPower(m_port->IsOn());
}

void
TdmaDevice::OnPower(bool on)
{
    m_core.reset();
    m_news = nullptr;
    if (on && m_host != nullptr)
    {
        m_core.emplace(
            m_plan,
            SlotRule{m_staticSlots, m_countdown},
            m_id,
            [this] { return m_random->GetValue(); },
            std::max(m_host->Now(), m_firstListening));
    }
    Settle();
}

void
TdmaDevice::Kick(const Heartbeat& heartbeat)
{
    if (std::exchange(m_heartbeat, heartbeat).incarnation != heartbeat.incarnation)
    {
        m_news = nullptr;
    }
    if (m_core)
    {
        m_core->Kick(m_host->Now());
        Settle();
    }
}

void
TdmaDevice::SendNews(Ptr<Packet> news, uint32_t times)
{
    m_news = news;
    m_newsTimesLeft = times;
}

void
TdmaDevice::Leave()
{
    if (m_core)
    {
        m_core->Leave();
        Settle();
    }
}

TdmaState
TdmaDevice::GetState() const
{
    return m_state;
}

Nanos
TdmaDevice::GetAirtime() const
{
    return m_airtime;
}

void
TdmaDevice::Settle()
{
    const Nanos wake = m_core ? m_core->GetNextWake() : NEVER;
    if (std::exchange(m_wake, wake) != wake)
    {
        m_wakeEvent.Cancel();
        if (wake != NEVER)
        {
            m_wakeEvent = Simulator::Schedule(m_host->GetDelayUntil(wake), &TdmaDevice::Wake, this);
        }
    }
    const TdmaState state = m_core ? m_core->GetState() : TdmaState::DEAD;
    if (std::exchange(m_state, state) == state)
    {
        return;
    }
    const auto slot = m_core ? m_core->GetSlot() : std::nullopt;
    if (const auto old = std::exchange(m_slot, slot); old || slot)
    {
        m_slotTrace(m_host->GetId(), slot.value_or(old.value_or(0)), slot.has_value());
    }
    m_stateTrace(m_host->GetId(), state);
    if (state == TdmaState::REFUSED)
    {
        m_listener->OnRefused();
    }
}

void
TdmaDevice::Wake()
{
    m_wake = NEVER;
    const bool wasMember = m_state == TdmaState::MEMBER;
    switch (m_core->Wake(m_host->Now(), !m_phy->IsStateIdle()))
    {
    case TdmaCore::Transmission::BURST:
        Transmit(Create<Packet>(m_plan.burstBytes), GetAirtime(m_plan.burstBytes), [] {});
        break;
    case TdmaCore::Transmission::HEARTBEAT:
        // The first heartbeat follows the countdown, and leaves no room for news.
        SendHeartbeat(wasMember ? m_news : nullptr);
        break;
    default:
        break;
    }
    Settle();
}

void
TdmaDevice::SendHeartbeat(Ptr<Packet> news)
{
    const Nanos start = m_host->Now();
    const Nanos airtime = GetAirtime(Wire<TdmaFrame>::SIZE + (news ? news->GetSize() : 0));
    const Ptr<Packet> payload =
        TdmaHeader::Pack({m_heartbeat,
                          static_cast<uint16_t>(m_core->GetSlot().value_or(0)),
                          m_core->GetPosition(start + airtime)});
    if (news)
    {
        payload->AddAtEnd(news);
    }
    m_host->TapSend(*payload, {"heartbeat", true});
    Transmit(payload, airtime, [this, news, start, heartbeat = m_heartbeat] {
        m_listener->OnHeartbeatSent(heartbeat, start);
        if (news && news == m_news && --m_newsTimesLeft == 0)
        {
            m_news = nullptr;
            m_listener->OnNewsSent();
        }
    });
}

void
TdmaDevice::Transmit(Ptr<Packet> payload, Nanos airtime, std::function<void()> onSent)
{
    WifiMacHeader header(WIFI_MAC_DATA);
    header.SetAddr1(Mac48Address::GetBroadcast());
    header.SetAddr2(Mac48Address::ConvertFrom(m_port->GetDevice()->GetAddress()));
    header.SetAddr3(header.GetAddr2());
    header.SetDsNotFrom();
    header.SetDsNotTo();
    header.SetDuration(Time());
    header.SetSequenceNumber(0);
    header.SetFragmentNumber(0);
    header.SetNoRetry();
    header.SetNoMoreFragments();
    const Ptr<Packet> frame = payload->Copy();
    frame->AddHeader(header);

    m_airtime += airtime;
    m_port->BeginFrame();
    RunAfter(ToTime(airtime), [this, frame, onSent = std::move(onSent)] {
        if (m_port->EndFrame(frame))
        {
            onSent();
        }
    });
    if (m_phy->IsStateRx())
    {
        // ns-3.37 would go on receiving a payload while it sends, and offers no public way to stop.
        struct Receiver : PhyEntity
        {
            using PhyEntity::AbortCurrentReception;
        };

        std::invoke(&Receiver::AbortCurrentReception,
                    *m_phy->GetPhyEntity(WIFI_MOD_CLASS_OFDM),
                    RECEPTION_ABORTED_BY_TX);
    }
    m_phy->Send(Create<WifiPsdu>(payload, header), MakeTxVector());
}

void
TdmaDevice::Receive(const WifiPsdu& psdu)
{
    const Ptr<const Packet> payload = psdu.GetPayload(0);
    const bool dropped = m_port->Drops(ConstCast<Packet>(payload));
    if (!m_core)
    {
        return;
    }
    const auto frame = dropped ? std::nullopt : TdmaHeader::Unpack(*payload);
    if (!frame)
    {
        m_core->OnEnergy(m_host->Now());
        return;
    }
    m_host->TapHear(*payload);
    m_core->OnHeartbeat(frame->endPosition, m_host->Now());
    Settle();
    const uint32_t newsBytes = payload->GetSize() - Wire<TdmaFrame>::SIZE;
    m_listener->OnRadioFrame(
        frame->heartbeat,
        newsBytes > 0 ? payload->CreateFragment(Wire<TdmaFrame>::SIZE, newsBytes) : nullptr);
}

} // namespace ns3::ft
