// SPDX-License-Identifier: GPL-2.0-only

#include "ft-host-environment.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-disk.h"
#include "ns3/ft-error.h"

namespace ns3::ft
{

void
HostEnvironment::Follow(const Ptr<FailureDetector>& detector)
{
    if (m_detector != nullptr)
    {
        return;
    }
    m_detector = PeekPointer(detector);
    m_canAsk = !DynamicCast<NoDetector>(detector);
    const auto connect = [this](const char* source, bool crashed, bool isChange) {
        const auto pass = [this, crashed, isChange](HostId, HostId host, Incarnation incarnation) {
            GetOwner().Await([this, isChange, opinion = Entry{host, {incarnation, crashed}}] {
                if (m_process != nullptr)
                {
                    m_process->TakeOpinion(opinion, isChange);
                }
            });
        };
        m_detector->TraceConnectWithoutContext(
            source,
            ToCallback<Callback<void, HostId, HostId, Incarnation>>(pass));
    };
    connect("Suspect", true, true);
    connect("SuspectAgain", true, false);
    connect("Trust", false, true);
}

void
HostEnvironment::SetRandom(Ptr<UniformRandomVariable> random)
{
    m_random = random;
}

void
HostEnvironment::Start(Process& process, HostRange hosts)
{
    m_process = &process;
    m_hosts = hosts;
    process.TakeStart(*this);
}

void
HostEnvironment::Release()
{
    m_process = nullptr;
    while (!m_timers.empty())
    {
        SetTimer(m_timers.begin()->first, NEVER);
    }
}

HostId
HostEnvironment::GetId() const
{
    return GetOwner().GetHost().GetId();
}

Incarnation
HostEnvironment::GetIncarnation() const
{
    return GetOwner().GetHost().GetIncarnation();
}

HostRange
HostEnvironment::GetHosts() const
{
    return m_hosts;
}

void
HostEnvironment::CheckHost(HostId host) const
{
    if (!m_hosts.Contains(host))
    {
        Refuse("there is no host ",
               host,
               "; the hosts are ",
               m_hosts.first,
               " to ",
               m_hosts.end() - 1);
    }
}

DomainId
HostEnvironment::GetDomain(HostId host) const
{
    CheckHost(host);
    return m_detector->GetRoster().GetDomain(host);
}

bool
HostEnvironment::IsUp() const
{
    return m_process != nullptr && GetOwner().IsRunning();
}

Nanos
HostEnvironment::Now() const
{
    return GetOwner().GetHost().Now();
}

void
HostEnvironment::SetTimer(std::string_view name, Nanos reading)
{
    auto timer = m_timers.find(name);
    if (reading != NEVER && IsUp())
    {
        if (timer == m_timers.end())
        {
            const auto fire = [this, key = std::string(name)] {
                // The process may set the name anew, while this node keeps the action alive.
                const auto fired = m_timers.extract(key);
                m_process->TakeTimer(fired.key());
            };
            timer = m_timers.try_emplace(std::string(name), &GetOwner(), fire).first;
        }
        timer->second.SetAt(reading);
    }
    else if (timer != m_timers.end())
    {
        timer->second.Release();
        m_timers.erase(timer);
    }
}

Nanos
HostEnvironment::GetTimer(std::string_view name) const
{
    const auto timer = m_timers.find(name);
    return timer != m_timers.end() ? timer->second.GetDue() : NEVER;
}

double
HostEnvironment::DrawUniform()
{
    return m_random->GetValue(0, 1);
}

const DiskContents&
HostEnvironment::ReadDisk() const
{
    return Disk::Of(GetOwner().GetHost()).GetContents();
}

void
HostEnvironment::Write(const std::string& key, std::optional<std::string> value)
{
    if (IsUp())
    {
        Disk::Of(GetOwner().GetHost()).Write(key, std::move(value));
    }
}

void
HostEnvironment::Sync()
{
    if (IsUp())
    {
        Disk::Of(GetOwner().GetHost()).Sync([this] {
            GetOwner().Await([this] { m_process->TakeSync(); });
        });
    }
}

void
HostEnvironment::Emit(const std::string& /*name*/,
                      std::optional<uint64_t> /*subject*/,
                      const std::string& /*value*/)
{
}

bool
HostEnvironment::IsSuspected(HostId host) const
{
    if (!m_canAsk)
    {
        Refuse("this run has no failure detector to ask; choose one with --detector");
    }
    return m_detector->IsSuspected(host);
}

std::vector<Entry>
HostEnvironment::ListSuspects() const
{
    std::vector<Entry> suspects;
    if (m_detector != nullptr && m_detector->IsRunning())
    {
        for (const HostId host : m_detector->GetSuspects())
        {
            suspects.push_back({host, {m_detector->GetSuspectedIncarnation(host), true}});
        }
    }
    return suspects;
}

bool
HostEnvironment::IsDetectorPerfect() const
{
    return m_detector != nullptr && m_detector->GetClass() == DetectorClass::PERFECT;
}

void
HostEnvironment::Watch(HostId host, Incarnation incarnation)
{
    m_detector->Watch(host, incarnation);
}

void
HostEnvironment::Receive(HostId from, const Packet& packet, uint32_t skipped)
{
    if (IsUp())
    {
        std::string bytes(packet.GetSize(), '\0');
        packet.CopyData(reinterpret_cast<uint8_t*>(bytes.data()), bytes.size());
        m_process->TakeDatagram(from, std::string_view(bytes).substr(skipped));
    }
}

Ptr<Packet>
HostEnvironment::ToPacket(std::string_view bytes)
{
    return Create<Packet>(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

} // namespace ns3::ft
