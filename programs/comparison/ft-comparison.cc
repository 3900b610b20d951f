// SPDX-License-Identifier: GPL-2.0-only

#include "ft-comparison.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-detector-names.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/string.h"

#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ranges>

namespace ns3::ft
{

namespace
{

/** A threshold to search along: the greater, the slower the detector and the rarer its mistakes. */
struct Knob
{
    const char* detector;
    const char* attribute;
    bool inPeriods; //!< a time, as a multiple of the period
    double floor;   //!< the search scales the distance from it
    double start;
    double step;
};

constexpr std::array KNOBS{Knob{"timeout", "Timeout", true, 1, 2.5, 2},
                           Knob{"chen", "Margin", true, 0, 2.5, 2},
                           Knob{"chen-sync", "Margin", true, 0, 2.5, 2},
                           Knob{"phi", "Threshold", false, 0, 8, 4},
                           Knob{"phi", "AcceptablePause", true, 0, 3, 2},
                           Knob{"cassandra", "Threshold", false, 0, 8, 2},
                           Knob{"swim", "SuspicionMultiplier", false, 0, 4, 2}};

const Knob*
FindKnob(const std::string& detector, const std::string& attribute)
{
    const auto found = std::ranges::find_if(KNOBS, [&](const Knob& knob) {
        return Lower(detector) == knob.detector &&
               (attribute.empty() || attribute == knob.attribute);
    });
    return found != KNOBS.end() ? &*found : nullptr;
}

std::vector<std::string>
Split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    boost::split(parts, text, [=](char c) { return c == separator; });
    return parts;
}

} // namespace

/** The settings of one entrant that have been tried. */
class Comparison::Sweep
{
  public:
    /** The bytes in a second that a rival may send, and the periods found to send them. */
    struct Budget
    {
        double byteRate = 0; //!< 0 for no budget
        std::optional<Nanos> heartbeatPeriod;
    };

    Sweep(const Comparison& study, const Entrant& entrant, TrialRunner& runner, Budget& budget)
        : m_study(study),
          m_entrant(entrant),
          m_runner(runner),
          m_budget(budget),
          m_base{entrant.name}
    {
    }

    std::vector<SweepPoint> Run()
    {
        const Ptr<RivalDetector> rival = m_base.MakeRival();
        m_replayed = PeekPointer(DynamicCast<HeartbeatRival>(rival)) != nullptr;
        m_budgeted = rival && m_budget.byteRate > 0 && m_entrant.attribute != "Period";
        if (m_budgeted && m_replayed)
        {
            m_base.attributes["Period"] = FormatTimeExactly(GetHeartbeatPeriod());
        }
        for (const std::string& value : m_entrant.values)
        {
            Try(m_entrant.attribute, value, m_tried.size());
        }
        if (m_tried.empty())
        {
            const Knob* knob = FindKnob(m_entrant.name, m_entrant.attribute);
            knob != nullptr ? Search(*knob) : static_cast<void>(Try("", "", 0));
        }

        const auto rank = [](const auto& tried) {
            const SweepPoint& point = tried.second.second;
            return std::tuple(point.GetMistakes() + point.GetSelfHalts(),
                              point.GetUndetected(),
                              point.GetDetectionTime().estimate.value_or(INFINITY));
        };
        auto& [contender, best] =
            std::ranges::min_element(m_tried, [&](const auto& x, const auto& y) {
                return rank(x) < rank(y);
            })->second;
        best.best = true;
        for (uint32_t seed = 0; !m_study.m_noConsensus && seed < m_study.m_seeds; ++seed)
        {
            best.trials[seed].consensus = m_runner.TimeConsensus(contender, seed);
        }
        return m_tried | std::views::values | std::views::values | std::ranges::to<std::vector>();
    }

  private:
    static Nanos Round(Nanos period)
    {
        return std::clamp<Nanos>(std::chrono::round<std::chrono::microseconds>(period),
                                 std::chrono::milliseconds(1),
                                 std::chrono::hours(24 * 30));
    }

    /**
     * Heartbeats cost in inverse proportion to their period. One round tells it roughly, since
     * hosts crash during the round, and a run at that period corrects it.
     */
    Nanos GetHeartbeatPeriod()
    {
        if (!m_budget.heartbeatPeriod)
        {
            Nanos period = Round(ToNanos(m_study.m_scenario.GetDuration()));
            for (int runs = 0; runs < 2; ++runs)
            {
                const Trial trial =
                    m_runner.Run({"timeout", {{"Period", FormatTimeExactly(period)}}}, 0);
                period = Round(Scale(period, trial.GetByteRate() / m_budget.byteRate));
            }
            m_budget.heartbeatPeriod = period;
        }
        return m_budget.heartbeatPeriod.value_or(Nanos());
    }

    /** Gossip costs what the faults and the mistakes make it, so each setting finds its period. */
    Trial FitBudget(Contender& contender)
    {
        constexpr int MOST_RUNS = 4;
        constexpr double TOLERANCE = 0.04;
        Trial trial = m_runner.Run(contender, 0);
        for (int runs = 1; runs < MOST_RUNS; ++runs)
        {
            const double excess = trial.GetByteRate() / m_budget.byteRate;
            if (std::abs(excess - 1) < TOLERANCE)
            {
                break;
            }
            contender.attributes["Period"] = FormatTimeExactly(
                Round(Scale(contender.MakeRival()->GetPeriod(), std::clamp(excess, 0.1, 10.0))));
            trial = m_runner.Run(contender, 0);
        }
        if (contender.attributes.contains("Period"))
        {
            m_base.attributes["Period"] = contender.attributes["Period"];
        }
        return trial;
    }

    /** True if the setting made no mistake. */
    bool Try(const std::string& attribute, const std::string& value, double order)
    {
        Contender contender = m_base;
        SweepPoint point{m_entrant.name, attribute.empty() ? "" : attribute + "=" + value};
        if (!attribute.empty())
        {
            contender.attributes[attribute] = value;
        }
        if (m_budgeted && !m_replayed)
        {
            point.trials.push_back(FitBudget(contender));
        }
        while (point.trials.size() < m_study.m_seeds)
        {
            point.trials.push_back(m_runner.Run(contender, point.trials.size()));
        }
        const Ptr<RivalDetector> rival = contender.MakeRival();
        point.period = rival ? rival->GetPeriod() : Nanos(0);
        m_tried[order] = {contender, point};
        return point.GetMistakes() == 0;
    }

    /** Steps until mistakes begin or end, then narrows the gap; less finely if each try is a run.
     */
    void Search(const Knob& knob)
    {
        const int steps = m_replayed ? 10 : 5;
        const int halvings = m_replayed ? 6 : 1;
        const double unit =
            knob.inPeriods ? ToTime(m_base.MakeRival()->GetPeriod()).GetSeconds() : 1;
        const auto isClean = [&](double x) {
            return Try(
                knob.attribute,
                Concat(std::setprecision(5), (knob.floor + x) * unit, knob.inPeriods ? "s" : ""),
                x);
        };
        const bool startsClean = isClean(knob.start);
        const double step = startsClean ? 1 / knob.step : knob.step;
        double near = knob.start;
        for (int taken = 1; isClean(near * step) == startsClean; ++taken)
        {
            if (taken == steps)
            {
                return;
            }
            near *= step;
        }
        double clean = startsClean ? near : near * step;
        double mistaken = startsClean ? near * step : near;
        if (m_replayed && startsClean)
        {
            // Two more points, to show how the mistakes grow.
            isClean(mistaken * step);
            isClean(mistaken * step * step);
        }
        for (int i = 0; i < halvings; ++i)
        {
            const double middle = std::sqrt(clean * mistaken);
            (isClean(middle) ? clean : mistaken) = middle;
        }
    }

    const Comparison& m_study;
    const Entrant& m_entrant;
    TrialRunner& m_runner;
    Budget& m_budget;
    Contender m_base;
    bool m_replayed = false;
    bool m_budgeted = false;
    std::map<double, std::pair<Contender, SweepPoint>> m_tried; //!< in the order of the table
};

Comparison::Comparison(Flags& flags)
    : m_flags(flags),
      m_scenario(flags)
{
    flags.Add("detectors",
              "a list of detectors, each NAME, NAME@Attribute or NAME@Attribute=VALUE/VALUE/...",
              "hierarchical,timeout,chen,chen-sync,phi,phi@AcceptablePause,cassandra,swim",
              [this](const std::string& text) {
                  for (const std::string& item : Split(text, ','))
                  {
                      m_entrants.push_back(ParseEntrant(item));
                  }
              });
    flags.Add("seeds",
              "runs of each setting, from --RngRun on",
              "3",
              [this](const std::string& text) { m_seeds = ParseCount(text, 1, 1000); });
    flags.Add("crashes",
              "random hosts that crash in each run; 4 unless there is --faults or --mttf",
              "",
              [this](const std::string& text) { m_crashes = ParseCount(text); });
    flags.AddSwitch("equalBytes",
                    "set each rival's period so that it sends what the hierarchical detector does",
                    m_equalBytes);
    flags.AddAttribute("broadcast",
                       "heartbeat rivals send one datagram to each domain",
                       "ns3::ft::HeartbeatRival::Broadcast");
    flags.AddSwitch("noConsensus", "do not time consensus on top of each detector", m_noConsensus);
}

Comparison::Entrant
Comparison::ParseEntrant(const std::string& text)
{
    const std::size_t at = text.find('@');
    const std::size_t equals = text.find('=', at);
    Entrant entrant{text.substr(0, at)};
    FederationHelper trial;
    trial.SetDetectorType(entrant.name);
    if (FindDetector(entrant.name) == NoDetector::GetTypeId())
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
    else if (at != std::string::npos && FindKnob(entrant.name, entrant.attribute) == nullptr)
    {
        Refuse(Quote(text), " needs values to sweep, as in swim@IndirectProbes=1/3/5");
    }
    for (const std::string& value : entrant.values)
    {
        trial.SetDetector(entrant.attribute, StringValue(value));
    }
    return entrant;
}

Settings
Comparison::Settle(TrialRunner& runner) const
{
    std::vector<Entrant> entrants = m_entrants;
    entrants.resize(entrants.size() + (m_equalBytes ? 1 : 0), {"hierarchical"});
    AttributesInForce all;
    bool budgeted = false;
    for (const auto& [name, attribute, values] : entrants)
    {
        Simulator::Destroy();
        const Ptr<Federation> federation =
            runner.Build({name, values.empty() ? Settings() : Settings{{attribute, values[0]}}}, 0);
        if (!m_noConsensus)
        {
            ConsensusHelper().Install(federation);
        }
        AttributesInForce inForce = federation->GetAttributesInForce();
        const Knob* knob = FindKnob(name, attribute);
        if (const std::string swept = knob != nullptr ? knob->attribute : attribute; !swept.empty())
        {
            const std::string fullName = ResolveAttribute(
                federation->GetDetector(0)->GetInstanceTypeId().GetName() + "::" + swept);
            if (const auto idle = inForce.unused.find(fullName); idle != inForce.unused.end())
            {
                Refuse("--detectors: ",
                       name,
                       '@',
                       swept,
                       " would have no effect: ",
                       idle->second.reason);
            }
            inForce.Drop(fullName,
                         {Concat("ft-compare sweeps it; write ",
                                 name,
                                 '@',
                                 swept,
                                 "=VALUE in --detectors")});
        }
        if (m_equalBytes && attribute != "Period" &&
            DynamicCast<RivalDetector>(federation->GetDetector(0)))
        {
            budgeted = true;
            inForce.Drop("ns3::ft::RivalDetector::Period", {"--equalBytes sets the period"});
        }
        all.Merge(inForce);
    }
    if (m_equalBytes && !budgeted)
    {
        Refuse("--equalBytes would have no effect: there is no rival whose period it could set");
    }
    const Choices choices = m_flags.GetChoices();
    choices.Check(all);
    Simulator::Destroy();
    return choices.Record(all);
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
        At("--out", [&] { folder.emplace(path, ResultFolder::Names{"compare.csv"}); });
    }

    const bool hasFaults = m_flags.IsGiven("faults") || CreateObject<Churn>()->IsEnabled();
    TrialRunner runner(m_scenario, m_crashes.value_or(hasFaults ? 0 : 4), result);
    result.settings = Settle(runner);
    try
    {
        Sweep::Budget budget;
        if (m_equalBytes)
        {
            // The rivals are fitted on this seed, and so with the same hosts down.
            budget.byteRate = runner.Run({"hierarchical"}, 0).GetByteRate();
        }
        for (const Entrant& entrant : m_entrants)
        {
            Attendant::SetStage(
                Concat("detector ", &entrant - m_entrants.data() + 1, " of ", m_entrants.size()));
            const std::vector<SweepPoint> points = Sweep(*this, entrant, runner, budget).Run();
            result.points.insert(result.points.end(), points.begin(), points.end());
        }
    }
    catch (const Interrupted&)
    {
        // The detectors whose sweeps have ended are kept.
        result.complete = false;
    }
    result.scenario += Concat(", ", CountOf(m_seeds, "seed", "seeds"), " from run ", result.run);

    if (folder)
    {
        result.WriteCsv(folder->GetStagingPath() + "/compare.csv");
        folder->Commit(result.ToJson());
    }
    return result;
}

} // namespace ns3::ft
