// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_ARRIVAL_ESTIMATOR_H
#define FT_ARRIVAL_ESTIMATOR_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <vector>

namespace ns3::ft
{

/** The latest samples of a time, with their mean and deviation in constant time. */
class SampleWindow
{
  public:
    /** Adds a sample, in place of the oldest if the window holds @p capacity. */
    void Add(Nanos sample, uint32_t capacity);
    /** The window must not be empty. */
    Nanos GetMean() const;
    /** The standard deviation of the samples themselves, not that of a population behind them. */
    Nanos GetDeviation() const;

    bool IsEmpty() const
    {
        return m_samples.empty();
    }

  private:
    // Sums are taken from the first sample, so that a long period does not swamp a small spread.
    Nanos m_origin{};
    std::vector<double> m_samples;
    double m_sum = 0;
    double m_squares = 0;
    uint32_t m_oldest = 0;
};

/** A heartbeat that is newer than all before it from the same incarnation. */
struct Arrival
{
    Nanos sent{};      //!< when it was due to leave, on the sender's clock
    Nanos received{};  //!< on the observer's clock
    Nanos interval{};  //!< since the one before; 0 for the first
    bool late = false; //!< its sender was suspected by then
};

/** The one thing in which heartbeat detectors differ: how long they wait for the next one. */
class ArrivalEstimator
{
  public:
    virtual ~ArrivalEstimator() = default;

    /**
     * Takes in a heartbeat.
     *
     * @param arrival the heartbeat
     * @param window the estimator's memory of this sender; empty at first
     * @return the reading of the observer's clock from which the sender is suspected
     */
    virtual Nanos GetDeadline(const Arrival& arrival, SampleWindow& window) const = 0;

    /** An observer that has stalled for longer suspects nobody for as long again; 0 for no such
     * rule. */
    virtual Nanos GetLongestLocalPause() const
    {
        return Nanos(0);
    }
};

/** Suspects after a fixed silence. */
class FixedTimeout : public ArrivalEstimator
{
  public:
    explicit FixedTimeout(Nanos timeout);
    Nanos GetDeadline(const Arrival& arrival, SampleWindow& window) const override;

  private:
    Nanos m_timeout;
};

/** Chen, Toueg and Aguilera's freshness points, which do not move with one late heartbeat. */
class FreshnessPoints : public ArrivalEstimator
{
  public:
    /**
     * @param period eta
     * @param margin delta after the next heartbeat is sent, or alpha after it is expected
     * @param window how many arrivals the expectation rests on; 0 for synchronized clocks
     */
    FreshnessPoints(Nanos period, Nanos margin, uint32_t window);
    Nanos GetDeadline(const Arrival& arrival, SampleWindow& window) const override;

  private:
    Nanos m_wait;
    uint32_t m_window;
};

/** Phi accrual as in Apache Pekko: a logistic curve stands in for the normal distribution. */
class PekkoPhi : public ArrivalEstimator
{
  public:
    /** The defaults are Pekko's for a cluster. */
    struct Policy
    {
        Nanos period = std::chrono::seconds(1);
        double threshold = 8;
        uint32_t window = 1000;
        Nanos leastDeviation = std::chrono::milliseconds(100);
        Nanos acceptablePause = std::chrono::seconds(3);
    };

    explicit PekkoPhi(const Policy& policy);
    Nanos GetDeadline(const Arrival& arrival, SampleWindow& window) const override;
    /** The level of suspicion after a silence. The deadline is when it reaches the threshold. */
    double GetPhi(Nanos silence, const SampleWindow& window) const;

  private:
    Nanos GetDeviation(const SampleWindow& window) const;

    Policy m_policy;
    double m_deviations; //!< how many of them past the mean phi reaches the threshold
};

/** Phi accrual as in Apache Cassandra, which takes intervals to be exponential. */
class CassandraPhi : public ArrivalEstimator
{
  public:
    /** Cassandra's default for max_local_pause_in_ms. */
    static constexpr Nanos MAX_LOCAL_PAUSE = std::chrono::seconds(5);

    CassandraPhi(Nanos period,
                 double threshold,
                 uint32_t window,
                 Nanos maxLocalPause = MAX_LOCAL_PAUSE);
    Nanos GetLongestLocalPause() const override;
    Nanos GetDeadline(const Arrival& arrival, SampleWindow& window) const override;
    /** The level of suspicion after a silence. The deadline is when it reaches the threshold. */
    static double GetPhi(Nanos silence, const SampleWindow& window);

  private:
    Nanos m_longestInterval;
    double m_threshold;
    uint32_t m_window;
    Nanos m_maxLocalPause;
};

} // namespace ns3::ft

#endif // FT_ARRIVAL_ESTIMATOR_H
