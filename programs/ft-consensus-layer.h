// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_LAYER_H
#define FT_CONSENSUS_LAYER_H

#include "ns3/ft-consensus-helper.h"
#include "ns3/ft-layer.h"

namespace ns3::ft
{

/** The flags that describe consensus on top of a federation, and its run. */
class ConsensusLayer : public Layer
{
  public:
    explicit ConsensusLayer(Flags& flags);

    Outcome Run(const Preparation& prepare) override;

  private:
    /** A host, or the two ends of a link, and a delay. */
    struct Slowdown
    {
        uint32_t target = 0;
        uint32_t peer = 0;
        Time delay;
    };

    static std::vector<Slowdown> ParseSlowdowns(const std::string& text, bool ofLinks);
    /** Slows what is to be slow, and installs consensus with its workload. */
    void Install(Ptr<Federation> federation) const;
    Ptr<ConsensusGroup> InstallGroup(Ptr<Federation> federation) const;
    void AddAlgorithmFlags();
    void AddWorkloadFlags();
    void AddDelayFlags();

    Flags& m_flags;
    std::shared_ptr<Layer> m_below;
    ConsensusHelper m_helper;
    Workload m_workload;
    std::string m_domain;
    std::string m_members;
    std::vector<Slowdown> m_slowHosts;
    std::vector<Slowdown> m_slowLinks;
    std::string m_mistakes;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_LAYER_H
