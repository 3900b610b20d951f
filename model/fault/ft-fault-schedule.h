// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_SCHEDULE_H
#define FT_FAULT_SCHEDULE_H

#include "ns3/ft-fault-action.h"
#include "ns3/ft-nanos.h"
#include "ns3/nstime.h"

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ns3::ft
{

/** One row of a schedule. */
struct Fault
{
    Nanos time{};
    Action action = Action::CRASH;
    uint32_t target = 0;
    uint32_t peer = 0;
    Nanos length{};      //!< the value, if that is a time
    double chance = 0;   //!< the value, if that is a chance
    std::string place{}; //!< "file:line", for messages
    /** In place of the number: a vertex's id or label, or hosts such as "0-4 domain:Oslo". */
    std::string targetName{};
    std::string peerName{};
    Nanos lasts{};  //!< the fault is undone after this long; 0 is never
    Nanos spread{}; //!< each seed draws a time up to this much later
    /** Whether it waits for all else that happens at its instant, as a fault made in a run does. */
    bool isLast = false;

    /** The file and line or, for a fault from C++, the action and its time. */
    std::string GetPlace() const;
};

/** A host's number, or hosts as a schedule's cell names them: "0-4", "domain:Oslo", "leader". */
struct Hosts
{
    Hosts(const char* cell)
        : text(cell)
    {
    }

    Hosts(std::string cell)
        : text(std::move(cell))
    {
    }

    template <typename Number, typename = std::enable_if_t<std::is_convertible_v<Number, uint32_t>>>
    Hosts(Number host)
        : text(std::to_string(host))
    {
    }

    std::string text;
};

/** Faults in any order of time. Those at one instant happen in the order in which they came. */
class FaultSchedule
{
  public:
    /** Reads a CSV file. Throws an InputError that names the line of a bad row. */
    static FaultSchedule Load(const std::string& path);
    /** Parses the text of such a file. The name is for messages. */
    static FaultSchedule Parse(std::string_view text, const std::string& fileName);

    FaultSchedule& Crash(const Time& at, uint32_t host);
    FaultSchedule& Crash(const Time& at, const std::string& hosts);
    FaultSchedule& Recover(const Time& at, uint32_t host);
    FaultSchedule& Recover(const Time& at, const std::string& hosts);
    FaultSchedule& Pause(const Time& at, uint32_t host, const Time& length);
    FaultSchedule& Pause(const Time& at, const std::string& hosts, const Time& length);
    FaultSchedule& CrashDevice(const Time& at, uint32_t host);
    FaultSchedule& Slow(const Time& at, const Hosts& hosts, const Time& wait);
    FaultSchedule& JumpClock(const Time& at, const Hosts& hosts, const Time& jump);
    FaultSchedule& StallDisk(const Time& at, const Hosts& hosts, const Time& length);
    FaultSchedule& WipeDisk(const Time& at, const Hosts& hosts);

    // Empty peers are all other hosts.
    FaultSchedule& Cut(const Time& at, const Hosts& hosts, const Hosts& peers = "");
    FaultSchedule& CutOneWay(const Time& at, const Hosts& from, const Hosts& to = "");
    FaultSchedule& Mend(const Time& at, const Hosts& hosts = "", const Hosts& peers = "");
    FaultSchedule& Delay(const Time& at, const Hosts& from, const Hosts& to, const Time& delay);
    FaultSchedule& Drop(const Time& at, const Hosts& from, const Hosts& to, double chance);
    FaultSchedule& Duplicate(const Time& at, const Hosts& from, const Hosts& to, double chance);

    FaultSchedule& CrashRouter(const Time& at, uint32_t domain);
    FaultSchedule& RecoverRouter(const Time& at, uint32_t domain);
    FaultSchedule& LinkDown(const Time& at, uint32_t vertex, uint32_t peer);
    FaultSchedule& LinkUp(const Time& at, uint32_t vertex, uint32_t peer);
    FaultSchedule& LinkDelay(const Time& at, uint32_t vertex, uint32_t peer, const Time& delay);
    /** From then on, frames from the vertex towards the peer are lost with this chance. */
    FaultSchedule& Loss(const Time& at, uint32_t vertex, uint32_t peer, double chance);
    FaultSchedule& Partition(const Time& at, uint32_t domain);
    FaultSchedule& Heal(const Time& at, uint32_t domain);

    /** A recipe, such as Action::HALVES. The period is that of flapping or a rolling restart. */
    FaultSchedule& Recipe(const Time& at,
                          Action recipe,
                          const Hosts& target = "",
                          const Time& period = Time());
    FaultSchedule& Add(Fault fault);

    /** Undoes the fault that was added last, after this long. */
    FaultSchedule& For(const Time& length);
    /** Has each seed draw the time of the fault that was added last, from its own time to this. */
    FaultSchedule& AnyTimeUpTo(const Time& latest);

    const std::vector<Fault>& GetFaults() const;

  private:
    FaultSchedule& Add(Fault fault, const Hosts& target, const Hosts& peer = "");
    Fault TakeLast();

    std::vector<Fault> m_faults;
};

} // namespace ns3::ft

#endif // FT_FAULT_SCHEDULE_H
