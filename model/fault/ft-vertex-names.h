// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_VERTEX_NAMES_H
#define FT_VERTEX_NAMES_H

#include "ns3/ft-graph.h"

#include <unordered_map>

namespace ns3::ft
{

/** Finds the vertices of a topology by id or by label. */
class VertexNames
{
  public:
    explicit VertexNames(const std::vector<Vertex>& vertices);

    /**
     * The position of the vertex with that id, or else of the one with that label; "id:" or
     * "label:" in front chooses. Letter case counts only between vertices that differ in it alone.
     * Throws an InputError if several fit.
     */
    std::optional<uint32_t> Find(const std::string& name) const;

  private:
    struct Match
    {
        uint32_t position = 0;
        uint32_t count = 0;
    };

    std::unordered_map<std::string, Match> m_exact; //!< by the name with its prefix
    std::unordered_map<std::string, Match> m_folded;
};

} // namespace ns3::ft

#endif // FT_VERTEX_NAMES_H
