// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_HOST_ENVIRONMENT_H
#define FT_HOST_ENVIRONMENT_H

#include "ns3/ft-failure-detector.h"
#include "ns3/ft-process.h"
#include "ns3/packet.h"

#include <map>

namespace ns3::ft
{

/**
 * Runs a Process on a simulated host: its clock, timers, random numbers, disk and failure detector.
 *
 * It is a member of an application, and a subclass says how messages travel. A pause holds back
 * every input, and a crash ends them.
 */
class HostEnvironment : public Environment, public Volatile
{
  public:
    using Volatile::Volatile;

    /** Passes on the opinions of a detector on the same host. Only the first call counts. */
    void Follow(const Ptr<FailureDetector>& detector);
    void SetRandom(Ptr<UniformRandomVariable> random);
    /** Call it in OnStart. The process must live until the next start. */
    void Start(Process& process, HostRange hosts = {});
    void Release() override;

    HostId GetId() const override;
    Incarnation GetIncarnation() const override;
    HostRange GetHosts() const override;
    DomainId GetDomain(HostId host) const override;
    bool IsUp() const override;
    Nanos Now() const override;
    void SetTimer(std::string_view name, Nanos reading) override;
    Nanos GetTimer(std::string_view name) const override;
    double DrawUniform() override;
    const DiskContents& ReadDisk() const override;
    void Write(const std::string& key, std::optional<std::string> value) override;
    void Sync() override;
    /** Drops the event. An application that has events passes them on. */
    void Emit(const std::string& name,
              std::optional<uint64_t> subject,
              const std::string& value) override;
    bool IsSuspected(HostId host) const override;
    std::vector<Entry> ListSuspects() const override;
    bool IsDetectorPerfect() const override;
    void Watch(HostId host, Incarnation incarnation) override;

    /** Gives the process what follows the first bytes of a packet. */
    void Receive(HostId from, const Packet& packet, uint32_t skipped = 0);

  protected:
    /** Throws an InputError unless the host runs the protocol. */
    void CheckHost(HostId host) const;
    static Ptr<Packet> ToPacket(std::string_view bytes);

  private:
    using Timers = std::map<std::string, HostTimer, std::less<>>;

    Process* m_process = nullptr; //!< null while it is down
    FailureDetector* m_detector = nullptr;
    bool m_canAsk = false; //!< whether there is a detector with opinions
    HostRange m_hosts;
    Timers m_timers; //!< only those that are set
    Ptr<UniformRandomVariable> m_random;
};

} // namespace ns3::ft

#endif // FT_HOST_ENVIRONMENT_H
