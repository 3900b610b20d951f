// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SCENARIO_H
#define FT_SCENARIO_H

#include "ns3/ft-federation-helper.h"
#include "ns3/ft-layer.h"
#include "ns3/ft-topology-flags.h"

namespace ns3::ft
{

/** The layer "federation": the flags of a network, its faults and its detector, and their run. */
class Scenario : public Layer
{
  public:
    /** Adds the flags. Both objects must live until Build. */
    explicit Scenario(Flags& flags);

    Outcome Run(const Preparation& prepare) override;
    /** Builds the federation from the parsed flags, with its faults and its result folder. */
    Ptr<Federation> Build() const;
    Time GetDuration() const;
    /** For a program that builds the scenario with several detectors. */
    FederationHelper& GetHelper();
    /**
     * Gives the folder of --out to a program that writes its own results. Build then writes none,
     * and leaves it to that program to check that the flags take effect.
     */
    std::string TakeOutFolder();
    /** Forgets the schedule of faults, for a program that also needs a run at rest. */
    void DropFaults();

  private:
    void AddNetworkFlags();

    Flags& m_flags;
    TopologyFlags m_topology;
    std::vector<uint32_t> m_hosts;
    FederationHelper m_helper;
    FaultSchedule m_faults;
    bool m_partOfAStudy = false;
    Time m_duration;
    std::string m_out;
    bool m_pcap = false;
};

} // namespace ns3::ft

#endif // FT_SCENARIO_H
