// SPDX-License-Identifier: GPL-2.0-only

#include "ft-host.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"
#include "ns3/ft-host-application.h"
#include "ns3/ft-port.h"
#include "ns3/ft-resolution.h"
#include "ns3/log.h"

#include <array>
#include <utility>

namespace ns3::ft
{

NS_LOG_COMPONENT_DEFINE("FtHost");
NS_OBJECT_ENSURE_REGISTERED(Host);

const char*
GetName(CrashCause cause)
{
    constexpr std::array NAMES = {"injected", "stalled", "no-lease", "no-slot", "left"};
    return NAMES.at(static_cast<std::size_t>(cause));
}

TypeId
Host::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::Host")
                            .SetParent<Object>()
                            .SetGroupName("FaultTolerance")
                            .AddTraceSource("Crash",
                                            "The host crashed, or halted itself.",
                                            MakeTraceSourceAccessor(&Host::m_crashTrace),
                                            "ns3::ft::Host::CrashCallback")
                            .AddTraceSource("Recover",
                                            "The host began a new incarnation.",
                                            MakeTraceSourceAccessor(&Host::m_recoverTrace),
                                            "ns3::ft::Host::RecoverCallback")
                            .AddTraceSource("Pause",
                                            "The host stalled, or went on.",
                                            MakeTraceSourceAccessor(&Host::m_pauseTrace),
                                            "ns3::ft::Host::PauseCallback");
    return tid;
}

Ptr<Host>
Host::Install(Ptr<Node> node, HostId id, Ptr<RandomVariableStream> drift)
{
    RequireNanoseconds();
    if (const auto existing = node->GetObject<Host>())
    {
        Refuse("node ", node->GetId(), " is host ", existing->GetId(), " already");
    }
    auto host = CreateObject<Host>();
    host->m_node = PeekPointer(node);
    host->m_id = id;
    host->m_drift = drift;
    node->AggregateObject(host);
    return host;
}

void
Host::DoInitialize()
{
    RequireNanoseconds();
    if (m_drift)
    {
        m_clock = Clock(m_drift->GetValue());
        if (!(std::abs(m_clock.GetDrift()) <= 0.5))
        {
            Refuse("host ", m_id, ": a drift of ", m_clock.GetDrift(), " is past the limit of 0.5");
        }
    }
    for (uint32_t i = 0; i < m_node->GetNDevices(); ++i)
    {
        Port::Of(m_node->GetDevice(i));
    }
    Object::DoInitialize();
}

void
Host::DoDispose()
{
    m_deferred.clear();
    m_held.clear();
    m_gate = nullptr;
    m_brokenDevice = nullptr;
    m_pool = nullptr;
    m_crashTrace = {};
    m_recoverTrace = {};
    m_pauseTrace = {};
    Object::DoDispose();
}

std::vector<Ptr<HostApplication>>
Host::GetApplications() const
{
    std::vector<Ptr<HostApplication>> applications;
    for (uint32_t i = 0; i < m_node->GetNApplications(); ++i)
    {
        if (const auto application = DynamicCast<HostApplication>(m_node->GetApplication(i)))
        {
            applications.push_back(application);
        }
    }
    return applications;
}

void
Host::Crash(CrashCause cause)
{
    if (!m_up)
    {
        return;
    }
    NS_LOG_INFO("host " << m_id << " crashes: " << GetName(cause));
    m_up = false;
    m_paused = false;
    m_deferred.clear();
    m_held.clear();
    m_endOfPause.Cancel();
    SetLease(NEVER);
    SetDevicePower(m_node, false);
    for (const auto& application : GetApplications())
    {
        application->Halt();
    }
    m_crashTrace(m_id, m_incarnation, cause);
}

void
Host::Recover()
{
    if (m_brokenDevice)
    {
        // A host that has missed frames cannot simply go on.
        Crash(CrashCause::NO_LEASE);
        Port::Of(m_brokenDevice)->SetOutage(Port::BROKEN, false);
        m_brokenDevice = nullptr;
    }
    if (m_up)
    {
        return;
    }
    NS_LOG_INFO("host " << m_id << " recovers");
    m_up = true;
    ++m_incarnation;
    SetDevicePower(m_node, true);
    // In an event of its own, since the caller may be an application of the last incarnation.
    RunAfter(Time(), m_node->GetId(), [this] {
        for (const auto& application : GetApplications())
        {
            application->Launch();
        }
    });
    m_recoverTrace(m_id, m_incarnation);
}

void
Host::BreakDevice(Ptr<NetDevice> device)
{
    if (m_up && !m_brokenDevice)
    {
        m_brokenDevice = device;
        Port::Of(device)->SetOutage(Port::BROKEN, true);
    }
}

void
Host::Pause(const Time& length)
{
    if (!m_up)
    {
        return;
    }
    const Nanos now = TrueNow();
    const bool begins = !m_paused;
    if (begins)
    {
        m_paused = true;
        m_pauseStart = now;
        m_pauseEnd = now;
    }
    m_pauseEnd = std::max(m_pauseEnd, now + ToNanos(length));
    m_endOfPause.Cancel();
    if (m_pauseEnd - m_pauseStart > m_stallLimit)
    {
        m_endOfPause = Simulator::Schedule(ToTime(m_pauseStart + m_stallLimit - now),
                                           &Host::Crash,
                                           this,
                                           CrashCause::STALLED);
    }
    else
    {
        m_endOfPause = Simulator::Schedule(GetPauseLeft(), &Host::Resume, this);
    }
    if (begins)
    {
        m_pauseTrace(m_id, true);
    }
}

void
Host::Resume()
{
    m_paused = false;
    const Incarnation incarnation = m_incarnation;
    for (const auto& arrival : std::exchange(m_deferred, {}))
    {
        if (m_up && m_incarnation == incarnation)
        {
            arrival();
        }
    }
    m_pauseTrace(m_id, false);
}

Time
Host::GetPauseLeft() const
{
    return ToTime(m_pauseEnd - TrueNow());
}

void
Host::Defer(std::function<void()> arrival)
{
    m_deferred.push_back(std::move(arrival));
}

void
Host::SetSlowness(Nanos wait)
{
    m_slowness = wait;
    // Messages first, so that no timeout overtakes one.
    PassHeld();
    RetimeApplications();
}

void
Host::Hold(std::function<void()> input)
{
    m_held.emplace_back(TrueNow(), std::move(input));
    if (m_held.size() == 1)
    {
        PassHeld();
    }
}

void
Host::PassHeld()
{
    while (!m_held.empty() && m_held.front().first + m_slowness <= TrueNow())
    {
        const auto input = std::move(m_held.front().second);
        m_held.pop_front();
        input();
    }
    m_nextHeld.Cancel();
    if (!m_held.empty())
    {
        m_nextHeld = Simulator::Schedule(ToTime(m_held.front().first + m_slowness - TrueNow()),
                                         &Host::PassHeld,
                                         this);
    }
}

void
Host::JumpClock(Nanos jump)
{
    m_clock.Jump(jump);
    SetLease(m_leaseReading);
    if (m_leaseEnd <= TrueNow())
    {
        Crash(CrashCause::NO_LEASE);
    }
    RetimeApplications();
}

void
Host::RetimeApplications()
{
    for (const auto& application : GetApplications())
    {
        for (Volatile& held : application->m_volatiles)
        {
            held.Retime();
        }
    }
}

void
Host::SetGate(Gate gate)
{
    m_gate = std::move(gate);
}

Time
Host::GetDelayUntil(Nanos reading, Nanos wait) const
{
    return ToTime(std::max(m_clock.When(reading) + wait - TrueNow(), Nanos(0)));
}

void
Host::StartWatchdog(Nanos stallLimit, Ptr<TimerPool> pool)
{
    m_stallLimit = stallLimit;
    m_pool = pool;
    pool->Add(this);
}

void
Host::SetLease(Nanos expiry)
{
    m_leaseReading = expiry;
    m_leaseEnd = expiry == NEVER ? NEVER : m_clock.When(expiry);
    if (m_leaseEnd != NEVER)
    {
        m_pool->WakeBy(m_leaseEnd);
    }
}

Nanos
Host::Poll(Nanos trueNow)
{
    if (m_leaseEnd > trueNow)
    {
        return m_leaseEnd;
    }
    RunAfter(Time(), m_node->GetId(), [this] {
        if (m_leaseEnd <= TrueNow())
        {
            Crash(CrashCause::NO_LEASE);
        }
    });
    return NEVER;
}

} // namespace ns3::ft
