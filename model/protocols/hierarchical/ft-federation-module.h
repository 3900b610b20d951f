// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_MODULE_H
#define FT_FEDERATION_MODULE_H

#include "ns3/ft-datagram-socket.h"
#include "ns3/ft-domain-detector.h"
#include "ns3/ft-federation-core.h"

#include <optional>

namespace ns3::ft
{

/**
 * The hierarchical detector as one host sees it, over the whole federation: perfect, or eventually
 * perfect if it is Partitionable.
 *
 * It drives a FederationCore between the domain's detector and a UDP port on the data network.
 */
class FederationModule : public FailureDetector, private DomainListener
{
  public:
    static TypeId GetTypeId();
    FederationModule();

    /** Signature of the Active trace source. */
    using ActiveCallback = void (*)(HostId host, bool active);

    /** Signature of the Sent trace source. */
    using SentCallback = void (*)(HostId from, HostId to);

    /** Builds on a detector that was added to the node before this module. */
    void SetDomainDetector(Ptr<DomainDetector> detector);
    /** Shifts the probes of a Partitionable module by a share of their interval. */
    void SetProbePhase(double share);
    DetectorClass GetClass() const override;
    void Watch(HostId host, Incarnation incarnation) override;
    FederationPolicy GetPolicy() const;
    /** Whether this replica speaks for its domain now. */
    bool IsActive() const;
    /** How many other modules it keeps state for. */
    std::size_t GetLinkCount() const;

  protected:
    void OnDetectorStart() override;
    void OnStop() override;
    void DoDispose() override;

  private:
    void OnAdmitted() override;
    void OnPeerUpdate(const PeerUpdate& update) override;
    void OnBroadcast(const Packet& payload) override;
    void OnBroadcastDone() override;
    void OnDatagram(const Packet& payload);
    void Act();
    void SetActive(bool active);

    Ptr<DomainDetector> m_domainDetector;
    std::optional<FederationCore> m_core;
    DatagramSocket m_socket;
    HostTimer m_wakeTimer;
    bool m_active = false;

    uint32_t m_replicas = 0;
    bool m_refill = true;
    Time m_retryInterval;
    uint32_t m_earlyRepeats = 0;
    uint32_t m_burst = 0;
    uint32_t m_levels = 0;
    bool m_partitionable = false;
    Time m_probeInterval;
    double m_probePhase = 0;
    Time m_unreachableTimeout;
    uint16_t m_port = 0;
    TracedCallback<HostId, bool> m_activeTrace;
    TracedCallback<HostId, HostId> m_sentTrace;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_MODULE_H
