// SPDX-License-Identifier: GPL-2.0-only

#include "ft-round-trips.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <map>

namespace ns3::ft
{

using namespace std::chrono_literals;

RoundTrips
RoundTrips::Load(const std::string& path)
{
    return Parse(ReadTextFile(path), path);
}

RoundTrips
RoundTrips::Parse(std::string_view text, const std::string& fileName)
{
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Nanos>> measured;
    const auto measure = [&](std::size_t row, std::size_t column, const std::string& cell) {
        if (!IsBlank(cell))
        {
            const Nanos time = ParseTime(cell, 1ms);
            if (time == 0ms || time > 1h)
            {
                Refuse(Quote(cell), " is not a round trip of more than 0 and at most an hour");
            }
            measured[std::minmax(row, column)].push_back(time);
        }
    };
    const auto sites = ReadMatrix(text, fileName, measure, MAX_SITES);
    RoundTrips trips(fileName, sites);
    for (uint32_t b = 0; b < sites.size(); ++b)
    {
        for (uint32_t a = 0; a < b; ++a)
        {
            const std::vector<Nanos>& times = measured[{a, b}];
            if (times.empty())
            {
                Refuse(fileName,
                       ": no round trip between ",
                       Quote(sites[a]),
                       " and ",
                       Quote(sites[b]));
            }
            trips.SetDelay(a, b, (times.front() + times.back()) / 4);
        }
    }
    return trips;
}

RoundTrips::RoundTrips(std::string name, std::vector<std::string> sites)
    : m_name(std::move(name)),
      m_sites(std::move(sites)),
      m_delays(m_sites.size() * m_sites.size())
{
}

uint32_t
RoundTrips::GetSize() const
{
    return m_sites.size();
}

void
RoundTrips::SetDelay(uint32_t a, uint32_t b, Nanos oneWay)
{
    m_delays.at(a * GetSize() + b) = m_delays.at(b * GetSize() + a) = oneWay;
}

Nanos
RoundTrips::GetDelay(uint32_t a, uint32_t b) const
{
    return m_delays.at(a * GetSize() + b);
}

Graph
RoundTrips::GetMesh() const
{
    std::vector<Vertex> vertices;
    std::vector<Edge> edges;
    for (uint32_t b = 0; b < GetSize(); ++b)
    {
        vertices.push_back({std::to_string(b), m_sites[b], std::nullopt});
        for (uint32_t a = 0; a < b; ++a)
        {
            edges.push_back({a, b, GetDelay(a, b), 0, 0, true});
        }
    }
    return {m_name, std::move(vertices), std::move(edges)};
}

} // namespace ns3::ft
