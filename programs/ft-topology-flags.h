// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TOPOLOGY_FLAGS_H
#define FT_TOPOLOGY_FLAGS_H

#include "ns3/ft-flags.h"
#include "ns3/ft-topology.h"

#include <memory>

namespace ns3::ft
{

/** The flags that choose a program's network, and the graph that they make. */
class TopologyFlags
{
  public:
    /** Adds the flags. This object must live until they are parsed. */
    TopologyFlags(Flags& flags,
                  const std::string& byDefault,
                  uint32_t maxVertices = Graph::MAX_VERTICES);

    /** For the handlers of flags that are added later, and after the parsing. */
    const Graph& GetGraph() const;

  private:
    void Load(const std::string& source);

    bool m_largest = false;
    TopologyOptions m_options;
    std::shared_ptr<const Graph> m_graph;
};

} // namespace ns3::ft

#endif // FT_TOPOLOGY_FLAGS_H
