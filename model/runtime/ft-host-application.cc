// SPDX-License-Identifier: GPL-2.0-only

#include "ft-host-application.h"

#include "ns3/ft-error.h"
#include "ns3/ft-ranks.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(HostApplication);

Volatile::Volatile(HostApplication* owner)
    : m_owner(owner)
{
    owner->m_volatiles.push_back(*this);
}

TypeId
HostApplication::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::HostApplication").SetParent<Application>().SetGroupName("FaultTolerance");
    return tid;
}

Host&
HostApplication::FindHost() const
{
    m_host = GetNode() ? PeekPointer(GetNode()->GetObject<Host>()) : nullptr;
    if (m_host == nullptr)
    {
        Refuse(GetInstanceTypeId().GetName(), " must be added to a node that is a Host");
    }
    return *m_host;
}

void
HostApplication::DoDispose()
{
    m_running = false;
    Application::DoDispose();
}

void
HostApplication::StartApplication()
{
    m_wanted = Ranks::Runs(*GetNode());
    Launch();
}

void
HostApplication::StopApplication()
{
    m_wanted = false;
    Halt();
}

void
HostApplication::Launch()
{
    if (m_wanted && !m_running && GetHost().IsUp())
    {
        m_running = true;
        OnStart();
    }
}

void
HostApplication::Halt()
{
    if (m_running)
    {
        m_running = false;
        for (Volatile& held : m_volatiles)
        {
            held.Release();
        }
        OnStop();
    }
}

HostTimer::HostTimer(HostApplication* owner, std::function<void()> action)
    : Volatile(owner),
      m_action(std::move(action))
{
}

void
HostTimer::SetAt(Nanos reading)
{
    Release();
    if (reading != NEVER && GetOwner().IsRunning())
    {
        m_due = reading;
        m_event =
            Simulator::Schedule(GetOwner().GetHost().GetDelayUntil(reading, GetOwner().GetWait()),
                                &HostTimer::Fire,
                                this);
    }
}

void
HostTimer::SetNoLaterThan(Nanos reading)
{
    if (reading < m_due)
    {
        SetAt(reading);
    }
}

void
HostTimer::Release()
{
    if (IsSet())
    {
        m_due = NEVER;
        m_event.Cancel();
    }
}

void
HostTimer::Retime()
{
    SetAt(m_due);
}

void
HostTimer::Fire()
{
    const Host& host = GetOwner().GetHost();
    if (host.IsPaused())
    {
        // This lands after the host has taken in what arrived, so no timeout overtakes a message.
        m_event = Simulator::Schedule(host.GetPauseLeft(), &HostTimer::Fire, this);
        return;
    }
    m_due = NEVER;
    m_action();
}

} // namespace ns3::ft
