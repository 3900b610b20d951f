// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RANKS_H
#define FT_RANKS_H

#include "ns3/node.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ns3::ft
{

/**
 * The processes of a run on ns-3's MPI module. Without MPI there is one, and all this is free.
 *
 * Every rank builds the whole network and runs its own nodes only. Share, Sum and Max wait for all
 * ranks: each must call them in the same order, and never from an event.
 */
class Ranks
{
  public:
    /** Starts MPI, before any node is made. Throws an InputError if ns-3 was built without it. */
    static void Join();
    /** Ends MPI, after Simulator::Destroy. */
    static void Leave();

    static uint32_t GetCount();
    /** Whether this is the rank that writes and prints. */
    static bool IsFirst();
    /** Whether this rank runs a node. */
    static bool Runs(const Node& node);

    /** Every rank's bytes, in order. Throws an InputError if another rank has failed. */
    static std::vector<std::string> Share(const std::string& bytes);
    /** The sums over the ranks, place by place. */
    static std::vector<uint64_t> Sum(std::vector<uint64_t> numbers);
    static uint64_t Max(uint64_t number);
    /** Tells the others why this rank stops, so that they do not wait for it. */
    static void ShareFailure(const std::string& message);

    /** Simulator::Run, if no rank has failed. An error in an event ends all the processes. */
    static void RunSimulator();
};

} // namespace ns3::ft

#endif // FT_RANKS_H
