// SPDX-License-Identifier: GPL-2.0-only

#include "ft-run-recording.h"

#include "ns3/ft-error.h"

namespace ns3::ft
{

namespace
{

/** A rival promises nothing, so nothing is ever overdue. */
class NoExpectations : public Expectations
{
  public:
    Deadline GetDeadline(HostId /*observer*/, HostId /*subject*/, Nanos /*since*/) override
    {
        return {};
    }

    Nanos GetLocalBound(DomainId /*domain*/) override
    {
        return NEVER;
    }

    std::string ExplainMistake(HostId /*observer*/, HostId /*subject*/) override
    {
        return "";
    }
};

} // namespace

/** One replay. An observer's timer fires only when something comes after it. */
class RunRecording::Player
{
  public:
    Player(const RunRecording& recording, const HeartbeatRival& rival)
        : m_recording(recording),
          m_period(rival.GetPeriod()),
          m_estimator(rival.MakeEstimator()),
          m_truth(recording.m_clocks.size()),
          m_checker(recording.m_roster, m_truth),
          m_observers(recording.m_clocks.size())
    {
    }

    DetectorFindings Run()
    {
        for (const HostId host : m_recording.m_roster.GetAllHosts())
        {
            Start(host, Nanos(0));
        }
        for (const Event& event : m_recording.m_events)
        {
            Play(event);
        }
        AdvanceAll(m_recording.m_end);
        NoExpectations expectations;
        return m_checker.Judge(m_recording.m_end, expectations);
    }

  private:
    struct Observer
    {
        std::optional<HeartbeatWatch> watch;
        Nanos now{};
        bool paused = false;
    };

    void Start(HostId host, Nanos time)
    {
        Observer& observer = m_observers[host];
        observer.now = time;
        observer.paused = false;
        const Incarnation incarnation = m_truth.GetCrashes(host).size();
        observer.watch.emplace(
            HeartbeatWatch::Observer{host, incarnation, m_recording.m_clocks[host].Read(time)},
            m_observers.size(),
            m_period,
            m_estimator,
            [this, host, &observer](const Entry& opinion) {
                const auto [subject, status] = opinion;
                status.crashed ? m_checker.OnSuspect(host,
                                                     subject,
                                                     status.incarnation,
                                                     observer.now,
                                                     m_timingOut)
                               : m_checker.OnTrust(host, subject, status.incarnation, observer.now);
            });
    }

    void Advance(HostId host, Nanos time)
    {
        Observer& observer = m_observers[host];
        const Clock& clock = m_recording.m_clocks[host];
        const Nanos reading = clock.Read(time);
        while (observer.watch && !observer.paused && observer.watch->GetWakeTime() < reading)
        {
            observer.now = std::max(observer.now, clock.When(observer.watch->GetWakeTime()));
            m_timingOut = true;
            observer.watch->OnWake(clock.Read(observer.now));
            m_timingOut = false;
        }
        observer.now = time;
    }

    void AdvanceAll(Nanos time)
    {
        for (const HostId host : m_recording.m_roster.GetAllHosts())
        {
            Advance(host, time);
        }
    }

    void Play(const Event& event)
    {
        const HostId host = event.host;
        Observer& observer = m_observers[host];
        Advance(host, event.time);
        switch (event.kind)
        {
        case Kind::HEARTBEAT:
            observer.watch->OnHeartbeat(event.heartbeat,
                                        m_recording.m_clocks[host].Read(event.time));
            break;
        case Kind::CRASH:
            AdvanceAll(event.time);
            observer.watch.reset();
            m_checker.OnObserverCrash(host, event.time);
            m_truth.OnCrash(host, event.time);
            break;
        case Kind::RECOVER:
            AdvanceAll(event.time);
            m_truth.OnRecover(host, event.time);
            Start(host, event.time);
            break;
        default:
            observer.paused = event.kind == Kind::PAUSE;
        }
    }

    const RunRecording& m_recording;
    Nanos m_period;
    std::shared_ptr<const ArrivalEstimator> m_estimator;
    GroundTruth m_truth;
    DetectorChecker m_checker;
    std::vector<Observer> m_observers;
    bool m_timingOut = false;
};

RunRecording::RunRecording(const Federation& federation, bool heartbeats)
    : m_roster(federation.GetRoster())
{
    for (const HostId id : m_roster.GetAllHosts())
    {
        const Ptr<Host> host = federation.GetHost(id);
        host->TraceConnectWithoutContext("Crash", MakeCallback(&RunRecording::OnCrash, this));
        host->TraceConnectWithoutContext("Recover", MakeCallback(&RunRecording::OnRecover, this));
        host->TraceConnectWithoutContext("Pause", MakeCallback(&RunRecording::OnPause, this));
        if (heartbeats)
        {
            federation.GetDetector(id)->TraceConnectWithoutContext(
                "Heartbeat",
                MakeCallback(&RunRecording::OnHeartbeat, this));
        }
    }
}

void
RunRecording::OnHeartbeat(HostId observer, const FlatHeartbeat& heartbeat)
{
    if (m_events.size() >= MAX_EVENTS)
    {
        Refuse("past the limit of ",
               MAX_EVENTS,
               " recorded heartbeats; take a longer period, a shorter run or fewer hosts");
    }
    m_events.push_back({TrueNow(), observer, Kind::HEARTBEAT, heartbeat});
}

void
RunRecording::OnCrash(HostId host, Incarnation /*ended*/, CrashCause /*cause*/)
{
    m_events.push_back({TrueNow(), host, Kind::CRASH});
}

void
RunRecording::OnRecover(HostId host, Incarnation /*begun*/)
{
    m_events.push_back({TrueNow(), host, Kind::RECOVER});
}

void
RunRecording::OnPause(HostId host, bool paused)
{
    m_events.push_back({TrueNow(), host, paused ? Kind::PAUSE : Kind::RESUME});
}

void
RunRecording::Finish(const Federation& federation)
{
    m_end = TrueNow();
    for (const HostId host : m_roster.GetAllHosts())
    {
        m_clocks.push_back(federation.GetHost(host)->GetClock());
    }
}

std::size_t
RunRecording::GetEventCount() const
{
    return m_events.size();
}

DetectorFindings
RunRecording::Replay(const HeartbeatRival& rival) const
{
    return Player(*this, rival).Run();
}

} // namespace ns3::ft
