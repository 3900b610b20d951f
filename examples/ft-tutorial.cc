// SPDX-License-Identifier: GPL-2.0-only

// A first experiment: build a federation, crash some hosts, watch one detector, read the verdict.

#include "ns3/core-module.h"
#include "ns3/fault-tolerance-module.h"

#include <iostream>

using namespace ns3;
using namespace ns3::ft;

static void
PrintSuspicion(HostId observer, HostId subject, Incarnation /*incarnation*/)
{
    std::cout << Simulator::Now().As(Time::S) << ": host " << observer << " suspects host "
              << subject << '\n';
}

int
main(int argc, char* argv[])
{
    RequireStandardOutput();
    CommandLine(__FILE__).Parse(argc, argv);

    // Four domains in a ring, with hosts 0-3, 4-11, 12-14 and 15-19.
    const std::vector<uint32_t> sizes = {4, 8, 3, 5};
    NetworkHelper networks;
    networks.SetWan("Loss", DoubleValue(0.1));
    const auto network = networks.Build(LoadTopology("ring:4"), sizes);

    FederationHelper helper;
    helper.SetDomainDetector("Period", TimeValue(MilliSeconds(50)));
    const auto federation = helper.Install(network);

    // Host 4 is its domain's active replica.
    federation->Inject(FaultSchedule()
                           .Crash(Seconds(1), 4)
                           .LinkDown(Seconds(2), 0, 1)
                           .Crash(Seconds(3), 9)
                           .Recover(Seconds(4), 4));
    federation->GetDetector(0)->TraceConnectWithoutContext("Suspect",
                                                           MakeCallback(&PrintSuspicion));

    const Report report = federation->Run(Seconds(10));
    Simulator::Destroy();
    std::cout << '\n' << report;
    return report.GetExitStatus();
}
