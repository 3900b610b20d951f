// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_AGENT_H
#define FT_ELECTION_AGENT_H

#include "ns3/ft-election-process.h"
#include "ns3/ft-host-environment.h"
#include "ns3/net-device.h"

namespace ns3::ft
{

/** A Draw from an ns-3 stream. */
Draw DrawFrom(Ptr<UniformRandomVariable> random);

/**
 * Runs an ElectionProcess on a host, by beacons on point-to-point, CSMA and WiFi devices.
 *
 * A beacon is a one-hop IPv4 broadcast that goes straight to the device, so the node needs no IP
 * stack and no address. An ElectionHelper installs the agent, and derives what is left at 0.
 */
class ElectionAgent : public HostApplication
{
  public:
    /** The IP protocol number of beacons, which is one for experiments. */
    static constexpr uint8_t PROTOCOL = 253;

    static TypeId GetTypeId();
    ElectionAgent();

    /** Signature of the Standing trace source. */
    using StandingCallback = void (*)(HostId host, const Standing& standing);
    /** Signature of the Upset trace source. */
    using UpsetCallback = void (*)(HostId host, const char* what);
    /** Signature of the Tx trace source. */
    using TxCallback = void (*)(const Packet& beacon, const NetDevice& device);

    /** Gives the agent its id, its rule and its devices, before the simulation starts. */
    void Configure(ElectionId id,
                   std::shared_ptr<const ElectionRule> rule,
                   std::vector<Ptr<NetDevice>> devices);
    /** Has the agent follow no id whose host, if it has one, the detector suspects. */
    void DropSuspects(Ptr<FailureDetector> detector,
                      std::function<std::optional<HostId>(ElectionId)> findHost);
    /** Fixes the random stream of jitter and corruption; gives 1. */
    int64_t AssignStream(int64_t stream);

    /** Changes the value whose maximum is sought. It survives a crash. */
    void SetValue(uint32_t value);
    /** A transient fault: arbitrary state and caches, and an arbitrary beacon on every link. */
    void Corrupt();

    Rank GetRank() const;
    /** Its leader, parent and distance; while it is down, the last that it had. */
    const Standing& GetStanding() const;
    /** The neighbours that it hears both ways. */
    std::vector<ElectionId> GetNeighbours() const;

  protected:
    void OnStart() override;
    void OnStop() override;
    void DoDispose() override;

  private:
    /** Sends a message to the device of a link. */
    struct Links : HostEnvironment
    {
        using HostEnvironment::HostEnvironment;
        void Send(HostId link, std::string_view message) override;
    };

    void Receive(Ptr<NetDevice> device,
                 Ptr<const Packet> packet,
                 uint16_t protocol,
                 const Address& from,
                 const Address& to,
                 NetDevice::PacketType type);

    std::vector<uint32_t> m_linkOfDevice; //!< by interface index
    Links m_links{this};
    std::unique_ptr<ElectionProcess> m_process;
    Standing m_published;

    ElectionId m_id = 0;
    std::shared_ptr<const ElectionRule> m_rule;
    std::vector<Ptr<NetDevice>> m_devices;
    std::vector<Address> m_broadcasts; //!< by link
    bool m_checksums = false;
    ElectionCore::Filter m_isDropped;
    Ptr<UniformRandomVariable> m_random;

    uint32_t m_value = 0;
    Time m_period;
    Time m_minInterval;
    Time m_holdTime;
    std::string m_follow;
    FollowChoice m_followChoice = FollowChoice::RANDOM;
    bool m_startCorrupt = false;
    TracedCallback<HostId, const Standing&> m_standingTrace;
    TracedCallback<HostId, const char*> m_upsetTrace;
    TracedCallback<const Packet&, const NetDevice&> m_txTrace;
};

} // namespace ns3::ft

#endif // FT_ELECTION_AGENT_H
