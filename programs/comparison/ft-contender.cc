// SPDX-License-Identifier: GPL-2.0-only

#include "ft-contender.h"

#include "ns3/ft-chen-detector.h"
#include "ns3/ft-detector-names.h"
#include "ns3/ft-federation-module.h"
#include "ns3/ft-phi-detector.h"
#include "ns3/ft-swim-detector.h"
#include "ns3/ft-text.h"
#include "ns3/ft-timeout-detector.h"
#include "ns3/string.h"

#include <ranges>

namespace ns3::ft
{

namespace
{

using namespace std::chrono_literals;

/**
 * Times to wait for a late heartbeat, after @p offset. No system's timers are finer than the first.
 * A crash comes half a period before a heartbeat is due, so each step adds 5% to the detection
 * time.
 */
std::vector<std::string>
ListMargins(Nanos period, Nanos offset, Nanos longest)
{
    std::vector<std::string> values;
    for (Nanos margin = 1ms; values.empty() || margin <= longest;)
    {
        values.push_back(FormatTimeExactly(offset + margin));
        margin += std::chrono::ceil<std::chrono::milliseconds>((period / 2 + margin) / 20);
    }
    return values;
}

std::vector<std::string>
ListWholeNumbers(int least, int most)
{
    return std::views::iota(least, most + 1) |
           std::views::transform([](int number) { return std::to_string(number); }) |
           std::ranges::to<std::vector>();
}

bool
IsHierarchical(const Contender& contender)
{
    return FindDetector(contender.type) == FederationModule::GetTypeId();
}

bool
IsOfTheDomain(const Contender& contender, const std::string& attribute)
{
    TypeId::AttributeInformation found;
    return IsHierarchical(contender) &&
           !FederationModule::GetTypeId().LookupAttributeByName(attribute, &found) &&
           DomainDetector::GetTypeId().LookupAttributeByName(attribute, &found);
}

} // namespace

Ptr<RivalDetector>
Contender::MakeRival() const
{
    const TypeId id = FindDetector(type);
    if (!id.IsChildOf(RivalDetector::GetTypeId()))
    {
        return nullptr;
    }
    ObjectFactory factory(id.GetName());
    for (const auto& [name, value] : attributes)
    {
        SetChecked(factory, name, StringValue(value));
    }
    return factory.Create<RivalDetector>();
}

Nanos
Contender::GetPeriod() const
{
    if (IsHierarchical(*this))
    {
        const auto own = attributes.find("Period");
        const std::string name = Resolve("Period");
        return ParseTime(own != attributes.end() ? ShowValueOf(name, own->second)
                                                 : ShowDefault(FindAttribute(name)));
    }
    const Ptr<RivalDetector> rival = MakeRival();
    return rival ? rival->GetPeriod() : Nanos(0);
}

std::string
Contender::Resolve(const std::string& attribute) const
{
    const TypeId id =
        IsOfTheDomain(*this, attribute) ? DomainDetector::GetTypeId() : FindDetector(type);
    return ResolveAttribute(id.GetName() + "::" + attribute);
}

void
Contender::Configure(FederationHelper& helper) const
{
    helper.SetDetectorType(type);
    for (const auto& [name, value] : attributes)
    {
        IsOfTheDomain(*this, name) ? helper.SetDomainDetector(name, StringValue(value))
                                   : helper.SetDetector(name, StringValue(value));
    }
}

std::vector<Knob>
Contender::ListKnobs() const
{
    const TypeId id = FindDetector(type);
    const Nanos period = GetPeriod();
    const Nanos longest = std::min<Nanos>(64 * period, std::chrono::days(29));
    if (IsHierarchical(*this))
    {
        return {{"MaxStall", ListMargins(period, 0s, longest), true}};
    }
    if (id == TimeoutDetector::GetTypeId())
    {
        return {{"Timeout", ListMargins(period, period, longest), true}};
    }
    if (id == ChenDetector::GetTypeId())
    {
        return {{"Margin", ListMargins(period, 0s, longest), true},
                {"Window", {"8", "32", "1000"}, false, 1}};
    }
    if (id == SynchronizedChenDetector::GetTypeId())
    {
        return {{"Margin", ListMargins(period, 0s, longest), true}};
    }
    if (id == PhiDetector::GetTypeId())
    {
        return {{"AcceptablePause", ListMargins(period, 0s, longest), true},
                {"LeastDeviation", {"1ms", "10ms", "100ms"}},
                {"Window", {"20", "1000"}},
                {"Threshold", {"1", "2", "4", "8", "16", "64", "256"}, true}};
    }
    if (id == CassandraDetector::GetTypeId())
    {
        // Cassandra does not start with any other.
        return {{"Threshold", ListWholeNumbers(5, 16), true}};
    }
    if (id == SwimDetector::GetTypeId())
    {
        // memberlist's multipliers are whole numbers. Its gossip often misses one of a small pool.
        const std::size_t repeats = MakeRival()->HasPools() ? 1 : 0;
        return {{"SuspicionMultiplier", ListWholeNumbers(1, 32), true},
                {"GossipInterval", {"5ms", "30ms", "200ms"}},
                {"RetransmitMultiplier", {"4", "12"}, false, repeats},
                {"LongestSuspicion", {"1", "6"}, false, 1},
                {"HealthLimit", {"1", "8"}, false, 1}};
    }
    return {};
}

} // namespace ns3::ft
