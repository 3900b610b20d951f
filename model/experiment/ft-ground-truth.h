// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_GROUND_TRUTH_H
#define FT_GROUND_TRUTH_H

#include "ns3/ft-ids.h"
#include "ns3/ft-nanos.h"

#include <algorithm>
#include <vector>

namespace ns3::ft
{

/** What has really happened to the hosts. Only monitors may read it. */
class GroundTruth
{
  public:
    explicit GroundTruth(uint32_t hosts)
        : m_lives(hosts)
    {
    }

    void OnCrash(HostId host, Nanos time)
    {
        m_lives.at(host).crashes.push_back(time);
        m_lives.at(host).upSince = NEVER;
    }

    void OnRecover(HostId host, Nanos time)
    {
        m_lives.at(host).recoveries.push_back(time);
        m_lives.at(host).upSince = time;
    }

    bool IsUp(HostId host) const
    {
        return GetUpSince(host) != NEVER;
    }

    bool IsAnyUp(HostRange hosts) const
    {
        for (const HostId host : hosts)
        {
            if (IsUp(host))
            {
                return true;
            }
        }
        return false;
    }

    /** When the present incarnation began; NEVER while the host is down. */
    Nanos GetUpSince(HostId host) const
    {
        return m_lives.at(host).upSince;
    }

    /** When each incarnation ended. */
    const std::vector<Nanos>& GetCrashes(HostId host) const
    {
        return m_lives.at(host).crashes;
    }

    /** When each incarnation but the first began. */
    const std::vector<Nanos>& GetRecoveries(HostId host) const
    {
        return m_lives.at(host).recoveries;
    }

    /** Whether an incarnation had crashed before the observer's present one began. */
    bool IsOldNews(HostId observer, HostId subject, Incarnation incarnation) const
    {
        const std::vector<Nanos>& crashes = GetCrashes(subject);
        return incarnation < crashes.size() && crashes[incarnation] < GetUpSince(observer);
    }

    /** The seconds for which two of these hosts were both up, summed over all ordered pairs. */
    double GetPairSeconds(HostRange hosts, Nanos now) const
    {
        std::vector<std::pair<Nanos, int>> changes{{now, 0}};
        for (const HostId host : hosts)
        {
            for (const Nanos crash : GetCrashes(host))
            {
                changes.emplace_back(crash, -1);
            }
            for (const Nanos recovery : GetRecoveries(host))
            {
                changes.emplace_back(recovery, 1);
            }
        }
        std::sort(changes.begin(), changes.end());
        double up = hosts.size;
        double seconds = 0;
        Nanos since{};
        for (const auto& [time, change] : changes)
        {
            seconds += std::chrono::duration<double>(time - since).count() * up * (up - 1);
            since = time;
            up += change;
        }
        return seconds;
    }

    /** When the host last crashed or recovered; 0 if it never has. */
    Nanos GetLastChange(HostId host) const
    {
        return IsUp(host) ? GetUpSince(host) : GetCrashes(host).back();
    }

  private:
    struct Life
    {
        Nanos upSince{};
        std::vector<Nanos> crashes;
        std::vector<Nanos> recoveries;
    };

    std::vector<Life> m_lives;
};

} // namespace ns3::ft

#endif // FT_GROUND_TRUTH_H
