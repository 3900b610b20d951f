// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ELECTION_H
#define FT_ELECTION_H

#include "ns3/ft-daemon-election.h"
#include "ns3/ft-election-agent.h"
#include "ns3/ft-election-monitor.h"
#include "ns3/ft-experiment.h"
#include "ns3/ft-radio-links.h"
#include "ns3/ft-traffic-monitor.h"

#include <unordered_map>

namespace ns3::ft
{

/** The Experiment of election agents, which go by their ids. An ElectionHelper makes it. */
class Election : public Experiment
{
  public:
    static TypeId GetTypeId();

    /** Says when the run will end, before Inject, so that later faults do not shape the timing. */
    void ExpectEnd(Nanos end);
    /** Schedules a new value for a node. */
    void ChangeValue(const ValueChange& change);
    /** Has every agent drop the ids that the FailureDetector on its node suspects. */
    void DropSuspects();
    /** Tells the monitor of a change that it cannot see, such as one to a wired channel. */
    void Disturb(const std::string& cause);
    void WriteTo(const std::string& folder) override;
    /** With pcap, wan.pcap has the beacons of point-to-point links, wan-ethernet.pcap of CSMA. */
    void WriteTo(const std::string& folder, bool pcap);
    /** With the times that were derived. */
    AttributesInForce GetAttributesInForce() const override;
    /** Fixes the random streams of the agents and of link loss; gives their number. */
    int64_t AssignStreams(int64_t stream);

    /** Runs the simulator for a time, then finishes. */
    ElectionReport Run(const Time& duration);
    /**
     * Runs past the last fault until all have stayed right, or it is overdue; then finishes.
     * Radios that keep moving do not prolong that.
     */
    ElectionReport Run();
    /** Judges the run so far and publishes the files; for scripts that run the simulator. */
    ElectionReport Finish();

    Ptr<ElectionAgent> GetAgent(ElectionId id) const;
    const std::vector<Ptr<ElectionAgent>>& GetAgents() const;

  protected:
    void DoDispose() override;
    /** Before the run, it has the timing suit the loss and the slowness that are to come. */
    void OnPlan(const std::vector<PlannedFault>& plan) override;
    void OnFault(const PlannedFault& fault, bool ends) override;

  private:
    friend class ElectionHelper;

    /** A device that takes part, and the position of its node. */
    using Station = std::pair<uint32_t, Ptr<Port>>;

    void Assemble(const std::vector<ElectionId>& ids,
                  const std::vector<std::vector<Ptr<NetDevice>>>& devices,
                  Ptr<Wan> wan);
    void ChooseTiming();
    bool Hears(const Station& listener, const Station& speaker) const;
    void Survey();
    /** Starts an episode if a radio of this node, or of any, has come into range or left it. */
    void FollowRadios(std::optional<uint32_t> node);
    /** Follows all radios at the least interval of beacons, while an agent runs. */
    void PollRadios();
    void OnStanding(HostId host, const Standing& standing);
    void OnUpset(HostId host, const char* what);
    void OnTx(const Packet& beacon, const NetDevice& device);
    void OnPause(HostId host, bool paused);
    void OnWanChange();

    std::vector<Vertex> m_vertices; //!< empty unless the network was built from a graph
    std::shared_ptr<const ElectionRule> m_rule;
    std::vector<Ptr<ElectionAgent>> m_agents;
    std::shared_ptr<const IdIndex> m_index;
    std::unordered_map<uint32_t, uint32_t> m_positionOfHost;
    std::vector<std::vector<Station>> m_channels;
    std::vector<bool> m_routerUp;
    std::vector<bool> m_starting;
    Nanos m_lastFaultEnd{};
    Nanos m_expectedEnd = NEVER;
    std::optional<ElectionMonitor> m_monitor;
    bool m_surveyDue = false;
    RadioLinks m_radios;
    EventId m_radioPoll;
    Nanos m_lastRadioChange = NEVER;
    Effort m_sent;
    std::optional<TrafficMonitor> m_capture;

    Time m_givenPeriod;
    Time m_givenMinInterval;
    Time m_givenHoldTime;
    double m_scheduledLoss = 0;
    double m_scheduledDrop = 0;
    Nanos m_scheduledSlowness{};
    Nanos m_slowestLink{}; //!< the longest delay that a fault has given a link
    Nanos m_caughtUp{};    //!< when all clocks that were set back have made up for it
    std::size_t m_links = 0;
    Nanos m_period{};
    Nanos m_leastInterval{};
    Nanos m_holdTime{};
    Nanos m_safeHoldTime{};
    Nanos m_hop{}; //!< how long news takes over a slow link, on average
    Nanos m_quiet{};
    Nanos m_allowance{};

    std::string m_algorithm;
    uint32_t m_maxNodes = 0;
    double m_expectedLoss = 0;
    double m_radioRange = 0;
};

} // namespace ns3::ft

#endif // FT_ELECTION_H
