// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-explorer.h"

#include "ns3/ft-adjacency.h"
#include "ns3/ft-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::ft
{

namespace
{

Rank
RankOf(uint32_t node)
{
    return Rank(2 * (node + 1));
}

/** Numbers the values that one node's variables can take. */
class Alphabet
{
  public:
    Alphabet(const ElectionRule& rule, const StateSpace& space)
        : m_least(space.least),
          m_firstOfMax(2 * space.nodes + 2)
    {
        const auto [bound, fullCalm] = rule.GetLevels().at(space.level);
        const int32_t mostDist = space.narrow ? bound : bound + 2;
        const int32_t mostCalm = space.narrow || fullCalm == 0 ? fullCalm : fullCalm + 1;
        m_leastCalm = fullCalm == 0 ? 0 : space.least;
        m_calms = mostCalm - m_leastCalm + 1;
        for (uint32_t max = 1; max < m_firstOfMax.size(); ++max)
        {
            m_firstOfMax[max] = letters.size();
            const bool wanted = !space.narrow || max % 2 == 0 || max > 2 * space.nodes;
            for (int32_t dist = m_least; wanted && dist <= mostDist; ++dist)
            {
                for (int32_t calm = m_leastCalm; calm <= mostCalm; ++calm)
                {
                    letters.push_back({Rank(max), dist, calm});
                }
            }
        }
    }

    uint32_t Find(const Estimate& estimate) const
    {
        const uint32_t letter = m_firstOfMax.at(estimate.max.GetId()) +
                                (estimate.dist - m_least) * m_calms + estimate.calm - m_leastCalm;
        if (letter >= letters.size() || letters[letter] != estimate)
        {
            Refuse("the rule moves to ", estimate, ", which is outside the space");
        }
        return letter;
    }

    std::vector<Estimate> letters;

  private:
    int32_t m_least;
    int32_t m_leastCalm;
    int32_t m_calms;
    std::vector<uint32_t> m_firstOfMax;
};

/** A depth-first search of one graph's states, which are numbers with a digit for each node. */
class GraphSearch
{
  public:
    GraphSearch(const ElectionRule& rule,
                const StateSpace& space,
                const Alphabet& alphabet,
                const std::vector<Edge>& edges,
                Exploration& found)
        : m_rule(rule),
          m_space(space),
          m_alphabet(alphabet),
          m_edges(edges),
          m_links(space.nodes, edges),
          m_found(found),
          m_hops(space.nodes, Graph::UNREACHABLE),
          m_digits(space.nodes)
    {
    }

    /** Adds the graph to the findings, if it is connected. */
    void Run(uint32_t states)
    {
        if (m_links.Search(m_space.nodes - 1, m_hops).size() < m_space.nodes)
        {
            return;
        }
        m_longest.assign(states, UNSEEN);
        for (uint32_t start = 0; start < states; ++start)
        {
            if (m_longest[start] == UNSEEN)
            {
                SearchFrom(start);
            }
        }
        const uint64_t longest = m_cyclic ? 0 : *std::ranges::max_element(m_longest);
        ++m_found.graphs;
        m_found.states += states;
        m_found.cyclic += m_cyclic ? 1 : 0;
        m_found.longest = std::max(m_found.longest, longest);
        m_found.sum += longest;
    }

  private:
    static constexpr uint16_t UNSEEN = UINT16_MAX;
    static constexpr uint16_t ON_PATH = UINT16_MAX - 1;

    struct Frame
    {
        uint32_t state;
        std::size_t firstSuccessor;
        uint16_t longest;
    };

    void SearchFrom(uint32_t start)
    {
        Enter(start);
        while (!m_path.empty())
        {
            Frame& frame = m_path.back();
            if (m_successors.size() == frame.firstSuccessor)
            {
                m_longest[frame.state] = frame.longest;
                m_path.pop_back();
                continue;
            }
            const uint32_t next = m_successors.back();
            const uint16_t known = m_longest[next];
            if (known == UNSEEN)
            {
                Enter(next);
                continue;
            }
            m_successors.pop_back();
            if (known != ON_PATH)
            {
                frame.longest = std::clamp<int>(known + 1, frame.longest, ON_PATH - 1);
                continue;
            }
            m_cyclic = true;
            Witness(next, m_found.cycleWitness);
        }
    }

    void Enter(uint32_t state)
    {
        m_longest[state] = ON_PATH;
        m_path.push_back({state, m_successors.size(), 0});
        Decode(state);
        uint32_t weight = 1;
        for (uint32_t node = 0; node < m_space.nodes; ++node)
        {
            m_neighbours.clear();
            for (const uint32_t neighbour : m_links[node])
            {
                m_neighbours.push_back(Get(neighbour));
            }
            m_moves.clear();
            m_rule.ListMoves(m_space.level, RankOf(node), Get(node), m_neighbours, m_moves);
            for (const Move& move : m_moves)
            {
                m_successors.push_back(state +
                                       (m_alphabet.Find(move.next) - m_digits[node]) * weight);
            }
            weight *= m_alphabet.letters.size();
        }
        if (m_successors.size() == m_path.back().firstSuccessor)
        {
            JudgeTerminal(state);
        }
    }

    void JudgeTerminal(uint32_t state)
    {
        ++m_found.terminal;
        // A level that reaches every node must also come to be output, or it would not be fast.
        const bool reachesAll = static_cast<int32_t>(*std::ranges::max_element(m_hops)) <=
                                m_rule.GetLevels()[m_space.level].bound;
        for (uint32_t node = 0; node < m_space.nodes; ++node)
        {
            const bool right = Get(node).max == RankOf(m_space.nodes - 1) &&
                               Get(node).dist == static_cast<int32_t>(m_hops[node]);
            if (m_rule.IsRipe(m_space.level, Get(node)) ? !right : reachesAll)
            {
                ++m_found.wrong;
                return Witness(state, m_found.wrongWitness);
            }
        }
    }

    void Witness(uint32_t state, std::string& text)
    {
        if (!text.empty())
        {
            return;
        }
        Decode(state);
        for (uint32_t node = 0; node < m_space.nodes; ++node)
        {
            text += Concat(RankOf(node), ':', Get(node), ' ');
        }
        text += "with links";
        for (const Edge& edge : m_edges)
        {
            text += Concat(' ', RankOf(edge.a), '-', RankOf(edge.b));
        }
    }

    void Decode(uint32_t state)
    {
        const auto base = static_cast<uint32_t>(m_alphabet.letters.size());
        for (uint32_t& digit : m_digits)
        {
            digit = state % base;
            state /= base;
        }
    }

    const Estimate& Get(uint32_t node) const
    {
        return m_alphabet.letters[m_digits[node]];
    }

    const ElectionRule& m_rule;
    const StateSpace& m_space;
    const Alphabet& m_alphabet;
    const std::vector<Edge>& m_edges;
    Adjacency m_links;
    Exploration& m_found;
    std::vector<uint32_t> m_hops;
    bool m_cyclic = false;

    std::vector<uint16_t> m_longest; //!< by state: the most moves that can follow
    std::vector<Frame> m_path;
    std::vector<uint32_t> m_successors; //!< those left to visit, of every state on the path
    std::vector<uint32_t> m_digits;
    std::vector<Estimate> m_neighbours;
    std::vector<Move> m_moves;
};

} // namespace

Exploration
Explore(const ElectionRule& rule, const StateSpace& space)
{
    if (space.nodes == 0 || space.nodes > StateSpace::MAX_NODES || space.least > 0)
    {
        Refuse("the check takes 1 to ", StateSpace::MAX_NODES, " nodes, and a least dist up to 0");
    }
    const Alphabet alphabet(rule, space);
    const double states = std::pow(alphabet.letters.size(), space.nodes);
    if (states > StateSpace::MAX_STATES)
    {
        Refuse(states, " states for each graph are past the limit of ", StateSpace::MAX_STATES);
    }
    std::vector<Edge> possible;
    for (uint32_t b = 0; b < space.nodes; ++b)
    {
        for (uint32_t a = 0; a < b; ++a)
        {
            possible.push_back({a, b});
        }
    }
    Exploration found;
    for (uint32_t subset = 0; subset < 1U << possible.size(); ++subset)
    {
        std::vector<Edge> edges;
        for (std::size_t e = 0; e < possible.size(); ++e)
        {
            if ((subset >> e & 1) != 0)
            {
                edges.push_back(possible[e]);
            }
        }
        GraphSearch(rule, space, alphabet, edges, found).Run(std::lround(states));
    }
    return found;
}

} // namespace ns3::ft
