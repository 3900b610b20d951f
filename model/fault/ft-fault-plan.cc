// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-plan.h"

#include "ns3/ft-error.h"
#include "ns3/ft-fault-recipes.h"
#include "ns3/ft-text.h"
#include "ns3/hash.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/rng-stream.h"

#include <map>

namespace ns3::ft
{

namespace
{

/** The draws of one row. They depend on what it says, so that no other row can move them. */
class RowDraws
{
  public:
    double Draw(const Fault& row)
    {
        // Far from the streams that ns-3 numbers itself, and from those that users assign.
        constexpr uint64_t FIRST_STREAM = uint64_t{1} << 62;
        const std::string text = Concat(row.time.count(),
                                        ' ',
                                        row.spread.count(),
                                        GetName(row.action),
                                        row.target,
                                        row.targetName,
                                        ' ',
                                        row.peer,
                                        row.peerName);
        // A repeated row draws anew.
        const uint64_t hash = Hash64(Concat(text, ' ', m_counts[text]++));
        RngStream stream(RngSeedManager::GetSeed(),
                         FIRST_STREAM + (hash >> 8),
                         RngSeedManager::GetRun());
        return stream.RandU01();
    }

  private:
    std::map<std::string, uint32_t> m_counts;
};

PlannedFault
Locate(const Fault& row, const FaultNames& names, FaultNames::Mentions& mentions)
{
    const ActionForm& form = GetForm(row.action);
    const auto find = [&](const std::string& name, uint32_t number) {
        return form.NamesHosts()
                   ? names.FindHosts(name, number, mentions)
                   : HostChoice{HostSet::Of(names.FindVertex(name, number, mentions))};
    };
    PlannedFault fault{row.time, row.action, {}, {}, row.length, row.chance, row.lasts, row.isLast};
    fault.target = find(row.targetName, row.target);
    const bool namesVertex = !mentions.empty();
    if (form.HasPeer())
    {
        fault.peer = find(row.peerName, row.peer);
    }
    if (!namesVertex)
    {
        mentions.clear();
    }
    if (fault.target.others)
    {
        Refuse("'others' are the hosts outside the target, so only a peer can name them");
    }
    if (!fault.NamesLeader() && !fault.peer.others && fault.IsVoid())
    {
        Refuse(form.name, " needs two hosts, and the target is its own peer");
    }
    if (form.ending == ActionForm::REQUIRED && fault.lasts == Nanos(0))
    {
        Refuse(form.name, " needs a time in the column 'for'");
    }
    return fault;
}

} // namespace

uint32_t
PlannedFault::GetVertex() const
{
    return target.hosts.GetRanges().at(0).first;
}

uint32_t
PlannedFault::GetPeerVertex() const
{
    return peer.hosts.GetRanges().at(0).first;
}

bool
PlannedFault::NamesLeader() const
{
    return target.leader || peer.leader;
}

bool
PlannedFault::IsVoid() const
{
    return GetForm(action).scope == ActionForm::PAIRS && target.hosts.GetSize() == 1 &&
           target.hosts.Includes(peer.hosts);
}

Nanos
PlannedFault::GetEnd() const
{
    return time + (GetForm(action).value == ActionForm::LENGTH ? length : lasts);
}

bool
PlannedFault::Resolve(std::optional<uint32_t> leader, uint32_t hosts)
{
    for (HostChoice* choice : {&target, &peer})
    {
        if (choice->leader)
        {
            if (!leader)
            {
                return false;
            }
            choice->hosts.Add(HostSet::Of(*leader));
        }
    }
    if (peer.others)
    {
        const HostSet others = target.hosts.GetOthers(hosts);
        peer.hosts.Add(others.IsEmpty() ? target.hosts : others);
    }
    target.leader = peer.leader = peer.others = false;
    return true;
}

std::string
PlannedFault::Describe(const FaultNames& names) const
{
    const auto list = [&](const HostChoice& choice) {
        constexpr std::size_t LONGEST = 40;
        const std::string cell = names.Write(choice.hosts);
        return cell.size() > LONGEST ? cell.substr(0, cell.rfind(' ', LONGEST)) + " ..." : cell;
    };
    return Concat(GetName(action),
                  " struck ",
                  list(target),
                  GetForm(action).HasPeer() ? " with the peer " + list(peer) : "",
                  " at ",
                  FormatInstant(time));
}

void
PlannedFault::RefuseMissingLink(const FaultNames& names) const
{
    Refuse("there is no link between ",
           names.DescribeVertex(GetVertex()),
           " and ",
           names.DescribeVertex(GetPeerVertex()));
}

std::vector<PlannedFault>
PlanFaults(const FaultSchedule& schedule,
           const FaultNames& names,
           const std::function<void(const PlannedFault&, const Fault& row)>& check,
           std::vector<FaultHit>& hits)
{
    std::vector<PlannedFault> plan;
    RowDraws draws;
    for (const Fault& row : schedule.GetFaults())
    {
        FaultHit hit{row.place, row.action, {}};
        At(row.GetPlace(), [&] {
            PlannedFault fault = Locate(row, names, hit.vertices);
            if (row.spread > Nanos(0))
            {
                fault.time += std::min(Scale(row.spread, draws.Draw(row)), row.spread);
            }
            for (PlannedFault& part : SpellOut(fault, names, [&] { return draws.Draw(row); }))
            {
                if (part.time > LONGEST_TIME)
                {
                    Refuse("it goes on past the limit of 20 years");
                }
                check(part, row);
                plan.push_back(std::move(part));
            }
            if (plan.size() > schedule.GetFaults().size() + MOST_RECIPE_FAULTS)
            {
                Refuse("the recipes stand for more than the limit of ",
                       MOST_RECIPE_FAULTS,
                       " faults");
            }
        });
        if (!hit.place.empty() && !hit.vertices.empty())
        {
            hits.push_back(std::move(hit));
        }
    }
    return plan;
}

} // namespace ns3::ft
