// SPDX-License-Identifier: GPL-2.0-only

#include "ft-vertex-names.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

VertexNames::VertexNames(const std::vector<Vertex>& vertices)
{
    for (uint32_t position = 0; position < vertices.size(); ++position)
    {
        for (const auto& [prefix, name] : {std::pair("id:", &vertices[position].id),
                                           std::pair("label:", &vertices[position].label)})
        {
            if (!name->empty())
            {
                ++m_exact.try_emplace(prefix + *name, Match{position}).first->second.count;
                ++m_folded.try_emplace(prefix + FoldName(*name), Match{position})
                      .first->second.count;
            }
        }
    }
}

std::optional<uint32_t>
VertexNames::Find(const std::string& name) const
{
    std::vector<std::pair<std::string, std::string>> readings = {{"id:", name}, {"label:", name}};
    if (const std::size_t colon = name.find(':'); colon != std::string::npos)
    {
        readings.emplace(readings.begin(),
                         Lower(name.substr(0, colon + 1)),
                         Trim(name.substr(colon + 1)));
    }
    for (const auto* matches : {&m_exact, &m_folded})
    {
        for (const auto& [prefix, text] : readings)
        {
            const auto match =
                matches->find(prefix + (matches == &m_exact ? text : FoldName(text)));
            if (match != matches->end() && match->second.count > 1)
            {
                Refuse(match->second.count,
                       " nodes have the ",
                       prefix.substr(0, prefix.size() - 1),
                       ' ',
                       Quote(text),
                       "; use the id, as in id:7");
            }
            if (match != matches->end())
            {
                return match->second.position;
            }
        }
    }
    return std::nullopt;
}

} // namespace ns3::ft
