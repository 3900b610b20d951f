// SPDX-License-Identifier: GPL-2.0-only

// An election across an Ethernet, a point-to-point line and a chain of ad hoc WiFi hops.
//
//   0   1   2 ----- 3 ))) 4 ))) 5
//   =========

#include "ns3/core-module.h"
#include "ns3/csma-module.h"
#include "ns3/ft-election-helper.h"
#include "ns3/ft-standard-output.h"
#include "ns3/mobility-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/yans-wifi-helper.h"

#include <iostream>

using namespace ns3;
using namespace ns3::ft;

static NetDeviceContainer
ChainByRadio(const NodeContainer& nodes)
{
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", DoubleValue(30));
    mobility.Install(nodes);
    YansWifiChannelHelper air;
    air.SetPropagationDelay("ns3::ConstantSpeedPropagationDelayModel");
    air.AddPropagationLoss("ns3::RangePropagationLossModel", "MaxRange", DoubleValue(40));
    YansWifiPhyHelper phy;
    phy.SetChannel(air.Create());
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager");
    return wifi.Install(phy, mac, nodes);
}

static void
PrintStanding(HostId host, const Standing& standing)
{
    std::cout << Simulator::Now().As(Time::S) << ": node " << host << " has leader "
              << standing.leader << " at distance " << standing.distance << '\n';
}

int
main(int argc, char* argv[])
{
    RequireStandardOutput();
    CommandLine(__FILE__).Parse(argc, argv);

    NodeContainer n;
    n.Create(6);
    NetDeviceContainer devices = CsmaHelper().Install(NodeContainer(n.Get(0), n.Get(1), n.Get(2)));
    PointToPointHelper line;
    line.SetDeviceAttribute("DataRate", StringValue("2Mbps"));
    devices.Add(line.Install(n.Get(2), n.Get(3)));
    devices.Add(ChainByRadio(NodeContainer(n.Get(3), n.Get(4), n.Get(5))));

    const auto election = ElectionHelper().Install(devices);
    election->GetAgent(0)->TraceConnectWithoutContext("Standing", MakeCallback(&PrintStanding));

    election->Inject(FaultSchedule()
                         .Crash(Seconds(5), 5)
                         .LinkDown(Seconds(10), 2, 3)
                         .LinkUp(Seconds(15), 2, 3)
                         .Add({ToNanos(Seconds(20)), Action::CORRUPT, 3}));
    // Node 1 comes to have the most of some resource.
    election->ChangeValue({ToNanos(Seconds(25)), 1, 64});

    const ElectionReport report = election->Run();
    Simulator::Destroy();
    std::cout << '\n' << report << '\n';
    report.WriteDot(std::cout);
    return report.GetExitStatus();
}
