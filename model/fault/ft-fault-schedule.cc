// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-schedule.h"

#include "ns3/ft-cells.h"
#include "ns3/ft-error.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

void
CheckCell(const ActionForm& form, bool wanted, const char* column, const std::string& cell)
{
    if (wanted && IsBlank(cell))
    {
        Refuse(form.name, " needs a ", column);
    }
    if (!wanted && !IsBlank(cell))
    {
        Refuse(form.name, " takes no ", column, ", and the row has ", Quote(cell), " there");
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

void
ParseTargets(Fault& fault, const std::string& target, const std::string& peer)
{
    const ActionForm& form = GetForm(fault.action);
    const bool takesDefault = form.defaultTarget != nullptr && IsBlank(target);
    if (target.empty() && !takesDefault)
    {
        Refuse("the row has no target");
    }
    At("target", [&] {
        ParseTarget(takesDefault ? form.defaultTarget : target, fault.target, fault.targetName);
    });
    if (form.scope == ActionForm::PAIRS && IsBlank(peer))
    {
        fault.peerName = fault.action == Action::MEND ? "all" : "others";
        return;
    }
    CheckCell(form, form.HasPeer(), "peer", peer);
    if (form.HasPeer())
    {
        At("peer", [&] { ParseTarget(peer, fault.peer, fault.peerName); });
    }
}

void
ParseWhen(Fault& fault, std::string_view cell)
{
    const std::size_t dots = cell.find("..");
    if (dots == std::string_view::npos)
    {
        fault.time = ParseTime(cell);
        return;
    }
    const std::string_view last = Trim(cell.substr(dots + 2));
    const Nanos latest = ParseTime(last);
    // In "100..200ms" the unit is that of both.
    const std::string_view unit = Trim(last.substr(last.find_last_of("0123456789") + 1));
    fault.time =
        ParseTime(cell.substr(0, dots), ParseTime(IsTimeUnit(unit) ? Concat(1, unit) : "1"));
    fault.spread = latest - fault.time;
    if (latest < fault.time || last.starts_with('.'))
    {
        Refuse(Quote(cell), " is not a range from an earlier time to a later one, as 10s..11s is");
    }
}

Nanos
ParseSignedTime(std::string_view cell)
{
    // Spreadsheets need an apostrophe before a sign, and injected.csv has it.
    cell.remove_prefix(cell.starts_with('\'') ? 1 : 0);
    for (const std::string_view minus : {"-", "\u2212"})
    {
        if (cell.starts_with(minus))
        {
            return -ParseTime(cell.substr(minus.size()));
        }
    }
    return ParseTime(cell);
}

void
ParseValue(Fault& fault, const std::string& value, const std::string& lasts)
{
    const ActionForm& form = GetForm(fault.action);
    if (form.value == ActionForm::LENGTH && IsBlank(value) && !IsBlank(lasts))
    {
        fault.length = At("for", [&] { return ParseTime(lasts); });
        return;
    }
    CheckCell(form, form.value != ActionForm::NOTHING, "value", value);
    At("value", [&] {
        if (form.value == ActionForm::CHANCE)
        {
            fault.chance = ParseShare(value);
        }
        else if (form.value != ActionForm::NOTHING)
        {
            fault.length =
                form.value == ActionForm::SIGNED_TIME ? ParseSignedTime(value) : ParseTime(value);
        }
    });
    if (!IsBlank(lasts))
    {
        fault.lasts = At("for", [&] { return ParseTime(lasts); });
        if (fault.lasts == Nanos(0))
        {
            Refuse("for: a fault cannot last 0 s; leave the cell empty for one that stays");
        }
    }
}

void
CheckTerms(const Fault& fault)
{
    const ActionForm& form = GetForm(fault.action);
    const Nanos length = form.value == ActionForm::SIGNED_TIME ? abs(fault.length) : fault.length;
    const auto [least, most] = std::minmax({fault.time, length, fault.lasts, fault.spread});
    if (least < Nanos(0) || most > LONGEST_TIME)
    {
        Refuse("a time must be from 0 to 20 years");
    }
    if (!(fault.chance >= 0 && fault.chance <= 1))
    {
        Refuse("the chance ", fault.chance, " is not between 0 and 1");
    }
    if (form.ending == ActionForm::FINAL && fault.lasts > Nanos(0))
    {
        Refuse(form.name,
               form.value == ActionForm::LENGTH ? " lasts as long as its value"
                                                : " cannot be undone",
               ", so it takes no 'for'");
    }
}

Fault
ParseRow(const std::vector<std::string>& cells)
{
    Fault fault;
    At("time", [&] { ParseWhen(fault, cells[0]); });
    fault.action = ParseAction(cells[1]);
    ParseTargets(fault, cells[2], cells[3]);
    ParseValue(fault, cells[4], cells[5]);
    fault.isLast = !IsBlank(cells[6]);
    if (fault.isLast && Lower(cells[6]) != "last")
    {
        Refuse("in_instant: ", Quote(cells[6]), " is neither empty nor 'last'");
    }
    CheckTerms(fault);
    return fault;
}

} // namespace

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
    TableColumns columns{{"time", "action", "target"}, {"peer", "value", "for", "in_instant"}};
    // A stored schedule must keep its meaning.
    columns.plainPoints = true;
    columns.lists = "target peer";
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
    At(fault.GetPlace(), [&] { CheckTerms(fault); });
    m_faults.push_back(std::move(fault));
    return *this;
}

FaultSchedule&
FaultSchedule::Add(Fault fault, const Hosts& target, const Hosts& peer)
{
    At(fault.GetPlace(), [&] { ParseTargets(fault, target.text, peer.text); });
    return Add(std::move(fault));
}

Fault
FaultSchedule::TakeLast()
{
    if (m_faults.empty())
    {
        Refuse("For and AnyTimeUpTo change the fault before them, and there is none");
    }
    Fault last = std::move(m_faults.back());
    m_faults.pop_back();
    return last;
}

FaultSchedule&
FaultSchedule::For(const Time& length)
{
    Fault fault = TakeLast();
    fault.lasts = ToNanos(length);
    if (fault.lasts == Nanos(0))
    {
        Refuse(fault.GetPlace(), ": a fault cannot last 0 s");
    }
    return Add(std::move(fault));
}

FaultSchedule&
FaultSchedule::AnyTimeUpTo(const Time& latest)
{
    Fault fault = TakeLast();
    fault.spread = ToNanos(latest) - fault.time;
    if (fault.spread < Nanos(0))
    {
        Refuse(fault.GetPlace(), ": the latest time comes before that");
    }
    return Add(std::move(fault));
}

FaultSchedule&
FaultSchedule::Crash(const Time& at, const std::string& hosts)
{
    return Add({ToNanos(at), Action::CRASH}, hosts);
}

FaultSchedule&
FaultSchedule::Recover(const Time& at, const std::string& hosts)
{
    return Add({ToNanos(at), Action::RECOVER}, hosts);
}

FaultSchedule&
FaultSchedule::Pause(const Time& at, const std::string& hosts, const Time& length)
{
    return Add({ToNanos(at), Action::PAUSE, 0, 0, ToNanos(length)}, hosts);
}

FaultSchedule&
FaultSchedule::Slow(const Time& at, const Hosts& hosts, const Time& wait)
{
    return Add({ToNanos(at), Action::SLOW, 0, 0, ToNanos(wait)}, hosts);
}

FaultSchedule&
FaultSchedule::JumpClock(const Time& at, const Hosts& hosts, const Time& jump)
{
    return Add({ToNanos(at), Action::CLOCK_JUMP, 0, 0, ToNanos(jump)}, hosts);
}

FaultSchedule&
FaultSchedule::StallDisk(const Time& at, const Hosts& hosts, const Time& length)
{
    return Add({ToNanos(at), Action::DISK_STALL, 0, 0, ToNanos(length)}, hosts);
}

FaultSchedule&
FaultSchedule::WipeDisk(const Time& at, const Hosts& hosts)
{
    return Add({ToNanos(at), Action::DISK_WIPE}, hosts);
}

FaultSchedule&
FaultSchedule::Cut(const Time& at, const Hosts& hosts, const Hosts& peers)
{
    return Add({ToNanos(at), Action::CUT}, hosts, peers);
}

FaultSchedule&
FaultSchedule::CutOneWay(const Time& at, const Hosts& from, const Hosts& to)
{
    return Add({ToNanos(at), Action::CUT_ONE_WAY}, from, to);
}

FaultSchedule&
FaultSchedule::Mend(const Time& at, const Hosts& hosts, const Hosts& peers)
{
    return Add({ToNanos(at), Action::MEND}, hosts, peers);
}

FaultSchedule&
FaultSchedule::Delay(const Time& at, const Hosts& from, const Hosts& to, const Time& delay)
{
    return Add({ToNanos(at), Action::DELAY, 0, 0, ToNanos(delay)}, from, to);
}

FaultSchedule&
FaultSchedule::Drop(const Time& at, const Hosts& from, const Hosts& to, double chance)
{
    return Add({ToNanos(at), Action::DROP, 0, 0, {}, chance}, from, to);
}

FaultSchedule&
FaultSchedule::Duplicate(const Time& at, const Hosts& from, const Hosts& to, double chance)
{
    return Add({ToNanos(at), Action::DUPLICATE, 0, 0, {}, chance}, from, to);
}

FaultSchedule&
FaultSchedule::LinkDelay(const Time& at, uint32_t vertex, uint32_t peer, const Time& delay)
{
    return Add({ToNanos(at), Action::LINK_DELAY, vertex, peer, ToNanos(delay)});
}

FaultSchedule&
FaultSchedule::Recipe(const Time& at, Action recipe, const Hosts& target, const Time& period)
{
    return Add({ToNanos(at), recipe, 0, 0, ToNanos(period)}, target);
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
