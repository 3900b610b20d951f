// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-schedule.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <algorithm>
#include <array>

namespace ns3::ft
{

namespace
{

struct Grammar
{
    const char* name;
    Action action;
    bool takesPeer;
    bool takesValue;
};

constexpr std::array<Grammar, 12> ACTIONS = {{
    {"crash", Action::CRASH, false, false},
    {"recover", Action::RECOVER, false, false},
    {"pause", Action::PAUSE, false, true},
    {"device-crash", Action::DEVICE_CRASH, false, false},
    {"router-crash", Action::ROUTER_CRASH, false, false},
    {"router-recover", Action::ROUTER_RECOVER, false, false},
    {"link-down", Action::LINK_DOWN, true, false},
    {"link-up", Action::LINK_UP, true, false},
    {"loss", Action::LOSS, true, true},
    {"partition", Action::PARTITION, false, false},
    {"heal", Action::HEAL, false, false},
    {"corrupt", Action::CORRUPT, false, false},
}};

const Grammar&
ParseAction(const std::string& text)
{
    std::string name = FoldName(text);
    std::ranges::replace(name, '_', '-');
    std::ranges::replace(name, ' ', '-');
    std::string known;
    for (const Grammar& grammar : ACTIONS)
    {
        if (name == grammar.name)
        {
            return grammar;
        }
        known += Concat(known.empty() ? "" : ", ", grammar.name);
    }
    Refuse("unknown action ", Quote(text), "; the actions are ", known);
}

void
CheckCell(const Grammar& grammar, bool wanted, const char* column, const std::string& cell)
{
    if (wanted && IsBlank(cell))
    {
        Refuse(grammar.name, " needs a ", column);
    }
    if (!wanted && !IsBlank(cell))
    {
        Refuse(grammar.name, " takes no ", column, ", and the row has ", Quote(cell), " there");
    }
}

/** A number is one in every schedule; anything else is a name. */
void
ParseTarget(const std::string& cell, uint32_t& number, std::string& name)
{
    char* end = nullptr;
    std::strtod(cell.c_str(), &end);
    const bool isNumber = StartsWithNumber(cell) && *end == '\0';
    number = isNumber ? ParseCount(cell) : 0;
    name = isNumber ? "" : cell;
}

Fault
ParseRow(const std::vector<std::string>& cells)
{
    const std::string& peer = cells[3];
    const std::string& value = cells[4];
    Fault fault;
    fault.time = At("time", [&] { return ParseTime(cells[0]); });
    const Grammar& grammar = ParseAction(cells[1]);
    fault.action = grammar.action;
    At("target", [&] { ParseTarget(cells[2], fault.target, fault.targetName); });
    CheckCell(grammar, grammar.takesPeer, "peer", peer);
    CheckCell(grammar, grammar.takesValue, "value", value);
    if (grammar.takesPeer)
    {
        At("peer", [&] { ParseTarget(peer, fault.peer, fault.peerName); });
    }
    if (fault.action == Action::PAUSE)
    {
        fault.length = At("value", [&] { return ParseTime(value); });
    }
    else if (fault.action == Action::LOSS)
    {
        fault.chance = At("value", [&] { return ParseShare(value); });
    }
    return fault;
}

} // namespace

const char*
GetName(Action action)
{
    return ACTIONS.at(static_cast<std::size_t>(action)).name;
}

bool
StrikesHost(Action action)
{
    return action <= Action::DEVICE_CRASH || action == Action::CORRUPT;
}

bool
StrikesLink(Action action)
{
    return ACTIONS.at(static_cast<std::size_t>(action)).takesPeer;
}

std::string
Fault::GetPlace() const
{
    return place.empty() ? Concat(GetName(action), " at ", ToTime(time).As(Time::S)) : place;
}

FaultSchedule
FaultSchedule::Load(const std::string& path)
{
    return Parse(ReadTextFile(path), path);
}

FaultSchedule
FaultSchedule::Parse(std::string_view text, const std::string& fileName)
{
    FaultSchedule schedule;
    TableColumns columns{{"time", "action", "target"}, {"peer", "value"}};
    // A stored schedule must keep its meaning.
    columns.plainPoints = true;
    ReadTable(text,
              fileName,
              columns,
              [&](const std::string& place, const std::vector<std::string>& cells) {
                  schedule.m_faults.push_back(ParseRow(cells));
                  schedule.m_faults.back().place = place;
              });
    return schedule;
}

FaultSchedule&
FaultSchedule::Add(Fault fault)
{
    if (std::min(fault.time, fault.length) < Nanos(0) ||
        std::max(fault.time, fault.length) > LONGEST_TIME)
    {
        Refuse(fault.GetPlace(), ": a time must be from 0 to 20 years");
    }
    if (!(fault.chance >= 0 && fault.chance <= 1))
    {
        Refuse(fault.GetPlace(), ": the chance ", fault.chance, " is not between 0 and 1");
    }
    m_faults.push_back(std::move(fault));
    return *this;
}

FaultSchedule&
FaultSchedule::Crash(const Time& at, uint32_t host)
{
    return Add({ToNanos(at), Action::CRASH, host});
}

FaultSchedule&
FaultSchedule::Recover(const Time& at, uint32_t host)
{
    return Add({ToNanos(at), Action::RECOVER, host});
}

FaultSchedule&
FaultSchedule::Pause(const Time& at, uint32_t host, const Time& length)
{
    return Add({ToNanos(at), Action::PAUSE, host, 0, ToNanos(length)});
}

FaultSchedule&
FaultSchedule::CrashDevice(const Time& at, uint32_t host)
{
    return Add({ToNanos(at), Action::DEVICE_CRASH, host});
}

FaultSchedule&
FaultSchedule::CrashRouter(const Time& at, uint32_t domain)
{
    return Add({ToNanos(at), Action::ROUTER_CRASH, domain});
}

FaultSchedule&
FaultSchedule::RecoverRouter(const Time& at, uint32_t domain)
{
    return Add({ToNanos(at), Action::ROUTER_RECOVER, domain});
}

FaultSchedule&
FaultSchedule::LinkDown(const Time& at, uint32_t vertex, uint32_t peer)
{
    return Add({ToNanos(at), Action::LINK_DOWN, vertex, peer});
}

FaultSchedule&
FaultSchedule::LinkUp(const Time& at, uint32_t vertex, uint32_t peer)
{
    return Add({ToNanos(at), Action::LINK_UP, vertex, peer});
}

FaultSchedule&
FaultSchedule::Loss(const Time& at, uint32_t vertex, uint32_t peer, double chance)
{
    return Add({ToNanos(at), Action::LOSS, vertex, peer, {}, chance});
}

FaultSchedule&
FaultSchedule::Partition(const Time& at, uint32_t domain)
{
    return Add({ToNanos(at), Action::PARTITION, domain});
}

FaultSchedule&
FaultSchedule::Heal(const Time& at, uint32_t domain)
{
    return Add({ToNanos(at), Action::HEAL, domain});
}

const std::vector<Fault>&
FaultSchedule::GetFaults() const
{
    return m_faults;
}

} // namespace ns3::ft
