// SPDX-License-Identifier: GPL-2.0-only

// Federations on networks that ns-3's own helpers build.

#include "ft-test-support.h"

#include "ns3/csma-helper.h"
#include "ns3/csma-net-device.h"
#include "ns3/ft-compat.h"
#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/string.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** Sites of 3, 6 and 4 hosts, each 20 ms from a core router. */
Ptr<Federation>
InstallOnSites(const std::string& detector)
{
    CsmaHelper ethernet;
    ethernet.SetChannelAttribute("DataRate", StringValue("10Mbps"));
    PointToPointHelper line;
    line.SetDeviceAttribute("DataRate", StringValue("2Mbps"));
    line.SetChannelAttribute("Delay", StringValue("20ms"));
    NodeContainer routers;
    routers.Create(4);
    InternetStackHelper().Install(routers);
    Ipv4AddressHelper addresses("192.168.0.0", "255.255.255.0");
    const auto network = CreateObject<FederatedNetwork>();
    for (const uint32_t size : {3, 6, 4})
    {
        NodeContainer hosts;
        hosts.Create(size);
        InternetStackHelper().Install(hosts);
        const Ptr<Node> router = routers.Get(network->GetDomains().size());
        for (const auto& devices :
             {ethernet.Install(NodeContainer(hosts, router)), line.Install(router, routers.Get(3))})
        {
            addresses.Assign(devices);
            addresses.NewNetwork();
        }
        network->AddDomain(hosts, {}, router);
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    FederationHelper helper;
    helper.SetDetectorType(detector);
    return helper.Install(network);
}

/** Host 0 is down before anyone has sent to it, and for longer than ARP keeps asking. */
FaultSchedule
CrashAndReturn(const Time& crash)
{
    return FaultSchedule().Crash(crash, 0).Crash(crash, 5).Recover(Seconds(10), 0);
}

void
DetectsAtOnceAfterAHostHasReturned(SimulationCase& test)
{
    const auto federation = InstallOnSites("hierarchical");
    federation->Inject(CrashAndReturn(Seconds(1)).Crash(Seconds(15), 7));
    Nanos detected = NEVER;
    federation->GetDetector(0)->TraceConnectWithoutContext(
        "Suspect",
        ToCallback<Callback<void, HostId, HostId, Incarnation>>(
            [&](HostId, HostId subject, Incarnation) {
                detected = subject == 7 ? TrueNow() : detected;
            }));
    const Report report = federation->Run(Seconds(60));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    FT_CHECK(test, detected > 15s && detected < 15200ms, detected.count());
}

void
RivalsTrustAHostThatHasReturned(SimulationCase& test)
{
    for (const char* name : {"timeout", "phi", "swim"})
    {
        const auto federation = InstallOnSites(name);
        federation->Inject(CrashAndReturn(MicroSeconds(1)));
        federation->Run(Seconds(30));
        for (const uint32_t peer : {1, 3, 12})
        {
            FT_CHECK(test, !federation->GetDetector(0)->IsSuspected(HostId(peer)), name, peer);
            FT_CHECK(test, !federation->GetDetector(peer)->IsSuspected(HostId(0)), name, peer);
        }
        Simulator::Destroy();
    }
}

void
AHostThatHasReturnedDecides(SimulationCase& test)
{
    const auto federation = InstallOnSites("hierarchical");
    federation->Inject(CrashAndReturn(Seconds(1)));
    const auto group = ConsensusHelper().Install(federation);
    group->Propose({Seconds(15), 1});
    const Report report = federation->Run(Seconds(20));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    FT_CHECK(test, group->GetTimes(0).last < 1s, group->GetTimes(0).last.count());
}

void
AHeartbeatWaitsForTheChannelHoweverLong(SimulationCase& test)
{
    const auto federation = InstallOnSites("hierarchical");
    const NetDeviceContainer& devices = federation->GetNetwork()->GetDomains()[0].dedicated;
    uint32_t waits = 0;
    uint32_t drops = 0;
    const auto count = [&](const char* source, uint32_t& counter) {
        devices.Get(1)->TraceConnectWithoutContext(
            source,
            ToCallback<Callback<void, Ptr<const Packet>>>(
                [&counter](Ptr<const Packet>) { ++counter; }));
    };
    count("MacTxBackoff", waits);
    count("PhyTxDrop", drops);
    // A long frame holds the channel for far more slots than the exponent of a backoff has bits.
    constexpr uint16_t OTHER_PROTOCOL = 0x88b6;
    const auto send = [&](uint32_t from, uint32_t bytes) {
        devices.Get(from)->SetMtu(UINT16_MAX);
        devices.Get(from)->Send(Create<Packet>(bytes),
                                devices.Get(from)->GetBroadcast(),
                                OTHER_PROTOCOL);
    };
    RunAfter(MilliSeconds(1010), [&] {
        send(0, 65'000);
        send(1, 50);
    });
    federation->Run(Seconds(2));
    FT_CHECK(test, waits > 100 && drops == 0, waits, " waits and ", drops, " drops");
}

const SimulationSuite SUITE(
    "ft-own-network",
    {{"detects at once after a host has returned", DetectsAtOnceAfterAHostHasReturned},
     {"rivals trust a host that has returned", RivalsTrustAHostThatHasReturned},
     {"a host that has returned decides", AHostThatHasReturnedDecides},
     {"a heartbeat waits for the channel however long", AHeartbeatWaitsForTheChannelHoweverLong}});

} // namespace

} // namespace ns3::ft
