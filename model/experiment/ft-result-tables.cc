// SPDX-License-Identifier: GPL-2.0-only

#include "ft-result-tables.h"

#include "ns3/ft-csv-file.h"
#include "ns3/ft-federated-network.h"

namespace ns3::ft
{

std::vector<Vertex>
ListVertices(const FederatedNetwork& network)
{
    if (network.GetGraph() != nullptr)
    {
        return network.GetGraph()->GetVertices();
    }
    std::vector<Vertex> vertices;
    for (const Domain& domain : network.GetDomains())
    {
        vertices.push_back({std::to_string(vertices.size()), domain.name, std::nullopt});
    }
    return vertices;
}

Graph
DescribeWan(const Wan& wan, std::vector<Vertex> vertices)
{
    while (vertices.size() < wan.GetVertexCount())
    {
        vertices.push_back({std::to_string(vertices.size()), "", std::nullopt});
    }
    std::vector<Edge> edges;
    for (const Wan::Link& link : wan.GetLinks())
    {
        edges.push_back({link.ends[0],
                         link.ends[1],
                         link.GetFirstDelay(),
                         GetBitRate(link.ports[0]->GetDevice()),
                         link.loss});
    }
    return {"", std::move(vertices), std::move(edges)};
}

void
WriteTopology(const std::string& folder, const Graph& graph, const std::vector<uint64_t>& numbers)
{
    const auto number = [&](uint64_t position) {
        return numbers.empty() ? position : numbers.at(position);
    };
    CsvFile vertices(folder + "/vertices.csv", "vertex,id,label,latitude,longitude");
    const std::size_t count = numbers.empty() ? graph.GetVertices().size() : numbers.size();
    for (std::size_t position = 0; position < count; ++position)
    {
        const auto& [id, label, place, isTransit] = graph.GetVertices().at(position);
        vertices.WriteRow(number(position),
                          id,
                          label,
                          place ? std::optional(place->latitude) : std::nullopt,
                          place ? std::optional(place->longitude) : std::nullopt);
    }
    vertices.Close();

    CsvFile links(folder + "/links.csv", "a,b,delay_ns,bits_per_second,loss");
    for (const Edge& edge : graph.GetEdges())
    {
        if (edge.b >= count)
        {
            continue;
        }
        links.WriteRow(number(edge.a),
                       number(edge.b),
                       edge.delay,
                       edge.bitsPerSecond > 0 ? std::optional(edge.bitsPerSecond) : std::nullopt,
                       edge.loss);
    }
    links.Close();
}

} // namespace ns3::ft
