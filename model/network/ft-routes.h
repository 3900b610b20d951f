// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ROUTES_H
#define FT_ROUTES_H

#include "ns3/ft-nanos.h"

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

namespace ns3::ft
{

/**
 * The paths of least delay in a graph, each worked out when it is first asked for.
 *
 * A vertex that few others send to gets a search from both ends for each of them, which visits a
 * small part of a large graph. Once those have cost as much as its whole tree, it gets the tree.
 *
 * Paths of the least delay, and among those of the fewest links, are equal. Each vertex picks one
 * of its equal first links by a hash of the flow and of itself, so that its choice says nothing of
 * the next vertex's. No answer depends on earlier questions.
 */
class Routes
{
  public:
    static constexpr uint32_t NO_LINK = UINT32_MAX;

    void AddVertex();
    /** Links are numbered from 0, and are usable at first. */
    void AddLink(uint32_t a, uint32_t b, Nanos delay);
    void SetUsable(uint32_t link, bool usable);
    void SetDelay(uint32_t link, Nanos delay);

    /** The first link of a flow's path between two vertices; NO_LINK if there is none. */
    uint32_t GetFirstLink(uint32_t from, uint32_t to, uint64_t flow = 0);
    /** What it costs to take a link from one of its ends. */
    using Cost = std::function<double(uint32_t link, uint32_t from)>;
    /** The highest sum of costs along any of the equal paths; nothing if there is no path. */
    std::optional<double> FindWorst(uint32_t from, uint32_t to, const Cost& cost);
    /** Whether two vertices would be joined if every link were usable. */
    bool AreLinked(uint32_t a, uint32_t b);

  private:
    /** A delay, and a number of links. */
    using Length = std::pair<int64_t, uint64_t>;
    /** A vertex's first links: NO_LINK, a link, or SEVERAL plus a position in m_sets. */
    using Choice = uint32_t;
    static constexpr Choice SEVERAL = 1U << 31;

    struct Link
    {
        uint32_t ends = 0; //!< one exclusive-or the other
        Length length;
        bool usable = true;
    };

    /** Dijkstra's search from one vertex. */
    struct Search
    {
        struct Mark
        {
            Length distance;
            uint32_t link = NO_LINK; //!< towards the origin
            bool tied = false;       //!< whether another link is as good
            uint64_t search = 0;     //!< the mark counts only in the search that made it
        };

        using Candidate = std::pair<Length, uint32_t>;

        std::vector<Mark> marks;
        std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> frontier;
    };

    struct Destination
    {
        std::vector<Choice> tree; //!< by vertex; empty until it pays
        std::unordered_map<uint32_t, Choice> firstLinks;
        std::size_t searched = 0; //!< links looked at for it
    };

    void Forget();
    Choice GetChoice(uint32_t from, uint32_t to);
    Choice MakeChoice(std::vector<uint32_t> links);
    std::vector<uint32_t> ListLinksBack(const Search& search, uint32_t vertex) const;
    void Start(Search& search, uint32_t origin) const;
    template <typename OnReach>
    std::size_t Advance(Search& search, OnReach onReach);
    void FindTree(uint32_t to, Destination& destination);
    void FindPath(uint32_t from, uint32_t to, Destination& destination);
    void NotePaths(const std::vector<uint32_t>& meetings, Destination& destination);

    std::vector<std::vector<uint32_t>> m_linksAt;
    std::vector<Link> m_links;
    std::vector<Destination> m_destinations;   //!< emptied by any change
    std::vector<std::size_t> m_pieces;         //!< emptied by a new vertex or link
    std::vector<std::vector<uint32_t>> m_sets; //!< of equal links, shared by all destinations
    std::map<std::vector<uint32_t>, Choice> m_choiceOfSet;
    std::array<Search, 2> m_searches;
    uint64_t m_searchCount = 0;
};

} // namespace ns3::ft

#endif // FT_ROUTES_H
