// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_POLICY_H
#define FT_FEDERATION_POLICY_H

#include "ns3/ft-nanos.h"
#include "ns3/ft-view.h"

#include <algorithm>

namespace ns3::ft
{

/** How the federation modules are arranged and replicated, and how they retransmit. */
struct FederationPolicy
{
    uint32_t replicas = 3;
    bool refill = true; //!< the next live host takes a crashed replica's place
    Nanos retryInterval = std::chrono::milliseconds(200);
    uint32_t burst = 32; //!< datagrams in one millisecond, so that no device queue overflows
    uint32_t levels = 2; //!< the domains are the first

    bool partitionable = false;
    Nanos probeInterval = std::chrono::milliseconds(500);
    Nanos unreachableTimeout = std::chrono::seconds(2);
    double probePhase = 0; //!< the share of its interval by which the very first probe is early

    uint32_t earlyRepeats = 0; //!< of a report with news, before its first retry

    /** The hosts of a domain that can ever run its module. */
    HostRange GetCandidates(HostRange domain) const
    {
        return {domain.first, refill ? domain.size : std::min(domain.size, replicas)};
    }

    /** How many hosts an attempt goes to: one, then the replicas, then twice as many each time. */
    uint32_t GetWidth(uint32_t attempt) const
    {
        return attempt == 0 ? 1 : replicas << std::min(attempt - 1, 16U);
    }

    /** Those hosts. The ones believed crashed come last: they may be all that has recovered. */
    std::vector<HostId> GetContacts(HostRange domain, const View& view, uint32_t attempt) const
    {
        std::vector<HostId> contacts;
        for (const bool crashed : {false, true})
        {
            for (const HostId host : GetCandidates(domain))
            {
                if (contacts.size() == GetWidth(attempt))
                {
                    return contacts;
                }
                if (view.Get(host).crashed == crashed)
                {
                    contacts.push_back(host);
                }
            }
        }
        return contacts;
    }

    /** When a first attempt is sent again, from its start: at ..., 1/16 and 1/4 of its patience. */
    Nanos GetRepeatTime(uint32_t repeat) const
    {
        return repeat == 0 ? Nanos(0) : retryInterval / (1 << 2 * (earlyRepeats + 1 - repeat));
    }

    /** How long an attempt waits for its acknowledgement. */
    Nanos GetPatience(uint32_t attempt) const
    {
        return retryInterval * (1 << std::min(attempt / 4, 2U));
    }
};

} // namespace ns3::ft

#endif // FT_FEDERATION_POLICY_H
