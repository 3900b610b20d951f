// SPDX-License-Identifier: GPL-2.0-only

#include "ft-experiment.h"

#include "ns3/boolean.h"
#include "ns3/ft-attended-run.h"
#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fate-recorder.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Experiment);

TypeId
Experiment::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Experiment")
            .SetParent<Object>()
            .SetGroupName("FaultTolerance")
            .AddAttribute("RecordFates",
                          "Whether to follow each message to where it is delivered or dropped, for "
                          "fates.csv and the witness of a false suspicion.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Experiment::m_recordsFates),
                          MakeBooleanChecker());
    return tid;
}

Experiment::Experiment()
    : m_injector(m_targets, std::bind_front(&Experiment::OnStep, this))
{
}

void
Experiment::DoDispose()
{
    m_events = {};
    m_faultLog = {};
    m_fates.reset();
    m_folder.reset();
    m_checkers.clear();
    m_targets = {};
    m_detectors.clear();
    Object::DoDispose();
}

void
Experiment::WatchHosts()
{
    m_logFault = m_journal.Route(&m_faultLog, &FaultLog::Add);
    if (m_recordsFates)
    {
        m_fates = std::make_shared<FateRecorder>(m_targets, m_injector, m_journal);
        ReserveResult("fates.csv");
        AddChecker(m_fates);
    }
    m_truth = GroundTruth(m_targets.hosts.size());
    const auto onCrash = m_journal.Route(this, &Experiment::OnCrash);
    const auto onRecover = m_journal.Route(this, &Experiment::OnRecover);
    for (HostId position; position < m_targets.hosts.size(); ++position)
    {
        Host& host = *m_targets.hosts[position];
        if (Ranks::Runs(*host.GetObject<Node>()))
        {
            host.TraceConnectWithoutContext(
                "Crash",
                ToCallback<Callback<void, HostId, Incarnation, CrashCause>>(
                    [=](HostId, Incarnation ended, CrashCause why) {
                        onCrash(position, ended, why);
                    }));
            host.TraceConnectWithoutContext(
                "Recover",
                ToCallback<Callback<void, HostId, Incarnation>>(
                    [=](HostId, Incarnation begun) { onRecover(position, begun); }));
        }
    }
}

void
Experiment::OnCrash(Nanos now, HostId position, Incarnation ended, CrashCause /*cause*/)
{
    m_truth.OnCrash(position, now);
    m_events.Publish({now, GetNames().GetNumber(position), "crash", {}, std::to_string(ended)});
}

void
Experiment::OnRecover(Nanos now, HostId position, Incarnation begun)
{
    m_truth.OnRecover(position, now);
    m_events.Publish({now, GetNames().GetNumber(position), "recover", {}, std::to_string(begun)});
}

Nanos
Experiment::GetTime() const
{
    return TrueNow();
}

void
Experiment::Inject(const FaultSchedule& faults)
{
    std::vector<PlannedFault> plan = PlanFaults(faults,
                                                m_targets.names,
                                                std::bind_front(&FaultInjector::Check, &m_injector),
                                                m_inputs.hits);
    std::ranges::transform(plan, std::back_inserter(m_faultTimes), &PlannedFault::time);
    OnPlan(plan);
    m_injector.Schedule(std::move(plan));
}

void
Experiment::OnPlan(const std::vector<PlannedFault>& /*plan*/)
{
}

void
Experiment::OnFault(const PlannedFault& /*fault*/, bool /*ends*/)
{
}

void
Experiment::OnStep(const PlannedFault& fault, FaultInjector::Step step, bool isLocal)
{
    if (step == FaultInjector::Step::FINDS_NO_LEADER)
    {
        m_inputs.leaderless.push_back(fault.time);
        return;
    }
    // Every rank plays every fault, but only a host's own knows whether churn finds it up.
    if (step == FaultInjector::Step::STRIKES && m_writes &&
        (isLocal ? Ranks::Runs(*GetHost(fault.GetVertex())->GetObject<Node>()) : Ranks::IsFirst()))
    {
        m_logFault(FaultLog::ToRow(fault, m_targets.names));
    }
    OnFault(fault, step == FaultInjector::Step::ENDS);
}

HostSet
Experiment::FindHosts(const std::string& text) const
{
    FaultNames::Mentions mentions;
    const HostChoice choice =
        IsBlank(Trim(text)) ? HostChoice() : m_targets.names.FindHosts(text, 0, mentions);
    if (choice.leader || choice.others || choice.hosts.IsEmpty())
    {
        Refuse(Quote(text),
               " names no fixed hosts; write numbers, 0-4, domain:2 or one-per-domain");
    }
    return choice.hosts;
}

void
Experiment::SetLeaderFinder(std::function<std::optional<uint32_t>()> find)
{
    m_targets.findLeader = std::move(find);
}

const FaultInjector&
Experiment::GetFaults() const
{
    return m_injector;
}

const FaultNames&
Experiment::GetNames() const
{
    return m_targets.names;
}

void
Experiment::WriteTo(const std::string& folder)
{
    if (m_writes || GetTime() > Nanos(0))
    {
        Refuse(folder, ": choose one folder for the results, before the run");
    }
    if (Ranks::IsFirst())
    {
        const std::string staging = m_folder.emplace(folder, m_resultNames).GetStagingPath();
        m_events.Open(staging + "/events.csv");
        m_faultLog.Open(staging);
        if (m_fates)
        {
            m_fates->Open(staging);
        }
    }
    m_writes = true;
}

void
Experiment::AddChecker(std::shared_ptr<Checker> checker)
{
    m_events.Subscribe(*m_checkers.emplace_back(std::move(checker)));
}

AttributesInForce
Experiment::GetAttributesInForce() const
{
    return {m_otherAttributes, {}};
}

void
Experiment::Simulate(const Time& duration)
{
    if (duration.IsStrictlyNegative() || ToNanos(duration) > LONGEST_TIME)
    {
        Refuse("the duration must be from 0 to 20 years");
    }
    m_injector.CheckLeader();
    if (m_choices && TrueNow() == Nanos(0))
    {
        m_choices->Check(GetAttributesInForce());
    }
    m_complete = RunInSlices(duration, [this] { m_journal.Merge(); });
}

void
Experiment::Describe(ExperimentSummary& summary) const
{
    summary.topology = m_topology;
    summary.inputs = m_inputs;
    summary.duration = GetTime();
    summary.complete = m_complete;
    summary.faultsPastTheEnd =
        std::ranges::count_if(m_faultTimes, [&](Nanos time) { return time > summary.duration; });
    const AttributesInForce inForce = GetAttributesInForce();
    summary.settings = m_choices ? m_choices->Record(inForce) : inForce.values;
    summary.settings.insert(m_notes.begin(), m_notes.end());
}

void
Experiment::RunCheckers(Summary& summary) const
{
    for (const auto& checker : m_checkers)
    {
        checker->Judge(summary);
    }
}

ResultFolder*
Experiment::GetFolder()
{
    return m_folder ? &*m_folder : nullptr;
}

void
Experiment::Commit(const std::string& summary)
{
    m_events.Close();
    m_faultLog.Close();
    for (const auto& checker : m_checkers)
    {
        checker->WriteTables(GetFolder()->GetStagingPath());
    }
    GetFolder()->Commit(summary);
    m_folder.reset();
}

EventLog&
Experiment::GetEventLog()
{
    return m_events;
}

void
Experiment::ReserveResult(const std::string& name)
{
    m_resultNames.insert(name);
    if (m_folder)
    {
        m_folder->Reserve({name});
    }
}

void
Experiment::Note(const Settings& settings)
{
    for (const auto& [name, value] : settings)
    {
        m_notes[name] = value;
    }
}

void
Experiment::NoteAttributes(const Object& object)
{
    AddAttributes(m_otherAttributes, object);
}

void
Experiment::SetChoices(Choices choices)
{
    m_choices = std::move(choices);
}

bool
Experiment::IsWriting() const
{
    return m_writes;
}

Journal&
Experiment::GetJournal()
{
    return m_journal;
}

const GroundTruth&
Experiment::GetGroundTruth() const
{
    return m_truth;
}

Ptr<Host>
Experiment::GetHost(uint32_t host) const
{
    return m_targets.hosts.at(host);
}

Ptr<FailureDetector>
Experiment::GetDetector(uint32_t host) const
{
    if (m_detectors.empty())
    {
        Refuse("only the hosts of a federation have detectors, until Simulator::Destroy");
    }
    return m_detectors.at(host);
}

} // namespace ns3::ft
