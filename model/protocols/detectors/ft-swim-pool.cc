// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-pool.h"

#include "ns3/ft-swim-wire.h"

namespace ns3::ft
{

namespace
{

/** The core names members by their ranks, and the wire by their numbers. */
template <typename Rename>
SwimMessage
RenameMembers(SwimMessage message, const Rename& rename)
{
    message.sender = rename(message.sender);
    message.target = rename(message.target);
    for (Rumour& rumour : message.rumours)
    {
        rumour.host = rename(rumour.host);
        rumour.accuser = rename(rumour.accuser);
    }
    return message;
}

} // namespace

SwimPool::SwimPool(Setup setup, const SwimPolicy& policy, Traces traces)
    : Pool(std::move(setup)),
      m_policy(policy),
      m_traces(std::move(traces)),
      m_wakeTimer(m_setup.owner, [this] { Wake(); })
{
}

bool
SwimPool::VouchesFor(HostId host) const
{
    return m_core->VouchesFor(m_setup.members.GetRank(host));
}

uint32_t
SwimPool::GetHealth() const
{
    return m_core->GetHealth();
}

void
SwimPool::OnStart()
{
    const auto toHost = [this](HostId rank) { return m_setup.members.GetHost(rank); };
    SwimCore::Driver driver{[this, toHost](HostId to, SwimMessage message) {
                                Send(SwimHeader::Pack(RenameMembers(std::move(message), toHost)),
                                     GetAddress(to));
                            },
                            [this](const Entry& opinion) { Report(opinion); },
                            m_setup.draw,
                            [this, toHost](HostId accused) { m_traces.onAccuse(toHost(accused)); },
                            m_traces.onRefute};
    m_core.emplace(m_policy,
                   m_setup.members.GetCount(),
                   GetOwnRank(),
                   GetHost().GetIncarnation(),
                   GetHost().Now(),
                   std::move(driver));
    m_wakeTimer.SetAt(m_core->GetWakeTime());
}

void
SwimPool::OnDatagram(const Packet& payload)
{
    if (auto message = SwimHeader::Unpack(payload))
    {
        const auto toRank = [this](HostId host) { return m_setup.members.GetRank(host); };
        m_core->OnMessage(RenameMembers(std::move(*message), toRank), GetHost().Now());
        m_wakeTimer.SetNoLaterThan(m_core->GetWakeTime());
    }
}

void
SwimPool::Wake()
{
    m_core->OnWake(GetHost().Now());
    m_wakeTimer.SetAt(m_core->GetWakeTime());
}

} // namespace ns3::ft
