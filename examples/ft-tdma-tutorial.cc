// SPDX-License-Identifier: GPL-2.0-only

// One domain of TDMA radios beside one on Ethernet: watch the devices find their slots.

#include "ns3/core-module.h"
#include "ns3/fault-tolerance-module.h"

#include <iostream>

using namespace ns3;
using namespace ns3::ft;

static void
PrintSlot(HostId host, uint32_t slot, bool taken)
{
    std::cout << Simulator::Now().As(Time::S) << ": host " << host
              << (taken ? " takes slot " : " frees slot ") << slot << '\n';
}

int
main(int argc, char* argv[])
{
    RequireStandardOutput();
    CommandLine(__FILE__).Parse(argc, argv);

    NetworkHelper networks;
    networks.Set("Channel", StringValue("tdma,csma"));
    networks.SetTdma("Slots", UintegerValue(8));
    const auto federation = FederationHelper().Install(networks.Build(LoadTopology("line:2"), 4));
    Config::ConnectWithoutContext("/NodeList/*/DeviceList/*/$ns3::ft::TdmaDevice/Slot",
                                  MakeCallback(&PrintSlot));

    // Host 1 crashes and its device lives on; host 2's device dies, and the host halts.
    federation->Inject(
        FaultSchedule().Crash(Seconds(2), 1).CrashDevice(Seconds(3), 2).Recover(Seconds(4), 1));

    const Report report = federation->Run(Seconds(6));
    Simulator::Destroy();
    std::cout << '\n' << report;
    return report.GetExitStatus();
}
