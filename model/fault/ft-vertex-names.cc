// SPDX-License-Identifier: GPL-2.0-only

#include "ft-vertex-names.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

namespace
{

uint32_t
Require(const VertexNames& names, const std::string& name)
{
    const auto position = names.Find(name);
    if (!position)
    {
        Refuse("no node of the topology has the id or the label ", Quote(name));
    }
    return *position;
}

} // namespace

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

FaultSchedule
LocateFaults(const FaultSchedule& faults,
             const std::vector<Vertex>& vertices,
             const std::function<uint32_t(uint32_t)>& positionOf,
             std::vector<FaultHit>& hits)
{
    std::optional<VertexNames> names;
    FaultSchedule located;
    for (Fault fault : faults.GetFaults())
    {
        FaultHit hit{fault.place, fault.action, {}, true};
        const auto locate = [&](uint32_t& number, std::string& name) {
            const std::string given = name.empty() ? std::to_string(number) : name;
            if (!name.empty())
            {
                number = Require(names ? *names : names.emplace(vertices), name);
                name.clear();
            }
            else if (positionOf)
            {
                number = positionOf(number);
            }
            if (number < vertices.size())
            {
                const Vertex& vertex = hit.vertices.emplace_back(number, vertices[number]).second;
                hit.isObvious = hit.isObvious && vertex.id == given && vertex.label.empty() &&
                                given == std::to_string(number);
            }
        };
        At(fault.GetPlace(), [&] {
            if (positionOf || !StrikesHost(fault.action))
            {
                locate(fault.target, fault.targetName);
            }
            else if (!fault.targetName.empty())
            {
                Refuse("target: ",
                       Quote(fault.targetName),
                       " is not the number of a host; only vertices have names");
            }
            if (StrikesLink(fault.action))
            {
                locate(fault.peer, fault.peerName);
            }
        });
        if (!hit.place.empty() && !hit.vertices.empty())
        {
            hits.push_back(std::move(hit));
        }
        located.Add(std::move(fault));
    }
    return located;
}

} // namespace ns3::ft
