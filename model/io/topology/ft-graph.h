// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GRAPH_H
#define FT_GRAPH_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace ns3::ft
{

/** A place on the Earth, in degrees. */
struct Coordinates
{
    double latitude = 0;
    double longitude = 0;
};

/** A vertex of a topology. */
struct Vertex
{
    std::string id;    //!< unique in its file
    std::string label; //!< for people; may repeat or be empty
    std::optional<Coordinates> coordinates;
    bool isTransit = false; //!< whether it only forwards, and by default has no hosts
};

/** An undirected link between two vertices, which are given by position. */
struct Edge
{
    uint32_t a = 0;
    uint32_t b = 0;
    std::optional<Nanos> delay{};
    uint64_t bitsPerSecond = 0; //!< 0 if unknown
    double loss = 0;            //!< the chance that a frame is lost, in each direction
    /** Whether traffic was measured to take this way, so that routes prefer it to any detour. */
    bool measured = false;
    /** Whether it lies within a datacenter, where the default delay and rate are others. */
    bool inFabric = false;
};

/** What a reader has to say of a graph's file. */
struct GraphSource
{
    std::string format = "given graph";
    std::vector<std::string> unusedFields{};
    /** If numbers in the file may be delays or rates that links lack, the message that asks. */
    std::string question{};
};

/** What a run says of its topology. */
struct GraphSummary
{
    std::string name;
    std::string format;
    std::size_t nodes = 0;
    std::size_t links = 0;
    std::size_t defaultDelays = 0; //!< how many links have no delay of their own
    std::size_t defaultRates = 0;
    std::vector<std::string> unusedFields{};
};

/** One line, without its end. */
std::ostream& operator<<(std::ostream& stream, const GraphSummary& summary);

/** A simple undirected graph: the plan of a network. */
class Graph
{
  public:
    /** The most vertices that a generator or a file may bring. */
    static constexpr uint32_t MAX_VERTICES = 5'000'000;
    /** The most links, likewise. */
    static constexpr uint32_t MAX_EDGES = 20'000'000;
    /** What GetHopsFrom gives for a vertex in another piece. */
    static constexpr uint32_t UNREACHABLE = UINT32_MAX;

    /** Drops self loops, and merges parallel links into one with the best of each quantity. */
    Graph(std::string name,
          std::vector<Vertex> vertices,
          std::vector<Edge> edges,
          GraphSource source = {});

    const std::string& GetName() const;
    const std::vector<Vertex>& GetVertices() const;
    /** The links, sorted, each with its lower end first. */
    const std::vector<Edge>& GetEdges() const;
    GraphSummary Summarize() const;
    /** Throws an InputError if packets would take defaults for what may stand in the file. */
    void CheckDefaults() const;

    /** Breadth-first distances from one vertex to all. */
    std::vector<uint32_t> GetHopsFrom(uint32_t source) const;
    /** The connected pieces, largest first, each with its vertices in order. */
    std::vector<std::vector<uint32_t>> GetPieces() const;
    /** The largest piece alone, its vertices numbered anew in the same order. */
    Graph GetLargestPiece() const;
    /** The sizes of the pieces and some of their vertices, for a message. */
    std::string DescribePieces() const;

  private:
    std::string m_name;
    std::vector<Vertex> m_vertices;
    std::vector<Edge> m_edges;
    GraphSource m_source;
};

} // namespace ns3::ft

#endif // FT_GRAPH_H
