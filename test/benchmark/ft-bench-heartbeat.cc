// SPDX-License-Identifier: GPL-2.0-only

// What a heartbeat costs: this module beside the textbook ns-3 application and the bare channel.

#include "ft-benchmark.h"

#include "ns3/core-module.h"
#include "ns3/csma-module.h"
#include "ns3/fault-tolerance-module.h"
#include "ns3/internet-module.h"

#include <iostream>
#include <map>

using namespace ns3;
using namespace ns3::ft;

namespace
{

struct Size
{
    uint32_t domains = 0;
    uint32_t hosts = 0;
    Time duration;
    bool radio = false;

    double CountReceptions() const
    {
        return 1.0 * domains * hosts * (hosts - 1) * duration.GetSeconds() / 0.1;
    }
};

/** UDP broadcast, and for each peer a timer that is cancelled and set again on each heartbeat. */
class TextbookDetector : public Application
{
  public:
    explicit TextbookDetector(uint64_t& suspicions)
        : m_suspicions(suspicions)
    {
    }

  private:
    static constexpr uint16_t PORT = 9000;

    void StartApplication() override
    {
        m_socket = Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId());
        m_socket->SetAllowBroadcast(true);
        m_socket->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
        m_socket->SetRecvCallback(MakeCallback(&TextbookDetector::Receive, this));
        Send();
    }

    void Send()
    {
        m_socket->SendTo(Create<Packet>(9),
                         0,
                         InetSocketAddress(Ipv4Address::GetBroadcast(), PORT));
        Simulator::Schedule(MilliSeconds(100), &TextbookDetector::Send, this);
    }

    void Receive(Ptr<Socket> socket)
    {
        Address from;
        while (socket->RecvFrom(from))
        {
            EventId& timer = m_timers[InetSocketAddress::ConvertFrom(from).GetIpv4()];
            timer.Cancel();
            timer = Simulator::Schedule(MilliSeconds(150), &TextbookDetector::Suspect, this);
        }
    }

    void Suspect()
    {
        ++m_suspicions;
    }

    uint64_t& m_suspicions;
    Ptr<Socket> m_socket;
    std::map<Ipv4Address, EventId> m_timers;
};

NetDeviceContainer
ConnectByEthernet(const NodeContainer& hosts)
{
    CsmaHelper csma;
    csma.SetChannelAttribute("DataRate", StringValue("100Mbps"));
    csma.SetChannelAttribute("Delay", TimeValue(NanoSeconds(6560)));
    return csma.Install(hosts);
}

std::vector<NodeContainer>
MakeDomains(const Size& size)
{
    std::vector<NodeContainer> domains(size.domains);
    for (NodeContainer& hosts : domains)
    {
        hosts.Create(size.hosts);
    }
    return domains;
}

Time
GetPhase(uint32_t rank, const Size& size)
{
    return NanoSeconds(uint64_t{100'000'000} * rank / size.hosts);
}

void
RunTextbook(const Size& size, Stopwatch& watch)
{
    uint64_t suspicions = 0;
    Ipv4AddressHelper addresses("10.0.0.0", "255.255.248.0");
    for (const NodeContainer& hosts : MakeDomains(size))
    {
        InternetStackHelper().Install(hosts);
        addresses.Assign(ConnectByEthernet(hosts));
        addresses.NewNetwork();
        for (uint32_t rank = 0; rank < hosts.GetN(); ++rank)
        {
            const auto detector = CreateObject<TextbookDetector>(suspicions);
            detector->SetStartTime(GetPhase(rank, size));
            hosts.Get(rank)->AddApplication(detector);
        }
    }
    watch.EndSetUp();
    Simulator::Stop(size.duration);
    Simulator::Run();
    NS_ABORT_MSG_IF(suspicions > 0, "the baseline lost heartbeats");
}

bool
Ignore(Ptr<NetDevice> /*device*/,
       Ptr<const Packet> /*packet*/,
       uint16_t /*type*/,
       const Address& /*from*/)
{
    return true;
}

void
SendBareFrames(Ptr<NetDevice> device)
{
    device->Send(Create<Packet>(9), device->GetBroadcast(), HeartbeatDetector::HEARTBEAT_ETHERTYPE);
    Simulator::Schedule(MilliSeconds(100), &SendBareFrames, device);
}

void
RunBareChannel(const Size& size, Stopwatch& watch)
{
    for (const NodeContainer& hosts : MakeDomains(size))
    {
        const NetDeviceContainer devices =
            size.radio ? ConnectByRadio(hosts, 5) : ConnectByEthernet(hosts);
        for (uint32_t rank = 0; rank < hosts.GetN(); ++rank)
        {
            devices.Get(rank)->SetReceiveCallback(MakeCallback(&Ignore));
            Simulator::Schedule(GetPhase(rank, size), &SendBareFrames, devices.Get(rank));
        }
    }
    watch.EndSetUp();
    Simulator::Stop(size.duration);
    Simulator::Run();
}

/** The whole product: LANs, routers, WAN, federation modules, monitors, and two crashes. */
void
RunFederation(const Size& size, const char* channel, Stopwatch& watch)
{
    const Graph graph = LoadTopology(Concat("random:", size.domains));
    NetworkHelper networks;
    networks.Set("Channel", StringValue(channel));
    const auto federation = FederationHelper().Install(networks.Build(graph, size.hosts));
    federation->Inject(FaultSchedule()
                           .Crash(size.duration / 4, 0)
                           .Crash(size.duration / 2, size.domains * size.hosts - 1));
    watch.EndSetUp();
    NS_ABORT_MSG_IF(federation->Run(size.duration).GetExitStatus() != 0, "the detector failed");
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Size size;
        uint32_t repeats = 0;
        Flags flags(__FILE__, "Times heartbeats every 100 ms, each way in a process of its own.");
        flags.Add("domains", "domains", "32", [&](const auto& text) {
            size.domains = ParseCount(text, 1);
        });
        flags.Add("hosts", "hosts in each", "32", [&](const auto& text) {
            size.hosts = ParseCount(text, 2);
        });
        flags.Add("duration", "simulated time", "20s", [&](const auto& text) {
            size.duration = ToTime(ParseTime(text));
        });
        flags.Add("repeats", "runs of each way; the median counts", "3", [&](const auto& text) {
            repeats = ParseCount(text, 1);
        });
        flags.AddSwitch("radio", "time TDMA beside ad hoc WiFi broadcast instead", size.radio);
        flags.Parse(argc, argv);

        std::vector<Way> ways = {
            {"textbook", [&](Stopwatch& watch) { RunTextbook(size, watch); }},
            {"bare channel", [&](Stopwatch& watch) { RunBareChannel(size, watch); }},
            {"federation",
             [&](Stopwatch& watch) { RunFederation(size, size.radio ? "tdma" : "csma", watch); }},
            {"federation on the bus",
             [&](Stopwatch& watch) { RunFederation(size, "bus", watch); }}};
        if (size.radio)
        {
            ways = {ways[1], ways[2]};
        }
        const std::vector<Cost> costs = Measure(ways, repeats);
        PrintRow(std::cout,
                 "",
                 {"set-up s", "run s", "ns/heard", "x textbook", "of bare", "KiB/host"});
        for (std::size_t i = 0; i < ways.size(); ++i)
        {
            PrintRow(std::cout,
                     ways[i].name,
                     {Fixed(costs[i].setUp, 2),
                      Fixed(costs[i].run, 2),
                      Fixed(1e9 * costs[i].run / size.CountReceptions(), 0),
                      size.radio ? "" : Fixed(costs[0].run / costs[i].run, 2),
                      Fixed(costs[i].run / costs[size.radio ? 0 : 1].run, 2),
                      Fixed(costs[i].peakKibibytes / size.domains / size.hosts, 1)});
        }
        return 0;
    });
}
