// SPDX-License-Identifier: GPL-2.0-only

#include "ft-trial-runner.h"

#include "ns3/double.h"
#include "ns3/ft-attended-run.h"
#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/rng-seed-manager.h"

#include <algorithm>
#include <cstring>
#include <iostream>
#include <ranges>

namespace ns3::ft
{

namespace
{

/** Far past the streams of any federation. */
constexpr int64_t TRIAL_STREAM = int64_t{1} << 40;

TimeSum
Sum(const Statistics& times)
{
    return {times.count, ToTime(times.mean).GetSeconds() * times.count};
}

void
TakeQos(Trial& trial, const Qos& local, const Qos& remote, const std::vector<CrashOutcome>& crashes)
{
    trial.localDetection = Sum(local.detectionTime);
    trial.detection = trial.localDetection + Sum(remote.detectionTime);
    trial.revealed = Sum(local.revealedByRestart) + Sum(remote.revealedByRestart);
    trial.mistakeDuration = Sum(local.mistakeDuration) + Sum(remote.mistakeDuration);
    trial.mistakes = {local.mistakeRecurrence.count + remote.mistakeRecurrence.count,
                      local.mistakeRecurrence.secondsAtRisk +
                          remote.mistakeRecurrence.secondsAtRisk};
    trial.undetected =
        std::ranges::fold_left(crashes | std::views::transform(&CrashOutcome::unaware),
                               uint64_t{0},
                               std::plus());
}

ByteRates
GetByteRates(const Report& from, const Report& to)
{
    ByteRates rates{};
    for (std::size_t i = 0; i < rates.size(); ++i)
    {
        const uint64_t before = from.traffic.empty() ? 0 : from.traffic.at(i).bytes;
        rates[i] =
            (to.traffic.at(i).bytes - before) / ToTime(to.duration - from.duration).GetSeconds();
    }
    return rates;
}

void
TellFailures(const Report& report)
{
    for (const Property& property : report.properties)
    {
        if (property.promised && property.verdict == Verdict::FAILED)
        {
            Sweep::Tell(Concat(property.name,
                               '\0',
                               Concat(report.detector, ", run ", report.run, ": "),
                               property.witness,
                               '\0',
                               property.brokenAssumption));
        }
    }
}

} // namespace

TrialRunner::TrialRunner(const Scenario& scenario,
                         const RandomFaults& faults,
                         Roster roster,
                         uint32_t jobs)
    : Sweep(jobs),
      m_scenario(scenario),
      m_faults(faults),
      m_roster(std::move(roster)),
      m_duration(ToNanos(scenario.GetDuration()))
{
}

/** Gives equal forms to orders that would make equal trials. */
Order
TrialRunner::Simplify(Order order)
{
    const auto rival = DynamicCast<HeartbeatRival>(order.contender.MakeRival());
    if (order.kind == Order::Kind::PROBE && !(rival && rival->HasPools()))
    {
        order.kind = Order::Kind::MEASURE;
    }
    if (rival && (order.kind == Order::Kind::REST || order.kind == Order::Kind::RECORD))
    {
        // The heartbeats are the same whatever the estimator.
        std::erase_if(order.contender.attributes, [](const auto& attribute) {
            TypeId::AttributeInformation found;
            return !HeartbeatRival::GetTypeId().LookupAttributeByName(attribute.first, &found);
        });
        order.contender.type = "timeout";
        order.contender.attributes["Period"] = FormatTimeExactly(rival->GetPeriod());
        // In pools a mistake would be news, which is traffic.
        order.contender.attributes["Timeout"] = FormatTimeExactly(LONGEST_TIME);
    }
    return order;
}

/** The recording that a simplified order replays. With pools, what is sent depends on opinions. */
std::optional<Order>
TrialRunner::FindSource(const Order& order)
{
    const auto rival = DynamicCast<HeartbeatRival>(order.contender.MakeRival());
    if (!rival || order.kind != (rival->HasPools() ? Order::Kind::PROBE : Order::Kind::MEASURE))
    {
        return std::nullopt;
    }
    return Simplify({Order::Kind::RECORD, order.contender, order.firstSeed, order.seeds});
}

TrialRunner::Key
TrialRunner::GetKey(const Order& order, uint32_t seed)
{
    return {order.kind, order.contender.type, order.contender.attributes, order.firstSeed + seed};
}

bool
TrialRunner::Fulfil(const std::vector<Order>& orders)
{
    std::vector<Order> simulations;
    std::vector<Order> replays;
    m_sources.clear();
    for (const Order& order : orders | std::views::transform(Simplify))
    {
        const std::optional<Order> source = FindSource(order);
        simulations.push_back(source.value_or(order));
        if (source)
        {
            m_sources.push_back(*source);
            replays.push_back(order);
        }
    }
    return RunAll(std::move(simulations)) && RunAll(std::move(replays));
}

bool
TrialRunner::RunAll(std::vector<Order> orders)
{
    m_orders = std::move(orders);
    return m_orders.empty() ||
           Run(m_orders.size(), std::ranges::max(m_orders, {}, &Order::seeds).seeds);
}

bool
TrialRunner::IsRefused(const Order& order) const
{
    return !m_products.at(GetKey(Simplify(order), 0)).refusal.empty();
}

std::vector<Trial>
TrialRunner::GetTrials(const Order& order) const
{
    const Order simple = Simplify(order);
    std::vector<Trial> trials;
    trials.reserve(order.seeds);
    for (uint32_t seed = 0; seed < order.seeds; ++seed)
    {
        const Product& product = m_products.at(GetKey(simple, seed));
        if (!product.refusal.empty())
        {
            Refuse(product.refusal);
        }
        trials.push_back(product.trial);
    }
    return trials;
}

std::vector<Property>
TrialRunner::GetFailures(const Order& order) const
{
    const Order simple = Simplify(order);
    std::vector<Property> failures;
    for (uint32_t seed = 0; seed < order.seeds; ++seed)
    {
        failures.append_range(m_products.at(GetKey(simple, seed)).failures);
    }
    return failures;
}

bool
TrialRunner::Prepare(Cell cell)
{
    const Order& order = m_orders[cell.point];
    return cell.seed < order.seeds && m_products.try_emplace(GetKey(order, cell.seed)).second;
}

std::string
TrialRunner::Hear(Cell cell, const std::string& message)
{
    const auto parts =
        message | std::views::split('\0') | std::ranges::to<std::vector<std::string>>();
    m_products.at(GetKey(m_orders[cell.point], cell.seed))
        .failures.push_back({parts.at(0), Verdict::FAILED, parts.at(1), parts.at(2)});
    return "";
}

void
TrialRunner::Finish(Cell cell, const Ending& ending)
{
    const Order& order = m_orders[cell.point];
    Product& product = m_products.at(GetKey(order, cell.seed));
    if (ending.fate != Fate::ANSWERED)
    {
        const uint64_t run = RngSeedManager::GetRun() + order.firstSeed + cell.seed;
        product.refusal = Concat(order.contender.type, ", run ", run, ": ", ending.text);
        if (ending.fate == Fate::DIED || order.kind == Order::Kind::RECORD)
        {
            Refuse(product.refusal);
        }
        return;
    }
    std::cerr << ending.output;
    std::memcpy(&product.trial, ending.text.data(), sizeof(Trial));
    product.recording = ending.text.substr(sizeof(Trial));
    if (order.kind == Order::Kind::RECORD)
    {
        LimitRecordings();
    }
}

/** Once the recordings are too many, it keeps only those that the present orders need. */
void
TrialRunner::LimitRecordings()
{
    const auto fit = [this] {
        std::size_t bytes = 0;
        for (const Product& product : m_products | std::views::values)
        {
            bytes += product.recording.size();
        }
        return bytes <= RunRecording::MAX_EVENTS * RunRecording::EVENT_BYTES;
    };
    if (fit())
    {
        return;
    }
    std::erase_if(m_products, [this](const auto& item) {
        const auto needs = [&](const Order& source) {
            const uint32_t seed = std::get<uint32_t>(item.first) - source.firstSeed;
            return seed < source.seeds && GetKey(source, seed) == item.first;
        };
        return !item.second.recording.empty() && std::ranges::none_of(m_sources, needs);
    });
    if (!fit())
    {
        Refuse("--seeds: together they are past the limit of ",
               RunRecording::MAX_EVENTS,
               " recorded heartbeats");
    }
}

std::string
TrialRunner::Work(Cell cell)
{
    static_assert(std::is_trivially_copyable_v<Trial>);
    const auto toBytes = [](const Trial& trial) {
        return std::string(reinterpret_cast<const char*>(&trial), sizeof trial);
    };
    const Order& order = m_orders[cell.point];
    if (const std::optional<Order> source = FindSource(order))
    {
        if (const Product& run = m_products.at(GetKey(*source, cell.seed)); !run.recording.empty())
        {
            return toBytes(Replay(order, run));
        }
    }

    RngSeedManager::SetRun(RngSeedManager::GetRun() + order.firstSeed + cell.seed);
    Scenario scenario = m_scenario;
    order.contender.Configure(scenario.GetHelper());
    if (order.kind == Order::Kind::REST)
    {
        scenario.DropFaults();
        scenario.GetHelper().SetChurn("Until", TimeValue(Time()));
        SetDefaultChecked("ns3::ft::CrossTraffic::Load", DoubleValue(0));
        SetDefaultChecked("ns3::ft::CrossTraffic::CongestionShare", DoubleValue(0));
        return toBytes(Rest(*scenario.Build()));
    }
    const Ptr<Federation> federation = scenario.Build();
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(TRIAL_STREAM);
    if (order.kind == Order::Kind::CONSENSUS)
    {
        return toBytes(TimeConsensus(federation, *random));
    }
    federation->Inject(m_faults.Draw(m_roster, m_duration, *random));
    if (order.kind != Order::Kind::RECORD)
    {
        return toBytes(Simulate(*federation));
    }
    RunRecording recording(*federation);
    const Trial trial = Simulate(*federation);
    recording.Finish(*federation);
    // These act on a host's timers, which a replay does not follow. Each setting is then simulated.
    const FaultInjector& faults = federation->GetFaults();
    const bool canReplay = faults.FindFirst(Action::SLOW) == nullptr &&
                           faults.FindFirst(Action::CLOCK_JUMP) == nullptr;
    return toBytes(trial) + (canReplay ? recording.Save() : "");
}

Trial
TrialRunner::Simulate(Federation& federation) const
{
    const Report report = federation.Run(ToTime(m_duration));
    TellFailures(report);
    Trial trial;
    TakeQos(trial, report.local, report.remote, report.crashes);
    trial.crashes = report.crashes.size() - report.haltCost.count;
    trial.haltCost = report.haltCost;
    trial.byteRates = GetByteRates({}, report);
    return trial;
}

Trial
TrialRunner::Replay(const Order& order, const Product& source) const
{
    const auto rival = DynamicCast<HeartbeatRival>(order.contender.MakeRival());
    const DetectorFindings found = RunRecording(m_roster, source.recording).Replay(*rival);
    Trial trial = source.trial;
    rival->HasPools() ? TakeQos(trial, found.local, {}, {})
                      : TakeQos(trial, found.local, found.remote, found.crashes);
    return trial;
}

Trial
TrialRunner::Rest(Federation& federation) const
{
    const Time quarter = ToTime(std::max(m_duration / 4, Nanos(1)));
    RunInSlices(quarter);
    const Report start = federation.GetReport();
    Trial trial;
    trial.byteRates = GetByteRates(start, federation.Run(quarter));
    return trial;
}

Trial
TrialRunner::TimeConsensus(Ptr<Federation> federation, UniformRandomVariable& random) const
{
    Workload workload;
    workload.start = ToTime(Scale(m_duration, random.GetValue(0.08, 0.12)));
    const Ptr<ConsensusGroup> group = ConsensusHelper().Install(federation);
    if (m_roster.GetHosts(DomainId(0)).size > 1)
    {
        federation->Inject(FaultSchedule().Crash(workload.start, 0));
    }
    group->Propose(workload);
    while (TrueNow() < m_duration && group->GetTimes(0).last == NEVER)
    {
        Simulator::Stop(ToTime(std::min(Scale(m_duration, 0.005), m_duration - TrueNow())));
        Attendant::RunSimulator();
    }
    Trial trial;
    trial.consensus = group->GetTimes(0).last;
    TellFailures(federation->Finish());
    return trial;
}

} // namespace ns3::ft
