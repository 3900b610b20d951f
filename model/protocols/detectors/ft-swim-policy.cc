// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-policy.h"

#include <algorithm>
#include <cmath>

namespace ns3::ft
{

Nanos
SwimPolicy::GetShortestSuspicion(uint32_t hosts) const
{
    // memberlist keeps three decimals of the logarithm.
    const double thousandths = std::floor(1000 * std::max(1.0, std::log10(hosts)));
    return Scale(probeInterval, suspicionMultiplier * thousandths) / 1000;
}

uint32_t
SwimPolicy::GetConfirmationsWanted(uint32_t hosts) const
{
    const auto wanted = static_cast<uint32_t>(std::max(0.0, suspicionMultiplier - 2));
    return wanted + 2 <= hosts ? wanted : 0;
}

uint32_t
SwimPolicy::GetRetransmitLimit(uint32_t hosts) const
{
    return retransmitMultiplier * static_cast<uint32_t>(std::ceil(std::log10(hosts + 1.0)));
}

Nanos
SwimPolicy::GetSyncInterval(uint32_t hosts) const
{
    return Scale(syncInterval, 1 + std::max(0.0, std::ceil(std::log2(hosts / 32.0))));
}

Nanos
GetSuspicionTime(uint32_t confirmations, uint32_t wanted, Nanos shortest, Nanos longest)
{
    if (confirmations >= wanted)
    {
        return shortest;
    }
    return longest - Scale(longest - shortest, std::log1p(confirmations) / std::log1p(wanted));
}

} // namespace ns3::ft
