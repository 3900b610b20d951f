// SPDX-License-Identifier: GPL-2.0-only

#include "ft-process.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

void
Process::TakeStart(Environment& environment)
{
    m_environment = &environment;
    OnStart();
    for (const Entry& suspect : environment.ListSuspects())
    {
        TakeOpinion(suspect, true);
    }
}

void
Process::TakeDatagram(HostId from, std::string_view bytes)
{
    OnMessage(from, bytes);
}

void
Process::TakeTimer(const std::string& name)
{
    OnTimer(name);
}

void
Process::TakeOpinion(const Entry& opinion, bool isChange)
{
    if (isChange)
    {
        opinion.status.crashed ? OnSuspect(opinion.host) : OnTrust(opinion.host);
    }
}

Environment&
Process::GetEnvironment() const
{
    if (m_environment == nullptr)
    {
        Refuse("a process has no host before it starts; do this in OnStart, or later");
    }
    return *m_environment;
}

HostId
Process::GetId() const
{
    return GetEnvironment().GetId();
}

Nanos
Process::Now() const
{
    return GetEnvironment().Now();
}

void
Process::Send(HostId to, std::string_view message)
{
    GetEnvironment().Send(to, message);
}

void
Process::SetTimer(std::string_view name, Nanos after)
{
    if (after < Nanos(0) || after > LONGEST_TIME)
    {
        Refuse("the timer ", Quote(name), " must be set to a time from 0 to 20 years");
    }
    GetEnvironment().SetTimer(name, Now() + after);
}

void
Process::SetTimerNoLaterThan(std::string_view name, Nanos reading)
{
    if (reading != NEVER && reading < GetEnvironment().GetTimer(name))
    {
        GetEnvironment().SetTimer(name, reading);
    }
}

double
Process::DrawUniform(double least, double most)
{
    return least + GetEnvironment().DrawUniform() * (most - least);
}

} // namespace ns3::ft
