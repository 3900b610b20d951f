// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PROCESS_APPLICATION_H
#define FT_PROCESS_APPLICATION_H

#include "ns3/ft-datagram-environment.h"
#include "ns3/ft-error.h"

namespace ns3::ft
{

/** A user's process, invariant or outside program has failed. The message says where, and why. */
class ProcessError : public InputError
{
  public:
    ProcessError(HostId at, Nanos when, const std::string& cause);

    HostId host;
    Nanos time;
};

/** Runs an action, and turns whatever it throws into a ProcessError of that host and time. */
template <typename Action>
void
Blame(HostId host, Nanos time, const Action& action)
{
    try
    {
        action();
    }
    catch (const ProcessError&)
    {
        throw;
    }
    catch (const std::exception& error)
    {
        throw ProcessError(host, time, error.what());
    }
}

/** Runs a user's Process on a host, over UDP, as a new object in each incarnation. */
class ProcessApplication : public HostApplication
{
  public:
    using Factory = std::function<std::unique_ptr<Process>()>;

    /** Signature of the Emit trace source. */
    using EmitCallback = void (*)(HostId host,
                                  const std::string& name,
                                  std::optional<uint64_t> subject,
                                  const std::string& value);
    /** Signature of the Tx and Rx trace sources. */
    using DatagramCallback = void (*)(HostId sender, HostId receiver, Ptr<const Packet> payload);

    static TypeId GetTypeId();
    ProcessApplication();

    /** The process runs among all the hosts that the detector watches, and draws from that stream.
     */
    void Configure(Factory factory, Ptr<FailureDetector> detector, int64_t stream);
    /** For the monitor: from when on it records messages. */
    Nanos GetRecordFrom() const;

  protected:
    void OnStart() override;
    void OnStop() override;
    void DoDispose() override;

  private:
    struct Surroundings : DatagramEnvironment
    {
        using DatagramEnvironment::DatagramEnvironment;
        void Emit(const std::string& name,
                  std::optional<uint64_t> subject,
                  const std::string& value) override;
    };

    Factory m_factory;
    Ptr<FailureDetector> m_detector;
    Surroundings m_environment{this};
    std::shared_ptr<Process> m_process;
    uint16_t m_port = 0;
    Time m_recordFrom;

    TracedCallback<HostId, const std::string&, std::optional<uint64_t>, const std::string&>
        m_emitTrace;
    TracedCallback<HostId, HostId, Ptr<const Packet>> m_txTrace;
    TracedCallback<HostId, HostId, Ptr<const Packet>> m_rxTrace;
};

} // namespace ns3::ft

#endif // FT_PROCESS_APPLICATION_H
