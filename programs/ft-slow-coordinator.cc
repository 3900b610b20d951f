// SPDX-License-Identifier: GPL-2.0-only

#include "ft-slow-coordinator.h"

#include "ns3/ft-federation-helper.h"
#include "ns3/ft-mistake-script.h"
#include "ns3/ft-network-helper.h"
#include "ns3/string.h"

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

constexpr uint32_t HOSTS = 3;
constexpr Nanos FAST_DELAY = 1ms;
constexpr Nanos MISTAKE_DURATION = 1ms;
constexpr Nanos MISTAKE_RECURRENCE = 50ms;
/** By then, mistakes at a random phase are in their steady state. */
constexpr Nanos START = MISTAKE_RECURRENCE;

Ptr<FederatedNetwork>
BuildNetwork(Nanos delay)
{
    const Graph mesh(
        "slow coordinator",
        {{"0", "p1", {}}, {"1", "p2", {}}, {"2", "p3", {}}},
        {{0, 1, delay, 0, 0, true}, {0, 2, delay, 0, 0, true}, {1, 2, FAST_DELAY, 0, 0, true}});
    NetworkHelper networks;
    networks.Set("LanRate", StringValue("100Gbps"));
    networks.Set("WanRate", StringValue("100Gbps"));
    networks.Set("LanDelay", TimeValue(Time()));
    return networks.Build(mesh, 1);
}

/** Ends the simulation when every host has decided an instance. */
struct Finish
{
    uint64_t instance;
    uint32_t left = HOSTS;

    void OnDecide(HostId /*host*/, const Decision& decision)
    {
        if (decision.instance == instance && --left == 0)
        {
            Simulator::Stop();
        }
    }
};

} // namespace

SlowCoordinator::Result
SlowCoordinator::Run(Nanos delay,
                     uint32_t trial,
                     const std::function<void(ConsensusGroup&)>& prepare) const
{
    const Nanos interval = 20 * (delay + FAST_DELAY);
    const Nanos timedStart = START + warmUp * interval;
    const Nanos end = timedStart + 10 * interval;

    FederationHelper detectors;
    detectors.Set("Drift", StringValue("ns3::ConstantRandomVariable[Constant=0]"));
    detectors.SetDetectorType(SyntheticDetector::GetTypeId().GetName());
    detectors.SetDetector("MistakeRecurrence", TimeValue(ToTime(MISTAKE_RECURRENCE)));
    detectors.SetDetector(
        "MistakeDuration",
        TimeValue(ToTime(mistakes == Mistakes::RANDOM_PHASE ? MISTAKE_DURATION : 0ms)));
    const auto federation = detectors.Install(BuildNetwork(delay));
    const int64_t streams = federation->AssignStreams(0);
    for (Nanos time = timedStart; mistakes == Mistakes::OF_COORDINATOR && time < end;
         time += MISTAKE_RECURRENCE)
    {
        ScriptMistake(*federation, {HostId(1), HostId(0), time, MISTAKE_DURATION});
        ScriptMistake(*federation, {HostId(2), HostId(0), time, MISTAKE_DURATION});
    }

    const auto group = consensus.Install(federation);
    group->Propose({ToTime(START), warmUp + 1, ToTime(interval)});
    Finish finish{warmUp};
    for (const HostId host : group->GetHosts())
    {
        DynamicCast<SyntheticDetector>(federation->GetDetector(host))
            ->AssignDetectorStreams(streams + int64_t{trial} * HOSTS + host);
        group->GetApplication(host)->TraceConnectWithoutContext(
            "Decide",
            MakeCallback(&Finish::OnDecide, &finish));
    }
    if (prepare)
    {
        prepare(*group);
    }
    Result result;
    result.report = federation->Run(ToTime(end));
    result.times = group->GetTimes(warmUp);
    Simulator::Destroy();
    return result;
}

} // namespace ns3::ft
