// SPDX-License-Identifier: GPL-2.0-only

#include "ft-radio-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <iomanip>

namespace ns3::ft
{

RadioMonitor::RadioMonitor(const FederatedNetwork& network, const Roster& roster, Journal& journal)
    : m_roster(roster)
{
    const auto onState = journal.Route(this, &RadioMonitor::OnState);
    const auto onSlot = journal.Route(this, &RadioMonitor::OnSlot);
    for (const Domain& domain : network.GetDomains())
    {
        for (auto device = domain.dedicated.Begin(); device != domain.dedicated.End(); ++device)
        {
            if (const auto radio = (*device)->GetObject<TdmaDevice>())
            {
                radio->TraceConnectWithoutContext("State", onState);
                radio->TraceConnectWithoutContext("Slot", onSlot);
                m_radios.push_back(PeekPointer(radio));
            }
        }
    }
}

void
RadioMonitor::OnState(Nanos now, HostId host, TdmaState state)
{
    const Nanos since = m_joiningSince.emplace(host, now).first->second;
    if (state == TdmaState::LISTENING || state == TdmaState::CONTENDING)
    {
        return;
    }
    m_joiningSince.erase(host);
    m_refusals += state == TdmaState::REFUSED ? 1 : 0;
    if (state == TdmaState::MEMBER)
    {
        m_admissionTimes.Add(now - since);
    }
}

void
RadioMonitor::OnSlot(Nanos now, HostId host, uint32_t slot, bool taken)
{
    const std::pair key(m_roster.GetDomain(host), slot);
    const auto [first, last] = m_owners.equal_range(key);
    if (!taken)
    {
        m_owners.erase(
            std::find_if(first, last, [&](const auto& owner) { return owner.second == host; }));
        return;
    }
    if (first != last && m_distinctSlots.verdict == Verdict::HELD)
    {
        m_distinctSlots.verdict = Verdict::FAILED;
        m_distinctSlots.witness = Concat("at ",
                                         FormatInstant(now),
                                         " host ",
                                         host,
                                         " took slot ",
                                         slot,
                                         ", which host ",
                                         first->second,
                                         " held");
    }
    m_owners.emplace(key, host);
}

void
RadioMonitor::AddTo(Summary& report) const
{
    if (m_radios.empty())
    {
        return;
    }
    double mean = 0;
    double most = 0;
    std::vector<uint64_t> airtimes;
    airtimes.reserve(m_radios.size());
    for (const TdmaDevice* radio : m_radios)
    {
        airtimes.push_back(radio->GetAirtime().count());
    }
    for (const uint64_t airtime : Ranks::Sum(airtimes))
    {
        const double share = Nanos(airtime) / (1.0 * std::max(report.duration, Nanos(1)));
        mean += share / static_cast<double>(m_radios.size());
        most = std::max(most, share);
    }
    const Statistics admission = m_admissionTimes.Summarize();
    report.properties.push_back(m_distinctSlots);
    report.facts.push_back({"/metrics/radio/mean_duty_cycle", mean});
    report.facts.push_back({"/metrics/radio/max_duty_cycle", most});
    report.facts.push_back({"/metrics/radio/admission_time", admission});
    report.facts.push_back({"/metrics/radio/refusals", static_cast<int64_t>(m_refusals)});
    AddAttributes(report.settings, *m_radios[0]);
    report.appendix += Concat("\nRadios: ",
                              CountOf(admission.count, "admission", "admissions"),
                              " within ",
                              FormatTime(admission.max),
                              ", ",
                              m_refusals,
                              " refused by a full frame; each transmits ",
                              std::setprecision(2),
                              100 * mean,
                              "% of the time\n");
}

} // namespace ns3::ft
