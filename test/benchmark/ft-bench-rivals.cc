// SPDX-License-Identifier: GPL-2.0-only

// The cost of each rival at 100 and 1,000 hosts, against the same datagrams with no deadlines.

#include "ft-benchmark.h"

#include "ns3/boolean.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-program.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

using namespace ns3;
using namespace ns3::ft;

namespace
{

struct Size
{
    uint32_t domains;
    uint32_t hosts;
    double seconds;
};

Way
MakeWay(const std::string& detector, Size size, bool broadcast, bool deadlines = true)
{
    return {deadlines ? detector : "no deadlines", [=](Stopwatch& watch) {
                FederationHelper helper;
                helper.SetDetectorType(detector);
                if (detector != "swim")
                {
                    helper.SetDetector("Broadcast", BooleanValue(broadcast));
                }
                if (!deadlines)
                {
                    helper.SetDetector("Timeout", TimeValue(Days(1)));
                }
                const auto federation = helper.Install(
                    NetworkHelper().Build(LoadTopology(Concat("random:", size.domains)),
                                          size.hosts));
                watch.EndSetUp();
                federation->Run(Seconds(size.seconds));
            }};
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Flags flags(__FILE__, "Times each rival at 100 and 1,000 hosts, in processor time.");
        uint32_t repeats = 0;
        bool unicast = false;
        flags.Add("repeats", "runs to take the median of", "3", [&](const std::string& text) {
            repeats = ParseCount(text, 1, 100);
        });
        flags.AddSwitch("unicast", "one heartbeat to each host, not each domain; slow", unicast);
        flags.Parse(argc, argv);

        for (const Size size : {Size{10, 10, 30}, Size{20, 50, 5}})
        {
            std::vector<Way> ways{MakeWay("timeout", size, !unicast, false)};
            for (const char* rival : {"timeout", "chen", "chen-sync", "phi", "cassandra", "swim"})
            {
                ways.push_back(MakeWay(rival, size, !unicast));
            }
            const std::vector<Cost> costs = Measure(ways, repeats);
            PrintRow(std::cout << '\n',
                     Concat(size.domains * size.hosts, " hosts"),
                     WithOverheads({"ms per s", "ratio"}));
            for (std::size_t i = 0; i < ways.size(); ++i)
            {
                PrintRow(std::cout,
                         ways[i].name,
                         WithOverheads({Fixed(1000 * costs[i].run / size.seconds, 1),
                                        Fixed(costs[i].run / costs[0].run, 2)},
                                       costs[i]));
            }
        }
        return 0;
    });
}
