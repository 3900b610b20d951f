// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_GROUP_H
#define FT_CONSENSUS_GROUP_H

#include "ns3/ft-consensus-monitor.h"

namespace ns3::ft
{

/** Proposals that a ConsensusGroup makes for its hosts. */
struct Workload
{
    Time start = Seconds(1);
    uint64_t instances = 1;
    /** From one instance's start to the next. A host also waits until it has decided the last. */
    Time interval{};
    /** A host's value for an instance. */
    std::function<std::string(HostId host, uint64_t instance)> value = NameValue;

    /** "h7-i0" for host 7 and instance 0. */
    static std::string NameValue(HostId host, uint64_t instance);
};

/**
 * Hosts that run consensus together, with the monitor around them.
 *
 * A ConsensusHelper makes it. Its verdicts and metrics appear in the federation's report.
 */
class ConsensusGroup : public SimpleRefCount<ConsensusGroup>
{
  public:
    /** For the ConsensusHelper. */
    ConsensusGroup(Ptr<Federation> federation,
                   const HostGroup& hosts,
                   const std::vector<Ptr<ConsensusApplication>>& applications,
                   Ptr<ConsensusAlgorithm> algorithm);

    /** Has every host propose a value of its own for each instance. Call it at most once. */
    void Propose(Workload workload);

    const HostGroup& GetHosts() const;
    /** By the host's number in the federation. */
    Ptr<ConsensusApplication> GetApplication(uint32_t host) const;
    ConsensusTimings GetTimings() const;
    InstanceTimes GetTimes(uint64_t instance) const;
    LinkTraffic GetTraffic() const;

  private:
    void ProposeWhenDue(HostId host, uint64_t instance);
    void OnDecide(HostId host, const Decision& decision);
    void OnRecover(HostId host, Incarnation begun);

    HostGroup m_hosts;
    std::vector<Ptr<ConsensusApplication>> m_applications;
    std::shared_ptr<ConsensusMonitor> m_monitor;
    std::map<HostId, Nanos> m_milestones; //!< when each host last finished a batch of instances
    Workload m_workload{Time(), 0};
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_GROUP_H
