// SPDX-License-Identifier: GPL-2.0-only

#include "ft-experiment.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"

#include <algorithm>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Experiment);

TypeId
Experiment::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Experiment").SetParent<Object>().SetGroupName("FaultTolerance");
    return tid;
}

void
Experiment::DoDispose()
{
    m_events = {};
    m_folder.reset();
    m_checkers.clear();
    m_targets = {};
    m_detectors.clear();
    Object::DoDispose();
}

void
Experiment::WatchHosts(std::vector<uint64_t> numbers)
{
    m_numbers = std::move(numbers);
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

uint64_t
Experiment::GetNumber(HostId position) const
{
    return m_numbers.empty() ? uint64_t{position} : m_numbers[position];
}

void
Experiment::OnCrash(Nanos now, HostId position, Incarnation ended, CrashCause /*cause*/)
{
    m_truth.OnCrash(position, now);
    m_events.Publish({now, GetNumber(position), "crash", {}, std::to_string(ended)});
}

void
Experiment::OnRecover(Nanos now, HostId position, Incarnation begun)
{
    m_truth.OnRecover(position, now);
    m_events.Publish({now, GetNumber(position), "recover", {}, std::to_string(begun)});
}

Nanos
Experiment::GetTime() const
{
    return TrueNow();
}

void
Experiment::Inject(const FaultSchedule& faults)
{
    InjectFaults(faults, m_targets);
    for (const Fault& fault : faults.GetFaults())
    {
        m_faultTimes.push_back(fault.time);
    }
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
        m_events.Open(m_folder.emplace(folder, m_resultNames).GetStagingPath() + "/events.csv");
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
