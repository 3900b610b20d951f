// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BEACON_H
#define FT_BEACON_H

#include "ns3/ft-estimate.h"

#include <boost/container/small_vector.hpp>

namespace ns3::ft
{

/** A node's estimates, by level. */
using Estimates = boost::container::small_vector<Estimate, 1>;

/** What an agent broadcasts on a link: its whole state, and whom it hears there. */
struct Beacon
{
    /** The most ids in one beacon; a longer list goes out in slices. */
    static constexpr std::size_t MAX_HEARD = 100;

    ElectionId sender = 0;
    Estimates levels;
    /** The sender hears these, and nobody else from firstCovered to lastCovered. */
    boost::container::small_vector<ElectionId, 4> heard;
    ElectionId firstCovered = 0;
    ElectionId lastCovered = UINT64_MAX;

    bool IsSlice() const
    {
        return firstCovered != 0 || lastCovered != UINT64_MAX;
    }
};

} // namespace ns3::ft

#endif // FT_BEACON_H
