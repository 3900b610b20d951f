// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/core-module.h"
#include "ns3/csma-module.h"
#include "ns3/fault-tolerance-module.h"
#include "ns3/internet-module.h"
#include "ns3/point-to-point-module.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Notes all that reaches it, and ticks once a second on its own clock. */
class Probe : public HostApplication
{
  public:
    Probe()
        : socket(this,
                 [this](Ptr<Packet> payload, Ipv4Address) {
                     Note(Concat("got", payload->GetSize()));
                 }),
          m_timer(this, [this] { Note("tick"); })
    {
    }

    std::string log;
    DatagramSocket socket;

  private:
    void OnStart() override
    {
        socket.Open(9);
        m_timer.SetAt(GetHost().Now() + 1s);
    }

    void Note(const std::string& what)
    {
        log += Concat(what, '@', Simulator::Now().GetMilliSeconds(), ' ');
    }

    HostTimer m_timer;
};

/** Three hosts on a 1 Mb/s Ethernet, or two on such a line: 1,000 bytes take 8 ms. */
struct Bench
{
    explicit Bench(bool line = false, double drift = 0)
    {
        NodeContainer nodes;
        nodes.Create(line ? 2 : 3);
        CsmaHelper csma;
        csma.SetChannelAttribute("DataRate", StringValue("1Mbps"));
        PointToPointHelper p2p;
        p2p.SetDeviceAttribute("DataRate", StringValue("1Mbps"));
        devices = line ? p2p.Install(nodes) : csma.Install(nodes);
        InternetStackHelper().Install(nodes);
        Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(devices);
        const auto constant = CreateObject<ConstantRandomVariable>();
        constant->SetAttribute("Constant", DoubleValue(drift));
        for (HostId id; id < nodes.GetN(); ++id)
        {
            hosts.push_back(Host::Install(nodes.Get(id), id, constant));
            probes.push_back(CreateObject<Probe>());
            nodes.Get(id)->AddApplication(probes.back());
        }
    }

    void Send(int atMs, uint32_t from, uint32_t bytes)
    {
        RunAfter(MilliSeconds(atMs), [this, from, bytes] {
            probes[from]->socket.Send(Create<Packet>(bytes), Ipv4Address("10.0.0.255"));
        });
    }

    void CrashAndRecover(uint32_t host, int crashMs, int recoverMs)
    {
        RunAfter(MilliSeconds(crashMs), [this, host] { hosts[host]->Crash(); });
        RunAfter(MilliSeconds(recoverMs), [this, host] { hosts[host]->Recover(); });
    }

    /** The last host's log when nothing is left to happen. */
    std::string Run()
    {
        Simulator::Run();
        std::string log = probes.back()->log;
        Simulator::Destroy();
        return log;
    }

    NetDeviceContainer devices;
    std::vector<Ptr<Host>> hosts;
    std::vector<Ptr<Probe>> probes;
};

void
CrashInMidFrame(SimulationCase& test)
{
    for (const bool line : {false, true})
    {
        for (const int recoverMs : {105, 300})
        {
            Bench bench(line);
            // One on the wire, and enough behind it to fill the queue discipline too.
            for (int frame = 0; frame < 150; ++frame)
            {
                bench.Send(100, 0, 1000);
            }
            bench.CrashAndRecover(0, 104, recoverMs);
            bench.Send(500, 0, 20);
            const std::string log = bench.Run();
            FT_CHECK(test, log == "got20@500 tick@1000 ", line, ' ', recoverMs, ": ", log);
        }
    }
}

void
CrashInBackoff(SimulationCase& test)
{
    for (const int recoverMs : {103, 300})
    {
        Bench bench;
        bench.Send(100, 1, 1000);
        bench.Send(101, 0, 999);
        bench.CrashAndRecover(0, 102, recoverMs);
        bench.Send(500, 0, 20);
        const std::string log = bench.Run();
        FT_CHECK(test, log == "got1000@108 got20@500 tick@1000 ", log);
    }
}

void
CrashTakesTimersAndSockets(SimulationCase& test)
{
    Bench bench;
    bench.CrashAndRecover(2, 500, 2000);
    bench.Send(600, 0, 10);
    bench.Send(2100, 0, 20);
    RunAfter(Seconds(1), [&] {
        const auto udp = bench.hosts[2]->GetObject<UdpL4Protocol>();
        Ipv4EndPoint* reused = udp->Allocate(nullptr, 9);
        FT_CHECK(test, reused != nullptr, "the port is still bound");
        udp->DeAllocate(reused);
    });
    RunAfter(Seconds(4), [&] { FT_CHECK(test, bench.hosts[2]->GetIncarnation() == 1); });
    const std::string log = bench.Run();
    FT_CHECK(test, log == "got20@2100 tick@3000 ", log);
}

void
PauseHoldsBack(SimulationCase& test)
{
    Bench bench;
    RunAfter(MilliSeconds(900), [&] { bench.hosts[2]->Pause(MilliSeconds(300)); });
    RunAfter(MilliSeconds(1150), [&] { bench.hosts[2]->Pause(MilliSeconds(150)); });
    bench.Send(1100, 0, 10);
    const std::string log = bench.Run();
    FT_CHECK(test, log == "got10@1300 tick@1300 ", log);
}

void
CrashDropsWhatAPauseHeld(SimulationCase& test)
{
    Bench bench;
    RunAfter(MilliSeconds(100), [&] { bench.hosts[2]->Pause(Seconds(1)); });
    bench.Send(200, 0, 10);
    bench.CrashAndRecover(2, 300, 400);
    const std::string log = bench.Run();
    FT_CHECK(test, log == "tick@1400 ", log);
}

void
ClocksDrift(SimulationCase& test)
{
    const std::string log = Bench(false, 0.25).Run();
    FT_CHECK(test, log == "tick@800 ", log);
}

void
KeepsTheUsersErrorModel(SimulationCase& test)
{
    Bench bench;
    const auto second = CreateObject<ReceiveListErrorModel>();
    second->SetList({1});
    bench.devices.Get(2)->SetAttribute("ReceiveErrorModel", PointerValue(second));
    for (const int frame : {1, 2, 3})
    {
        bench.Send(100 * frame, 0, frame);
    }
    const std::string log = bench.Run();
    FT_CHECK(test, log == "got1@100 got3@300 tick@1000 ", log);
}

const SimulationSuite SUITE("ft-host",
                            {{"a crash in mid-frame", CrashInMidFrame},
                             {"a crash during a backoff", CrashInBackoff},
                             {"a crash takes timers and sockets", CrashTakesTimersAndSockets},
                             {"a pause holds back arrivals, then timers", PauseHoldsBack},
                             {"a crash drops what a pause held", CrashDropsWhatAPauseHeld},
                             {"clocks drift", ClocksDrift},
                             {"an error model is kept", KeepsTheUsersErrorModel}});

} // namespace

} // namespace ns3::ft
