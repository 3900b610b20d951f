// SPDX-License-Identifier: GPL-2.0-only

// The paper's claim of scale: datagrams across the WAN, for flat heartbeats and for a hierarchy.

#include "ns3/core-module.h"
#include "ns3/fault-tolerance-module.h"
#include "ns3/ipv4-l3-protocol.h"

#include <iostream>
#include <numeric>

using namespace ns3;
using namespace ns3::ft;

namespace
{

constexpr uint32_t HOSTS = 8;

void
CountIfLeaving(uint64_t* sent,
               const Ipv4Header& header,
               Ptr<const Packet> /*payload*/,
               uint32_t /*interface*/)
{
    const bool local = Ipv4Mask("/24").IsMatch(header.GetSource(), header.GetDestination());
    *sent += !local && Simulator::Now() >= Seconds(1) ? 1 : 0;
}

/** What all hosts, and what the busiest, send to other domains in the second second. */
std::string
CountDatagrams(uint32_t domains, const FederationHelper& helper, const FaultSchedule& faults)
{
    NetworkHelper networks;
    networks.Set("Channel", StringValue("bus"));
    const auto network = networks.Build(LoadTopology(Concat("random:", domains)), HOSTS);
    const auto federation = helper.Install(network);
    federation->AssignStreams(0);
    federation->Inject(faults);
    std::vector<uint64_t> sent(domains * HOSTS);
    for (uint32_t host = 0; host < sent.size(); ++host)
    {
        network->GetHosts().Get(host)->GetObject<Ipv4L3Protocol>()->TraceConnectWithoutContext(
            "SendOutgoing",
            MakeBoundCallback(&CountIfLeaving, &sent[host]));
    }
    NS_ABORT_IF(federation->Run(Seconds(2)).GetVerdict() != Verdict::HELD);
    Simulator::Destroy();
    return Concat(std::accumulate(sent.begin(), sent.end(), uint64_t{0}),
                  '/',
                  *std::max_element(sent.begin(), sent.end()));
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Flags(__FILE__, "Counts datagrams across the WAN: those of all hosts / of the busiest.")
            .Parse(argc, argv);
        PrintRow(std::cout, "", {"flat", "2 levels", "3 levels", "2 levels", "3 levels"});
        PrintRow(std::cout, "", {"a second", "a crash", "a crash", "probing, s", "probing, s"});
        for (const uint32_t domains : {4, 16, 64, 144})
        {
            FederationHelper flat;
            flat.SetDetectorType("timeout");
            std::vector<std::string> cells{CountDatagrams(domains, flat, {})};
            for (const bool partitionable : {false, true})
            {
                for (const uint32_t levels : {2, 3})
                {
                    FederationHelper helper;
                    helper.SetDetector("Levels", UintegerValue(levels));
                    helper.SetDetector("Partitionable", BooleanValue(partitionable));
                    cells.push_back(CountDatagrams(
                        domains,
                        helper,
                        partitionable ? FaultSchedule()
                                      : FaultSchedule().Crash(Seconds(1), domains * HOSTS - 1)));
                }
            }
            PrintRow(std::cout, Concat(domains * HOSTS, " hosts"), cells);
        }
        return 0;
    });
}
