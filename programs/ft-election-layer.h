// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_LAYER_H
#define FT_ELECTION_LAYER_H

#include "ns3/ft-daemon-election.h"
#include "ns3/ft-layer.h"
#include "ns3/ft-topology-flags.h"

namespace ns3::ft
{

/** The flags that describe an election, on a network or under a daemon, and its run. */
class ElectionLayer : public Layer
{
  public:
    explicit ElectionLayer(Flags& flags);

    /** A daemon has no agents, and refuses a preparation. */
    Outcome Run(const Preparation& prepare) override;

    bool IsDistributable() const override
    {
        return false;
    }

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
    bool m_pcap = false;
};

} // namespace ns3::ft

#endif // FT_ELECTION_LAYER_H
