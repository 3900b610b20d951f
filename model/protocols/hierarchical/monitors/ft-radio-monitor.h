// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RADIO_MONITOR_H
#define FT_RADIO_MONITOR_H

#include "ns3/ft-federated-network.h"
#include "ns3/ft-journal.h"
#include "ns3/ft-radio-reach.h"
#include "ns3/ft-summary.h"
#include "ns3/ft-tdma-device.h"

#include <map>

namespace ns3::ft
{

/**
 * Checks that no two TDMA devices share a slot, and measures admission and duty cycle. It also
 * notices a radio that has moved out of range of its domain, which the detector does not bear.
 */
class RadioMonitor
{
  public:
    /** The monitor and the roster must outlive the simulation. */
    RadioMonitor(const FederatedNetwork& network, const Roster& roster, Journal& journal);
    RadioMonitor(const RadioMonitor&) = delete;
    RadioMonitor& operator=(const RadioMonitor&) = delete;

    /** Call it once the detector is judged. It adds nothing if the network has no radios. */
    void AddTo(Summary& report) const;

  private:
    struct Radio
    {
        HostId host;
        const TdmaDevice* device = nullptr;
        RadioReach reach;
    };

    /** Looks whether a frame of the radio at this index has reached all of its domain. */
    void CheckReach(std::size_t index);
    void OnOutOfRange(Nanos now, HostId speaker, HostId listener, double metres);
    void OnState(Nanos now, HostId host, TdmaState state);
    void OnSlot(Nanos now, HostId host, uint32_t slot, bool taken);

    const Roster& m_roster;
    std::vector<Radio> m_radios; //!< by host
    Callback<void, HostId, HostId, double> m_onOutOfRange;
    bool m_sawOutOfRange = false; //!< on this rank
    std::string m_outOfRange;     //!< the first case, as a broken assumption
    std::multimap<std::pair<DomainId, uint32_t>, HostId> m_owners;
    std::map<HostId, Nanos> m_joiningSince;
    Distribution m_admissionTimes;
    std::size_t m_refusals = 0;
    Property m_distinctSlots{"distinct_slots"};
};

} // namespace ns3::ft

#endif // FT_RADIO_MONITOR_H
