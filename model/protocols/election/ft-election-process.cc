// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-process.h"

#include "ns3/ft-beacon-wire.h"

#include <utility>

namespace ns3::ft
{

ElectionProcess::ElectionProcess(Setup setup, std::function<void(const Standing&)> publish)
    : m_setup(std::move(setup)),
      m_publish(std::move(publish))
{
}

Draw
ElectionProcess::MakeDraw()
{
    return [this](uint64_t end) { return static_cast<uint32_t>(DrawUniform(0, end)); };
}

void
ElectionProcess::OnStart()
{
    m_core.emplace(m_setup.rule,
                   m_setup.rank,
                   m_setup.links,
                   m_setup.holdTime,
                   Follower(m_setup.follow, MakeDraw()),
                   m_setup.isDropped);
    m_lastSent = Now();
    if (m_setup.startsCorrupt)
    {
        GetCore().Corrupt(MakeDraw(), m_lastSent);
    }
    Publish(true);
    Hurry();
}

void
ElectionProcess::OnMessage(HostId link, std::string_view message)
{
    if (const auto beacon = DecodeBeacon(message);
        beacon && GetCore().Receive(link, *beacon, Now()))
    {
        Hurry();
        Publish();
    }
}

void
ElectionProcess::OnTimer(const std::string& name)
{
    m_lastSent = Now();
    const bool moved = GetCore().Tick(m_lastSent);
    for (HostId link; link < m_setup.links; ++link)
    {
        Send(link, EncodeBeacon(GetCore().MakeBeacon(link)));
    }
    // News is repeated at doubling intervals, so that a lost beacon does not cost a whole period.
    const bool news = std::exchange(m_hurried, false) || moved;
    const bool wasSteady = !news && m_interval == m_setup.period;
    m_interval = std::min(2 * (news ? m_setup.minInterval : m_interval), m_setup.period);
    // News puts all nodes in step, so the first whole period after it draws a new phase.
    const double leastShare = m_interval == m_setup.period && !wasSteady ? 0 : 0.75;
    SetTimer(name, std::max(m_setup.minInterval, Scale(m_interval, DrawUniform(leastShare, 1))));
    Publish();
}

void
ElectionProcess::OnSuspect(HostId /*host*/)
{
    Reconsider();
}

void
ElectionProcess::OnTrust(HostId /*host*/)
{
    Reconsider();
}

void
ElectionProcess::Reconsider()
{
    if (GetCore().Tick(Now()))
    {
        Hurry();
    }
    Publish();
}

void
ElectionProcess::Corrupt(bool alsoBeacons)
{
    const Draw draw = MakeDraw();
    for (HostId link; alsoBeacons && link < m_setup.links; ++link)
    {
        Send(link, EncodeBeacon(GetCore().DrawCorruptBeacon(link, draw)));
    }
    GetCore().Corrupt(draw, Now());
    Publish();
}

ElectionCore&
ElectionProcess::GetCore()
{
    return m_core.value();
}

void
ElectionProcess::Hurry()
{
    if (!std::exchange(m_hurried, true))
    {
        // Radios that answer one beacon at one instant would all collide.
        const Nanos now = Now();
        SetTimerNoLaterThan("beacon",
                            std::max(now, std::min(m_lastSent, now) + m_setup.minInterval) +
                                Scale(m_setup.minInterval, DrawUniform(0, 0.25)));
    }
}

void
ElectionProcess::Publish(bool evenIfSame)
{
    const Standing& standing = GetCore().GetStanding();
    if (GetEnvironment().IsUp() &&
        (evenIfSame || !standing.IsLevelWith(m_published) || standing.parent != m_published.parent))
    {
        m_published = standing;
        m_publish(m_published);
    }
}

} // namespace ns3::ft
