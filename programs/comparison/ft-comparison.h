// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_COMPARISON_H
#define FT_COMPARISON_H

#include "ns3/ft-tuning.h"

namespace ns3::ft
{

/** The flags of ft-compare, and its study: several detectors on one scenario, each tuned. */
class Comparison
{
  public:
    /** Adds a Scenario's flags and its own. The flags must live until Run. */
    explicit Comparison(Flags& flags);

    /** Runs the study that the parsed flags describe, and writes its files if asked. */
    ComparisonResult Run();

  private:
    static Entrant ParseEntrant(const std::string& text);
    /** Sets a trial up, and does not run it. */
    Ptr<Federation> Build(const Contender& contender) const;
    /** Gives each entrant what the command line and --equalBytes decide for it. */
    void PrepareEntrants();
    /** The settings in force for some entrant. It refuses a flag that none of them heeds. */
    Settings Settle() const;
    /** Fills in the numbers of crashes and seeds that were not given. */
    void Size(const Roster& roster);

    Flags& m_flags;
    Scenario m_scenario;
    std::vector<Entrant> m_entrants;
    Method m_method;
    RandomFaults m_faults;
    uint32_t m_jobs = Sweep::CountCores();
    bool m_noConsensus = false;
};

} // namespace ns3::ft

#endif // FT_COMPARISON_H
