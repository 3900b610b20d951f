// SPDX-License-Identifier: GPL-2.0-only

#include "ft-run-recording.h"

#include "ns3/ft-error.h"

#include <cstring>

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

template <typename Value>
void
AppendBytes(std::string& bytes, const Value& value)
{
    static_assert(std::is_trivially_copyable_v<Value>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename Value>
void
TakeBytes(std::string_view& bytes, Value& value)
{
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
}

} // namespace

/** One replay. An observer's timer fires only when something comes after it. */
class RunRecording::Player
{
  public:
    Player(const RunRecording& recording, const HeartbeatRival& rival)
        : m_recording(recording),
          m_period(rival.GetPeriod()),
          m_estimator(rival.MakeEstimator()),
          m_pooled(rival.HasPools()),
          m_clocks(recording.m_drifts.begin(), recording.m_drifts.end()),
          m_truth(m_clocks.size()),
          m_checker(recording.m_roster, m_truth),
          m_observers(m_clocks.size())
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
        HostRange pool; //!< the watch numbers its hosts from 0
    };

    void Start(HostId host, Nanos time)
    {
        Observer& observer = m_observers[host];
        observer.now = time;
        observer.paused = false;
        const Incarnation incarnation = m_truth.GetCrashes(host).size();
        const Roster& roster = m_recording.m_roster;
        observer.pool = m_pooled ? roster.GetNeighbours(host) : roster.GetAllHosts();
        observer.watch.emplace(
            HeartbeatWatch::Observer{HostId(host - observer.pool.first),
                                     incarnation,
                                     m_clocks[host].Read(time)},
            observer.pool.size,
            m_period,
            m_estimator,
            [this, host, &observer](const Entry& opinion) {
                const auto [member, status] = opinion;
                const HostId subject = observer.pool[member];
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
        const Clock& clock = m_clocks[host];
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
            observer.watch->OnHeartbeat({HostId(event.heartbeat.sender - observer.pool.first),
                                         event.heartbeat.incarnation,
                                         event.heartbeat.sent},
                                        m_clocks[host].Read(event.time));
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
    bool m_pooled;
    std::vector<Clock> m_clocks;
    GroundTruth m_truth;
    DetectorChecker m_checker;
    std::vector<Observer> m_observers;
    bool m_timingOut = false;
};

RunRecording::RunRecording(const Federation& federation)
    : m_roster(federation.GetRoster())
{
    for (const HostId id : m_roster.GetAllHosts())
    {
        const Ptr<Host> host = federation.GetHost(id);
        host->TraceConnectWithoutContext("Crash", MakeCallback(&RunRecording::OnCrash, this));
        host->TraceConnectWithoutContext("Recover", MakeCallback(&RunRecording::OnRecover, this));
        host->TraceConnectWithoutContext("Pause", MakeCallback(&RunRecording::OnPause, this));
        federation.GetDetector(id)->TraceConnectWithoutContext(
            "Heartbeat",
            MakeCallback(&RunRecording::OnHeartbeat, this));
    }
}

RunRecording::RunRecording(Roster roster, std::string_view saved)
    : m_roster(std::move(roster)),
      m_drifts(m_roster.GetAllHosts().size)
{
    TakeBytes(saved, m_end);
    for (double& drift : m_drifts)
    {
        TakeBytes(saved, drift);
    }
    while (!saved.empty())
    {
        TakeBytes(saved, m_events.emplace_back());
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
        m_drifts.push_back(federation.GetHost(host)->GetClock().GetDrift());
    }
}

std::string
RunRecording::Save() const
{
    static_assert(sizeof(Event) == EVENT_BYTES);
    std::string bytes;
    AppendBytes(bytes, m_end);
    for (const double drift : m_drifts)
    {
        AppendBytes(bytes, drift);
    }
    for (const Event& event : m_events)
    {
        AppendBytes(bytes, event);
    }
    return bytes;
}

DetectorFindings
RunRecording::Replay(const HeartbeatRival& rival) const
{
    return Player(*this, rival).Run();
}

} // namespace ns3::ft
