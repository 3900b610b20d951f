// SPDX-License-Identifier: GPL-2.0-only

#include "ft-random-scenario.h"
#include "ft-test-support.h"

#include "ns3/core-module.h"
#include "ns3/csma-helper.h"
#include "ns3/fault-tolerance-module.h"
#include "ns3/internet-module.h"
#include "ns3/mobility-module.h"
#include "ns3/wifi-mac-helper.h"
#include "ns3/yans-wifi-helper.h"

#include <iostream>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

NetworkHelper
Radios()
{
    NetworkHelper networks;
    networks.Set("Channel", StringValue("tdma"));
    return networks;
}

Ptr<Federation>
Cell(uint32_t hosts, const NetworkHelper& networks = Radios(), const FederationHelper& helper = {})
{
    const auto federation = helper.Install(networks.Build(LoadTopology("line:1"), hosts));
    federation->AssignStreams(0);
    return federation;
}

Ptr<TdmaDevice>
GetRadio(const Federation& federation, uint32_t host)
{
    return federation.GetDomainDetector(host)->GetDevice()->GetObject<TdmaDevice>();
}

template <typename Value>
Value
GetFact(const Report& report, const std::string& path)
{
    const auto fact = std::find_if(report.facts.begin(), report.facts.end(), [&](const Fact& each) {
        return each.path == path;
    });
    return std::get<Value>(fact->value);
}

/** Holds every crash of an admitted member to the bound, without the monitor's warm-up. */
class MemberWatch
{
  public:
    explicit MemberWatch(Federation& federation)
        : m_federation(federation)
    {
        for (const HostId host : federation.GetRoster().GetAllHosts())
        {
            federation.GetHost(host)->TraceConnectWithoutContext(
                "Crash",
                MakeCallback(&MemberWatch::OnCrash, this));
            federation.GetDetector(host)->TraceConnectWithoutContext(
                "Suspect",
                MakeCallback(&MemberWatch::OnSuspect, this));
            GetRadio(federation, host)
                ->TraceConnectWithoutContext("Slot", MakeCallback(&MemberWatch::OnSlot, this));
        }
    }

    Nanos slowest{};
    std::size_t detections = 0;

  private:
    void OnSlot(HostId host, uint32_t /*slot*/, bool taken)
    {
        m_memberSince[host] = taken ? TrueNow() : NEVER;
    }

    void OnCrash(HostId host, Incarnation /*incarnation*/, CrashCause /*cause*/)
    {
        const auto since = m_memberSince.find(host);
        // Its first heartbeat has to be out, which takes less than a millisecond.
        const bool admitted = since != m_memberSince.end() && since->second < TrueNow() - 1ms;
        for (const HostId observer : m_federation.GetRoster().GetAllHosts())
        {
            m_owed.erase({host, observer});
            const bool heardIt =
                admitted && m_federation.GetGroundTruth().GetUpSince(observer) < since->second;
            if (heardIt && !m_federation.GetDetector(observer)->IsSuspected(host))
            {
                m_owed.emplace(std::pair(observer, host), TrueNow());
            }
        }
    }

    void OnSuspect(HostId observer, HostId subject, Incarnation /*incarnation*/)
    {
        if (const auto owed = m_owed.extract({observer, subject}))
        {
            slowest = std::max(slowest, TrueNow() - owed.mapped());
            ++detections;
        }
    }

    Federation& m_federation;
    std::map<HostId, Nanos> m_memberSince;
    std::map<std::pair<HostId, HostId>, Nanos> m_owed;
};

/** Devices switch on at once or at random, and crash or die while others join. */
FaultSchedule
DrawJoining(Dice& dice, uint32_t hosts)
{
    FaultSchedule faults;
    const Time spread = MilliSeconds(dice.Pick({0, 0, 1, 100, 600}));
    for (uint32_t host = 0; host < hosts; ++host)
    {
        const Time on = dice.Within(spread);
        if (!spread.IsZero())
        {
            faults.Crash(Time(), host).Recover(on, host);
        }
        if (dice.Below(hosts) < 3)
        {
            const Time at =
                on + MilliSeconds(100) + dice.Within(MilliSeconds(dice.Pick({60, 250, 600})));
            dice.OneIn(3) ? faults.CrashDevice(at, host) : faults.Crash(at, host);
            if (dice.OneIn(2))
            {
                faults.Recover(at + dice.Within(MilliSeconds(dice.Pick({10, 200}))), host);
            }
        }
    }
    return faults;
}

struct JoiningTally
{
    uint32_t sharedSlots = 0;
    std::size_t detections = 0;
    Nanos slowest{};
};

JoiningTally
JoinAtRandom(SimulationCase& test, uint32_t runs, bool countdown)
{
    JoiningTally tally;
    for (uint32_t seed = 1; seed <= runs; ++seed)
    {
        RngSeedManager::SetRun(seed);
        Dice dice(seed);
        const uint32_t hosts = seed % 20 == 0 ? 64 : 2 + dice.Below(dice.Pick({3, 7, 15, 63}));
        // Nodes without a radio in between, so that no node id is a host's number or a slot.
        NodeContainer nodes;
        while (nodes.GetN() < hosts)
        {
            dice.OneIn(3) ? NodeContainer().Create(1) : nodes.Create(1);
        }
        NetworkHelper networks = Radios();
        networks.Set("RadioRadius", DoubleValue(dice.Pick({0.1, 5.0, 15.0})));
        networks.SetTdma("Countdown", BooleanValue(countdown));
        const auto federation =
            FederationHelper().Install(networks.Build(LoadTopology("line:1"), std::vector{nodes}));
        federation->AssignStreams(0);
        const FaultSchedule faults = DrawJoining(dice, hosts);
        federation->Inject(faults);
        const MemberWatch watch(*federation);
        const Report report = federation->Run(Seconds(1.9));
        Simulator::Destroy();

        tally.sharedSlots +=
            report.GetProperty("distinct_slots").verdict == Verdict::FAILED ? 1 : 0;
        tally.detections += watch.detections;
        tally.slowest = std::max(tally.slowest, watch.slowest);
        if (countdown)
        {
            const auto& all = faults.GetFaults();
            const auto deadDevices = std::count_if(all.begin(), all.end(), [](const Fault& fault) {
                return fault.action == Action::DEVICE_CRASH;
            });
            FT_CHECK(test, report.GetVerdict() == Verdict::HELD, "seed ", seed, '\n', report);
            FT_CHECK(test,
                     static_cast<int>(report.selfHalts.size()) == deadDevices,
                     "seed ",
                     seed,
                     '\n',
                     report);
            FT_CHECK(test, watch.slowest <= report.localBound, "seed ", seed);
        }
    }
    return tally;
}

void
NeverSharesASlot(SimulationCase& test)
{
    // Here and below, fewer runs may not meet the case at all.
    const uint32_t runs = std::max(CountScenarios(20), 20U);
    const JoiningTally tally = JoinAtRandom(test, runs, true);
    FT_CHECK(test, tally.detections > runs);
    std::cout << runs << " runs: " << tally.sharedSlots << " with a shared slot; "
              << tally.detections << " detections of members, the slowest in "
              << FormatTime(tally.slowest) << '\n';
}

void
ThePlainRuleCollides(SimulationCase& test)
{
    const uint32_t runs = std::clamp(CountScenarios(10), 10U, 200U);
    const uint32_t shared = JoinAtRandom(test, runs, false).sharedSlots;
    FT_CHECK(test, shared > 0);
    std::cout << runs << " runs of the plain rule: " << shared << " with a shared slot\n";
}

void
AdmitsQuickly(SimulationCase& test)
{
    for (const bool fixed : {false, true})
    {
        NetworkHelper networks = Radios();
        networks.SetTdma("StaticSlots", BooleanValue(fixed));
        const Report report = Cell(32, networks)->Run(Seconds(2));
        Simulator::Destroy();
        const auto admission = GetFact<Statistics>(report, "/metrics/radio/admission_time");
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD && report.crashes.empty(), report);
        FT_CHECK(test, admission.count == 32 && admission.max < 400ms, report);
        const double duty = GetFact<double>(report, "/metrics/radio/mean_duty_cycle");
        FT_CHECK(test,
                 duty > 0.0005 && duty < 0.001,
                 "a heartbeat takes 60 us in 100 ms, not ",
                 duty);
    }
}

void
TheDeviceOutlivesItsHost(SimulationCase& test)
{
    const auto federation = Cell(3);
    federation->Inject(
        FaultSchedule().Crash(Seconds(2), 0).CrashDevice(Seconds(2), 1).Recover(Seconds(3), 0));
    RunAfter(Seconds(2.5), [&] {
        FT_CHECK(test, GetRadio(*federation, 0)->GetState() == TdmaState::IDLE);
        FT_CHECK(test, GetRadio(*federation, 1)->GetState() == TdmaState::DEAD);
    });
    // It has kept in step, so it need not listen first.
    RunAfter(Seconds(3.001), [&] {
        FT_CHECK(test, GetRadio(*federation, 0)->GetState() == TdmaState::CONTENDING);
    });
    const Report report = federation->Run(Seconds(4));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    FT_CHECK(test, report.selfHalts.at({HostId(1), 0}) == CrashCause::NO_LEASE);
}

void
RefusesWhenFullAndReusesASlot(SimulationCase& test)
{
    NetworkHelper networks = Radios();
    networks.SetTdma("Slots", UintegerValue(3));
    const auto federation = Cell(4, networks);
    federation->Inject(
        FaultSchedule().Crash(Seconds(0), 3).Recover(Seconds(2), 3).Recover(Seconds(4), 3));
    RunAfter(Seconds(3.99),
             [&] { DynamicCast<TdmaDetector>(federation->GetDomainDetector(1))->Leave(); });
    const Report report = federation->Run(Seconds(6));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD, report);
    FT_CHECK(test, GetFact<int64_t>(report, "/metrics/radio/refusals") == 1, report);
    FT_CHECK(test, report.selfHalts.at({HostId(3), 1}) == CrashCause::NO_SLOT);
    FT_CHECK(test, GetRadio(*federation, 3)->GetState() == TdmaState::MEMBER);
}

void
BearsLostFrames(SimulationCase& test)
{
    for (const uint32_t borne : {4, 0})
    {
        NetworkHelper networks = Radios();
        networks.Set("DedicatedLoss", DoubleValue(0.05));
        FederationHelper helper;
        helper.SetDomainDetector("MaxLostFrames", UintegerValue(borne));
        const auto federation = Cell(6, networks, helper);
        federation->Inject(FaultSchedule().Crash(Seconds(6), 2).Recover(Seconds(8), 2));
        const Report report = federation->Run(Seconds(15));
        Simulator::Destroy();
        FT_CHECK(test,
                 report.GetVerdict() == (borne > 0 ? Verdict::HELD : Verdict::FAILED),
                 report);
    }
}

NodeContainer
PlaceAlongALine(const std::vector<double>& metres)
{
    NodeContainer nodes;
    nodes.Create(metres.size());
    MobilityHelper().Install(nodes);
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        nodes.Get(i)->GetObject<MobilityModel>()->SetPosition({metres[i], 0, 0});
    }
    return nodes;
}

void
NamesAPairThatCannotHear(SimulationCase& test)
{
    const std::string message = CatchRefusal(
        [] { Radios().Build(LoadTopology("line:1"), std::vector{PlaceAlongALine({30, 0, 60})}); });
    FT_CHECK(test, message.find("hosts 1 and 2") != std::string::npos, message);
}

void
NeighboursDoNotDisturb(SimulationCase& test)
{
    // Two domains on one medium: out of each other's range, and then within it.
    for (const double gap : {500.0, 20.0})
    {
        const NodeContainer near = PlaceAlongALine({0, 1, 2});
        const NodeContainer far = PlaceAlongALine({gap, gap + 1});
        const NodeContainer all(near, far);
        InternetStackHelper().Install(all);
        Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(CsmaHelper().Install(all));
        const NetDeviceContainer radios = ConnectByRadio(all, 0);

        const auto network = CreateObject<FederatedNetwork>();
        const std::string refusal = CatchRefusal([&] {
            network->AddDomain(near, radios);
            network->AddDomain(far, radios);
        });
        FT_CHECK(test,
                 (refusal.find("not of its domain") != std::string::npos) == (gap < 100),
                 refusal);
        if (refusal.empty())
        {
            const auto federation = FederationHelper().Install(network);
            federation->Inject(FaultSchedule().Crash(Seconds(2), 0));
            const Report report = federation->Run(Seconds(4));
            FT_CHECK(test,
                     report.GetVerdict() == Verdict::HELD && report.crashes.size() == 1,
                     report);
        }
        Simulator::Destroy();
    }
}

const SimulationSuite SUITE("ft-tdma",
                            {{"never shares a slot", NeverSharesASlot},
                             {"the plain rule collides", ThePlainRuleCollides},
                             {"admits quickly", AdmitsQuickly},
                             {"the device outlives its host", TheDeviceOutlivesItsHost},
                             {"refuses when full, and reuses a slot",
                              RefusesWhenFullAndReusesASlot},
                             {"bears lost frames", BearsLostFrames},
                             {"names a pair that cannot hear", NamesAPairThatCannotHear},
                             {"neighbours do not disturb", NeighboursDoNotDisturb}});

} // namespace

} // namespace ns3::ft
