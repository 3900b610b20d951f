// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RADIO_MONITOR_H
#define FT_RADIO_MONITOR_H

#include "ns3/ft-federated-network.h"
#include "ns3/ft-journal.h"
#include "ns3/ft-summary.h"
#include "ns3/ft-tdma-device.h"

#include <map>

namespace ns3::ft
{

/** Checks that no two TDMA devices share a slot, and measures admission and duty cycle. */
class RadioMonitor
{
  public:
    /** The monitor and the roster must outlive the simulation. */
    RadioMonitor(const FederatedNetwork& network, const Roster& roster, Journal& journal);
    RadioMonitor(const RadioMonitor&) = delete;
    RadioMonitor& operator=(const RadioMonitor&) = delete;

    /** Adds nothing if the network has no radios. */
    void AddTo(Summary& report) const;

  private:
    void OnState(Nanos now, HostId host, TdmaState state);
    void OnSlot(Nanos now, HostId host, uint32_t slot, bool taken);

    const Roster& m_roster;
    std::vector<const TdmaDevice*> m_radios;
    std::multimap<std::pair<DomainId, uint32_t>, HostId> m_owners;
    std::map<HostId, Nanos> m_joiningSince;
    Distribution m_admissionTimes;
    std::size_t m_refusals = 0;
    Property m_distinctSlots{"distinct_slots"};
};

} // namespace ns3::ft

#endif // FT_RADIO_MONITOR_H
