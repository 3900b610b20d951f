// SPDX-License-Identifier: GPL-2.0-only

#include "ft-report.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <iomanip>

namespace ns3::ft
{

namespace
{

void
PrintScenario(std::ostream& out, const Report& report)
{
    out << report.DescribeInterruption() << report.inputs << report.topology << ": "
        << CountOf(report.domains.size(), "domain", "domains") << ", "
        << CountOf(report.GetHostCount(), "host", "hosts") << ", "
        << CountOf(report.wanLinks, "WAN link", "WAN links") << "; " << FormatTime(report.duration)
        << " simulated, seed " << report.seed << ", run " << report.run << '\n';
    out << "Detector " << report.detector;
    if (report.timeout > Nanos(0))
    {
        out << ": timeout " << FormatTime(report.timeout) << ", local detection within "
            << FormatTime(report.localBound);
    }
    const auto with = [&](Verdict verdict) {
        return std::ranges::count_if(report.crashes,
                                     [&](const auto& crash) { return crash.verdict == verdict; });
    };
    out << '\n' << CountOf(report.crashes.size(), "crash", "crashes");
    if (!report.selfHalts.empty())
    {
        out << " (" << report.selfHalts.size() << " by a host halting itself)";
    }
    if (!report.crashes.empty() && report.HasDetector())
    {
        out << ": " << with(Verdict::HELD) << " detected by every live host, "
            << with(Verdict::UNDECIDED) << " undecided, " << with(Verdict::FAILED) << " missed";
    }
    out << '\n';
    if (report.haltCost.count > 0)
    {
        out << "The detector halted "
            << CountOf(report.haltCost.count, "healthy host", "healthy hosts") << ", at a loss of "
            << FormatSeconds(report.haltCost.secondsLost) << " of uptime.\n";
    }
    if (report.faultsPastTheEnd > 0)
    {
        out << "The run ended before " << CountOf(report.faultsPastTheEnd, "fault", "faults")
            << " of the schedule.\n";
    }
}

void
PrintRecurrence(std::ostream& out, const std::string& label, const Recurrence& recurrence)
{
    const Interval seconds = recurrence.Estimate();
    if (seconds.estimate || seconds.low)
    {
        PrintRow(out,
                 label,
                 {Concat(seconds.estimate ? FormatSeconds(*seconds.estimate)
                                          : "over " + FormatSeconds(seconds.low.value_or(0)),
                         seconds.estimate ? ": " : " at 95% confidence: ",
                         CountOf(recurrence.count, "mistake", "mistakes"),
                         " in ",
                         FormatSeconds(recurrence.secondsAtRisk),
                         " at risk")});
    }
}

void
AddRecurrence(const std::string& place, const Recurrence& recurrence, std::vector<Fact>& facts)
{
    const Interval nanos = recurrence.Estimate().Times(1e9);
    facts.push_back({place + "/count", static_cast<int64_t>(recurrence.count)});
    facts.push_back({place + "/time_at_risk_ns", recurrence.secondsAtRisk * 1e9});
    facts.push_back({place + "/mean_ns", Fact::Maybe(nanos.estimate)});
    facts.push_back({place + "/at_least_ns", Fact::Maybe(nanos.low)});
}

void
AddQuality(const Report& report, std::vector<Fact>& facts)
{
    for (const auto& [place, qos] : {std::pair("/metrics/local/", &report.local),
                                     std::pair("/metrics/remote/", &report.remote)})
    {
        facts.push_back({Concat(place, "detection_time"), qos->detectionTime});
        facts.push_back({Concat(place, "revealed_by_restart"), qos->revealedByRestart});
        facts.push_back({Concat(place, "mistake_duration"), qos->mistakeDuration});
        AddRecurrence(Concat(place, "mistake_recurrence"), qos->mistakeRecurrence, facts);
    }
    facts.push_back({"/metrics/self_halts/count", static_cast<int64_t>(report.haltCost.count)});
    facts.push_back({"/metrics/self_halts/time_lost_ns", report.haltCost.secondsLost * 1e9});
}

void
AddTraffic(const Report& report, std::vector<Fact>& facts)
{
    for (const Traffic& sent : report.traffic)
    {
        const std::string place = "/metrics/traffic/" + sent.network;
        facts.push_back({place + "/frames", static_cast<int64_t>(sent.frames)});
        facts.push_back({place + "/bytes", static_cast<int64_t>(sent.bytes)});
        facts.push_back({place + "/load_bytes", static_cast<int64_t>(sent.loadBytes)});
    }
}

void
AddScenario(const Report& report, std::vector<Fact>& facts)
{
    const auto ifKnown = [](Nanos time) {
        return time > Nanos(0) ? Fact::Value(time) : Fact::Value();
    };
    facts.push_back({"/detector/name", report.detector});
    facts.push_back({"/detector/timeout_ns", ifKnown(report.timeout)});
    facts.push_back({"/detector/local_bound_ns", ifKnown(report.localBound)});
    facts.push_back({"/faults_past_the_end", static_cast<int64_t>(report.faultsPastTheEnd)});
    report.inputs.AddFacts(facts);
    facts.push_back({"/topology/name", report.topology});
    facts.push_back({"/topology/hosts", int64_t{report.GetHostCount()}});
    facts.push_back({"/topology/wan_links", static_cast<int64_t>(report.wanLinks)});
    for (std::size_t i = 0; i < report.domains.size(); ++i)
    {
        const auto& [name, hosts, vertex] = report.domains[i];
        const std::string place = "/topology/domains/" + std::to_string(i);
        facts.push_back({place + "/name", name});
        facts.push_back({place + "/first_host", int64_t{hosts.first}});
        facts.push_back({place + "/hosts", int64_t{hosts.size}});
        facts.push_back({place + "/vertex", int64_t{vertex}});
    }
}

void
AddCrashes(const Report& report, std::vector<Fact>& facts)
{
    facts.push_back({"/crashes", EmptyList()});
    for (std::size_t i = 0; i < report.crashes.size(); ++i)
    {
        const CrashOutcome& crash = report.crashes[i];
        const auto halt = report.selfHalts.find({crash.host, crash.incarnation});
        const CrashCause cause =
            halt != report.selfHalts.end() ? halt->second : CrashCause::INJECTED;
        const std::string place = "/crashes/" + std::to_string(i);
        facts.push_back({place + "/time_ns", crash.time});
        facts.push_back({place + "/host", int64_t{crash.host}});
        facts.push_back({place + "/incarnation", int64_t{crash.incarnation}});
        facts.push_back({place + "/cause", std::string(GetName(cause))});
        facts.push_back(
            {place + "/verdict",
             report.HasDetector() ? std::string(GetName(crash.verdict)) : Fact::Value()});
        facts.push_back({place + "/unaware_hosts",
                         report.HasDetector() ? int64_t{crash.unaware} : Fact::Value()});
    }
}

} // namespace

std::string
FormatSeconds(double seconds)
{
    return seconds < 1000  ? FormatTime(Scale(std::chrono::seconds(1), seconds))
           : seconds < 1e9 ? Concat(std::llround(seconds), " s")
                           : Concat(std::setprecision(3), seconds, " s");
}

uint32_t
Report::GetHostCount() const
{
    return domains.empty() ? 0U : uint32_t{domains.back().hosts.end()};
}

bool
Report::HasDetector() const
{
    return detector != "none";
}

std::string
Report::ToJson() const
{
    Summary summary = static_cast<const Summary&>(*this);
    if (HasDetector())
    {
        AddQuality(*this, summary.facts);
    }
    AddTraffic(*this, summary.facts);
    AddScenario(*this, summary.facts);
    AddCrashes(*this, summary.facts);
    return summary.ToJson();
}

std::ostream&
operator<<(std::ostream& out, const Report& report)
{
    PrintScenario(out, report);
    out << (report.properties.empty() ? "" : "\n");
    for (const Property& property : report.properties)
    {
        out << property;
    }
    PrintStatistics(out,
                    {{"detection T_D, local", report.local.detectionTime},
                     {"detection T_D, remote", report.remote.detectionTime},
                     {"shown by restart, local", report.local.revealedByRestart},
                     {"shown by restart, remote", report.remote.revealedByRestart},
                     {"mistake T_M, local", report.local.mistakeDuration},
                     {"mistake T_M, remote", report.remote.mistakeDuration}});
    const Property* accuracy =
        report.HasDetector() ? report.FindProperty("strong_accuracy") : nullptr;
    if (accuracy != nullptr && (!accuracy->promised || accuracy->verdict == Verdict::FAILED))
    {
        PrintRecurrence(out << '\n', "recurrence T_MR, local", report.local.mistakeRecurrence);
        PrintRecurrence(out, "recurrence T_MR, remote", report.remote.mistakeRecurrence);
    }
    PrintRow(out << '\n', "", {"frames", "bytes"});
    for (const Traffic& traffic : report.traffic)
    {
        PrintRow(out,
                 "traffic, " + traffic.network,
                 {std::to_string(traffic.frames), std::to_string(traffic.bytes)});
    }
    return out << report.appendix;
}

} // namespace ns3::ft
