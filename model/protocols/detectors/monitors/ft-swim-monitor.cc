// SPDX-License-Identifier: GPL-2.0-only

#include "ft-swim-monitor.h"

#include "ns3/ft-swim-detector.h"

namespace ns3::ft
{

namespace
{

/** Turns SWIM's traces into events. It is aggregated to the experiment, to live as long. */
class SwimMonitor : public Object
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("ns3::ft::SwimMonitor").SetParent<Object>().SetGroupName("FaultTolerance");
        return tid;
    }

    explicit SwimMonitor(EventLog* events)
        : m_events(events)
    {
    }

    void OnAccuse(Nanos now, HostId accuser, HostId accused)
    {
        m_events->Publish({now, accuser, "accuse", accused});
    }

    void OnRefute(Nanos now, HostId host, uint32_t swimIncarnation)
    {
        m_events->Publish({now, host, "refute", {}, std::to_string(swimIncarnation)});
    }

  private:
    EventLog* m_events;
};

} // namespace

void
PublishSwimEvents(Experiment& experiment, HostRange hosts)
{
    if (!DynamicCast<SwimDetector>(experiment.GetDetector(hosts.first)))
    {
        return;
    }
    const auto monitor = CreateObject<SwimMonitor>(&experiment.GetEventLog());
    experiment.AggregateObject(monitor);
    Journal& journal = experiment.GetJournal();
    const auto onAccuse = journal.Route(PeekPointer(monitor), &SwimMonitor::OnAccuse);
    const auto onRefute = journal.Route(PeekPointer(monitor), &SwimMonitor::OnRefute);
    for (const HostId host : hosts)
    {
        if (const auto detector = experiment.GetDetector(host); Ranks::Runs(*detector->GetNode()))
        {
            detector->TraceConnectWithoutContext("Accuse", onAccuse);
            detector->TraceConnectWithoutContext("Refute", onRefute);
        }
    }
}

} // namespace ns3::ft
