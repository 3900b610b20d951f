// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_ALGORITHM_H
#define FT_CONSENSUS_ALGORITHM_H

#include "ns3/ft-consensus-core.h"
#include "ns3/object.h"

#include <memory>

namespace ns3::ft
{

/** What an algorithm assumes of a group. */
struct ConsensusTerms
{
    /** If so, it is safe only without mistakes. If not, it needs a live majority to end. */
    bool needsPerfectDetector = true;
    uint32_t crashesBorne = 0;
    /** The adaptive order ranks hosts by their round trip to so many others; 0 for no ranking. */
    uint32_t awaited = 0;
};

/**
 * A consensus algorithm with its settings: it makes the core for each instance.
 *
 * To add your own, derive from this class and ConsensusCore, and register the TypeId.
 */
class ConsensusAlgorithm : public Object
{
  public:
    static TypeId GetTypeId();

    virtual std::unique_ptr<ConsensusCore> CreateCore(uint32_t size) const = 0;
    /** By default: a perfect detector, and all crashes but one. */
    virtual ConsensusTerms GetTerms(uint32_t size) const;
    /** What messages.csv calls a kind of message; by default "kind 3" and the like. */
    virtual std::string NameKind(uint8_t kind) const;
};

/** Makes a ChandraTouegCore. */
class ChandraTouegConsensus : public ConsensusAlgorithm
{
  public:
    static TypeId GetTypeId();
    std::unique_ptr<ConsensusCore> CreateCore(uint32_t size) const override;
    ConsensusTerms GetTerms(uint32_t size) const override;
    std::string NameKind(uint8_t kind) const override;

  private:
    bool m_waits = true;
};

/** Makes a RotatingCore. */
class RotatingConsensus : public ConsensusAlgorithm
{
  public:
    static TypeId GetTypeId();
    std::unique_ptr<ConsensusCore> CreateCore(uint32_t size) const override;
    ConsensusTerms GetTerms(uint32_t size) const override;
    std::string NameKind(uint8_t kind) const override;
};

/** Makes a QuorumCore. */
class QuorumConsensus : public ConsensusAlgorithm
{
  public:
    static TypeId GetTypeId();
    std::unique_ptr<ConsensusCore> CreateCore(uint32_t size) const override;
    ConsensusTerms GetTerms(uint32_t size) const override;
    std::string NameKind(uint8_t kind) const override;

  private:
    uint32_t m_crashesBorne = 0;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_ALGORITHM_H
