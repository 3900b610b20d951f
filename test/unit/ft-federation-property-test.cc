// SPDX-License-Identifier: GPL-2.0-only

// The detector's and the federation's cores on an abstract network, which runs far more schedules
// than packets can.

#include "../suites/ft-test-support.h"

#include "ns3/ft-federation-core.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

constexpr Nanos PERIOD = 10ms;
constexpr Nanos TIMEOUT = 11ms;

class World
{
  public:
    /** The planted fault keeps hearsay from the local detector. */
    World(uint32_t seed, bool plantedFault)
        : m_random(seed),
          m_plantedFault(plantedFault)
    {
        for (uint32_t domains = 2 + Below(4); domains > 0; --domains)
        {
            m_roster.AddDomain(std::vector<Ipv4Address>(2 + Below(2)));
        }
        m_policy.levels = 2 + Below(3);
        m_policy.retryInterval = 10ms;
        m_policy.earlyRepeats = seed % 3;
        m_policy.partitionable = Below(3) == 0;
        m_policy.probeInterval = 20ms;
        m_policy.unreachableTimeout = 60ms;
        m_longestDelay = 1ms * (1 + Below(150));
        m_hosts.resize(m_roster.GetAllHosts().size);
        for (const HostId host : m_roster.GetAllHosts())
        {
            Start(host);
        }
    }

    /** Whether no host was wrongly suspected, and all agree with the truth in the end. */
    bool Run()
    {
        Nanos time{};
        for (uint32_t faults = 5 + Below(40); faults > 0; --faults)
        {
            time += 1us * Below(Below(2) == 0 ? 3'000 : 30'000);
            m_events.emplace(time, [this] { Strike(); });
        }
        RunUntil(time + 200ms);
        m_longestDelay = 1ms;
        m_lossless = true;
        for (int round = 0; round < 100 && (round < 2 || !AllAgree()); ++round)
        {
            RunUntil(m_now + 100ms);
        }
        return m_accurate && AllAgree();
    }

  private:
    struct Member
    {
        Incarnation incarnation = 0;
        std::optional<HeartbeatCore> detector;
        std::optional<FederationCore> module; //!< empty while the host is down
        std::set<uint32_t> suspects;
        Nanos wake = NEVER;
    };

    uint32_t Below(uint32_t end)
    {
        return m_random() % end;
    }

    void RunUntil(Nanos end)
    {
        while (!m_events.empty() && m_events.begin()->first <= end)
        {
            const auto event = m_events.extract(m_events.begin());
            m_now = event.key();
            event.mapped()();
        }
        m_now = end;
    }

    /** Runs later on a host, unless this incarnation has crashed by then. */
    void On(HostId host, Nanos time, std::function<void(Member&)> action)
    {
        m_events.emplace(
            time,
            [this, host, action = std::move(action), life = m_hosts[host].incarnation] {
                if (m_hosts[host].module && m_hosts[host].incarnation == life)
                {
                    action(m_hosts[host]);
                    Act(host);
                }
            });
    }

    template <typename Action>
    void ForNeighbours(HostId sender, Action action)
    {
        for (const HostId host : m_roster.GetNeighbours(sender))
        {
            if (host != sender && m_hosts[host].module)
            {
                action(m_hosts[host]);
                Act(host);
            }
        }
    }

    void Start(HostId host)
    {
        Member& member = m_hosts[host];
        member.detector.emplace(m_roster.GetNeighbours(host), host, TIMEOUT, m_now);
        member.module.emplace(m_roster, m_policy, host, member.incarnation, m_now);
        member.suspects.clear();
        member.wake = NEVER;
        Beat(host, m_now + 1us * Below(PERIOD / 1us), true);
        Act(host);
    }

    void Beat(HostId host, Nanos time, bool fresh)
    {
        On(host, time, [this, host, fresh](Member& member) {
            const Heartbeat heartbeat{host, member.incarnation, fresh, member.module->IsJoining()};
            ForNeighbours(host, [&](Member& peer) { peer.detector->Hear(heartbeat, m_now); });
            member.module->OnAdmitted(m_now);
            Beat(host, m_now + PERIOD, false);
        });
    }

    void Strike()
    {
        const HostId host(Below(m_hosts.size()));
        const HostRange domain = m_roster.GetNeighbours(host);
        Member& member = m_hosts[host];
        if (!member.module)
        {
            ++member.incarnation;
            Start(host);
        }
        else if (m_policy.partitionable ||
                 std::count_if(m_hosts.begin() + domain.first,
                               m_hosts.begin() + domain.end(),
                               [](const Member& each) { return each.module.has_value(); }) > 1)
        {
            member.module.reset();
        }
    }

    void Act(HostId host)
    {
        Member& member = m_hosts[host];
        member.detector->Expire(m_now);
        for (const PeerUpdate& update : member.detector->TakeUpdates())
        {
            member.module->OnPeerUpdate(update, m_now);
        }
        const FederationCore::Output output = member.module->Poll(m_now);
        for (const Change& change : output.changes)
        {
            Believe(host, change.entry);
        }
        for (const Entry& entry : m_plantedFault ? std::vector<Entry>() : output.hearsay)
        {
            member.detector->HearOf(entry, m_now);
        }
        Transmit(host, output);
        const Nanos wake = output.hearsay.empty()
                               ? std::min(output.wake, member.detector->GetNextDeadline())
                               : m_now;
        if (wake != NEVER && (wake < member.wake || member.wake <= m_now))
        {
            On(host, member.wake = std::max(wake, m_now), [](Member&) {});
        }
    }

    void Believe(HostId observer, const Entry& entry)
    {
        const Member& subject = m_hosts[entry.host];
        if (!entry.status.crashed)
        {
            m_hosts[observer].suspects.erase(entry.host);
            return;
        }
        m_hosts[observer].suspects.insert(entry.host);
        const bool mayErr =
            m_policy.partitionable && !m_roster.GetNeighbours(observer).Contains(entry.host);
        m_accurate = m_accurate &&
                     (mayErr || !subject.module || entry.status.incarnation < subject.incarnation);
    }

    void Transmit(HostId host, const FederationCore::Output& output)
    {
        if (output.frame)
        {
            On(host,
               m_now + 1us * Below(8'000),
               [this, host, frame = *output.frame](Member& member) {
                   ForNeighbours(host, [&](Member& peer) { peer.module->OnFrame(frame, m_now); });
                   member.module->OnFrameAired(m_now);
               });
        }
        for (const Envelope& envelope : output.datagrams)
        {
            if (m_lossless || Below(10) >= 3)
            {
                m_events.emplace(m_now + 1us * Below(Below(3) == 0 ? m_longestDelay / 1us : 1'000),
                                 [this, envelope] {
                                     On(envelope.to, m_now, [this, envelope](Member& member) {
                                         member.module->OnDatagram(envelope.message, m_now);
                                     });
                                 });
            }
        }
    }

    bool AllAgree() const
    {
        std::set<uint32_t> down;
        for (const HostId host : m_roster.GetAllHosts())
        {
            if (!m_hosts[host].module)
            {
                down.insert(host);
            }
        }
        return std::all_of(m_hosts.begin(), m_hosts.end(), [&](const Member& member) {
            return !member.module || member.suspects == down;
        });
    }

    std::mt19937 m_random;
    bool m_plantedFault;
    Roster m_roster;
    FederationPolicy m_policy;
    std::deque<Member> m_hosts;
    std::multimap<Nanos, std::function<void()>> m_events;
    Nanos m_now{};
    Nanos m_longestDelay{};
    bool m_lossless = false;
    bool m_accurate = true;
};

TEST(FederationProperties, HoldInRandomSchedules)
{
    for (uint32_t seed = CountScenarios(1000); seed > 0; --seed)
    {
        EXPECT_TRUE(World(seed, false).Run()) << "seed " << seed;
    }
}

TEST(FederationProperties, FailWithoutHearsay)
{
    uint32_t seed = 1;
    while (seed < 1000 && World(seed, true).Run())
    {
        ++seed;
    }
    EXPECT_LT(seed, 1000U);
}

} // namespace

} // namespace ns3::ft
