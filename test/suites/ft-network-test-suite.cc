// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/double.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-switch.h"
#include "ns3/ft-topology.h"
#include "ns3/inet-socket-address.h"
#include "ns3/mobility-model.h"
#include "ns3/node-list.h"
#include "ns3/string.h"
#include "ns3/udp-socket-factory.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <map>
#include <set>

namespace ns3::ft
{

namespace
{

/** Sends datagrams between the hosts of a bare network, and notes what becomes of each. */
class Post
{
  public:
    struct Fate
    {
        std::vector<Time> arrivals;
        std::vector<DropCause> drops;
    };

    explicit Post(Ptr<FederatedNetwork> network)
        : m_network(network)
    {
        for (const Domain& domain : network->GetDomains())
        {
            m_addresses.insert(m_addresses.end(), domain.addresses.begin(), domain.addresses.end());
        }
        for (uint32_t host = 0; host < m_addresses.size(); ++host)
        {
            m_sockets.push_back(
                Socket::CreateSocket(network->GetHosts().Get(host), UdpSocketFactory::GetTypeId()));
            m_sockets.back()->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
            m_sockets.back()->SetAllowBroadcast(true);
            m_sockets.back()->SetRecvCallback(MakeCallback(&Post::OnArrival, this));
        }
        for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
        {
            for (uint32_t i = 0; i < (*node)->GetNDevices(); ++i)
            {
                Port::Of((*node)->GetDevice(i))
                    ->TraceConnectWithoutContext("Drop", MakeCallback(&Post::OnDrop, this));
            }
        }
        network->GetWan()->TraceConnectWithoutContext("Drop", MakeCallback(&Post::OnWanDrop, this));
    }

    /** Gives the packet's uid. */
    uint64_t Send(const Time& at, uint32_t from, Ipv4Address to, uint32_t bytes = 48)
    {
        const auto packet = Create<Packet>(bytes);
        fates[packet->GetUid()];
        RunAfter(at, m_network->GetHosts().Get(from)->GetId(), [this, packet, from, to] {
            m_sockets[from]->SendTo(packet, 0, InetSocketAddress(to, PORT));
        });
        return packet->GetUid();
    }

    uint64_t Send(const Time& at, uint32_t from, uint32_t to, uint32_t bytes = 48)
    {
        return Send(at, from, m_addresses.at(to), bytes);
    }

    /** When a packet arrived; 0 unless it did so exactly once. */
    Time GetArrival(uint64_t uid)
    {
        return fates[uid].arrivals.size() == 1 ? fates[uid].arrivals[0] : Time();
    }

    std::map<uint64_t, Fate> fates;

  private:
    static constexpr uint16_t PORT = 9;

    void OnArrival(Ptr<Socket> socket)
    {
        fates[socket->Recv()->GetUid()].arrivals.push_back(Simulator::Now());
    }

    void OnDrop(Ptr<const Packet> frame, DropCause cause)
    {
        fates[frame->GetUid()].drops.push_back(cause);
    }

    void OnWanDrop(Ptr<const Packet> packet, uint32_t /*vertex*/, DropCause cause)
    {
        OnDrop(packet, cause);
    }

    Ptr<FederatedNetwork> m_network;
    std::vector<Ipv4Address> m_addresses;
    std::vector<Ptr<Socket>> m_sockets;
};

NetworkHelper
MakeSwitched()
{
    NetworkHelper helper;
    helper.Set("Lan", StringValue("switch"));
    return helper;
}

void
RunFor(const Time& duration)
{
    Simulator::Stop(duration);
    Simulator::Run();
}

void
SwitchOffFor(const Ptr<Node>& node, const Time& at, const Time& length)
{
    RunAfter(at, node->GetId(), [node] { SetDevicePower(node, false); });
    RunAfter(at + length, node->GetId(), [node] { SetDevicePower(node, true); });
}

void
SwitchStoresAndForwardsInFullDuplex(SimulationCase& test)
{
    Post post(MakeSwitched().Build(LoadTopology("line:1"), 6));
    // With the headers of UDP, IP and Ethernet, this takes 80 us at 100 Mb/s.
    constexpr uint32_t BYTES = 1000 - 46;
    const Time start = Seconds(1);
    const Time first = start + MicroSeconds(2 * 80) + NanoSeconds(6560);
    const Time next = MicroSeconds(80) + NanoSeconds(960);
    const uint64_t there = post.Send(start, 0, 1, BYTES);
    const uint64_t back = post.Send(start, 1, 0, BYTES);
    const uint64_t behindAtTheSender = post.Send(start, 0, 5, BYTES);
    const uint64_t beside = post.Send(start, 2, 3, BYTES);
    const uint64_t behindAtTheSwitch = post.Send(start, 4, 3, BYTES);
    const uint64_t toAll = post.Send(Seconds(2), 2, Ipv4Address("10.0.0.255"));
    RunFor(Seconds(3));
    for (const uint64_t uid : {there, back, beside})
    {
        FT_CHECK(test, post.GetArrival(uid) == first, post.GetArrival(uid));
    }
    for (const uint64_t uid : {behindAtTheSender, behindAtTheSwitch})
    {
        FT_CHECK(test, post.GetArrival(uid) == first + next, post.GetArrival(uid));
    }
    FT_CHECK(test, post.fates[toAll].arrivals.size() == 5);
}

void
UnicastTakesTheSameEventsOnAnySwitch(SimulationCase& test)
{
    std::map<std::string, std::set<uint64_t>> counts;
    for (const char* lan : {"switch", "csma"})
    {
        for (const uint32_t hosts : {4, 40})
        {
            NetworkHelper helper;
            helper.Set("Lan", StringValue(lan));
            Post post(helper.Build(LoadTopology("line:1"), hosts));
            RunFor(Seconds(1));
            const uint64_t before = Simulator::GetEventCount();
            const uint64_t uid = post.Send(Time(), 0, 3);
            RunFor(Seconds(1));
            FT_CHECK(test, post.GetArrival(uid) > Time());
            counts[lan].insert(Simulator::GetEventCount() - before);
            Simulator::Destroy();
        }
    }
    FT_CHECK(test, counts["switch"].size() == 1 && counts["csma"].size() == 2);
}

/** Sends in bursts through every kind of trouble; gives the causes of loss that it met. */
std::set<DropCause>
AccountForEveryPacket(SimulationCase& test, const std::string& lan)
{
    NetworkHelper helper;
    helper.Set("Lan", StringValue(lan));
    helper.Set("SwitchQueue", UintegerValue(30));
    helper.Set("WanRate", StringValue("5Mbps"));
    helper.SetWan("Loss", DoubleValue(0.05));
    helper.SetWan("BurstShare", DoubleValue(0.1));
    helper.SetWan("Jitter", TimeValue(MilliSeconds(20)));
    helper.SetCrossTraffic("Load", DoubleValue(0.2));
    const auto network = helper.Build(LoadTopology("ring:4"), std::vector<uint32_t>{3, 0, 3, 3});
    network->AssignStreams(0);
    const Ptr<Wan> wan = network->GetWan();
    Post post(network);
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(1 << 20);
    wan->SetLinkLoss(0, 3, 0.1);
    for (uint32_t step = 1; step <= 60; ++step)
    {
        const Time at = MilliSeconds(100 * step);
        const uint32_t to = random->GetInteger(0, 8);
        const uint32_t from = (to + random->GetInteger(1, 8)) % 9;
        for (uint32_t i = 0; i < (step % 5 == 0 ? 120 : 25); ++i)
        {
            post.Send(at, from, to, 1000);
            post.Send(at, (to + 1) % 9, to, 1000);
        }
        const Time soon = at + MicroSeconds(random->GetInteger(1, 3000));
        const Time outage = MicroSeconds(step % 7 == 0 ? 20 : 70'000);
        const uint32_t vertex = random->GetInteger(0, 3);
        const auto strike = [&](const auto& setUp) {
            RunAfter(soon, [setUp] { setUp(false); });
            RunAfter(soon + outage, [setUp] { setUp(true); });
        };
        if (step % 4 < 2)
        {
            SwitchOffFor(network->GetHosts().Get(step % 4 == 0 ? from : to), soon, outage);
        }
        else if (step % 4 == 2)
        {
            strike([wan, vertex](bool up) { wan->SetLinkUp(vertex, (vertex + 1) % 4, up); });
        }
        else
        {
            strike([wan, vertex](bool up) { wan->SetRouterUp(vertex, up); });
        }
    }
    RunFor(Seconds(9));
    std::set<DropCause> causes;
    std::size_t unaccounted = 0;
    std::size_t arrived = 0;
    for (const auto& [uid, fate] : post.fates)
    {
        unaccounted += fate.arrivals.size() + fate.drops.size() != 1 ? 1 : 0;
        arrived += fate.arrivals.size();
        causes.insert(fate.drops.begin(), fate.drops.end());
    }
    FT_CHECK(test, unaccounted == 0, lan, ": ", unaccounted, " of ", post.fates.size());
    FT_CHECK(test, arrived > 500 && post.fates.size() == 2 * (12 * 120 + 48 * 25), arrived);
    Simulator::Destroy();
    return causes;
}

void
EveryPacketArrivesOrIsDroppedOnce(SimulationCase& test)
{
    for (const char* lan : {"csma", "switch"})
    {
        const std::set<DropCause> causes = AccountForEveryPacket(test, lan);
        for (const DropCause cause : {DropCause::SENDER_OFF,
                                      DropCause::RECEIVER_OFF,
                                      DropCause::LINK_DOWN,
                                      DropCause::CHANCE,
                                      DropCause::QUEUE_FULL,
                                      DropCause::QUEUE_FLUSHED,
                                      DropCause::NO_ROUTE,
                                      DropCause::CROSSING,
                                      DropCause::BURST})
        {
            FT_CHECK(test, causes.count(cause) == 1, lan, ": ", GetName(cause));
        }
    }
}

void
TheBusReportsItsDrops(SimulationCase& test)
{
    NetworkHelper helper;
    helper.Set("Channel", StringValue("bus"));
    const auto network = helper.Build(LoadTopology("line:1"), 3);
    Post post(network);
    const Ptr<NetDevice> sender = network->GetDomains()[0].dedicated.Get(0);
    // Each takes 80.96 us, so two have left and a third is on the wire when the sender goes off.
    RunAfter(Seconds(1), [sender] {
        for (int i = 0; i < 105; ++i)
        {
            sender->Send(Create<Packet>(982), sender->GetBroadcast(), 0x88B5);
        }
    });
    SwitchOffFor(network->GetHosts().Get(1), Seconds(0.5), Seconds(1));
    SwitchOffFor(network->GetHosts().Get(0), Seconds(1) + MicroSeconds(200), Seconds(1));
    RunFor(Seconds(3));
    std::map<DropCause, int> counts;
    for (const auto& [uid, fate] : post.fates)
    {
        FT_CHECK(test, fate.drops.size() == 1);
        ++counts[fate.drops.at(0)];
    }
    const std::map<DropCause, int> expected{{DropCause::QUEUE_FULL, 4},
                                            {DropCause::RECEIVER_OFF, 2},
                                            {DropCause::SENDER_OFF, 1},
                                            {DropCause::QUEUE_FLUSHED, 98}};
    FT_CHECK(test, counts == expected);
}

void
CsmaReportsThatItGaveUp(SimulationCase& test)
{
    const auto network = NetworkHelper().Build(LoadTopology("line:1"), 2);
    Post post(network);
    const Ptr<NetDevice> router = network->GetLanDevices(DomainId(0)).Get(2);
    RunAfter(Seconds(1), [router] {
        const auto burst = Create<Packet>(16'000'000);
        burst->AddPacketTag(FillerTag());
        router->Send(burst, router->GetBroadcast(), 0x0800);
    });
    const uint64_t uid = post.Send(Seconds(1.1), 0, 1);
    RunFor(Seconds(3));
    FT_CHECK(test,
             post.fates.size() == 1 &&
                 post.fates[uid].drops == std::vector{DropCause::CHANNEL_BUSY});
}

void
RadiosReportWhatTheyDoNotHear(SimulationCase& test)
{
    NetworkHelper helper;
    helper.Set("Channel", StringValue("tdma"));
    const auto network = helper.Build(LoadTopology("line:1"), 3);
    const auto federation = FederationHelper().Install(network);
    federation->AssignStreams(0);
    Post post(network);
    RunFor(Seconds(5));
    // Radios may collide while they look for their slots.
    post.fates.clear();
    RunFor(Seconds(1));
    FT_CHECK(test, post.fates.empty(), post.fates.size());
    network->GetHosts().Get(2)->GetObject<MobilityModel>()->SetPosition({5000, 0, 0});
    RunFor(MilliSeconds(100));
    std::size_t missed = 0;
    for (const auto& [uid, fate] : post.fates)
    {
        missed += std::count(fate.drops.begin(), fate.drops.end(), DropCause::NOT_HEARD);
    }
    // In one period, it misses both the others, and both miss it.
    FT_CHECK(test, missed == 4, missed);
}

void
RoutesFollowANewDelay(SimulationCase& test)
{
    const auto network = MakeSwitched().Build(LoadTopology("ring:3"), 1);
    const Ptr<Wan> wan = network->GetWan();
    Post post(network);
    int changes = 0;
    wan->TraceConnectWithoutContext("Change", ToCallback<Callback<void>>([&] { ++changes; }));
    RunAfter(Seconds(1), [wan] { wan->SetLinkDelay(1, 0, MilliSeconds(30)); });
    // Sent at, and the delay of the way: under way, before the routes converge, and the detour.
    std::vector<std::pair<uint64_t, Time>> due;
    for (const auto& [sent, delay] : {std::pair(998, 5), std::pair(1010, 30), std::pair(1060, 10)})
    {
        due.emplace_back(post.Send(MilliSeconds(sent), 0, 1), MilliSeconds(sent + delay));
    }
    RunFor(Seconds(2));
    for (const auto& [uid, time] : due)
    {
        FT_CHECK(test, Abs(post.GetArrival(uid) - time) < MicroSeconds(100), post.GetArrival(uid));
    }
    FT_CHECK(test, changes == 1 && wan->GetLastChange() == std::chrono::seconds(1));
    FT_CHECK(test, wan->GetLinks()[0].GetFirstDelay() == std::chrono::milliseconds(5));
    FT_CHECK(test, !CatchRefusal([&] { wan->CheckLinkDelay(0, 7, Seconds(1)); }).empty());
    FT_CHECK(test, !CatchRefusal([&] { wan->CheckLinkDelay(0, 1, Seconds(-1)); }).empty());
}

/** Sends from each host to each other, and gives the frames that each vertex has passed on. */
std::vector<uint64_t>
CountForwarded(SimulationCase& test, const Ptr<FederatedNetwork>& network)
{
    Post post(network);
    const uint32_t hosts = network->GetHosts().GetN();
    for (uint32_t from = 0; from < hosts; ++from)
    {
        for (uint32_t step = 1; step < hosts; ++step)
        {
            post.Send(MilliSeconds(100 + step), from, (from + step) % hosts);
        }
    }
    RunFor(Seconds(1));
    FT_CHECK(test, std::all_of(post.fates.begin(), post.fates.end(), [](const auto& packet) {
                 return packet.second.arrivals.size() == 1;
             }));
    std::vector<uint64_t> frames(network->GetWan()->GetVertexCount());
    for (const Wan::Link& link : network->GetWan()->GetLinks())
    {
        frames[link.ends[0]] += link.ports[0]->GetSent().frames;
        frames[link.ends[1]] += link.ports[1]->GetSent().frames;
    }
    Simulator::Destroy();
    return frames;
}

void
FlowsSpreadOverEqualRoutes(SimulationCase& test)
{
    const auto checkEven = [&](const std::vector<uint64_t>& frames, int first, int count) {
        const auto [least, most] =
            std::minmax_element(frames.begin() + first, frames.begin() + first + count);
        FT_CHECK(test, *least > 500 && 100 * *most < 115 * *least, *least, " to ", *most);
    };
    const auto build = [](const char* shape) {
        return MakeSwitched().Build(LoadTopology(shape), 8);
    };
    checkEven(CountForwarded(test, build("leaf-spine:8x4")), 8, 4);

    // If the two tiers hashed alike, half of the cores would carry nothing.
    const std::vector<uint64_t> tree = CountForwarded(test, build("fat-tree:4"));
    checkEven(tree, 8, 8);
    checkEven(tree, 16, 4);

    const auto damaged = build("leaf-spine:8x4");
    RunAfter(MilliSeconds(1), [wan = damaged->GetWan()] { wan->SetRouterUp(8, false); });
    const std::vector<uint64_t> rest = CountForwarded(test, damaged);
    FT_CHECK(test, rest[8] == 0);
    checkEven(rest, 9, 3);
}

void
ASwitchOfYourOwnForwardsByHardwareAddress(SimulationCase& test)
{
    NodeContainer nodes;
    nodes.Create(3);
    const NetDeviceContainer devices = ConnectBySwitch(nodes, DataRate("1Gbps"), Time(), 10);
    std::vector<int> heard(3);
    for (uint32_t i = 0; i < 3; ++i)
    {
        devices.Get(i)->SetReceiveCallback(ToCallback<NetDevice::ReceiveCallback>(
            [&heard, i](Ptr<NetDevice>, Ptr<const Packet>, uint16_t, const Address&) {
                return ++heard[i] > 0;
            }));
    }
    const Ptr<NetDevice> sender = devices.Get(0);
    for (const Address& to :
         {devices.Get(2)->GetAddress(), sender->GetBroadcast(), Address(Mac48Address::Allocate())})
    {
        sender->Send(Create<Packet>(100), to, 0x0800);
    }
    RunFor(Seconds(1));
    FT_CHECK(test, sender->NeedsArp() && heard == std::vector<int>({0, 1, 2}));
}

const SimulationSuite SUITE(
    "ft-network",
    {{"a switch stores and forwards in full duplex", SwitchStoresAndForwardsInFullDuplex},
     {"a unicast takes the same events on any switch", UnicastTakesTheSameEventsOnAnySwitch},
     {"a switch of your own forwards by address", ASwitchOfYourOwnForwardsByHardwareAddress},
     {"every packet arrives or is dropped once", EveryPacketArrivesOrIsDroppedOnce},
     {"the bus reports its drops", TheBusReportsItsDrops},
     {"CSMA reports that it gave up", CsmaReportsThatItGaveUp},
     {"radios report what they do not hear", RadiosReportWhatTheyDoNotHear},
     {"routes follow a new delay", RoutesFollowANewDelay},
     {"flows spread over equal routes", FlowsSpreadOverEqualRoutes}});

} // namespace

} // namespace ns3::ft
