// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CHEN_QOS_H
#define FT_CHEN_QOS_H

#include "ns3/ft-nanos.h"

#include <functional>

namespace ns3::ft
{

/** What Chen, Toueg and Aguilera's analysis knows of the path between two hosts. */
struct PathModel
{
    double loss = 0;
    /** The chance that a heartbeat which is not lost takes longer than so many seconds. */
    std::function<double(double seconds)> tail;
    bool exact = true; //!< if not, the tail is only an upper bound

    static PathModel Exponential(double loss, Nanos meanDelay);
    /** For any distribution with these moments, by Cantelli's inequality. */
    static PathModel FromMoments(double loss, Nanos meanDelay, Nanos deviation);

    /** The chance that a heartbeat has not come so many seconds after it was sent. */
    double GetChanceOfMissing(double seconds) const;
};

/** The quality of service of a detector, or what an application asks of it. */
struct ChenQos
{
    Nanos detectionBound{};    //!< T_D at most
    Nanos mistakeRecurrence{}; //!< mean T_MR
    Nanos mistakeDuration{};   //!< mean T_M
};

/** The parameters of the detector for synchronized clocks. */
struct ChenSetting
{
    Nanos period{}; //!< eta
    Nanos margin{}; //!< delta
};

/** The closed forms for the quality of a setting, if heartbeats fare independently. */
ChenQos PredictQos(const ChenSetting& setting, const PathModel& path);

/** The setting with the longest period that meets the needs. Throws an InputError if none does. */
ChenSetting ConfigureForQos(const ChenQos& needs, const PathModel& path);

} // namespace ns3::ft

#endif // FT_CHEN_QOS_H
