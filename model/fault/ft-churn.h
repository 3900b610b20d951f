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
    /**
     * Starts the churn on hosts that are up. This object must outlive the simulation. Times that
     * are always 0 give an InputError: here if they are constant, and otherwise early in the run.
     */
    void Install(const std::vector<Ptr<Host>>& hosts);
    int64_t AssignStreams(int64_t stream);

  private:
    static Time Draw(RandomVariableStream& seconds, const char* name, uint32_t& instantDraws);
    void ScheduleCrash(Host* host);
    void Crash(Host* host);
    void Recover(Host* host);

    Ptr<RandomVariableStream> m_timeToFailure;
    Ptr<RandomVariableStream> m_timeToRepair;
    Time m_until;
    uint32_t m_instantFailures = 0;
    uint32_t m_instantRepairs = 0;
};

} // namespace ns3::ft

#endif // FT_CHURN_H
