// SPDX-License-Identifier: GPL-2.0-only

#include "ft-link-core.h"

#include "ns3/ft-error.h"

#include <algorithm>
#include <utility>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/** With every header, a datagram then fits an Ethernet frame. */
constexpr std::size_t DATAGRAM_BYTES = 1400;
constexpr std::size_t PIECE_HEADER_BYTES = 8;
constexpr std::size_t PIECE_BYTES = DATAGRAM_BYTES - PIECE_HEADER_BYTES;
constexpr uint64_t WINDOW_BYTES = 32768;
constexpr uint32_t EARLY_BITS = 64;

constexpr uint64_t FIRST = 1;
constexpr uint64_t LAST = 2;
constexpr int FLAG_BITS = 2;

constexpr Nanos LEAST_MARGIN = 10ms;
constexpr Nanos RETRY_GAP = 1ms;
constexpr double BACKOFF = 1.5;

/** A time as datagrams carry it. It wraps round, and only differences count. */
uint32_t
ToStamp(Nanos time)
{
    return static_cast<uint32_t>(time / 1us);
}

} // namespace

bool
LinkCore::Link::CanSend() const
{
    return cursor < queue.size() && queue[cursor].position - queue[0].position < WINDOW_BYTES;
}

void
LinkCore::Link::DropOldest(std::size_t count)
{
    queue.erase(queue.begin(), queue.begin() + count);
    oldest += count;
    cursor -= std::min<std::size_t>(cursor, count);
}

void
LinkCore::Link::Measure(Nanos sample)
{
    // The estimator of RFC 6298.
    const bool first = roundTrip == NEVER;
    deviation = first ? sample / 2 : (3 * deviation + std::chrono::abs(roundTrip - sample)) / 4;
    roundTrip = first ? sample : (7 * roundTrip + sample) / 8;
}

LinkCore::LinkCore(HostGroup group, HostId self, Incarnation incarnation, const LinkPolicy& policy)
    : m_group(std::move(group)),
      m_self(self),
      m_incarnation(incarnation),
      m_policy(policy),
      m_links(m_group.size)
{
    for (const HostId host : m_group)
    {
        if (incarnation > 0 && host != self)
        {
            Enqueue(host, nullptr, 0, 0);
        }
    }
}

LinkCore::Link&
LinkCore::GetLink(HostId host)
{
    return m_links[m_group.RankOf(host)];
}

void
LinkCore::Send(HostId to, const Payload& message)
{
    if (to == m_self || !m_group.Contains(to))
    {
        Refuse("host ", m_self, " has no link to host ", to);
    }
    if (message->size() > MAX_MESSAGE_BYTES)
    {
        Refuse("a message of ", message->size(), " bytes is past the limit of ", MAX_MESSAGE_BYTES);
    }
    Link& link = GetLink(to);
    if (link.status.crashed)
    {
        return;
    }
    if (link.doubted && link.queue.size() >= m_policy.backlog)
    {
        link.DropOldest(link.queue.size() - m_policy.backlog / 2);
        link.overflowed = true;
        ++m_overflows;
    }
    std::size_t offset = 0;
    do
    {
        Enqueue(to, message, offset, std::min(message->size() - offset, PIECE_BYTES));
        offset += PIECE_BYTES;
    } while (offset < message->size());
}

void
LinkCore::Enqueue(HostId to, const Payload& message, uint32_t offset, uint16_t size)
{
    Link& link = GetLink(to);
    const uint64_t position = link.queue.empty() ? 0
                                                 : link.queue.back().position +
                                                       link.queue.back().size + PIECE_HEADER_BYTES;
    link.queue.push_back({message, position, offset, size});
    MarkReady(to);
}

void
LinkCore::MarkReady(HostId host)
{
    if (!std::exchange(GetLink(host).ready, true))
    {
        m_ready.push_back(host);
    }
}

void
LinkCore::ArmRetry(Link& link, Nanos now)
{
    Nanos wait = link.roundTrip == NEVER ? m_policy.firstRetry
                                         : link.roundTrip + m_policy.ackDelay +
                                               std::max(4 * link.deviation, LEAST_MARGIN);
    for (uint32_t i = 0; i < link.retries && wait < m_policy.longestRetry; ++i)
    {
        wait = Scale(wait, BACKOFF);
    }
    link.retryAt = now + std::min(wait, m_policy.longestRetry);
    m_retryTime = std::min(m_retryTime, link.retryAt);
}

void
LinkCore::Receive(const LinkDatagram& datagram, Nanos now, LinkListener& listener)
{
    const HostId from = datagram.sender;
    if (from == m_self || !m_group.Contains(from) ||
        datagram.incarnation < GetLink(from).status.incarnation)
    {
        return;
    }
    if (Learn(from, {datagram.incarnation, false}))
    {
        listener.OnSuspicion(from);
        listener.OnReturn(from, datagram.incarnation);
    }
    if (datagram.acknowledged == m_incarnation)
    {
        TakeAcks(datagram, now);
    }
    if (datagram.pieces.empty())
    {
        return;
    }
    Link& link = GetLink(from);
    link.heardStamp = datagram.stamp;
    link.heardAt = now;
    if (!std::exchange(link.owesAck, true))
    {
        m_owedAcks.push_back(from);
        m_ackTime = std::min(m_ackTime, now + m_policy.ackDelay);
    }
    TakePieces(datagram, listener);
}

void
LinkCore::TakeAcks(const LinkDatagram& datagram, Nanos now)
{
    Link& link = GetLink(datagram.sender);
    if (datagram.echo != 0)
    {
        // Clocks that drift apart can make a very short round trip come out negative.
        link.Measure(std::max(static_cast<int32_t>(ToStamp(now) - datagram.echo), 1) * 1us);
    }
    uint32_t place = datagram.expected + 1 - link.oldest;
    for (uint64_t bits = datagram.early; bits != 0; bits >>= 1, ++place)
    {
        if ((bits & 1) != 0 && place < link.queue.size())
        {
            link.queue[place].arrived = true;
        }
    }
    const uint32_t done = datagram.expected - link.oldest;
    if (done == 0 || done > link.queue.size())
    {
        return;
    }
    link.DropOldest(done);
    link.retries = 0;
    link.retryAt = NEVER;
    if (link.cursor > 0)
    {
        ArmRetry(link, now);
    }
    if (link.CanSend())
    {
        MarkReady(datagram.sender);
    }
}

void
LinkCore::TakePieces(const LinkDatagram& datagram, LinkListener& listener)
{
    Link& link = GetLink(datagram.sender);
    if (datagram.oldest > link.expected)
    {
        link.expected = datagram.oldest;
        link.assembling = false;
    }
    const auto takeEarly = [&] {
        while (!link.early.empty() && link.early.begin()->first <= link.expected)
        {
            const auto piece = link.early.extract(link.early.begin());
            if (piece.key() == link.expected)
            {
                Assemble(datagram.sender, piece.mapped().flags, piece.mapped().bytes, listener);
            }
        }
    };
    takeEarly();
    for (ByteReader reader(datagram.pieces); !reader.GetRest().empty();)
    {
        const uint32_t number = datagram.oldest + reader.TakeNumber();
        const uint64_t flags = reader.TakeNumber();
        const std::string_view bytes = reader.TakeBytes(flags >> FLAG_BITS);
        if (reader.HasFailed())
        {
            return;
        }
        if (number == link.expected)
        {
            Assemble(datagram.sender, flags, bytes, listener);
            takeEarly();
        }
        else if (number > link.expected)
        {
            link.early.emplace(number, EarlyPiece{flags, std::string(bytes)});
        }
    }
}

void
LinkCore::Assemble(HostId from, uint64_t flags, std::string_view bytes, LinkListener& listener)
{
    Link& link = GetLink(from);
    ++link.expected;
    if ((flags & FIRST) != 0)
    {
        link.partial.clear();
        link.assembling = (flags & LAST) == 0;
        if (!link.assembling)
        {
            return listener.OnMessage(from, bytes);
        }
    }
    // The rest of a message whose start was given up is of no use.
    if (link.assembling)
    {
        link.partial += bytes;
        link.assembling = (flags & LAST) == 0;
        if (!link.assembling)
        {
            listener.OnMessage(from, std::exchange(link.partial, {}));
        }
    }
}

void
LinkCore::Retry(Nanos now)
{
    const auto link = std::ranges::min_element(m_links, [](const Link& a, const Link& b) {
        return a.retryAt < b.retryAt;
    });
    m_retryTime = link->retryAt;
    if (link->retryAt <= now)
    {
        link->retryAt = NEVER;
        link->cursor = 0;
        ++link->retries;
        MarkReady(m_group[link - m_links.begin()]);
        // One link at a time: where a burst has filled a queue, a second burst would do so again.
        m_retryTime = now + RETRY_GAP;
    }
}

void
LinkCore::CheckTimers(Nanos now)
{
    if (now >= m_retryTime)
    {
        Retry(now);
    }
    if (now >= m_ackTime)
    {
        m_ackTime = NEVER;
        for (const HostId host : m_owedAcks)
        {
            MarkReady(host);
        }
        m_owedAcks.clear();
    }
}

std::optional<LinkCore::Outgoing>
LinkCore::Poll(Nanos now)
{
    CheckTimers(now);
    while (!m_ready.empty())
    {
        if (now >= m_burstEnd)
        {
            m_burstEnd = now + 1ms;
            m_burstLeft = m_policy.burst;
        }
        if (m_burstLeft == 0)
        {
            break;
        }
        const HostId to = m_ready.front();
        m_ready.pop_front();
        Link& link = GetLink(to);
        link.ready = false;
        if (!link.status.crashed && (link.owesAck || link.CanSend()))
        {
            --m_burstLeft;
            return Compose(to, now);
        }
    }
    return std::nullopt;
}

LinkCore::Outgoing
LinkCore::Compose(HostId to, Nanos now)
{
    Link& link = GetLink(to);
    Outgoing outgoing{to, {}};
    LinkDatagram& datagram = outgoing.datagram;
    datagram.sender = m_self;
    datagram.incarnation = m_incarnation;
    datagram.acknowledged = link.status.incarnation;
    datagram.expected = link.expected;
    datagram.stamp = ToStamp(now);
    datagram.oldest = link.oldest;
    if (std::exchange(link.owesAck, false))
    {
        datagram.echo = link.heardStamp + ToStamp(now - link.heardAt);
    }
    for (auto i = link.early.begin();
         i != link.early.end() && i->first - link.expected - 1 < EARLY_BITS;
         ++i)
    {
        datagram.early |= uint64_t{1} << (i->first - link.expected - 1);
    }

    std::string& pieces = datagram.pieces;
    for (; link.CanSend() && pieces.size() + link.queue[link.cursor].size <= PIECE_BYTES;
         ++link.cursor)
    {
        Piece& piece = link.queue[link.cursor];
        // The oldest goes in any case, so that the receiver hears which pieces were given up.
        if (piece.arrived && link.cursor > 0)
        {
            continue;
        }
        outgoing.repeats = std::exchange(piece.sent, true) || outgoing.repeats;
        AppendNumber(pieces, link.cursor);
        if (!piece.message)
        {
            AppendNumber(pieces, 0);
            continue;
        }
        AppendNumber(pieces,
                     uint64_t{piece.size} << FLAG_BITS | (piece.offset == 0 ? FIRST : 0) |
                         (piece.offset + piece.size == piece.message->size() ? LAST : 0));
        pieces.append(*piece.message, piece.offset, piece.size);
    }
    if (link.cursor > 0 && link.retryAt == NEVER)
    {
        ArmRetry(link, now);
    }
    if (link.CanSend())
    {
        MarkReady(to);
    }
    return outgoing;
}

Nanos
LinkCore::GetFlushTime() const
{
    return m_ready.empty() ? m_ackTime : std::min(m_ackTime, m_burstEnd);
}

Nanos
LinkCore::GetRetryTime() const
{
    return m_retryTime;
}

bool
LinkCore::Learn(HostId host, Status status)
{
    Link& link = GetLink(host);
    if (!(link.status < status))
    {
        return false;
    }
    if (status.incarnation > link.status.incarnation)
    {
        link.expected = 0;
        link.early.clear();
        link.assembling = false;
        link.owesAck = false;
        link.overflowed = false;
    }
    link.status = status;
    link.DropOldest(status.crashed ? link.queue.size() : 0);
    for (Piece& piece : link.queue)
    {
        piece.arrived = false;
    }
    link.cursor = 0;
    link.retries = 0;
    link.retryAt = NEVER;
    if (m_incarnation > 0 && !status.crashed)
    {
        // This host's first greeting may have gone to the incarnation before.
        Enqueue(host, nullptr, 0, 0);
    }
    MarkReady(host);
    return true;
}

bool
LinkCore::Retract(HostId host, Incarnation incarnation)
{
    Status& status = GetLink(host).status;
    return status.incarnation == incarnation && std::exchange(status.crashed, false);
}

bool
LinkCore::SetDoubted(HostId host, bool doubted)
{
    Link& link = GetLink(host);
    link.doubted = doubted;
    return !doubted && std::exchange(link.overflowed, false);
}

Incarnation
LinkCore::GetIncarnation(HostId host) const
{
    return m_links[m_group.RankOf(host)].status.incarnation;
}

bool
LinkCore::HasGivenUp(HostId host) const
{
    const Link& link = m_links[m_group.RankOf(host)];
    return link.status.crashed || link.overflowed;
}

uint64_t
LinkCore::CountOverflows() const
{
    return m_overflows;
}

bool
LinkCore::IsSuspected(HostId host, Incarnation incarnation) const
{
    const Link& link = m_links[m_group.RankOf(host)];
    return link.doubted || Status{incarnation, false} < link.status;
}

Nanos
LinkCore::GetRoundTrip(HostId host) const
{
    return m_links[m_group.RankOf(host)].roundTrip;
}

std::size_t
LinkCore::CountQueued() const
{
    std::size_t count = 0;
    for (const Link& link : m_links)
    {
        count += link.queue.size();
    }
    return count;
}

} // namespace ns3::ft
