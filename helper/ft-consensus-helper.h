// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONSENSUS_HELPER_H
#define FT_CONSENSUS_HELPER_H

#include "ns3/ft-consensus-group.h"
#include "ns3/object-factory.h"

namespace ns3::ft
{

/** Installs consensus on the hosts of a federation, on top of whatever detector they have. */
class ConsensusHelper
{
  public:
    /** See SetAlgorithmType. */
    explicit ConsensusHelper(const std::string& algorithm = "chandra-toueg");

    /** Chooses chandra-toueg, rotating, quorum or a ConsensusAlgorithm's TypeId. */
    void SetAlgorithmType(const std::string& type);
    /** Sets an attribute of the algorithm that has been chosen. */
    void SetAlgorithm(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of the ConsensusApplication on each host. */
    void Set(const std::string& name, const AttributeValue& value);

    /** On every host. Throws an InputError if the algorithm needs a stronger detector. */
    Ptr<ConsensusGroup> Install(Ptr<Federation> federation) const;
    /** On the hosts of one domain, with that domain's own detector if there is one. */
    Ptr<ConsensusGroup> Install(Ptr<Federation> federation, uint32_t domain) const;
    /** On any hosts, such as HostGroup::Of({0, 8, 16}), with the whole federation's detector. */
    Ptr<ConsensusGroup> Install(Ptr<Federation> federation, const HostGroup& members) const;

  private:
    Ptr<ConsensusGroup> InstallOn(Ptr<Federation> federation,
                                  const HostGroup& hosts,
                                  bool local) const;

    ObjectFactory m_algorithm;
    ObjectFactory m_application;
};

} // namespace ns3::ft

#endif // FT_CONSENSUS_HELPER_H
