// SPDX-License-Identifier: GPL-2.0-only

#include "ft-test-support.h"

#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/double.h"
#include "ns3/ft-election-helper.h"
#include "ns3/ft-federation-helper.h"
#include "ns3/ft-network-helper.h"
#include "ns3/ft-topology.h"
#include "ns3/mobility-helper.h"
#include "ns3/rectangle.h"
#include "ns3/string.h"
#include "ns3/wifi-mac-helper.h"
#include "ns3/yans-wifi-helper.h"

#include <cmath>

namespace ns3::ft
{

namespace
{

/** Where ns-3's default loss brings its default power down to the -82 dBm of a preamble. */
const double DEFAULT_RANGE = std::pow(10, (16.0206 - 46.6777 + 82) / 30);

enum class Air : uint8_t
{
    PLAIN,
    FADING,
    NOISE_LIMITED,
};

NodeContainer
StandInARow(uint32_t count, double spacing)
{
    NodeContainer nodes;
    nodes.Create(count);
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", DoubleValue(spacing));
    mobility.SetMobilityModel("ns3::ConstantVelocityMobilityModel");
    mobility.Install(nodes);
    return nodes;
}

void
SetSpeedAt(const Time& time, Ptr<Node> node, double speed)
{
    Simulator::Schedule(time,
                        &ConstantVelocityMobilityModel::SetVelocity,
                        node->GetObject<ConstantVelocityMobilityModel>(),
                        Vector(speed, 0, 0));
}

NodeContainer
Wander(double side, int64_t stream)
{
    NodeContainer nodes;
    nodes.Create(5);
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", DoubleValue(side / 5));
    mobility.SetMobilityModel("ns3::RandomWalk2dMobilityModel",
                              "Bounds",
                              RectangleValue(Rectangle(-1, side, -1, side)),
                              "Distance",
                              DoubleValue(side / 2),
                              "Speed",
                              StringValue("ns3::ConstantRandomVariable[Constant=20]"));
    mobility.Install(nodes);
    mobility.AssignStreams(nodes, stream);
    return nodes;
}

Ptr<Election>
Elect(const NodeContainer& nodes, Air kind = Air::PLAIN, double range = 0)
{
    YansWifiChannelHelper air = YansWifiChannelHelper::Default();
    if (kind == Air::FADING)
    {
        air.AddPropagationLoss("ns3::NakagamiPropagationLossModel");
    }
    YansWifiPhyHelper phy;
    if (kind == Air::NOISE_LIMITED)
    {
        phy.DisablePreambleDetectionModel();
    }
    const auto channel = air.Create();
    air.AssignStreams(channel, 1000);
    phy.SetChannel(channel);
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager");
    const NetDeviceContainer devices = wifi.Install(phy, mac, nodes);
    wifi.AssignStreams(devices, 2000);
    ElectionHelper helper;
    helper.Set("RadioRange", DoubleValue(range));
    const auto election = helper.Install(devices);
    election->AssignStreams(3000);
    return election;
}

void
FollowALeaderThatLeavesAndReturns(SimulationCase& test)
{
    const NodeContainer nodes = StandInARow(3, 30);
    SetSpeedAt(Seconds(1), nodes.Get(2), 10);
    SetSpeedAt(Seconds(6), nodes.Get(2), -10);
    SetSpeedAt(Seconds(11), nodes.Get(2), 0);
    const double leaves = 1 + (DEFAULT_RANGE - 30) / 10;
    const double returns = 12 - leaves;

    // The shares again, from the geometry and a look at the agents in each millisecond.
    const auto election = Elect(nodes);
    constexpr int LOOKS = 14'000;
    double allRight = 0;
    double nodesRight = 0;
    for (int look = 0; look < LOOKS; ++look)
    {
        RunAfter(MicroSeconds(1000 * look + 500), [&] {
            const double now = Simulator::Now().GetSeconds();
            int right = 0;
            for (const ElectionId id : {0, 1, 2})
            {
                const Rank leader(id < 2 && now > leaves && now < returns ? 1 : 2);
                right += election->GetAgent(id)->GetStanding().leader == leader ? 1 : 0;
            }
            allRight += right == 3 ? 1.0 / LOOKS : 0;
            nodesRight += right / 3.0 / LOOKS;
        });
    }
    const ElectionReport report = election->Run(MilliSeconds(LOOKS));
    FT_CHECK(test, report.GetVerdict() == Verdict::HELD && report.episodes.size() == 3, report);
    const auto isEpisode = [&](std::size_t index, const char* cause, double time) {
        const Episode& episode = report.episodes.at(index);
        const double lag = ToTime(episode.start.time).GetSeconds() - time;
        return episode.cause == cause && lag >= 0 && lag <= 0.02;
    };
    FT_CHECK(test, isEpisode(1, "1 loses 2", leaves) && isEpisode(2, "1 meets 2", returns), report);
    const RightLeaderShares shares = report.rightLeader.value();
    FT_CHECK(test, allRight < 0.9 && std::abs(shares.ofTime - allRight) < 0.003, allRight, report);
    FT_CHECK(test, std::abs(shares.ofNodeTime - nodesRight) < 0.003, nodesRight, report);
}

void
HoldAgentsToAGivenRange(SimulationCase& test)
{
    const NodeContainer nodes = StandInARow(2, 30);
    SetSpeedAt(Seconds(1), nodes.Get(1), 10);
    const ElectionReport report = Elect(nodes, Air::PLAIN, 1000)->Run(Seconds(12));
    FT_CHECK(test, report.GetVerdict() == Verdict::FAILED, report);
}

void
FollowWanderers(SimulationCase& test)
{
    for (uint32_t seed = 0; seed < CountScenarios(3); ++seed)
    {
        const auto kind = static_cast<Air>(seed % 3);
        const NodeContainer nodes = Wander(kind == Air::PLAIN ? 120 : 250, 10 * int64_t{seed});
        const ElectionReport report = Elect(nodes, kind)->Run(Seconds(20));
        FT_CHECK(test, report.GetVerdict() != Verdict::FAILED, "seed ", seed, '\n', report);
        FT_CHECK(test, report.episodes.size() > 3, "seed ", seed, '\n', report);
        Simulator::Destroy();
    }
}

void
JudgeWhereChanceDecides(SimulationCase& test)
{
    for (const Air kind : {Air::FADING, Air::NOISE_LIMITED})
    {
        const NodeContainer nodes = StandInARow(3, 10);
        SetSpeedAt(Seconds(1), nodes.Get(2), 100);
        const ElectionReport report = Elect(nodes, kind)->Run(Seconds(12));
        FT_CHECK(test, report.GetVerdict() == Verdict::HELD && report.pieces.size() == 2, report);
        Simulator::Destroy();
    }
}

void
LeaveTheDrawsAlone(SimulationCase& test)
{
    // With a range, the monitor has no use for the channel.
    std::vector<std::string> histories;
    for (const double range : {0.0, 50.0})
    {
        const auto election = Elect(Wander(250, 0), Air::FADING, range);
        std::string& history = histories.emplace_back();
        for (const auto& agent : election->GetAgents())
        {
            agent->TraceConnectWithoutContext(
                "Standing",
                ToCallback<Callback<void, HostId, const Standing&>>(
                    [&history](HostId host, const Standing& standing) {
                        history += Concat(TrueNow().count(), ' ', host, ' ', standing.leader, '\n');
                    }));
        }
        election->Run(Seconds(10));
        Simulator::Destroy();
    }
    FT_CHECK(test, histories[0].size() > 100 && histories[0] == histories[1]);
}

void
EndAlthoughARadioNeverRests(SimulationCase& test)
{
    const NodeContainer nodes = StandInARow(2, 45);
    constexpr int TURNS = 100;
    for (int turn = 0; turn < TURNS; ++turn)
    {
        SetSpeedAt(Seconds(turn), nodes.Get(1), turn % 2 == 0 ? 15 : -15);
    }
    const ElectionReport report = Elect(nodes)->Run();
    FT_CHECK(test, report.GetVerdict() == Verdict::UNDECIDED, report);
    FT_CHECK(test, ToTime(report.duration) < Seconds(TURNS / 4.0), report);
}

void
BlameATdmaRadioThatLeaves(SimulationCase& test)
{
    for (const double speed : {5.0, 30.0})
    {
        const NodeContainer nodes = StandInARow(3, 2);
        SetSpeedAt(Seconds(1), nodes.Get(2), speed);
        NetworkHelper networks;
        networks.Set("Channel", StringValue("tdma"));
        const auto federation =
            FederationHelper().Install(networks.Build(LoadTopology("line:1"), std::vector{nodes}));
        const Report report = federation->Run(Seconds(5));
        const Property& accuracy = report.GetProperty("strong_accuracy");
        const bool leaves = 4 + 4 * speed > DEFAULT_RANGE;
        FT_CHECK(test, accuracy.verdict == (leaves ? Verdict::FAILED : Verdict::HELD), report);
        for (const char* words : {"out of range", "host 0", "host 2", "at 2."})
        {
            FT_CHECK(test,
                     (accuracy.brokenAssumption.find(words) != std::string::npos) == leaves,
                     report);
        }
        Simulator::Destroy();
    }
}

const SimulationSuite SUITE("ft-moving-radios",
                            {{"a leader leaves and returns", FollowALeaderThatLeavesAndReturns},
                             {"a given range is held to", HoldAgentsToAGivenRange},
                             {"wanderers", FollowWanderers},
                             {"where chance decides", JudgeWhereChanceDecides},
                             {"the draws stay the same", LeaveTheDrawsAlone},
                             {"a radio never rests", EndAlthoughARadioNeverRests},
                             {"a TDMA radio leaves", BlameATdmaRadioThatLeaves}});

} // namespace

} // namespace ns3::ft
