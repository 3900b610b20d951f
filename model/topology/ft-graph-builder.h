// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GRAPH_BUILDER_H
#define FT_GRAPH_BUILDER_H

#include "ns3/ft-graph.h"

#include <map>
#include <string>
#include <string_view>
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

    /** The longest id, and the longest field that a file may give to many records at once. */
    static constexpr std::size_t MAX_REPEATED_BYTES = 1000;

    explicit GraphBuilder(std::string fileName);

    /** Whether a field means anything here. A reader need not keep the others. */
    static bool IsKnownField(std::string_view name);
    /** Refuses fields that are too long to be copied to many records, as defaults are. */
    void CheckRepeated(const GraphRecord& record) const;

    /** Takes id, label and coordinates. */
    void AddNode(const GraphRecord& node);
    /** Takes source, target, delay or length, and rate. The nodes may come later. */
    void AddEdge(const GraphRecord& edge);
    /** Like AddEdge, but first adds an end that is not yet a node. */
    void AddEdgeAndEnds(const GraphRecord& edge);
    /** Links each source to each target. They are nodes by position, and may come later. */
    void AddEdges(const GraphRecord& edge,
                  const std::vector<uint32_t>& sources,
                  const std::vector<uint32_t>& targets);
    Graph Build();

  private:
    /** An edge that came before one of its nodes. */
    struct EarlyEdge
    {
        std::size_t position;
        std::string source;
        std::string target;
    };

    std::string GetPlace(std::size_t line) const;
    uint32_t FindNode(const std::string& id) const;
    void CheckRoom(uint64_t edges) const;

    std::string m_fileName;
    std::vector<Vertex> m_vertices;
    std::unordered_map<std::string, uint32_t> m_positions;
    std::vector<Edge> m_edges;
    std::vector<std::size_t> m_edgeLines;
    std::vector<EarlyEdge> m_early;
};

} // namespace ns3::ft

#endif // FT_GRAPH_BUILDER_H
