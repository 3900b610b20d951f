// SPDX-License-Identifier: GPL-2.0-only

// Replays the recorded faults of a cluster on a federation of 400 hosts, on a scale of time.

#include "ns3/ft-error.h"
#include "ns3/ft-fault-trace.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-program.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"
#include "ns3/ft-topology-flags.h"
#include "ns3/string.h"

#include <iostream>

using namespace ns3;
using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        std::optional<FaultTrace> trace;
        uint32_t hostsPerDomain = 0;
        Time day;
        std::string out;
        NetworkHelper networks;

        Flags flags(__FILE__, "Replays a fault trace, and checks that the detector was perfect.");
        flags.Add("trace", "a table of outages, or a JSON trace", "", [&](const auto& text) {
            trace = FaultTrace::Load(text);
        });
        flags.Add("day", "simulated time for each day of the trace", "1s", [&](const auto& text) {
            day = ToTime(ParseTime(text));
        });
        TopologyFlags topology(flags, "grid:4x5", FederatedNetwork::MAX_DOMAINS);
        flags.Add("hosts", "hosts in each domain", "20", [&](const auto& text) {
            hostsPerDomain = ParseCount(text, 1, FederatedNetwork::MAX_DOMAIN_HOSTS);
        });
        flags.Add("channel", "dedicated channel: bus, csma or tdma", "bus", [&](const auto& text) {
            ParseChannelKinds(text);
            networks.Set("Channel", StringValue(text));
        });
        flags.Overrides("ns3::ft::FederatedNetwork::Channel");
        flags.Add("out", "folder for the results", "", [&](const auto& text) { out = text; });
        flags.Parse(argc, argv);
        if (!trace)
        {
            Refuse("--trace: name a fault trace, such as examples/fault-trace.json");
        }
        // Ten more seconds let the last fault be judged.
        const Time duration = At("--day", [&] { return trace->GetEnd(day); }) + Seconds(10);

        const auto federation =
            FederationHelper().Install(networks.Build(topology.GetGraph(), hostsPerDomain));
        federation->AssignStreams(0);
        federation->Inject(trace->ToSchedule(federation->GetRoster().GetAllHosts().size, day));
        federation->SetChoices(flags.GetChoices());
        if (!out.empty())
        {
            At("--out", [&] { federation->WriteTo(out); });
        }

        const Report report = federation->RunAttended(duration);
        std::cout << *trace << '\n' << report;
        return report.GetExitStatus();
    });
}
