// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TRIAL_RUNNER_H
#define FT_TRIAL_RUNNER_H

#include "ns3/ft-comparison-result.h"
#include "ns3/ft-contender.h"
#include "ns3/ft-random-faults.h"
#include "ns3/ft-run-recording.h"
#include "ns3/ft-scenario.h"
#include "ns3/ft-sweep.h"

namespace ns3::ft
{

/** Trials that are wanted of one setting. */
struct Order
{
    /** What is done with each seed. */
    enum class Kind : uint8_t
    {
        MEASURE,   //!< the scenario
        PROBE,     //!< the same, but of a pooled HeartbeatRival only what its domain's pool sees
        REST,      //!< the traffic without faults or load, once the start is over
        CONSENSUS, //!< Chandra-Toueg, whose first coordinator crashes as the hosts propose
        RECORD,    //!< the heartbeats, for the first two to replay
    };

    Kind kind = Kind::MEASURE;
    Contender contender;
    uint32_t firstSeed = 0; //!< counted from the RngRun
    uint32_t seeds = 1;
};

/**
 * Runs one scenario with any detector, and never the same trial twice. A seed gives each detector
 * the same faults, drifts and episodes.
 */
class TrialRunner : private Sweep
{
  public:
    TrialRunner(const Scenario& scenario, const RandomFaults& faults, Roster roster, uint32_t jobs);

    /** Makes the trials, on all cores. False if the user has interrupted it. */
    bool Fulfil(const std::vector<Order>& orders);
    /** Whether a fulfilled order's setting was refused. */
    bool IsRefused(const Order& order) const;
    /** The trials of a fulfilled order. Throws an InputError if they were refused. */
    std::vector<Trial> GetTrials(const Order& order) const;
    /** The promised properties that failed in them. */
    std::vector<Property> GetFailures(const Order& order) const;

  private:
    using Key = std::tuple<Order::Kind, std::string, Settings, uint32_t>;

    /** All that a worker has handed back. */
    struct Product
    {
        Trial trial;
        std::vector<Property> failures;
        std::string recording;
        std::string refusal;
    };

    static Order Simplify(Order order);
    static std::optional<Order> FindSource(const Order& order);
    static Key GetKey(const Order& order, uint32_t seed);

    bool RunAll(std::vector<Order> orders);
    void LimitRecordings();
    bool Prepare(Cell cell) override;
    std::string Work(Cell cell) override;
    std::string Hear(Cell cell, const std::string& message) override;
    void Finish(Cell cell, const Ending& ending) override;

    Trial Replay(const Order& order, const Product& source) const;
    Trial Simulate(Federation& federation) const;
    Trial Rest(Federation& federation) const;
    Trial TimeConsensus(Ptr<Federation> federation, UniformRandomVariable& random) const;

    const Scenario& m_scenario;
    RandomFaults m_faults;
    Roster m_roster;
    Nanos m_duration;
    std::vector<Order> m_orders;  //!< the points of the present sweep
    std::vector<Order> m_sources; //!< the recordings that the present orders replay
    std::map<Key, Product> m_products;
};

} // namespace ns3::ft

#endif // FT_TRIAL_RUNNER_H
