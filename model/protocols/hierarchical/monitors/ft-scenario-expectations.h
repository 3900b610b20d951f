// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SCENARIO_EXPECTATIONS_H
#define FT_SCENARIO_EXPECTATIONS_H

#include "ns3/ft-detector-checker.h"
#include "ns3/ft-domain-detector.h"
#include "ns3/ft-fault-injector.h"
#include "ns3/ft-federated-network.h"
#include "ns3/ft-federation-policy.h"
#include "ns3/ft-federation-tree.h"

#include <map>
#include <optional>

namespace ns3::ft
{

/**
 * What the scenario, as it stands, lets one expect of the detector, and which of the detector's
 * assumptions it has broken. It reads settings and ground truth, never a protocol's state.
 */
class ScenarioExpectations : public Expectations
{
  public:
    /** The settings of the hierarchical detector. */
    struct Hierarchy
    {
        std::vector<Ptr<DomainDetector>> detectors; //!< by host
        FederationPolicy policy;
    };

    /**
     * @param hierarchy empty for any other detector
     * @param horizon how long a report may take where nothing better is known
     */
    ScenarioExpectations(const FederatedNetwork& network,
                         const Roster& roster,
                         const GroundTruth& truth,
                         const FaultInjector& faults,
                         std::optional<Hierarchy> hierarchy,
                         Nanos horizon);

    Deadline GetDeadline(HostId observer, HostId subject, Nanos since) override;
    Nanos GetLocalBound(DomainId domain) override;
    std::string ExplainMistake(HostId observer, HostId subject) override;

  private:
    /** A round trip between two domains at its worst. */
    struct RoundTrip
    {
        Nanos time{};
        double chance = 1;
    };

    struct Outlook
    {
        Nanos calmSince{};
        Nanos allowance{};
        std::string brokenAssumption;
        bool hopeless = false; //!< nothing can arrive
    };

    Nanos GetAdmission(DomainId domain);
    /** For news between two domains whose modules talk to each other. */
    const Outlook& GetOutlook(DomainId observer, DomainId subject);
    Outlook Assess(DomainId observer, DomainId subject);
    Deadline GetPartitionableDeadline(HostId observer, HostId subject, Nanos since);
    std::string FindSilentDomain(DomainId domain) const;
    std::string ExplainMessageFaults(HostId observer, HostId subject) const;
    std::string ExplainClockJump(HostRange first, HostRange second) const;
    std::string ExplainChannelLoss(DomainId domain) const;
    /** Between two vertices, on the worst of the equal routes. */
    std::optional<RoundTrip> MeasureRoundTrip(uint32_t from, uint32_t to) const;

    const FederatedNetwork& m_network;
    const Roster& m_roster;
    const GroundTruth& m_truth;
    const FaultInjector& m_faults;
    double m_worstDrop;
    std::optional<Hierarchy> m_hierarchy;
    Nanos m_horizon;
    FederationTree m_tree;
    std::vector<uint64_t> m_lostFrames; //!< on each dedicated channel
    std::map<DomainId, Nanos> m_localBounds;
    std::map<DomainId, Nanos> m_admissions;
    std::map<std::pair<DomainId, DomainId>, Outlook> m_outlooks;
};

} // namespace ns3::ft

#endif // FT_SCENARIO_EXPECTATIONS_H
