// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-application.h"

#include "ns3/boolean.h"
#include "ns3/ft-error.h"
#include "ns3/log.h"
#include "ns3/uinteger.h"

namespace ns3::ft
{

NS_LOG_COMPONENT_DEFINE("FtConsensusApplication");
NS_OBJECT_ENSURE_REGISTERED(ConsensusApplication);

TypeId
ConsensusApplication::GetTypeId()
{
    using Self = ConsensusApplication;
    const LinkPolicy defaults;
    static TypeId tid =
        TypeId("ns3::ft::ConsensusApplication")
            .SetParent<HostApplication>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<Self>()
            .AddAttribute("Adaptive",
                          "Whether each instance also decides the next one's order of "
                          "coordinators, from measured round trips.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Self::m_adaptive),
                          MakeBooleanChecker())
            .AddAttribute("AllowWeakDetector",
                          "Lets an algorithm that needs a perfect detector run on another, to "
                          "study how it fails.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Self::m_allowWeakDetector),
                          MakeBooleanChecker())
            .AddAttribute("Lag",
                          "Makes the host slow: each datagram waits this long, both in and out.",
                          TimeValue(Time()),
                          MakeTimeAccessor(&Self::m_lag),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("Port",
                          "The UDP port of the group.",
                          UintegerValue(7500),
                          MakeUintegerAccessor(&Self::m_port),
                          MakeUintegerChecker<uint16_t>(1))
            .AddAttribute("FirstRetry",
                          "How long a message waits for its ack until a round trip is known.",
                          TimeValue(ToTime(defaults.firstRetry)),
                          MakeTimeAccessor(&Self::m_firstRetry),
                          MakeTimeChecker(MilliSeconds(1), Days(1)))
            .AddAttribute("LongestRetry",
                          "The longest that a message waits for its ack.",
                          TimeValue(ToTime(defaults.longestRetry)),
                          MakeTimeAccessor(&Self::m_longestRetry),
                          MakeTimeChecker(MilliSeconds(1), Days(1)))
            .AddAttribute("AckDelay",
                          "How long an ack waits for a message to travel with.",
                          TimeValue(ToTime(defaults.ackDelay)),
                          MakeTimeAccessor(&Self::m_ackDelay),
                          MakeTimeChecker(Time(), Days(1)))
            .AddAttribute("Burst",
                          "The most datagrams that a host sends in one millisecond.",
                          UintegerValue(defaults.burst),
                          MakeUintegerAccessor(&Self::m_burst),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute("Backlog",
                          "The most pieces of messages that are kept for a host that a fallible "
                          "detector suspects.",
                          UintegerValue(defaults.backlog),
                          MakeUintegerAccessor(&Self::m_backlog),
                          MakeUintegerChecker<uint32_t>(16))
            .AddAttribute("RecordedInstance",
                          "The instance whose messages go into messages.csv. With 0, the first "
                          "instance that breaks a safety property takes its place.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Self::m_recordedInstance),
                          MakeUintegerChecker<uint32_t>())
            .AddTraceSource("Propose",
                            "The host proposed a value.",
                            MakeTraceSourceAccessor(&Self::m_proposeTrace),
                            "ns3::ft::ConsensusApplication::ProposeCallback")
            .AddTraceSource("Decide",
                            "The host decided. The callback may propose for the next instance.",
                            MakeTraceSourceAccessor(&Self::m_decideTrace),
                            "ns3::ft::ConsensusApplication::DecideCallback")
            .AddTraceSource("Step",
                            "The algorithm is about to send a message, to one host or to all.",
                            MakeTraceSourceAccessor(&Self::m_stepTrace),
                            "ns3::ft::ConsensusApplication::StepCallback")
            .AddTraceSource("Skip",
                            "The algorithm acts on the suspicion of a voter.",
                            MakeTraceSourceAccessor(&Self::m_skipTrace),
                            "ns3::ft::ConsensusApplication::SkipCallback")
            .AddTraceSource("Send",
                            "A message or a decision goes to the reliable link to one host.",
                            MakeTraceSourceAccessor(&Self::m_sendTrace),
                            "ns3::ft::ConsensusApplication::MessageCallback")
            .AddTraceSource("Receive",
                            "A reliable link delivers a message or a decision.",
                            MakeTraceSourceAccessor(&Self::m_receiveTrace),
                            "ns3::ft::ConsensusApplication::MessageCallback")
            .AddTraceSource("Tx",
                            "A datagram goes to UDP.",
                            MakeTraceSourceAccessor(&Self::m_txTrace),
                            "ns3::ft::ConsensusApplication::TxCallback");
    return tid;
}

ConsensusApplication::ConsensusApplication()
    : m_environment(this)
{
    m_environment.SetTaps([this](HostId to, const Ptr<Packet>& payload) {
        m_txTrace(GetHost().GetId(), to, payload);
    });
}

void
ConsensusApplication::Configure(Ptr<ConsensusAlgorithm> algorithm,
                                Ptr<FailureDetector> detector,
                                const HostGroup& group)
{
    if (group.size == 0 || group.size > MAX_HOSTS)
    {
        Refuse("consensus takes from 1 to ", MAX_HOSTS, " hosts, and there are ", group.size);
    }
    m_algorithm = algorithm;
    m_detector = detector;
    m_group = group;
    CheckDetector();
}

void
ConsensusApplication::CheckDetector() const
{
    if (!m_detector)
    {
        Refuse("a ConsensusApplication has no detector; install it with a ConsensusHelper");
    }
    if (m_algorithm->GetTerms(m_group.size).needsPerfectDetector && !m_allowWeakDetector &&
        m_detector->GetClass() != DetectorClass::PERFECT)
    {
        Refuse(m_algorithm->GetInstanceTypeId().GetName(),
               " needs a perfect detector, and ",
               m_detector->GetInstanceTypeId().GetName(),
               " can make mistakes. Choose chandra-toueg, or study the failure with "
               "--allowWeakDetector (the attribute AllowWeakDetector).");
    }
}

void
ConsensusApplication::OnStart()
{
    CheckDetector();
    if (!m_group.Contains(GetHost().GetId()))
    {
        Refuse("host ", GetHost().GetId(), " must be in its group");
    }
    SequenceCore::Setup setup{m_group.size,
                              m_group.RankOf(GetHost().GetId()),
                              GetHost().GetIncarnation(),
                              [this] { return m_algorithm->CreateCore(m_group.size); }};
    if (m_adaptive)
    {
        setup.adaptTo = m_algorithm->GetTerms(m_group.size).awaited;
    }
    const LinkPolicy policy{ToNanos(m_firstRetry),
                            ToNanos(m_longestRetry),
                            ToNanos(m_ackDelay),
                            m_burst,
                            m_backlog};
    m_earlierTraffic = GetTraffic();
    m_process = std::make_unique<ConsensusProcess>(std::move(setup),
                                                   policy,
                                                   static_cast<ConsensusObserver&>(*this),
                                                   m_group);
    m_environment.Open(*m_process, m_detector, m_group.GetSpan(), m_port, ToNanos(m_lag));
}

void
ConsensusApplication::DoDispose()
{
    m_detector = nullptr;
    m_proposeTrace = {};
    m_decideTrace = {};
    m_stepTrace = {};
    m_skipTrace = {};
    m_sendTrace = {};
    m_receiveTrace = {};
    m_txTrace = {};
    HostApplication::DoDispose();
}

uint64_t
ConsensusApplication::GetNextInstance() const
{
    return m_process ? m_process->GetSequence().GetNextInstance() : 0;
}

void
ConsensusApplication::Propose(std::string value)
{
    if (value.size() > MAX_VALUE_BYTES)
    {
        Refuse("a value of ", value.size(), " bytes is past the limit of ", MAX_VALUE_BYTES);
    }
    if (!m_process && GetHost().IsUp())
    {
        Refuse("host ", GetHost().GetId(), " proposes before it has started; schedule the call");
    }
    Deliver([this, proposal = std::move(value)] {
        m_process->Batch([&] {
            m_proposeTrace(GetHost().GetId(), GetNextInstance(), proposal);
            m_process->Propose(proposal);
        });
    });
}

bool
ConsensusApplication::IsVoter() const
{
    return IsRunning() && m_process->GetSequence().IsVoter();
}

std::vector<HostId>
ConsensusApplication::GetCoordinators() const
{
    std::vector<HostId> hosts;
    hosts.reserve(m_group.size);
    for (uint32_t place = 0; place < m_group.size; ++place)
    {
        hosts.push_back(m_group[m_process ? m_process->GetSequence().GetOrder()[place] : place]);
    }
    return hosts;
}

bool
ConsensusApplication::CountsAsVoter(HostId host, Incarnation incarnation) const
{
    return IsVoter() && m_process->GetSequence().GetVoters()[m_group.RankOf(host)] == incarnation;
}

std::size_t
ConsensusApplication::CountKeptDecisions() const
{
    return IsRunning() ? m_process->GetSequence().CountKept() : 0;
}

const LinkCore&
ConsensusApplication::GetLinks() const
{
    return m_process->GetCore();
}

LinkTraffic
ConsensusApplication::GetTraffic() const
{
    return m_process ? m_earlierTraffic + m_process->GetTraffic() : m_earlierTraffic;
}

Ptr<FailureDetector>
ConsensusApplication::GetDetector() const
{
    return m_detector;
}

uint64_t
ConsensusApplication::GetRecordedInstance() const
{
    return m_recordedInstance;
}

void
ConsensusApplication::OnDecide(const Decision& decision)
{
    NS_LOG_INFO("host " << GetHost().GetId() << " decides instance " << decision.instance);
    m_decideTrace(GetHost().GetId(), decision);
}

void
ConsensusApplication::OnStep(uint64_t instance, const ConsensusMessage& message)
{
    if (IsRunning())
    {
        m_stepTrace(GetHost().GetId(), instance, message);
    }
}

void
ConsensusApplication::OnSkip(uint64_t instance, HostId voter, Incarnation incarnation)
{
    if (IsRunning())
    {
        m_skipTrace(GetHost().GetId(), instance, voter, incarnation);
    }
}

void
ConsensusApplication::OnSend(HostId to, std::string_view message)
{
    if (IsRunning())
    {
        m_sendTrace(GetHost().GetId(), to, message);
    }
}

void
ConsensusApplication::OnReceive(HostId from, std::string_view message)
{
    m_receiveTrace(from, GetHost().GetId(), message);
}

} // namespace ns3::ft
