// SPDX-License-Identifier: GPL-2.0-only

// A federation on a network that is built with ns-3's own helpers: three sites around a core
// router, with global routing.

#include "ns3/core-module.h"
#include "ns3/csma-module.h"
#include "ns3/fault-tolerance-module.h"
#include "ns3/internet-module.h"
#include "ns3/point-to-point-module.h"

#include <iostream>

using namespace ns3;
using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    RequireStandardOutput();
    CommandLine(__FILE__).Parse(argc, argv);

    CsmaHelper ethernet;
    ethernet.SetChannelAttribute("DataRate", StringValue("10Mbps"));
    PointToPointHelper line;
    line.SetDeviceAttribute("DataRate", StringValue("2Mbps"));
    line.SetChannelAttribute("Delay", StringValue("20ms"));
    const InternetStackHelper stack;
    Ipv4AddressHelper addresses("192.168.0.0", "255.255.255.0");

    const auto core = CreateObject<Node>();
    stack.Install(core);
    const auto network = CreateObject<FederatedNetwork>();
    for (const uint32_t size : {3, 6, 4})
    {
        NodeContainer hosts;
        hosts.Create(size);
        const auto router = CreateObject<Node>();
        const NodeContainer site(hosts, router);
        stack.Install(site);
        addresses.Assign(ethernet.Install(site));
        addresses.NewNetwork();
        addresses.Assign(line.Install(router, core));
        addresses.NewNetwork();

        // A second Ethernet, without IP, is the dedicated channel.
        network->AddDomain(hosts, ethernet.Install(hosts), router);
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();

    const auto federation = FederationHelper().Install(network);
    federation->Inject(FaultSchedule()
                           .Crash(Seconds(1), 0)
                           .Partition(Seconds(2), 1)
                           .Crash(Seconds(2.5), 5)
                           .Heal(Seconds(3), 1));

    Simulator::Stop(Seconds(10));
    Simulator::Run();
    const Report report = federation->Finish();
    Simulator::Destroy();
    std::cout << report;
    return report.GetExitStatus();
}
