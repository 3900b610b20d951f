// SPDX-License-Identifier: GPL-2.0-only

#include "ft-consensus-checker.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>

namespace ns3::ft
{

namespace
{

/** More of a value than a witness quotes. */
constexpr std::size_t OPENING_BYTES = 64;

} // namespace

std::string
ShowValue(std::string_view value)
{
    constexpr std::string_view DIGITS = "0123456789abcdef";
    std::string text;
    for (const unsigned char byte : value)
    {
        if (byte >= ' ' && byte <= '~' && byte != '\\')
        {
            text += static_cast<char>(byte);
        }
        else
        {
            text += {'\\', 'x', DIGITS[byte / 16], DIGITS[byte % 16]};
        }
    }
    return text;
}

ConsensusChecker::ConsensusChecker(const HostGroup& group, const GroundTruth& truth)
    : m_group(group),
      m_truth(truth),
      m_progress(group.size)
{
}

ConsensusChecker::Instance&
ConsensusChecker::Begin(uint64_t instance, Nanos now)
{
    m_instances.resize(std::max<uint64_t>(m_instances.size(), instance + 1));
    Instance& record = m_instances[instance];
    record.times.start = std::min(record.times.start, now);
    return record;
}

void
ConsensusChecker::OnPropose(HostId host, uint64_t instance, const std::string& value, Nanos now)
{
    m_progress[m_group.RankOf(host)].proposed = instance + 1;
    if (Begin(instance, now).times.first == NEVER)
    {
        m_proposals[instance].push_back(std::hash<std::string>()(value));
    }
}

void
ConsensusChecker::OnDecide(HostId host,
                           uint64_t instance,
                           const std::string& value,
                           uint32_t rounds,
                           Nanos now)
{
    const auto fail = [&](Property& property, const auto&... reason) {
        if (property.verdict != Verdict::FAILED)
        {
            property.verdict = Verdict::FAILED;
            property.witness = Concat("host ",
                                      host,
                                      " decided ",
                                      Quote(ShowValue(value)),
                                      " in instance ",
                                      instance,
                                      " at ",
                                      FormatInstant(now),
                                      reason...);
            if (&property != &m_continuity)
            {
                m_unsafeInstance = m_unsafeInstance.value_or(instance);
            }
        }
    };
    Instance& record = Begin(instance, now);
    InstanceTimes& times = record.times;
    const std::size_t digest = std::hash<std::string>()(value);
    if (times.first == NEVER)
    {
        times.first = now - times.start;
        times.rounds = rounds;
        record.digest = digest;
        record.opening = value.substr(0, OPENING_BYTES);
        record.firstDecider = host;
        const auto proposals = m_proposals.extract(instance);
        if (!proposals || std::ranges::count(proposals.mapped(), digest) == 0)
        {
            fail(m_validity, ", which no host had proposed");
        }
    }
    else if (digest != record.digest)
    {
        fail(m_agreement,
             ", but host ",
             record.firstDecider,
             " had decided ",
             Quote(ShowValue(record.opening)),
             " at ",
             FormatInstant(times.start + times.first));
        m_disagreement = m_disagreement.value_or(Disagreement{instance, record.firstDecider, host});
    }

    Progress& progress = m_progress[m_group.RankOf(host)];
    if (instance < progress.decided)
    {
        return fail(m_integrity, ", after it had decided instance ", progress.decided - 1);
    }
    if (instance > progress.decided && (progress.decided > 0 || m_truth.GetCrashes(host).empty()))
    {
        fail(m_continuity,
             ", and so skipped ",
             instance == progress.decided + 1
                 ? Concat("instance ", progress.decided)
                 : Concat("instances ", progress.decided, " to ", instance - 1));
    }
    progress.decided = instance + 1;

    // What a host learns after a restart says nothing of how fast the instance was.
    if (m_truth.GetUpSince(host) <= times.start || m_truth.GetUpSince(host) == NEVER)
    {
        times.last = now - times.start;
        ++record.deciders;
        times.second = record.deciders == 2 ? times.last : times.second;
        times.majority = record.deciders == m_group.size / 2 + 1 ? times.last : times.majority;
    }
    while (m_settled.instances + Distribution::EXACT_SAMPLES < m_instances.size() &&
           m_instances[m_settled.instances].deciders == m_group.size)
    {
        m_settled.Add(m_instances[m_settled.instances].times);
    }
}

void
ConsensusChecker::Totals::Add(const InstanceTimes& next)
{
    const std::array samples = {next.first, next.second, next.majority, next.last};
    for (std::size_t i = 0; i < samples.size(); ++i)
    {
        if (samples[i] != NEVER)
        {
            times[i].Add(samples[i]);
        }
    }
    ++instances;
    rounds += next.rounds;
    mostRounds = std::max(mostRounds, next.rounds);
}

void
ConsensusChecker::OnCrash(HostId host)
{
    Progress& progress = m_progress[m_group.RankOf(host)];
    progress = {0, 0, std::max(progress.decided, progress.decidedBefore)};
}

const Property&
ConsensusChecker::GetValidity() const
{
    return m_validity;
}

const Property&
ConsensusChecker::GetIntegrity() const
{
    return m_integrity;
}

const Property&
ConsensusChecker::GetAgreement() const
{
    return m_agreement;
}

const std::optional<ConsensusChecker::Disagreement>&
ConsensusChecker::GetDisagreement() const
{
    return m_disagreement;
}

std::optional<uint64_t>
ConsensusChecker::GetUnsafeInstance() const
{
    return m_unsafeInstance;
}

const Property&
ConsensusChecker::GetContinuity() const
{
    return m_continuity;
}

std::optional<ConsensusChecker::Obligation>
ConsensusChecker::FindObligation() const
{
    std::optional<Obligation> lowest;
    for (const HostId host : m_group)
    {
        const Progress& progress = m_progress[m_group.RankOf(host)];
        Obligation obligation{host, progress.decided};
        if (progress.decided == 0 && !m_truth.GetCrashes(host).empty() && !m_instances.empty())
        {
            obligation = {host,
                          m_instances.size() - 1,
                          progress.decidedBefore == m_instances.size()};
        }
        if (m_truth.IsUp(host) &&
            obligation.instance < (lowest ? lowest->instance : m_instances.size()))
        {
            lowest = obligation;
        }
    }
    return lowest;
}

bool
ConsensusChecker::HasProposed(HostId host, uint64_t instance) const
{
    return m_progress[m_group.RankOf(host)].proposed > instance;
}

bool
ConsensusChecker::HasDecided(HostId host, uint64_t instance) const
{
    return m_progress[m_group.RankOf(host)].decided > instance;
}

InstanceTimes
ConsensusChecker::GetTimes(uint64_t instance) const
{
    return instance < m_instances.size() ? GetTimes(instance, FindObligation()) : InstanceTimes();
}

InstanceTimes
ConsensusChecker::GetTimes(uint64_t instance, const std::optional<Obligation>& obligation) const
{
    InstanceTimes times = m_instances[instance].times;
    times.last = obligation && obligation->instance <= instance ? NEVER : times.last;
    return times;
}

ConsensusTimings
ConsensusChecker::GetTimings() const
{
    const auto obligation = FindObligation();
    Totals totals = m_settled;
    while (totals.instances < m_instances.size())
    {
        totals.Add(GetTimes(totals.instances, obligation));
    }
    ConsensusTimings timings;
    timings.first = totals.times[0].Summarize();
    timings.second = totals.times[1].Summarize();
    timings.majority = totals.times[2].Summarize();
    timings.last = totals.times[3].Summarize();
    timings.proposed = m_instances.size();
    timings.decided = timings.first.count;
    timings.meanRounds = 1.0 * totals.rounds / std::max<uint64_t>(timings.decided, 1);
    timings.mostRounds = totals.mostRounds;
    return timings;
}

} // namespace ns3::ft
