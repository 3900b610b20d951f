// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FAULT_SCHEDULE_H
#define FT_FAULT_SCHEDULE_H

#include "ns3/ft-nanos.h"
#include "ns3/nstime.h"

#include <string>
#include <string_view>
#include <vector>

namespace ns3::ft
{

/** What a fault does. */
enum class Action : uint8_t
{
    CRASH,
    RECOVER,
    PAUSE,
    DEVICE_CRASH,
    ROUTER_CRASH,
    ROUTER_RECOVER,
    LINK_DOWN,
    LINK_UP,
    LOSS,
    PARTITION,
    HEAL,
    CORRUPT,
};

/** The action as a schedule file names it. */
const char* GetName(Action action);

/** Whether the target is a host, and not a vertex. */
bool StrikesHost(Action action);
/** Whether the action has a peer. */
bool StrikesLink(Action action);

/** One row of a schedule. */
struct Fault
{
    Nanos time{};
    Action action = Action::CRASH;
    uint32_t target = 0;
    uint32_t peer = 0;   //!< the other end of a link
    Nanos length{};      //!< of a pause
    double chance = 0;   //!< of a loss
    std::string place{}; //!< "file:line", for messages
    /** A vertex's id or label in place of the number, until LocateFaults has found it. */
    std::string targetName{};
    std::string peerName{};

    /** The file and line or, for a fault from C++, the action and its time. */
    std::string GetPlace() const;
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
    FaultSchedule& Recover(const Time& at, uint32_t host);
    FaultSchedule& Pause(const Time& at, uint32_t host, const Time& length);
    FaultSchedule& CrashDevice(const Time& at, uint32_t host);
    FaultSchedule& CrashRouter(const Time& at, uint32_t domain);
    FaultSchedule& RecoverRouter(const Time& at, uint32_t domain);
    FaultSchedule& LinkDown(const Time& at, uint32_t vertex, uint32_t peer);
    FaultSchedule& LinkUp(const Time& at, uint32_t vertex, uint32_t peer);
    /** From then on, frames from the vertex towards the peer are lost with this chance. */
    FaultSchedule& Loss(const Time& at, uint32_t vertex, uint32_t peer, double chance);
    FaultSchedule& Partition(const Time& at, uint32_t domain);
    FaultSchedule& Heal(const Time& at, uint32_t domain);
    FaultSchedule& Add(Fault fault);

    const std::vector<Fault>& GetFaults() const;

  private:
    std::vector<Fault> m_faults;
};

} // namespace ns3::ft

#endif // FT_FAULT_SCHEDULE_H
