// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_COMPARISON_H
#define FT_COMPARISON_H

#include "ns3/ft-trial-runner.h"

namespace ns3::ft
{

/** The flags of ft-compare, and its study: several detectors on one scenario, each swept. */
class Comparison
{
  public:
    /** Adds a Scenario's flags and its own. The flags must live until Run. */
    explicit Comparison(Flags& flags);

    /** Runs the study that the parsed flags describe, and writes its files if asked. */
    ComparisonResult Run();

  private:
    /** An item of --detectors. */
    struct Entrant
    {
        std::string name;
        std::string attribute{};           //!< the one to sweep, if not the usual one
        std::vector<std::string> values{}; //!< if none, the threshold is searched for
    };

    class Sweep;

    static Entrant ParseEntrant(const std::string& text);
    /** The settings in force for some entrant. It refuses a flag that none of them heeds. */
    Settings Settle(TrialRunner& runner) const;

    Flags& m_flags;
    Scenario m_scenario;
    std::vector<Entrant> m_entrants;
    uint32_t m_seeds = 0;
    std::optional<uint32_t> m_crashes;
    bool m_equalBytes = false;
    bool m_noConsensus = false;
};

} // namespace ns3::ft

#endif // FT_COMPARISON_H
