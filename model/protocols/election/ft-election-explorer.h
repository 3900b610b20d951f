// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_EXPLORER_H
#define FT_ELECTION_EXPLORER_H

#include "ns3/ft-election-rule.h"

#include <string>

namespace ns3::ft
{

/** The states to start from. The nodes have the ids 2, 4, ..., 2n. */
struct StateSpace
{
    /** The most states of one graph; each takes two bytes. */
    static constexpr uint64_t MAX_STATES = 1'000'000'000;
    static constexpr uint32_t MAX_NODES = 5;

    uint32_t nodes = 3;
    uint32_t level = 0;
    /** The least dist and calm. Each goes up to one or two past what is valid. */
    int32_t least = 0;
    /** Only the true ids and one false id above them, and only valid numbers. */
    bool narrow = false;
};

/** What every execution from every state of every connected graph came to. */
struct Exploration
{
    uint64_t graphs = 0;
    uint64_t states = 0;
    uint64_t terminal = 0;
    uint64_t wrong = 0;   //!< terminal states in which a node would output a wrong estimate
    uint64_t cyclic = 0;  //!< graphs with an execution that never ends
    uint64_t longest = 0; //!< moves of the longest execution, in graphs without a cycle
    uint64_t sum = 0;     //!< of each graph's longest
    std::string wrongWitness;
    std::string cycleWitness;
};

/**
 * Model-checks one level of a rule under a central daemon that may pick any node, enabled guard
 * and neighbour. Levels never read each other, so a rule is right if each of its levels is.
 * Throws an InputError if the space is too large.
 */
Exploration Explore(const ElectionRule& rule, const StateSpace& space);

} // namespace ns3::ft

#endif // FT_ELECTION_EXPLORER_H
