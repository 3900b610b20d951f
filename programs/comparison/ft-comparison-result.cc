// SPDX-License-Identifier: GPL-2.0-only

#include "ft-comparison-result.h"

#include "ns3/ft-csv-file.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <ranges>

namespace ns3::ft
{

namespace
{

constexpr std::chrono::seconds SECOND(1);

using Sample = std::optional<double>;
using Reading = std::function<Sample(const Trial&)>;

/** Takes a point, and the one that its ratios are to. */
using Estimator = std::function<Interval(const SweepPoint& point, const SweepPoint& reference)>;

/** Something that is estimated over the seeds. */
struct Metric
{
    std::string column; //!< with its unit at the end
    std::string label;
    Estimator estimate;
};

Sample
Ratio(double part, double whole)
{
    return whole > 0 ? Sample(part / whole) : Sample();
}

Estimator
MeanOf(Reading read, double most = INFINITY)
{
    return [read = std::move(read), most](const SweepPoint& point, const SweepPoint&) {
        std::vector<double> samples;
        for (const Trial& trial : point.trials)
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
MeanTimeOf(TimeSum Trial::* times)
{
    return MeanOf([=](const Trial& trial) { return (trial.*times).GetMean(); });
}

/**
 * The ratio of two means. A seed gives both the same crashes, so the interval comes from the pairs:
 * from the error of a ratio, on a logarithmic scale so that the bounds stay positive.
 */
Estimator
RatioOf(TimeSum Trial::* times)
{
    return [=](const SweepPoint& point, const SweepPoint& reference) -> Interval {
        std::vector<std::pair<double, double>> pairs;
        double overSum = 0;
        double underSum = 0;
        for (const auto& [over, under] : std::views::zip(point.trials, reference.trials))
        {
            const Sample x = (over.*times).GetMean();
            const Sample y = (under.*times).GetMean();
            if (x && y)
            {
                pairs.emplace_back(*x, *y);
                overSum += *x;
                underSum += *y;
            }
        }
        const Sample ratio = Ratio(overSum, underSum);
        if (ratio.value_or(0) == 0 || pairs.size() < 2 || &point == &reference)
        {
            return {ratio};
        }
        std::vector<double> residuals;
        residuals.reserve(pairs.size());
        for (const auto& [x, y] : pairs)
        {
            residuals.push_back((x / overSum - y / underSum) * pairs.size());
        }
        const double factor = std::exp(FindMargin(residuals, 0));
        return {ratio, *ratio / factor, *ratio * factor};
    };
}

Estimator
ByteRateOf(std::size_t network)
{
    return MeanOf([=](const Trial& trial) { return trial.byteRates.at(network); });
}

Estimator
MistakeRateAs(Interval (*convert)(const Interval&))
{
    return [=](const SweepPoint& point, const SweepPoint&) {
        return convert(EstimateRate(point.trials | std::views::transform(&Trial::mistakes) |
                                    std::ranges::to<std::vector>()));
    };
}

Sample
ReadQueryAccuracy(const Trial& trial)
{
    return Ratio(trial.mistakes.seconds - trial.mistakeDuration.seconds, trial.mistakes.seconds);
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
    static const std::vector<Metric> metrics{
        {"detection_s", "detection T_D", MeanTimeOf(&Trial::detection)},
        {"local_detection_s", "  in its own domain", MeanTimeOf(&Trial::localDetection)},
        {"detection_ratio", "T_D over the first's", RatioOf(&Trial::detection)},
        {"local_detection_ratio", "  in its own domain", RatioOf(&Trial::localDetection)},
        {"revealed_by_restart_s", "shown by a restart after", MeanTimeOf(&Trial::revealed)},
        {"mistakes_per_pair_hour",
         "mistakes per pair-hour",
         MistakeRateAs([](const Interval& rate) { return rate.Times(3600); })},
        {"mistake_duration_s", "mistake T_M", MeanTimeOf(&Trial::mistakeDuration)},
        {"mistake_recurrence_s", "recurrence T_MR", MistakeRateAs([](const Interval& rate) {
             return rate.Invert();
         })},
        {"query_accuracy", "query accuracy", MeanOf(ReadQueryAccuracy, 1)},
        {"self_halt_time_lost_s", "uptime lost to self-halts", MeanOf([](const Trial& t) {
             return t.haltCost.secondsLost;
         })},
        {"dedicated_bytes_per_second", "bytes/s, dedicated", ByteRateOf(0)},
        {"lan_bytes_per_second", "bytes/s, lan", ByteRateOf(1)},
        {"wan_bytes_per_second", "bytes/s, wan", ByteRateOf(2)},
        {"bytes_per_second", "bytes/s, all", MeanOf([](const Trial& t) {
             return GetTotal(t.byteRates);
         })},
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
    return Total(point, [](const Trial& trial) { return trial.revealed.count; });
}

uint64_t
CountCrashes(const SweepPoint& point)
{
    return Total(point, [](const Trial& trial) { return trial.crashes; });
}

/** The first detector's best setting; an empty point, which gives no ratios, if there is none. */
const SweepPoint&
FindReference(const std::vector<SweepPoint>& points)
{
    static const SweepPoint none;
    const auto found = std::ranges::find_if(points, &SweepPoint::best);
    return found != points.end() ? *found : none;
}

const Metric&
FindMetric(std::string_view column)
{
    return *std::ranges::find_if(GetMetrics(),
                                 [&](const Metric& metric) { return metric.column == column; });
}

std::string
Show(const SweepPoint& point, const SweepPoint& reference, const Metric& metric)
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
    const Interval interval = metric.estimate(point, reference);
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
Describe(const SweepPoint& point, const SweepPoint& reference)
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
        {"self_halts", static_cast<int64_t>(point.GetSelfHalts())},
        {"crashes", static_cast<int64_t>(CountCrashes(point))},
        {"hindsight", point.hindsight},
        {"edge", point.edge}};
    const auto atRest = [&](const auto& read) { return value(point.atRest.transform(read)); };
    for (const auto& [i, network] : std::views::enumerate(std::array{"dedicated", "lan", "wan"}))
    {
        row.push_back({Concat("rest_", network, "_bytes_per_second"),
                       atRest([i](const ByteRates& rates) { return rates[i]; })});
    }
    row.push_back({"rest_bytes_per_second", atRest(GetTotal)});
    for (const Metric& metric : GetMetrics())
    {
        const Interval interval = metric.estimate(point, reference);
        row.push_back({metric.column, value(interval.estimate)});
        row.push_back({metric.column + "_ci95", value(interval.GetMargin())});
        row.push_back({metric.column + "_low", value(interval.low)});
        row.push_back({metric.column + "_high", value(interval.high)});
    }
    return row;
}

void
PrintBest(std::ostream& out, const SweepPoint& point, const SweepPoint& reference)
{
    out << '\n'
        << point.detector << (point.setting.empty() ? "" : ", best at ") << point.setting
        << (point.period > Nanos(0) ? ", period " + FormatTime(point.period) : "") << '\n';
    for (const Metric& metric : GetMetrics())
    {
        if (const std::string cell = Show(point, reference, metric); cell != "-")
        {
            PrintRow(out << "  ", metric.label, {cell});
        }
    }
    if (const auto& rest = point.atRest)
    {
        out << "  At rest it sends " << std::llround((*rest)[0])
            << " bytes/s on the dedicated channels, " << std::llround((*rest)[1])
            << " on the LANs and " << std::llround((*rest)[2]) << " on the WAN.\n";
    }
    if (!point.edge.empty())
    {
        out << "  The setting is at the edge of the search: " << point.edge << ".\n";
    }
    if (CountCrashes(point) < ComparisonResult::ENOUGH_CRASHES)
    {
        out << "  T_D rests on only " << CountOf(CountCrashes(point), "crash", "crashes")
            << ". Raise --seeds or --crashes.\n";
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
    out << std::right << std::setw(22) << cells[0] << ' ' << std::setw(21) << cells[1];
    std::for_each(cells.begin() + 2, cells.end(), [&](const auto& cell) {
        out << ' ' << std::setw(10) << cell;
    });
    out << label << '\n';
}

void
WritePoints(const std::string& path, const std::vector<SweepPoint>& points)
{
    std::string header;
    for (const Fact& cell : Describe({}, {}))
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
        for (const Fact& cell : Describe(point, FindReference(points)))
        {
            std::visit(add, cell.value);
        }
        file.EndRow();
    }
    file.Close();
}

} // namespace

std::optional<double>
TimeSum::GetMean() const
{
    return Ratio(seconds, count);
}

TimeSum
TimeSum::operator+(const TimeSum& other) const
{
    return {count + other.count, seconds + other.seconds};
}

double
GetTotal(const ByteRates& rates)
{
    return std::reduce(rates.begin(), rates.end());
}

uint64_t
Trial::CountErrors() const
{
    return mistakes.events + haltCost.count;
}

uint64_t
SweepPoint::GetMistakes() const
{
    return Total(*this, [](const Trial& trial) { return trial.mistakes.events; });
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

uint64_t
SweepPoint::CountErrors() const
{
    return Total(*this, [](const Trial& trial) { return trial.CountErrors(); });
}

void
ComparisonResult::WriteTables(const std::string& folder) const
{
    WritePoints(folder + "/compare.csv", points);
    WritePoints(folder + "/tuning.csv", tuning);
}

std::string
ComparisonResult::ToJson() const
{
    Summary summary = static_cast<const Summary&>(*this);
    inputs.AddFacts(summary.facts);
    for (std::size_t i = 0; i < points.size(); ++i)
    {
        for (const Fact& cell : Describe(points[i], FindReference(points)))
        {
            summary.facts.push_back({Concat("/metrics/points/", i, '/', cell.path), cell.value});
        }
    }
    return summary.ToJson();
}

std::ostream&
operator<<(std::ostream& out, const ComparisonResult& result)
{
    out << result.DescribeInterruption() << result.inputs << result.scenario << '\n';
    if (!result.tuning.empty())
    {
        out << "Tuning tried " << CountOf(result.tuning.size(), "setting", "settings") << " on "
            << CountOf(result.tuning[0].trials.size(), "other seed", "other seeds") << " from run "
            << result.firstTuningRun << ".\n";
    }
    out << "Estimates over the seeds, with 95% confidence intervals. The best setting (*) is the "
           "quickest\nof those with the fewest mistakes and self-halts. Bytes on the dedicated "
           "channel need a second network.\n";
    const SweepPoint& reference = FindReference(result.points);
    for (const SweepPoint& point : result.points | std::views::filter(&SweepPoint::best))
    {
        PrintBest(out, point, reference);
    }
    PrintSweepRow(
        out << '\n',
        "",
        {"detection T_D", "over the first's", "mistakes", "self-halts", "undetected", "B/s, rest"});
    for (const SweepPoint& point : result.points)
    {
        const char* mark = point.best ? "  * " : point.hindsight ? "  + " : "    ";
        PrintSweepRow(out,
                      Concat(mark, point.detector, ' ', point.setting),
                      {Show(point, reference, FindMetric("detection_s")),
                       Show(point, reference, FindMetric("detection_ratio")),
                       Concat(point.GetMistakes()),
                       Concat(point.GetSelfHalts()),
                       Concat(point.GetUndetected()),
                       Concat(std::llround(GetTotal(point.atRest.value_or(ByteRates()))))});
    }
    if (std::ranges::any_of(result.points, &SweepPoint::hindsight))
    {
        out << "+ With hindsight: the threshold was raised until these seeds showed no mistake.\n";
    }
    for (const Property& property : result.properties)
    {
        out << '\n' << property;
    }
    return out;
}

} // namespace ns3::ft
