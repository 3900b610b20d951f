// SPDX-License-Identifier: GPL-2.0-only

#include "ft-reliable-broadcast.h"

namespace ns3::ft
{

ReliableBroadcast::ReliableBroadcast(HostApplication* owner, Receiver receiver)
    : m_owner(owner),
      m_receiver(std::move(receiver)),
      m_links(owner, this)
{
}

void
ReliableBroadcast::Open(const Ptr<FailureDetector>& detector, const ReliableLinks::Options& options)
{
    m_core.emplace(m_owner->GetHost().GetId(), m_owner->GetHost().GetIncarnation());
    m_links.Open(detector, options);
}

void
ReliableBroadcast::Broadcast(std::string_view message)
{
    if (m_core)
    {
        OnMessage(m_owner->GetHost().GetId(), m_core->Wrap(message));
    }
}

void
ReliableBroadcast::OnMessage(HostId /*from*/, std::string_view bytes)
{
    if (const auto delivery = m_core->Accept(bytes); delivery && m_owner->IsRunning())
    {
        m_links.SendToAll(std::make_shared<const std::string>(bytes));
        m_receiver(delivery->origin, delivery->message);
    }
}

} // namespace ns3::ft
