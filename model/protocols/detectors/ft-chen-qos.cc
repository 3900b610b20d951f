// SPDX-License-Identifier: GPL-2.0-only

#include "ft-chen-qos.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <boost/math/quadrature/trapezoidal.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::ft
{

namespace
{

constexpr std::chrono::seconds SECOND(1);

/** The chance that the heartbeat sent @p age seconds ago is missing, and all since. */
double
GetChanceOfSilence(const PathModel& path, double age, double period)
{
    double chance = 1;
    for (uint32_t later = 0; later * period < age && chance > 0; ++later)
    {
        chance *= path.GetChanceOfMissing(age - later * period);
    }
    return chance;
}

} // namespace

PathModel
PathModel::Exponential(double loss, Nanos meanDelay)
{
    return {loss, [mean = 1.0 * meanDelay / SECOND](double seconds) {
                return mean > 0 ? std::exp(-seconds / mean) : 0;
            }};
}

PathModel
PathModel::FromMoments(double loss, Nanos meanDelay, Nanos deviation)
{
    const double mean = 1.0 * meanDelay / SECOND;
    const double variance = std::pow(1.0 * deviation / SECOND, 2);
    return {loss,
            [=](double seconds) {
                return seconds > mean ? variance / (variance + std::pow(seconds - mean, 2)) : 1;
            },
            false};
}

double
PathModel::GetChanceOfMissing(double seconds) const
{
    return seconds > 0 ? loss + (1 - loss) * tail(seconds) : 1;
}

ChenQos
PredictQos(const ChenSetting& setting, const PathModel& path)
{
    const double period = 1.0 * setting.period / SECOND;
    const double margin = 1.0 * setting.margin / SECOND;
    const auto suspecting = [&](double x) { return GetChanceOfSilence(path, margin + x, period); };
    const double newMistake = (1 - path.GetChanceOfMissing(margin + period)) * suspecting(0);
    const double wrongTime =
        boost::math::quadrature::trapezoidal(suspecting, 0.0, period, 1e-7, std::size_t{16});
    return {setting.period + setting.margin,
            Scale(setting.period, 1 / newMistake),
            wrongTime > 0 ? Scale(SECOND, wrongTime / newMistake) : Nanos(0)};
}

ChenSetting
ConfigureForQos(const ChenQos& needs, const PathModel& path)
{
    constexpr double STEP = 0.9995;
    constexpr double MOST_HEARTBEATS = 10'000;
    const double bound = 1.0 * needs.detectionBound / SECOND;
    const double inTime = 1 - path.GetChanceOfMissing(bound);
    // The recurrence rises and falls with the period, so a bisection could miss the longest.
    double period = std::min(bound, inTime * needs.mistakeDuration / SECOND);
    while (period * MOST_HEARTBEATS > bound)
    {
        const double newMistake =
            (path.exact ? inTime : 1) * GetChanceOfSilence(path, bound - period, period);
        if (period >= newMistake * needs.mistakeRecurrence / SECOND)
        {
            const Nanos chosen = std::min(Scale(SECOND, period), needs.detectionBound);
            return {chosen, needs.detectionBound - chosen};
        }
        period *= STEP;
    }
    Refuse("on this path, no period down to 1/",
           MOST_HEARTBEATS,
           " of the bound gives detection within ",
           FormatTime(needs.detectionBound),
           ", a mistake at most every ",
           FormatTime(needs.mistakeRecurrence),
           " and its end within ",
           FormatTime(needs.mistakeDuration));
}

} // namespace ns3::ft
