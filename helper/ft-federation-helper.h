// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_FEDERATION_HELPER_H
#define FT_FEDERATION_HELPER_H

#include "ns3/ft-federation.h"
#include "ns3/object-factory.h"

namespace ns3::ft
{

/** Installs a failure detector on every host of a network, with the monitors around it. */
class FederationHelper
{
  public:
    FederationHelper();

    /** Sets an attribute of the Federation. */
    void Set(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of the DomainDetector on each host. */
    void SetDomainDetector(const std::string& name, const AttributeValue& value);
    /** Chooses "hierarchical", a rival such as "swim", or a TypeId. Set its attributes after. */
    void SetDetectorType(const std::string& type);
    /** Sets an attribute of that detector; for the hierarchical one, of the FederationModule. */
    void SetDetector(const std::string& name, const AttributeValue& value);
    /** Sets an attribute of the Churn. */
    void SetChurn(const std::string& name, const AttributeValue& value);

    /** Throws an InputError if the detector cannot keep its promise on this topology. */
    void Check(const Graph& graph) const;
    /** Throws an InputError if the detector cannot keep its promise on this network. */
    Ptr<Federation> Install(Ptr<FederatedNetwork> network) const;

  private:
    void InstallDetector(Federation& federation, HostId host) const;

    ObjectFactory m_federation;
    ObjectFactory m_domainDetector;
    ObjectFactory m_detector;
    ObjectFactory m_churn;
};

} // namespace ns3::ft

#endif // FT_FEDERATION_HELPER_H
