// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GRAPH_BUILDER_H
#define FT_GRAPH_BUILDER_H

#include "ns3/ft-graph.h"

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace ns3::ft
{

/** A node or an edge as a file gives it. */
struct GraphRecord
{
    std::size_t line = 0;
    std::map<std::string, std::string> fields; //!< by name, in lower case
};

/** Gives the fields of every file format one meaning, and checks them. */
class GraphBuilder
{
  public:
    /** The most edges that a file may bring. */
    static constexpr std::size_t MAX_EDGES = 20'000'000;

    explicit GraphBuilder(std::string fileName);

    /** Takes id, label and coordinates. */
    void AddNode(const GraphRecord& node);
    /** Takes source, target, delay or length, and rate. The nodes may come later. */
    void AddEdge(const GraphRecord& edge);
    /** Like AddEdge, but first adds an end that is not yet a node. */
    void AddEdgeAndEnds(const GraphRecord& edge);
    Graph Build();

  private:
    struct NamedEdge
    {
        std::size_t line;
        std::string source;
        std::string target;
        Edge edge;
    };

    std::string GetPlace(std::size_t line) const;
    uint32_t FindNode(const std::string& id) const;
    Edge Resolve(const NamedEdge& named) const;

    std::string m_fileName;
    std::vector<Vertex> m_vertices;
    std::unordered_map<std::string, uint32_t> m_positions;
    std::vector<NamedEdge> m_edges;
};

} // namespace ns3::ft

#endif // FT_GRAPH_BUILDER_H
