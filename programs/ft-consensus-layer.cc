// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-layer.h"

#include "ns3/ft-error.h"
#include "ns3/ft-link-delays.h"
#include "ns3/ft-mistake-script.h"
#include "ns3/ft-text.h"
#include "ns3/string.h"

#include <boost/algorithm/string/split.hpp>

namespace ns3::ft
{

namespace
{

/** Sets of hosts with commas between them, which is how Python writes a list. */
HostGroup
FindMembers(const Federation& federation, const std::string& text)
{
    std::vector<std::string> sets;
    boost::split(sets, text, [](char c) { return c == ','; });
    std::vector<uint32_t> members;
    for (const std::string& set : sets)
    {
        if (Trim(set).empty())
        {
            Refuse("a comma must stand between two hosts or sets of hosts");
        }
        std::ranges::copy(federation.FindHosts(std::string(Trim(set))).List(),
                          std::back_inserter(members));
    }
    return HostGroup::Of(std::move(members));
}

/** Flags and schedules call a domain by the number or the name of its vertex. */
uint32_t
FindDomain(const Federation& federation, const std::string& name)
{
    FaultNames::Mentions unused;
    const uint32_t vertex = federation.GetNames().FindVertex("domain:" + name, 0, unused);
    const std::vector<Domain>& domains = federation.GetNetwork()->GetDomains();
    const auto found = std::ranges::find(domains, vertex, &Domain::vertex);
    if (found == domains.end())
    {
        Refuse("vertex ", vertex, " has no hosts");
    }
    return found - domains.begin();
}

} // namespace

static const bool CONSENSUS_IS_REGISTERED = Layer::Register<ConsensusLayer>("consensus");

ConsensusLayer::ConsensusLayer(Flags& flags)
    : m_flags(flags),
      m_below(Create("federation", flags))
{
    AddAlgorithmFlags();
    AddWorkloadFlags();
    AddDelayFlags();
}

void
ConsensusLayer::AddAlgorithmFlags()
{
    m_flags.Add("algorithm",
                "chandra-toueg, rotating, quorum, or the TypeId of a ConsensusAlgorithm",
                "chandra-toueg",
                [this](const std::string& text) { m_helper.SetAlgorithmType(text); });
    m_flags.Add("crashesBorne",
                "quorum: how many hosts may crash during an instance; by default all but one",
                "",
                [this](const std::string& text) {
                    m_helper.SetAlgorithm("CrashesBorne", StringValue(text));
                });
    m_flags.Overrides("ns3::ft::QuorumConsensus::CrashesBorne");
    m_flags.AddAttribute("adaptive",
                         "order the coordinators by measured round trips",
                         "ns3::ft::ConsensusApplication::Adaptive");
    m_flags.AddAttribute("allowWeakDetector",
                         "run rotating or quorum on a detector that is not perfect",
                         "ns3::ft::ConsensusApplication::AllowWeakDetector");
    m_flags.Add("domain",
                "only this domain's hosts take part, on their local detector",
                "",
                [this](const std::string& text) { m_domain = text; });
    m_flags.Add("members",
                "only these hosts take part, such as '0 4 8-9', domain:2 or one-per-domain",
                "",
                [this](const std::string& text) {
                    if (!m_domain.empty())
                    {
                        Refuse("--domain chooses the members too; give one of them");
                    }
                    m_members = text;
                });
    m_flags.Add("mistakes",
                "for ns3::ft::SyntheticDetector: a CSV file of time, observer, subject, length",
                "",
                [this](const std::string& text) { m_mistakes = text; });
}

void
ConsensusLayer::AddWorkloadFlags()
{
    m_flags.Add("instances",
                "how many values are decided in turn",
                "1",
                [this](const std::string& text) {
                    m_workload.instances = ParseCount(text, 1, 100'000'000);
                });
    m_flags.Add("proposeAt",
                "when every host first proposes",
                "1s",
                [this](const std::string& text) { m_workload.start = ToTime(ParseTime(text)); });
    m_flags.Add("interval",
                "from one instance's start to the next; with 0 a host proposes as it decides",
                "0s",
                [this](const std::string& text) { m_workload.interval = ToTime(ParseTime(text)); });
    m_flags.Add("valueBytes",
                "pads each value to this length",
                "",
                [this](const std::string& text) {
                    const std::size_t length =
                        ParseCount(text, 0, ConsensusApplication::MAX_VALUE_BYTES);
                    m_workload.value = [length](HostId host, uint64_t instance) {
                        std::string value = Workload::NameValue(host, instance);
                        value.resize(std::max(value.size(), length), '.');
                        return value;
                    };
                });
}

void
ConsensusLayer::AddDelayFlags()
{
    m_flags.Add("slowHosts",
                "hosts whose consensus datagrams wait, both in and out, such as 0:10ms,5:2ms",
                "",
                [this](const std::string& text) { m_slowHosts = ParseSlowdowns(text, false); });
    m_flags.Add("slowLinks",
                "one-way delays of WAN links, such as 0-1:50ms,2-3:20ms",
                "",
                [this](const std::string& text) { m_slowLinks = ParseSlowdowns(text, true); });
}

std::vector<ConsensusLayer::Slowdown>
ConsensusLayer::ParseSlowdowns(const std::string& text, bool ofLinks)
{
    std::vector<std::string> items;
    boost::split(items, text, [](char c) { return c == ','; });
    std::vector<Slowdown> slowdowns;
    for (const std::string& item : items)
    {
        const std::size_t colon = item.find(':');
        const std::size_t dash = ofLinks ? item.find('-') : colon;
        if (colon == std::string::npos || dash > colon)
        {
            Refuse(Quote(item), " is not like ", ofLinks ? "0-1:50ms" : "0:10ms");
        }
        slowdowns.push_back({ParseCount(item.substr(0, dash)),
                             ofLinks ? ParseCount(item.substr(dash + 1, colon - dash - 1)) : 0,
                             ToTime(ParseTime(item.substr(colon + 1)))});
        if (slowdowns.back().delay > Seconds(5))
        {
            Refuse(Quote(item), " is past the limit of 5 s");
        }
    }
    return slowdowns;
}

Layer::Outcome
ConsensusLayer::Run(const Preparation& prepare)
{
    return m_below->Run([&](Experiment& experiment) {
        Install(experiment.GetObject<Federation>());
        if (prepare)
        {
            prepare(experiment);
        }
    });
}

Ptr<ConsensusGroup>
ConsensusLayer::InstallGroup(Ptr<Federation> federation) const
{
    if (!m_members.empty())
    {
        return At(m_flags.Describe("members"), [&] {
            return m_helper.Install(federation, FindMembers(*federation, m_members));
        });
    }
    if (!m_domain.empty())
    {
        return At(m_flags.Describe("domain"),
                  [&] { return m_helper.Install(federation, FindDomain(*federation, m_domain)); });
    }
    return At(m_flags.Describe("algorithm"), [&] { return m_helper.Install(federation); });
}

void
ConsensusLayer::Install(Ptr<Federation> federation) const
{
    const FederatedNetwork& network = *federation->GetNetwork();
    for (const Slowdown& link : m_slowLinks)
    {
        At(m_flags.Describe("slowLinks"),
           [&] { SetLinkDelay(network, link.target, link.peer, link.delay); });
    }
    if (!m_mistakes.empty())
    {
        At("--mistakes", [&] { ScriptMistakes(*federation, m_mistakes); });
    }
    const Ptr<ConsensusGroup> group = InstallGroup(federation);
    for (const Slowdown& host : m_slowHosts)
    {
        At(m_flags.Describe("slowHosts"),
           [&] { group->GetApplication(host.target)->SetAttribute("Lag", TimeValue(host.delay)); });
    }
    group->Propose(m_workload);
}

} // namespace ns3::ft
