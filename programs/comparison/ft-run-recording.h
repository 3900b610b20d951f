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
    static constexpr std::size_t EVENT_BYTES = 32;
    /** The most arrivals that are kept. */
    static constexpr std::size_t MAX_EVENTS = 50'000'000;

    /** Listens to a federation that has not run yet. */
    explicit RunRecording(const Federation& federation);
    /** Takes what Save gave, in another process of the same program. */
    RunRecording(Roster roster, std::string_view saved);
    RunRecording(const RunRecording&) = delete;
    RunRecording& operator=(const RunRecording&) = delete;

    /** Call it when the run is over, before Simulator::Destroy. */
    void Finish(const Federation& federation);
    std::string Save() const;
    /**
     * What the checker would have found of a rival with the recorded period. With pools, only the
     * local findings hold: the news between domains is not replayed.
     */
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
    std::vector<double> m_drifts;
    Nanos m_end{};
};

} // namespace ns3::ft

#endif // FT_RUN_RECORDING_H
