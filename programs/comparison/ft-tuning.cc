// SPDX-License-Identifier: GPL-2.0-only

#include "ft-tuning.h"

#include "ns3/ft-attended-run.h"
#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

#include <algorithm>
#include <generator>
#include <list>
#include <ranges>

namespace ns3::ft
{

namespace
{

using std::ranges::elements_of;

/** A search that stops at each order, and goes on once that has been fulfilled. */
using Steps = std::generator<const Order&>;

/** The less, the better. A report that only a restart brought took at least as long as that. */
auto
Rank(const SweepPoint& point)
{
    TimeSum reports;
    for (const Trial& trial : point.trials)
    {
        reports = reports + trial.detection + trial.revealed;
    }
    return std::tuple(point.CountErrors(),
                      point.GetUndetected(),
                      reports.GetMean().value_or(INFINITY));
}

// GCC takes the frames of std::generator for mismatched allocations.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"

/** All that is done with one entrant. */
class Candidacy
{
  public:
    Candidacy(const Entrant& entrant, const Method& method, const TrialRunner& runner)
        : m_entrant(entrant),
          m_method(method),
          m_runner(runner),
          m_steps(Run()),
          m_next(m_steps.begin())
    {
    }

    bool IsDone() const
    {
        return m_next == std::default_sentinel;
    }

    const Order& GetOrder() const
    {
        return *m_next;
    }

    void Resume()
    {
        ++m_next;
    }

    void AddTo(ComparisonResult& result) const
    {
        result.points.append_range(m_measured);
        result.tuning.append_range(m_tried | std::views::values);
        for (const Property& failure : m_failures)
        {
            if (result.FindProperty(failure.name) == nullptr)
            {
                result.properties.push_back(failure);
            }
        }
    }

  private:
    /** A setting, and where its threshold stands among the values. */
    struct Position
    {
        Contender contender;
        std::size_t rung = 0;
    };

    Steps Run()
    {
        if (m_entrant.values.empty())
        {
            co_yield elements_of(TuneAndMeasure());
        }
        std::vector<Contender> listed;
        for (const std::string& value : m_entrant.values)
        {
            listed.push_back(m_entrant.contender);
            listed.back().attributes[m_entrant.attribute] = value;
            co_yield elements_of(FitBudget(listed.back()));
            co_yield elements_of(Measure(listed.back()));
        }
        const std::size_t best =
            listed.empty() ? 0
                           : std::ranges::min_element(m_measured, {}, Rank) - m_measured.begin();
        m_measured[best].best = true;
        if (m_method.consensusSeeds > 0)
        {
            const Order order{Order::Kind::CONSENSUS,
                              listed.empty() ? m_tuned.contender : listed[best],
                              0,
                              m_method.consensusSeeds};
            co_yield order;
            m_failures.append_range(m_runner.GetFailures(order));
            for (auto [into, timed] :
                 std::views::zip(m_measured[best].trials, m_runner.GetTrials(order)))
            {
                into.consensus = timed.consensus;
            }
        }
    }

    Steps TuneAndMeasure()
    {
        m_tuned.contender = m_entrant.contender;
        co_yield elements_of(FitBudget(m_tuned.contender));
        m_knobs = m_entrant.ListKnobs(m_tuned.contender);
        if (!m_knobs.empty())
        {
            co_yield elements_of(Tune());
        }
        co_yield elements_of(Measure(m_tuned.contender));
        if (m_knobs.empty() || m_measured[0].CountErrors() == 0)
        {
            co_return;
        }
        // The quickest setting without a mistake on some seeds often makes one on others.
        Position raised = m_tuned;
        for (const Order::Kind kind : {Order::Kind::PROBE, Order::Kind::MEASURE})
        {
            for (uint32_t seed = 0; seed < m_method.seeds; ++seed)
            {
                if (m_measured[0].trials[seed].CountErrors() > 0)
                {
                    co_yield elements_of(Climb(raised, {kind, {}, seed}, raised.rung));
                }
            }
        }
        if (raised.rung > m_tuned.rung)
        {
            co_yield elements_of(Measure(raised.contender));
            m_measured.back().hindsight = true;
        }
    }

    /** Tries the values of each knob in turn, each with the least threshold that is enough. */
    Steps Tune()
    {
        const Order probe{Order::Kind::PROBE, {}, FIRST_TUNING_SEED, m_method.tuningSeeds};
        const auto rank = [this](const Position& at) { return Rank(m_tried.at(GetPlace(at))); };
        const auto others = m_knobs | std::views::drop(1);
        for (const Knob& knob : others)
        {
            m_tuned.contender.attributes[knob.attribute] = knob.values[knob.start];
        }
        co_yield elements_of(Climb(m_tuned, probe));
        for (const Knob& knob : others)
        {
            const Position start = m_tuned;
            for (const std::string& value : knob.values)
            {
                Position other = start;
                other.contender.attributes[knob.attribute] = value;
                co_yield elements_of(Climb(other, probe));
                // A gain within the noise of so few runs would only buy mistakes on the next.
                auto handicapped = rank(other);
                std::get<double>(handicapped) *= 1.02;
                m_tuned = handicapped < rank(m_tuned) ? other : m_tuned;
            }
        }
    }

    /**
     * Moves the threshold to the least value, from @p lowest on, at which the order's trials have
     * no mistake: in steps that double, and then by halves. If all have some, it takes the best.
     */
    Steps Climb(Position& at, Order order, std::size_t lowest = 0)
    {
        const Knob& knob = m_knobs[0];
        const auto moveTo = [&](std::ptrdiff_t rung) {
            at.rung = rung;
            at.contender.attributes[knob.attribute] = knob.values[rung];
        };
        const std::ptrdiff_t end = std::ssize(knob.values);
        const std::ptrdiff_t floor = static_cast<std::ptrdiff_t>(lowest) - 1;
        std::ptrdiff_t mistaken = floor;
        std::ptrdiff_t clean = end;
        std::map<std::ptrdiff_t, SweepPoint> tried;
        for (std::ptrdiff_t rung = at.rung, step = 1; clean - mistaken > 1; step *= 2)
        {
            moveTo(rung);
            order.contender = at.contender;
            co_yield order;
            // The values end where the detector refuses them, as a radio does a long stall.
            const bool isPastTheEnd = !tried.empty() && m_runner.IsRefused(order);
            if (!isPastTheEnd)
            {
                tried[rung] = Describe(order);
            }
            if (!isPastTheEnd && order.firstSeed == FIRST_TUNING_SEED)
            {
                m_tried[GetPlace(at)] = tried[rung];
            }
            (isPastTheEnd || tried[rung].CountErrors() == 0 ? clean : mistaken) = rung;
            rung = clean == end        ? std::min(rung + step, end - 1)
                   : mistaken == floor ? std::max(rung - step, floor + 1)
                                       : (clean + mistaken) / 2;
        }
        const auto rank = [](const auto& item) { return Rank(item.second); };
        moveTo(tried.contains(clean) ? clean : std::ranges::min_element(tried, {}, rank)->first);
    }

    /** Sets a rival's period so that, at rest, it sends what the hierarchical detector does. */
    Steps FitBudget(Contender& contender)
    {
        constexpr int MOST_RUNS = 8;
        constexpr double TOLERANCE = 0.01;
        if (!m_method.equalBytes || m_entrant.attribute == "Period" || !contender.MakeRival())
        {
            co_return;
        }
        const auto getRate = [this](const Order& order) {
            return GetTotal(m_runner.GetTrials(order)[0].byteRates);
        };
        const Order ours{Order::Kind::REST, {"hierarchical"}};
        co_yield ours;
        // All start from a long period, which is cheap to simulate however large the pool.
        Nanos period = m_method.duration / 4;
        std::pair<double, Contender> nearest{INFINITY, contender};
        for (int runs = 0; runs < MOST_RUNS && nearest.first > TOLERANCE; ++runs)
        {
            period = std::clamp<Nanos>(std::chrono::round<std::chrono::microseconds>(period),
                                       std::chrono::milliseconds(1),
                                       std::chrono::days(30));
            contender.attributes["Period"] = FormatTimeExactly(period);
            const Order theirs{Order::Kind::REST, contender};
            co_yield theirs;
            const double excess = getRate(theirs) / std::max(getRate(ours), 1.0);
            if (std::abs(excess - 1) < nearest.first)
            {
                nearest = {std::abs(excess - 1), contender};
            }
            period = Scale(period, std::max(excess, 0.001));
        }
        contender = nearest.second;
    }

    Steps Measure(Contender contender)
    {
        const Order scenario{Order::Kind::MEASURE, contender, 0, m_method.seeds};
        const Order rest{Order::Kind::REST, contender};
        co_yield scenario;
        co_yield rest;
        m_measured.push_back(Describe(scenario));
        m_measured.back().atRest = m_runner.GetTrials(rest)[0].byteRates;
        m_failures.append_range(m_runner.GetFailures(scenario));
    }

    /** Where a setting stands in the table of those tried: its other knobs, then its threshold. */
    std::pair<Settings, std::size_t> GetPlace(const Position& at) const
    {
        Settings others = at.contender.attributes;
        others.erase(m_knobs[0].attribute);
        return {others, at.rung};
    }

    SweepPoint Describe(const Order& order) const
    {
        const auto append = [](std::string& list, const char* separator, const std::string& item) {
            list += (list.empty() ? "" : separator) + item;
        };
        const Settings& attributes = order.contender.attributes;
        SweepPoint point{order.contender.type, "", order.contender.GetPeriod()};
        point.trials = m_runner.GetTrials(order);
        if (!m_entrant.values.empty())
        {
            point.setting = m_entrant.attribute + '=' + attributes.at(m_entrant.attribute);
        }
        for (const auto& [attribute, values, isThreshold, start] : m_knobs)
        {
            if (const auto set = attributes.find(attribute); set != attributes.end())
            {
                append(point.setting, " ", attribute + '=' + set->second);
                if (set->second == values.front() || set->second == values.back())
                {
                    append(point.edge,
                           ", ",
                           (set->second == values.front() ? "least " : "greatest ") + attribute);
                }
            }
        }
        return point;
    }

    const Entrant& m_entrant;
    const Method& m_method;
    const TrialRunner& m_runner;
    std::vector<Knob> m_knobs;
    Position m_tuned;
    std::map<std::pair<Settings, std::size_t>, SweepPoint> m_tried;
    std::vector<SweepPoint> m_measured;
    std::vector<Property> m_failures;
    Steps m_steps;
    std::ranges::iterator_t<Steps> m_next;
};

#pragma GCC diagnostic pop

} // namespace

std::vector<Knob>
Entrant::ListKnobs(const Contender& at) const
{
    std::vector<Knob> knobs = values.empty() ? at.ListKnobs() : std::vector<Knob>();
    std::erase_if(knobs, [this](const Knob& knob) {
        return attribute.empty() ? held.contains(knob.attribute)
                                 : knob.attribute != attribute || !knob.isThreshold;
    });
    return knobs;
}

void
TuneAndMeasure(const std::vector<Entrant>& entrants,
               const Method& method,
               TrialRunner& runner,
               ComparisonResult& result)
{
    std::list<Candidacy> candidacies;
    for (const Entrant& entrant : entrants)
    {
        candidacies.emplace_back(entrant, method, runner);
    }
    for (uint32_t round = 1; result.complete; ++round)
    {
        auto open = candidacies | std::views::filter(std::not_fn(&Candidacy::IsDone));
        const auto orders =
            open | std::views::transform(&Candidacy::GetOrder) | std::ranges::to<std::vector>();
        if (orders.empty())
        {
            break;
        }
        Attendant::SetStage(Concat(entrants.size() - orders.size(),
                                   " of ",
                                   CountOf(entrants.size(), "detector", "detectors"),
                                   " done, round ",
                                   round));
        result.complete = runner.Fulfil(orders);
        for (Candidacy& candidacy : candidacies)
        {
            if (result.complete && !candidacy.IsDone())
            {
                candidacy.Resume();
            }
        }
    }
    for (const Candidacy& candidacy : candidacies | std::views::filter(&Candidacy::IsDone))
    {
        candidacy.AddTo(result);
    }
}

} // namespace ns3::ft
