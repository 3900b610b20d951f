// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_BENCHMARK_H
#define FT_BENCHMARK_H

#include "ns3/abort.h"
#include "ns3/ft-error.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace ns3::ft
{

/** Processor seconds, and the growth of the peak resident memory. */
struct Cost
{
    double setUp = 0;
    double run = 0;
    double peakKibibytes = 0;
};

/** Splits a measurement into set-up and run. */
class Stopwatch
{
  public:
    void EndSetUp()
    {
        m_setUpEnd = GetSeconds();
    }

    Cost Stop() const
    {
        return {m_setUpEnd - m_start, GetSeconds() - m_setUpEnd, GetPeak() - m_peakAtStart};
    }

  private:
    static double GetSeconds()
    {
        return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    }

    static double GetPeak()
    {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return static_cast<double>(usage.ru_maxrss);
    }

    double m_start = GetSeconds();
    double m_setUpEnd = m_start;
    double m_peakAtStart = GetPeak();
};

/** One way to do the job that is timed. */
struct Way
{
    std::string name;
    std::function<void(Stopwatch&)> run;
};

/** Runs a way in a process of its own, so that it inherits no heap from another. */
inline Cost
MeasureOnce(const Way& way)
{
    std::array<int, 2> ends{};
    NS_ABORT_IF(pipe(ends.data()) != 0);
    std::cout.flush();
    Cost cost;
    if (fork() == 0)
    {
        Stopwatch watch;
        way.run(watch);
        cost = watch.Stop();
        _exit(write(ends[1], &cost, sizeof cost) == sizeof cost ? 0 : 1);
    }
    close(ends[1]);
    const bool finished = read(ends[0], &cost, sizeof cost) == sizeof cost;
    close(ends[0]);
    wait(nullptr);
    NS_ABORT_MSG_IF(!finished, way.name << " did not finish");
    return cost;
}

/** The median cost of each way. The ways take turns, so that all meet the same machine. */
inline std::vector<Cost>
Measure(const std::vector<Way>& ways, uint32_t repeats)
{
    std::vector<std::vector<Cost>> runs(ways.size());
    for (uint32_t i = 0; i < repeats * ways.size(); ++i)
    {
        runs[i % ways.size()].push_back(MeasureOnce(ways[i % ways.size()]));
    }
    std::vector<Cost> medians;
    for (auto& costs : runs)
    {
        std::sort(costs.begin(), costs.end(), [](auto x, auto y) { return x.run < y.run; });
        medians.push_back(costs[costs.size() / 2]);
    }
    return medians;
}

/** A number with so many decimals. */
inline std::string
Fixed(double number, int decimals)
{
    return Concat(std::fixed, std::setprecision(decimals), number);
}

/** A table's headings, and those of the cells that WithOverheads adds. */
inline std::vector<std::string>
WithOverheads(std::vector<std::string> headings)
{
    headings.insert(headings.end(), {"set-up s", "peak MiB"});
    return headings;
}

/** A row's cells, and the set-up time and the peak memory. */
inline std::vector<std::string>
WithOverheads(std::vector<std::string> cells, const Cost& cost)
{
    cells.insert(cells.end(), {Fixed(cost.setUp, 2), Fixed(cost.peakKibibytes / 1024, 0)});
    return cells;
}

} // namespace ns3::ft

#endif // FT_BENCHMARK_H
