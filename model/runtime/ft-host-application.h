// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HOST_APPLICATION_H
#define FT_HOST_APPLICATION_H

#include "ns3/application.h"
#include "ns3/ft-host.h"

#include <boost/intrusive/list.hpp>

#include <functional>

namespace ns3::ft
{

class HostApplication;

/** Something of an application's that a crash takes away, such as a timer or a socket. */
class Volatile : public boost::intrusive::list_base_hook<
                     boost::intrusive::link_mode<boost::intrusive::auto_unlink>>
{
  public:
    /** A Volatile must not outlive its owner. */
    explicit Volatile(HostApplication* owner);
    virtual ~Volatile() = default;
    Volatile(const Volatile&) = delete;
    Volatile& operator=(const Volatile&) = delete;

    /** Gives up whatever is held. */
    virtual void Release() = 0;

    /** The host's clock has jumped, or its slowness has changed. */
    virtual void Retime()
    {
    }

  protected:
    HostApplication& GetOwner() const
    {
        return *m_owner;
    }

  private:
    HostApplication* m_owner;
};

/**
 * An application that lives and dies with its Host.
 *
 * OnStart runs at the start of each incarnation, and must set up all state afresh. After a crash
 * no HostTimer or DatagramSocket of the application calls it or sends.
 */
class HostApplication : public Application
{
  public:
    static TypeId GetTypeId();

    bool IsRunning() const
    {
        return m_running;
    }

    /** The host that the application is installed on. */
    Host& GetHost() const
    {
        return m_host != nullptr ? *m_host : FindHost();
    }

    /** Hands an arrival to the application now or, if the host is paused, when it goes on. */
    template <typename Arrival>
    void Deliver(Arrival&& arrival)
    {
        if (!m_running)
        {
            return;
        }
        if (m_host->IsPaused())
        {
            m_host->Defer([this, arrival] { Deliver(std::function<void()>(arrival)); });
        }
        else
        {
            arrival();
        }
    }

    /** Like Deliver, for an input from outside, which also waits for as long as the host is slow.
     */
    template <typename Input>
    void Await(Input&& input)
    {
        if (m_running && GetWait() > Nanos(0))
        {
            m_host->Hold([this, input] { Deliver(std::function<void()>(input)); });
        }
        else
        {
            Deliver(input);
        }
    }

    /** How long each message, timer and other input of this application waits. */
    Nanos GetWait() const
    {
        return m_hasPriority ? Nanos(0) : GetHost().GetSlowness();
    }

  protected:
    /** Exempts the application from its host's slowness, as a real-time task is. */
    void TakePriority()
    {
        m_hasPriority = true;
    }

    virtual void OnStart() = 0;

    /** Runs at a crash and at the application's stop time, when nothing can be sent any more. */
    virtual void OnStop()
    {
    }

    void DoDispose() override;

  private:
    friend class Host;
    friend class Volatile;

    void StartApplication() final;
    void StopApplication() final;
    Host& FindHost() const;
    void Launch();
    void Halt();

    bool m_running = false;
    bool m_hasPriority = false;
    bool m_wanted = false; //!< between the start time and the stop time
    mutable Host* m_host = nullptr;
    boost::intrusive::list<Volatile, boost::intrusive::constant_time_size<false>> m_volatiles;
};

/** A timer on the host's clock. It waits out a pause, and dies in a crash. */
class HostTimer : public Volatile
{
  public:
    HostTimer(HostApplication* owner, std::function<void()> action);

    /** Fires once when the host's clock shows @p reading, in place of any earlier setting. */
    void SetAt(Nanos reading);
    /** Like SetAt, but keeps a setting that is earlier. */
    void SetNoLaterThan(Nanos reading);
    void Release() override;
    void Retime() override;

    /** NEVER if it is not set. */
    Nanos GetDue() const
    {
        return m_due;
    }

    bool IsSet() const
    {
        return m_due != NEVER;
    }

  private:
    void Fire();

    Nanos m_due = NEVER;
    EventId m_event;
    std::function<void()> m_action;
};

} // namespace ns3::ft

#endif // FT_HOST_APPLICATION_H
