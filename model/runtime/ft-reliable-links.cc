// SPDX-License-Identifier: GPL-2.0-only

#include "ft-reliable-links.h"

namespace ns3::ft
{

namespace
{

struct Relay : ReliableProcess
{
    Relay(const LinkPolicy& policy, LinkListener& to)
        : ReliableProcess(policy),
          listener(to)
    {
    }

    void OnMessage(HostId from, std::string_view message) override
    {
        listener.OnMessage(from, message);
    }

    void OnReturn(HostId host, Incarnation incarnation) override
    {
        listener.OnReturn(host, incarnation);
    }

    void OnSuspicion(HostId host) override
    {
        listener.OnSuspicion(host);
    }

    LinkListener& listener;
};

} // namespace

ReliableLinks::ReliableLinks(HostApplication* owner, LinkListener* listener)
    : m_listener(listener),
      m_environment(owner)
{
}

void
ReliableLinks::Open(const Ptr<FailureDetector>& detector, const Options& options)
{
    m_process = std::make_unique<Relay>(options.policy, *m_listener);
    m_environment.Open(*m_process, detector, options.group, options.port, options.lag);
}

void
ReliableLinks::Send(HostId to, std::string_view message)
{
    if (m_environment.IsUp())
    {
        m_process->Send(to, message);
    }
}

void
ReliableLinks::SendToAll(const Payload& message)
{
    // Each host starts with its successor, so that all do not burst at the same one.
    const HostRange group = m_environment.GetHosts();
    const uint32_t self = group.RankOf(m_environment.GetId());
    for (uint32_t step = 1; step < group.size; ++step)
    {
        m_process->SendShared(group[(self + step) % group.size], message);
    }
}

} // namespace ns3::ft
