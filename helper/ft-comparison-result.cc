// SPDX-License-Identifier: GPL-2.0-only

#include "ft-comparison-result.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <boost/math/distributions/students_t.hpp>

#include <iomanip>
#include <numeric>

namespace ns3::ft
{

namespace
{

constexpr std::chrono::seconds SECOND(1);

using Sample = std::optional<double>;
using Reading = std::function<Sample(const Trial&)>;

/** Something that is estimated over the seeds. */
struct Metric
{
    std::string column; //!< with its unit at the end
    std::string label;
    Reading read;
    bool inverse = false; //!< of the mean reading, so that a seed that reads 0 counts too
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

Reading
ByteRateOf(std::size_t network)
{
    return [=](const Trial& t) {
        return Ratio(t.traffic.at(network).bytes, 1.0 * t.duration / SECOND);
    };
}

const std::vector<Metric>&
GetMetrics()
{
    // T_MR is time at risk over mistakes: the gaps between the few mistakes that a pair makes in
    // one run would leave out all long ones.
    static const std::vector<Metric> metrics{
        {"detection_s",
         "detection T_D",
         [](const Trial& t) { return MeanSeconds(t.local.detectionTime, t.remote.detectionTime); }},
        {"local_detection_s",
         "  in its own domain",
         [](const Trial& t) { return MeanSeconds(t.local.detectionTime); }},
        {"mistakes_per_pair_hour",
         "mistakes per pair-hour",
         [](const Trial& t) { return Ratio(t.GetMistakes(), t.pairSeconds / 3600); }},
        {"mistake_duration_s",
         "mistake T_M",
         [](const Trial& t) {
             return MeanSeconds(t.local.mistakeDuration, t.remote.mistakeDuration);
         }},
        {"mistake_recurrence_s",
         "recurrence T_MR",
         [](const Trial& t) { return Ratio(t.GetMistakes(), t.pairSeconds); },
         true},
        {"query_accuracy",
         "query accuracy",
         [](const Trial& t) {
             return Ratio(t.pairSeconds -
                              SumSeconds(t.local.mistakeDuration, t.remote.mistakeDuration),
                          t.pairSeconds);
         }},
        {"dedicated_bytes_per_second", "bytes/s, dedicated", ByteRateOf(0)},
        {"lan_bytes_per_second", "bytes/s, lan", ByteRateOf(1)},
        {"wan_bytes_per_second", "bytes/s, wan", ByteRateOf(2)},
        {"bytes_per_second", "bytes/s, all", [](const Trial& t) { return t.GetByteRate(); }},
        {"consensus_s", "consensus", [](const Trial& t) {
             return t.consensus.value_or(NEVER) != NEVER
                        ? Sample(1.0 * t.consensus.value_or(NEVER) / SECOND)
                        : Sample();
         }}};
    return metrics;
}

SeedMean
Measure(const SweepPoint& point, const Metric& metric)
{
    std::vector<double> samples;
    for (const Trial& trial : point.trials)
    {
        if (const Sample sample = metric.read(trial))
        {
            samples.push_back(*sample);
        }
    }
    const SeedMean estimate = SeedMean::Of(samples);
    if (!metric.inverse)
    {
        return estimate;
    }
    const double rate = estimate.mean.value_or(0);
    return {Ratio(1, rate), estimate.margin ? Ratio(*estimate.margin, rate * rate) : Sample()};
}

const Metric&
FindMetric(const std::string& column)
{
    return *std::find_if(GetMetrics().begin(), GetMetrics().end(), [&](const Metric& metric) {
        return metric.column == column;
    });
}

std::string
Show(const SweepPoint& point, const Metric& metric)
{
    const auto number = [&](double value) {
        if (metric.column.substr(metric.column.size() - 2) == "_s")
        {
            return FormatTime(Scale(SECOND, value));
        }
        return value >= 1000
                   ? Concat(std::llround(value))
                   : Concat(std::setprecision(metric.column == "query_accuracy" ? 7 : 3), value);
    };
    const auto [mean, margin] = Measure(point, metric);
    return !mean ? "-" : number(*mean) + (margin && *margin > 0 ? " +- " + number(*margin) : "");
}

int64_t
CountUndecided(const SweepPoint& point)
{
    return std::count_if(point.trials.begin(), point.trials.end(), [](const Trial& trial) {
        return trial.consensus == NEVER;
    });
}

/** A row of compare.csv, by column. */
std::vector<Fact>
Describe(const SweepPoint& point)
{
    const auto value = [](Sample sample) { return sample ? Fact::Value(*sample) : Fact::Value(); };
    std::vector<Fact> row{
        {"detector", point.detector},
        {"setting", point.setting},
        {"best", point.best},
        {"period_s",
         value(point.period > Nanos(0) ? Sample(1.0 * point.period / SECOND) : Sample())},
        {"seeds", static_cast<int64_t>(point.trials.size())},
        {"mistakes", static_cast<int64_t>(point.GetMistakes())},
        {"undetected", static_cast<int64_t>(point.GetUndetected())},
        {"consensus_undecided", CountUndecided(point)}};
    for (const Metric& metric : GetMetrics())
    {
        const SeedMean estimate = Measure(point, metric);
        row.push_back({metric.column, value(estimate.mean)});
        row.push_back({metric.column + "_ci95", value(estimate.margin)});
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
PrintSweepRow(std::ostream& out, const std::string& label, const std::array<std::string, 5>& cells)
{
    out << std::left << std::setw(40) << label << std::right << ' ' << std::setw(22) << cells[0]
        << ' ' << std::setw(22) << cells[1];
    std::for_each(cells.begin() + 2, cells.end(), [&](const auto& cell) {
        out << ' ' << std::setw(10) << cell;
    });
    out << '\n';
}

} // namespace

SeedMean
SeedMean::Of(const std::vector<double>& samples)
{
    const double count = samples.size();
    if (count < 2)
    {
        return {samples.empty() ? Sample() : Sample(samples[0]), std::nullopt};
    }
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double sample : samples)
    {
        squares += (sample - mean) * (sample - mean);
    }
    return {mean,
            quantile(boost::math::students_t(count - 1), 0.975) *
                std::sqrt(squares / (count - 1) / count)};
}

uint64_t
Trial::GetMistakes() const
{
    return local.mistakeDuration.count + remote.mistakeDuration.count;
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
    return std::accumulate(
        trials.begin(),
        trials.end(),
        uint64_t{0},
        [](uint64_t sum, const Trial& trial) { return sum + trial.GetMistakes(); });
}

uint64_t
SweepPoint::GetUndetected() const
{
    return std::accumulate(trials.begin(),
                           trials.end(),
                           uint64_t{0},
                           [](uint64_t sum, const Trial& trial) { return sum + trial.undetected; });
}

SeedMean
SweepPoint::GetDetectionTime() const
{
    return Measure(*this, FindMetric("detection_s"));
}

std::string
ComparisonResult::ToCsv() const
{
    std::ostringstream header;
    std::ostringstream rows;
    rows << std::boolalpha << std::setprecision(10);
    const auto write = [&](const auto& value) {
        using Value = std::decay_t<decltype(value)>;
        if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>)
        {
            rows << value;
        }
    };
    for (const SweepPoint& point : points)
    {
        header.str("");
        const char* comma = "";
        for (const Fact& cell : Describe(point))
        {
            header << comma << cell.path;
            rows << std::exchange(comma, ",");
            std::visit(write, cell.value);
        }
        rows << '\n';
    }
    return header.str() + '\n' + rows.str();
}

std::string
ComparisonResult::ToJson() const
{
    Summary summary = static_cast<const Summary&>(*this);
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
    out << result.DescribeInterruption() << result.scenario
        << "\nMeans over the seeds, +- their 95% confidence intervals. The best setting (*) is the "
           "quickest\nof those with the fewest mistakes. Bytes on the dedicated channel need a "
           "second network.\n";
    for (const SweepPoint& point : result.points)
    {
        if (point.best)
        {
            PrintBest(out, point);
        }
    }
    PrintSweepRow(out << '\n',
                  "",
                  {"detection T_D", "mistakes per pair-hour", "mistakes", "undetected", "bytes/s"});
    for (const SweepPoint& point : result.points)
    {
        const Metric& bytes = FindMetric("bytes_per_second");
        PrintSweepRow(out,
                      Concat(point.best ? "* " : "  ", point.detector, ' ', point.setting),
                      {Show(point, FindMetric("detection_s")),
                       Show(point, FindMetric("mistakes_per_pair_hour")),
                       Concat(point.GetMistakes()),
                       Concat(point.GetUndetected()),
                       Concat(std::llround(Measure(point, bytes).mean.value_or(0)))});
    }
    for (const Property& property : result.properties)
    {
        out << '\n' << property;
    }
    return out;
}

} // namespace ns3::ft
