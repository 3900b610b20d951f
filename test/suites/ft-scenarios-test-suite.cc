// SPDX-License-Identifier: GPL-2.0-only

#include "ft-random-scenario.h"
#include "ft-test-support.h"

#include <iostream>

namespace ns3::ft
{

namespace
{

void
KeepsItsPromise(SimulationCase& test, bool partitionable)
{
    std::size_t crashes = 0;
    std::size_t detections = 0;
    const uint32_t scenarios = CountScenarios(30);
    for (uint32_t seed = 1; seed <= scenarios; ++seed)
    {
        const RandomScenario scenario(seed, partitionable);
        const Report report = scenario.Run(*scenario.Build());
        Simulator::Destroy();
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, "seed ", seed, '\n', report);

        const auto& faults = scenario.faults.GetFaults();
        for (const auto& halt : report.selfHalts)
        {
            const bool provoked =
                std::any_of(faults.begin(), faults.end(), [&](const Fault& fault) {
                    return fault.target == halt.first.first &&
                           (fault.action == Action::DEVICE_CRASH ||
                            (fault.action == Action::PAUSE && fault.length > report.timeout / 3));
                });
            FT_CHECK(test, provoked, "seed ", seed, ": host ", halt.first.first, " halted");
        }
        crashes += report.crashes.size();
        detections += report.local.detectionTime.count + report.remote.detectionTime.count;
    }
    FT_CHECK(test, crashes > scenarios);
    std::cout << scenarios << " scenarios, " << crashes << " crashes, " << detections
              << " detections\n";
}

const SimulationSuite SUITE("ft-scenarios",
                            {{"stays perfect", [](auto& test) { KeepsItsPromise(test, false); }},
                             {"is eventually perfect if partitionable",
                              [](auto& test) { KeepsItsPromise(test, true); }}});

} // namespace

} // namespace ns3::ft
