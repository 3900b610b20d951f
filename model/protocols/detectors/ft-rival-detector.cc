// SPDX-License-Identifier: GPL-2.0-only

#include "ft-rival-detector.h"

#include "ns3/boolean.h"
#include "ns3/ft-error.h"
#include "ns3/ft-pool-relay-wire.h"
#include "ns3/object-factory.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(RivalDetector);

TypeId
RivalDetector::GetTypeId()
{
    const RelayPolicy defaults;
    static TypeId tid =
        TypeId("ns3::ft::RivalDetector")
            .SetParent<FailureDetector>()
            .SetGroupName("FaultTolerance")
            .AddAttribute(
                "Period",
                "The time between a host's heartbeats to one peer, or between its probes.",
                TimeValue(Seconds(1)),
                MakeTimeAccessor(&RivalDetector::m_period),
                MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("Port",
                          "The UDP port of the detectors. Pools take the next two as well.",
                          UintegerValue(7946),
                          MakeUintegerAccessor(&RivalDetector::m_port),
                          MakeUintegerChecker<uint16_t>(1))
            .AddAttribute("Pools",
                          "Whether each domain forms a pool of its own, whose gateways pass the "
                          "news across the WAN. If not, all hosts form one.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&RivalDetector::m_pools),
                          MakeBooleanChecker())
            .AddAttribute("Gateways",
                          "With Pools, how many of each domain's first hosts are gateways.",
                          UintegerValue(defaults.gateways),
                          MakeUintegerAccessor(&RivalDetector::m_gateways),
                          MakeUintegerChecker<uint32_t>(1, 1024))
            .AddAttribute("RetryInterval",
                          "With Pools, how long news waits for its acknowledgement at first. It "
                          "grows to eight times as long.",
                          TimeValue(ToTime(defaults.retryInterval)),
                          MakeTimeAccessor(&RivalDetector::m_retryInterval),
                          MakeTimeChecker(MilliSeconds(1), Days(30)))
            .AddAttribute("WanPeriod",
                          "The Period of the gateways' pool.",
                          TimeValue(Seconds(5)),
                          MakeTimeAccessor(&RivalDetector::m_wanPeriod),
                          MakeTimeChecker(MilliSeconds(1), Days(30)));
    return tid;
}

RivalDetector::RivalDetector()
    : m_relaySocket(this, [this](Ptr<Packet> payload, Ipv4Address) { OnRelayDatagram(*payload); }),
      m_relayTimer(this, [this] { WakeRelay(); }),
      m_random(CreateObject<UniformRandomVariable>())
{
}

DetectorClass
RivalDetector::GetClass() const
{
    return DetectorClass::UNRELIABLE;
}

void
RivalDetector::CheckSettings() const
{
    CheckProfile();
    if (!m_pools)
    {
        return;
    }
    if (m_port > UINT16_MAX - 2)
    {
        Refuse("ns3::ft::RivalDetector::Port must be at most 65533: pools take three ports");
    }
    At("the gateways' pool, whose attributes start with Wan",
       [this] { MakeWanProfile()->CheckProfile(); });
}

void
RivalDetector::CheckProfile() const
{
    GetPeriod();
}

int64_t
RivalDetector::AssignDetectorStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

Nanos
RivalDetector::GetPeriod() const
{
    return ToNanos(m_period);
}

bool
RivalDetector::HasPools() const
{
    return m_pools;
}

bool
RivalDetector::IsWanProfile() const
{
    return m_isWanProfile;
}

const Pool*
RivalDetector::GetPool() const
{
    return m_pool.get();
}

Ptr<RivalDetector>
RivalDetector::MakeWanProfile() const
{
    const TypeId own = GetInstanceTypeId();
    const auto profile = ObjectFactory(own.GetName()).Create<RivalDetector>();
    profile->m_isWanProfile = true;
    for (TypeId type = own; type != FailureDetector::GetTypeId(); type = type.GetParent())
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(i);
            const Ptr<AttributeValue> value = attribute.checker->Create();
            if (GetAttributeFailSafe("Wan" + attribute.name, *value) ||
                GetAttributeFailSafe(attribute.name, *value))
            {
                profile->SetAttributeFailSafe(attribute.name, *value);
            }
        }
    }
    return profile;
}

RelayPolicy
RivalDetector::GetRelayPolicy() const
{
    const Nanos retryInterval = ToNanos(m_retryInterval);
    return {m_gateways, retryInterval, 2 * GetPeriod() + retryInterval};
}

void
RivalDetector::MakePools()
{
    const Roster& roster = GetRoster();
    const HostId self = GetHost().GetId();
    Pool::Setup setup{this,
                      &roster,
                      PoolMembers(m_pools ? roster.GetNeighbours(self) : roster.GetAllHosts()),
                      m_port,
                      [this](const std::function<void()>& handling) { ActOnNews(handling); },
                      [this](const Entry& opinion) {
                          if (m_relay)
                          {
                              m_relay->OnDomainOpinion(opinion, GetHost().Now());
                              m_relayTimer.SetNoLaterThan(m_relay->GetWakeTime());
                          }
                          Follow({opinion, true});
                      },
                      [this] { return m_random->GetValue(0, 1); }};
    m_pool = MakePool(setup, *this);

    const RelayPolicy policy = GetRelayPolicy();
    if (!m_pools || roster.GetDomainCount() == 1 ||
        !policy.GetGateways(roster.GetNeighbours(self)).Contains(self))
    {
        return;
    }
    std::vector<HostId> gateways;
    for (DomainId domain; domain < roster.GetDomainCount(); ++domain)
    {
        for (const HostId host : policy.GetGateways(roster.GetHosts(domain)))
        {
            gateways.push_back(host);
        }
    }
    setup.members = PoolMembers(std::move(gateways));
    setup.port = m_port + 1;
    setup.report = [this](const Entry& opinion) {
        m_relay->OnWanOpinion(opinion, GetHost().Now());
        m_relayTimer.SetNoLaterThan(m_relay->GetWakeTime());
    };
    m_wanPool = MakePool(std::move(setup), *MakeWanProfile());
}

void
RivalDetector::OnDetectorStart()
{
    if (!m_pool)
    {
        MakePools();
    }
    if (m_pools && GetRoster().GetDomainCount() > 1)
    {
        StartRelay();
    }
    m_pool->Start();
    if (m_wanPool)
    {
        m_wanPool->Start();
    }
}

void
RivalDetector::StartRelay()
{
    const Host& host = GetHost();
    const HostRange home = GetRoster().GetNeighbours(host.GetId());
    PoolRelay::Driver driver{
        [this](HostId to, RelayMessage message) {
            m_relaySocket.Send(RelayHeader::Pack(std::move(message)), GetRoster().GetAddress(to));
        },
        [this](const Change& change, bool onSilence) {
            onSilence ? Follow(change) : ActOnNews([&] { Follow(change); });
        },
        [this, home](HostId other) {
            return (home.Contains(other) ? m_pool : m_wanPool)->VouchesFor(other);
        }};
    m_relay.emplace(GetRoster(),
                    GetRelayPolicy(),
                    host.GetId(),
                    host.GetIncarnation(),
                    host.Now(),
                    std::move(driver));
    m_relaySocket.Open(m_port + 2);
    m_relayTimer.SetAt(m_relay->GetWakeTime());
}

void
RivalDetector::OnRelayDatagram(const Packet& payload)
{
    if (const auto message = RelayHeader::Unpack(payload))
    {
        m_relay->OnMessage(*message, GetHost().Now());
        m_relayTimer.SetAt(m_relay->GetWakeTime());
    }
}

void
RivalDetector::WakeRelay()
{
    m_relay->OnWake(GetHost().Now());
    m_relayTimer.SetAt(m_relay->GetWakeTime());
}

} // namespace ns3::ft
