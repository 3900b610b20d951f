// SPDX-License-Identifier: GPL-2.0-only

#include "ft-protocol-monitor.h"

#include "ns3/ft-disk.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::ft
{

ProtocolMonitor::ProtocolMonitor(const Protocol& protocol,
                                 Experiment& experiment,
                                 const std::vector<Ptr<ProcessApplication>>& applications)
    : m_protocol(protocol),
      m_experiment(experiment),
      m_hosts(applications.size()),
      m_hasDetector(!DynamicCast<NoDetector>(experiment.GetDetector(0))),
      m_samples(protocol.m_metrics.size()),
      m_recordFrom(applications.at(0)->GetRecordFrom()),
      m_followsFailure(m_recordFrom == Nanos(0) && !protocol.m_invariants.empty())
{
    for (const auto& invariant : protocol.m_invariants)
    {
        m_properties.push_back({invariant.name});
    }
    m_failures.resize(m_properties.size());
    experiment.SetLeaderFinder([this] { return m_leader; });
    experiment.ReserveResult("messages.csv");
    Journal& journal = experiment.GetJournal();
    using Tap = Callback<void, HostId, HostId, Ptr<const Packet>>;
    const auto onSend = ToCallback<Tap>(
        [this, note = journal.Route(this, &ProtocolMonitor::OnSend)](HostId sender,
                                                                     HostId receiver,
                                                                     Ptr<const Packet> payload) {
            ++m_sent;
            m_bytes += payload->GetSize();
            if (m_experiment.IsWriting() &&
                (m_followsFailure ? !m_firstFailure : !m_first.IsFull()))
            {
                std::string bytes(payload->GetSize(), '\0');
                payload->CopyData(reinterpret_cast<uint8_t*>(bytes.data()), bytes.size());
                note(sender, receiver, payload->GetUid(), MessageWindow::NameKind(bytes));
            }
        });
    const auto onReceive = ToCallback<Tap>(
        [this, note = journal.Route(this, &ProtocolMonitor::OnReceive)](HostId,
                                                                        HostId,
                                                                        Ptr<const Packet> payload) {
            ++m_received;
            m_experiment.IsWriting() ? note(payload->GetUid()) : void();
        });
    const auto onEmit = journal.Route(this, &ProtocolMonitor::OnEmit);
    for (const auto& application : applications)
    {
        application->TraceConnectWithoutContext("Emit", onEmit);
        application->TraceConnectWithoutContext("Tx", onSend);
        application->TraceConnectWithoutContext("Rx", onReceive);
    }
}

void
ProtocolMonitor::OnEmit(Nanos now,
                        HostId host,
                        const std::string& name,
                        std::optional<uint64_t> subject,
                        const std::string& value)
{
    ++m_events;
    if (name == "leader" && subject.value_or(host) < m_hosts &&
        m_experiment.GetGroundTruth().IsUp(HostId(subject.value_or(host))))
    {
        m_leader = subject.value_or(host);
    }
    // In events.csv, no row of a process may pass for the truth, or for the detector's opinion.
    const bool isTaken = name == "crash" || name == "recover" ||
                         (m_hasDetector && (name == "suspect" || name == "trust"));
    Event event{now, host, isTaken ? "own-" + name : name, subject, value, true};
    m_experiment.GetEventLog().Publish(event);
    event.name = name;
    Blame(host, now, [&] { Check(event); });
}

void
ProtocolMonitor::OnEvent(const Event& event)
{
    if (!event.emitted)
    {
        m_leader = event.name == "crash" && m_leader == event.node ? std::nullopt : m_leader;
        Blame(HostId(event.node), event.time, [&] { Check(event); });
    }
}

void
ProtocolMonitor::Check(const Event& event)
{
    const auto concerns = [&](const auto& watcher) {
        return event.emitted || watcher.events == Events::ALL;
    };
    for (std::size_t i = 0; i < m_properties.size(); ++i)
    {
        Property& property = m_properties[i];
        if (const auto& invariant = m_protocol.m_invariants[i];
            concerns(invariant) && property.witness.empty())
        {
            property.witness = invariant.function(event);
            if (!property.witness.empty())
            {
                property.verdict = Verdict::FAILED;
                property.place = Concat("at ",
                                        FormatInstant(event.time),
                                        ", at the event ",
                                        Quote(event.name),
                                        " of host ",
                                        event.node);
                m_failures[i] = event.time;
                m_firstFailure = m_firstFailure.value_or(event.time);
            }
        }
    }
    for (std::size_t i = 0; i < m_samples.size(); ++i)
    {
        const auto& metric = m_protocol.m_metrics[i];
        if (const auto sample = concerns(metric) ? metric.function(event) : std::nullopt)
        {
            if (!std::isfinite(*sample))
            {
                Refuse("the metric ",
                       Quote(metric.name),
                       " has given ",
                       *sample,
                       ", which is no finite number");
            }
            m_samples[i].push_back(*sample);
        }
    }
}

void
ProtocolMonitor::OnSend(Nanos now,
                        HostId sender,
                        HostId receiver,
                        uint64_t packet,
                        const std::string& kind)
{
    const MessageWindow::Message message{packet, sender, receiver, kind, now};
    if (now >= m_recordFrom && !m_first.IsFull())
    {
        m_first.OnSend(message);
    }
    if (m_followsFailure && !m_firstFailure)
    {
        m_latest.OnSend(message);
    }
}

void
ProtocolMonitor::OnReceive(Nanos now, uint64_t packet)
{
    m_first.OnReceive(now, packet);
    m_latest.OnReceive(now, packet);
}

void
ProtocolMonitor::WriteTables(const std::string& folder) const
{
    (m_followsFailure && m_firstFailure ? m_latest : m_first).Write(folder + "/messages.csv");
}

std::string
ProtocolMonitor::FindBrokenAssumption(Nanos failure) const
{
    for (const auto& [text, action] : m_protocol.m_assumptions)
    {
        if (const PlannedFault* fault = m_experiment.GetFaults().FindFirst(action);
            fault != nullptr && fault->time <= failure)
        {
            return Concat(text, ", but ", m_experiment.GetFaults().DescribeFirst(action));
        }
    }
    return "";
}

void
ProtocolMonitor::Judge(Summary& summary) const
{
    for (std::size_t i = 0; i < m_properties.size(); ++i)
    {
        Property property = m_properties[i];
        if (property.verdict == Verdict::FAILED)
        {
            property.brokenAssumption = FindBrokenAssumption(m_failures[i]);
        }
        while (summary.FindProperty(property.name) != nullptr)
        {
            property.name = "own_" + property.name;
        }
        summary.properties.push_back(property);
    }
    uint64_t syncs = 0;
    for (uint32_t host = 0; host < m_hosts; ++host)
    {
        syncs += Disk::Of(*m_experiment.GetHost(host)).CountSyncs();
    }
    const auto sums = Ranks::Sum({m_sent, m_received, m_bytes, syncs});
    for (const auto& [name, count] : {std::pair("messages/sent", sums[0]),
                                      std::pair("messages/received", sums[1]),
                                      std::pair("messages/bytes", sums[2]),
                                      std::pair("disk/syncs", sums[3]),
                                      std::pair("events/emitted", m_events)})
    {
        summary.facts.push_back({Concat("/metrics/", name), static_cast<int64_t>(count)});
    }
    summary.facts.push_back({"/protocol/name", m_protocol.m_name});
    summary.facts.push_back({"/protocol/first_failure_ns",
                             m_firstFailure ? Fact::Value(*m_firstFailure) : Fact::Value()});
    summary.appendix += Concat("\nProtocol ",
                               m_protocol.m_name,
                               ": ",
                               CountOf(sums[0], "message", "messages"),
                               " sent (",
                               sums[2],
                               " bytes), ",
                               sums[1],
                               " received; ",
                               CountOf(sums[3], "disk sync", "disk syncs"),
                               ", ",
                               CountOf(m_events, "event", "events"),
                               '\n');
    AddMetrics(summary);
}

void
ProtocolMonitor::AddMetrics(Summary& summary) const
{
    std::ostringstream table;
    for (std::size_t i = 0; i < m_samples.size(); ++i)
    {
        std::vector<double> samples = m_samples[i];
        std::ranges::sort(samples);
        const std::size_t count = samples.size();
        // The least sample that so many in a hundred do not exceed, as for the module's own times.
        const auto percentile = [&](std::size_t percent) {
            return count > 0
                       ? std::optional(
                             samples[std::max<std::size_t>((count * percent + 99) / 100, 1) - 1])
                       : std::nullopt;
        };
        const double sum = std::accumulate(samples.begin(), samples.end(), 0.0);
        const auto mean = count > 0 ? std::optional(sum / count) : std::nullopt;
        const std::string& name = m_protocol.m_metrics[i].name;
        const std::string path = "/metrics/protocol/" + name + '/';
        summary.facts.push_back({path + "count", static_cast<int64_t>(count)});
        for (const auto& [field, value] : {std::pair("sum", std::optional(sum)),
                                           {"min", percentile(0)},
                                           {"mean", mean},
                                           {"p50", percentile(50)},
                                           {"p90", percentile(90)},
                                           {"p99", percentile(99)},
                                           {"max", percentile(100)}})
        {
            summary.facts.push_back({path + field, Fact::Maybe(value)});
        }
        if (i == 0)
        {
            PrintRow(table, "", {"samples", "mean", "median", "99%", "max"});
        }
        const auto show = [](std::optional<double> value) { return value ? Concat(*value) : "-"; };
        PrintRow(table,
                 name,
                 {Concat(count),
                  show(mean),
                  show(percentile(50)),
                  show(percentile(99)),
                  show(percentile(100))});
    }
    summary.appendix += table.str();
}

} // namespace ns3::ft
