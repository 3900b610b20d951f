// SPDX-License-Identifier: GPL-2.0-only

#include "ft-comparison-result.h"

#include "ns3/ft-csv-file.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <iomanip>
#include <numeric>

namespace ns3::ft
{

namespace
{

constexpr std::chrono::seconds SECOND(1);

using Sample = std::optional<double>;
using Reading = std::function<Sample(const Trial&)>;

using Estimator = std::function<Interval(const std::vector<Trial>&)>;

/** Something that is estimated over the seeds. */
struct Metric
{
    std::string column; //!< with its unit at the end
    std::string label;
    Estimator estimate;
};

double
SumSeconds(const Statistics& x, const Statistics& y)
{
    return 1.0 * x.mean / SECOND * x.count + 1.0 * y.mean / SECOND * y.count;
}

Sample
MeanSeconds(const Statistics& x, const Statistics& y = {})
{
    return x.count + y.count > 0 ? Sample(SumSeconds(x, y) / (x.count + y.count)) : Sample();
}

Sample
Ratio(double part, double whole)
{
    return whole > 0 ? Sample(part / whole) : Sample();
}

Estimator
MeanOf(Reading read, double most = INFINITY)
{
    return [read = std::move(read), most](const std::vector<Trial>& trials) {
        std::vector<double> samples;
        for (const Trial& trial : trials)
        {
            if (const Sample sample = read(trial))
            {
                samples.push_back(*sample);
            }
        }
        return EstimateMean(samples, most);
    };
}

Estimator
MeanTimeOf(Statistics Qos::* measure)
{
    return MeanOf([=](const Trial& t) { return MeanSeconds(t.local.*measure, t.remote.*measure); });
}

Estimator
ByteRateOf(std::size_t network)
{
    return MeanOf([=](const Trial& t) {
        return Ratio(t.traffic.at(network).bytes, 1.0 * t.duration / SECOND);
    });
}

Interval
EstimateMistakeRate(const std::vector<Trial>& trials)
{
    std::vector<EventCount> tallies(trials.size());
    std::ranges::transform(trials, tallies.begin(), std::mem_fn(&Trial::GetMistakes));
    return EstimateRate(tallies);
}

Sample
ReadQueryAccuracy(const Trial& trial)
{
    const double atRisk = trial.GetMistakes().seconds;
    return Ratio(atRisk - SumSeconds(trial.local.mistakeDuration, trial.remote.mistakeDuration),
                 atRisk);
}

Sample
ReadConsensus(const Trial& trial)
{
    const Nanos time = trial.consensus.value_or(NEVER);
    return time != NEVER ? Sample(1.0 * time / SECOND) : Sample();
}

const std::vector<Metric>&
GetMetrics()
{
    using Trials = const std::vector<Trial>&;
    static const std::vector<Metric> metrics{
        {"detection_s", "detection T_D", MeanTimeOf(&Qos::detectionTime)},
        {"local_detection_s", "  in its own domain", MeanOf([](const Trial& t) {
             return MeanSeconds(t.local.detectionTime);
         })},
        {"revealed_by_restart_s", "shown by a restart after", MeanTimeOf(&Qos::revealedByRestart)},
        {"mistakes_per_pair_hour",
         "mistakes per pair-hour",
         [](Trials trials) { return EstimateMistakeRate(trials).Times(3600); }},
        {"mistake_duration_s", "mistake T_M", MeanTimeOf(&Qos::mistakeDuration)},
        {"mistake_recurrence_s",
         "recurrence T_MR",
         [](Trials trials) { return EstimateMistakeRate(trials).Invert(); }},
        {"query_accuracy", "query accuracy", MeanOf(ReadQueryAccuracy, 1)},
        {"self_halt_time_lost_s", "uptime lost to self-halts", MeanOf([](const Trial& t) {
             return t.haltCost.secondsLost;
         })},
        {"dedicated_bytes_per_second", "bytes/s, dedicated", ByteRateOf(0)},
        {"lan_bytes_per_second", "bytes/s, lan", ByteRateOf(1)},
        {"wan_bytes_per_second", "bytes/s, wan", ByteRateOf(2)},
        {"bytes_per_second", "bytes/s, all", MeanOf(&Trial::GetByteRate)},
        {"consensus_s", "consensus", MeanOf(ReadConsensus)}};
    return metrics;
}

/** The sum of a count over the seeds. */
uint64_t
Total(const SweepPoint& point, uint64_t (*count)(const Trial&))
{
    return std::accumulate(point.trials.begin(),
                           point.trials.end(),
                           uint64_t{0},
                           [=](uint64_t sum, const Trial& trial) { return sum + count(trial); });
}

uint64_t
CountRevealed(const SweepPoint& point)
{
    return Total(point, [](const Trial& t) -> uint64_t {
        return t.local.revealedByRestart.count + t.remote.revealedByRestart.count;
    });
}

const Metric&
FindMetric(std::string_view column)
{
    return *std::ranges::find_if(GetMetrics(),
                                 [&](const Metric& metric) { return metric.column == column; });
}

std::string
Show(const SweepPoint& point, const Metric& metric)
{
    const auto number = [&](double value) {
        if (metric.column.substr(metric.column.size() - 2) == "_s")
        {
            return FormatSeconds(value);
        }
        return value >= 1000
                   ? Concat(std::llround(value))
                   : Concat(std::setprecision(metric.column == "query_accuracy" ? 7 : 3), value);
    };
    const Interval interval = metric.estimate(point.trials);
    const auto& [estimate, low, high] = interval;
    if (!estimate)
    {
        return low ? "over " + number(*low) : "-";
    }
    if (const Sample margin = interval.GetMargin())
    {
        return number(*estimate) + " +- " + number(*margin);
    }
    if (!low || !high)
    {
        return number(*estimate);
    }
    return number(*estimate) + (*estimate == 0 ? " (under " : " (" + number(*low) + " to ") +
           number(*high) + ")";
}

int64_t
CountUndecided(const SweepPoint& point)
{
    return std::ranges::count_if(point.trials,
                                 [](const Trial& trial) { return trial.consensus == NEVER; });
}

/** A row of compare.csv, by column. */
std::vector<Fact>
Describe(const SweepPoint& point)
{
    const auto value = Fact::Maybe;
    std::vector<Fact> row{
        {"detector", point.detector},
        {"setting", point.setting},
        {"best", point.best},
        {"period_s",
         value(point.period > Nanos(0) ? Sample(1.0 * point.period / SECOND) : Sample())},
        {"seeds", static_cast<int64_t>(point.trials.size())},
        {"mistakes", static_cast<int64_t>(point.GetMistakes())},
        {"undetected", static_cast<int64_t>(point.GetUndetected())},
        {"consensus_undecided", CountUndecided(point)},
        {"revealed_by_restart", static_cast<int64_t>(CountRevealed(point))},
        {"self_halts", static_cast<int64_t>(point.GetSelfHalts())}};
    for (const Metric& metric : GetMetrics())
    {
        const Interval interval = metric.estimate(point.trials);
        row.push_back({metric.column, value(interval.estimate)});
        row.push_back({metric.column + "_ci95", value(interval.GetMargin())});
        row.push_back({metric.column + "_low", value(interval.low)});
        row.push_back({metric.column + "_high", value(interval.high)});
    }
    return row;
}

void
PrintBest(std::ostream& out, const SweepPoint& point)
{
    out << '\n'
        << point.detector << (point.setting.empty() ? "" : ", best at ") << point.setting
        << (point.period > Nanos(0) ? ", period " + FormatTime(point.period) : "") << '\n';
    for (const Metric& metric : GetMetrics())
    {
        if (const std::string cell = Show(point, metric); cell != "-")
        {
            PrintRow(out << "  ", metric.label, {cell});
        }
    }
    if (point.GetSelfHalts() > 0)
    {
        out << "  It halted " << CountOf(point.GetSelfHalts(), "healthy host", "healthy hosts")
            << " in " << CountOf(point.trials.size(), "run", "runs") << ".\n";
    }
    if (CountRevealed(point) > 0)
    {
        out << "  T_D leaves out " << CountOf(CountRevealed(point), "report", "reports")
            << " of a crash that only the host's restart revealed.\n";
    }
    if (point.GetUndetected() > 0)
    {
        out << "  T_D is too low: it leaves out "
            << CountOf(point.GetUndetected(), "report", "reports")
            << " of a crash that had not come by the end. Raise --duration.\n";
    }
    if (CountUndecided(point) > 0)
    {
        out << "  Consensus had not ended in " << CountOf(CountUndecided(point), "run", "runs")
            << ".\n";
    }
}

void
PrintSweepRow(std::ostream& out, const std::string& label, const std::array<std::string, 6>& cells)
{
    out << std::left << std::setw(40) << label << std::right << ' ' << std::setw(22) << cells[0]
        << ' ' << std::setw(26) << cells[1];
    std::for_each(cells.begin() + 2, cells.end(), [&](const auto& cell) {
        out << ' ' << std::setw(10) << cell;
    });
    out << '\n';
}

} // namespace

EventCount
Trial::GetMistakes() const
{
    return {local.mistakeRecurrence.count + remote.mistakeRecurrence.count,
            local.mistakeRecurrence.secondsAtRisk + remote.mistakeRecurrence.secondsAtRisk};
}

double
Trial::GetByteRate() const
{
    double bytes = 0;
    for (const Traffic& network : traffic)
    {
        bytes += network.bytes;
    }
    return bytes / (1.0 * duration / SECOND);
}

uint64_t
SweepPoint::GetMistakes() const
{
    return Total(*this, [](const Trial& trial) { return trial.GetMistakes().events; });
}

uint64_t
SweepPoint::GetUndetected() const
{
    return Total(*this, [](const Trial& trial) { return trial.undetected; });
}

uint64_t
SweepPoint::GetSelfHalts() const
{
    return Total(*this, [](const Trial& trial) { return trial.haltCost.count; });
}

Interval
SweepPoint::GetDetectionTime() const
{
    return FindMetric("detection_s").estimate(trials);
}

void
ComparisonResult::WriteCsv(const std::string& path) const
{
    std::string header;
    for (const Fact& cell : points.empty() ? std::vector<Fact>() : Describe(points[0]))
    {
        header += (header.empty() ? "" : ",") + cell.path;
    }
    CsvFile file(path, header);
    const auto add = [&](const auto& value) {
        using Value = std::decay_t<decltype(value)>;
        if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>)
        {
            return file.Add(value);
        }
        file.Add("");
    };
    for (const SweepPoint& point : points)
    {
        for (const Fact& cell : Describe(point))
        {
            std::visit(add, cell.value);
        }
        file.EndRow();
    }
    file.Close();
}

std::string
ComparisonResult::ToJson() const
{
    Summary summary = static_cast<const Summary&>(*this);
    inputs.AddFacts(summary.facts);
    for (std::size_t i = 0; i < points.size(); ++i)
    {
        for (const Fact& cell : Describe(points[i]))
        {
            summary.facts.push_back({Concat("/metrics/points/", i, '/', cell.path), cell.value});
        }
    }
    return summary.ToJson();
}

std::ostream&
operator<<(std::ostream& out, const ComparisonResult& result)
{
    out << result.DescribeInterruption() << result.inputs << result.scenario
        << "\nEstimates over the seeds, with 95% confidence intervals. The best setting (*) is the "
           "quickest\nof those with the fewest mistakes and self-halts. Bytes on the dedicated "
           "channel need a second network.\n";
    for (const SweepPoint& point : result.points)
    {
        if (point.best)
        {
            PrintBest(out, point);
        }
    }
    PrintSweepRow(out << '\n',
                  "",
                  {"detection T_D",
                   "mistakes per pair-hour",
                   "mistakes",
                   "self-halts",
                   "undetected",
                   "bytes/s"});
    for (const SweepPoint& point : result.points)
    {
        const Metric& bytes = FindMetric("bytes_per_second");
        PrintSweepRow(out,
                      Concat(point.best ? "* " : "  ", point.detector, ' ', point.setting),
                      {Show(point, FindMetric("detection_s")),
                       Show(point, FindMetric("mistakes_per_pair_hour")),
                       Concat(point.GetMistakes()),
                       Concat(point.GetSelfHalts()),
                       Concat(point.GetUndetected()),
                       Concat(std::llround(bytes.estimate(point.trials).estimate.value_or(0)))});
    }
    for (const Property& property : result.properties)
    {
        out << '\n' << property;
    }
    return out;
}

} // namespace ns3::ft
