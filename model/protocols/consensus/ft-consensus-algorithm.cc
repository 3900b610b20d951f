// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-algorithm.h"

#include "ns3/boolean.h"
#include "ns3/ft-chandra-toueg-core.h"
#include "ns3/ft-quorum-core.h"
#include "ns3/ft-rotating-core.h"
#include "ns3/uinteger.h"

#include <array>

namespace ns3::ft
{

NS_OBJECT_ENSURE_REGISTERED(ConsensusAlgorithm);
NS_OBJECT_ENSURE_REGISTERED(ChandraTouegConsensus);
NS_OBJECT_ENSURE_REGISTERED(RotatingConsensus);
NS_OBJECT_ENSURE_REGISTERED(QuorumConsensus);

TypeId
ConsensusAlgorithm::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::ConsensusAlgorithm").SetParent<Object>().SetGroupName("FaultTolerance");
    return tid;
}

ConsensusTerms
ConsensusAlgorithm::GetTerms(uint32_t size) const
{
    return {true, size - 1, size - 1};
}

std::string
ConsensusAlgorithm::NameKind(uint8_t kind) const
{
    return "kind " + std::to_string(kind);
}

TypeId
ChandraTouegConsensus::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::ChandraTouegConsensus")
            .SetParent<ConsensusAlgorithm>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<ChandraTouegConsensus>()
            .AddAttribute("Waits",
                          "Whether a process that has acked waits for the decision, an abort or a "
                          "suspicion. If not, it goes on to the next round, as published.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&ChandraTouegConsensus::m_waits),
                          MakeBooleanChecker());
    return tid;
}

std::unique_ptr<ConsensusCore>
ChandraTouegConsensus::CreateCore(uint32_t size) const
{
    return std::make_unique<ChandraTouegCore>(size / 2 + 1, m_waits);
}

ConsensusTerms
ChandraTouegConsensus::GetTerms(uint32_t size) const
{
    return {false, (size - 1) / 2, size / 2};
}

std::string
ChandraTouegConsensus::NameKind(uint8_t kind) const
{
    constexpr std::array NAMES{"estimate", "proposal", "ack", "nack", "abort"};
    return kind < NAMES.size() ? NAMES.at(kind) : ConsensusAlgorithm::NameKind(kind);
}

TypeId
RotatingConsensus::GetTypeId()
{
    static TypeId tid = TypeId("ns3::ft::RotatingConsensus")
                            .SetParent<ConsensusAlgorithm>()
                            .SetGroupName("FaultTolerance")
                            .AddConstructor<RotatingConsensus>();
    return tid;
}

std::unique_ptr<ConsensusCore>
RotatingConsensus::CreateCore(uint32_t /*size*/) const
{
    return std::make_unique<RotatingCore>();
}

ConsensusTerms
RotatingConsensus::GetTerms(uint32_t size) const
{
    // Every host coordinates in every instance, so it gains nothing to put the central ones first.
    return {true, size - 1, 0};
}

std::string
RotatingConsensus::NameKind(uint8_t /*kind*/) const
{
    return "estimate";
}

TypeId
QuorumConsensus::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::ft::QuorumConsensus")
            .SetParent<ConsensusAlgorithm>()
            .SetGroupName("FaultTolerance")
            .AddConstructor<QuorumConsensus>()
            .AddAttribute("CrashesBorne",
                          "How many hosts may crash during an instance; by default, all but one. "
                          "Fewer is faster, but more crashes than this can break agreement.",
                          UintegerValue(UINT32_MAX),
                          MakeUintegerAccessor(&QuorumConsensus::m_crashesBorne),
                          MakeUintegerChecker<uint32_t>());
    return tid;
}

std::unique_ptr<ConsensusCore>
QuorumConsensus::CreateCore(uint32_t size) const
{
    return std::make_unique<QuorumCore>(GetTerms(size).crashesBorne);
}

ConsensusTerms
QuorumConsensus::GetTerms(uint32_t size) const
{
    const uint32_t borne = std::min(m_crashesBorne, size - 1);
    return {true, borne, borne};
}

std::string
QuorumConsensus::NameKind(uint8_t kind) const
{
    return kind == QuorumCore::ESTIMATE ? "estimate" : "echo";
}

} // namespace ns3::ft
