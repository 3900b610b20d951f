// SPDX-License-Identifier: GPL-2.0-only

#include "ft-radio-monitor.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"
#include "ns3/ofdm-phy.h"

#include <cmath>
#include <iomanip>

namespace ns3::ft
{

RadioMonitor::RadioMonitor(const FederatedNetwork& network, const Roster& roster, Journal& journal)
    : m_roster(roster)
{
    const auto onState = journal.Route(this, &RadioMonitor::OnState);
    const auto onSlot = journal.Route(this, &RadioMonitor::OnSlot);
    m_onOutOfRange = journal.Route(this, &RadioMonitor::OnOutOfRange);
    for (const HostId host : roster.GetAllHosts())
    {
        const DomainId domain = roster.GetDomain(host);
        const NetDeviceContainer& devices = network.GetDomains()[domain].dedicated;
        const uint32_t rank = host - roster.GetHosts(domain).first;
        const Ptr<NetDevice> device = rank < devices.GetN() ? devices.Get(rank) : nullptr;
        if (const auto radio = device ? device->GetObject<TdmaDevice>() : nullptr)
        {
            radio->TraceConnectWithoutContext("State", onState);
            radio->TraceConnectWithoutContext("Slot", onSlot);
            Port::Of(device)->TraceConnectWithoutContext(
                "Sent",
                ToCallback<Callback<void, Ptr<const Packet>>>(
                    [this, index = m_radios.size()](const auto&) { CheckReach(index); }));
            m_radios.push_back({host,
                                PeekPointer(radio),
                                RadioReach(device, OfdmPhy::GetOfdmRate(radio->GetBitRate()))});
        }
    }
}

void
RadioMonitor::CheckReach(std::size_t index)
{
    const Radio& speaker = m_radios[index];
    if (m_sawOutOfRange || !speaker.reach.IsPredictable())
    {
        return;
    }
    for (const HostId host : m_roster.GetHosts(m_roster.GetDomain(speaker.host)))
    {
        const Radio& listener = m_radios[index + host - speaker.host];
        if (host != speaker.host && listener.device->GetState() != TdmaState::DEAD &&
            speaker.reach.GetReceptionAt(listener.reach) != RadioReach::Reception::ALWAYS)
        {
            m_sawOutOfRange = true;
            return m_onOutOfRange(speaker.host, host, speaker.reach.GetDistanceTo(listener.reach));
        }
    }
}

void
RadioMonitor::OnOutOfRange(Nanos now, HostId speaker, HostId listener, double metres)
{
    if (m_outOfRange.empty())
    {
        m_outOfRange = Concat("the radios of a domain stay in range of each other, but at ",
                              FormatInstant(now),
                              " host ",
                              listener,
                              " was out of range of host ",
                              speaker,
                              ", ",
                              std::lround(metres),
                              " m away");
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
    for (const Radio& radio : m_radios)
    {
        airtimes.push_back(radio.device->GetAirtime().count());
    }
    for (const uint64_t airtime : Ranks::Sum(airtimes))
    {
        const double share = Nanos(airtime) / (1.0 * std::max(report.duration, Nanos(1)));
        mean += share / static_cast<double>(m_radios.size());
        most = std::max(most, share);
    }
    const Statistics admission = m_admissionTimes.Summarize();
    report.properties.push_back(m_distinctSlots);
    for (Property& property : report.properties)
    {
        if (property.verdict == Verdict::FAILED && !m_outOfRange.empty())
        {
            std::string& broken = property.brokenAssumption;
            broken = broken.empty() ? m_outOfRange : Concat(m_outOfRange, "; and ", broken);
        }
    }
    report.facts.push_back({"/metrics/radio/mean_duty_cycle", mean});
    report.facts.push_back({"/metrics/radio/max_duty_cycle", most});
    report.facts.push_back({"/metrics/radio/admission_time", admission});
    report.facts.push_back({"/metrics/radio/refusals", static_cast<int64_t>(m_refusals)});
    AddAttributes(report.settings, *m_radios[0].device);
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
