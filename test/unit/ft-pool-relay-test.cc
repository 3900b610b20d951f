// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-pool-relay-wire.h"

#include <gtest/gtest.h>

#include <random>

namespace ns3::ft
{

using namespace std::chrono_literals;

namespace
{

/** Relays on a network that loses and reorders, over pools that are late and sometimes wrong. */
class RelayWorld
{
  public:
    RelayWorld(uint32_t seed, const std::vector<uint32_t>& sizes, Nanos retryInterval = 200ms)
        : m_random(seed),
          m_policy{1 + seed % 3, retryInterval, 1s}
    {
        uint32_t address = 0;
        for (const uint32_t size : sizes)
        {
            std::vector<Ipv4Address> addresses;
            while (addresses.size() < size)
            {
                addresses.emplace_back(++address);
            }
            m_roster.AddDomain(addresses);
        }
        m_hosts.resize(address);
        for (const HostId host : m_roster.GetAllHosts())
        {
            Start(host);
        }
    }

    /** Crashes, restarts and misleads hosts at random. Each domain ends with a gateway up. */
    void Disturb(uint32_t steps)
    {
        for (uint32_t step = 0; step < steps; ++step)
        {
            const HostId host(m_random() % m_hosts.size());
            const HostRange home = m_roster.GetNeighbours(host);
            const HostId other = home[m_random() % home.size];
            switch (m_random() % 4)
            {
            case 0:
                m_hosts[host].relay ? m_hosts[host].relay.reset() : Restart(host);
                break;
            case 1:
                Tell(host, other, {m_hosts[host].pool[other].incarnation, true});
                break;
            default:
                Correct(host);
            }
            Run(m_random() % 300 * 1ms);
        }
        for (DomainId domain; domain < m_roster.GetDomainCount(); ++domain)
        {
            const HostRange gateways = m_policy.GetGateways(m_roster.GetHosts(domain));
            if (const HostId host = gateways[m_random() % gateways.size]; !m_hosts[host].relay)
            {
                Restart(host);
            }
        }
    }

    void Crash(HostId host)
    {
        m_hosts[host].relay.reset();
    }

    /** Lets the pools become right, and counts the wrong opinions of other domains long after. */
    uint32_t CountWrongInTheEnd()
    {
        for (const HostId host : m_roster.GetAllHosts())
        {
            Correct(host);
        }
        Run(100s);
        uint32_t wrong = 0;
        for (const HostId host : m_roster.GetAllHosts())
        {
            for (const HostId other : m_roster.GetAllHosts())
            {
                const bool counts =
                    m_hosts[host].relay && !m_roster.GetNeighbours(host).Contains(other);
                wrong += counts && m_hosts[host].suspects[other] == m_hosts[other].relay.has_value()
                             ? 1
                             : 0;
            }
        }
        return wrong;
    }

    bool IsAtRest() const
    {
        return m_flying.empty() &&
               std::all_of(m_hosts.begin(), m_hosts.end(), [](const auto& host) {
                   return !host.relay || host.relay->GetWakeTime() == NEVER;
               });
    }

  private:
    struct Member
    {
        Incarnation incarnation = 0;
        std::optional<PoolRelay> relay;
        std::map<HostId, Status> pool;
        std::map<HostId, bool> vouches;
        std::map<HostId, bool> suspects;
    };

    void Start(HostId host)
    {
        Member& member = m_hosts[host];
        member.pool.clear();
        member.vouches.clear();
        member.suspects.clear();
        const auto send = [this](HostId to, RelayMessage message) {
            if (m_random() % 5 != 0)
            {
                m_flying.emplace(m_now + m_random() % 400 * 1ms, std::pair(to, std::move(message)));
            }
        };
        const auto report = [&member](const Change& change, bool) {
            member.suspects[change.entry.host] = change.entry.status.crashed;
        };
        const auto vouches = [&member](HostId other) { return member.vouches[other]; };
        member.relay.emplace(m_roster,
                             m_policy,
                             host,
                             member.incarnation,
                             m_now,
                             PoolRelay::Driver{send, report, vouches});
    }

    void Restart(HostId host)
    {
        ++m_hosts[host].incarnation;
        Start(host);
    }

    void Tell(HostId host, HostId other, Status status)
    {
        Member& member = m_hosts[host];
        member.vouches[other] = !status.crashed;
        if (member.relay && host != other && !(member.pool[other] == status))
        {
            member.pool[other] = status;
            member.relay->OnDomainOpinion({other, status}, m_now);
        }
    }

    /** As in a real pool, a dead host's incarnation is the last that this host has heard. */
    void Correct(HostId host)
    {
        for (const HostId other : m_roster.GetNeighbours(host))
        {
            Tell(host,
                 other,
                 m_hosts[other].relay ? Status{m_hosts[other].incarnation, false}
                                      : Status{m_hosts[host].pool[other].incarnation, true});
        }
    }

    void Run(Nanos time)
    {
        for (const Nanos end = m_now + time; m_now < end && !IsAtRest(); m_now += 20ms)
        {
            while (!m_flying.empty() && m_flying.begin()->first <= m_now)
            {
                const auto [to, message] = m_flying.extract(m_flying.begin()).mapped();
                if (auto& relay = m_hosts[to].relay)
                {
                    relay->OnMessage(message, m_now);
                }
            }
            for (Member& member : m_hosts)
            {
                if (member.relay && member.relay->GetWakeTime() <= m_now)
                {
                    member.relay->OnWake(m_now);
                }
            }
        }
    }

    std::mt19937 m_random;
    RelayPolicy m_policy;
    Roster m_roster;
    std::vector<Member> m_hosts;
    std::multimap<Nanos, std::pair<HostId, RelayMessage>> m_flying;
    Nanos m_now{};
};

} // namespace

TEST(PoolRelay, EndsWithEveryHostRightAndAtRest)
{
    for (uint32_t seed = 0; seed < 500; ++seed)
    {
        RelayWorld world(seed, {4, 1, 3});
        world.Disturb(10 + seed % 70);
        ASSERT_EQ(world.CountWrongInTheEnd(), 0U) << "seed " << seed;
        ASSERT_TRUE(world.IsAtRest()) << "seed " << seed;
    }
}

TEST(PoolRelay, WouldLeaveHostsWrongWithoutItsRetries)
{
    uint32_t wrong = 0;
    for (uint32_t seed = 0; seed < 9; ++seed)
    {
        RelayWorld world(seed, {4, 1, 3}, 1h);
        world.Disturb(20);
        wrong += world.CountWrongInTheEnd();
    }
    EXPECT_GT(wrong, 0U);
}

TEST(PoolRelay, CarriesMoreNewsThanADatagramHolds)
{
    RelayWorld world(0, {2 * RelayMessage::MAX_NOTICES, 2});
    for (HostId host(1); host < 2 * RelayMessage::MAX_NOTICES; ++host)
    {
        world.Crash(host);
    }
    EXPECT_EQ(world.CountWrongInTheEnd(), 0U);
}

TEST(PoolRelay, WaitsToHearFromARestartedHostBeforeItSuspectsTheNewIncarnation)
{
    Roster roster;
    roster.AddDomain({Ipv4Address(1), Ipv4Address(2)});
    roster.AddDomain({Ipv4Address(3)});
    bool suspectsIt = false;
    const auto send = [&](HostId, const RelayMessage& message) {
        for (const Notice& notice : message.notices)
        {
            suspectsIt = suspectsIt || (notice.incarnation == 1 && notice.IsSuspicion());
        }
    };
    PoolRelay relay(roster,
                    {1, 200ms, 1s},
                    HostId(0),
                    0,
                    0s,
                    {send, [](const Change&, bool) {}, [](HostId) { return false; }});
    relay.OnMessage({HostId(2), false, {{1, 1, 0}}}, 0s);
    relay.OnDomainOpinion({HostId(1), {0, true}}, 10ms);
    relay.OnWake(10ms);
    EXPECT_FALSE(suspectsIt);
    relay.OnWake(1s);
    EXPECT_TRUE(suspectsIt);
}

TEST(PoolRelayWire, CarriesNoticesAndRefusesACutMessage)
{
    const auto packet = RelayHeader::Pack({HostId(3), true, {{4, 5, 7}}});
    const RelayMessage message = RelayHeader::Unpack(*packet).value_or(RelayMessage());
    EXPECT_TRUE(message.acknowledges);
    EXPECT_EQ(message.notices.at(0).incarnation, 5U);
    EXPECT_TRUE(message.notices.at(0).IsSuspicion());
    packet->RemoveAtEnd(1);
    EXPECT_FALSE(RelayHeader::Unpack(*packet));
}

} // namespace ns3::ft
