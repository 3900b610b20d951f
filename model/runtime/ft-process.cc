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
Process::TakeSync()
{
    const std::function<void()> then = std::move(m_afterSyncs.front());
    m_afterSyncs.pop_front();
    then ? then() : OnSynced();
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

Incarnation
Process::GetIncarnation() const
{
    return GetEnvironment().GetIncarnation();
}

HostRange
Process::GetHosts() const
{
    return GetEnvironment().GetHosts();
}

DomainId
Process::GetDomain(HostId host) const
{
    return GetEnvironment().GetDomain(host);
}

bool
Process::IsSuspected(HostId host) const
{
    return GetEnvironment().IsSuspected(host);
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

uint32_t
Process::DrawSeed()
{
    return static_cast<uint32_t>(DrawUniform(0, UINT32_MAX));
}

void
Process::CancelTimer(std::string_view name)
{
    GetEnvironment().SetTimer(name, NEVER);
}

void
Process::SendToAll(std::string_view message)
{
    for (const HostId host : GetHosts())
    {
        if (host != GetId())
        {
            Send(host, message);
        }
    }
}

std::optional<std::string>
Process::Read(const std::string& key) const
{
    const DiskContents& disk = GetEnvironment().ReadDisk();
    const auto found = disk.find(key);
    return found != disk.end() ? std::optional(found->second) : std::nullopt;
}

void
Process::Write(const std::string& key, std::optional<std::string> value)
{
    GetEnvironment().Write(key, std::move(value));
}

void
Process::Sync(std::function<void()> then)
{
    GetEnvironment().Sync();
    m_afterSyncs.push_back(std::move(then));
}

void
Process::Emit(const std::string& name, std::optional<uint64_t> subject, const std::string& value)
{
    if (name.empty())
    {
        Refuse("an event needs a name");
    }
    if (subject > uint64_t{INT64_MAX})
    {
        Refuse("the subject of the event ", Quote(name), " is negative, or past 2^63");
    }
    GetEnvironment().Emit(name, subject, value);
}

} // namespace ns3::ft
