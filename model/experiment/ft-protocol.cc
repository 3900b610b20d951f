// SPDX-License-Identifier: GPL-2.0-only

#include "ft-protocol.h"

#include "ns3/ft-disk.h"
#include "ns3/ft-outside-process.h"
#include "ns3/ft-protocol-monitor.h"
#include "ns3/ft-text.h"
#include "ns3/ipv4.h"
#include "ns3/pointer.h"
#include "ns3/queue.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace ns3::ft
{

namespace
{

/** Far past the streams of any federation, so that neither the detector nor a fault moves them. */
constexpr int64_t FIRST_STREAM = int64_t{1} << 41;

/** Such names also head columns, and are keys of summary.json. */
void
CheckName(const char* kind, const std::string& name, const char* joints)
{
    const auto isLetter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
    const auto fits = [&](unsigned char c) {
        return isLetter(c) || std::isdigit(c) != 0 || std::string_view(joints).contains(c);
    };
    if (name.empty() || !isLetter(name[0]) || !std::ranges::all_of(name, fits))
    {
        Refuse("the name of the ",
               kind,
               ' ',
               Quote(name),
               " must be a letter, and then letters, digits or any of ",
               Quote(joints));
    }
}

template <typename Watchers>
void
CheckNew(const char* kind, const std::string& name, const Watchers& known)
{
    if (name.empty() ||
        std::ranges::any_of(known, [&](const auto& one) { return one.name == name; }))
    {
        Refuse("each ", kind, " needs a name of its own, and ", Quote(name), " is empty or taken");
    }
}

/**
 * A real socket makes its sender wait where ns-3's device would drop all past its 100th packet, and
 * with them most of a broadcast. A size that the user has chosen stays.
 */
void
LengthenQueues(const Node& host)
{
    const auto ip = host.GetObject<Ipv4>();
    for (uint32_t i = 0; ip && i < ip->GetNInterfaces(); ++i)
    {
        PointerValue found;
        ip->GetNetDevice(i)->GetAttributeFailSafe("TxQueue", found);
        if (const auto queue = found.Get<QueueBase>();
            queue && Concat(queue->GetMaxSize()) == "100p")
        {
            queue->SetMaxSize(QueueSize("1000000p"));
        }
    }
}

} // namespace

Protocol::Protocol(std::string name, std::function<std::unique_ptr<Process>()> create)
    : m_name(std::move(name)),
      m_create(std::move(create))
{
}

void
Protocol::AddFlag(const std::string& name, const std::string& help, Nanos& time)
{
    AddFlag({name, help, FormatTimeExactly(time)},
            [&time](const std::string& text) { time = ParseTime(text); });
}

void
Protocol::AddFlag(const std::string& name, const std::string& help, double& number)
{
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), &digits.back(), number);
    AddFlag({name, help, digits.data()},
            [&number, initial = std::string(digits.data())](const std::string& text) {
                number = text == initial      ? number
                         : text.back() == '%' ? ParseShare(text)
                                              : ParseNumber(text);
            });
}

void
Protocol::AddFlag(const std::string& name, const std::string& help, uint32_t& count)
{
    AddFlag({name, help, std::to_string(count)},
            [&count](const std::string& text) { count = ParseCount(text); });
}

void
Protocol::AddFlag(const std::string& name, const std::string& help, bool& isOn)
{
    AddFlag({name, help, isOn ? "true" : "false"},
            [&isOn](const std::string& text) { isOn = ParseSwitch(text); });
}

void
Protocol::AddFlag(const std::string& name, const std::string& help, std::string& text)
{
    AddFlag({name, help, text}, [&text](const std::string& given) { text = given; });
}

void
Protocol::AddFlag(const Flags::Description& flag, Flags::Handler handler)
{
    CheckName("flag", flag.name, "_-");
    m_flags.emplace_back(flag, std::move(handler));
}

void
Protocol::SetDetector(const std::string& name)
{
    m_detector = name;
}

void
Protocol::AddInvariant(const std::string& name, Check check, Events events)
{
    CheckNew("invariant", name, m_invariants);
    m_invariants.push_back({name, std::move(check), events});
}

void
Protocol::AddAssumption(const std::string& text, const std::vector<std::string>& brokenBy)
{
    At("the assumption " + Quote(text), [&] {
        if (text.empty() || brokenBy.empty())
        {
            Refuse("give a text, and at least one action that breaks it");
        }
        for (const std::string& name : brokenBy)
        {
            if (m_assumptions.emplace_back(text, ParseAction(name)).second >= Action::HALVES)
            {
                Refuse(name, " is a recipe; name the actions that it stands for, such as cut");
            }
        }
    });
}

void
Protocol::AddMetric(const std::string& name, Measure measure, Events events)
{
    CheckName("metric", name, "_- ");
    CheckNew("metric", name, m_metrics);
    m_metrics.push_back({name, std::move(measure), events});
}

void
Protocol::AddChecker(std::function<std::shared_ptr<Checker>()> create)
{
    m_checkers.push_back(std::move(create));
}

void
Protocol::Install(Experiment& experiment) const
{
    std::vector<Ptr<ProcessApplication>> applications;
    for (const HostId id : experiment.GetDetector(0)->GetScope())
    {
        const Ptr<Host> host = experiment.GetHost(id);
        Disk::Of(*host);
        LengthenQueues(*host->GetObject<Node>());
        applications.push_back(CreateObject<ProcessApplication>());
        applications.back()->Configure(m_create, experiment.GetDetector(id), FIRST_STREAM + id);
        host->GetObject<Node>()->AddApplication(applications.back());
    }
    experiment.NoteAttributes(*applications[0]);
    experiment.NoteAttributes(Disk::Of(*experiment.GetHost(0)));
    experiment.AddChecker(std::make_shared<ProtocolMonitor>(*this, experiment, applications));
    for (const auto& create : m_checkers)
    {
        experiment.AddChecker(create());
    }
}

ProtocolLayer::ProtocolLayer(Protocol protocol, Flags& flags)
    : m_protocol(std::move(protocol))
{
    if (!m_protocol.m_create || !flags.Peek("node").empty())
    {
        m_protocol.m_flags.clear();
        AddNodeFlags(flags);
    }
    for (const auto& [flag, handler] : m_protocol.m_flags)
    {
        flags.Add(flag.name, flag.help, flag.text, handler);
    }
    flags.Prefer("detector", m_protocol.m_detector);
    // The perfect mode would miss the crash of a domain's last host, and so fail the user's run.
    if (m_protocol.m_detector == "hierarchical" && flags.Peek("detector").empty())
    {
        flags.Prefer("partitionable", "true");
    }
    flags.Prefer("lan", "switch");
    m_below = Create("federation", flags);
    flags.AddAttribute("diskWrite",
                       "time that a write to a host's disk takes",
                       "ns3::ft::Disk::WriteTime");
    flags.AddAttribute("diskSync", "time that a sync of the disk takes", "ns3::ft::Disk::SyncTime");
    flags.AddAttribute("messagesFrom",
                       "time from which messages.csv and the report's diagram show the messages",
                       "ns3::ft::ProcessApplication::RecordFrom");
}

void
ProtocolLayer::AddNodeFlags(Flags& flags)
{
    const auto setup = std::make_shared<OutsideProcess::Setup>();
    flags.Add("node",
              "command that runs an outside program on each host",
              "",
              [this, setup](const std::string& text) {
                  setup->command = text;
                  m_protocol.m_name = text;
                  m_protocol.m_create = [setup] {
                      return std::make_unique<OutsideProcess>(*setup);
                  };
              });
    flags.Add("nodeTimeout",
              "real time in which that program must end a step",
              FormatTimeExactly(setup->patience),
              [setup](const std::string& text) {
                  setup->patience = ParseTime(text);
                  if (setup->patience == Nanos(0))
                  {
                      Refuse("the time must be more than 0");
                  }
              });
    flags.Add("nodeStderr",
              "show all that it prints to standard error",
              "false",
              [setup](const std::string& text) { setup->echoesErrors = ParseSwitch(text); });
}

Protocol&
ProtocolLayer::GetProtocol()
{
    return m_protocol;
}

Layer::Outcome
ProtocolLayer::Run(const Preparation& prepare)
{
    if (!m_protocol.m_create)
    {
        Refuse("name a protocol, such as --protocol=ping-pong, or an outside program with "
               "--node=COMMAND");
    }
    return m_below->Run([&](Experiment& experiment) {
        m_protocol.Install(experiment);
        if (prepare)
        {
            prepare(experiment);
        }
    });
}

} // namespace ns3::ft
