// SPDX-License-Identifier: GPL-2.0-only

#include "ft-sequence-core.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** A message starts with twice its slot, plus this if it is an outcome. */
constexpr uint64_t OUTCOME = 1;
/** Naming more would only lengthen every message. */
constexpr std::size_t MOST_LEADERS = 8;

} // namespace

SequenceCore::SequenceCore(Setup setup, SequenceLinks& links)
    : m_setup(std::move(setup)),
      m_links(links),
      m_places(m_setup.size),
      m_voters(m_setup.size),
      m_incarnations(m_setup.size),
      m_concluded(m_setup.size),
      m_reaches(m_setup.size, NEVER)
{
    m_incarnations[m_setup.rank] = m_setup.incarnation;
    Install({});
}

uint64_t
SequenceCore::GetNextInstance() const
{
    return m_instance + m_proposals.size();
}

bool
SequenceCore::IsVoter() const
{
    return m_voters[m_setup.rank] == m_setup.incarnation;
}

const std::vector<uint32_t>&
SequenceCore::GetOrder() const
{
    return m_order;
}

const std::vector<Incarnation>&
SequenceCore::GetVoters() const
{
    return m_voters;
}

std::size_t
SequenceCore::CountKept() const
{
    return m_log.GetSize();
}

void
SequenceCore::Propose(std::string value)
{
    m_proposals.push_back(std::move(value));
    Settle();
}

std::optional<SequenceCore::Heading>
SequenceCore::ReadHeading(std::string_view bytes)
{
    ByteReader reader(bytes);
    const uint64_t head = reader.TakeNumber();
    Heading heading{head / 2, head % 2 == OUTCOME};
    heading.subject = reader.TakeNumber();
    heading.round = reader.TakeNumber();
    heading.stamp = reader.TakeNumber();
    heading.value = reader.GetRest();
    return reader.HasFailed() ? std::nullopt : std::optional(heading);
}

void
SequenceCore::Receive(uint32_t rank, std::string_view bytes)
{
    const auto heading = ReadHeading(bytes);
    if (!heading)
    {
        return;
    }
    const auto& [slot, isOutcome, subject, round, stamp, value] = *heading;
    if (isOutcome)
    {
        ReceiveOutcome(rank, *heading);
    }
    else if (slot >= m_slot)
    {
        ConsensusMessage message{static_cast<uint8_t>(subject), round, stamp, std::string(value)};
        if (slot == m_slot && m_core)
        {
            Feed(rank, std::move(message));
        }
        else
        {
            m_inbox.push_back({slot, rank, std::move(message)});
        }
    }
    Settle();
}

void
SequenceCore::ReceiveOutcome(uint32_t rank, const Heading& heading)
{
    m_reaches[rank] = heading.stamp > 0 ? Nanos(heading.stamp * 1us) : NEVER;
    m_concluded[rank] = std::max(m_concluded[rank], heading.slot + 1);
    if (heading.slot < m_slot)
    {
        return;
    }
    m_log.Add(Decode(heading.slot, heading.subject, heading.round, heading.value));
    const Outcome& outcome = *m_log.Find(heading.slot);
    // A voter is left behind only if the others have given up on it by mistake.
    const bool outside = !IsVoter() || outcome.decree.oldestNeeded > m_slot;
    if (outside && outcome.decree.GetVoter(m_setup.rank) == m_setup.incarnation &&
        m_log.IsCompleteUpTo(outcome))
    {
        JoinAt(outcome);
    }
}

Outcome
SequenceCore::Decode(uint64_t slot,
                     uint64_t instance,
                     uint32_t rounds,
                     std::string_view bytes) const
{
    std::optional<Decree> decree = Decree::Decode(bytes, m_setup.size);
    // What a faulty algorithm has made up goes to the user as it is, for the checker to see.
    return {slot, instance, rounds, decree ? std::move(*decree) : Decree{std::string(bytes)}};
}

void
SequenceCore::Feed(uint32_t rank, ConsensusMessage message)
{
    if (!m_decided)
    {
        m_core->Receive(m_places[rank], std::move(message), *this);
    }
    if (!m_decided)
    {
        m_core->Advance(*this);
    }
}

void
SequenceCore::OnSuspicion()
{
    if (m_core)
    {
        m_core->Advance(*this);
        Settle();
    }
}

void
SequenceCore::OnReturn(uint32_t rank, Incarnation incarnation)
{
    Welcome(rank, incarnation);
    Settle();
}

void
SequenceCore::Welcome(uint32_t rank, Incarnation incarnation)
{
    if (incarnation > m_incarnations[rank])
    {
        m_incarnations[rank] = incarnation;
        m_concluded[rank] = 0;
    }
    m_hostWaitsToVote = m_incarnations != m_voters;
    SendLog(rank);
}

void
SequenceCore::SendLog(uint32_t rank)
{
    m_log.Visit(m_concluded[rank], m_slot, [&](const Outcome& outcome) {
        m_links.Send(rank, Encode(outcome));
    });
}

std::optional<Decision>
SequenceCore::TakeDecision()
{
    if (m_decisions.empty())
    {
        return std::nullopt;
    }
    Decision decision = std::move(m_decisions.front());
    m_decisions.pop_front();
    return decision;
}

void
SequenceCore::Settle()
{
    while (IsVoter())
    {
        if (const Outcome* outcome = m_log.Find(m_slot))
        {
            Conclude(*outcome);
        }
        else if (!m_core && (!m_proposals.empty() || m_hostWaitsToVote))
        {
            OpenSlot();
        }
        else
        {
            return;
        }
    }
}

uint64_t
SequenceCore::FindOldestNeeded() const
{
    uint64_t oldest = m_slot;
    for (uint32_t rank = 0; rank < m_setup.size; ++rank)
    {
        if (rank != m_setup.rank && !m_links.HasGivenUp(rank))
        {
            oldest = std::min(oldest, m_concluded[rank]);
        }
    }
    return std::max(oldest, m_oldestNeeded);
}

void
SequenceCore::OpenSlot()
{
    Decree decree{m_proposals.empty() ? std::nullopt : std::optional(m_proposals.front()),
                  ChooseLeaders(),
                  {},
                  FindOldestNeeded()};
    for (uint32_t rank = 0; rank < m_setup.size; ++rank)
    {
        if (m_incarnations[rank] > 0)
        {
            decree.voters.emplace_back(rank, m_incarnations[rank]);
        }
    }
    m_core = m_setup.createCore();
    m_core->Propose(decree.Encode(), *this);
    if (!m_decided)
    {
        m_core->Advance(*this);
    }
    for (Waiting& waiting : std::exchange(m_inbox, {}))
    {
        waiting.slot == m_slot ? Feed(waiting.rank, std::move(waiting.message))
                               : m_inbox.push_back(std::move(waiting));
    }
}

void
SequenceCore::JoinAt(const Outcome& outcome)
{
    m_log.Trim(outcome);
    m_slot = outcome.slot;
    if (const Outcome* last = m_log.FindLastValue(m_slot))
    {
        Deliver(*last);
    }
    // Those from whom this host has the log may crash before they have told everybody.
    for (uint32_t rank = 0; rank < m_setup.size; ++rank)
    {
        if (rank != m_setup.rank)
        {
            SendLog(rank);
        }
    }
    Conclude(outcome);
}

void
SequenceCore::Deliver(const Outcome& outcome)
{
    if (outcome.decree.value && outcome.instance >= m_undelivered)
    {
        m_undelivered = outcome.instance + 1;
        m_decisions.push_back({outcome.instance, *outcome.decree.value, outcome.rounds});
    }
}

void
SequenceCore::Conclude(const Outcome& outcome)
{
    Deliver(outcome);
    const uint64_t next = outcome.instance + (outcome.decree.value ? 1 : 0);
    for (; m_instance < next && !m_proposals.empty(); ++m_instance)
    {
        m_proposals.pop_front();
    }
    m_instance = next;
    m_core.reset();
    m_decided = false;
    std::erase_if(m_inbox, [this](const Waiting& waiting) { return waiting.slot <= m_slot; });
    m_oldestNeeded = std::min(outcome.decree.oldestNeeded, m_slot);
    m_log.Trim(outcome);
    Install(outcome.decree);
    ++m_slot;
    SendToOthers(Encode(outcome));
}

void
SequenceCore::Install(const Decree& decree)
{
    for (const auto& [rank, incarnation] : decree.voters)
    {
        m_voters[rank] = incarnation;
        if (incarnation > m_incarnations[rank] && rank != m_setup.rank)
        {
            m_links.HearOf(rank, incarnation);
            Welcome(rank, incarnation);
        }
    }
    m_hostWaitsToVote = m_incarnations != m_voters;

    m_order = decree.leaders;
    for (uint32_t rank = 0; rank < m_setup.size; ++rank)
    {
        if (std::ranges::count(decree.leaders, rank) == 0)
        {
            m_order.push_back(rank);
        }
    }
    for (ProcessId place = 0; place < m_setup.size; ++place)
    {
        m_places[m_order[place]] = place;
    }
}

Nanos
SequenceCore::MeasureReach() const
{
    if (m_setup.adaptTo.value_or(0) == 0)
    {
        return NEVER;
    }
    std::vector<Nanos> trips;
    for (uint32_t rank = 0; rank < m_setup.size; ++rank)
    {
        if (rank != m_setup.rank && !m_links.IsSuspected(rank, m_incarnations[rank]))
        {
            trips.push_back(m_links.GetRoundTrip(rank));
        }
    }
    if (trips.empty())
    {
        return NEVER;
    }
    const auto last = trips.begin() + std::min<std::size_t>(*m_setup.adaptTo, trips.size()) - 1;
    std::nth_element(trips.begin(), last, trips.end());
    return *last;
}

std::vector<uint32_t>
SequenceCore::ChooseLeaders() const
{
    if (!m_setup.adaptTo)
    {
        return {};
    }
    std::vector<std::pair<Nanos, uint32_t>> candidates{{MeasureReach(), m_setup.rank}};
    for (uint32_t rank = 0; rank < m_setup.size; ++rank)
    {
        if (rank != m_setup.rank && !m_links.IsSuspected(rank, m_incarnations[rank]))
        {
            candidates.emplace_back(m_reaches[rank], rank);
        }
    }
    std::vector<uint32_t> leaders(std::min(candidates.size(), MOST_LEADERS));
    const auto end = candidates.begin() + leaders.size();
    std::partial_sort(candidates.begin(), end, candidates.end());
    std::transform(candidates.begin(), end, leaders.begin(), [](const auto& candidate) {
        return candidate.second;
    });
    return leaders;
}

uint32_t
SequenceCore::GetSize() const
{
    return m_setup.size;
}

ProcessId
SequenceCore::GetSelf() const
{
    return m_places[m_setup.rank];
}

bool
SequenceCore::IsSuspected(ProcessId process) const
{
    const uint32_t rank = m_order.at(process);
    const bool suspected = rank != m_setup.rank && m_links.IsSuspected(rank, m_voters[rank]);
    if (suspected)
    {
        m_links.OnSkip(m_instance, rank, m_voters[rank]);
    }
    return suspected;
}

void
SequenceCore::Send(ProcessId to, const ConsensusMessage& message)
{
    m_links.OnStep(m_instance, message);
    m_links.Send(m_order.at(to), Encode(message));
}

void
SequenceCore::SendToAll(const ConsensusMessage& message)
{
    m_links.OnStep(m_instance, message);
    SendToOthers(Encode(message));
}

void
SequenceCore::SendToOthers(const Payload& message)
{
    // The next coordinators come first, and no host is everybody's first.
    for (uint32_t step = 1; step < m_setup.size; ++step)
    {
        m_links.Send(m_order[(GetSelf() + step) % m_setup.size], message);
    }
}

void
SequenceCore::Decide(const std::string& value, uint32_t rounds)
{
    m_decided = true;
    m_log.Add(Decode(m_slot, m_instance, rounds, value));
}

namespace
{

/** Both kinds of message are four numbers and a value. */
Payload
Pack(std::initializer_list<uint64_t> numbers, const std::string& value)
{
    auto bytes = std::make_shared<std::string>();
    for (const uint64_t number : numbers)
    {
        AppendNumber(*bytes, number);
    }
    *bytes += value;
    return bytes;
}

} // namespace

Payload
SequenceCore::Encode(const ConsensusMessage& message) const
{
    return Pack({2 * m_slot, message.kind, message.round, message.stamp}, message.value);
}

Payload
SequenceCore::Encode(const Outcome& outcome) const
{
    const Nanos reach = MeasureReach();
    const uint64_t micros = reach == NEVER ? 0 : reach / 1us;
    return Pack({2 * outcome.slot + OUTCOME, outcome.instance, outcome.rounds, micros},
                outcome.decree.Encode());
}

} // namespace ns3::ft
