// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RANDOM_SCENARIO_H
#define FT_RANDOM_SCENARIO_H

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/ft-error.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-topology.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>

#include <set>

namespace ns3::ft
{

/** Seeded draws for tests, the same with every standard library. */
class Dice
{
  public:
    explicit Dice(uint32_t seed)
        : m_engine(seed)
    {
    }

    double Share()
    {
        return boost::random::uniform_01<double>()(m_engine);
    }

    uint32_t Below(std::size_t end)
    {
        return static_cast<uint32_t>(Share() * static_cast<double>(end));
    }

    bool OneIn(uint32_t cases)
    {
        return Below(cases) == 0;
    }

    Time Within(const Time& longest)
    {
        return ToTime(Scale(ToNanos(longest), Share()));
    }

    template <typename Value>
    Value Pick(std::initializer_list<Value> values)
    {
        return values.begin()[Below(values.size())];
    }

  private:
    boost::random::mt19937 m_engine;
};

/** Adds faults of messages and of timing that crash nobody, and are over within a second. */
inline void
AddPassingFaults(FaultSchedule& faults,
                 uint32_t seed,
                 const Graph& graph,
                 uint32_t hosts,
                 const Time& latest)
{
    Dice dice(~seed);
    for (uint32_t left = dice.Below(6); left > 0; --left)
    {
        const Time at = dice.Within(latest);
        const uint32_t first = dice.Below(hosts);
        const std::string some = Concat(first, '-', first + dice.Below(hosts - first));
        const Time delay = dice.Within(MilliSeconds(dice.Pick({5, 300})));
        const Edge& link = graph.GetEdges()[dice.Below(graph.GetEdges().size())];
        switch (dice.Below(hosts < 4 ? 8 : 9))
        {
        case 0:
            faults.Cut(at, some);
            break;
        case 1:
            faults.CutOneWay(at, some);
            break;
        case 2:
            faults.Delay(at, some, "", delay);
            break;
        case 3:
            faults.Drop(at, some, "", dice.Share() / 2);
            break;
        case 4:
            faults.Duplicate(at, some, "all", dice.Share());
            break;
        case 5:
            faults.Slow(at, some, delay);
            break;
        case 6:
            faults.LinkDelay(at, link.a, link.b, delay);
            break;
        case 7:
            faults.Add({ToNanos(at), Action::FLAPPING, 0, 1, std::chrono::milliseconds(70)});
            break;
        default:
            faults.Recipe(at,
                          dice.Pick({Action::HALVES,
                                     Action::ISOLATE_ONE,
                                     Action::BRIDGE,
                                     Action::MAJORITIES_RING}));
        }
        faults.For(MilliSeconds(1) + dice.Within(MilliSeconds(999)));
    }
}

/** A hostile scenario within the detector's assumptions: at its end each domain has a host. */
class RandomScenario
{
  public:
    /** If partitionable, some domains die whole at the end. */
    explicit RandomScenario(uint32_t seed, bool partitionable = false)
        : m_dice(seed),
          m_graph(LoadTopology(DrawTopology(seed)))
    {
        RngSeedManager::SetRun(seed);
        for (std::size_t domain = 0; domain < m_graph.GetVertices().size(); ++domain)
        {
            m_firstHosts.push_back(m_up.size());
            m_sizes.push_back(m_dice.OneIn(8) ? 1 + m_dice.Below(20) : 2 + m_dice.Below(6));
            m_up.resize(m_up.size() + m_sizes.back(), true);
        }
        DrawSettings();
        for (uint32_t steps = 5 + m_dice.Below(40); steps > 0; --steps)
        {
            m_now += m_dice.Within(m_period * m_dice.Pick({0, 1, 1, 2, 10}));
            DrawFault();
        }
        helper.SetDetector("Partitionable", BooleanValue(partitionable));
        for (uint32_t domain = 0; partitionable && domain < m_sizes.size(); ++domain)
        {
            for (const uint32_t host :
                 m_dice.OneIn(4) ? GetHosts(domain, true) : std::vector<uint32_t>())
            {
                Crash(host);
            }
        }
        for (const auto& repair : m_repairs)
        {
            faults.Add({ToNanos(m_now + m_period), repair.action, repair.target, repair.peer});
        }
        AddPassingFaults(faults, seed, m_graph, m_up.size(), m_now);
    }

    Ptr<Federation> Build() const
    {
        const auto federation = helper.Install(networks.Build(m_graph, m_sizes));
        federation->AssignStreams(0);
        federation->Inject(faults);
        return federation;
    }

    /** Runs past the last fault, and on until nothing is undecided or three minutes have gone. */
    Report Run(Federation& federation) const
    {
        Simulator::Stop(m_now + Seconds(2));
        Simulator::Run();
        while (federation.GetReport().GetVerdict() == Verdict::UNDECIDED &&
               Simulator::Now() < m_now + Minutes(3))
        {
            Simulator::Stop(Seconds(1));
            Simulator::Run();
        }
        return federation.Finish();
    }

    NetworkHelper networks;
    FederationHelper helper;
    FaultSchedule faults;

  private:
    std::string DrawTopology(uint32_t seed)
    {
        const std::string kind = m_dice.Pick({"line", "ring", "star", "tree", "random"});
        return Concat(kind,
                      ':',
                      2 + m_dice.Below(m_dice.Pick({6, 6, 14})),
                      kind == "random" ? Concat(':', seed) : "");
    }

    void DrawSettings()
    {
        m_period = MilliSeconds(m_dice.Pick({100, 100, 100, 20, 250}));
        helper.SetDomainDetector("Period", TimeValue(m_period));
        const double drift = m_dice.Pick({0.0, 1e-4, 1e-4, 1e-2});
        helper.SetDomainDetector("MaxDrift", DoubleValue(drift));
        // A radio's slots have no room for the wildest clocks or the shortest period.
        if (drift <= 1e-4 && m_period >= MilliSeconds(100))
        {
            networks.Set("Channel",
                         StringValue(m_dice.Pick({"csma", "csma", "tdma", "csma,tdma"})));
        }
        helper.SetDomainDetector("MaxLostFrames", UintegerValue(m_dice.Pick({0, 0, 0, 2})));
        helper.SetDetector("Levels", UintegerValue(m_dice.Pick({2, 2, 3, 4})));
        helper.SetDetector("Replicas", UintegerValue(1 + m_dice.Below(4)));
        networks.Set("WanDelay", TimeValue(MilliSeconds(m_dice.Pick({1, 5, 5, 150}))));
        networks.SetWan("Loss", DoubleValue(m_dice.Pick({0.0, 0.1, 0.3, 0.3})));
        networks.SetWan("Jitter", TimeValue(MilliSeconds(m_dice.Pick({0, 0, 50, 2000}))));
        networks.SetCrossTraffic("Load", DoubleValue(m_dice.Pick({0.0, 0.0, 0.0, 0.5, 1.0})));
    }

    std::vector<uint32_t> GetHosts(uint32_t domain, bool up) const
    {
        std::vector<uint32_t> hosts;
        for (uint32_t rank = 0; rank < m_sizes[domain]; ++rank)
        {
            if (m_up[m_firstHosts[domain] + rank] == up)
            {
                hosts.push_back(m_firstHosts[domain] + rank);
            }
        }
        return hosts;
    }

    void Crash(uint32_t host)
    {
        faults.Crash(m_now, host);
        m_up[host] = false;
    }

    void Recover(uint32_t host)
    {
        faults.Recover(m_now, host);
        m_up[host] = true;
    }

    void DrawFault()
    {
        const uint32_t domain = m_dice.Below(m_sizes.size());
        const auto live = GetHosts(domain, true);
        const auto dead = GetHosts(domain, false);
        const uint32_t host = live[m_dice.OneIn(2) ? 0 : m_dice.Below(live.size())];
        const uint32_t kind = m_dice.Below(10);
        if (kind < 2 && !dead.empty())
        {
            Recover(dead[m_dice.Below(dead.size())]);
        }
        else if (kind == 2)
        {
            // The active replicas of all domains at once, and perhaps their successors.
            for (uint32_t each = 0; each < m_sizes.size(); ++each)
            {
                const auto hosts = GetHosts(each, true);
                std::for_each_n(hosts.begin(),
                                std::min<std::size_t>(hosts.size() - 1, 1 + m_dice.Below(4)),
                                [this](uint32_t replica) { Crash(replica); });
            }
        }
        else if (kind == 3 && !dead.empty())
        {
            // The domain keeps a host, but not one that remembers anything.
            Recover(dead[m_dice.Below(dead.size())]);
            m_now += m_dice.Within(m_period / 10);
            std::for_each(live.begin(), live.end(), [this](uint32_t old) { Crash(old); });
        }
        else if (kind < 6)
        {
            Crash(host);
            m_now += m_dice.Within(m_period * m_dice.Pick({0, 1, 1, 2}));
            Recover(host);
        }
        else if (kind == 6)
        {
            DrawWanFault(domain);
        }
        else if (live.size() > 1)
        {
            DrawHostFault(host);
        }
    }

    void DrawHostFault(uint32_t host)
    {
        const uint32_t kind = m_dice.Below(4);
        if (kind == 0)
        {
            const Time length = m_dice.Within(m_period / 10);
            faults.Pause(m_now, host, length);
            m_now += length + NanoSeconds(1);
        }
        else if (kind == 1)
        {
            faults.Pause(m_now, host, m_period * 3);
            m_now += m_period / 5;
            m_up[host] = false;
        }
        else if (kind == 2)
        {
            faults.CrashDevice(m_now, host);
            m_up[host] = false;
        }
        else
        {
            Crash(host);
        }
    }

    void DrawWanFault(uint32_t domain)
    {
        const Edge& link = m_graph.GetEdges()[m_dice.Below(m_graph.GetEdges().size())];
        const auto [fault, repair] =
            m_dice.Pick({std::pair(Action::LINK_DOWN, Action::LINK_UP),
                         std::pair(Action::ROUTER_CRASH, Action::ROUTER_RECOVER),
                         std::pair(Action::PARTITION, Action::HEAL)});
        const uint32_t target = fault == Action::LINK_DOWN ? link.a : domain;
        faults.Add({ToNanos(m_now), fault, target, link.b});
        m_repairs.push_back({{}, repair, target, link.b});
        if (m_dice.OneIn(2))
        {
            faults.Add({ToNanos(m_now + m_dice.Within(m_period)), repair, target, link.b});
        }
    }

    Dice m_dice;
    Graph m_graph;
    std::vector<uint32_t> m_sizes;
    std::vector<uint32_t> m_firstHosts;
    std::vector<bool> m_up;
    std::vector<Fault> m_repairs;
    Time m_period;
    Time m_now;
};

} // namespace ns3::ft

#endif // FT_RANDOM_SCENARIO_H
