// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHURN_H
#define FT_CHURN_H

#include "ns3/ft-fault-injector.h"

namespace ns3::ft
{

/**
 * Random crashes and repairs. Each host alternates between the two, whatever the others do, and so
 * does each domain as a whole.
 */
class Churn : public Object
{
  public:
    static TypeId GetTypeId();

    /** Whether a TimeToFailure or a DomainTimeToFailure is set. */
    bool IsEnabled() const;
    /**
     * Starts the churn. This object must outlive the simulation. Times that are always 0 give an
     * InputError: here if they are constant, and otherwise early in the run.
     */
    void Install(const FaultTargets& targets,
                 const std::vector<HostRange>& domains,
                 FaultInjector& injector);
    int64_t AssignStreams(int64_t stream);

  private:
    /** One of the attributes. */
    struct Lifetime
    {
        const char* name;
        Ptr<RandomVariableStream>& seconds;
        uint32_t instantDraws = 0;

        Nanos Draw();
    };

    /** The churn of single hosts, or that of domains. */
    struct Level
    {
        Lifetime up;
        Lifetime down;
    };

    void ScheduleCrash(Level* level, HostRange hosts);
    void Crash(Level* level, HostRange hosts);

    Ptr<RandomVariableStream> m_timeToFailure;
    Ptr<RandomVariableStream> m_timeToRepair;
    Ptr<RandomVariableStream> m_domainTimeToFailure;
    Ptr<RandomVariableStream> m_domainTimeToRepair;
    Level m_ofHosts{{"TimeToFailure", m_timeToFailure}, {"TimeToRepair", m_timeToRepair}};
    Level m_ofDomains{{"DomainTimeToFailure", m_domainTimeToFailure},
                      {"DomainTimeToRepair", m_domainTimeToRepair}};
    Time m_until;
    const FaultTargets* m_targets = nullptr;
    FaultInjector* m_injector = nullptr;
};

} // namespace ns3::ft

#endif // FT_CHURN_H
