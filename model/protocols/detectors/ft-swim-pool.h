// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWIM_POOL_H
#define FT_SWIM_POOL_H

#include "ns3/ft-pool.h"
#include "ns3/ft-swim-core.h"

namespace ns3::ft
{

/** A pool whose members run SWIM. */
class SwimPool : public Pool
{
  public:
    /** What it tells of this host's doings. */
    struct Traces
    {
        std::function<void(HostId accused)> onAccuse;
        std::function<void(uint32_t refutations)> onRefute;
    };

    SwimPool(Setup setup, const SwimPolicy& policy, Traces traces);

    bool VouchesFor(HostId host) const override;
    /** Lifeguard's local health score; 0 is healthy. */
    uint32_t GetHealth() const;

  private:
    void OnStart() override;
    void OnDatagram(const Packet& payload) override;
    void Wake();

    SwimPolicy m_policy;
    Traces m_traces;
    std::optional<SwimCore> m_core;
    HostTimer m_wakeTimer;
};

} // namespace ns3::ft

#endif // FT_SWIM_POOL_H
