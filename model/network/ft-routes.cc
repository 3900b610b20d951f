// SPDX-License-Identifier: GPL-2.0-only

#include "ft-routes.h"

#include <boost/pending/disjoint_sets.hpp>

#include <optional>
#include <utility>

namespace ns3::ft
{

namespace
{

template <typename Length>
Length
Add(const Length& x, const Length& y)
{
    // A path of centuries is as good as endless, and must not overflow.
    return {std::min(x.first + y.first, NEVER.count() / 4), x.second + y.second};
}

/** 40 well-mixed bits, above 0, so that the sum along any path fits. */
uint64_t
Hash(uint64_t link)
{
    uint64_t bits = link + 1;
    for (int round = 0; round < 3; ++round)
    {
        bits *= 0x9E3779B97F4A7C15;
        bits ^= bits >> 29;
    }
    return (bits >> 24) + 1;
}

} // namespace

void
Routes::AddVertex()
{
    m_linksAt.emplace_back();
    m_destinations.clear();
    m_pieces.clear();
}

void
Routes::AddLink(uint32_t a, uint32_t b, Nanos delay)
{
    m_linksAt.at(a).push_back(m_links.size());
    m_linksAt.at(b).push_back(m_links.size());
    m_links.push_back({a ^ b, {delay.count(), Hash(m_links.size())}});
    m_destinations.clear();
    m_pieces.clear();
}

void
Routes::SetUsable(uint32_t link, bool usable)
{
    if (std::exchange(m_links.at(link).usable, usable) != usable)
    {
        m_destinations.clear();
    }
}

bool
Routes::AreLinked(uint32_t a, uint32_t b)
{
    if (m_pieces.empty())
    {
        boost::disjoint_sets_with_storage<> pieces(m_linksAt.size());
        for (std::size_t vertex = 0; vertex < m_linksAt.size(); ++vertex)
        {
            for (const uint32_t link : m_linksAt[vertex])
            {
                pieces.union_set(vertex, m_links[link].ends ^ vertex);
            }
        }
        for (std::size_t vertex = 0; vertex < m_linksAt.size(); ++vertex)
        {
            m_pieces.push_back(pieces.find_set(vertex));
        }
    }
    return m_pieces.at(a) == m_pieces.at(b);
}

uint32_t
Routes::GetFirstLink(uint32_t from, uint32_t to)
{
    m_destinations.resize(m_linksAt.size());
    Destination& destination = m_destinations.at(to);
    if (destination.tree.empty() && !destination.firstLinks.contains(from))
    {
        ++m_searchCount;
        // An entry of the map takes the room of about eight of the tree.
        const bool treePays = destination.searched >= 2 * m_links.size() ||
                              8 * destination.firstLinks.size() >= m_linksAt.size();
        treePays ? FindTree(to, destination) : FindPath(from, to, destination);
    }
    return destination.tree.empty() ? destination.firstLinks.at(from) : destination.tree.at(from);
}

void
Routes::Start(Search& search, uint32_t origin) const
{
    search.marks.resize(m_linksAt.size());
    search.marks.at(origin) = {{}, NO_LINK, m_searchCount};
    search.frontier = {};
    search.frontier.emplace(Length(), origin);
}

/** Settles the nearest vertex of the frontier, and gives the number of links that it looked at. */
template <typename OnReach>
std::size_t
Routes::Advance(Search& search, OnReach onReach)
{
    const auto [reached, near] = search.frontier.top();
    search.frontier.pop();
    if (reached > search.marks[near].distance)
    {
        return 0;
    }
    for (const uint32_t index : m_linksAt[near])
    {
        const Link& link = m_links[index];
        const uint32_t far = link.ends ^ near;
        const Length through = Add(reached, link.length);
        Search::Mark& mark = search.marks[far];
        if (link.usable && (mark.search != m_searchCount || through < mark.distance))
        {
            mark = {through, index, m_searchCount};
            search.frontier.emplace(through, far);
            onReach(far);
        }
    }
    return m_linksAt[near].size();
}

void
Routes::FindTree(uint32_t to, Destination& destination)
{
    Search& search = m_searches[0];
    destination = {std::vector(m_linksAt.size(), NO_LINK), {}};
    for (Start(search, to); !search.frontier.empty();)
    {
        Advance(search,
                [&](uint32_t vertex) { destination.tree[vertex] = search.marks[vertex].link; });
    }
}

void
Routes::FindPath(uint32_t from, uint32_t to, Destination& destination)
{
    auto& [forward, backward] = m_searches;
    Start(forward, from);
    Start(backward, to);
    std::optional<Search::Candidate> meeting;
    const auto meet = [this, &meeting](uint32_t vertex) {
        const Search::Mark& ahead = m_searches[0].marks[vertex];
        const Search::Mark& behind = m_searches[1].marks[vertex];
        if (ahead.search == behind.search)
        {
            const Search::Candidate path(Add(ahead.distance, behind.distance), vertex);
            meeting = std::min(meeting.value_or(path), path);
        }
    };
    meet(from);
    while (!forward.frontier.empty() && !backward.frontier.empty() &&
           (!meeting ||
            Add(forward.frontier.top().first, backward.frontier.top().first) < meeting->first))
    {
        destination.searched +=
            Advance(forward.frontier.size() <= backward.frontier.size() ? forward : backward, meet);
    }

    destination.firstLinks[from] = NO_LINK;
    for (uint32_t here = meeting ? meeting->second : from; here != from;)
    {
        const uint32_t link = forward.marks[here].link;
        here ^= m_links[link].ends;
        destination.firstLinks[here] = link;
    }
    for (uint32_t here = meeting ? meeting->second : to; here != to;)
    {
        const uint32_t link = backward.marks[here].link;
        destination.firstLinks[here] = link;
        here ^= m_links[link].ends;
    }
}

} // namespace ns3::ft
