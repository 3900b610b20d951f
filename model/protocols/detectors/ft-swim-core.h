// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_CORE_H
#define FT_SWIM_CORE_H

#include "ns3/ft-swim-membership.h"

#include <deque>
#include <optional>

namespace ns3::ft
{

/**
 * One host's SWIM with Lifeguard: probes, indirect probes, gossip, full sync and local health.
 *
 * It has no clock or socket. Times are readings of the host's clock.
 */
class SwimCore
{
  public:
    /** What the core needs from whatever drives it. */
    struct Driver
    {
        std::function<void(HostId to, SwimMessage message)> send;
        SwimMembership::Listener report;
        std::function<double()> draw; //!< a random number from 0 up to 1
        std::function<void(HostId accused)> onAccuse = [](HostId) {};
        std::function<void(uint32_t refutations)> onRefute = [](uint32_t) {};
    };

    SwimCore(const SwimPolicy& policy,
             uint32_t hosts,
             HostId self,
             Incarnation incarnation,
             Nanos now,
             Driver driver);

    void OnMessage(const SwimMessage& message, Nanos now);
    /** Does whatever is due. */
    void OnWake(Nanos now);
    /** When something is due next; it may have passed. */
    Nanos GetWakeTime() const;

    /** Lifeguard's local health score: 0 is healthy, and each point slows the probing. */
    uint32_t GetHealth() const;
    /** Whether a member is alive, by more than the trust that a restarted host begins with. */
    bool VouchesFor(HostId host) const;
    const SwimMembership& GetMembership() const;

  private:
    /** This host's own probe, until it is answered. */
    struct Probe
    {
        HostId target;
        RumourStamp stamp;
        uint32_t sequence = 0;
        Nanos askOthersAt{};
        Nanos deadline{};
        int32_t silentHelpers = 0;
        bool helped = false;
    };

    /** A probe on another host's behalf. */
    struct Errand
    {
        HostId client;
        uint32_t clientSequence = 0;
        uint32_t sequence = 0;
        Nanos start{};
    };

    using Filter = std::function<bool(HostId host, const SwimMembership::Member& member)>;

    void StartProbe(Nanos now);
    void AskOthers();
    void FailProbe(Nanos now);
    void OnAck(uint32_t sequence);
    void Ping(HostId target, uint32_t sequence);
    Nanos GetNackTime(const Errand& errand) const;
    void TendErrands(Nanos now);
    void Gossip(Nanos now);
    void Sync(Nanos now);
    void Reconnect(Nanos now);
    void SendState(HostId to, SwimMessage::Kind last);
    void Send(HostId to, SwimMessage message);
    void ChangeHealth(int32_t change);
    uint32_t DrawBelow(uint32_t count) const;
    std::vector<HostId> Pick(uint32_t count, const Filter& filter);

    SwimPolicy m_policy;
    uint32_t m_hosts;
    HostId m_self;
    Driver m_driver;
    SwimMembership m_membership;

    std::vector<HostId> m_probeOrder; //!< the other hosts; shuffled as the round goes on
    std::vector<HostId> m_pickOrder;  //!< the other hosts; shuffled by each choice
    uint32_t m_probed = 0;
    uint32_t m_sequence = 0;
    int32_t m_health = 0;
    bool m_informed; //!< it has been there from the start, or has had a full sync
    std::optional<Probe> m_probe;
    std::deque<Errand> m_errands; //!< oldest first

    Nanos m_nextProbe;
    Nanos m_nextGossip;
    Nanos m_nextSync;
    Nanos m_nextReconnect;
};

} // namespace ns3::ft

#endif // FT_SWIM_CORE_H
