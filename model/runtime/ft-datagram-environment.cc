// SPDX-License-Identifier: GPL-2.0-only

#include "ft-datagram-environment.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"

namespace ns3::ft
{

DatagramEnvironment::DatagramEnvironment(HostApplication* owner)
    : HostEnvironment(owner),
      m_socket(owner,
               [this](Ptr<Packet> payload, Ipv4Address from) {
                   if (const auto sender = m_roster->FindHost(from))
                   {
                       Admit({payload, *sender, true});
                   }
               }),
      m_lagTimer(owner, [this] { PassLagging(); })
{
}

void
DatagramEnvironment::Open(Process& process,
                          const Ptr<FailureDetector>& detector,
                          HostRange group,
                          uint16_t port,
                          Nanos lag)
{
    const HostRange scope = detector->GetScope();
    if (!group.Contains(GetId()) || !scope.Contains(group.first) || group.end() > scope.end())
    {
        Refuse("host ", GetId(), " must be in its group, and its detector watch all of it");
    }
    Follow(detector);
    m_roster = &detector->GetRoster();
    m_lag = lag;
    m_socket.Open(port, m_roster->GetAddress(GetId()));
    Start(process, group);
}

void
DatagramEnvironment::SetTaps(Tap sent, Tap received)
{
    m_onSent = std::move(sent);
    m_onReceived = std::move(received);
}

void
DatagramEnvironment::Send(HostId to, std::string_view message)
{
    CheckHost(to);
    if (message.size() > MAX_DATAGRAM_BYTES)
    {
        Refuse("a message of ",
               message.size(),
               " bytes is past the ",
               MAX_DATAGRAM_BYTES,
               " that a datagram holds");
    }
    // A script may send while the host is paused.
    GetOwner().Deliver([this, datagram = Datagram{ToPacket(message), to}] { Admit(datagram); });
}

void
DatagramEnvironment::Release()
{
    HostEnvironment::Release();
    m_lagging.clear();
}

void
DatagramEnvironment::Admit(const Datagram& datagram)
{
    if (m_lag == Nanos(0))
    {
        return Pass(datagram);
    }
    m_lagging.emplace_back(Now() + m_lag, datagram);
    m_lagTimer.SetNoLaterThan(m_lagging.front().first);
}

void
DatagramEnvironment::PassLagging()
{
    while (!m_lagging.empty() && m_lagging.front().first <= Now())
    {
        const Datagram next = m_lagging.front().second;
        m_lagging.pop_front();
        Pass(next);
    }
    m_lagTimer.SetNoLaterThan(m_lagging.empty() ? NEVER : m_lagging.front().first);
}

void
DatagramEnvironment::Pass(const Datagram& datagram)
{
    if (const Tap& tap = datagram.arrives ? m_onReceived : m_onSent)
    {
        tap(datagram.peer, datagram.payload);
    }
    if (datagram.arrives)
    {
        return Receive(datagram.peer, *datagram.payload);
    }
    if (datagram.peer != GetId())
    {
        return m_socket.Send(datagram.payload, m_roster->GetAddress(datagram.peer));
    }
    RunAfter(
        Time(),
        [this, back = Datagram{datagram.payload, datagram.peer, true}, sender = GetIncarnation()] {
            if (sender == GetIncarnation())
            {
                GetOwner().Await([this, back] { Admit(back); });
            }
        });
}

} // namespace ns3::ft
