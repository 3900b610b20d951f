// SPDX-License-Identifier: GPL-2.0-only

#include "ft-random-scenario.h"
#include "ft-test-support.h"

#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-mistake-script.h"

#include <iostream>
#include <numeric>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Every incarnation's decisions, taken from the trace sources and judged without the monitor. */
class DecisionRecord
{
  public:
    explicit DecisionRecord(const ConsensusGroup& group)
        : m_group(group)
    {
        for (const HostId host : group.GetHosts())
        {
            group.GetApplication(host)->TraceConnectWithoutContext(
                "Decide",
                MakeCallback(&DecisionRecord::OnDecide, this));
        }
    }

    /** Whether no two decisions differ, and no incarnation has left out an instance. */
    bool IsConsistent() const
    {
        return m_consistent;
    }

    bool HaveAllLiveHostsDecided(uint64_t instances) const
    {
        for (const HostId host : m_group.GetHosts())
        {
            const Host& life = m_group.GetApplication(host)->GetHost();
            const auto next = m_next.find({host, life.GetIncarnation()});
            if (life.IsUp() && (next == m_next.end() || next->second != instances))
            {
                return false;
            }
        }
        return true;
    }

  private:
    void OnDecide(HostId host, const Decision& decision)
    {
        const Incarnation incarnation = m_group.GetApplication(host)->GetHost().GetIncarnation();
        uint64_t& next =
            m_next.try_emplace({host, incarnation}, incarnation == 0 ? 0 : decision.instance)
                .first->second;
        const std::string& first =
            m_values.emplace(decision.instance, decision.value).first->second;
        m_consistent = m_consistent && decision.instance == next && first == decision.value;
        next = decision.instance + 1;
    }

    const ConsensusGroup& m_group;
    std::map<std::pair<HostId, Incarnation>, uint64_t> m_next;
    std::map<uint64_t, std::string> m_values;
    bool m_consistent = true;
};

/**
 * Short lives, domains that restart whole, and partitions that heal, while instances go on.
 *
 * In three of four scenarios some hosts never crash: a majority for Chandra-Toueg, else one. These
 * meet the assumptions by construction. In the rest any host may crash, so that laggards depend on
 * hosts that have restarted, and the group may lose its voters.
 */
class RestartScenario
{
  public:
    explicit RestartScenario(uint32_t seed)
        : keepsVoters(seed / 4 % 4 != 0),
          needsMajority(seed % 4 < 2),
          m_dice(seed),
          m_consensus(needsMajority   ? "chandra-toueg"
                      : seed % 4 == 2 ? "rotating"
                                      : "quorum"),
          m_graph(
              LoadTopology(Concat(m_dice.Pick({"line:", "ring:", "star:"}), 2 + m_dice.Below(3))))
    {
        RngSeedManager::SetRun(seed);
        if (seed % 4 == 1)
        {
            m_consensus.SetAlgorithm("Waits", BooleanValue(false));
        }
        for (std::size_t domain = 0; domain < m_graph.GetVertices().size(); ++domain)
        {
            m_sizes.push_back(1 + m_dice.Below(3));
            m_domains.insert(m_domains.end(), m_sizes.back(), domain);
        }
        m_up.assign(m_domains.size(), true);
        m_spared.assign(m_domains.size(), false);
        for (std::size_t left = !keepsVoters    ? 0
                                : needsMajority ? m_up.size() / 2 + 1
                                                : 1;
             left > 0;)
        {
            const uint32_t host = m_dice.Below(m_up.size());
            left -= m_spared[host] ? 0 : 1;
            m_spared[host] = true;
        }
        DrawSettings();
        for (uint32_t steps = 2 + m_dice.Below(14); steps > 0; --steps)
        {
            m_now += m_dice.Within(MilliSeconds(m_dice.Pick({1, 30, 300, 1000})));
            DrawFault();
        }
        for (uint32_t domain = 0; domain < m_sizes.size(); ++domain)
        {
            m_faults.Heal(m_now + m_dice.Within(Seconds(1)), domain);
            ReviveOneOf(domain);
        }
        AddPassingFaults(m_faults, seed, m_graph, m_up.size(), m_now);
        // A few instances after the faults, or many all through them.
        const uint32_t instances = m_dice.Pick({1, 2, 10, 40, 40});
        workload = {m_dice.Within(m_now * (instances < 10 ? 1.2 : 0.2)),
                    instances,
                    m_dice.OneIn(4) ? Time() : m_now / instances};
    }

    /** Builds the federation, with its group. */
    std::pair<Ptr<Federation>, Ptr<ConsensusGroup>> Build() const
    {
        const auto federation = m_helper.Install(m_networks.Build(m_graph, m_sizes));
        federation->AssignStreams(0);
        federation->Inject(m_faults);
        const auto group = m_consensus.Install(federation);
        group->Propose(workload);
        return {federation, group};
    }

    /** A time by which every fault is over. */
    Time GetCalm() const
    {
        return m_now + Seconds(4);
    }

    const bool keepsVoters;
    const bool needsMajority;
    Workload workload;

  private:
    void DrawSettings()
    {
        m_consensus.Set("Adaptive", BooleanValue(m_dice.OneIn(3)));
        m_networks.Set("Channel", StringValue(m_dice.Pick({"bus", "bus", "csma", "csma,tdma"})));
        m_networks.Set("WanDelay", TimeValue(MilliSeconds(m_dice.Pick({1, 5, 40}))));
        m_networks.SetWan("Loss", DoubleValue(m_dice.Pick({0.0, 0.0, 0.1, 0.3})));
        m_networks.SetWan("Jitter", TimeValue(MilliSeconds(m_dice.Pick({0, 0, 20, 400}))));
        const uint32_t detector = m_dice.Below(8);
        if (detector == 0)
        {
            m_helper.SetDetectorType("synthetic");
            m_helper.SetDetector("Exponential", BooleanValue(true));
        }
        else if (detector == 1 && needsMajority)
        {
            m_helper.SetDetectorType(m_dice.Pick({"timeout", "swim"}));
        }
        else
        {
            m_helper.SetDetector("Partitionable", BooleanValue(detector == 2 && needsMajority));
            m_helper.SetDetector("Levels", UintegerValue(m_dice.Pick({2, 2, 3})));
            m_helper.SetDetector("Replicas", UintegerValue(1 + m_dice.Below(3)));
        }
    }

    /** From 1 ms up, mostly shorter than a heartbeat's period. */
    void LetALifePass()
    {
        m_now += MilliSeconds(1) + m_dice.Within(MilliSeconds(m_dice.Pick({0, 3, 30, 30, 300})));
    }

    void SetUp(uint32_t host, bool up)
    {
        if (!m_spared[host] && m_up[host] != up)
        {
            up ? m_faults.Recover(m_now, host) : m_faults.Crash(m_now, host);
            m_up[host] = up;
        }
    }

    std::vector<uint32_t> GetHosts(uint32_t domain) const
    {
        std::vector<uint32_t> hosts(m_sizes[domain]);
        std::iota(hosts.begin(),
                  hosts.end(),
                  std::find(m_domains.begin(), m_domains.end(), domain) - m_domains.begin());
        return hosts;
    }

    void ReviveOneOf(uint32_t domain)
    {
        const std::vector<uint32_t> hosts = GetHosts(domain);
        if (std::none_of(hosts.begin(), hosts.end(), [this](uint32_t host) { return m_up[host]; }))
        {
            SetUp(hosts[m_dice.Below(hosts.size())], true);
        }
    }

    void DrawFault()
    {
        const uint32_t host = m_dice.Below(m_up.size());
        const uint32_t kind = m_dice.Below(8);
        if (kind < 2)
        {
            m_faults.Partition(m_now, m_domains[host]);
            m_faults.Heal(m_now + m_dice.Within(Seconds(3)), m_domains[host]);
            // A host that restarts meanwhile knows only the later of the decisions that were
            // missed.
            for (uint32_t restarts = m_dice.Below(4); restarts > 0; --restarts)
            {
                const uint32_t other = m_dice.Below(m_up.size());
                m_now += m_dice.Within(MilliSeconds(600));
                SetUp(other, false);
                LetALifePass();
                SetUp(other, true);
            }
        }
        else if (kind == 2)
        {
            for (const uint32_t each : GetHosts(m_domains[host]))
            {
                SetUp(each, false);
            }
            LetALifePass();
            ReviveOneOf(m_domains[host]);
        }
        else
        {
            // An odd number of changes leaves a host down that was up, and the reverse.
            for (uint32_t changes = m_dice.Pick({1, 2, 2, 2, 3, 3, 4, 5}); changes > 0; --changes)
            {
                SetUp(host, !m_up[host]);
                LetALifePass();
            }
        }
    }

    Dice m_dice;
    ConsensusHelper m_consensus;
    Graph m_graph;
    NetworkHelper m_networks;
    FederationHelper m_helper;
    FaultSchedule m_faults;
    std::vector<uint32_t> m_sizes;
    std::vector<uint32_t> m_domains; //!< by host, as are the next two
    std::vector<bool> m_up;
    std::vector<bool> m_spared;
    Time m_now;
};

void
EveryLiveHostDecidesWithoutGaps(SimulationCase& test)
{
    const uint32_t scenarios = CountScenarios(240);
    uint32_t lost = 0;
    uint64_t crashes = 0;
    for (uint32_t seed = 1; seed <= scenarios; ++seed)
    {
        const RestartScenario scenario(seed);
        const auto [federation, group] = scenario.Build();
        const DecisionRecord record(*group);
        const auto isOpen = [](const Report& report) {
            return report.GetVerdict() == Verdict::UNDECIDED ||
                   report.GetProperty("termination").verdict == Verdict::UNDECIDED;
        };
        Report report = federation->Run(scenario.GetCalm());
        while (isOpen(report) && Simulator::Now() < Minutes(20))
        {
            report = federation->Run(Seconds(2));
        }

        uint32_t voters = 0;
        for (const HostId host : group->GetHosts())
        {
            voters += group->GetApplication(host)->IsVoter() ? 1 : 0;
        }
        const Property& termination = report.GetProperty("termination");
        const bool decided = record.HaveAllLiveHostsDecided(scenario.workload.instances);
        const bool lostVoters =
            !scenario.keepsVoters &&
            voters <= (scenario.needsMajority ? group->GetHosts().size / 2 : 0) &&
            termination.brokenAssumption.find("hosts stays up") != std::string::npos;
        FT_CHECK(test,
                 record.IsConsistent() && decided == (termination.verdict == Verdict::HELD) &&
                     (decided ? report.GetVerdict() == Verdict::HELD : lostVoters),
                 "seed ",
                 seed,
                 '\n',
                 report);
        lost += decided ? 0 : 1;
        crashes += report.crashes.size();
        Simulator::Destroy();
    }
    std::cout << scenarios << " scenarios with " << crashes << " crashes, of which " << lost
              << " lost their voters\n";
}

Ptr<Federation>
Build(const std::string& topology, uint32_t hosts, const std::string& detector = "hierarchical")
{
    FederationHelper helper;
    helper.SetDetectorType(detector);
    const auto federation = helper.Install(NetworkHelper().Build(LoadTopology(topology), hosts));
    federation->AssignStreams(0);
    return federation;
}

void
LaggardLearnsFromHostsThatHaveAllRestarted(SimulationCase& test)
{
    const auto federation = Build("ring:5", 1);
    FaultSchedule faults;
    faults.Partition(Seconds(1.25), 4).Heal(Seconds(9), 4);
    for (const uint32_t host : {0, 1, 2, 3})
    {
        faults.Crash(Seconds(3 + host), host).Recover(Seconds(3.1 + host), host);
    }
    federation->Inject(faults);
    const auto group = ConsensusHelper().Install(federation);
    const DecisionRecord record(*group);
    group->Propose({Seconds(1), 100, MilliSeconds(100)});
    const Report report = federation->Run(Seconds(15));
    FT_CHECK(test, record.IsConsistent() && record.HaveAllLiveHostsDecided(100), report);
    for (const HostId host : group->GetHosts())
    {
        FT_CHECK(test, group->GetApplication(host)->CountKeptDecisions() <= 3, "host ", host);
    }
}

void
BlamesTheBacklogOnlyWhenItOverflowed(SimulationCase& test)
{
    for (const uint32_t backlog : {16, 4096})
    {
        const auto federation = Build("ring:3", 1, "synthetic");
        ScriptMistake(*federation, {HostId(0), HostId(2), 1s, 5s});
        ScriptMistake(*federation, {HostId(1), HostId(2), 1s, 5s});
        federation->Inject(FaultSchedule().Partition(Seconds(1), 2).Heal(Seconds(6), 2));
        ConsensusHelper helper;
        helper.Set("Backlog", UintegerValue(backlog));
        const auto group = helper.Install(federation);
        const DecisionRecord record(*group);
        group->Propose({Seconds(0.5), 100, MilliSeconds(50)});
        const Property termination = federation->Run(Seconds(20)).GetProperty("termination");
        const bool overflows = backlog == 16;
        FT_CHECK(test, record.HaveAllLiveHostsDecided(100) && record.IsConsistent() != overflows);
        FT_CHECK(test, (termination.verdict == Verdict::FAILED) == overflows, termination);
        FT_CHECK(test,
                 (termination.brokenAssumption.find("Backlog") != std::string::npos) == overflows,
                 termination);
        Simulator::Destroy();
    }
}

void
ALifeBetweenTwoHeartbeatsDoesNotStallADomain(SimulationCase& test)
{
    for (const char* channel : {"csma", "tdma"})
    {
        Config::SetDefault("ns3::ft::FederatedNetwork::Channel", StringValue(channel));
        const auto federation = Build("line:1", 3);
        federation->Inject(
            FaultSchedule().Crash(Seconds(1.5), 0).Recover(Seconds(2), 0).Crash(Seconds(2.001), 0));
        const auto group = ConsensusHelper("rotating").Install(federation, 0);
        group->Propose({Seconds(2.5)});
        const Report report = federation->Run(Seconds(5));
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
        Simulator::Destroy();
    }
}

const SimulationSuite g_suite(
    "ft-restarts",
    {{"every live host decides, without gaps", EveryLiveHostDecidesWithoutGaps},
     {"a laggard learns from hosts that have all restarted",
      LaggardLearnsFromHostsThatHaveAllRestarted},
     {"blames the backlog only when it overflowed", BlamesTheBacklogOnlyWhenItOverflowed},
     {"a life between two heartbeats does not stall a domain",
      ALifeBetweenTwoHeartbeatsDoesNotStallADomain}});

} // namespace

} // namespace ns3::ft
