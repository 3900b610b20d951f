// SPDX-License-Identifier: GPL-2.0-only

#include "ft-election-layer.h"

#include "ns3/boolean.h"
#include "ns3/ft-election-helper.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fault-flags.h"
#include "ns3/ft-synthetic-detector.h"
#include "ns3/ft-table.h"
#include "ns3/ft-text.h"
#include "ns3/ft-unused-attributes.h"

namespace ns3::ft
{

namespace
{

constexpr const char* ALGORITHM = "ns3::ft::Election::Algorithm";
constexpr const char* MAX_NODES = "ns3::ft::Election::MaxNodes";
constexpr const char* FOLLOW = "ns3::ft::ElectionAgent::Follow";
constexpr const char* START_CORRUPT = "ns3::ft::ElectionAgent::StartCorrupt";
constexpr const char* VALUE = "ns3::ft::ElectionAgent::Value";

std::string
GetDefault(const char* attribute)
{
    return ShowDefault(FindAttribute(attribute));
}

/** Gives each node a perfect detector that costs no packets, and takes a random part of a period.
 */
void
InstallDetectors(Election& election, int64_t stream)
{
    const auto roster = std::make_shared<Roster>();
    roster->AddDomain(std::vector<Ipv4Address>(election.GetAgents().size()));
    const auto phases = CreateObject<UniformRandomVariable>();
    phases->SetStream(stream++);
    for (const auto& agent : election.GetAgents())
    {
        TimeValue period;
        agent->GetAttribute("Period", period);
        const auto detector = CreateObject<SyntheticDetector>();
        detector->SetAttribute("DetectionTime",
                               TimeValue(ToTime(Scale(ToNanos(period.Get()), phases->GetValue()))));
        detector->SetRoster(roster);
        stream += detector->AssignDetectorStreams(stream);
        agent->GetNode()->AddApplication(detector);
    }
    election.DropSuspects();
}

std::vector<ValueChange>
LoadValues(const std::string& path)
{
    std::vector<ValueChange> changes;
    ReadTable(
        ReadTextFile(path),
        path,
        {{"node", "value"}, {"time"}},
        [&](const std::string& place, const std::vector<std::string>& cells) {
            changes.push_back(
                {At("time", [&] { return cells[2].empty() ? Nanos(0) : ParseTime(cells[2]); }),
                 At("node", [&] { return ParseCount(cells[0]); }),
                 At("value", [&] { return ParseCount(cells[1]); }),
                 place});
        });
    return changes;
}

const bool ELECTION_IS_REGISTERED = Layer::Register<ElectionLayer>("election");

} // namespace

ElectionLayer::ElectionLayer(Flags& flags)
    : m_flags(flags),
      m_topology(flags, "random:32")
{
    AddElectionFlags();
    AddModelFlags();
    flags.Add(
        "duration",
        "simulated time; without it, until the election has stayed right after the last fault",
        "",
        [this](const std::string& text) {
            m_plan.until = ParseTime(text);
            if (m_plan.until == Nanos(0))
            {
                Refuse("the duration must be more than 0");
            }
        });
    flags.Add("out",
              "folder for events.csv, tree.dot and summary.json",
              "",
              [this](const std::string& text) { m_plan.out = text; });
    flags.AddSwitch("pcap", "also write the beacons to wan.pcap there", m_pcap);
}

void
ElectionLayer::AddElectionFlags()
{
    m_flags.AddAttribute("algorithm",
                         "guards, doubling, or printed for the guards with the paper's errors",
                         ALGORITHM,
                         [](const std::string& text) {
                             ElectionRule::Create(text, 1);
                             return text;
                         });
    m_flags.AddAttribute("follow",
                         "which of several neighbours a node follows: random, best or worst",
                         FOLLOW,
                         [](const std::string& text) {
                             ParseFollowChoice(text);
                             return text;
                         });
    m_flags.Add("start", "clean or corrupt", "clean", [this](const std::string& text) {
        const bool corrupt = Lower(text) == "corrupt";
        if (!corrupt && Lower(text) != "clean")
        {
            Refuse(Quote(text), " is neither clean nor corrupt");
        }
        if (m_flags.IsGiven("start"))
        {
            SetDefaultChecked(START_CORRUPT, BooleanValue(corrupt));
        }
    });
    m_flags.AddAttribute("maxNodes",
                         "the bound N that every node knows; 0 takes the number of nodes",
                         MAX_NODES,
                         [this](const std::string& text) {
                             ChooseMaxNodes(ParseCount(text, 0, ElectionRule::MAX_NODES),
                                            m_topology.GetGraph().GetVertices().size());
                             return text;
                         });
    m_flags.Add("faults",
                "fault schedule, a CSV file that names nodes by id",
                "",
                [this](const std::string& text) { m_plan.faults = FaultSchedule::Load(text); });
    m_flags.Add("values",
                "CSV file of time, node, value: the largest value leads",
                "",
                [this](const std::string& text) { m_plan.values = LoadValues(text); });
    m_flags.AddSwitch("dropCrashed",
                      "drop the ids that a perfect failure detector reports",
                      m_plan.dropCrashed);
}

void
ElectionLayer::AddModelFlags()
{
    m_flags.Add("daemon",
                "central, locally-central, distributed, synchronous or adversarial; without it, "
                "agents exchange packets",
                "",
                [this](const std::string& text) {
                    m_plan.daemon = ParseDaemon(text);
                    m_underDaemon = true;
                });
    m_flags.Add("maxMoves",
                "moves after which a daemon gives up",
                "",
                [this](const std::string& text) {
                    RequireDaemon(true);
                    m_plan.maxMoves = static_cast<uint64_t>(ParseNumber(text, 1, 1e18));
                });
    m_flags.Add("loss",
                "chance that a packet is lost, on each link",
                "0",
                [this](const std::string& text) {
                    m_loss = ParseShare(text);
                    if (m_loss > 0)
                    {
                        RequireDaemon(false);
                    }
                });
    AddFatesFlag(m_flags);
    m_flags.AddAttribute("period",
                         "most time between beacons; 0 derives it",
                         "ns3::ft::ElectionAgent::Period");
    m_flags.AddAttribute("hold",
                         "silence after which a neighbour is forgotten; 0 derives it",
                         "ns3::ft::ElectionAgent::HoldTime");
}

void
ElectionLayer::RequireDaemon(bool wanted) const
{
    if (m_underDaemon != wanted)
    {
        Refuse(wanted ? "needs --daemon" : "there are no packets under --daemon");
    }
}

Layer::Outcome
ElectionLayer::Run(const Preparation& prepare)
{
    if (prepare && m_underDaemon)
    {
        Refuse("there are no agents, and so no trace sources, under --daemon");
    }
    if (m_pcap)
    {
        At("--pcap", [&] { RequireDaemon(false); });
    }
    if (m_pcap && m_plan.out.empty())
    {
        Refuse("--pcap: needs --out, the folder for the files");
    }
    const Graph& graph = m_topology.GetGraph();
    const ElectionReport report =
        m_underDaemon ? RunUnderDaemon(graph) : RunOnNetwork(graph, prepare);
    return {Concat(report), report.GetExitStatus()};
}

Settings
ElectionLayer::CheckAndRecord(const AttributesInForce& inForce) const
{
    Choices choices;
    for (Choices::Choice choice : m_flags.GetChoices().all)
    {
        const std::string attribute = choice.attributes.empty() ? "" : choice.attributes[0];
        if (attribute == START_CORRUPT && choice.value != GetDefault(START_CORRUPT))
        {
            Refuse(m_flags.Describe("start"),
                   " and ",
                   choice.name,
                   '=',
                   choice.text,
                   " set the same thing; give one of them");
        }
        if (choice.name == "--start")
        {
            choice.text = GetDefault(START_CORRUPT) == "true" ? "corrupt" : "clean";
        }
        // A 0 that asks for a derived value is recorded as that value.
        choice.given =
            choice.given && (attribute.empty() || choice.value != ShowOriginalDefault(attribute));
        if (!m_underDaemon || choice.name != "--loss")
        {
            choices.all.push_back(std::move(choice));
        }
    }
    choices.Check(inForce);
    return choices.Record(inForce);
}

ElectionReport
ElectionLayer::RunUnderDaemon(const Graph& graph) const
{
    AttributesInForce inForce;
    for (const TypeId& type :
         {Experiment::GetTypeId(), Election::GetTypeId(), ElectionAgent::GetTypeId()})
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            inForce.unused[type.GetAttributeFullName(i)] = {"there are no packets under --daemon"};
        }
    }
    const auto take = [&](const char* attribute, const auto& parse) {
        inForce.unused.erase(attribute);
        inForce.values[attribute] = GetDefault(attribute);
        return At(attribute, [&] { return parse(inForce.values[attribute]); });
    };
    DaemonElection plan = m_plan;
    plan.algorithm = take(ALGORITHM, Lower);
    plan.follow = take(FOLLOW, ParseFollowChoice);
    plan.corrupt = take(START_CORRUPT, [](const std::string& text) { return text == "true"; });
    plan.value = take(VALUE, [](const std::string& text) { return ParseCount(text); });
    plan.maxNodes = take(MAX_NODES, [&](const std::string& text) {
        return ChooseMaxNodes(ParseCount(text), graph.GetVertices().size());
    });
    inForce.values[MAX_NODES] = std::to_string(plan.maxNodes);
    plan.notes = CheckAndRecord(inForce);
    return plan.Run(graph);
}

ElectionReport
ElectionLayer::RunOnNetwork(const Graph& graph, const Preparation& prepare) const
{
    const auto election = ElectionHelper().Install(graph, m_loss);
    const int64_t streams = election->AssignStreams(0);
    election->ExpectEnd(m_plan.until);
    election->Inject(m_plan.faults);
    for (const ValueChange& change : m_plan.values)
    {
        election->ChangeValue(change);
    }
    if (m_plan.dropCrashed)
    {
        InstallDetectors(*election, streams);
    }
    AttributesInForce inForce = election->GetAttributesInForce();
    for (const char* attribute : {"ns3::ft::FederatedNetwork::WanRate",
                                  "ns3::ft::FederatedNetwork::WanDelay",
                                  "ns3::ft::FederatedNetwork::FabricRate",
                                  "ns3::ft::FederatedNetwork::FabricDelay",
                                  "ns3::ft::FederatedNetwork::LeastWanDelay"})
    {
        inForce.values[attribute] = GetDefault(attribute);
    }
    DropByTopology(inForce, graph);
    inForce.unused["ns3::ft::Wan::Loss"] = {"beacons cross one link each; use --loss"};
    election->Note(CheckAndRecord(inForce));
    if (!m_plan.out.empty())
    {
        At("--out", [&] { election->WriteTo(m_plan.out, m_pcap); });
    }
    if (prepare)
    {
        prepare(*election);
    }
    return m_plan.until == NEVER ? election->Run() : election->Run(ToTime(m_plan.until));
}

} // namespace ns3::ft
