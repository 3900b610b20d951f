// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROTOCOL_MONITOR_H
#define FT_PROTOCOL_MONITOR_H

#include "ns3/ft-experiment.h"
#include "ns3/ft-message-window.h"
#include "ns3/ft-process-application.h"
#include "ns3/ft-protocol.h"

namespace ns3::ft
{

/** Watches a user's Protocol: it publishes its events, runs its checks, and records its messages.
 */
class ProtocolMonitor : public Checker
{
  public:
    /** The applications are those of the hosts, in order. */
    ProtocolMonitor(const Protocol& protocol,
                    Experiment& experiment,
                    const std::vector<Ptr<ProcessApplication>>& applications);

    void OnEvent(const Event& event) override;
    void Judge(Summary& summary) const override;
    void WriteTables(const std::string& folder) const override;

  private:
    void OnEmit(Nanos now,
                HostId host,
                const std::string& name,
                std::optional<uint64_t> subject,
                const std::string& value);
    void OnSend(Nanos now,
                HostId sender,
                HostId receiver,
                uint64_t packet,
                const std::string& kind);
    void OnReceive(Nanos now, uint64_t packet);
    void Check(const Event& event);
    std::string FindBrokenAssumption(Nanos failure) const;
    void AddMetrics(Summary& summary) const;

    Protocol m_protocol;
    Experiment& m_experiment;
    uint32_t m_hosts;
    bool m_hasDetector;
    std::vector<Property> m_properties;         //!< by invariant
    std::vector<std::vector<double>> m_samples; //!< by metric
    std::optional<Nanos> m_firstFailure;
    std::vector<Nanos> m_failures;    //!< by invariant
    std::optional<uint32_t> m_leader; //!< by the last event of that name
    uint64_t m_events = 0;

    // Of this rank's hosts.
    uint64_t m_sent = 0;
    uint64_t m_received = 0;
    uint64_t m_bytes = 0;

    Nanos m_recordFrom;
    bool m_followsFailure; //!< whether the latest messages are kept for when an invariant fails
    MessageWindow m_first;
    MessageWindow m_latest;
};

} // namespace ns3::ft

#endif // FT_PROTOCOL_MONITOR_H
