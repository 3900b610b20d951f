// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/core-module.h"
#include "ns3/fault-tolerance-module.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

Ptr<Federation>
Build(const std::string& topology,
      uint32_t levels,
      bool partitionable,
      const FaultSchedule& faults,
      const NetworkHelper& networks = {})
{
    FederationHelper helper;
    helper.SetDetector("Levels", UintegerValue(levels));
    helper.SetDetector("Partitionable", BooleanValue(partitionable));
    const auto federation = helper.Install(networks.Build(LoadTopology(topology), 2));
    federation->AssignStreams(0);
    federation->Inject(faults);
    return federation;
}

std::size_t
CountSuspects(const Federation& federation, uint32_t host)
{
    return federation.GetDetector(host)->GetSuspects().size();
}

void
DetectsADeadDomain(SimulationCase& test)
{
    // Domain 0 is the gateway at every level.
    for (const uint32_t levels : {2, 3, 4})
    {
        const auto faults =
            FaultSchedule().Crash(Seconds(1), 0).Crash(Seconds(1), 1).Crash(Seconds(15), 3);
        const Report report = Build("ring:9", levels, true, faults)->Run(Seconds(20));
        Simulator::Destroy();
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
        FT_CHECK(test, report.remote.detectionTime.count == 2 * 16 + 14, report);
        FT_CHECK(test, report.remote.mistakeDuration.count == 0, levels, " levels: ", report);
    }
}

void
HealsAfterALongPartition(SimulationCase& test)
{
    for (const uint32_t levels : {2, 3})
    {
        FaultSchedule faults;
        faults.LinkDown(Seconds(1), 1, 2).Crash(Seconds(20), 0).Crash(Seconds(20), 7);
        const auto federation = Build("line:4", levels, true, faults.LinkUp(Minutes(20), 1, 2));
        RunAfter(Minutes(19), [&] {
            FT_CHECK(test,
                     CountSuspects(*federation, 2) == 5 && CountSuspects(*federation, 4) == 5);
            FT_CHECK(test, federation->GetDomainDetector(2)->GetSuspects().empty());
            FT_CHECK(test, federation->GetReport().GetVerdict() == Verdict::UNDECIDED);
        });
        const Report report = federation->Run(Minutes(20) + Seconds(2));
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
        FT_CHECK(test, report.GetProperty("strong_accuracy").verdict == Verdict::FAILED, report);
        FT_CHECK(test, CountSuspects(*federation, 2) == 2 && CountSuspects(*federation, 4) == 2);
        Simulator::Destroy();
    }
}

void
OutgrowsASlowWan(SimulationCase& test)
{
    NetworkHelper networks;
    networks.SetWan("Jitter", TimeValue(Seconds(60)));
    const auto federation = Build("line:2", 2, true, {}, networks);
    std::size_t early = 0;
    RunAfter(Minutes(2), [&] { early = federation->GetReport().remote.mistakeDuration.count; });
    const Report report = federation->Run(Minutes(5));
    FT_CHECK(test, early > 0 && report.remote.mistakeDuration.count == early, early, '\n', report);
}

void
AHalfConnectedDomainEvictsNobody(SimulationCase& test)
{
    // Domain 3 hears nothing, and all hear it.
    const auto federation = Build("star:4", 2, true, FaultSchedule().Loss(Seconds(1), 0, 3, 1));
    federation->Run(Seconds(30));
    FT_CHECK(test, CountSuspects(*federation, 6) == 6);
    FT_CHECK(test, CountSuspects(*federation, 0) == 0 && CountSuspects(*federation, 4) == 0);
}

void
AMassRestartLeavesNobodyDead(SimulationCase& test)
{
    NetworkHelper networks;
    networks.SetWan("Jitter", TimeValue(Seconds(3)));
    FaultSchedule faults;
    for (uint32_t host = 0; host < 18; ++host)
    {
        faults.Crash(Seconds(1 + 0.2 * (host % 2)), host).Recover(Seconds(1.5), host);
    }
    const auto federation = Build("ring:9", 3, false, faults, networks);
    const Report report = federation->Run(Seconds(30));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    FT_CHECK(test, CountSuspects(*federation, 17) == 0);
}

void
BoundsEachModuleByItsFanOut(SimulationCase& test)
{
    for (const auto& [levels, most] : {std::pair(2U, 63U), std::pair(3U, 14U), std::pair(4U, 9U)})
    {
        // Host 0 is the gateway at every level, so host 1 takes over them all.
        const auto federation =
            Build("random:64", levels, false, FaultSchedule().Crash(Seconds(1), 0));
        const Report report = federation->Run(Seconds(3));
        std::size_t links = 0;
        for (const HostId host : federation->GetRoster().GetAllHosts())
        {
            links = std::max(
                links,
                DynamicCast<FederationModule>(federation->GetDetector(host))->GetLinkCount());
        }
        Simulator::Destroy();
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD && links == most, links, '\n', report);
    }
}

void
NamesADeadGatewayInPerfectMode(SimulationCase& test)
{
    const auto faults =
        FaultSchedule().Crash(Seconds(1), 4).Crash(Seconds(1), 5).Crash(Seconds(2), 7);
    const Report report = Build("ring:4", 3, false, faults)->Run(Seconds(4));
    FT_CHECK(test, report.GetExitStatus() == 2, report);
    FT_CHECK(test,
             report.GetProperty("strong_completeness").brokenAssumption.find("domain 2 has none") !=
                 std::string::npos,
             report);
}

const SimulationSuite SUITE(
    "ft-partitions",
    {{"detects a dead domain", DetectsADeadDomain},
     {"heals after a long partition", HealsAfterALongPartition},
     {"outgrows a slow WAN", OutgrowsASlowWan},
     {"a half-connected domain evicts nobody", AHalfConnectedDomainEvictsNobody},
     {"a mass restart leaves nobody dead", AMassRestartLeavesNobodyDead},
     {"bounds each module by its fan-out", BoundsEachModuleByItsFanOut},
     {"names a dead gateway in perfect mode", NamesADeadGatewayInPerfectMode}});

} // namespace

} // namespace ns3::ft
