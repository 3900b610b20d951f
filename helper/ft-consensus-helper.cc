// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-helper.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

ConsensusHelper::ConsensusHelper(const std::string& algorithm)
{
    m_application.SetTypeId(ConsensusApplication::GetTypeId());
    SetAlgorithmType(algorithm);
}

void
ConsensusHelper::SetAlgorithmType(const std::string& type)
{
    const std::map<std::string, TypeId> builtIn = {
        {"chandra-toueg", ChandraTouegConsensus::GetTypeId()},
        {"rotating", RotatingConsensus::GetTypeId()},
        {"quorum", QuorumConsensus::GetTypeId()}};
    const auto named = builtIn.find(Lower(type));
    const TypeId chosen =
        named != builtIn.end() ? named->second : At("not chandra-toueg, rotating or quorum", [&] {
            return FindSubtype(type, ConsensusAlgorithm::GetTypeId());
        });
    m_algorithm = ObjectFactory(chosen.GetName());
}

void
ConsensusHelper::SetAlgorithm(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_algorithm, name, value);
}

void
ConsensusHelper::Set(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_application, name, value);
}

Ptr<ConsensusGroup>
ConsensusHelper::Install(Ptr<Federation> federation) const
{
    return InstallOn(federation, federation->GetRoster().GetAllHosts(), false);
}

Ptr<ConsensusGroup>
ConsensusHelper::Install(Ptr<Federation> federation, uint32_t domain) const
{
    const Roster& roster = federation->GetRoster();
    if (domain >= roster.GetDomainCount())
    {
        Refuse("unknown domain ", domain, "; the domains are 0 to ", roster.GetDomainCount() - 1);
    }
    return InstallOn(federation, roster.GetHosts(DomainId(domain)), true);
}

Ptr<ConsensusGroup>
ConsensusHelper::Install(Ptr<Federation> federation, const HostGroup& members) const
{
    const HostRange all = federation->GetRoster().GetAllHosts();
    if (members.size == 0)
    {
        Refuse("a group needs at least one member");
    }
    if (const HostId last = members[members.size - 1]; !all.Contains(last))
    {
        Refuse("unknown host ", last, "; the hosts are 0 to ", all.size - 1);
    }
    return InstallOn(federation, members, false);
}

Ptr<ConsensusGroup>
ConsensusHelper::InstallOn(Ptr<Federation> federation, const HostGroup& hosts, bool local) const
{
    const auto detectorOf = [&](HostId host) {
        const Ptr<FailureDetector> own = federation->GetDomainDetector(host);
        return local && own ? own : federation->GetDetector(host);
    };
    federation->ReserveResult("messages.csv");
    const auto algorithm = m_algorithm.Create<ConsensusAlgorithm>();
    std::vector<Ptr<ConsensusApplication>> applications;
    for (const HostId host : hosts)
    {
        applications.push_back(m_application.Create<ConsensusApplication>());
        applications.back()->Configure(algorithm, detectorOf(host), hosts);
        federation->GetNetwork()->GetHosts().Get(host)->AddApplication(applications.back());
    }
    federation->NoteAttributes(*algorithm);
    federation->NoteAttributes(*applications[0]);
    const auto group = Create<ConsensusGroup>(federation, hosts, applications, algorithm);
    // Its workload must last as long as the simulation.
    Simulator::ScheduleDestroy(+[](Ptr<ConsensusGroup>) {}, group);
    return group;
}

} // namespace ns3::ft
