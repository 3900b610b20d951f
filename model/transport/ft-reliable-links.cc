// SPDX-License-Identifier: GPL-2.0-only

#include "ft-reliable-links.h"

#include "ns3/ft-error.h"
#include "ns3/ft-link-wire.h"

namespace ns3::ft
{

ReliableLinks::ReliableLinks(HostApplication* owner, LinkListener* listener)
    : Volatile(owner),
      m_listener(listener),
      m_socket(owner, [this](Ptr<Packet> payload, Ipv4Address) { Admit(payload, std::nullopt); }),
      m_flushTimer(owner, [this] { Flush(); }),
      m_retryTimer(owner, [this] { Flush(); }),
      m_lagTimer(owner, [this] { PassLagging(); })
{
}

void
ReliableLinks::Open(const Ptr<FailureDetector>& detector, const Options& options)
{
    const Host& host = GetOwner().GetHost();
    const HostRange scope = detector->GetScope();
    if (!options.group.Contains(host.GetId()) || !scope.Contains(options.group.first) ||
        options.group.end() > scope.end())
    {
        Refuse("host ", host.GetId(), " must be in its group, and its detector watch all of it");
    }
    if (std::exchange(m_detector, PeekPointer(detector)) == nullptr)
    {
        for (const char* source : {"Suspect", "SuspectAgain"})
        {
            detector->TraceConnectWithoutContext(source,
                                                 MakeCallback(&ReliableLinks::OnSuspect, this));
        }
        detector->TraceConnectWithoutContext("Trust", MakeCallback(&ReliableLinks::OnTrust, this));
    }
    m_options = options;
    m_core.emplace(options.group, host.GetId(), host.GetIncarnation(), options.policy);
    m_socket.Open(options.port);
    m_open = true;
    Batch([&] {
        for (const HostId suspect : detector->GetSuspects())
        {
            OnSuspect(host.GetId(), suspect, detector->GetSuspectedIncarnation(suspect));
        }
    });
}

void
ReliableLinks::Release()
{
    // The core stays until the next start, since the crash may come from within one of its calls.
    m_open = false;
    m_lagging.clear();
}

void
ReliableLinks::Send(HostId to, const Payload& message)
{
    if (m_open)
    {
        const uint64_t overflows = m_core->CountOverflows();
        Batch([&] { m_core->Send(to, message); });
        m_traffic.overflows += m_core->CountOverflows() - overflows;
        ++m_traffic.messages;
    }
}

void
ReliableLinks::Send(HostId to, std::string message)
{
    Send(to, std::make_shared<const std::string>(std::move(message)));
}

void
ReliableLinks::SendToAll(const Payload& message)
{
    // Each host starts with its successor, so that all do not burst at the same one.
    const HostRange group = m_options.group;
    const uint32_t self = group.RankOf(GetOwner().GetHost().GetId());
    for (uint32_t step = 1; step < group.size; ++step)
    {
        Send(group[(self + step) % group.size], message);
    }
}

void
ReliableLinks::HearOf(HostId host, Incarnation incarnation)
{
    if (Concerns(host))
    {
        Watch(host, incarnation);
        Batch([&] { m_core->Learn(host, {incarnation, false}); });
    }
}

void
ReliableLinks::Watch(HostId host, Incarnation incarnation)
{
    if (Concerns(host) && incarnation > m_core->GetIncarnation(host) &&
        m_detector->GetClass() == DetectorClass::PERFECT)
    {
        m_detector->Watch(host, incarnation);
    }
}

const LinkCore&
ReliableLinks::GetCore() const
{
    return m_core.value();
}

const LinkTraffic&
ReliableLinks::GetTraffic() const
{
    return m_traffic;
}

void
ReliableLinks::SetTap(Tap tap)
{
    m_tap = std::move(tap);
}

bool
ReliableLinks::Concerns(HostId subject) const
{
    return m_open && m_options.group.Contains(subject) && subject != GetOwner().GetHost().GetId();
}

void
ReliableLinks::OnSuspect(HostId /*observer*/, HostId subject, Incarnation incarnation)
{
    if (!Concerns(subject))
    {
        return;
    }
    Batch([&] {
        if (m_detector->GetClass() == DetectorClass::PERFECT)
        {
            m_core->Learn(subject, {incarnation, true});
        }
        else
        {
            m_core->SetDoubted(subject, true);
        }
        m_listener->OnSuspicion(subject);
    });
}

void
ReliableLinks::OnTrust(HostId /*observer*/, HostId subject, Incarnation incarnation)
{
    if (!Concerns(subject))
    {
        return;
    }
    Batch([&] {
        if (m_core->SetDoubted(subject, false))
        {
            m_listener->OnReturn(subject, m_core->GetIncarnation(subject));
        }
        // Even a perfect detector takes a crash back, once its assumptions have been broken.
        if (m_detector->GetClass() == DetectorClass::PERFECT &&
            (m_core->Learn(subject, {incarnation, false}) || m_core->Retract(subject, incarnation)))
        {
            m_listener->OnSuspicion(subject);
            m_listener->OnReturn(subject, incarnation);
        }
    });
}

void
ReliableLinks::Admit(const Ptr<Packet>& payload, std::optional<HostId> to)
{
    if (m_options.lag == Nanos(0))
    {
        return Pass(payload, to);
    }
    m_lagging.push_back({GetOwner().GetHost().Now() + m_options.lag, payload, to});
    m_lagTimer.SetNoLaterThan(m_lagging.front().due);
}

void
ReliableLinks::PassLagging()
{
    while (!m_lagging.empty() && m_lagging.front().due <= GetOwner().GetHost().Now())
    {
        const Lagging next = std::move(m_lagging.front());
        m_lagging.pop_front();
        Pass(next.payload, next.to);
    }
    m_lagTimer.SetNoLaterThan(m_lagging.empty() ? NEVER : m_lagging.front().due);
}

void
ReliableLinks::Pass(const Ptr<Packet>& payload, std::optional<HostId> to)
{
    if (to)
    {
        if (m_tap)
        {
            m_tap(*to, payload);
        }
        m_socket.Send(payload, m_detector->GetRoster().GetAddress(*to));
    }
    else if (const auto datagram = LinkHeader::Unpack(*payload))
    {
        Watch(datagram->sender, datagram->incarnation);
        Batch([&] { m_core->Receive(*datagram, GetOwner().GetHost().Now(), *m_listener); });
    }
}

void
ReliableLinks::Flush()
{
    m_batching = false;
    const Host& host = GetOwner().GetHost();
    const Nanos now = host.Now();
    if (m_open && host.IsPaused())
    {
        return m_flushTimer.SetNoLaterThan(now);
    }
    while (m_open)
    {
        auto outgoing = m_core->Poll(now);
        if (!outgoing)
        {
            m_flushTimer.SetNoLaterThan(m_core->GetFlushTime());
            return m_retryTimer.SetNoLaterThan(m_core->GetRetryTime());
        }
        const Ptr<Packet> payload = LinkHeader::Pack(std::move(outgoing->datagram));
        ++m_traffic.datagrams;
        m_traffic.repeats += outgoing->repeats ? 1 : 0;
        m_traffic.bytes += payload->GetSize();
        Admit(payload, outgoing->to);
    }
}

} // namespace ns3::ft
