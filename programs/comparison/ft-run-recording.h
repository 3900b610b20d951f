// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RUN_RECORDING_H
#define FT_RUN_RECORDING_H

#include "ns3/ft-federation.h"
#include "ns3/ft-heartbeat-rival.h"

#include <deque>

namespace ns3::ft
{

/**
 * The crashes, pauses and heartbeat arrivals of a run. It outlives the simulator.
 *
 * What a HeartbeatRival sends does not depend on whom it suspects, so one simulation serves every
 * estimator and threshold: a replay drives the same core and checker as a live run.
 */
class RunRecording
{
  public:
    /** The most arrivals that are kept, at 32 bytes each. */
    static constexpr std::size_t MAX_EVENTS = 50'000'000;

    /** Listens to a federation that has not run yet; to its heartbeats too, if asked. */
    RunRecording(const Federation& federation, bool heartbeats);
    RunRecording(const RunRecording&) = delete;
    RunRecording& operator=(const RunRecording&) = delete;

    /** Call it when the run is over, before Simulator::Destroy. */
    void Finish(const Federation& federation);
    std::size_t GetEventCount() const;
    /** What the checker would have found of a rival with the recorded period. */
    DetectorFindings Replay(const HeartbeatRival& rival) const;

  private:
    enum class Kind : uint8_t
    {
        HEARTBEAT,
        CRASH,
        RECOVER,
        PAUSE,
        RESUME,
    };

    struct Event
    {
        Nanos time{};
        HostId host;
        Kind kind = Kind::HEARTBEAT;
        FlatHeartbeat heartbeat{};
    };

    class Player;

    void OnHeartbeat(HostId observer, const FlatHeartbeat& heartbeat);
    void OnCrash(HostId host, Incarnation ended, CrashCause cause);
    void OnRecover(HostId host, Incarnation begun);
    void OnPause(HostId host, bool paused);

    Roster m_roster;
    std::deque<Event> m_events;
    std::vector<Clock> m_clocks;
    Nanos m_end{};
};

} // namespace ns3::ft

#endif // FT_RUN_RECORDING_H
