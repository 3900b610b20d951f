// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_WAN_H
#define FT_WAN_H

#include "ns3/ft-episodes.h"
#include "ns3/ft-port.h"
#include "ns3/ft-routes.h"
#include "ns3/ft-stream-family.h"
#include "ns3/node.h"
#include "ns3/nstime.h"

#include <array>
#include <optional>
#include <vector>

namespace ns3::ft
{

/** The data rate of a CSMA or point-to-point device in bit/s; 0 for any other. */
uint64_t GetBitRate(Ptr<NetDevice> device);

/**
 * The routers and the links between them: their faults, and the routes around those.
 *
 * Routes are the paths of least delay. They stand in for a link-state protocol that sends no
 * packets, and follow a fault after the ConvergenceDelay. Flows spread over equal routes; a flow is
 * any number that its packets share. A vertex is a router, and need not have a domain.
 */
class Wan : public Object
{
  public:
    /** A link with the ports at its two ends. */
    struct Link
    {
        std::array<uint32_t, 2> ends{};
        std::array<Ptr<Port>, 2> ports;
        double loss = 0; //!< its own, before any fault
        Nanos surcharge{};
        bool cut = false;
        std::optional<Nanos> firstDelay{}; //!< if a fault has changed it

        /** The channel knows best: its delay may have been changed since the routes were made. */
        Nanos GetDelay() const;
        /** The delay when the simulation started. */
        Nanos GetFirstDelay() const;
    };

    static TypeId GetTypeId();

    /** Signature of the Drop trace source. */
    using DropCallback = void (*)(Ptr<const Packet> packet, uint32_t vertex, DropCause cause);

    /** Adds the next vertex, by default the next domain's. The router is null if it is unknown. */
    uint32_t AddRouter(Ptr<Node> router, bool hasDomain = true);
    /** Routes take the link to be longer than it is by the surcharge. */
    void AddLink(uint32_t a,
                 uint32_t b,
                 Ptr<NetDevice> atA,
                 Ptr<NetDevice> atB,
                 double loss = 0,
                 Nanos surcharge = {});
    /** Adds the links, and further routers, that two-ended channels join to the known routers. */
    void Discover(bool (*isHost)(const Node&));
    int64_t AssignStreams(int64_t stream);

    uint32_t GetVertexCount() const;
    Ptr<Node> GetRouter(uint32_t vertex) const;
    const std::vector<Link>& GetLinks() const;
    /** The indices of the links at a vertex. */
    const std::vector<uint32_t>& GetLinksAt(uint32_t vertex) const;
    /** The indices of the links between two vertices. */
    std::vector<uint32_t> FindLinks(uint32_t a, uint32_t b) const;

    void SetLinkUp(uint32_t a, uint32_t b, bool up);
    /** Sets the chance that a frame from one end is lost before the other. */
    void SetLinkLoss(uint32_t from, uint32_t to, double chance);
    /** Changes the delay both ways. Frames that have started to leave keep their time of arrival.
     */
    void SetLinkDelay(uint32_t a, uint32_t b, const Time& delay);
    /** Throws an InputError if SetLinkDelay would: MPI ranks cannot shorten their lookahead. */
    void CheckLinkDelay(uint32_t a, uint32_t b, const Time& delay) const;
    void SetRouterUp(uint32_t vertex, bool up);
    /** Cuts all links of a vertex, or heals them; a link that is down itself stays down. */
    void SetPartitioned(uint32_t vertex, bool partitioned);
    bool IsRouterUp(uint32_t vertex) const;
    /** When a link or a router last changed. */
    Nanos GetLastChange() const;

    /** The port through which a router sends a flow towards another; null if there is no route. */
    Ptr<Port> GetNextPort(uint32_t from, uint32_t to, uint64_t flow = 0);
    /** That port's device. */
    Ptr<NetDevice> GetNextHop(uint32_t from, uint32_t to, uint64_t flow = 0);
    /** The links of a flow's route between two vertices, if there is one. */
    std::optional<std::vector<uint32_t>> GetRoute(uint32_t from, uint32_t to, uint64_t flow = 0);
    /** What it costs to go from the sender's end of a link to the receiver's. */
    using Cost = std::function<double(const Link& link, const Port& sender, const Port& receiver)>;
    /** The highest sum of costs that a flow between two vertices can meet, if there is a route. */
    std::optional<double> FindWorstRoute(uint32_t from, uint32_t to, const Cost& cost);
    /** Whether two vertices would be joined if nothing had failed. */
    bool AreLinked(uint32_t a, uint32_t b) const;
    /** Draws the fate of a packet that has crossed: its extra delay, or nothing if it is lost. */
    std::optional<Time> DrawCrossing(uint32_t from,
                                     uint32_t to,
                                     uint64_t flow = 0,
                                     const Ptr<const Packet>& packet = nullptr);
    /** Fires the Drop trace source, if there is a packet. */
    void Lose(const Ptr<const Packet>& packet, uint32_t vertex, DropCause cause) const;

    /** The long-run chance of loss on the worst crossing, with bursts on one link. */
    double GetLoss() const;
    /** The same for the crossings that end at one vertex. */
    double GetLossInto(uint32_t vertex) const;
    /** How long chance can hold up what is sent again and again, bursts of loss included. */
    Nanos GetJitter() const;
    Nanos GetConvergenceDelay() const;

  protected:
    void NotifyConstructionCompleted() override;
    void DoDispose() override;

  private:
    struct Site
    {
        Ptr<Node> router;
        std::vector<uint32_t> links;
        bool hasDomain = true;
        bool up = true;
        bool partitioned = false;
    };

    uint32_t GetFarEnd(uint32_t link, uint32_t near) const;
    Ptr<Port> GetPort(uint32_t link, uint32_t end) const;
    uint32_t GetDirection(uint32_t link, uint32_t from) const;
    std::optional<uint32_t> FindBurst(uint32_t from, uint32_t to, uint64_t flow);
    bool JoinsRanks(const Link& link) const;
    void Refresh(const std::vector<uint32_t>& links);
    void Converge(const std::vector<std::pair<uint32_t, bool>>& linkStates);

    std::vector<Site> m_sites;
    std::vector<Link> m_links;
    std::vector<Episodes> m_bursts; //!< by direction
    Nanos m_lastChange{};
    bool m_discovered = false;
    bool m_usesGlobalRouting = false;
    mutable Routes m_routes;
    StreamFamily m_crossingRandom; //!< by the vertex that a crossing ends at
    StreamFamily m_linkRandom;     //!< by direction

    double m_loss = 0;
    Time m_jitter;
    Time m_tailJitter;
    double m_tailShape = 0;
    Ptr<RandomVariableStream> m_extraDelay;
    double m_burstShare = 0;
    Time m_burstLength;
    double m_burstLoss = 0;
    double m_oneWayLoss = 0;
    uint32_t m_oneWayDomain = 0;
    Time m_convergenceDelay;
    TracedCallback<> m_changeTrace;
    TracedCallback<Ptr<const Packet>, uint32_t, DropCause> m_dropTrace;
};

} // namespace ns3::ft

#endif // FT_WAN_H
