// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_DOMAIN_DETECTOR_H
#define FT_DOMAIN_DETECTOR_H

#include "ns3/ft-failure-detector.h"
#include "ns3/ft-heartbeat-bounds.h"
#include "ns3/ft-heartbeat-core.h"
#include "ns3/ft-moving-timer.h"
#include "ns3/packet.h"

#include <optional>

namespace ns3::ft
{

/** What the layer above a DomainDetector hears from it. */
class DomainListener
{
  public:
    virtual ~DomainListener() = default;
    /** This incarnation can now be heard in its domain. */
    virtual void OnAdmitted() = 0;
    virtual void OnPeerUpdate(const PeerUpdate& update) = 0;
    /** Another host's broadcast. */
    virtual void OnBroadcast(const Packet& payload) = 0;
    /** The last broadcast has gone out, often enough for every live host to have it. */
    virtual void OnBroadcastDone() = 0;
};

/**
 * The perfect detector of one domain, on a dedicated channel that also carries the federation's
 * news. This class detects; a subclass gets frames on and off the channel in bounded time.
 */
class DomainDetector : public FailureDetector
{
  public:
    /** The most that one broadcast may hold. */
    static constexpr uint32_t MAX_BROADCAST_BYTES = 1024;

    static TypeId GetTypeId();
    DomainDetector();

    DetectorClass GetClass() const override;
    HostRange GetScope() const override;
    void Watch(HostId host, Incarnation incarnation) override;

    /** Gives the detector its device, which it has to itself. */
    virtual void SetDevice(Ptr<NetDevice> device) = 0;
    virtual Ptr<NetDevice> GetDevice() const = 0;

    Synchrony GetSynchrony() const;
    /** Derives the bounds. Throws an InputError if the channel cannot meet the settings. */
    virtual HeartbeatBounds GetBounds() const = 0;
    /** The Timeout attribute if it is set, else the derived one. */
    Nanos GetTimeout() const;
    /** The longest from a crash until every live host of the domain suspects it. */
    Nanos GetDetectionBound() const;

    /** Shifts the heartbeats by a share of the period. It must be the same for a whole domain. */
    void SetPhase(double share);
    void SetListener(DomainListener* listener);
    /** Sets the flag in this host's heartbeats that asks for the federation's view. */
    void SetJoining(bool joining);
    /** See HeartbeatCore::HearOf. */
    void HearOf(const Entry& hearsay);
    /** Sends to all hosts of the domain. The next may follow after OnBroadcastDone. */
    virtual void Broadcast(Ptr<Packet> payload) = 0;

  protected:
    void DoInitialize() override;
    void OnStop() override;

    /** Starts the peers' deadlines, and this incarnation's count of heartbeats. */
    void StartWatching(const HeartbeatBounds& bounds);
    double GetPhase() const;
    /** The heartbeat to send now. */
    Heartbeat GetHeartbeat() const;
    /** A heartbeat of this incarnation has wholly left. */
    void CountHeartbeat();

    /** Takes a heartbeat from the channel. */
    void Hear(const Heartbeat& heartbeat, Nanos trueNow)
    {
        // The device stamps the arrival, so a pause does not move the deadline.
        Deliver([this, heartbeat, arrival = GetHost().GetClock().Read(trueNow)] {
            if (m_core->Hear(heartbeat, arrival))
            {
                PublishUpdates(arrival);
            }
        });
    }

    /** Takes a broadcast from the channel. */
    void HearBroadcast(Ptr<const Packet> payload);
    /** Tells the listener that the broadcast is out. */
    void FinishBroadcast();

  private:
    Nanos ChooseTimeout(const HeartbeatBounds& bounds) const;
    void OnDeadline();
    void PublishUpdates(Nanos now);

    std::optional<HeartbeatCore> m_core;
    MovingTimer m_deadlineTimer;
    DomainListener* m_listener = nullptr;
    uint64_t m_heartbeatsSent = 0;
    bool m_joining = false;
    Nanos m_warmUp{};
    double m_phase = 0;

    Time m_period;
    Time m_timeout;
    Time m_maxStall;
    double m_maxDrift = 0;
    uint32_t m_maxLostFrames = 0;
};

} // namespace ns3::ft

#endif // FT_DOMAIN_DETECTOR_H
