// SPDX-License-Identifier: GPL-2.0-only

#include "ft-report.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

void
PrintScenario(std::ostream& out, const Report& report)
{
    out << report.DescribeInterruption() << report.topology << ": "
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
        return std::count_if(report.crashes.begin(), report.crashes.end(), [&](const auto& crash) {
            return crash.verdict == verdict;
        });
    };
    out << '\n' << CountOf(report.crashes.size(), "crash", "crashes");
    if (!report.selfHalts.empty())
    {
        out << " (" << report.selfHalts.size() << " by a host halting itself)";
    }
    if (!report.crashes.empty())
    {
        out << ": " << with(Verdict::HELD) << " detected by every live host, "
            << with(Verdict::UNDECIDED) << " undecided, " << with(Verdict::FAILED) << " missed";
    }
    out << '\n';
    if (report.faultsPastTheEnd > 0)
    {
        out << "The run ended before " << CountOf(report.faultsPastTheEnd, "fault", "faults")
            << " of the schedule.\n";
    }
}

void
AddMetrics(const Report& report, std::vector<Fact>& facts)
{
    for (const auto& [place, qos] : {std::pair("/metrics/local/", &report.local),
                                     std::pair("/metrics/remote/", &report.remote)})
    {
        facts.push_back({Concat(place, "detection_time"), qos->detectionTime});
        facts.push_back({Concat(place, "mistake_duration"), qos->mistakeDuration});
        facts.push_back({Concat(place, "mistake_recurrence"), qos->mistakeRecurrence});
    }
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
    facts.push_back({"/topology/name", report.topology});
    facts.push_back({"/topology/hosts", int64_t{report.GetHostCount()}});
    facts.push_back({"/topology/wan_links", static_cast<int64_t>(report.wanLinks)});
    for (std::size_t i = 0; i < report.domains.size(); ++i)
    {
        const auto& [name, hosts] = report.domains[i];
        const std::string place = "/topology/domains/" + std::to_string(i);
        facts.push_back({place + "/name", name});
        facts.push_back({place + "/first_host", int64_t{hosts.first}});
        facts.push_back({place + "/hosts", int64_t{hosts.size}});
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
        facts.push_back({place + "/verdict", std::string(GetName(crash.verdict))});
        facts.push_back({place + "/unaware_hosts", int64_t{crash.unaware}});
    }
}

} // namespace

uint32_t
Report::GetHostCount() const
{
    return domains.empty() ? 0U : uint32_t{domains.back().hosts.end()};
}

std::string
Report::ToJson() const
{
    Summary summary = static_cast<const Summary&>(*this);
    AddMetrics(*this, summary.facts);
    AddScenario(*this, summary.facts);
    AddCrashes(*this, summary.facts);
    return summary.ToJson();
}

std::ostream&
operator<<(std::ostream& out, const Report& report)
{
    PrintScenario(out, report);
    out << '\n';
    for (const Property& property : report.properties)
    {
        out << property;
    }
    PrintStatistics(out,
                    {{"detection T_D, local", report.local.detectionTime},
                     {"detection T_D, remote", report.remote.detectionTime},
                     {"mistake T_M, local", report.local.mistakeDuration},
                     {"mistake T_M, remote", report.remote.mistakeDuration},
                     {"recurrence T_MR, local", report.local.mistakeRecurrence},
                     {"recurrence T_MR, remote", report.remote.mistakeRecurrence}});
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
