// SPDX-License-Identifier: GPL-2.0-only

#include "ft-domain-detector.h"

#include "ns3/channel.h"
#include "ns3/double.h"
#include "ns3/ft-port.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(DomainDetector);

TypeId
DomainDetector::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::DomainDetector")
            .SetParent<FailureDetector>()
            .SetGroupName("FaultTolerance")
            .AddAttribute("Period",
                          "The time between a host's heartbeats.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&DomainDetector::m_period),
                          MakeTimeChecker(NanoSeconds(1), Days(30)))
            .AddAttribute("Timeout",
                          "The silence after which a host is suspected; 0 derives the shortest "
                          "safe one. Set it only to study an unsafe one.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&DomainDetector::m_timeout),
                          MakeTimeChecker(Time(), Days(3650)))
            .AddAttribute("MaxStall",
                          "The longest pause that a host survives; 0 is a tenth of the period.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&DomainDetector::m_maxStall),
                          MakeTimeChecker(Time(), Days(30)))
            .AddAttribute("MaxDrift",
                          "The assumed bound on every clock's drift, as a share of true time.",
                          DoubleValue(1e-4),
                          MakeDoubleAccessor(&DomainDetector::m_maxDrift),
                          MakeDoubleChecker<double>(0, 0.1))
            .AddAttribute("MaxLostFrames",
                          "How many of a sender's frames in a row the channel may lose.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&DomainDetector::m_maxLostFrames),
                          MakeUintegerChecker<uint32_t>(0, 100));
    return tid;
}

DomainDetector::DomainDetector()
    : m_deadlineTimer(this, [this] { return m_core->GetNextDeadline(); }, [this] { OnDeadline(); })
{
    TakePriority();
}

DetectorClass
DomainDetector::GetClass() const
{
    return DetectorClass::PERFECT;
}

HostRange
DomainDetector::GetScope() const
{
    return GetRoster().GetNeighbours(GetHost().GetId());
}

Synchrony
DomainDetector::GetSynchrony() const
{
    const Nanos period = ToNanos(m_period);
    return {period,
            m_maxStall.IsZero() ? period / 10 : ToNanos(m_maxStall),
            m_maxDrift,
            m_maxLostFrames};
}

Nanos
DomainDetector::GetTimeout() const
{
    return ChooseTimeout(GetBounds());
}

Nanos
DomainDetector::ChooseTimeout(const HeartbeatBounds& bounds) const
{
    return m_timeout.IsZero() ? bounds.timeout : ToNanos(m_timeout);
}

Nanos
DomainDetector::GetDetectionBound() const
{
    return GetBounds().GetDetectionBound(GetTimeout());
}

void
DomainDetector::SetPhase(double share)
{
    m_phase = share;
}

double
DomainDetector::GetPhase() const
{
    return m_phase;
}

void
DomainDetector::SetListener(DomainListener* listener)
{
    m_listener = listener;
}

void
DomainDetector::SetJoining(bool joining)
{
    m_joining = joining;
}

void
DomainDetector::DoInitialize()
{
    const Nanos maxStall = GetSynchrony().maxStall;
    const Ptr<TimerPool> pool = TimerPool::Of(GetDevice()->GetChannel());
    GetHost().StartWatchdog(maxStall, pool);
    // A heartbeat on time comes at least maxStall before its deadline.
    m_deadlineTimer.Join(pool, maxStall / 2);
    FailureDetector::DoInitialize();
}

void
DomainDetector::StartWatching(const HeartbeatBounds& bounds)
{
    m_heartbeatsSent = 0;
    m_warmUp = bounds.GetWarmUp();
    m_core.emplace(GetScope(),
                   GetHost().GetId(),
                   ChooseTimeout(bounds),
                   std::max(GetHost().Now(), m_warmUp));
    m_deadlineTimer.Start();
}

Heartbeat
DomainDetector::GetHeartbeat() const
{
    const bool fresh = m_heartbeatsSent <= m_maxLostFrames;
    return {GetHost().GetId(), GetHost().GetIncarnation(), fresh, m_joining};
}

void
DomainDetector::CountHeartbeat()
{
    if (m_heartbeatsSent++ == 0 && m_listener != nullptr)
    {
        Deliver([this] { m_listener->OnAdmitted(); });
    }
}

void
DomainDetector::OnStop()
{
    GetHost().SetLease(NEVER);
}

void
DomainDetector::HearOf(const Entry& hearsay)
{
    if (IsRunning())
    {
        // An incarnation that a protocol has met may still be waiting for the channel.
        m_core->HearOf(hearsay, GetHost().Now() + m_warmUp);
        PublishUpdates(GetHost().Now());
    }
}

void
DomainDetector::Watch(HostId host, Incarnation incarnation)
{
    HearOf({host, {incarnation, false}});
}

void
DomainDetector::HearBroadcast(Ptr<const Packet> payload)
{
    if (m_listener != nullptr)
    {
        Deliver([this, payload] { m_listener->OnBroadcast(*payload); });
    }
}

void
DomainDetector::FinishBroadcast()
{
    if (m_listener != nullptr)
    {
        Deliver([this] { m_listener->OnBroadcastDone(); });
    }
}

void
DomainDetector::OnDeadline()
{
    // If the device has died, silence says nothing of the peers.
    if (Port::Of(GetDevice())->IsOn())
    {
        m_core->Expire(GetHost().Now());
        PublishUpdates(GetHost().Now());
    }
    else
    {
        GetHost().Crash(CrashCause::NO_LEASE);
    }
}

void
DomainDetector::PublishUpdates(Nanos now)
{
    // A deadline that was just set can be earlier than those of the warm-up.
    m_deadlineTimer.Start(now + m_core->GetTimeout());
    for (const PeerUpdate& update : m_core->TakeUpdates())
    {
        if (update.news)
        {
            Follow(update.change);
        }
        if (m_listener != nullptr)
        {
            m_listener->OnPeerUpdate(update);
        }
    }
}

} // namespace ns3::ft
