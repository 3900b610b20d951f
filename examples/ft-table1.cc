// SPDX-License-Identifier: GPL-2.0-only

// Table 1 of the failure-detection paper from simulated packets, and the algorithms for a perfect
// detector in the same setting.

#include "ns3/boolean.h"
#include "ns3/ft-csv-file.h"
#include "ns3/ft-error.h"
#include "ns3/ft-program.h"
#include "ns3/ft-slow-coordinator.h"
#include "ns3/ft-text.h"
#include "ns3/uinteger.h"

#include <boost/algorithm/string/split.hpp>

#include <cmath>
#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::ft;
using namespace std::chrono_literals;

namespace
{

using Mistakes = SlowCoordinator::Mistakes;

constexpr const char* RECONSTRUCTION = R"(
This is a reconstruction, since the paper leaves its model open. Its footnote 3 says: "Consensus
time was measured as the time required for two processes to decide." The column "simulated" is NOT
that time: it runs until the last of the three has decided, which is the second after the
coordinator of the deciding round. The column "footnote 3" runs until any two have. In both, a
process that has acked waits for the decision, an abort or a suspicion, and the mistaken detector
(T_M = 1 ms, T_MR = 50 ms) has p2 and p3 suspect p1 just as they propose.

The readings against the paper's values, to the nearest ms:
)";

/** The paper's Table 1 in ms, by the delay: with a perfect detector, and with a mistaken one. */
const std::map<Nanos, int> PAPER_PERFECT = {{1ms, 4}, {5ms, 20}, {10ms, 40}};
const std::map<Nanos, int> PAPER_MISTAKEN = {{1ms, 4}, {5ms, 8}, {10ms, 13}};

/** The mean times in ms to the second and to the last decision; not numbers if no run decided. */
struct Times
{
    double second;
    double last;
};

/** A row of the comparison. The paper's own rows have its values, by the delay in ms. */
struct Variant
{
    std::string algorithm;
    std::string detector;
    SlowCoordinator setting;
    std::map<Nanos, int> paper{};
};

std::vector<Variant>
ListVariants()
{
    const ConsensusHelper waiting;
    ConsensusHelper published;
    published.SetAlgorithm("Waits", BooleanValue(false));
    ConsensusHelper fast("quorum");
    fast.SetAlgorithm("CrashesBorne", UintegerValue(1));
    const auto adaptive = [](ConsensusHelper helper) {
        constexpr uint32_t WARM_UP = 5;
        helper.Set("Adaptive", BooleanValue(true));
        return SlowCoordinator{helper, Mistakes::NONE, WARM_UP};
    };
    return {{"waiting", "perfect", {waiting}, PAPER_PERFECT},
            {"waiting", "mistaken", {waiting, Mistakes::OF_COORDINATOR}, PAPER_MISTAKEN},
            {"waiting", "random phase", {waiting, Mistakes::RANDOM_PHASE}},
            {"as published", "perfect", {published}},
            {"as published", "mistaken", {published, Mistakes::OF_COORDINATOR}},
            {"as published", "random phase", {published, Mistakes::RANDOM_PHASE}},
            {"waiting adaptive", "perfect", adaptive(waiting)},
            {"rotating", "perfect", {ConsensusHelper("rotating")}},
            {"quorum t=2", "perfect", {ConsensusHelper("quorum")}},
            {"quorum t=1", "perfect", {fast}},
            {"quorum t=1 adaptive", "perfect", adaptive(fast)}};
}

double
InMilliseconds(Nanos time)
{
    return std::chrono::duration<double, std::milli>(time).count();
}

std::string
Show(double milliseconds, int decimals)
{
    return std::isnan(milliseconds) ? ""
                                    : Concat(std::fixed, std::setprecision(decimals), milliseconds);
}

/** Runs the cells, and gathers what is printed and written. */
class Study
{
  public:
    Study(const std::string& folder, uint32_t trials)
        : m_trials(trials)
    {
        if (!folder.empty())
        {
            At("--out", [&] {
                m_folder.emplace(folder,
                                 ResultFolder::Names{"events.csv", "table1.csv", "variants.csv"});
            });
            m_log.emplace().Open(m_folder->GetStagingPath() + "/events.csv");
            m_tableFile.emplace(
                m_folder->GetStagingPath() + "/table1.csv",
                "detector,coordinator_delay_ms,consensus_ms,second_decision_ms,paper_ms");
            m_variantsFile.emplace(
                m_folder->GetStagingPath() + "/variants.csv",
                "algorithm,detector,coordinator_delay_ms,second_decision_ms,last_decision_ms");
        }
        PrintRow(m_table, "Table 1: detector", {"d (ms)", "paper", "simulated", "footnote 3"});
    }

    void AddRow(const Variant& variant, const std::vector<Nanos>& delays)
    {
        m_comparison << std::left << std::setw(21) << variant.algorithm << std::setw(13)
                     << variant.detector << std::right;
        for (const Nanos delay : delays)
        {
            const auto [second, last] = Measure(variant, delay);
            m_measured[{variant.algorithm, variant.detector, delay}] = {second, last};
            const std::string d = Concat(InMilliseconds(delay));
            m_comparison << std::setw(17) << ' ' + Show(second, 2) + " / " + Show(last, 2);
            if (m_variantsFile)
            {
                m_variantsFile->WriteRow(variant.algorithm,
                                         variant.detector,
                                         d,
                                         Show(second, 4),
                                         Show(last, 4));
            }
            if (!variant.paper.empty())
            {
                const std::string paper =
                    variant.paper.count(delay) > 0 ? Concat(variant.paper.at(delay)) : "";
                PrintRow(m_table,
                         variant.detector,
                         {d, paper.empty() ? "-" : paper, Show(last, 2), Show(second, 2)});
                if (m_tableFile)
                {
                    m_tableFile->WriteRow(variant.detector,
                                          d,
                                          Show(last, 4),
                                          Show(second, 4),
                                          paper);
                }
            }
        }
        m_comparison << '\n';
    }

    int Finish(const std::vector<Nanos>& delays, const Settings& settings)
    {
        std::cout << m_table.str() << RECONSTRUCTION << JudgeReadings()
                  << "\nSecond / last decision in ms. Random phase: the mean of " << m_trials
                  << " runs. t: crashes borne.\n"
                  << std::left << std::setw(34) << "algorithm            detector" << std::right;
        for (const Nanos delay : delays)
        {
            std::cout << std::setw(17) << Concat("d = ", InMilliseconds(delay));
        }
        std::cout << '\n' << m_comparison.str() << m_notes.str() << '\n';
        for (const Property& property : m_summary.properties)
        {
            std::cout << property;
        }
        if (m_folder)
        {
            m_log->Close();
            m_tableFile->Close();
            m_variantsFile->Close();
            m_summary.settings = settings;
            m_folder->Commit(m_summary.ToJson());
        }
        return m_summary.GetExitStatus();
    }

  private:
    /** How many of the paper's values one reading of it gives, of those that were measured. */
    std::string Judge(const char* algorithm, const char* mistaken, double Times::* time) const
    {
        std::size_t measured = 0;
        std::size_t matched = 0;
        for (const auto& [detector, paper] :
             {std::pair("perfect", PAPER_PERFECT), std::pair(mistaken, PAPER_MISTAKEN)})
        {
            for (const auto& [delay, value] : paper)
            {
                if (const auto found = m_measured.find({algorithm, detector, delay});
                    found != m_measured.end())
                {
                    ++measured;
                    matched += std::round(found->second.*time) == value ? 1 : 0;
                }
            }
        }
        return matched == PAPER_PERFECT.size() + PAPER_MISTAKEN.size() ? "gives all six values"
               : measured == 0 ? "was measured at none of the paper's delays"
                               : Concat("gives ", matched, " of the ", measured, " measured");
    }

    std::string JudgeReadings() const
    {
        std::string text;
        for (const auto& [name, time] : {std::pair("two decide (footnote 3)", &Times::second),
                                         std::pair("all three decide", &Times::last)})
        {
            for (const char* algorithm : {"waiting", "as published"})
            {
                for (const char* mistaken : {"mistaken", "random phase"})
                {
                    text += Concat("  ",
                                   std::left,
                                   std::setw(25),
                                   name,
                                   std::setw(14),
                                   algorithm,
                                   std::setw(14),
                                   mistaken,
                                   Judge(algorithm, mistaken, time),
                                   '\n');
                }
            }
        }
        return text;
    }

    Times Measure(const Variant& variant, Nanos delay)
    {
        const uint32_t trials = variant.setting.mistakes == Mistakes::RANDOM_PHASE ? m_trials : 1;
        const bool logged = m_log && !variant.paper.empty();
        std::vector<Nanos> seconds;
        std::vector<Nanos> lasts;
        for (uint32_t trial = 0; trial < trials; ++trial)
        {
            const auto [times,
                        report] = variant.setting.Run(delay, trial, [&](ConsensusGroup& group) {
                for (const HostId host : logged ? group.GetHosts() : HostRange())
                {
                    const auto application = group.GetApplication(host);
                    application->TraceConnectWithoutContext("Propose",
                                                            MakeCallback(&Study::OnPropose, this));
                    application->TraceConnectWithoutContext("Decide",
                                                            MakeCallback(&Study::OnDecide, this));
                }
            });
            if (times.last != NEVER)
            {
                seconds.push_back(times.second);
                lasts.push_back(times.last);
            }
            for (Property& worst : m_summary.properties)
            {
                const Property& found = report.GetProperty(worst.name);
                worst = found.promised && found.verdict > worst.verdict ? found : worst;
            }
            m_summary.duration += logged ? report.duration : 0ns;
        }
        m_loggedRuns += logged ? 1 : 0;
        if (lasts.size() < trials)
        {
            m_notes << "Left out, " << variant.algorithm << " at d = " << InMilliseconds(delay)
                    << ": " << CountOf(trials - lasts.size(), "run", "runs")
                    << " in which the recurring mistakes spoilt every round.\n";
        }
        if (lasts.empty())
        {
            return {NAN, NAN};
        }
        return {InMilliseconds(Statistics::Of(seconds).mean),
                InMilliseconds(Statistics::Of(lasts).mean)};
    }

    // The log holds the runs of table1.csv one after another, each as the instance of its row.
    void OnPropose(HostId host, uint64_t /*instance*/, const std::string& value)
    {
        m_log->Publish({m_summary.duration + TrueNow(), host, "propose", m_loggedRuns, value});
    }

    void OnDecide(HostId host, const Decision& decision)
    {
        m_log->Publish(
            {m_summary.duration + TrueNow(), host, "decide", m_loggedRuns, decision.value});
    }

    static Summary StartSummary()
    {
        Summary summary;
        summary.properties = {{"validity"}, {"integrity"}, {"uniform_agreement"}, {"termination"}};
        return summary;
    }

    uint32_t m_trials;
    Summary m_summary = StartSummary();
    std::optional<ResultFolder> m_folder;
    std::optional<EventLog> m_log;
    uint64_t m_loggedRuns = 0;
    std::map<std::tuple<std::string, std::string, Nanos>, Times> m_measured;
    std::ostringstream m_table;
    std::ostringstream m_comparison;
    std::ostringstream m_notes;
    std::optional<CsvFile> m_tableFile;
    std::optional<CsvFile> m_variantsFile;
};

/** Refuses a setting that none of the variants would use, which one trial of each shows. */
void
CheckChoices(const Choices& choices, Nanos delay)
{
    AttributesInForce inForce;
    const std::vector<Variant> variants = ListVariants();
    for (const Variant& variant : variants)
    {
        inForce.Merge({variant.setting.Run(delay, 0, {}).report.settings, {}});
    }
    variants.front().setting.Run(delay, 0, [&](ConsensusGroup&) { choices.Check(inForce); });
}

std::vector<Nanos>
ParseDelays(const std::string& text)
{
    std::vector<std::string> items;
    boost::split(items, text, [](char c) { return c == ','; });
    std::vector<Nanos> delays;
    for (const std::string& item : items)
    {
        delays.push_back(ParseTime(item, 1ms));
        if (delays.back() < 10us || delays.back() > 10s)
        {
            Refuse(Quote(item), " is not a delay from 0.01 to 10000 ms");
        }
    }
    return delays;
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        std::vector<Nanos> delays;
        uint32_t trials = 0;
        std::string out;
        Flags flags(__FILE__, "Times consensus among three hosts, of which the first is far away.");
        flags.Add("delays",
                  "delays d of the first host's links, in ms",
                  "1,5,10",
                  [&](const auto& text) { delays = ParseDelays(text); });
        flags.Add("trials", "runs for each random-phase cell", "200", [&](const auto& text) {
            trials = ParseCount(text, 1, 1'000'000);
        });
        flags.Add("out",
                  "folder for table1.csv, variants.csv and the usual two files",
                  "",
                  [&](const auto& text) { out = text; });
        flags.Parse(argc, argv);

        CheckChoices(flags.GetChoices(), delays.front());
        Study study(out, trials);
        for (const Variant& variant : ListVariants())
        {
            study.AddRow(variant, delays);
        }
        return study.Finish(delays, flags.GetSettings());
    });
}
