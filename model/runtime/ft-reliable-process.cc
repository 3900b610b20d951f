// SPDX-License-Identifier: GPL-2.0-only

#include "ft-reliable-process.h"

#include "ns3/ft-link-wire.h"

namespace ns3::ft
{

namespace
{

// Two timers, because one would be cancelled and set again for nearly every datagram.
constexpr std::string_view FLUSH = "\1flush";
constexpr std::string_view RETRY = "\1retry";

} // namespace

ReliableProcess::ReliableProcess(const LinkPolicy& policy, HostGroup members)
    : m_policy(policy),
      m_members(std::move(members))
{
}

void
ReliableProcess::TakeStart(Environment& environment)
{
    if (m_members.size == 0)
    {
        m_members = environment.GetHosts();
    }
    m_core.emplace(m_members, environment.GetId(), environment.GetIncarnation(), m_policy);
    Batch([&] { Process::TakeStart(environment); });
}

void
ReliableProcess::TakeDatagram(HostId /*from*/, std::string_view bytes)
{
    if (const auto datagram = DecodeLinkDatagram(bytes))
    {
        Watch(datagram->sender, datagram->incarnation);
        Batch([&] { Links().Receive(*datagram, Now(), *this); });
    }
}

void
ReliableProcess::TakeTimer(const std::string& name)
{
    Batch([&] { name == FLUSH || name == RETRY ? void() : OnTimer(name); });
}

void
ReliableProcess::TakeOpinion(const Entry& opinion, bool isChange)
{
    if (Concerns(opinion.host))
    {
        Batch([&] {
            opinion.status.crashed ? TakeSuspicion(opinion.host, opinion.status.incarnation)
                                   : TakeTrust(opinion.host, opinion.status.incarnation);
            Process::TakeOpinion(opinion, isChange);
        });
    }
}

void
ReliableProcess::TakeSuspicion(HostId host, Incarnation incarnation)
{
    GetEnvironment().IsDetectorPerfect() ? Links().Learn(host, {incarnation, true})
                                         : Links().SetDoubted(host, true);
    OnSuspicion(host);
}

void
ReliableProcess::TakeTrust(HostId host, Incarnation incarnation)
{
    if (Links().SetDoubted(host, false))
    {
        OnReturn(host, Links().GetIncarnation(host));
    }
    // Even a perfect detector takes a crash back, once its assumptions have been broken.
    if (GetEnvironment().IsDetectorPerfect() &&
        (Links().Learn(host, {incarnation, false}) || Links().Retract(host, incarnation)))
    {
        OnSuspicion(host);
        OnReturn(host, incarnation);
    }
}

void
ReliableProcess::Send(HostId to, std::string_view message)
{
    SendShared(to, std::make_shared<const std::string>(message));
}

void
ReliableProcess::SendShared(HostId to, const Payload& message)
{
    if (GetEnvironment().IsUp())
    {
        Batch([&] { Links().Send(to, message); });
        ++m_traffic.messages;
    }
}

void
ReliableProcess::LearnOf(HostId host, Incarnation incarnation)
{
    if (Concerns(host))
    {
        Watch(host, incarnation);
        Batch([&] { Links().Learn(host, {incarnation, false}); });
    }
}

void
ReliableProcess::Watch(HostId host, Incarnation incarnation)
{
    if (Concerns(host) && incarnation > Links().GetIncarnation(host) &&
        GetEnvironment().IsDetectorPerfect())
    {
        GetEnvironment().Watch(host, incarnation);
    }
}

const LinkCore&
ReliableProcess::GetCore() const
{
    return m_core.value();
}

const HostGroup&
ReliableProcess::GetMembers() const
{
    return m_members;
}

LinkCore&
ReliableProcess::Links()
{
    return m_core.value();
}

LinkTraffic
ReliableProcess::GetTraffic() const
{
    return m_traffic + LinkTraffic{0, 0, 0, 0, m_core ? m_core->CountOverflows() : 0};
}

bool
ReliableProcess::Concerns(HostId subject) const
{
    return GetEnvironment().IsUp() && m_members.Contains(subject) && subject != GetId();
}

void
ReliableProcess::Flush()
{
    m_batching = false;
    for (const Nanos now = Now(); GetEnvironment().IsUp();)
    {
        const auto outgoing = Links().Poll(now);
        if (!outgoing)
        {
            SetTimerNoLaterThan(FLUSH, Links().GetFlushTime());
            return SetTimerNoLaterThan(RETRY, Links().GetRetryTime());
        }
        const std::string bytes = EncodeLinkDatagram(outgoing->datagram);
        ++m_traffic.datagrams;
        m_traffic.repeats += outgoing->repeats ? 1 : 0;
        m_traffic.bytes += bytes.size();
        GetEnvironment().Send(outgoing->to, bytes);
    }
}

} // namespace ns3::ft
