// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/core-module.h"
#include "ns3/csma-module.h"
#include "ns3/fault-tolerance-module.h"
#include "ns3/internet-module.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

Report
Simulate(const std::string& topology,
         uint32_t hosts,
         const FaultSchedule& faults,
         const Time& duration = Seconds(10),
         const FederationHelper& helper = {},
         const NetworkHelper& networks = {})
{
    const auto federation = helper.Install(networks.Build(LoadTopology(topology), hosts));
    federation->AssignStreams(0);
    federation->Inject(faults);
    Report report = federation->Run(duration);
    Simulator::Destroy();
    return report;
}

bool
Failed(const Report& report, const char* name, const char* assumption)
{
    const Property& property = report.GetProperty(name);
    return report.GetExitStatus() == 2 && property.verdict == Verdict::FAILED &&
           property.brokenAssumption.find(assumption) != std::string::npos;
}

void
DetectsWithinTheBoundAtEveryPhase(SimulationCase& test)
{
    // Host 1's heartbeat is on the wire from 212.5 ms, for 5 us.
    for (const int64_t micros : {0, 212'499, 212'502, 212'506, 212'513, 250'000, 312'400})
    {
        const Report report =
            Simulate("line:1", 8, FaultSchedule().Crash(MicroSeconds(micros), 1), Seconds(1));
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
        FT_CHECK(test, report.local.detectionTime.count == 7, report);
        FT_CHECK(test, report.localBound < 150ms, report);
    }
}

void
HaltsRatherThanBeSuspected(SimulationCase& test)
{
    for (int phase = 0; phase < 100; phase += 7)
    {
        const Time at = MilliSeconds(500 + phase);
        FaultSchedule faults;
        faults.Pause(at, 0, MilliSeconds(10)).Pause(at, 1, MilliSeconds(11)).CrashDevice(at, 2);
        const Report report = Simulate("line:2", 4, faults, Seconds(2));
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
        FT_CHECK(test, report.crashes.size() == 2, report);
        FT_CHECK(test, report.selfHalts.at({HostId(1), 0}) == CrashCause::STALLED);
        FT_CHECK(test, report.selfHalts.at({HostId(2), 0}) == CrashCause::NO_LEASE);
    }
}

void
BearsHeartbeatsThatDriftIntoEachOther(SimulationCase& test)
{
    FederationHelper helper;
    helper.SetDomainDetector("Period", TimeValue(MilliSeconds(2)));
    helper.SetDomainDetector("MaxDrift", DoubleValue(0.01));
    helper.SetDomainDetector("MaxStall", TimeValue(NanoSeconds(1)));
    const Report report = Simulate("line:1", 48, {}, MilliSeconds(600), helper);
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD && report.crashes.empty(), report);
}

void
BearsTheStatedLostFramesAndNoMore(SimulationCase& test)
{
    for (const uint32_t borne : {2, 1})
    {
        FederationHelper helper;
        helper.SetDomainDetector("MaxLostFrames", UintegerValue(borne));
        const auto network = NetworkHelper().Build(LoadTopology("line:1"), 2);
        const auto twoInARow = CreateObject<ReceiveListErrorModel>();
        twoInARow->SetList({3, 4});
        network->GetDomains()[0].dedicated.Get(0)->SetAttribute("ReceiveErrorModel",
                                                                PointerValue(twoInARow));
        const Report report = helper.Install(network)->Run(Seconds(2));
        Simulator::Destroy();
        FT_CHECK(test, Failed(report, "strong_accuracy", "lost 2") == (borne < 2), report);
    }
}

void
IsSilentAtRest(SimulationCase& test)
{
    FT_CHECK(test, Simulate("ring:4", 4, {}).traffic[2].frames == 0);
    NetworkHelper lossy;
    lossy.SetWan("Loss", DoubleValue(0.3));
    const auto faults =
        FaultSchedule().Crash(Seconds(1), 0).Crash(Seconds(1), 4).Recover(Seconds(2), 0);
    const uint64_t frames = Simulate("ring:4", 4, faults, Seconds(20), {}, lossy).traffic[2].frames;
    FT_CHECK(test, frames > 0);
    FT_CHECK(test,
             Simulate("ring:4", 4, faults, Seconds(60), {}, lossy).traffic[2].frames == frames);
}

void
RoutesAroundFaults(SimulationCase& test)
{
    // Domain 1 hears of domain 0 over one link of 5 ms, or over five.
    const auto delay = [](FaultSchedule faults) {
        const Report report = Simulate("ring:6", 2, faults.Crash(Seconds(2), 1));
        return report.remote.detectionTime.max - report.local.detectionTime.max;
    };
    FT_CHECK(test, delay({}) / 5ms == 3);
    FT_CHECK(test, delay(FaultSchedule().LinkDown(Seconds(1), 0, 1)) / 5ms == 5);
    FT_CHECK(test,
             delay(FaultSchedule().LinkDown(Seconds(1), 0, 1).LinkUp(Seconds(1.5), 1, 0)) / 5ms ==
                 3);

    const Report report =
        Simulate("ring:6", 2, FaultSchedule().CrashRouter(Seconds(1), 1).Crash(Seconds(2), 1));
    FT_CHECK(test, report.crashes.at(0).unaware == 2, report);
    FT_CHECK(test, Failed(report, "strong_completeness", "nothing passes"), report);
}

void
CrossesMoreHopsThanAnyTtl(SimulationCase& test)
{
    const Report report = Simulate("line:300",
                                   1,
                                   FaultSchedule().Crash(Seconds(0.1), 0).Recover(Seconds(0.2), 0),
                                   Seconds(2.5));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
}

void
LosesInOneDirection(SimulationCase& test)
{
    const auto verdict = [](uint32_t from, uint32_t to) {
        return Simulate("line:2",
                        2,
                        FaultSchedule().Loss(Seconds(0), from, to, 1).Crash(Seconds(1), 1))
            .GetVerdict();
    };
    FT_CHECK(test, verdict(0, 1) == Verdict::FAILED);
    FT_CHECK(test, verdict(1, 0) == Verdict::HELD);
}

void
FillsTheStatedShare(SimulationCase& test)
{
    NetworkHelper networks;
    networks.SetCrossTraffic("Load", DoubleValue(0.4));
    const Report report = Simulate("line:2", 2, {}, Seconds(10), {}, networks);
    const auto share = [&](int network, double rate) {
        return 8.0 * static_cast<double>(report.traffic[network].loadBytes) / (2 * 10 * rate);
    };
    FT_CHECK(test, report.traffic[0].loadBytes == 0);
    FT_CHECK(test, std::abs(share(1, 1e8) - 0.4) < 0.02, share(1, 1e8));
    FT_CHECK(test, std::abs(share(2, 1e9) - 0.4) < 0.02, share(2, 1e9));
}

void
NamesTheBrokenAssumption(SimulationCase& test)
{
    const auto three =
        FaultSchedule().Crash(Seconds(1), 0).Crash(Seconds(1), 1).Crash(Seconds(1), 2);
    FT_CHECK(test, Simulate("line:2", 4, three).GetVerdict() == Verdict::HELD);
    FT_CHECK(test,
             Failed(Simulate("line:2", 3, three), "strong_completeness", "domain 0 has none"));

    FederationHelper fixedSet;
    fixedSet.SetDetector("Refill", BooleanValue(false));
    FT_CHECK(test,
             Failed(Simulate("line:2", 4, three, Seconds(10), fixedSet),
                    "strong_completeness",
                    "live replica"));

    FederationHelper wildClocks;
    wildClocks.Set("Drift", StringValue("ns3::UniformRandomVariable[Min=-0.2|Max=0.2]"));
    FT_CHECK(test,
             Failed(Simulate("line:2", 8, {}, Seconds(10), wildClocks),
                    "strong_accuracy",
                    "clocks drift"));
}

void
ADeadDomainCatchesUp(SimulationCase& test)
{
    FaultSchedule faults;
    faults.Crash(Seconds(1), 1).Recover(Seconds(1.5), 1).Crash(Seconds(2), 0).Crash(Seconds(2), 1);
    faults.Crash(Seconds(3), 3).Recover(Seconds(9), 0);
    const Report report = Simulate("line:2", 2, faults, Seconds(12));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
}

void
ChurnFollowsItsDistributions(SimulationCase& test)
{
    FederationHelper helper;
    helper.SetChurn("TimeToFailure", StringValue("ns3::ExponentialRandomVariable[Mean=4]"));
    helper.SetChurn("TimeToRepair", StringValue("ns3::ConstantRandomVariable[Constant=1]"));
    helper.SetChurn("Until", TimeValue(Seconds(50)));
    const Report report = Simulate("ring:4", 6, {}, Seconds(60), helper);
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    FT_CHECK(test, report.crashes.size() > 200 && report.crashes.size() < 290, report);
}

/** A planted fault: it claims to be perfect, and never suspects anybody. */
class BlindDetector : public FailureDetector
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::ft::test::BlindDetector")
                                .SetParent<FailureDetector>()
                                .AddConstructor<BlindDetector>();
        return tid;
    }

    DetectorClass GetClass() const override
    {
        return DetectorClass::PERFECT;
    }

    void OnDetectorStart() override
    {
    }
};

void
ChecksADetectorOfYourOwn(SimulationCase& test)
{
    FederationHelper helper;
    helper.SetDetectorType(BlindDetector::GetTypeId().GetName());
    const auto faults = FaultSchedule().Crash(Seconds(1), 0);
    FT_CHECK(test,
             Simulate("line:2", 2, faults, Seconds(30), helper).GetVerdict() == Verdict::UNDECIDED);
    FT_CHECK(test,
             Simulate("line:2", 2, faults, Seconds(32), helper).GetVerdict() == Verdict::FAILED);
}

void
RefusesAChannelThatIsNotDedicated(SimulationCase& test)
{
    NodeContainer nodes;
    nodes.Create(3);
    const auto network = CreateObject<FederatedNetwork>();
    const auto refuses =
        [&](const NodeContainer& hosts, const NetDeviceContainer& devices, const char* cause) {
            return CatchRefusal([&] { network->AddDomain(hosts, devices); }).find(cause) !=
                   std::string::npos;
        };
    const NetDeviceContainer lan = CsmaHelper().Install(nodes);
    FT_CHECK(test, refuses(nodes, {}, "no IPv4 address"));
    InternetStackHelper().Install(nodes);
    Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(lan);
    FT_CHECK(test, refuses(nodes, lan, "has an IP interface"));
    FT_CHECK(test,
             refuses({nodes.Get(0), nodes.Get(1)},
                     CsmaHelper().Install(nodes),
                     "3 devices for 2 hosts"));
    FT_CHECK(test, !CatchRefusal([] {
                        FederationHelper().SetDomainDetector("Period", StringValue("soon"));
                    }).empty());
}

const SimulationSuite SUITE(
    "ft-federation",
    {{"detects within the bound at every phase", DetectsWithinTheBoundAtEveryPhase},
     {"halts rather than be suspected", HaltsRatherThanBeSuspected},
     {"bears heartbeats that drift into each other", BearsHeartbeatsThatDriftIntoEachOther},
     {"bears the stated lost frames and no more", BearsTheStatedLostFramesAndNoMore},
     {"is silent at rest", IsSilentAtRest},
     {"routes around faults", RoutesAroundFaults},
     {"crosses more hops than any TTL", CrossesMoreHopsThanAnyTtl},
     {"loses in one direction", LosesInOneDirection},
     {"fills the stated share", FillsTheStatedShare},
     {"names the broken assumption", NamesTheBrokenAssumption},
     {"a dead domain catches up", ADeadDomainCatchesUp},
     {"churn follows its distributions", ChurnFollowsItsDistributions},
     {"checks a detector of your own", ChecksADetectorOfYourOwn},
     {"refuses a channel that is not dedicated", RefusesAChannelThatIsNotDedicated}});

} // namespace

} // namespace ns3::ft
