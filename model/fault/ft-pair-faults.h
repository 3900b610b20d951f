// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PAIR_FAULTS_H
#define FT_PAIR_FAULTS_H

#include "ns3/ft-fault-plan.h"

#include <memory>

namespace ns3::ft
{

/** What the faults in force do to the messages from one host to another. */
struct PairState
{
    bool isCut = false;
    Nanos delay{};
    double drop = 0;
    double duplicate = 0;

    /** Whether no message passes. */
    bool IsBlocked() const
    {
        return isCut || drop == 1;
    }
};

/** The cuts, delays, drops and duplications in force. For each pair, the latest of a kind holds. */
class PairFaults
{
  public:
    /** Takes a resolved fault between two sets of hosts. The number is for Undo. */
    void Apply(const PlannedFault& fault, uint64_t number);
    void Undo(const PlannedFault& fault, uint64_t number);

    PairState Get(uint32_t from, uint32_t to) const;
    /** A sender and a receiver of these hosts between which nothing passes, if there are any. */
    std::optional<std::pair<HostId, HostId>> FindBlocked(const HostSet& from,
                                                         const HostSet& to) const;
    /** Whether nothing passes from any of the first hosts to any of the others. */
    bool AreBlocked(HostRange from, HostRange to) const;
    /** The greatest chance of a drop that is in force anywhere, short of certainty. */
    double GetWorstDrop() const;

  private:
    struct Rule
    {
        uint64_t number;
        Action kind; //!< CUT for all that cuts or mends
        HostSet senders;
        Nanos delay;
        double chance; //!< 1 for a cut

        bool IsVoid() const
        {
            return delay == Nanos(0) && chance == 0;
        }
    };

    using Rules = std::vector<std::shared_ptr<const Rule>>;

    void Add(const Rule& rule, const HostSet& receivers, bool stays);

    std::vector<Rules> m_rules; //!< by receiver, the oldest first
};

} // namespace ns3::ft

#endif // FT_PAIR_FAULTS_H
