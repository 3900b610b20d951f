// SPDX-License-Identifier: GPL-2.0-only

// Whether cost grows as the hosts do: three levels on the bus, with 100 crashes.

#include "ft-benchmark.h"

#include "ns3/fault-tolerance-module.h"
#include "ns3/string.h"

using namespace ns3;
using namespace ns3::ft;

namespace
{

constexpr uint32_t HOSTS = 32;
constexpr uint32_t CRASHES = 100;

void
RunFederation(uint32_t domains, const Time& duration, Stopwatch& watch)
{
    NetworkHelper networks;
    networks.Set("Channel", StringValue("bus"));
    FederationHelper helper;
    helper.SetDetector("Levels", StringValue("3"));
    const auto federation =
        helper.Install(networks.Build(LoadTopology(Concat("random:", domains)), HOSTS));
    FaultSchedule faults;
    for (uint32_t crash = 0; crash < CRASHES; ++crash)
    {
        // In 100 domains and of every rank, active replicas among them.
        faults.Crash(MilliSeconds(1000 + 70 * crash),
                     crash * domains / CRASHES * HOSTS + crash % HOSTS);
    }
    federation->Inject(faults);
    watch.EndSetUp();
    NS_ABORT_MSG_IF(federation->Run(duration).GetVerdict() != Verdict::HELD, "not perfect");
}

/** Hosts crash and recover all the time, so that the monitors never stop taking samples. */
void
RunChurn(const Time& duration, Stopwatch& watch)
{
    NetworkHelper networks;
    networks.Set("Channel", StringValue("bus"));
    FederationHelper helper;
    helper.SetChurn("TimeToFailure", StringValue("ns3::ExponentialRandomVariable[Mean=200]"));
    helper.SetChurn("TimeToRepair", StringValue("ns3::ExponentialRandomVariable[Mean=2]"));
    const auto federation = helper.Install(networks.Build(LoadTopology("random:16"), HOSTS));
    watch.EndSetUp();
    NS_ABORT_MSG_IF(federation->Run(duration).GetVerdict() == Verdict::FAILED, "not perfect");
}

void
Print(const std::string& kind, uint32_t hosts, int seconds, const Cost& cost)
{
    PrintRow(std::cout,
             Concat(hosts, kind, ", ", seconds, " s"),
             WithOverheads({Fixed(cost.run, 2),
                            Fixed(1e6 * (cost.setUp + cost.run) / hosts, 0),
                            Fixed(cost.peakKibibytes / hosts, 1)},
                           cost));
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        uint32_t largest = 0;
        Flags flags(__FILE__,
                    "Times a federation, a tenth of it, and that tenth ten times as long.");
        flags.Add("domains", "domains of 32 hosts", "3125", [&](const auto& text) {
            largest = ParseCount(text, 10 * CRASHES);
        });
        flags.Parse(argc, argv);

        PrintRow(std::cout, "", WithOverheads({"run s", "us/host", "KiB/host"}));
        // The small one runs before and after the large, since a machine's speed wanders.
        const uint32_t tenth = largest / 10;
        for (const auto& [domains, seconds] :
             {std::pair(tenth, 10), {largest, 10}, {tenth, 10}, {tenth, 100}})
        {
            const Cost cost = MeasureOnce(
                {"the federation", [size = domains, length = seconds](Stopwatch& watch) {
                     RunFederation(size, Seconds(length), watch);
                 }});
            Print(" hosts", domains * HOSTS, seconds, cost);
        }
        for (const int seconds : {300, 3000})
        {
            Print(" with churn", 16 * HOSTS, seconds, MeasureOnce({"churn", [=](Stopwatch& watch) {
                                                                       RunChurn(Seconds(seconds),
                                                                                watch);
                                                                   }}));
        }
        return 0;
    });
}
