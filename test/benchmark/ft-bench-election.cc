// SPDX-License-Identifier: GPL-2.0-only

// The cost of a move under a daemon, and of a beacon against the same packet with no receiver.

#include "ft-benchmark.h"

#include "ns3/ft-election-helper.h"
#include "ns3/ft-program.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <sys/mman.h>

using namespace ns3;
using namespace ns3::ft;

namespace
{

/** Memory in which a timed process leaves results for the others. It is reserved, not used. */
template <typename Item>
Item*
Share(std::size_t count)
{
    void* memory = mmap(nullptr,
                        count * sizeof(Item),
                        PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE,
                        -1,
                        0);
    NS_ABORT_IF(memory == MAP_FAILED);
    return static_cast<Item*>(memory);
}

/** One packet that an agent sent. */
struct Sent
{
    Nanos time;
    uint32_t node;
    uint32_t device;
    uint32_t bytes;
};

constexpr std::size_t MOST_SENT = 50'000'000;
Sent* const g_sent = Share<Sent>(MOST_SENT);
uint64_t* const g_count = Share<uint64_t>(1);

void
Record(const Packet& beacon, const NetDevice& device)
{
    NS_ABORT_IF(*g_count == MOST_SENT);
    g_sent[(*g_count)++] = {TrueNow(),
                            device.GetNode()->GetId(),
                            device.GetIfIndex(),
                            beacon.GetSize()};
}

void
Ignore(Ptr<NetDevice>,
       Ptr<const Packet>,
       uint16_t,
       const Address&,
       const Address&,
       NetDevice::PacketType)
{
}

/** Sends the recorded packets of one instant, and schedules the next. */
void
Replay(const Wan* wan, std::size_t next)
{
    static const std::array<uint8_t, 1500> bytes{};
    for (const Nanos now = TrueNow(); next < *g_count && g_sent[next].time == now; ++next)
    {
        const auto device = wan->GetRouter(g_sent[next].node)->GetDevice(g_sent[next].device);
        device->Send(Create<Packet>(bytes.data(), g_sent[next].bytes),
                     device->GetBroadcast(),
                     0x0800);
    }
    if (next < *g_count)
    {
        Simulator::Schedule(ToTime(g_sent[next].time - TrueNow()), &Replay, wan, next);
    }
}

/** Runs the simulator, and times all but the first instant, in which the nodes initialize. */
void
RunTimed(Stopwatch& watch, const Time& duration)
{
    Simulator::Schedule(NanoSeconds(1), &Stopwatch::EndSetUp, &watch);
    Simulator::Stop(duration);
    Simulator::Run();
}

void
TimeNetwork(const std::string& topology, const Time& duration, uint32_t repeats)
{
    const auto agents = [&](Stopwatch& watch, bool record) {
        const auto election = ElectionHelper().Install(LoadTopology(topology));
        election->AssignStreams(0);
        for (std::size_t i = 0; record && i < election->GetAgents().size(); ++i)
        {
            election->GetAgents()[i]->TraceConnectWithoutContext("Tx", MakeCallback(&Record));
        }
        RunTimed(watch, duration);
    };
    const auto empty = [&](Stopwatch& watch) {
        const auto wan = ElectionHelper::BuildNetwork(LoadTopology(topology));
        for (uint32_t node = 0; node < wan->GetVertexCount(); ++node)
        {
            wan->GetRouter(node)->RegisterProtocolHandler(MakeCallback(&Ignore), 0x0800, nullptr);
        }
        Simulator::ScheduleNow(&Replay, PeekPointer(wan), std::size_t{0});
        RunTimed(watch, duration);
    };
    *g_count = 0;
    MeasureOnce({"recording", [&](Stopwatch& watch) { agents(watch, true); }});
    const auto costs =
        Measure({{"agents", [&](Stopwatch& watch) { agents(watch, false); }}, {"empty", empty}},
                repeats);
    PrintRow(std::cout,
             topology.substr(topology.rfind('/') + 1),
             WithOverheads({Concat(*g_count),
                            Fixed(costs[0].run * 1e9 / *g_count, 0),
                            Fixed(costs[1].run * 1e9 / *g_count, 0),
                            Fixed(costs[0].run / costs[1].run, 2)},
                           costs[0]));
}

void
TimeDaemon(const std::string& topology, bool corrupt)
{
    const Cost cost = MeasureOnce({topology, [&](Stopwatch& watch) {
                                       const Graph graph = LoadTopology(topology);
                                       DaemonElection plan;
                                       plan.corrupt = corrupt;
                                       plan.maxMoves = corrupt ? 2'000'000 : 0;
                                       watch.EndSetUp();
                                       const ElectionReport report = plan.Run(graph);
                                       NS_ABORT_IF(report.GetVerdict() != Verdict::HELD &&
                                                   report.total.moves != plan.maxMoves);
                                       *g_count = report.total.moves;
                                   }});
    PrintRow(
        std::cout,
        topology.substr(topology.rfind('/') + 1),
        WithOverheads(
            {corrupt ? "corrupt" : "clean", Concat(*g_count), Fixed(cost.run * 1e9 / *g_count, 0)},
            cost));
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        std::vector<std::string> files;
        uint32_t repeats = 0;
        std::string part;
        Flags flags(__FILE__,
                    "Times the election. With FT_DATA set, Inet's sample is an input too.");
        flags.Add("repeats", "runs of each way on the network", "3", [&](const std::string& text) {
            repeats = ParseCount(text, 1, 99);
        });
        flags.Add("only", "daemon or network", "", [&](const std::string& text) {
            part = text;
            if (part != "daemon" && part != "network")
            {
                Refuse("neither daemon nor network");
            }
        });
        flags.Parse(argc, argv);
        if (const char* data = std::getenv("FT_DATA"))
        {
            files.push_back(Concat(data, "/ns3-topology-read/Inet_toposample.txt"));
        }
        files.emplace_back("random:10000");
        if (part != "network")
        {
            PrintRow(std::cout, "central daemon", WithOverheads({"start", "moves", "ns a move"}));
            for (const char* topology : {"random:1000", "star:100000"})
            {
                TimeDaemon(topology, true);
            }
            for (const std::string& topology : files)
            {
                TimeDaemon(topology, true);
            }
            TimeDaemon("random:1000000", false);
        }
        if (part != "daemon")
        {
            PrintRow(std::cout,
                     "network, ns a packet",
                     WithOverheads({"packets", "agents", "empty", "ratio"}));
            TimeNetwork("random:100", Seconds(100), repeats);
            for (const std::string& topology : files)
            {
                TimeNetwork(topology, Seconds(1), repeats);
            }
        }
        return 0;
    });
}
