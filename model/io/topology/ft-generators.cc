// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/rng-stream.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>

namespace ns3::ft
{

namespace
{

struct Shape
{
    uint32_t size = 0;
    std::vector<Edge> edges;
    /** A fabric's tiers in order, each a name and a size. Only the first has hosts. */
    std::vector<std::pair<const char*, uint32_t>> tiers{};
};

/** Refuses a dense shape before it fills the memory. */
void
CheckLinkCount(uint64_t links)
{
    if (links > Graph::MAX_EDGES)
    {
        Refuse(links, " links are past the limit of ", Graph::MAX_EDGES);
    }
}

/** A tree in which each vertex after the first hangs from an earlier one. */
template <typename Parent>
Shape
Hang(uint32_t size, Parent parent)
{
    Shape shape{size, {}};
    for (uint32_t vertex = 1; vertex < size; ++vertex)
    {
        shape.edges.push_back({parent(vertex), vertex});
    }
    return shape;
}

Shape
Line(std::string_view size, uint32_t limit)
{
    return Hang(ParseCount(size, 1, limit), [](uint32_t vertex) { return vertex - 1; });
}

Shape
Ring(std::string_view size, uint32_t limit)
{
    Shape shape = Line(size, limit);
    shape.edges.push_back({0, shape.size - 1});
    return shape;
}

Shape
Star(std::string_view size, uint32_t limit)
{
    return Hang(ParseCount(size, 1, limit), [](uint32_t) { return 0U; });
}

Shape
BinaryTree(std::string_view size, uint32_t limit)
{
    return Hang(ParseCount(size, 1, limit), [](uint32_t vertex) { return (vertex - 1) / 2; });
}

Shape
Grid(std::string_view size, uint32_t limit)
{
    const std::size_t times = size.find('x');
    if (times == std::string_view::npos)
    {
        Refuse("write rows and columns, as in grid:3x4");
    }
    const uint32_t rows = ParseCount(size.substr(0, times), 1, limit);
    const uint32_t columns = ParseCount(size.substr(times + 1), 1, limit / rows);
    Shape shape{rows * columns, {}};
    for (uint32_t vertex = 0; vertex < shape.size; ++vertex)
    {
        if (vertex % columns != 0)
        {
            shape.edges.push_back({vertex - 1, vertex});
        }
        if (vertex >= columns)
        {
            shape.edges.push_back({vertex - columns, vertex});
        }
    }
    return shape;
}

Shape
Mesh(std::string_view size, uint32_t limit)
{
    Shape shape{ParseCount(size, 1, limit), {}};
    CheckLinkCount(uint64_t{shape.size} * (shape.size - 1) / 2);
    for (uint32_t a = 0; a < shape.size; ++a)
    {
        for (uint32_t b = a + 1; b < shape.size; ++b)
        {
            shape.edges.push_back({a, b});
        }
    }
    return shape;
}

Shape
LeafSpine(std::string_view size, uint32_t limit)
{
    const std::size_t times = size.find('x');
    if (times == std::string_view::npos)
    {
        Refuse("write leaves and spines, as in leaf-spine:8x4");
    }
    const uint32_t leaves = ParseCount(size.substr(0, times), 1, limit - 1);
    const uint32_t spines = ParseCount(size.substr(times + 1), 1, limit - leaves);
    CheckLinkCount(uint64_t{leaves} * spines);
    Shape shape{leaves + spines, {}, {{"leaf", leaves}, {"spine", spines}}};
    for (uint32_t leaf = 0; leaf < leaves; ++leaf)
    {
        for (uint32_t spine = leaves; spine < shape.size; ++spine)
        {
            shape.edges.push_back({leaf, spine});
        }
    }
    return shape;
}

/** K pods, each of K/2 edge and K/2 aggregation switches, and (K/2)^2 core switches. */
Shape
FatTree(std::string_view size, uint32_t limit)
{
    const uint64_t ports = ParseCount(size, 2, limit);
    if (ports % 2 != 0)
    {
        Refuse("a fat-tree's switches have an even number of ports, as in fat-tree:4");
    }
    if (5 * ports * ports / 4 > limit)
    {
        Refuse(5 * ports * ports / 4, " vertices are past the limit of ", limit);
    }
    CheckLinkCount(ports * ports * ports / 2);
    const uint32_t half = ports / 2;
    const uint32_t tier = ports * half;
    Shape shape{2 * tier + half * half,
                {},
                {{"edge", tier}, {"aggregation", tier}, {"core", half * half}}};
    for (uint32_t i = 0; i < tier; ++i)
    {
        const uint32_t place = i % half; // within the pod
        for (uint32_t port = 0; port < half; ++port)
        {
            shape.edges.push_back({i - place + port, tier + i});
            shape.edges.push_back({tier + i, 2 * tier + place * half + port});
        }
    }
    return shape;
}

/** A random spanning tree, and further random links up to a mean degree of 6. */
Shape
Random(std::string_view arguments, uint32_t limit)
{
    const std::size_t colon = arguments.find(':');
    const uint32_t size = ParseCount(arguments.substr(0, colon), 1, limit);
    const uint64_t run = colon == std::string_view::npos ? RngSeedManager::GetRun()
                                                         : ParseCount(arguments.substr(colon + 1));
    // The last stream of the range that ns-3 leaves to AssignStreams.
    RngStream random(RngSeedManager::GetSeed(), UINT64_MAX, run);
    const auto below = [&](uint32_t end) { return static_cast<uint32_t>(random.RandU01() * end); };

    std::vector<uint32_t> order(size);
    for (uint32_t i = 0; i < size; ++i)
    {
        order[i] = i;
        std::swap(order[i], order[below(i + 1)]);
    }
    Shape shape{size, {}};
    std::unordered_set<uint64_t> linked;
    const auto link = [&](uint32_t a, uint32_t b) {
        if (a != b && linked.insert(uint64_t{std::min(a, b)} << 32 | std::max(a, b)).second)
        {
            shape.edges.push_back({a, b});
        }
    };
    for (uint32_t i = 1; i < size; ++i)
    {
        link(order[i], order[below(i)]);
    }
    const uint64_t wanted = std::min(uint64_t{3} * size, uint64_t{size} * (size - 1) / 2);
    while (shape.edges.size() < wanted)
    {
        const uint32_t a = below(size);
        link(a, below(size));
    }
    return shape;
}

} // namespace

std::optional<Graph>
GenerateTopology(const std::string& generator, uint32_t maxVertices)
{
    static const std::map<std::string, Shape (*)(std::string_view, uint32_t)> generators = {
        {"line", Line},
        {"ring", Ring},
        {"star", Star},
        {"grid", Grid},
        {"tree", BinaryTree},
        {"random", Random},
        {"mesh", Mesh},
        {"leaf-spine", LeafSpine},
        {"fat-tree", FatTree}};
    const std::string text = Lower(generator);
    const std::size_t colon = text.find(':');
    const auto found = generators.find(text.substr(0, colon));
    if (colon == std::string::npos || found == generators.end())
    {
        return std::nullopt;
    }
    Shape shape = At(generator, [&] { return found->second(text.substr(colon + 1), maxVertices); });
    std::vector<Vertex> vertices(shape.size);
    for (uint32_t i = 0; i < shape.size; ++i)
    {
        vertices[i].id = std::to_string(i);
    }
    auto vertex = vertices.begin();
    for (const auto& tier : shape.tiers)
    {
        for (uint32_t i = 0; i < tier.second; ++i, ++vertex)
        {
            vertex->label = Concat(tier.first, i);
            vertex->isTransit = &tier != shape.tiers.data();
        }
    }
    for (Edge& edge : shape.edges)
    {
        edge.inFabric = !shape.tiers.empty();
    }
    return Graph(generator, std::move(vertices), std::move(shape.edges), {"generator"});
}

} // namespace ns3::ft
