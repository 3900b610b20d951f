// SPDX-License-Identifier: GPL-2.0-only

#include "ft-pool.h"

#include <algorithm>

namespace ns3::ft
{

PoolMembers::PoolMembers(HostRange range)
    : m_range(range)
{
}

PoolMembers::PoolMembers(std::vector<HostId> list)
    : m_list(std::move(list))
{
}

uint32_t
PoolMembers::GetCount() const
{
    return m_list.empty() ? m_range.size : m_list.size();
}

HostId
PoolMembers::GetHost(uint32_t rank) const
{
    return m_list.empty() ? m_range[rank] : m_list.at(rank);
}

HostId
PoolMembers::GetRank(HostId host) const
{
    if (m_range.Contains(host))
    {
        return HostId(m_range.RankOf(host));
    }
    const auto found = std::ranges::lower_bound(m_list, host, std::less<uint32_t>());
    return HostId(found != m_list.end() && *found == host ? found - m_list.begin() : GetCount());
}

Pool::Pool(Setup setup)
    : m_setup(std::move(setup)),
      m_socket(m_setup.owner, [this](Ptr<Packet> payload, Ipv4Address) {
          m_setup.receive([&] { OnDatagram(*payload); });
      })
{
}

void
Pool::Start()
{
    m_socket.Open(m_setup.port);
    OnStart();
}

const Host&
Pool::GetHost() const
{
    return m_setup.owner->GetHost();
}

HostId
Pool::GetOwnRank() const
{
    return m_setup.members.GetRank(GetHost().GetId());
}

Ipv4Address
Pool::GetAddress(uint32_t rank) const
{
    return m_setup.roster->GetAddress(m_setup.members.GetHost(rank));
}

void
Pool::Send(Ptr<Packet> payload, Ipv4Address to)
{
    m_socket.Send(payload, to);
}

void
Pool::Report(const Entry& opinion) const
{
    m_setup.report({m_setup.members.GetHost(opinion.host), opinion.status});
}

} // namespace ns3::ft
