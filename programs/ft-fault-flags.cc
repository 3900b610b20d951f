// SPDX-License-Identifier: GPL-2.0-only

#include "ft-fault-flags.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ft-time.h"

#include <iomanip>

namespace ns3::ft
{

namespace
{

std::string
ExponentialWithMean(const std::string& text)
{
    const Time mean = ToTime(ParseTime(text));
    if (mean < MilliSeconds(1))
    {
        Refuse("the mean must be at least 1 ms");
    }
    return Concat("ns3::ExponentialRandomVariable[Mean=",
                  std::setprecision(17),
                  mean.GetSeconds(),
                  ']');
}

} // namespace

void
AddFatesFlag(Flags& flags)
{
    flags.AddAttribute("fates",
                       "record where each message is delivered or dropped, and why",
                       "ns3::ft::Experiment::RecordFates");
}

void
AddFaultFlags(Flags& flags, FaultSchedule& faults)
{
    flags.Add("faults", "fault schedule, a CSV file", "", [&faults](const std::string& text) {
        faults = FaultSchedule::Load(text);
    });
    AddFatesFlag(flags);
    flags.AddAttribute("mttf",
                       "churn: a host's mean time to failure",
                       "ns3::ft::Churn::TimeToFailure",
                       ExponentialWithMean);
    flags.AddAttribute("mttr",
                       "churn: its mean time to repair; without it none recovers",
                       "ns3::ft::Churn::TimeToRepair",
                       ExponentialWithMean);
    flags.AddAttribute("domainMttf",
                       "churn: a domain's mean time until all its hosts crash together",
                       "ns3::ft::Churn::DomainTimeToFailure",
                       ExponentialWithMean);
    flags.AddAttribute("domainMttr",
                       "churn: their mean time to repair; without it they never recover",
                       "ns3::ft::Churn::DomainTimeToRepair",
                       ExponentialWithMean);
}

} // namespace ns3::ft
