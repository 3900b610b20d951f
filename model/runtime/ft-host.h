// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HOST_H
#define FT_HOST_H

#include "ns3/event-id.h"
#include "ns3/ft-clock.h"
#include "ns3/ft-ids.h"
#include "ns3/ft-message-tap.h"
#include "ns3/ft-time.h"
#include "ns3/ft-timer-pool.h"
#include "ns3/node.h"
#include "ns3/random-variable-stream.h"
#include "ns3/traced-callback.h"

#include <functional>
#include <list>
#include <vector>

namespace ns3::ft
{

class HostApplication;

/** Why a host went down. */
enum class CrashCause : uint8_t
{
    INJECTED, //!< a fault from outside
    STALLED,  //!< its watchdog saw it stall for too long
    NO_LEASE, //!< it could not get a heartbeat out in time
    NO_SLOT,  //!< its radio found the TDMA frame full
    LEFT,     //!< it shut down of its own accord
};

/** The cause as reports name it. */
const char* GetName(CrashCause cause);

/**
 * The life of a node: it crashes, pauses and recovers, and has a drifting clock and a watchdog.
 *
 * A crash stops every HostApplication on the node and switches off every device. Only the
 * incarnation and the clock survive it. The object is aggregated to its node.
 */
class Host : public Object, private Pooled
{
  public:
    static TypeId GetTypeId();
    /** Makes a node a host. The drift is drawn once, when the simulation starts. */
    static Ptr<Host> Install(Ptr<Node> node, HostId id, Ptr<RandomVariableStream> drift = nullptr);

    /** Signature of the Crash trace source. */
    using CrashCallback = void (*)(HostId host, Incarnation ended, CrashCause cause);
    /** Signature of the Recover trace source. */
    using RecoverCallback = void (*)(HostId host, Incarnation begun);
    /** Signature of the Pause trace source. */
    using PauseCallback = void (*)(HostId host, bool paused);

    /** Does nothing if the host is down. */
    void Crash(CrashCause cause = CrashCause::INJECTED);
    /** Restarts the host in a new incarnation. Does nothing if it is up and whole. */
    void Recover();
    /** Holds back timers and arrivals for a time; pauses that overlap run together. */
    void Pause(const Time& length);
    /** Has each input of its applications wait this long; 0 ends that. It outlasts a crash. */
    void SetSlowness(Nanos wait);
    /** Sets the clock forward or back. Timers and the watchdog follow the clock. */
    void JumpClock(Nanos jump);
    /** Kills a device until the host restarts. */
    void BreakDevice(Ptr<NetDevice> device);

    /** Starts the watchdog, which halts the host when it stalls for longer than the limit. */
    void StartWatchdog(Nanos stallLimit, Ptr<TimerPool> pool);
    /** Has the watchdog halt the host when its clock passes this; NEVER releases the lease. */
    void SetLease(Nanos expiry);

    HostId GetId() const
    {
        return m_id;
    }

    Incarnation GetIncarnation() const
    {
        return m_incarnation;
    }

    bool IsUp() const
    {
        return m_up;
    }

    bool IsPaused() const
    {
        return m_paused;
    }

    const Clock& GetClock() const
    {
        return m_clock;
    }

    Nanos GetSlowness() const
    {
        return m_slowness;
    }

    /** The time on the host's own clock. */
    Nanos Now() const
    {
        return m_clock.Read(TrueNow());
    }

    /** How long it is, in true time, until the host's clock has shown @p reading for a while. */
    Time GetDelayUntil(Nanos reading, Nanos wait = {}) const;
    /** How long the present pause has left. */
    Time GetPauseLeft() const;
    /** Keeps an arrival until the pause ends. A crash drops it. */
    void Defer(std::function<void()> arrival);
    /** Keeps an input for as long as the host is slow. A crash drops it. */
    void Hold(std::function<void()> input);

    /** The tap must outlive the simulation. */
    void SetTap(MessageTap* tap)
    {
        m_tap = tap;
    }

    /** Null unless the fates of messages are recorded. */
    MessageTap* GetTap() const
    {
        return m_tap;
    }

    /** Shows the tap a message that is about to go to a device. */
    void TapSend(Packet& message, const MessageTap::Label& label) const
    {
        if (m_tap != nullptr)
        {
            m_tap->OnSend(*this, message, label);
        }
    }

    /** Shows the tap a frame of the dedicated channel. */
    void TapHear(const Packet& message) const
    {
        if (m_tap != nullptr)
        {
            m_tap->OnHear(*this, message);
        }
    }

    /** Decides whether, when and how often a message from a link-layer address is delivered. */
    using Gate =
        std::function<void(const Address&, const Ptr<const Packet>&, const std::function<void()>&)>;
    void SetGate(Gate gate);

    /** Exposes a message that did not come through IP to the faults between pairs of hosts. */
    template <typename Delivery>
    void Admit(const Address& source, const Ptr<const Packet>& message, Delivery&& deliver)
    {
        m_gate ? m_gate(source, message, deliver) : deliver();
    }

  protected:
    void DoInitialize() override;
    void DoDispose() override;

  private:
    std::vector<Ptr<HostApplication>> GetApplications() const;
    void Resume();
    void PassHeld();
    void RetimeApplications();
    Nanos Poll(Nanos trueNow) override;

    Clock m_clock;
    bool m_up = true;
    bool m_paused = false;
    HostId m_id;
    Incarnation m_incarnation = 0;
    MessageTap* m_tap = nullptr;
    Node* m_node = nullptr;
    Ptr<RandomVariableStream> m_drift;
    Ptr<NetDevice> m_brokenDevice;

    Nanos m_pauseStart{};
    Nanos m_pauseEnd{};
    EventId m_endOfPause;
    std::vector<std::function<void()>> m_deferred;

    Nanos m_slowness{};
    std::list<std::pair<Nanos, std::function<void()>>> m_held; //!< with the times that they came
    EventId m_nextHeld;
    Gate m_gate;

    Nanos m_stallLimit = NEVER;
    Nanos m_leaseReading = NEVER;
    Nanos m_leaseEnd = NEVER; //!< in true time
    Ptr<TimerPool> m_pool;

    TracedCallback<HostId, Incarnation, CrashCause> m_crashTrace;
    TracedCallback<HostId, Incarnation> m_recoverTrace;
    TracedCallback<HostId, bool> m_pauseTrace;
};

inline bool
IsHost(const Node& node)
{
    return PeekPointer(node.GetObject<Host>()) != nullptr;
}

} // namespace ns3::ft

#endif // FT_HOST_H
