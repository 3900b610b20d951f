// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_CHECKER_H
#define FT_CONSENSUS_CHECKER_H

#include "ns3/ft-ground-truth.h"
#include "ns3/ft-host-group.h"
#include "ns3/ft-statistics.h"
#include "ns3/ft-verdict.h"

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string_view>

namespace ns3::ft
{

/** How long an instance took, from its first proposal. NEVER marks what has not happened. */
struct InstanceTimes
{
    Nanos start = NEVER; //!< the simulator's time
    Nanos first = NEVER;
    Nanos second = NEVER;
    Nanos majority = NEVER;
    Nanos last = NEVER;  //!< until every host that stayed up had decided
    uint32_t rounds = 0; //!< of the first decision
};

/** The same over all instances. */
struct ConsensusTimings
{
    uint64_t proposed = 0; //!< instances that some host proposed for
    uint64_t decided = 0;  //!< instances that some host decided
    Statistics first;
    Statistics second;
    Statistics majority;
    Statistics last;
    double meanRounds = 0;
    uint32_t mostRounds = 0;
};

/** A value for people and for the event log: other bytes than printable ASCII become \\xHH. */
std::string ShowValue(std::string_view value);

/**
 * Checks validity, integrity and uniform agreement as decisions come, finds what termination still
 * lacks, and times the instances. Of a decided value it keeps a hash and the first bytes.
 */
class ConsensusChecker
{
  public:
    /** A decision that a live host has yet to make. */
    struct Obligation
    {
        HostId host;
        uint64_t instance = 0;
        bool forgotten = false; //!< an earlier incarnation of the host had decided it
    };

    /** The first two decisions that differed. */
    struct Disagreement
    {
        uint64_t instance = 0;
        HostId first;
        HostId second;
    };

    ConsensusChecker(const HostGroup& group, const GroundTruth& truth);

    void OnPropose(HostId host, uint64_t instance, const std::string& value, Nanos now);
    void OnDecide(HostId host,
                  uint64_t instance,
                  const std::string& value,
                  uint32_t rounds,
                  Nanos now);
    /** The host forgets what it has proposed and decided. */
    void OnCrash(HostId host);

    /** Each decided value was proposed for its instance. */
    const Property& GetValidity() const;
    /** An incarnation decides an instance at most once, and instances in order. */
    const Property& GetIntegrity() const;
    /** No two decisions of an instance differ, even those of hosts that then crash. */
    const Property& GetAgreement() const;
    const std::optional<Disagreement>& GetDisagreement() const;
    /** The instance in which one of those three first failed. */
    std::optional<uint64_t> GetUnsafeInstance() const;
    /** Termination as far as gaps break it: an incarnation decides every instance after its first,
     * which is 0 unless the host has restarted. */
    const Property& GetContinuity() const;
    /** The obligation of the lowest instance. A host that has restarted starts with the latest one.
     */
    std::optional<Obligation> FindObligation() const;
    bool HasProposed(HostId host, uint64_t instance) const;
    bool HasDecided(HostId host, uint64_t instance) const;

    /** All NEVER for an instance that has not begun. */
    InstanceTimes GetTimes(uint64_t instance) const;
    ConsensusTimings GetTimings() const;

  private:
    struct Instance
    {
        InstanceTimes times;
        std::size_t digest = 0;
        std::string opening; //!< of the value, for a witness
        HostId firstDecider;
        uint32_t deciders = 0;
    };

    struct Progress
    {
        uint64_t proposed = 0;      //!< one past the last
        uint64_t decided = 0;       //!< likewise
        uint64_t decidedBefore = 0; //!< likewise, by earlier incarnations
    };

    /** The times and rounds of the first so many instances. */
    struct Totals
    {
        uint64_t instances = 0;
        std::array<Distribution, 4> times; //!< to the first, second, majority's and last decision
        uint64_t rounds = 0;
        uint32_t mostRounds = 0;

        void Add(const InstanceTimes& next);
    };

    Instance& Begin(uint64_t instance, Nanos now);
    InstanceTimes GetTimes(uint64_t instance, const std::optional<Obligation>& obligation) const;

    HostGroup m_group;
    const GroundTruth& m_truth;
    std::deque<Instance> m_instances;
    Totals m_settled; //!< kept up during a long run, so that its report comes at once
    std::map<uint64_t, std::vector<std::size_t>> m_proposals; //!< digests, until the first decision
    std::vector<Progress> m_progress;
    Property m_validity{"validity"};
    Property m_integrity{"integrity"};
    Property m_agreement{"uniform_agreement"};
    Property m_continuity{"termination"};
    std::optional<Disagreement> m_disagreement;
    std::optional<uint64_t> m_unsafeInstance;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_CHECKER_H
