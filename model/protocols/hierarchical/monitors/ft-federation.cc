// SPDX-License-Identifier: GPL-2.0-only

#include "ft-federation.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fate-recorder.h"
#include "ns3/ft-federation-module.h"
#include "ns3/ft-result-tables.h"
#include "ns3/ft-static-arp.h"
#include "ns3/ft-tdma-device.h"
#include "ns3/ft-unused-attributes.h"
#include "ns3/pointer.h"

#include <algorithm>
#include <iomanip>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(Federation);

namespace
{

/** The properties that apply to a class of detector, marked with what it promises. */
std::vector<Property>
ListProperties(const DetectorFindings& found, DetectorClass promise, bool hierarchical)
{
    std::vector<Property> properties = {found.accuracy, found.completeness, found.recovery};
    if (promise == DetectorClass::EVENTUALLY_PERFECT)
    {
        properties.insert(properties.end(), {found.eventualAccuracy, found.eventualWeakAccuracy});
    }
    if (hierarchical && promise != DetectorClass::PERFECT)
    {
        properties.push_back(found.localAccuracy);
    }
    if (hierarchical)
    {
        properties.push_back(found.localBound);
    }
    for (Property& property : properties)
    {
        property.promised = promise != DetectorClass::UNRELIABLE;
    }
    properties[0].promised = promise == DetectorClass::PERFECT;
    return properties;
}

/** Whether the detector's watchdog took down a host that would otherwise have gone on. */
bool
IsSelfHalt(CrashCause cause)
{
    return cause != CrashCause::INJECTED && cause != CrashCause::LEFT;
}

/** The domains along a walk of the WAN that takes the shortest link first. */
std::vector<DomainId>
OrderByNearness(const Wan& wan, const std::vector<Domain>& domains)
{
    std::vector<std::optional<DomainId>> domainAt(wan.GetVertexCount());
    std::vector<uint32_t> ahead;
    for (std::size_t domain = domains.size(); domain-- > 0;)
    {
        domainAt[domains[domain].vertex] = DomainId(domain);
        ahead.push_back(domains[domain].vertex);
    }
    std::vector<DomainId> order;
    std::vector<bool> visited(wan.GetVertexCount());
    while (!ahead.empty())
    {
        const uint32_t here = ahead.back();
        ahead.pop_back();
        if (visited[here])
        {
            continue;
        }
        visited[here] = true;
        if (const auto domain = domainAt[here])
        {
            order.push_back(*domain);
        }
        std::vector<std::pair<Nanos, uint32_t>> next;
        for (const uint32_t index : wan.GetLinksAt(here))
        {
            const Wan::Link& link = wan.GetLinks()[index];
            next.emplace_back(link.GetDelay(), link.ends[0] + link.ends[1] - here);
        }
        std::sort(next.rbegin(), next.rend());
        std::ranges::transform(next, std::back_inserter(ahead), [](auto hop) {
            return hop.second;
        });
    }
    return order;
}

} // namespace

TypeId
Federation::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::Federation")
            .SetParent<Experiment>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Federation>()
            .AddAttribute("Drift",
                          "Each host's clock drift. Without it, uniform within the MaxDrift that "
                          "the domain detector assumes.",
                          PointerValue(),
                          MakePointerAccessor(&Federation::m_drift),
                          MakePointerChecker<RandomVariableStream>())
            .AddAttribute("RandomPhases",
                          "Whether the seed draws when in their periods each domain's heartbeats "
                          "and probes fall. If not, the periods begin at time 0.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&Federation::m_randomPhases),
                          MakeBooleanChecker())
            .AddAttribute("Horizon",
                          "How long a crash may go unreported before it counts as missed, for a "
                          "detector or a network of your own.",
                          TimeValue(Seconds(30)),
                          MakeTimeAccessor(&Federation::m_horizon),
                          MakeTimeChecker(Time(), Days(365)));
    return tid;
}

void
Federation::DoDispose()
{
    m_traffic.reset();
    m_hierarchy.reset();
    Experiment::DoDispose();
}

void
Federation::InstallHosts(Ptr<FederatedNetwork> network, double maxDrift)
{
    Simulator::ScheduleDestroy(&Object::Dispose, Ptr<Object>(this));
    if (!m_drift)
    {
        m_maxDrift = maxDrift;
        m_drift = CreateObject<UniformRandomVariable>();
        m_drift->SetAttribute("Min", DoubleValue(-maxDrift));
        m_drift->SetAttribute("Max", DoubleValue(maxDrift));
    }
    m_network = network;
    m_roster = std::make_shared<Roster>();
    for (const Domain& domain : network->GetDomains())
    {
        const HostRange hosts = m_roster->GetHosts(m_roster->AddDomain(domain.addresses));
        for (uint32_t rank = 0; rank < hosts.size; ++rank)
        {
            m_targets.hosts.push_back(Host::Install(domain.hosts.Get(rank), hosts[rank], m_drift));
            m_targets.detectorDevices.push_back(domain.dedicated.Get(rank));
        }
    }
    m_targets.wan = network->GetWan();
    std::vector<HostRange> hostsAt(m_targets.wan->GetVertexCount());
    for (DomainId domain; domain < m_roster->GetDomainCount(); ++domain)
    {
        hostsAt[network->GetDomains()[domain].vertex] = m_roster->GetHosts(domain);
    }
    m_vertices = ListVertices(*network);
    m_targets.names = FaultNames(m_vertices, std::move(hostsAt));
    if (const Graph* graph = network->GetGraph())
    {
        m_topology = graph->GetName();
        m_inputs.topology = graph->Summarize();
    }
    else
    {
        network->GetWan()->Discover(IsHost);
        // By then all addresses are assigned, and no application has started.
        Simulator::ScheduleNow(&FillArpCaches);
    }
    m_roster->SetOrder(OrderByNearness(*network->GetWan(), network->GetDomains()));
}

void
Federation::DrawPhases()
{
    for (DomainId domain; m_hierarchy && m_randomPhases && domain < m_roster->GetDomainCount();
         ++domain)
    {
        const double heartbeats = m_phases->GetValue(0, 1);
        const double probes = m_phases->GetValue(0, 1);
        for (const HostId host : m_roster->GetHosts(domain))
        {
            GetDomainDetector(host)->SetPhase(heartbeats);
            DynamicCast<FederationModule>(m_detectors[host])->SetProbePhase(probes);
        }
    }
}

void
Federation::StartMonitors()
{
    WatchHosts();
    m_checker.emplace(*m_roster, m_truth);
    if (m_fates)
    {
        m_checker->SetEvidence(std::bind_front(&FateRecorder::DescribeLosses, m_fates.get()));
    }
    m_traffic.emplace(*m_network);
    const auto onSuspect = m_journal.Route(this, &Federation::OnSuspect);
    const auto onTrust = m_journal.Route(this, &Federation::OnTrust);
    const bool fallible = m_detectors[0]->GetClass() == DetectorClass::UNRELIABLE;
    m_radios.emplace(*m_network, *m_roster, m_journal);
    for (DomainId domain; m_hierarchy && domain < m_roster->GetDomainCount(); ++domain)
    {
        m_checker->SetWarmUp(
            domain,
            GetDomainDetector(m_roster->GetHosts(domain).first)->GetBounds().GetWarmUp());
    }
    for (const HostId host : m_roster->GetAllHosts())
    {
        if (Ranks::Runs(*m_network->GetHosts().Get(host)))
        {
            m_detectors[host]->TraceConnectWithoutContext(
                "Suspect",
                ToCallback<Callback<void, HostId, HostId, Incarnation>>(
                    [onSuspect, fallible, detector = PeekPointer(m_detectors[host])](
                        HostId observer,
                        HostId subject,
                        Incarnation incarnation) {
                        onSuspect(observer,
                                  subject,
                                  incarnation,
                                  fallible && !detector->IsActingOnNews());
                    }));
            m_detectors[host]->TraceConnectWithoutContext("Trust", onTrust);
        }
    }
}

void
Federation::OnCrash(Nanos now, HostId host, Incarnation incarnation, CrashCause cause)
{
    m_checker->OnObserverCrash(host, now);
    Experiment::OnCrash(now, host, incarnation, cause);
    if (cause != CrashCause::INJECTED)
    {
        m_selfHalts[{host, incarnation}] = cause;
    }
    if (IsSelfHalt(cause))
    {
        m_checker->OnSelfHalt(host, incarnation);
    }
}

void
Federation::OnSuspect(Nanos now,
                      HostId observer,
                      HostId subject,
                      Incarnation incarnation,
                      bool onSilence)
{
    m_checker->OnSuspect(observer, subject, incarnation, now, onSilence);
    if (!onSilence && m_truth.IsOldNews(observer, subject, incarnation))
    {
        m_events.PublishSuspicionIfItLasts(now, observer, subject);
    }
    else
    {
        m_events.Publish({now, observer, "suspect", subject});
    }
}

void
Federation::OnTrust(Nanos now, HostId observer, HostId subject, Incarnation incarnation)
{
    m_checker->OnTrust(observer, subject, incarnation, now);
    m_events.PublishTrust(now, observer, subject);
}

void
Federation::StartChurn(Ptr<Churn> churn)
{
    std::vector<HostRange> domains;
    for (DomainId domain; domain < m_roster->GetDomainCount(); ++domain)
    {
        domains.push_back(m_roster->GetHosts(domain));
    }
    m_churn = churn;
    m_churn->Install(m_targets, domains, m_injector);
}

void
Federation::WriteTo(const std::string& folder, bool pcap)
{
    WriteTo(folder);
    if (pcap)
    {
        m_traffic->StartCapture(GetFolder(), m_journal);
    }
}

AttributesInForce
Federation::GetAttributesInForce() const
{
    AttributesInForce inForce = Experiment::GetAttributesInForce();
    const auto& devices = m_targets.detectorDevices;
    const auto radio = std::ranges::find_if(devices, [](const auto& device) {
        return device && device->template GetObject<TdmaDevice>();
    });
    AddAttributes(inForce.values, *this);
    for (const auto& part : std::initializer_list<Ptr<Object>>{
             m_network,
             m_network->GetWan(),
             m_network->GetCrossTraffic(),
             m_churn,
             m_detectors[0],
             GetDomainDetector(0),
             radio != devices.end() ? (*radio)->GetObject<TdmaDevice>() : nullptr})
    {
        if (part)
        {
            AddAttributes(inForce.values, *part);
        }
    }
    // Whatever the detector, this bound gives the clocks their drift.
    if (const std::string bound = "ns3::ft::DomainDetector::MaxDrift"; m_maxDrift)
    {
        inForce.values.erase("ns3::ft::Federation::Drift");
        inForce.values[bound] = ShowValueOf(bound, Concat(std::setprecision(17), *m_maxDrift));
    }
    DropUnusedAttributes(inForce, *m_network, *m_detectors[0]);
    return inForce;
}

int64_t
Federation::AssignStreams(int64_t stream)
{
    int64_t next = stream;
    m_drift->SetStream(next++);
    next += m_churn->AssignStreams(next);
    next += m_network->AssignStreams(next);
    m_phases->SetStream(next++);
    DrawPhases();
    // These come last, so that the scenario draws the same numbers whatever the detector.
    for (const auto& detector : m_detectors)
    {
        next += detector->AssignDetectorStreams(next);
    }
    return next - stream;
}

Report
Federation::RunAttended(const Time& duration)
{
    return Attend([&] { return Run(duration); });
}

Report
Federation::Run(const Time& duration)
{
    Simulate(duration);
    return Finish();
}

Report
Federation::Finish()
{
    Report report = GetReport();
    if (const ResultFolder* folder = GetFolder())
    {
        m_traffic->StopCapture();
        WriteTopology(folder->GetStagingPath(),
                      DescribeWan(*m_network->GetWan(), ListVertices(*m_network)));
        Commit(report.ToJson());
    }
    return report;
}

void
Federation::DescribeScenario(Report& report) const
{
    Describe(report);
    report.wanLinks = m_network->GetWan()->GetLinks().size();
    const bool isNone = PeekPointer(DynamicCast<NoDetector>(m_detectors[0])) != nullptr;
    report.detector = isNone        ? "none"
                      : m_hierarchy ? "hierarchical"
                                    : m_detectors[0]->GetInstanceTypeId().GetName();
    for (DomainId domain; domain < m_roster->GetDomainCount(); ++domain)
    {
        const HostRange hosts = m_roster->GetHosts(domain);
        const Domain& built = m_network->GetDomains()[domain];
        report.domains.push_back({built.name, hosts, built.vertex});
        if (const auto detector = GetDomainDetector(hosts.first))
        {
            report.timeout = std::max(report.timeout, detector->GetTimeout());
            report.localBound = std::max(report.localBound, detector->GetDetectionBound());
        }
    }
}

HaltCost
Federation::GetHaltCost(Nanos now) const
{
    HaltCost cost;
    for (const auto& [life, cause] : m_selfHalts)
    {
        const auto [host, incarnation] = life;
        const std::vector<Nanos>& recoveries = m_truth.GetRecoveries(host);
        const Nanos end = incarnation < recoveries.size() ? recoveries[incarnation] : now;
        if (IsSelfHalt(cause))
        {
            ++cost.count;
            cost.secondsLost += ToTime(end - m_truth.GetCrashes(host)[incarnation]).GetSeconds();
        }
    }
    return cost;
}

void
Federation::JudgeDetector(Report& report) const
{
    ScenarioExpectations expectations(*m_network,
                                      *m_roster,
                                      m_truth,
                                      m_injector,
                                      m_hierarchy,
                                      ToNanos(m_horizon));
    DetectorFindings found = m_checker->Judge(report.duration, expectations);
    report.properties = ListProperties(found, m_detectors[0]->GetClass(), m_hierarchy.has_value());
    report.local = found.local;
    report.remote = found.remote;
    report.crashes = std::move(found.crashes);
}

void
Federation::ListCrashes(Report& report) const
{
    for (const HostId host : m_roster->GetAllHosts())
    {
        Incarnation incarnation = 0;
        for (const Nanos time : m_truth.GetCrashes(host))
        {
            report.crashes.push_back({host, incarnation++, time, Verdict::UNDECIDED});
        }
    }
    std::ranges::stable_sort(report.crashes,
                             [](const auto& a, const auto& b) { return a.time < b.time; });
}

Report
Federation::GetReport() const
{
    if (m_detectors.empty())
    {
        Refuse("take the report before Simulator::Destroy");
    }
    m_journal.Merge();
    m_events.Flush();
    Report report;
    DescribeScenario(report);
    report.HasDetector() ? JudgeDetector(report) : ListCrashes(report);
    report.selfHalts = m_selfHalts;
    report.haltCost = GetHaltCost(report.duration);
    report.traffic = m_traffic->GetTraffic();
    m_radios->AddTo(report);
    RunCheckers(report);
    return report;
}

Ptr<FederatedNetwork>
Federation::GetNetwork() const
{
    return m_network;
}

const Roster&
Federation::GetRoster() const
{
    return *m_roster;
}

Ptr<DomainDetector>
Federation::GetDomainDetector(uint32_t host) const
{
    return m_hierarchy ? m_hierarchy->detectors.at(host) : nullptr;
}

} // namespace ns3::ft
