// SPDX-License-Identifier: GPL-2.0-only

#include "ft-topology-flags.h"

#include "ns3/ft-error.h"

namespace ns3::ft
{

TopologyFlags::TopologyFlags(Flags& flags, const std::string& byDefault, uint32_t maxVertices)
{
    m_options.maxVertices = maxVertices;
    flags.Add("linkFields",
              "what columns or fields of the topology mean, such as 3:delay,cost:ignore",
              "",
              [this](const std::string& text) { m_options.linkFields = text; });
    flags.AddSwitch("largest", "take the largest piece of a topology in pieces", m_largest);
    flags.Add("rtt",
              "round trips in ms between sites, in place of --topology",
              "",
              [this](const std::string& text) {
                  m_options.roundTrips = true;
                  Load(text);
              });
    flags.Replaces("topology");
    flags.Add("topology",
              Concat("a topology file, or ", KNOWN_GENERATORS),
              byDefault,
              [this, byDefault](const std::string& text) {
                  if (!m_graph)
                  {
                      Load(text);
                  }
                  else if (text != byDefault)
                  {
                      Refuse("--rtt gives the topology too; give one of them");
                  }
              });
}

void
TopologyFlags::Load(const std::string& source)
{
    Graph graph = LoadTopology(source, m_options);
    m_graph = std::make_shared<Graph>(m_largest ? graph.GetLargestPiece() : std::move(graph));
}

const Graph&
TopologyFlags::GetGraph() const
{
    return *m_graph;
}

} // namespace ns3::ft
