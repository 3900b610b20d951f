// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election.h"

#include "ns3/channel.h"
#include "ns3/double.h"
#include "ns3/ft-attended-run.h"
#include "ns3/ft-beacon-wire.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-error.h"
#include "ns3/ft-result-tables.h"
#include "ns3/ft-text.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"
#include "ns3/wifi-net-device.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Election);

namespace
{

using namespace std::chrono_literals;

/** What the timing has to suit. */
struct LinkFacts
{
    std::size_t pairs = 0;
    double loss = 0;
    Nanos delay{};
    Nanos airTime{}; //!< for one beacon from each station of a channel
};

void
AddChannel(LinkFacts& facts,
           const std::vector<std::pair<uint32_t, Ptr<Port>>>& stations,
           std::size_t levels)
{
    // The rate at which WiFi broadcasts, at worst.
    constexpr uint64_t UNKNOWN_RATE = 1'000'000;
    constexpr uint32_t FRAMING = 60;
    const Ptr<NetDevice> device = stations.front().second->GetDevice();
    Beacon beacon;
    beacon.levels.resize(levels);
    beacon.heard.resize(std::min(stations.size() - 1, Beacon::MAX_HEARD));
    const uint64_t rate = GetBitRate(device);
    const double bits = 8.0 * (EncodeBeacon(beacon).size() + FRAMING) *
                        (device->IsPointToPoint() ? 1 : stations.size());
    facts.airTime = std::max(facts.airTime, Scale(1s, bits / (rate > 0 ? rate : UNKNOWN_RATE)));
    TimeValue delay;
    device->GetChannel()->GetAttributeFailSafe("Delay", delay);
    facts.delay = std::max(facts.delay, ToNanos(delay.Get()));
    facts.pairs += stations.size() * (stations.size() - 1) / 2;
    for (const auto& [node, port] : stations)
    {
        facts.loss = std::max(facts.loss, port->GetLoss() < 1 ? port->GetLoss() : 0);
    }
    if (DynamicCast<WifiNetDevice>(device))
    {
        constexpr double RADIO_LOSS = 0.2;
        facts.loss = std::max(facts.loss, RADIO_LOSS);
    }
}

} // namespace

TypeId
Election::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Election")
            .SetParent<Experiment>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Election>()
            .AddAttribute("Algorithm",
                          "guards, doubling, or printed for the guards with the paper's errors.",
                          StringValue("guards"),
                          MakeStringAccessor(&Election::m_algorithm),
                          MakeStringChecker())
            .AddAttribute("MaxNodes",
                          "The bound N that every node knows; 0 takes the number of agents.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Election::m_maxNodes),
                          MakeUintegerChecker<uint32_t>(0, ElectionRule::MAX_NODES))
            .AddAttribute(
                "ExpectedLoss",
                "Loss that the hold time must bear, if more than the ports and the faults show.",
                DoubleValue(0),
                MakeDoubleAccessor(&Election::m_expectedLoss),
                MakeDoubleChecker<double>(0, 0.999))
            .AddAttribute("RadioRange",
                          "Metres within which the monitor expects WiFi devices to be neighbours; "
                          "0 leaves that to their PHYs and their channel.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Election::m_radioRange),
                          MakeDoubleChecker<double>(0));
    return tid;
}

void
Election::DoDispose()
{
    m_monitor.reset();
    m_capture.reset();
    m_channels.clear();
    m_agents.clear();
    Experiment::DoDispose();
}

void
Election::Assemble(const std::vector<ElectionId>& ids,
                   const std::vector<std::vector<Ptr<NetDevice>>>& devices,
                   Ptr<Wan> wan)
{
    m_monitor.emplace(
        ids,
        [this] { return Effort{TrueNow(), m_sent.messages, m_sent.bytes}; },
        m_events);
    m_starting.resize(ids.size());
    m_routerUp.assign(ids.size(), true);
    m_targets.wan = wan;
    m_targets.names = NameNodes(m_vertices, ids, *m_index);
    SetLeaderFinder([this] {
        return m_monitor->FindLeader(m_agents | std::views::transform(&ElectionAgent::IsRunning) |
                                     std::ranges::to<std::vector>());
    });
    m_targets.corrupt = [this](HostId position) { m_agents[position]->Corrupt(); };
    wan->TraceConnectWithoutContext("Change", MakeCallback(&Election::OnWanChange, this));
    std::unordered_map<const Channel*, std::size_t> channelNumbers;
    for (uint32_t node = 0; node < ids.size(); ++node)
    {
        ElectionAgent& agent = *m_agents[node];
        Host& host = agent.GetHost();
        if (!m_positionOfHost.emplace(host.GetId(), node).second)
        {
            Refuse("two nodes are host ", host.GetId());
        }
        m_targets.hosts.emplace_back(&host);
        for (const auto& device : devices[node])
        {
            if (DynamicCast<WifiNetDevice>(device))
            {
                m_radios.Add(node, device);
            }
        }
        agent.Configure(ids[node], m_rule, devices[node]);
        agent.TraceConnectWithoutContext("Standing", MakeCallback(&Election::OnStanding, this));
        agent.TraceConnectWithoutContext("Upset", MakeCallback(&Election::OnUpset, this));
        agent.TraceConnectWithoutContext("Tx", MakeCallback(&Election::OnTx, this));
        host.TraceConnectWithoutContext("Pause", MakeCallback(&Election::OnPause, this));
        for (const auto& device : devices[node])
        {
            const auto number =
                channelNumbers.emplace(PeekPointer(device->GetChannel()), m_channels.size()).first;
            m_channels.resize(channelNumbers.size());
            m_channels[number->second].emplace_back(node, Port::Of(device));
        }
    }
    for (const auto& [name, given] : {std::pair("Period", &m_givenPeriod),
                                      std::pair("MinInterval", &m_givenMinInterval),
                                      std::pair("HoldTime", &m_givenHoldTime)})
    {
        TimeValue value;
        m_agents[0]->GetAttribute(name, value);
        *given = value.Get();
    }
    WatchHosts();
    // Now, since the run changes some.
    NoteAttributes(*m_agents[0]);
    ChooseTiming();
    Disturb("start");
}

void
Election::ChooseTiming()
{
    LinkFacts facts;
    for (const auto& stations : m_channels)
    {
        AddChannel(facts, stations, m_rule->GetLevels().size());
    }
    const double linkLoss = std::max({facts.loss, m_expectedLoss, m_scheduledLoss});
    const double loss = linkLoss + m_scheduledDrop * (1 - linkLoss);
    const auto givenOr = [](const Time& given, Nanos derived) {
        return given.IsZero() ? derived : ToNanos(given);
    };
    // Beacons at their fastest then fill at most half of the slowest channel.
    m_period = givenOr(m_givenPeriod, std::max<Nanos>(100ms, 10 * facts.airTime));
    const Nanos least = givenOr(m_givenMinInterval, m_period / 5);
    // One chance in 10^10 for each period that any live neighbour in the network expires.
    const double misses =
        loss > 0 ? std::ceil(std::log(1e-10 / (2.0 * facts.pairs + 1)) / std::log(loss)) : 0;
    m_safeHoldTime = Scale(m_period + m_scheduledSlowness, std::max(3.0, misses) + 0.5);
    m_holdTime = givenOr(m_givenHoldTime, m_safeHoldTime);
    if (least < 1us || least > m_period || m_holdTime <= m_period)
    {
        Refuse("the least interval (",
               FormatTime(least),
               ") must lie between 1 us and the period (",
               FormatTime(m_period),
               "), and the hold time (",
               FormatTime(m_holdTime),
               ") must be longer than the period");
    }
    m_leastInterval = least;
    m_links = facts.pairs;
    m_hop =
        facts.delay + facts.airTime + 2 * least + Scale(m_period, std::min(loss / (1 - loss), 1e3));
    for (const auto& agent : m_agents)
    {
        agent->SetAttribute("Period", TimeValue(ToTime(m_period)));
        agent->SetAttribute("MinInterval", TimeValue(ToTime(least)));
        agent->SetAttribute("HoldTime", TimeValue(ToTime(std::min<Nanos>(m_holdTime, 24h * 365))));
    }
}

void
Election::ExpectEnd(Nanos end)
{
    m_expectedEnd = end;
}

void
Election::OnPlan(const std::vector<PlannedFault>& plan)
{
    const bool isBeforeRun = Simulator::GetEventCount() == 0;
    for (const PlannedFault& fault : plan)
    {
        m_lastFaultEnd = std::max(m_lastFaultEnd, fault.GetEnd());
        // The timing must be the same when injected.csv repeats the run.
        if (isBeforeRun && !fault.isLast && fault.time <= m_expectedEnd)
        {
            double& worst = fault.action == Action::LOSS ? m_scheduledLoss : m_scheduledDrop;
            const bool loses = fault.action == Action::LOSS || fault.action == Action::DROP;
            worst = std::max(worst, loses && fault.chance < 1 ? fault.chance : 0);
            m_scheduledSlowness =
                std::max(m_scheduledSlowness, fault.action == Action::SLOW ? fault.length : 0s);
        }
    }
    if (isBeforeRun)
    {
        ChooseTiming();
    }
}

void
Election::OnFault(const PlannedFault& fault, bool ends)
{
    if (fault.action == Action::CLOCK_JUMP)
    {
        // A clock that goes back holds up beacons and their expiry for that long.
        const Nanos back = std::max(ends ? fault.length : -fault.length, 0ns);
        m_caughtUp = std::min(std::max(m_caughtUp, TrueNow()) + back, LONGEST_TIME);
    }
    if (fault.action == Action::LINK_DELAY)
    {
        m_slowestLink = std::max(m_slowestLink, fault.length);
    }
    // The agents and the WAN report the other faults themselves.
    if (GetForm(fault.action).scope == ActionForm::PAIRS || fault.action == Action::SLOW ||
        fault.action == Action::CLOCK_JUMP)
    {
        Disturb(NameCause(fault, ends, GetNames()));
    }
}

void
Election::ChangeValue(const ValueChange& change)
{
    const auto agent = At(change.place.empty() ? "a new value" : change.place, [&] {
        if (change.time < TrueNow())
        {
            Refuse("that time has passed");
        }
        return GetAgent(change.node);
    });
    m_faultTimes.push_back(change.time);
    RunAfter(ToTime(change.time - TrueNow()),
             agent->GetNode()->GetId(),
             [agent, value = change.value] { agent->SetValue(value); });
}

void
Election::DropSuspects()
{
    auto hosts = std::make_shared<std::vector<HostId>>();
    for (const auto& agent : m_agents)
    {
        hosts->push_back(agent->GetHost().GetId());
        Ptr<FailureDetector> widest;
        for (uint32_t i = 0; i < agent->GetNode()->GetNApplications(); ++i)
        {
            const auto detector = DynamicCast<FailureDetector>(agent->GetNode()->GetApplication(i));
            widest = detector && (!widest || detector->GetScope().size > widest->GetScope().size)
                         ? detector
                         : widest;
        }
        if (!widest)
        {
            Refuse("node ", agent->GetRank().GetId(), " has no FailureDetector");
        }
        agent->DropSuspects(widest, [hosts, index = m_index](ElectionId id) {
            const auto position = index->Find(id);
            return position ? std::optional((*hosts)[*position]) : std::nullopt;
        });
    }
}

void
Election::Disturb(const std::string& cause)
{
    m_monitor->OnFault(cause);
    if (!std::exchange(m_surveyDue, true))
    {
        // Once for all the faults of an instant.
        RunAfter(Time(), [this] { Survey(); });
    }
}

bool
Election::Hears(const Station& listener, const Station& speaker) const
{
    return listener.second->IsOn() && listener.second->GetLoss() < 1 &&
           !GetFaults().GetPairs().Get(speaker.first, listener.first).IsBlocked() &&
           m_radios.AreInRange(*listener.second->GetDevice(), *speaker.second->GetDevice());
}

void
Election::FollowRadios(std::optional<uint32_t> node)
{
    if (m_radios.IsEmpty() || m_surveyDue)
    {
        return;
    }
    for (const auto& [a, b, inRange] : m_radios.Update({m_radioRange, m_holdTime}, node))
    {
        if (m_agents[a]->IsRunning() && m_agents[b]->IsRunning())
        {
            m_lastRadioChange = TrueNow();
            Disturb(Concat(m_agents[a]->GetRank().GetId(),
                           inRange ? " meets " : " loses ",
                           m_agents[b]->GetRank().GetId()));
        }
    }
}

void
Election::PollRadios()
{
    FollowRadios({});
    if (std::ranges::any_of(m_agents, [](const auto& agent) { return agent->IsRunning(); }))
    {
        m_radioPoll = Simulator::Schedule(ToTime(m_leastInterval), &Election::PollRadios, this);
    }
}

void
Election::Survey()
{
    m_surveyDue = false;
    if (!m_radios.IsEmpty() && m_lastRadioChange != TrueNow())
    {
        m_radios.Update({m_radioRange, m_holdTime});
    }
    if (!m_radios.IsEmpty() && m_radioPoll.IsExpired())
    {
        m_radioPoll = Simulator::Schedule(ToTime(m_leastInterval), &Election::PollRadios, this);
    }
    std::vector<Rank> ranks;
    std::vector<bool> up;
    for (const auto& agent : m_agents)
    {
        ranks.push_back(agent->GetRank());
        up.push_back(agent->IsRunning() && !agent->GetHost().IsPaused());
    }
    std::vector<Edge> edges;
    for (const auto& stations : m_channels)
    {
        for (auto a = stations.begin(); a != stations.end(); ++a)
        {
            for (auto b = stations.begin(); b != a; ++b)
            {
                if (Hears(*a, *b) && Hears(*b, *a))
                {
                    edges.push_back({a->first, b->first});
                }
            }
        }
    }
    const auto truth =
        std::make_shared<Electorate>(std::move(ranks), std::move(up), std::move(edges));
    // The low levels of doubling are hidden state too, and take some 7 depths to come to rest.
    const Nanos hop = m_hop + m_slowestLink + GetFaults().GetLongestHoldUp();
    m_quiet = 2 * m_holdTime + std::max(m_caughtUp - TrueNow(), 0ns) +
              Scale(hop, 2 + (m_rule->GetLevels().size() > 1 ? 8.0 * truth->depth : 0));
    m_allowance = m_quiet + Scale(hop, 8.0 * (m_rule->GetLevels().back().bound + 1));
    m_monitor->SetPatience(m_quiet, m_allowance);
    m_monitor->SetTruth(truth);
}

void
Election::OnStanding(HostId host, const Standing& standing)
{
    const uint32_t node = m_positionOfHost.at(host);
    FollowRadios(node);
    m_monitor->OnOutput(node, standing, m_starting[node]);
    m_starting[node] = false;
}

void
Election::OnUpset(HostId host, const char* what)
{
    const uint32_t node = m_positionOfHost.at(host);
    const std::string_view word = what;
    m_starting[node] = word == "start";
    const bool crashed = !m_targets.hosts[node]->IsUp();
    Disturb(m_starting[node] && TrueNow() == 0s
                ? "start"
                : Concat(crashed ? "crash" : what, ' ', m_agents[node]->GetRank().GetId()));
}

void
Election::OnTx(const Packet& beacon, const NetDevice& device)
{
    if (!m_radios.IsEmpty())
    {
        // Between two polls, an agent must not act on a link that the monitor has yet to see.
        FollowRadios(m_positionOfHost.at(device.GetNode()->GetObject<Host>()->GetId()));
    }
    ++m_sent.messages;
    m_sent.bytes += beacon.GetSize();
}

void
Election::OnPause(HostId host, bool paused)
{
    Disturb(Concat(paused ? "pause " : "resume ",
                   m_agents[m_positionOfHost.at(host)]->GetRank().GetId()));
}

void
Election::OnWanChange()
{
    for (uint32_t node = 0; node < m_agents.size(); ++node)
    {
        if (const bool up = m_targets.wan->IsRouterUp(node); up != m_routerUp[node])
        {
            m_routerUp[node] = up;
            return up ? m_targets.hosts[node]->Recover() : m_targets.hosts[node]->Crash();
        }
    }
    Disturb("link change");
}

void
Election::WriteTo(const std::string& folder)
{
    Experiment::WriteTo(folder);
    m_monitor->StartTables(*GetFolder(), DescribeWan(*m_targets.wan, m_vertices));
}

void
Election::WriteTo(const std::string& folder, bool pcap)
{
    WriteTo(folder);
    if (!pcap)
    {
        return;
    }
    NetDeviceContainer devices;
    for (const Station& station : m_channels | std::views::join)
    {
        devices.Add(station.second->GetDevice());
    }
    m_capture.emplace([devices] { return TrafficMonitor::Devices{{"wan", devices}}; });
    m_capture->StartCapture(GetFolder(), m_journal);
}

AttributesInForce
Election::GetAttributesInForce() const
{
    AttributesInForce inForce = Experiment::GetAttributesInForce();
    for (const std::string name : {"ns3::ft::ElectionAgent::Period",
                                   "ns3::ft::ElectionAgent::MinInterval",
                                   "ns3::ft::ElectionAgent::HoldTime"})
    {
        inForce.values[name] = ReadAttribute(*m_agents[0], name).value_or("");
    }
    AddAttributes(inForce.values, *this);
    inForce.values["ns3::ft::Election::MaxNodes"] =
        Concat(ChooseMaxNodes(m_maxNodes, m_agents.size()));
    if (m_radios.IsEmpty())
    {
        inForce.Drop("ns3::ft::Election::RadioRange", {"this network has no radios"});
    }
    return inForce;
}

int64_t
Election::AssignStreams(int64_t stream)
{
    int64_t next = stream + m_targets.wan->AssignStreams(stream);
    for (const auto& agent : m_agents)
    {
        next += agent->AssignStream(next);
    }
    return next - stream;
}

ElectionReport
Election::Run(const Time& duration)
{
    if (duration.IsZero())
    {
        Refuse("the duration must be more than 0, and at most 20 years");
    }
    Simulate(duration);
    return Finish();
}

ElectionReport
Election::Run()
{
    Nanos step = std::max(m_period, m_lastFaultEnd - TrueNow() + m_period);
    for (const Nanos time : m_faultTimes)
    {
        step = std::max(step, time - TrueNow() + m_period);
    }
    Simulate(ToTime(std::min(step, LONGEST_TIME)));
    const auto keepsMoving = [this, lastFault = TrueNow()] {
        return m_lastRadioChange != NEVER && m_lastRadioChange - lastFault > m_allowance;
    };
    // One quiet time shows that it has stabilized, and a second that it stays so.
    while (m_complete && !keepsMoving() && m_monitor->GetTimeRight() <= 2 * m_quiet &&
           (m_monitor->GetTimeRight() >= 0s || !m_monitor->IsOverdue()))
    {
        Simulator::Stop(ToTime(m_period));
        Attendant::RunSimulator();
        m_complete = Attendant::CarryOn(
            [] { return FormatTime(TrueNow()) + " simulated; it runs until it is stable"; });
    }
    return Finish();
}

ElectionReport
Election::Finish()
{
    if (!m_monitor)
    {
        Refuse("finish the election before Simulator::Destroy");
    }
    if (m_surveyDue)
    {
        Survey();
    }
    ElectionReport report;
    Describe(report);
    report.links = m_links;
    report.algorithm = Lower(m_algorithm);
    report.period = m_period;
    report.holdTime = m_holdTime;
    m_monitor->Judge(report);
    for (Property& property : report.properties)
    {
        if (property.verdict == Verdict::FAILED && m_holdTime < m_safeHoldTime)
        {
            property.brokenAssumption =
                Concat("live neighbours expire; this network needs a hold time of ",
                       FormatTime(m_safeHoldTime));
        }
        for (const Action action : {Action::DROP, Action::SLOW, Action::LOSS})
        {
            const PlannedFault* fault = GetFaults().FindFirst(action);
            if (property.verdict == Verdict::FAILED && fault != nullptr && fault->isLast)
            {
                property.brokenAssumption =
                    "the hold time suits the faults that were known before the run, but " +
                    GetFaults().DescribeFirst(action);
            }
        }
    }
    RunCheckers(report);
    if (const ResultFolder* folder = GetFolder())
    {
        if (m_capture)
        {
            m_capture->StopCapture();
        }
        m_monitor->FinishTables(*folder, report);
        Commit(report.ToJson());
    }
    return report;
}

Ptr<ElectionAgent>
Election::GetAgent(ElectionId id) const
{
    return m_agents.at(m_index->Get(id));
}

const std::vector<Ptr<ElectionAgent>>&
Election::GetAgents() const
{
    return m_agents;
}

} // namespace ns3::ft
