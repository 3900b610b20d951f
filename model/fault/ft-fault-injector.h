// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_INJECTOR_H
#define FT_FAULT_INJECTOR_H

#include "ns3/ft-fault-state.h"
#include "ns3/ft-message-gate.h"
#include "ns3/ft-wan.h"

#include <map>
#include <memory>
#include <vector>

namespace ns3::ft
{

/** What faults can strike on a simulated network. */
struct FaultTargets
{
    std::vector<Ptr<Host>> hosts;
    std::vector<Ptr<NetDevice>> detectorDevices; //!< by host; empty if there are none
    Ptr<Wan> wan;
    FaultNames names{};
    /** Carries out `corrupt` on a host; empty where there is no such state. */
    std::function<void(HostId)> corrupt{};
    /** Who leads now, if anyone does; empty where there are no leaders. */
    std::function<std::optional<uint32_t>()> findLeader{};
};

/**
 * Carries out faults on a simulated network, each at its time.
 *
 * A fault that is known before the run comes before all else at its instant. One that is made in
 * the run cannot, so it comes after all else. Either place can be taken again in another run.
 */
class FaultInjector : public FaultState
{
  public:
    enum class Step : uint8_t
    {
        STRIKES,
        ENDS,
        FINDS_NO_LEADER,
    };

    /** Hears of each step just before it is taken; @p isLocal if other MPI ranks may not take it.
     */
    using Observer = std::function<void(const PlannedFault& fault, Step step, bool isLocal)>;

    /** The targets and the injector must outlive the simulation. */
    FaultInjector(const FaultTargets& targets, Observer observer);
    FaultInjector(const FaultInjector&) = delete;
    FaultInjector& operator=(const FaultInjector&) = delete;

    /** Throws an InputError if the fault cannot be carried out here. */
    void Check(const PlannedFault& fault, const Fault& row);
    /** Likewise if a fault names the leader and nothing has one; call it when all is installed. */
    void CheckLeader() const;
    /** Schedules faults that have passed the check. */
    void Schedule(std::vector<PlannedFault> faults);
    /** Crashes hosts of one domain at this instant. A length of 0 is for good. */
    void CrashNow(HostRange hosts, Nanos length);

    /** When a fault of messages or of a host's timing last struck or ended. */
    Nanos GetLastDisturbance() const;
    /** The assumption that a cut between two of these hosts breaks; empty if there is none. */
    std::string ExplainBlocked(const HostSet& senders, const HostSet& receivers) const;
    /** The first fault of a kind, which must have struck, for a message. */
    std::string DescribeFirst(Action action) const;
    /** The gate that all messages pass, which is made on first use. */
    MessageGate& GetGate();

  private:
    struct Entry
    {
        PlannedFault fault;
        bool isLocal = false;
        uint64_t number = 0; //!< 0 until it has struck
    };

    using Shared = std::shared_ptr<Entry>;

    void ScheduleStep(const Shared& entry, Step step);
    void WaitForQuiet();
    void Take(const Shared& entry, Step step);

    bool IsHostUp(uint32_t host) const override;
    void SetHostUp(uint32_t host, bool up) override;
    void SetRouterUp(uint32_t vertex, bool up) override;
    void SetLinkUp(uint32_t a, uint32_t b, bool up) override;
    void SetPartitioned(uint32_t vertex, bool partitioned) override;
    void Corrupt(uint32_t host) override;
    void SetTimed(const Setting& setting, uint32_t a, uint32_t b) override;
    Setting ReadLink(Action action, uint32_t a, uint32_t b) const override;

    const FaultTargets& m_targets;
    Observer m_observer;
    std::optional<MessageGate> m_gate;
    /** The steps that come last in their instants, by time; at one time, faults end first. */
    std::multimap<std::pair<Nanos, bool>, Shared> m_late;
    std::string m_leaderRow; //!< the place of the first fault that names the leader
    bool m_isWaiting = false;
    Nanos m_lastDisturbance{};
};

} // namespace ns3::ft

#endif // FT_FAULT_INJECTOR_H
