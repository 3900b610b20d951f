// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_POOL_RELAY_H
#define FT_POOL_RELAY_H

#include "ns3/ft-nanos.h"
#include "ns3/ft-roster.h"
#include "ns3/ft-view.h"

#include <functional>
#include <map>
#include <set>
#include <tuple>

namespace ns3::ft
{

/** What a domain says of a subject. Notices merge by maximum, so their order does not matter. */
struct Notice
{
    uint32_t subject = 0; //!< a host; or the number of hosts plus a domain, for its silence
    Incarnation incarnation = 0;
    uint32_t turns = 0; //!< how often the opinion of that incarnation has changed

    bool IsSuspicion() const
    {
        return turns % 2 == 1;
    }

    bool Outranks(const Notice& other) const
    {
        return std::tie(incarnation, turns) > std::tie(other.incarnation, other.turns);
    }
};

/** A datagram of the relay. An acknowledgement says what its sender holds of the same subjects. */
struct RelayMessage
{
    /** As many as fit in 1,400 bytes. */
    static constexpr uint32_t MAX_NOTICES = 116;

    HostId sender{};
    bool acknowledges = false;
    std::vector<Notice> notices{};
};

/** How the pools of a detector are joined. */
struct RelayPolicy
{
    uint32_t gateways = 3;
    Nanos retryInterval = std::chrono::milliseconds(200);
    /** How long the pools get to catch up with another gateway's notice before it is overruled. */
    Nanos holdOff = std::chrono::seconds(2);

    HostRange GetGateways(HostRange domain) const
    {
        return {domain.first, std::min(domain.size, gateways)};
    }
};

/**
 * One host's part in carrying the findings of each domain's pool to the hosts of all others.
 *
 * A domain's lowest trusted gateway is its speaker. It sends its opinions to every gateway, and
 * passes those of other domains on to its own hosts, each until it is acknowledged. The relay has
 * no clock or socket, and is the same for every detector.
 */
class PoolRelay
{
  public:
    /** What the relay needs from whatever drives it. */
    struct Driver
    {
        std::function<void(HostId to, RelayMessage message)> send;
        /** A change of opinion about a host of another domain, and whether silence caused it. */
        std::function<void(const Change& change, bool onSilence)> report;
        /** Pool::VouchesFor, of the domain's pool for a neighbour and of the WAN's for others. */
        std::function<bool(HostId host)> vouchesFor;
    };

    PoolRelay(const Roster& roster,
              const RelayPolicy& policy,
              HostId self,
              Incarnation incarnation,
              Nanos now,
              Driver driver);

    void OnDomainOpinion(const Entry& opinion, Nanos now);
    void OnWanOpinion(const Entry& opinion, Nanos now);
    void OnMessage(const RelayMessage& message, Nanos now);
    /** Does whatever is due. */
    void OnWake(Nanos now);
    /** When something is due next; it may have passed. */
    Nanos GetWakeTime() const;

  private:
    /** The subjects whose notices a peer has yet to acknowledge. */
    struct Backlog
    {
        std::set<uint32_t> subjects;
        uint32_t attempts = 0;
        Nanos due = NEVER;
    };

    /** When a peer is due, and its rank in its domain: speakers are likely to be the lowest. */
    using Turn = std::tuple<Nanos, uint32_t, HostId>;

    bool IsHost(uint32_t subject) const;
    bool IsGateway(HostId host) const;
    HostRange GetGateways(DomainId domain) const;
    uint32_t GetSilence(DomainId domain) const;
    /** Whether this domain issues the subject's notices. */
    bool IsOurs(uint32_t subject) const;
    Notice GetNotice(uint32_t subject) const;
    Status GetOpinion(uint32_t subject) const;
    bool VouchesFor(uint32_t subject) const;

    void ChooseSpeaker(Nanos now);
    void ReviewAt(uint32_t subject, Nanos time);
    void Review(uint32_t subject, Nanos now);
    void Merge(const Notice& notice, HostId source, Nanos now);
    void Echo(HostId host, Nanos now);
    void Publish(const Notice& notice, const Notice& before) const;

    std::vector<HostId> ListAudience(bool acrossWan) const;
    bool Concerns(HostId peer, uint32_t subject) const;
    void Owe(HostId peer, uint32_t subject, Nanos now);
    void OweAll(HostId peer, Nanos now);
    void SetDue(HostId peer, Nanos due);
    void Settle(HostId peer);
    bool IsExcused(HostId peer) const;
    void TakeAcknowledgement(const RelayMessage& message, Nanos now);
    void Attempt(HostId peer, Nanos now);

    const Roster& m_roster;
    RelayPolicy m_policy;
    HostId m_self;
    HostRange m_home;
    Driver m_driver;
    HostId m_speaker;

    std::map<uint32_t, Notice> m_notices;
    std::map<uint32_t, Status> m_opinions; //!< of this host's pools, by subject
    std::set<HostId> m_silentGateways;
    std::map<uint32_t, Nanos> m_reviews;  //!< when to hold a subject's notice against the opinion
    std::map<uint32_t, Nanos> m_restarts; //!< when a notice last told of a host's new incarnation

    std::map<HostId, Backlog> m_backlogs;
    std::set<Turn> m_turns;
    Nanos m_burstEnd{};
    uint32_t m_burstLeft = 0;
};

} // namespace ns3::ft

#endif // FT_POOL_RELAY_H
