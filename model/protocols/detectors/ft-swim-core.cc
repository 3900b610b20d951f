// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-core.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

using Member = SwimMembership::Member;

/** The first tick after @p now of a ticker that has one at @p tick. */
Nanos
GetNextTick(Nanos tick, Nanos interval, Nanos now)
{
    return tick > now ? tick : tick + ((now - tick) / interval + 1) * interval;
}

} // namespace

SwimCore::SwimCore(const SwimPolicy& policy,
                   uint32_t hosts,
                   HostId self,
                   Incarnation incarnation,
                   Nanos now,
                   Driver driver)
    : m_policy(policy),
      m_hosts(hosts),
      m_self(self),
      m_driver(std::move(driver)),
      m_membership(policy, hosts, self, incarnation, m_driver.report),
      // A late answer to the last incarnation must not count for this one.
      m_sequence(incarnation << 24),
      m_informed(incarnation == 0)
{
    for (HostId host; host < hosts; ++host)
    {
        if (host != self)
        {
            m_probeOrder.push_back(host);
        }
    }
    m_pickOrder = m_probeOrder;
    const auto stagger = [&](Nanos interval) {
        return interval > Nanos(0) ? now + Scale(interval, m_driver.draw()) : NEVER;
    };
    m_nextProbe = stagger(policy.probeInterval);
    // memberlist starts both tickers at one instant, so they keep in step.
    m_nextGossip = now + (m_nextProbe - now) % policy.gossipInterval;
    m_nextReconnect = stagger(policy.reconnectInterval);
    // A host that comes back joins with a full sync.
    m_nextSync = incarnation > 0 ? now : stagger(policy.GetSyncInterval(hosts));
}

uint32_t
SwimCore::GetHealth() const
{
    return m_health;
}

bool
SwimCore::VouchesFor(HostId host) const
{
    return m_informed && m_membership.Get(host).liveness == Liveness::ALIVE;
}

const SwimMembership&
SwimCore::GetMembership() const
{
    return m_membership;
}

void
SwimCore::ChangeHealth(int32_t change)
{
    m_health = std::clamp<int32_t>(m_health + change, 0, m_policy.healthLimit - 1);
}

uint32_t
SwimCore::DrawBelow(uint32_t count) const
{
    return std::min(static_cast<uint32_t>(m_driver.draw() * count), count - 1);
}

std::vector<HostId>
SwimCore::Pick(uint32_t count, const Filter& filter)
{
    std::vector<HostId> picked;
    for (uint32_t i = 0; i < m_pickOrder.size() && picked.size() < count; ++i)
    {
        std::swap(m_pickOrder[i], m_pickOrder[i + DrawBelow(m_pickOrder.size() - i)]);
        if (filter(m_pickOrder[i], m_membership.Get(m_pickOrder[i])))
        {
            picked.push_back(m_pickOrder[i]);
        }
    }
    return picked;
}

void
SwimCore::Send(HostId to, SwimMessage message)
{
    message.sender = m_self;
    m_membership.AddNews(message.rumours);
    m_driver.send(to, std::move(message));
}

void
SwimCore::OnMessage(const SwimMessage& message, Nanos now)
{
    if (message.sender >= m_hosts || message.target >= m_hosts)
    {
        return;
    }
    if (!m_membership.HasNews())
    {
        m_nextGossip = GetNextTick(m_nextGossip, m_policy.gossipInterval, now);
    }
    for (Rumour rumour : message.rumours)
    {
        // The other side of a healed partition holds this side dead: each gets a chance to answer.
        if (message.kind >= SwimMessage::SYNC && rumour.liveness != Liveness::ALIVE)
        {
            rumour = {rumour.host, rumour.stamp, Liveness::SUSPECT, m_self};
        }
        if (m_membership.Hear(rumour, now))
        {
            ChangeHealth(1);
            m_driver.onRefute(m_membership.Get(m_self).stamp.second);
        }
    }
    m_informed = m_informed || message.kind >= SwimMessage::SYNC;
    switch (message.kind)
    {
    case SwimMessage::PING:
        Send(message.sender, {SwimMessage::ACK, m_self, message.sequence});
        break;
    case SwimMessage::ACK:
        OnAck(message.sequence);
        break;
    case SwimMessage::PING_REQUEST:
        m_errands.push_back({message.sender, message.sequence, ++m_sequence, now});
        Ping(message.target, m_sequence);
        break;
    case SwimMessage::NACK:
        if (m_probe && m_probe->sequence == message.sequence)
        {
            --m_probe->silentHelpers;
        }
        break;
    case SwimMessage::SYNC_REQUEST:
        SendState(message.sender, SwimMessage::SYNC);
        break;
    default:
        break;
    }
}

void
SwimCore::OnAck(uint32_t sequence)
{
    if (m_probe && m_probe->sequence == sequence)
    {
        m_probe.reset();
        ChangeHealth(-1);
        return;
    }
    const auto errand = std::ranges::find_if(m_errands, [&](const Errand& open) {
        return open.sequence == sequence;
    });
    if (errand != m_errands.end())
    {
        Send(errand->client, {SwimMessage::ACK, m_self, errand->clientSequence});
        m_errands.erase(errand);
    }
}

void
SwimCore::OnWake(Nanos now)
{
    // A probe fails, and a suspicion ends, a moment after the tick that they are timed from. So
    // their news has just missed a round of gossip, and a death also the probe.
    if (m_nextGossip <= now)
    {
        Gossip(now);
    }
    TendErrands(now);
    if (m_probe && m_probe->askOthersAt <= now)
    {
        AskOthers();
    }
    if (m_probe && m_probe->deadline <= now)
    {
        FailProbe(now);
    }
    if (!m_probe && m_nextProbe <= now)
    {
        StartProbe(now);
    }
    if (m_nextSync <= now)
    {
        Sync(now);
    }
    if (m_nextReconnect <= now)
    {
        Reconnect(now);
    }
    m_membership.Expire(now);
}

Nanos
SwimCore::GetWakeTime() const
{
    return std::min({m_probe ? std::min(m_probe->askOthersAt, m_probe->deadline) : m_nextProbe,
                     m_membership.HasNews() ? m_nextGossip : NEVER,
                     m_membership.GetNextExpiry(),
                     m_nextSync,
                     m_nextReconnect,
                     m_errands.empty() ? NEVER : GetNackTime(m_errands.front())});
}

void
SwimCore::StartProbe(Nanos now)
{
    m_nextProbe = GetNextTick(m_nextProbe, m_policy.probeInterval, now);
    // Each round visits every member once, in a new order. The dead may fill the rest of one.
    const uint32_t others = m_probeOrder.size();
    for (uint32_t tried = 0; tried < 2 * others; ++tried)
    {
        const uint32_t place = std::exchange(m_probed, (m_probed + 1) % others);
        std::swap(m_probeOrder[place], m_probeOrder[place + DrawBelow(others - place)]);
        const HostId target = m_probeOrder[place];
        if (const Member& member = m_membership.Get(target); member.liveness != Liveness::DEAD)
        {
            m_probe = {target,
                       member.stamp,
                       ++m_sequence,
                       now + m_policy.probeTimeout,
                       now + (m_health + 1) * m_policy.probeInterval};
            Ping(target, m_sequence);
            return;
        }
    }
}

void
SwimCore::Ping(HostId target, uint32_t sequence)
{
    SwimMessage ping{SwimMessage::PING, m_self, sequence, target};
    // Lifeguard's buddy system: a suspect is told first, so that it can refute at once.
    if (const Member& member = m_membership.Get(target); member.liveness == Liveness::SUSPECT)
    {
        ping.rumours.push_back({target, member.stamp, Liveness::SUSPECT, m_self});
    }
    Send(target, std::move(ping));
}

void
SwimCore::AskOthers()
{
    Probe& probe = *m_probe;
    probe.askOthersAt = NEVER;
    const auto canHelp = [&](HostId host, const Member& member) {
        return host != probe.target && member.liveness == Liveness::ALIVE;
    };
    for (const HostId helper : Pick(m_policy.indirectProbes, canHelp))
    {
        probe.helped = true;
        ++probe.silentHelpers;
        Send(helper, {SwimMessage::PING_REQUEST, m_self, probe.sequence, probe.target});
    }
    // This stands in for memberlist's second try over TCP.
    Ping(probe.target, probe.sequence);
}

void
SwimCore::FailProbe(Nanos now)
{
    // If the helpers are silent too, the fault is likely this host's own.
    ChangeHealth(m_probe->helped ? std::max(m_probe->silentHelpers, 0) : 1);
    const Rumour charge{m_probe->target, m_probe->stamp, Liveness::SUSPECT, m_self};
    m_probe.reset();
    if (const Member& member = m_membership.Get(charge.host);
        member.liveness != Liveness::DEAD && member.stamp == charge.stamp)
    {
        m_driver.onAccuse(charge.host);
        m_membership.Hear(charge, now);
    }
}

Nanos
SwimCore::GetNackTime(const Errand& errand) const
{
    return errand.start + m_policy.probeTimeout;
}

void
SwimCore::TendErrands(Nanos now)
{
    // As in memberlist, the nack ends the errand: a later ack is not passed on.
    for (; !m_errands.empty() && GetNackTime(m_errands.front()) <= now; m_errands.pop_front())
    {
        Send(m_errands.front().client,
             {SwimMessage::NACK, m_self, m_errands.front().clientSequence});
    }
}

void
SwimCore::Gossip(Nanos now)
{
    m_nextGossip = GetNextTick(m_nextGossip, m_policy.gossipInterval, now);
    if (!m_membership.HasNews())
    {
        return;
    }
    // One who was declared dead of late may yet hear of it, and refute.
    const auto listens = [&](HostId /*host*/, const Member& member) {
        return member.liveness != Liveness::DEAD || now - member.since < m_policy.gossipToTheDead;
    };
    for (const HostId host : Pick(m_policy.gossipFanout, listens))
    {
        if (m_membership.HasNews())
        {
            Send(host, {SwimMessage::GOSSIP});
        }
    }
}

void
SwimCore::Sync(Nanos now)
{
    m_nextSync = m_policy.syncInterval > Nanos(0) ? now + m_policy.GetSyncInterval(m_hosts) : NEVER;
    const auto alive = [](HostId /*host*/, const Member& member) {
        return member.liveness == Liveness::ALIVE;
    };
    for (const HostId host : Pick(1, alive))
    {
        SendState(host, SwimMessage::SYNC_REQUEST);
    }
}

void
SwimCore::Reconnect(Nanos now)
{
    m_nextReconnect = now + m_policy.reconnectInterval;
    std::vector<HostId> dead;
    std::ranges::copy_if(m_probeOrder, std::back_inserter(dead), [&](auto host) {
        return m_membership.Get(host).liveness == Liveness::DEAD;
    });
    // As in Serf: all the living together try each of the dead about once in an interval.
    if (!dead.empty() && m_driver.draw() * (m_hosts - dead.size()) < dead.size())
    {
        SendState(dead[DrawBelow(dead.size())], SwimMessage::SYNC_REQUEST);
    }
}

void
SwimCore::SendState(HostId to, SwimMessage::Kind last)
{
    SwimMessage part{SwimMessage::SYNC, m_self};
    for (const Rumour& rumour : m_membership.GetState())
    {
        if (part.rumours.size() == SwimMessage::MAX_RUMOURS)
        {
            m_driver.send(to, part);
            part.rumours.clear();
        }
        part.rumours.push_back(rumour);
    }
    part.kind = last;
    m_driver.send(to, std::move(part));
}

} // namespace ns3::ft
