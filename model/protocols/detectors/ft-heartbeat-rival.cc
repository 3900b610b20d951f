// SPDX-License-Identifier: GPL-2.0-only

#include "ft-heartbeat-rival.h"

#include "ns3/boolean.h"
#include "ns3/ft-heartbeat-pool.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(HeartbeatRival);

TypeId
HeartbeatRival::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::HeartbeatRival")
            .SetParent<RivalDetector>()
            .SetGroupName("FaultTolerance")
            .AddAttribute("Broadcast",
                          "Whether to send one datagram to each domain's broadcast address, in "
                          "place of one to each host. The routers must forward those, as the "
                          "ones of a NetworkHelper do. The gateways' pool never broadcasts.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&HeartbeatRival::m_broadcast),
                          MakeBooleanChecker())
            .AddTraceSource(
                "Heartbeat",
                "The observer takes in a heartbeat; with Pools, one of its domain's pool.",
                MakeTraceSourceAccessor(&HeartbeatRival::m_heartbeatTrace),
                "ns3::ft::HeartbeatRival::HeartbeatCallback");
    return tid;
}

void
HeartbeatRival::DoDispose()
{
    m_heartbeatTrace = {};
    RivalDetector::DoDispose();
}

bool
HeartbeatRival::IsBroadcasting() const
{
    return m_broadcast && !IsWanProfile();
}

std::unique_ptr<Pool>
HeartbeatRival::MakePool(Pool::Setup setup, const RivalDetector& profile)
{
    const auto& rival = dynamic_cast<const HeartbeatRival&>(profile);
    return std::make_unique<HeartbeatPool>(
        std::move(setup),
        HeartbeatPool::Policy{rival.GetPeriod(), rival.MakeEstimator(), rival.IsBroadcasting()},
        [this, traced = &profile == this](const FlatHeartbeat& heartbeat) {
            if (traced)
            {
                m_heartbeatTrace(GetHost().GetId(), heartbeat);
            }
        });
}

} // namespace ns3::ft
