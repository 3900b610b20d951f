// SPDX-License-Identifier: GPL-2.0-only

#include "ft-routes.h"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <span>
#include <unordered_set>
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

/** The finalizer of SplitMix64: each bit of the result depends on all that it is given. */
uint64_t
Mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

} // namespace

void
Routes::AddVertex()
{
    m_linksAt.emplace_back();
    Forget();
    m_pieces.clear();
}

void
Routes::AddLink(uint32_t a, uint32_t b, Nanos delay)
{
    m_linksAt.at(a).push_back(m_links.size());
    m_linksAt.at(b).push_back(m_links.size());
    m_links.push_back({a ^ b, {delay.count(), 1}});
    Forget();
    m_pieces.clear();
}

void
Routes::SetUsable(uint32_t link, bool usable)
{
    if (std::exchange(m_links.at(link).usable, usable) != usable)
    {
        Forget();
    }
}

void
Routes::SetDelay(uint32_t link, Nanos delay)
{
    if (std::exchange(m_links.at(link).length.first, delay.count()) != delay.count())
    {
        Forget();
    }
}

void
Routes::Forget()
{
    m_destinations.clear();
    m_sets.clear();
    m_choiceOfSet.clear();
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
Routes::GetFirstLink(uint32_t from, uint32_t to, uint64_t flow)
{
    const Choice choice = GetChoice(from, to);
    if (choice < SEVERAL || choice == NO_LINK)
    {
        return choice;
    }
    const std::vector<uint32_t>& links = m_sets[choice - SEVERAL];
    return links[Mix(Mix(flow) + from) % links.size()];
}

std::optional<double>
Routes::FindWorst(uint32_t from, uint32_t to, const Cost& cost)
{
    // Equal paths have equally many links, so they can all be walked in step.
    std::map<uint32_t, double> reached{{from, 0}};
    while (!reached.empty() && !reached.contains(to))
    {
        for (const auto& [here, sum] : std::exchange(reached, {}))
        {
            const Choice choice = GetChoice(here, to);
            const std::span<const uint32_t> links =
                choice == NO_LINK  ? std::span<const uint32_t>()
                : choice < SEVERAL ? std::span<const uint32_t>(&choice, 1)
                                   : std::span<const uint32_t>(m_sets[choice - SEVERAL]);
            for (const uint32_t link : links)
            {
                const double further = sum + cost(link, here);
                double& worst = reached.emplace(m_links[link].ends ^ here, further).first->second;
                worst = std::max(worst, further);
            }
        }
    }
    return reached.empty() ? std::nullopt : std::optional(reached[to]);
}

Routes::Choice
Routes::MakeChoice(std::vector<uint32_t> links)
{
    std::ranges::sort(links);
    links.erase(std::ranges::unique(links).begin(), links.end());
    if (links.size() == 1)
    {
        return links[0];
    }
    const auto [set, isNew] = m_choiceOfSet.try_emplace(links, SEVERAL + m_sets.size());
    if (isNew)
    {
        m_sets.push_back(std::move(links));
    }
    return set->second;
}

/** The links by which a search has reached a vertex at its least distance. */
std::vector<uint32_t>
Routes::ListLinksBack(const Search& search, uint32_t vertex) const
{
    const Search::Mark& mark = search.marks[vertex];
    if (!mark.tied)
    {
        return std::vector(mark.link == NO_LINK ? 0 : 1, mark.link);
    }
    std::vector<uint32_t> links;
    for (const uint32_t index : m_linksAt[vertex])
    {
        const Link& link = m_links[index];
        const Search::Mark& before = search.marks[link.ends ^ vertex];
        if (link.usable && before.search == m_searchCount &&
            Add(before.distance, link.length) == mark.distance)
        {
            links.push_back(index);
        }
    }
    return links;
}

Routes::Choice
Routes::GetChoice(uint32_t from, uint32_t to)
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
    search.marks.at(origin) = {{}, NO_LINK, false, m_searchCount};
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
            mark = {through, index, false, m_searchCount};
            search.frontier.emplace(through, far);
            onReach(far);
        }
        else if (link.usable && through == mark.distance)
        {
            mark.tied = true;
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
    for (uint32_t vertex = 0; vertex < m_linksAt.size(); ++vertex)
    {
        if (destination.tree[vertex] != NO_LINK && search.marks[vertex].tied)
        {
            destination.tree[vertex] = MakeChoice(ListLinksBack(search, vertex));
        }
    }
}

void
Routes::FindPath(uint32_t from, uint32_t to, Destination& destination)
{
    auto& [forward, backward] = m_searches;
    Start(forward, from);
    Start(backward, to);
    std::optional<Length> shortest;
    std::vector<uint32_t> meetings; // Each of the shortest paths passes through one of them.
    const auto meet = [&](uint32_t vertex) {
        const Search::Mark& ahead = m_searches[0].marks[vertex];
        const Search::Mark& behind = m_searches[1].marks[vertex];
        if (ahead.search != behind.search)
        {
            return;
        }
        const Length length = Add(ahead.distance, behind.distance);
        if (!shortest || length < *shortest)
        {
            shortest = length;
            meetings.clear();
        }
        if (length == *shortest)
        {
            meetings.push_back(vertex);
        }
    };
    meet(from);
    while (
        !forward.frontier.empty() && !backward.frontier.empty() &&
        (!shortest || Add(forward.frontier.top().first, backward.frontier.top().first) < *shortest))
    {
        destination.searched +=
            Advance(forward.frontier.size() <= backward.frontier.size() ? forward : backward, meet);
    }
    destination.firstLinks[from] = NO_LINK;
    NotePaths(meetings, destination);
}

/** Walks from where the two searches have met back to the origin of each, along all equal links. */
void
Routes::NotePaths(const std::vector<uint32_t>& meetings, Destination& destination)
{
    std::unordered_map<uint32_t, std::vector<uint32_t>> onward;
    for (const Search& search : m_searches)
    {
        const bool isForward = &search == m_searches.data();
        std::unordered_set<uint32_t> seen(meetings.begin(), meetings.end());
        for (std::vector<uint32_t> ahead = meetings; !ahead.empty();)
        {
            const uint32_t here = ahead.back();
            ahead.pop_back();
            for (const uint32_t link : ListLinksBack(search, here))
            {
                const uint32_t next = m_links[link].ends ^ here;
                onward[isForward ? next : here].push_back(link);
                if (seen.insert(next).second)
                {
                    ahead.push_back(next);
                }
            }
        }
    }
    for (auto& [vertex, links] : onward)
    {
        destination.firstLinks[vertex] = MakeChoice(std::move(links));
    }
}

} // namespace ns3::ft
