// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_CORE_H
#define FT_FEDERATION_CORE_H

#include "ns3/ft-heartbeat-core.h"
#include "ns3/ft-inquiries.h"
#include "ns3/ft-wan-exchange.h"

#include <boost/container/flat_set.hpp>

#include <memory>
#include <optional>
#include <set>

namespace ns3::ft
{

/**
 * One host's part in the federation, free of any network or simulator.
 *
 * Every host holds the whole view, and takes entries of other domains only from the dedicated
 * channel, so that the replicas agree. The lowest live host that has the view leads: it gives the
 * view to hosts that join and, if it is a replica, runs the WanExchange.
 */
class FederationCore
{
  public:
    /** What the driver has to do after an input. */
    struct Output
    {
        std::vector<Change> changes;    //!< for the host's suspicions
        std::vector<Entry> hearsay;     //!< for the domain's detector
        std::optional<NewsFrame> frame; //!< to broadcast, and to confirm with OnFrameAired
        std::vector<Envelope> datagrams;
        Nanos wake = NEVER; //!< when to call Poll again
    };

    FederationCore(const Roster& roster,
                   const FederationPolicy& policy,
                   HostId self,
                   Incarnation incarnation,
                   Nanos now);

    /** The domain can now hear this incarnation. A recovered host does not lead before that. */
    void OnAdmitted(Nanos now);
    void OnPeerUpdate(const PeerUpdate& update, Nanos now);
    void OnFrame(const NewsFrame& frame, Nanos now);
    void OnFrameAired(Nanos now);
    void OnDatagram(const WanMessage& message, Nanos now);
    /** Sees to it that the view comes to cover an incarnation that is known to have begun. */
    void Watch(HostId host, Incarnation incarnation, Nanos now);
    Output Poll(Nanos now);

    /** Whether the host has restarted, and still waits for the view. */
    bool IsJoining() const;
    /** Whether the host is its domain's active module. */
    bool IsActive() const;
    /** How many other modules it keeps state for. */
    std::size_t GetLinkCount() const;

  private:
    /** The keys of a view: the hosts, then the domains' reachability. */
    HostRange GetKeys() const;
    void Publish(Change change);
    void Merge(const Change& change, Nanos now);
    void Apply(const NewsFrame& frame, Nanos now);
    void FollowSnapshot(const NewsFrame& frame);
    void CompareWithLeader(const NewsFrame& frame, Nanos now);
    void ReconsiderRole(Nanos now);
    void TakeOffice(bool veryFirst, Nanos now);
    std::optional<NewsFrame> NextFrame(Nanos now);
    NewsFrame TakeCorrection();

    const Roster& m_roster;
    FederationPolicy m_policy;
    HostId m_self;
    HostRange m_home;
    View m_view;
    boost::container::flat_set<HostId> m_joining;
    Inquiries m_inquiries;
    Output m_output;

    bool m_admitted;
    bool m_leads = false;
    uint64_t m_serial;
    std::unique_ptr<WanExchange> m_exchange;
    std::optional<NewsFrame> m_frameOnAir;

    bool m_snapshotWanted = false;
    std::vector<NewsFrame> m_snapshotToSend; //!< last part first
    HostId m_snapshotSender;
    uint32_t m_snapshotPartsHeard = 0;
    bool m_snapshotKnowsMe = false;
    std::set<HostId> m_beyondSnapshot; //!< believed up here in an incarnation that the leader lacks
    Nanos m_correctionTime = NEVER;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_CORE_H
