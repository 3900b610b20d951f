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

        PrintRow(std::cout, "", {"set-up s", "run s", "us/host", "peak MiB", "KiB/host"});
        for (const auto& [domains, seconds] :
             {std::pair(largest / 10, 10), std::pair(largest / 10, 100), std::pair(largest, 10)})
        {
            const double hosts = domains * HOSTS;
            const Cost cost = MeasureOnce(
                {"the federation", [size = domains, length = seconds](Stopwatch& watch) {
                     RunFederation(size, Seconds(length), watch);
                 }});
            PrintRow(std::cout,
                     Concat(domains * HOSTS, " hosts, ", seconds, " s"),
                     {Fixed(cost.setUp, 2),
                      Fixed(cost.run, 2),
                      Fixed(1e6 * (cost.setUp + cost.run) / hosts, 0),
                      Fixed(cost.peakKibibytes / 1024, 0),
                      Fixed(cost.peakKibibytes / hosts, 1)});
        }
        return 0;
    });
}
