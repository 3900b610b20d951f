// SPDX-License-Identifier: GPL-2.0-only

#include "ft-tdma-detector.h"

#include "ns3/ft-error.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(TdmaDetector);

TypeId
TdmaDetector::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::TdmaDetector")
                            .SetParent<DomainDetector>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<TdmaDetector>();
    return tid;
}

TdmaDetector::TdmaDetector()
    : m_kickTimer(this, [this] { Kick(); })
{
}

void
TdmaDetector::SetDevice(Ptr<NetDevice> device)
{
    m_radio = device->GetObject<TdmaDevice>();
    if (!m_radio)
    {
        Refuse("the dedicated device is not a TdmaDevice");
    }
}

Ptr<NetDevice>
TdmaDetector::GetDevice() const
{
    return m_radio->GetObject<NetDevice>();
}

void
TdmaDetector::DoDispose()
{
    m_radio = nullptr;
    DomainDetector::DoDispose();
}

TdmaPlan
TdmaDetector::GetPlan() const
{
    return m_plan ? *m_plan
                  : m_radio->MakePlan(GetSynchrony(), GetScope().size, MAX_BROADCAST_BYTES);
}

HeartbeatBounds
TdmaDetector::GetBounds() const
{
    return GetPlan().bounds;
}

void
TdmaDetector::OnDetectorStart()
{
    if (!m_plan)
    {
        m_plan = GetPlan();
        m_radio->Start(&GetHost(),
                       this,
                       *m_plan,
                       GetScope().RankOf(GetHost().GetId()),
                       Scale(GetSynchrony().period, GetPhase()));
    }
    StartWatching(GetBounds());
    GetHost().SetLease(GetHost().Now() + m_plan->bounds.admission);
    Kick();
    m_kickTimer.SetAt(GetHost().Now() + Scale(m_plan->kickInterval, 1 - GetPhase()));
}

void
TdmaDetector::Kick()
{
    m_kickTimer.SetAt(GetHost().Now() + m_plan->kickInterval);
    m_radio->Kick(GetHeartbeat());
}

void
TdmaDetector::Broadcast(Ptr<Packet> payload)
{
    m_radio->SendNews(payload, GetSynchrony().maxLostFrames + 1);
}

void
TdmaDetector::Leave()
{
    m_radio->Leave();
    GetHost().Crash(CrashCause::LEFT);
}

void
TdmaDetector::OnRefused()
{
    m_radio->Leave();
    GetHost().Crash(CrashCause::NO_SLOT);
}

void
TdmaDetector::OnRadioFrame(const Heartbeat& heartbeat, Ptr<const Packet> news)
{
    Hear(heartbeat, TrueNow());
    if (news)
    {
        HearBroadcast(news);
    }
}

void
TdmaDetector::OnHeartbeatSent(const Heartbeat& heartbeat, Nanos start)
{
    if (IsRunning() && heartbeat.incarnation == GetHost().GetIncarnation())
    {
        GetHost().SetLease(start + m_plan->longestFrame + m_plan->bounds.grace);
        CountHeartbeat();
    }
}

void
TdmaDetector::OnNewsSent()
{
    FinishBroadcast();
}

} // namespace ns3::ft
