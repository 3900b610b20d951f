// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DECREE_H
#define FT_DECREE_H

#include "ns3/ft-ids.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ns3::ft
{

/**
 * What a host really proposes: its user's value, and who is to run the next slot in what order.
 * Deciding these together is what makes all hosts agree on them.
 */
struct Decree
{
    /** Empty if its only purpose is to readmit hosts that have restarted. */
    std::optional<std::string> value;
    /** The ranks of the first coordinators. The others follow in the order of their ranks. */
    std::vector<uint32_t> leaders{};
    /** The incarnation that votes for each rank, where that is not 0. */
    std::vector<std::pair<uint32_t, Incarnation>> voters{};
    /** The first slot whose outcome a host may still lack. Earlier ones can be forgotten. */
    uint64_t oldestNeeded = 0;

    /** The incarnation that it names for a rank. */
    Incarnation GetVoter(uint32_t rank) const;

    std::string Encode() const;
    /** Empty unless the bytes are a decree for a group of that size. */
    static std::optional<Decree> Decode(std::string_view bytes, uint32_t size);
};

} // namespace ns3::ft

#endif // FT_DECREE_H
