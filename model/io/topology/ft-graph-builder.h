// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GRAPH_BUILDER_H
#define FT_GRAPH_BUILDER_H

#include "ns3/ft-link-fields.h"

#include <unordered_map>

namespace ns3::ft
{

/** Takes the nodes and links of every file format, and checks them. */
class GraphBuilder
{
  public:
    /** The most edges that a file may bring. */
    static constexpr std::size_t MAX_EDGES = Graph::MAX_EDGES;
    /** The longest id, and the longest fields that a file may give to many records at once. */
    static constexpr std::size_t MAX_REPEATED_BYTES = 1000;

    const std::string fileName;
    const TopologyOptions options;
    LinkFields linkFields;
    /** The reader keeps this at what it reads. Any InputError that it throws gets that line. */
    std::size_t line = 1;

    GraphBuilder(std::string name, const TopologyOptions& given);

    /** Puts a field in place of any of its name, if it is of use to a node or to a link. */
    void SetField(Fields& fields, bool ofNode, const std::string& name, std::string value);
    /** Refuses fields that are too long to be copied to many records, as defaults are. */
    static void CheckRepeated(const Fields& fields);
    /** Refuses so many nodes and links if they are past the limits. */
    void CheckRoom(uint64_t nodes, uint64_t links) const;

    /** Takes the label and the coordinates from the fields. Gives the node's position. */
    uint32_t AddNode(std::string_view id, const Fields& fields = {});
    std::optional<uint32_t> FindNode(const std::string& id) const;
    /** Adds a link with these quantities between two nodes, which are given by position. */
    void AddLink(uint32_t a, uint32_t b, Edge link);
    /** Adds a link between two ids, whose nodes may come later. */
    void AddLink(const std::string& source, const std::string& target, const Fields& fields);
    /** Adds a "node" by its field id, or an "edge" by its source and target. */
    void Add(bool isNode, Fields& fields);

    /** @param isTable whether to ask about numbers that no field accounts for */
    Graph Build(const std::string& format, bool isTable = false);

  private:
    void AverageRoundTrips();

    std::map<std::string, bool> m_nodeFields; //!< whether each is of use
    std::vector<Vertex> m_vertices;
    std::unordered_map<std::string, uint32_t> m_positions;
    std::vector<Edge> m_edges;
    /** The links that came before one of their nodes, with their lines. */
    std::vector<std::tuple<std::size_t, std::string, std::string, Edge>> m_early;
};

} // namespace ns3::ft

#endif // FT_GRAPH_BUILDER_H
