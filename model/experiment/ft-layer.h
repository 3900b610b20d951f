// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_LAYER_H
#define FT_LAYER_H

#include "ns3/ft-flags.h"

#include <memory>

namespace ns3::ft
{

class Experiment;

/**
 * A protocol with its flags, its installation and its checkers, registered by name. Programs,
 * Python and campaigns find it here. Most layers stand on "federation", which has the network, the
 * faults and the failure detector.
 */
class Layer
{
  public:
    /** A run's report for people, and the program's exit status. */
    struct Outcome
    {
        std::string report;
        int status = 0;
    };

    /** Makes a layer, which adds its flags. They must outlive it. */
    using Factory = std::function<std::shared_ptr<Layer>(Flags&)>;
    /** Gets the experiment when all below has been installed, before the run. */
    using Preparation = std::function<void(Experiment&)>;

    /** Gives true, so that it can initialize a constant. */
    static bool Register(const std::string& name, Factory factory);
    /** Throws an InputError that lists the names if there is no such layer. */
    static std::shared_ptr<Layer> Create(const std::string& name, Flags& flags);

    template <typename Kind>
    static bool Register(const std::string& name)
    {
        return Register(name, [](Flags& flags) { return std::make_shared<Kind>(flags); });
    }

    virtual ~Layer() = default;

    /** Runs what the parsed flags describe, with whatever the preparation puts on top. */
    virtual Outcome Run(const Preparation& prepare) = 0;

    /** Whether it can run on several MPI ranks. */
    virtual bool IsDistributable() const
    {
        return true;
    }
};

} // namespace ns3::ft

#endif // FT_LAYER_H
