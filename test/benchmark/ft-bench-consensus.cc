// SPDX-License-Identifier: GPL-2.0-only

// What consensus costs beside the packets that it sends: each run is recorded, and then the same
// datagrams go at the same times over the same network through bare UDP sockets.

#include "ft-benchmark.h"

#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-program.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"
#include "ns3/inet-socket-address.h"
#include "ns3/socket.h"
#include "ns3/udp-socket-factory.h"

using namespace ns3;
using namespace ns3::ft;

namespace
{

constexpr uint16_t PORT = 7500;

struct Case
{
    std::string topology;
    uint32_t hostsPerDomain;
    uint64_t instances;
};

struct Datagram
{
    Time time;
    HostId to;
    uint32_t size;
};

/** By sender. */
using Recording = std::map<HostId, std::vector<Datagram>>;

/** The detector sends nothing, so that all the work is consensus. */
Ptr<Federation>
Build(const Case& scenario)
{
    FederationHelper helper;
    helper.SetDetectorType("ns3::ft::SyntheticDetector");
    const auto federation = helper.Install(
        NetworkHelper().Build(LoadTopology(scenario.topology), scenario.hostsPerDomain));
    federation->AssignStreams(0);
    return federation;
}

void
Record(Recording* recording, HostId host, HostId to, Ptr<const Packet> payload)
{
    (*recording)[host].push_back({Simulator::Now(), to, payload->GetSize()});
}

LinkTraffic
RunConsensus(const Case& scenario,
             const std::string& algorithm,
             Stopwatch& watch,
             Recording* recording = nullptr)
{
    const auto federation = Build(scenario);
    const auto group = ConsensusHelper(algorithm).Install(federation);
    group->Propose({Seconds(1), scenario.instances});
    for (const HostId host : recording != nullptr ? group->GetHosts() : HostRange())
    {
        group->GetApplication(host)->TraceConnectWithoutContext(
            "Tx",
            MakeBoundCallback(&Record, recording));
    }
    watch.EndSetUp();
    NS_ABORT_MSG_IF(federation->Run(Days(1)).GetVerdict() != Verdict::HELD, "consensus failed");
    return group->GetTraffic();
}

void
Drain(Ptr<Socket> socket)
{
    socket->Recv();
}

/** Sends one host's recorded datagrams, with one event for each instant. */
struct Player
{
    Ptr<Socket> socket;
    const Roster* roster;
    const std::vector<Datagram>* datagrams;
    std::size_t next = 0;

    void Play()
    {
        for (; next < datagrams->size() && (*datagrams)[next].time <= Simulator::Now(); ++next)
        {
            const Datagram& datagram = (*datagrams)[next];
            socket->SendTo(Create<Packet>(datagram.size),
                           0,
                           InetSocketAddress(roster->GetAddress(datagram.to), PORT));
        }
        if (next < datagrams->size())
        {
            Simulator::Schedule((*datagrams)[next].time - Simulator::Now(), &Player::Play, this);
        }
    }
};

void
RunBareSockets(const Case& scenario, const Recording& recording, Stopwatch& watch)
{
    const auto federation = Build(scenario);
    std::deque<Player> players;
    for (const auto& [host, datagrams] : recording)
    {
        const Ptr<Node> node = federation->GetNetwork()->GetHosts().Get(host);
        const auto socket = Socket::CreateSocket(node, UdpSocketFactory::GetTypeId());
        socket->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
        socket->SetRecvCallback(MakeCallback(&Drain));
        players.push_back({socket, &federation->GetRoster(), &datagrams});
        Simulator::ScheduleWithContext(node->GetId(), Time(), &Player::Play, &players.back());
    }
    watch.EndSetUp();
    federation->Run(Days(1));
}

void
Compare(const Case& scenario, const std::string& algorithm, uint32_t repeats)
{
    Recording recording;
    Stopwatch unused;
    const LinkTraffic traffic = RunConsensus(scenario, algorithm, unused, &recording);
    Simulator::Destroy();
    const std::vector<Cost> costs = Measure(
        {{"consensus", [&](Stopwatch& watch) { RunConsensus(scenario, algorithm, watch); }},
         {"bare UDP", [&](Stopwatch& watch) { RunBareSockets(scenario, recording, watch); }}},
        repeats);
    PrintRow(std::cout,
             Concat(recording.size(), " hosts, ", scenario.instances, " times"),
             WithOverheads({std::to_string(traffic.messages),
                            std::to_string(traffic.datagrams),
                            Fixed(costs[0].run, 2),
                            Fixed(1e6 * costs[0].run / traffic.messages, 1),
                            Fixed(1e6 * costs[0].run / traffic.datagrams, 1),
                            Fixed(costs[0].run / costs[1].run, 2)},
                           costs[0]));
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        std::string algorithm;
        uint32_t repeats = 0;
        Flags flags(__FILE__, "Times consensus against its own packets on bare UDP sockets.");
        flags.Add("algorithm", "as for ft-consensus", "chandra-toueg", [&](const auto& text) {
            ConsensusHelper().SetAlgorithmType(text);
            algorithm = text;
        });
        flags.Add("repeats", "runs of each way; the median counts", "3", [&](const auto& text) {
            repeats = ParseCount(text, 1);
        });
        flags.Parse(argc, argv);

        PrintRow(std::cout,
                 algorithm,
                 WithOverheads(
                     {"messages", "datagrams", "run s", "us/message", "us/datagram", "of bare"}));
        // The first three differ in their hosts; the last is the cheapest network there is.
        for (const Case& scenario : {Case{"ring:3", 1, 1000},
                                     Case{"ring:3", 10, 20},
                                     Case{"random:30", 10, 1},
                                     Case{"line:1", 3, 10'000}})
        {
            Compare(scenario, algorithm, repeats);
        }
        return 0;
    });
}
