// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_SCENARIO_H
#define FT_ELECTION_SCENARIO_H

#include "ns3/ft-daemon-election.h"
#include "ns3/ft-program.h"
#include "ns3/ft-topology-flags.h"

namespace ns3::ft
{

class Election;

/** The flags that describe an election, on a network or under a daemon, and its run. */
class ElectionScenario
{
  public:
    /** Adds the flags. Both objects must live until Run. */
    explicit ElectionScenario(Flags& flags);

    /** Gets the agents once they are installed, to connect to their traces. */
    using Preparation = std::function<void(Election&)>;

    /** Runs what the parsed flags describe. A daemon has no agents, and refuses a preparation. */
    ElectionReport Run(const Preparation& prepare = {});

  private:
    void AddElectionFlags();
    void AddModelFlags();
    void RequireDaemon(bool wanted) const;
    Settings CheckAndRecord(const AttributesInForce& inForce) const;
    ElectionReport RunUnderDaemon(const Graph& graph) const;
    ElectionReport RunOnNetwork(const Graph& graph, const Preparation& prepare) const;

    Flags& m_flags;
    TopologyFlags m_topology;
    DaemonElection m_plan;
    bool m_underDaemon = false;
    double m_loss = 0;
};

} // namespace ns3::ft

#endif // FT_ELECTION_SCENARIO_H
