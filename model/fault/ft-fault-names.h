// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_NAMES_H
#define FT_FAULT_NAMES_H

#include "ns3/ft-host-set.h"
#include "ns3/ft-vertex-names.h"

#include <functional>

namespace ns3::ft
{

/** The hosts that a cell of a schedule names. */
struct HostChoice
{
    HostSet hosts;
    bool leader = false; //!< and whoever leads when the fault strikes
    bool others = false; //!< and all that are not the fault's target
};

/** How schedules name the hosts and the vertices of one experiment, which go by position. */
class FaultNames
{
  public:
    /** A vertex that a cell has named. */
    struct Mention
    {
        uint32_t position;
        Vertex vertex;
        bool isObvious; //!< whether the cell's number is all that the vertex is called
    };

    using Mentions = std::vector<Mention>;

    FaultNames() = default;
    /** For a federation, whose vertices each have some hosts. The vertices must outlive it. */
    FaultNames(const std::vector<Vertex>& vertices, std::vector<HostRange> hostsAt);
    /** For an election, where a node is a host and a vertex, and has a number of its own. */
    FaultNames(const std::vector<Vertex>& vertices,
               std::vector<uint64_t> numbers,
               std::function<uint32_t(uint32_t)> positionOf);

    uint32_t CountHosts() const;
    /** Whether the hosts are the vertices. */
    bool HasNodes() const;
    HostRange GetHostsAt(uint32_t vertex) const;
    /** The number that schedules and events have for a host or a vertex. */
    uint64_t GetNumber(uint32_t position) const;

    // These take the name if there is one, else the number, and throw an InputError if it is wrong.
    uint32_t FindVertex(const std::string& name, uint32_t number, Mentions& mentions) const;
    HostChoice FindHosts(const std::string& name, uint32_t number, Mentions& mentions) const;

    /** A cell that names just these hosts, such as "0-4 7". */
    std::string Write(const HostSet& hosts) const;
    /** A vertex for a message: its number, and its name if it has another. */
    std::string DescribeVertex(uint32_t vertex) const;

  private:
    using Words = std::vector<std::string>;

    uint32_t FindHost(uint32_t number) const;
    std::optional<uint32_t> FindName(const std::string& name) const;
    std::optional<uint32_t> FindSpacedNumber(const std::string& cell) const;
    uint32_t Note(uint32_t vertex, const std::string& given, Mentions& mentions) const;
    std::size_t TakeVertex(const Words& words,
                           std::size_t at,
                           HostSet& into,
                           Mentions& mentions) const;
    bool TakeNumbers(const std::string& word, HostSet& into) const;
    bool TakeKeyword(const std::string& word, HostChoice& into) const;

    const std::vector<Vertex>* m_vertices = nullptr;
    mutable std::optional<VertexNames> m_names;
    std::vector<HostRange> m_hostsAt;
    uint32_t m_hosts = 0;
    std::vector<uint64_t> m_numbers;
    std::function<uint32_t(uint32_t)> m_positionOf;
};

} // namespace ns3::ft

#endif // FT_FAULT_NAMES_H
