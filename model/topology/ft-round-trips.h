// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ROUND_TRIPS_H
#define FT_ROUND_TRIPS_H

#include "ns3/ft-graph.h"

#include <string_view>

namespace ns3::ft
{

/**
 * Round-trip times between sites, each pair of which has a link of its own.
 *
 * A link's delay is half the mean of the round trips that were measured from its two ends.
 */
class RoundTrips
{
  public:
    /** The most sites whose full mesh a network can hold. */
    static constexpr uint32_t MAX_SITES = 700;

    /** Reads a CSV file. Throws an InputError that names the line of a bad row. */
    static RoundTrips Load(const std::string& path);
    /**
     * Parses a matrix with the sites in its header and its first column. A bare number is
     * milliseconds. The diagonal is ignored, and either of the two triangles may be empty.
     */
    static RoundTrips Parse(std::string_view text, const std::string& fileName);

    /** With no delay yet between any two sites. */
    RoundTrips(std::string name, std::vector<std::string> sites);

    uint32_t GetSize() const;
    void SetDelay(uint32_t a, uint32_t b, Nanos oneWay);
    Nanos GetDelay(uint32_t a, uint32_t b) const;

    /**
     * The full mesh, with the longest delay on every link. Routes then take the direct link even
     * where a detour is quicker, as measured traffic did. Follow it with SetLinkDelays.
     */
    Graph GetMesh() const;

  private:
    std::string m_name;
    std::vector<std::string> m_sites;
    std::vector<Nanos> m_delays;
};

} // namespace ns3::ft

#endif // FT_ROUND_TRIPS_H
