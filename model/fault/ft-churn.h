// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHURN_H
#define FT_CHURN_H

#include "ns3/ft-host.h"

#include <vector>

namespace ns3::ft
{

/** Random crashes and repairs. Each host alternates between the two, whatever the others do. */
class Churn : public Object
{
  public:
    static TypeId GetTypeId();

    /** Whether a TimeToFailure is set. */
    bool IsEnabled() const;
    /** Starts the churn on hosts that are up. This object must outlive the simulation. */
    void Install(const std::vector<Ptr<Host>>& hosts);
    int64_t AssignStreams(int64_t stream);

  private:
    void ScheduleCrash(Host* host);
    void Crash(Host* host);
    void Recover(Host* host);

    Ptr<RandomVariableStream> m_timeToFailure;
    Ptr<RandomVariableStream> m_timeToRepair;
    Time m_until;
};

} // namespace ns3::ft

#endif // FT_CHURN_H
