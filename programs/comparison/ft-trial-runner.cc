// SPDX-License-Identifier: GPL-2.0-only

#include "ft-trial-runner.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-detector-names.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/string.h"

#include <algorithm>
#include <numeric>

namespace ns3::ft
{

namespace
{

/** Far past the streams of any federation. */
constexpr int64_t CRASH_STREAM = int64_t{1} << 40;

uint64_t
CountUndetected(const std::vector<CrashOutcome>& crashes)
{
    return std::accumulate(
        crashes.begin(),
        crashes.end(),
        uint64_t{0},
        [](uint64_t sum, const CrashOutcome& crash) { return sum + crash.unaware; });
}

} // namespace

Ptr<RivalDetector>
Contender::MakeRival() const
{
    ObjectFactory factory(FindDetector(type).GetName());
    for (const auto& [name, value] : attributes)
    {
        SetChecked(factory, name, StringValue(value));
    }
    return DynamicCast<RivalDetector>(factory.Create());
}

TrialRunner::TrialRunner(const Scenario& scenario, uint32_t crashes, ComparisonResult& result)
    : m_scenario(scenario),
      m_crashes(crashes),
      m_result(result),
      m_random(CreateObject<UniformRandomVariable>())
{
}

TrialRunner::~TrialRunner()
{
    RngSeedManager::SetRun(m_result.run);
}

Ptr<Federation>
TrialRunner::Build(const Contender& contender, uint32_t seed)
{
    RngSeedManager::SetRun(m_result.run + seed);
    Scenario scenario = m_scenario;
    scenario.GetHelper().SetDetectorType(contender.type);
    for (const auto& [name, value] : contender.attributes)
    {
        scenario.GetHelper().SetDetector(name, StringValue(value));
    }
    const Ptr<Federation> federation = scenario.Build();

    // Each domain keeps its last host, as the hierarchical detector assumes.
    m_random->SetStream(CRASH_STREAM);
    const Roster& roster = federation->GetRoster();
    std::vector<HostId> candidates;
    for (DomainId domain; domain < roster.GetDomainCount(); ++domain)
    {
        const HostRange hosts = roster.GetHosts(domain);
        for (uint32_t rank = 0; rank + 1 < hosts.size; ++rank)
        {
            candidates.push_back(hosts[rank]);
        }
    }
    if (m_crashes > candidates.size())
    {
        Refuse("--crashes=",
               m_crashes,
               ": at most ",
               candidates.size(),
               ", since each domain keeps a host");
    }
    FaultSchedule crashes;
    for (uint32_t i = 0; i < m_crashes; ++i)
    {
        std::swap(candidates[i], candidates[m_random->GetInteger(i, candidates.size() - 1)]);
        // Estimators have learnt by then, and slow detectors have half the run left.
        crashes.Crash(ToTime(Scale(ToNanos(scenario.GetDuration()), m_random->GetValue(0.25, 0.5))),
                      candidates[i]);
    }
    federation->Inject(crashes);
    return federation;
}

void
TrialRunner::KeepFailures(const Report& report)
{
    for (Property property : report.properties)
    {
        const auto same = [&](const Property& kept) { return kept.name == property.name; };
        if (property.promised && property.verdict == Verdict::FAILED &&
            std::ranges::none_of(m_result.properties, same))
        {
            property.witness =
                Concat(report.detector, ", run ", report.run, ": ", property.witness);
            m_result.properties.push_back(property);
        }
    }
}

TrialRunner::Simulation
TrialRunner::Simulate(const Contender& contender, uint32_t seed, bool heartbeats)
{
    const Ptr<Federation> federation = Build(contender, seed);
    auto recording = std::make_unique<RunRecording>(*federation, heartbeats);
    const Report report = federation->Run(m_scenario.GetDuration());
    recording->Finish(*federation);
    Simulator::Destroy();
    if (!report.complete)
    {
        throw Interrupted();
    }

    KeepFailures(report);
    m_result.inputs = report.inputs;
    m_result.scenario = Concat(report.topology,
                               ": ",
                               CountOf(report.GetHostCount(), "host", "hosts"),
                               ", ",
                               FormatTime(report.duration),
                               " simulated");
    return {std::move(recording),
            {report.local,
             report.remote,
             CountUndetected(report.crashes),
             report.haltCost,
             report.duration,
             report.traffic}};
}

Trial
TrialRunner::Run(const Contender& contender, uint32_t seed)
{
    if (!Attendant::CarryOn([] { return "replaying"; }))
    {
        throw Interrupted();
    }
    const auto rival = DynamicCast<HeartbeatRival>(contender.MakeRival());
    if (!rival)
    {
        const auto [known, isNew] =
            m_simulated.try_emplace({contender.type, contender.attributes, seed});
        if (isNew)
        {
            known->second = Simulate(contender, seed, false).trial;
        }
        return known->second;
    }
    const std::pair sender(rival->GetPeriod(), rival->IsBroadcasting());
    if (std::exchange(m_recordedSender, sender) != sender)
    {
        m_recorded.clear();
    }
    if (!m_recorded.contains(seed))
    {
        m_recorded[seed] = Simulate(contender, seed, true);
        std::size_t events = 0;
        for (const auto& [recordedSeed, simulation] : m_recorded)
        {
            events += simulation.recording->GetEventCount();
        }
        if (events > RunRecording::MAX_EVENTS)
        {
            Refuse("--seeds: together they are past the limit of ",
                   RunRecording::MAX_EVENTS,
                   " recorded heartbeats");
        }
        return m_recorded[seed].trial;
    }
    const DetectorFindings found = m_recorded[seed].recording->Replay(*rival);
    Trial trial = m_recorded[seed].trial;
    trial.local = found.local;
    trial.remote = found.remote;
    trial.undetected = CountUndetected(found.crashes);
    return trial;
}

Nanos
TrialRunner::TimeConsensus(const Contender& contender, uint32_t seed)
{
    const Ptr<Federation> federation = Build(contender, seed);
    const Nanos duration = ToNanos(m_scenario.GetDuration());
    Workload workload;
    workload.start = ToTime(Scale(duration, m_random->GetValue(0.2, 0.25)));
    const Ptr<ConsensusGroup> group = ConsensusHelper().Install(federation);
    if (federation->GetRoster().GetHosts(DomainId(0)).size > 1)
    {
        federation->Inject(FaultSchedule().Crash(workload.start, 0));
    }
    group->Propose(workload);
    while (TrueNow() < duration && group->GetTimes(0).last == NEVER)
    {
        if (!Attendant::CarryOn([] { return "timing consensus"; }))
        {
            throw Interrupted();
        }
        Simulator::Stop(ToTime(std::min(Scale(duration, 0.005), duration - TrueNow())));
        Attendant::RunSimulator();
    }
    const Nanos time = group->GetTimes(0).last;
    KeepFailures(federation->Finish());
    Simulator::Destroy();
    return time;
}

} // namespace ns3::ft
