// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/fault-tolerance-module.h"

#include <iostream>

int
main()
{
    using namespace ns3::ft;
    auto federation = FederationHelper().Install(NetworkHelper().Build(LoadTopology("ring:6"), 8));
    federation->Inject(FaultSchedule().Crash(ns3::Seconds(2.5), 17));
    std::cout << federation->Run(ns3::Seconds(10));
}
