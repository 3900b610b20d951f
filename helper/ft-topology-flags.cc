// SPDX-License-Identifier: GPL-2.0-only

#include "ft-topology-flags.h"

#include "ns3/ft-error.h"
#include "ns3/ft-round-trips.h"
#include "ns3/ft-topology.h"

namespace ns3::ft
{

TopologyFlags::TopologyFlags(Flags& flags, const std::string& byDefault, uint32_t maxVertices)
{
    flags.AddSwitch("largest", "take the largest piece of a topology in pieces", m_largest);
    flags.Add("rtt",
              "round trips in ms between sites, in place of --topology",
              "",
              [this](const std::string& text) { Keep(RoundTrips::Load(text).GetMesh()); });
    flags.Add("topology",
              "a topology file, or line:N, ring:N, star:N, grid:RxC, tree:N, random:N",
              byDefault,
              [this, byDefault, maxVertices](const std::string& text) {
                  if (!m_graph)
                  {
                      Keep(LoadTopology(text, maxVertices));
                  }
                  else if (text != byDefault)
                  {
                      Refuse("--rtt gives the topology too; give one of them");
                  }
              });
}

void
TopologyFlags::Keep(Graph graph)
{
    m_graph = std::make_shared<Graph>(m_largest ? graph.GetLargestPiece() : std::move(graph));
}

const Graph&
TopologyFlags::GetGraph() const
{
    return *m_graph;
}

} // namespace ns3::ft
