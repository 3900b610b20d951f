// SPDX-License-Identifier: GPL-2.0-only

#include "ft-comparison.h"

#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-detector-names.h"
#include "ns3/ft-error.h"
#include "ns3/ft-federation-module.h"
#include "ns3/ft-text.h"

#include <boost/algorithm/string/split.hpp>

#include <algorithm>

namespace ns3::ft
{

namespace
{

std::vector<std::string>
Split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    boost::split(parts, text, [=](char c) { return c == separator; });
    return parts;
}

Nanos
ParsePositiveTime(const std::string& text)
{
    const Nanos time = ParseTime(text);
    if (time == Nanos(0))
    {
        Refuse("it must be more than 0");
    }
    return time;
}

/** The entrant with one of its listed values, if it has any. */
Contender
GetExample(const Entrant& entrant, std::size_t value = 0)
{
    Contender contender = entrant.contender;
    if (value < entrant.values.size())
    {
        contender.attributes[entrant.attribute] = entrant.values[value];
    }
    return contender;
}

} // namespace

Comparison::Comparison(Flags& flags)
    : m_flags(flags),
      m_scenario(flags)
{
    flags.Add("detectors",
              "a list of detectors, each NAME, NAME@Attribute or NAME@Attribute=VALUE/VALUE/...",
              "hierarchical,timeout,chen,chen-sync,phi,cassandra,swim",
              [this](const std::string& text) {
                  for (const std::string& item : Split(text, ','))
                  {
                      m_entrants.push_back(ParseEntrant(item));
                  }
              });
    flags.Add(
        "seeds",
        "measured runs of a setting, from --RngRun on; with no --crashes enough for 200, else 3",
        "",
        [this](const std::string& text) {
            m_method.seeds = ParseCount(text, 1, FIRST_TUNING_SEED);
        });
    flags.Add(
        "tuningSeeds",
        "other runs, on which each detector is tuned; as many, but at most 2",
        "",
        [this](const std::string& text) { m_method.tuningSeeds = ParseCount(text, 1, 1000); });
    flags.Add("crashes",
              "random hosts that crash in each run; up to 40 unless there is --faults or --mttf",
              "",
              [this](const std::string& text) { m_faults.crashes = ParseCount(text); });
    flags.Add(
        "outage",
        "after which those restart; a quarter of the duration, or never if --crashes is given",
        "",
        [this](const std::string& text) { m_faults.outage = ParsePositiveTime(text); });
    flags.Add("pauses", "pauses of random hosts in each run", "0", [this](const std::string& text) {
        m_faults.pauses = ParseCount(text, 0, 1'000'000);
    });
    flags.Add("longestPause",
              "their lengths are uniform up to this; 200ms",
              "",
              [this](const std::string& text) { m_faults.longestPause = ParsePositiveTime(text); });
    flags.AddSwitch("equalBytes",
                    "set each rival's period so that at rest it sends what hierarchical does",
                    m_method.equalBytes);
    flags.AddAttribute("broadcast",
                       "heartbeat rivals send one datagram to each domain",
                       "ns3::ft::HeartbeatRival::Broadcast");
    flags.AddSwitch("noConsensus", "do not time consensus on top of each detector", m_noConsensus);
    flags.Add("jobs", "runs at a time; one for each core", "", [this](const std::string& text) {
        m_jobs = ParseCount(text, 1, 4096);
    });
}

Entrant
Comparison::ParseEntrant(const std::string& text)
{
    const std::size_t at = text.find('@');
    const std::size_t equals = text.find('=', at);
    Entrant entrant{{text.substr(0, at)}};
    FederationHelper trial;
    entrant.contender.Configure(trial);
    if (FindDetector(entrant.contender.type) == NoDetector::GetTypeId())
    {
        Refuse(Quote(text), " detects nothing, so there is nothing to compare");
    }
    if (at != std::string::npos)
    {
        entrant.attribute = text.substr(at + 1, equals - at - 1);
    }
    if (equals != std::string::npos)
    {
        entrant.values = Split(text.substr(equals + 1), '/');
    }
    else if (at != std::string::npos &&
             (entrant.attribute.empty() || entrant.ListKnobs(entrant.contender).empty()))
    {
        Refuse(Quote(text), " needs values to sweep, as in swim@IndirectProbes=1/3/5");
    }
    for (std::size_t value = 0; value < entrant.values.size(); ++value)
    {
        GetExample(entrant, value).Configure(trial);
    }
    return entrant;
}

Ptr<Federation>
Comparison::Build(const Contender& contender) const
{
    Simulator::Destroy();
    Scenario scenario = m_scenario;
    contender.Configure(scenario.GetHelper());
    return scenario.Build();
}

void
Comparison::PrepareEntrants()
{
    const Choices choices = m_flags.GetChoices();
    for (Entrant& entrant : m_entrants)
    {
        Contender& contender = entrant.contender;
        const auto isGiven = [&](const std::string& attribute) {
            return std::ranges::any_of(choices.all, [&](const Choices::Choice& choice) {
                return choice.given &&
                       std::ranges::contains(choice.attributes, contender.Resolve(attribute));
            });
        };
        const Ptr<RivalDetector> rival = GetExample(entrant).MakeRival();
        const std::vector<Knob> knobs = contender.ListKnobs();
        // A rival's threshold is always searched, since --timeout serves the hierarchical one too.
        for (std::size_t i = rival ? 1 : 0; i < knobs.size(); ++i)
        {
            if (isGiven(knobs[i].attribute))
            {
                entrant.held.insert(knobs[i].attribute);
            }
        }
        // The gateways' pool only notices a silent domain, which the perfect detector does not.
        if (m_method.equalBytes && rival && rival->HasPools() && !isGiven("WanPeriod") &&
            CreateObject<FederationModule>()->GetClass() == DetectorClass::PERFECT)
        {
            contender.attributes["WanPeriod"] = "1d";
        }
    }
}

Settings
Comparison::Settle() const
{
    std::vector<Entrant> entrants = m_entrants;
    entrants.resize(entrants.size() + (m_method.equalBytes ? 1 : 0), {{"hierarchical"}});
    AttributesInForce all;
    std::set<std::string> chosenHere;
    bool budgeted = false;
    for (const Entrant& entrant : entrants)
    {
        const Contender contender = GetExample(entrant);
        const std::string& name = contender.type;
        const Ptr<Federation> federation = Build(contender);
        if (!m_noConsensus)
        {
            ConsensusHelper().Install(federation);
        }
        AttributesInForce inForce = federation->GetAttributesInForce();
        const std::vector<Knob> knobs = entrant.ListKnobs(contender);
        if (const std::string swept = knobs.empty() ? entrant.attribute : knobs[0].attribute;
            !swept.empty())
        {
            const std::string fullName = contender.Resolve(swept);
            if (const auto idle = inForce.unused.find(fullName); idle != inForce.unused.end())
            {
                Refuse("--detectors: ",
                       Concat(name, '@', swept),
                       " would have no effect: ",
                       idle->second.reason);
            }
            inForce.Drop(fullName,
                         {Concat("ft-compare sweeps it; write ",
                                 Concat(name, '@', swept),
                                 "=VALUE in --detectors")});
        }
        for (const Knob& knob : knobs)
        {
            chosenHere.insert(contender.Resolve(knob.attribute));
        }
        for (const auto& [attribute, value] : entrant.contender.attributes)
        {
            chosenHere.insert(contender.Resolve(attribute));
        }
        if (m_method.equalBytes && entrant.attribute != "Period" && contender.MakeRival())
        {
            budgeted = true;
            inForce.Drop("ns3::ft::RivalDetector::Period", {"--equalBytes sets the period"});
        }
        all.Merge(inForce);
    }
    if (m_method.equalBytes && !budgeted)
    {
        Refuse("--equalBytes would have no effect: there is no rival whose period it could set");
    }
    const Choices choices = m_flags.GetChoices();
    choices.Check(all);
    // Given back to the program, these would be held and not tuned.
    for (const std::string& attribute : chosenHere)
    {
        all.values.erase(attribute);
    }
    return choices.Record(all);
}

void
Comparison::Size(const Roster& roster)
{
    constexpr uint32_t FEW_SEEDS = 3;
    constexpr uint32_t MOST_CRASHES = 40;
    m_method.duration = ToNanos(m_scenario.GetDuration());
    uint32_t seeds = FEW_SEEDS;
    if (!m_flags.IsGiven("crashes") && !m_flags.IsGiven("faults") &&
        !CreateObject<Churn>()->IsEnabled())
    {
        // With this outage, under a third of the hosts are down at a time.
        const uint32_t mortals = RandomFaults::ListMortals(roster).size();
        m_faults.crashes = std::clamp(mortals * 5 / 6, 1U, MOST_CRASHES);
        m_faults.outage = m_faults.outage.value_or(m_method.duration / 4);
        seeds = (ComparisonResult::ENOUGH_CRASHES + m_faults.crashes - 1) / m_faults.crashes;
    }
    if (m_faults.outage && m_faults.crashes == 0)
    {
        Refuse(m_flags.Describe("outage"), " would have no effect: there are no --crashes");
    }
    if (!m_flags.IsGiven("longestPause"))
    {
        m_faults.longestPause = std::chrono::milliseconds(200);
    }
    else if (!m_flags.IsGiven("pauses") || m_faults.pauses == 0)
    {
        Refuse(m_flags.Describe("longestPause"), " would have no effect: it needs --pauses too");
    }
    if (!m_flags.IsGiven("seeds"))
    {
        m_method.seeds = seeds;
    }
    if (!m_flags.IsGiven("tuningSeeds"))
    {
        m_method.tuningSeeds = std::min(m_method.seeds, 2U);
    }
    else if (std::ranges::all_of(m_entrants, [](const Entrant& entrant) {
                 return entrant.ListKnobs(entrant.contender).empty();
             }))
    {
        Refuse(m_flags.Describe("tuningSeeds"), " would have no effect: no detector is tuned");
    }
    m_method.consensusSeeds = m_noConsensus ? 0 : std::min(m_method.seeds, FEW_SEEDS);
}

ComparisonResult
Comparison::Run()
{
    ComparisonResult result;
    result.duration = ToNanos(m_scenario.GetDuration());
    result.settings = m_flags.GetSettings();
    if (result.settings["--detector"] != "hierarchical")
    {
        Refuse(m_flags.Describe("detector"), ": this program takes a list, as --detectors=");
    }
    if (const std::string pcap = Lower(result.settings["--pcap"]); pcap == "true" || pcap == "1")
    {
        Refuse("--pcap: this program makes many runs; capture one with ft-federation");
    }
    std::optional<ResultFolder> folder;
    if (const std::string path = m_scenario.TakeOutFolder(); !path.empty())
    {
        At("--out",
           [&] { folder.emplace(path, ResultFolder::Names{"compare.csv", "tuning.csv"}); });
    }

    PrepareEntrants();
    result.settings = Settle();
    const Ptr<Federation> federation = Build(GetExample(m_entrants[0]));
    const Roster roster = federation->GetRoster();
    Size(roster);
    federation->Inject(
        m_faults.Draw(roster, result.duration, *CreateObject<UniformRandomVariable>()));
    const Report outline = federation->GetReport();
    Simulator::Destroy();
    result.inputs = outline.inputs;
    result.scenario = Concat(outline.topology,
                             ": ",
                             CountOf(outline.GetHostCount(), "host", "hosts"),
                             ", ",
                             FormatTime(result.duration),
                             " simulated, ",
                             CountOf(m_method.seeds, "seed", "seeds"),
                             " from run ",
                             result.run);

    TrialRunner runner(m_scenario, m_faults, roster, m_jobs);
    TuneAndMeasure(m_entrants, m_method, runner, result);
    result.firstTuningRun = result.run + FIRST_TUNING_SEED;
    if (folder)
    {
        result.WriteTables(folder->GetStagingPath());
        folder->Commit(result.ToJson());
    }
    return result;
}

} // namespace ns3::ft
