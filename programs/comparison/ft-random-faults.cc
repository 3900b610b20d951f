// SPDX-License-Identifier: GPL-2.0-only

#include "ft-random-faults.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <algorithm>

namespace ns3::ft
{

std::vector<HostId>
RandomFaults::ListMortals(const Roster& roster)
{
    // Each domain keeps its third host: the perfect detector needs a host, and pools a gateway.
    std::vector<HostId> mortals;
    for (DomainId domain; domain < roster.GetDomainCount(); ++domain)
    {
        const HostRange hosts = roster.GetHosts(domain);
        for (uint32_t rank = 0; rank < hosts.size; ++rank)
        {
            if (rank != std::min(2U, hosts.size - 1))
            {
                mortals.push_back(hosts[rank]);
            }
        }
    }
    return mortals;
}

FaultSchedule
RandomFaults::Draw(const Roster& roster, Nanos duration, UniformRandomVariable& random) const
{
    std::vector<HostId> mortals = ListMortals(roster);
    if (crashes > mortals.size())
    {
        Refuse("--crashes=",
               crashes,
               ": at most ",
               mortals.size(),
               ", since each domain keeps a host");
    }
    if (outage > duration / 2)
    {
        Refuse("--outage: at most half the duration, which is ", FormatTime(duration / 2));
    }
    const auto drawTime = [&](double from, double to) {
        return ToTime(Scale(duration, random.GetValue(from, to)));
    };
    FaultSchedule faults;
    for (uint32_t i = 0; i < crashes; ++i)
    {
        std::swap(mortals[i], mortals[random.GetInteger(i, mortals.size() - 1)]);
        // Estimators have learnt by then. A detector has the outage, or else half the run.
        const Time at = outage ? drawTime(0.15, 1 - 1.0 * *outage / duration) : drawTime(0.25, 0.5);
        faults.Crash(at, mortals[i]);
        if (outage)
        {
            faults.Recover(at + ToTime(*outage), mortals[i]);
        }
    }
    for (uint32_t i = 0; i < pauses; ++i)
    {
        const Time at = drawTime(0.15, 0.9);
        const uint32_t host = random.GetInteger(0, roster.GetAllHosts().size - 1);
        faults.Pause(at, host, ToTime(Scale(longestPause, random.GetValue(0, 1))));
    }
    return faults;
}

} // namespace ns3::ft
