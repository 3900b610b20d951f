// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROCESS_H
#define FT_PROCESS_H

#include "ns3/ft-nanos.h"
#include "ns3/ft-view.h"

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ns3::ft
{

class Protocol;

/** The most that one UDP datagram holds. */
constexpr std::size_t MAX_DATAGRAM_BYTES = 65'507;

using DiskContents = std::map<std::string, std::string>;

/** All that a Process can see and do. The simulator gives one, and so can a test. */
class Environment
{
  public:
    virtual ~Environment() = default;

    virtual HostId GetId() const = 0;
    virtual Incarnation GetIncarnation() const = 0;
    /** The hosts that run the protocol. */
    virtual HostRange GetHosts() const = 0;
    virtual DomainId GetDomain(HostId host) const = 0;
    /** False for the rest of a step in the midst of which the host has crashed. */
    virtual bool IsUp() const = 0;
    /** The time on the host's own clock. */
    virtual Nanos Now() const = 0;
    virtual void Send(HostId to, std::string_view message) = 0;
    /** Sets or moves a timer to a reading of the clock; NEVER cancels it. */
    virtual void SetTimer(std::string_view name, Nanos reading) = 0;
    virtual Nanos GetTimer(std::string_view name) const = 0;
    /** From 0 up to 1. */
    virtual double DrawUniform() = 0;
    virtual const DiskContents& ReadDisk() const = 0;
    /** Without a value it erases the key. */
    virtual void Write(const std::string& key, std::optional<std::string> value) = 0;
    /** Each leads to one call of Process::TakeSync, unless the host crashes first. */
    virtual void Sync() = 0;
    virtual void Emit(const std::string& name,
                      std::optional<uint64_t> subject,
                      const std::string& value) = 0;
    virtual bool IsSuspected(HostId host) const = 0;
    virtual std::vector<Entry> ListSuspects() const = 0;
    virtual bool IsDetectorPerfect() const = 0;
    /** See FailureDetector::Watch. */
    virtual void Watch(HostId host, Incarnation incarnation) = 0;
};

/**
 * A protocol on one host, for one incarnation. It knows nothing of ns-3.
 *
 * Override the On methods, and act through the protected ones. A step takes no simulated time.
 */
class Process
{
  public:
    virtual ~Process() = default;

    /** Declares flags, invariants and metrics. It runs on an object that every process is a copy
     * of. */
    virtual void Describe(Protocol& /*protocol*/)
    {
    }

    virtual void OnStart()
    {
    }

    virtual void OnMessage(HostId /*from*/, std::string_view /*message*/)
    {
    }

    virtual void OnTimer(const std::string& /*name*/)
    {
    }

    virtual void OnSuspect(HostId /*host*/)
    {
    }

    virtual void OnTrust(HostId /*host*/)
    {
    }

    /** A Sync without an action of its own has finished. */
    virtual void OnSynced()
    {
    }

    // Whoever drives the process calls these. They lead to the methods above.

    virtual void TakeStart(Environment& environment);
    virtual void TakeDatagram(HostId from, std::string_view bytes);
    virtual void TakeTimer(const std::string& name);
    virtual void TakeSync();
    /** @param isChange false if a host that is suspected already has crashed once more */
    virtual void TakeOpinion(const Entry& opinion, bool isChange);

  protected:
    Environment& GetEnvironment() const;
    HostId GetId() const;
    /** How often the host has recovered. */
    Incarnation GetIncarnation() const;
    /** All hosts, this one included. */
    HostRange GetHosts() const;
    DomainId GetDomain(HostId host) const;
    /** The time on the host's own clock. */
    Nanos Now() const;
    bool IsSuspected(HostId host) const;

    /** Sends a datagram, which the network may lose, delay or reorder. */
    virtual void Send(HostId to, std::string_view message);
    /** Sends to every other host. */
    void SendToAll(std::string_view message);

    /** Has OnTimer called once after a time, in place of any earlier setting of that name. */
    void SetTimer(std::string_view name, Nanos after);
    /** Sets a timer to a reading of the clock, unless it is set to an earlier one. */
    void SetTimerNoLaterThan(std::string_view name, Nanos reading);
    void CancelTimer(std::string_view name);

    /** From the least up to the most. The same seed gives the same numbers. */
    double DrawUniform(double least = 0, double most = 1);
    /** For a generator of your own, such as std::mt19937. */
    uint32_t DrawSeed();

    /** What the disk holds under a key, synced or not. */
    std::optional<std::string> Read(const std::string& key) const;
    /** A crash undoes it, unless a later Sync has finished. Without a value it erases the key. */
    void Write(const std::string& key, std::optional<std::string> value);
    /** Runs the action, or else OnSynced, when the writes so far are durable. */
    void Sync(std::function<void()> then = {});

    /** Adds a row to events.csv, which the invariants and the metrics see. */
    void Emit(const std::string& name,
              std::optional<uint64_t> subject = {},
              const std::string& value = {});

  private:
    Environment* m_environment = nullptr;
    std::list<std::function<void()>> m_afterSyncs;
};

} // namespace ns3::ft

#endif // FT_PROCESS_H
