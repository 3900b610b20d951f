// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_CONTENDER_H
#define FT_CONTENDER_H

#include "ns3/ft-federation-helper.h"
#include "ns3/ft-rival-detector.h"

namespace ns3::ft
{

/** An attribute that ft-compare tunes, with the values that it may take, in rising order. */
struct Knob
{
    std::string attribute;
    std::vector<std::string> values;
    /** Whether a greater value makes the detector slower, and its mistakes rarer. */
    bool isThreshold = false;
    std::size_t start = 0; //!< the value that it has while the knobs before it are tuned
};

/** A detector with all its settings. */
struct Contender
{
    std::string type; //!< as FederationHelper::SetDetectorType takes it
    Settings attributes{};

    /** A detector on no host; null if it is not a RivalDetector. */
    Ptr<RivalDetector> MakeRival() const;
    /** The time between heartbeats or probes; 0 for a detector that has none. */
    Nanos GetPeriod() const;
    /** An attribute's name with its type. The hierarchical detector has DomainDetector's too. */
    std::string Resolve(const std::string& attribute) const;
    void Configure(FederationHelper& helper) const;
    /** What matters to this detector's speed and mistakes. The first is its main threshold. */
    std::vector<Knob> ListKnobs() const;
};

} // namespace ns3::ft

#endif // FT_CONTENDER_H
