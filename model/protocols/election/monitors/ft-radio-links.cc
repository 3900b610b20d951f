// SPDX-License-Identifier: GPL-2.0-only

#include "ft-radio-links.h"

#include "ns3/channel.h"
#include "ns3/ft-compat.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/node.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-remote-station-manager.h"

namespace ns3::ft
{

void
RadioLinks::Add(uint32_t node, Ptr<NetDevice> device)
{
    const std::size_t index = m_radios.size();
    m_radios.push_back({node, device, PeekPointer(device->GetChannel())});
    m_byDevice.emplace(PeekPointer(device), index);
    device->GetNode()->RegisterProtocolHandler(
        ToCallback<Node::ProtocolHandler>(
            [this, index](const auto&, const auto&, uint16_t, const Address& from, const auto&...) {
                OnFrame(index, from);
            }),
        Ipv4L3Protocol::PROT_NUMBER,
        device);
}

bool
RadioLinks::IsEmpty() const
{
    return m_radios.empty();
}

void
RadioLinks::Prepare()
{
    // Only now, since a script may place and tune its radios after it has installed the election.
    for (Radio& radio : m_radios)
    {
        const auto rates = DynamicCast<WifiNetDevice>(radio.device)->GetRemoteStationManager();
        radio.reach.emplace(radio.device, rates->GetNonUnicastMode());
        radio.inRange.resize(m_radios.size());
        radio.heard.resize(m_radios.size());
        m_byAddress.emplace(radio.device->GetAddress(), &radio - m_radios.data());
    }
}

void
RadioLinks::OnFrame(std::size_t listener, const Address& from)
{
    if (const auto speaker = m_byAddress.find(from); speaker != m_byAddress.end())
    {
        m_radios[listener].heard[speaker->second] = TrueNow();
    }
}

bool
RadioLinks::Hears(const Rule& rule, std::size_t listener, std::size_t speaker) const
{
    const RadioReach& from = m_radios[speaker].reach.value();
    const RadioReach& to = m_radios[listener].reach.value();
    if (rule.metres > 0)
    {
        return from.GetDistanceTo(to) <= rule.metres;
    }
    const RadioReach::Reception reception = from.GetReceptionAt(to);
    const std::optional<Nanos>& heard = m_radios[listener].heard[speaker];
    return reception == RadioReach::Reception::BY_CHANCE
               ? heard && TrueNow() - *heard < rule.memory
               : reception == RadioReach::Reception::ALWAYS;
}

std::vector<RadioLinks::Change>
RadioLinks::Update(const Rule& rule, std::optional<uint32_t> node)
{
    if (m_byAddress.empty())
    {
        Prepare();
    }
    std::vector<Change> changes;
    for (std::size_t a = 0; a < m_radios.size(); ++a)
    {
        if (node && m_radios[a].node != *node)
        {
            continue;
        }
        for (std::size_t b = node ? 0 : a; b < m_radios.size(); ++b)
        {
            if (a == b || m_radios[a].channel != m_radios[b].channel)
            {
                continue;
            }
            const bool inRange = Hears(rule, a, b) && Hears(rule, b, a);
            if (inRange != m_radios[a].inRange[b])
            {
                m_radios[a].inRange[b] = inRange;
                m_radios[b].inRange[a] = inRange;
                const auto [low, high] = std::minmax(m_radios[a].node, m_radios[b].node);
                changes.push_back({low, high, inRange});
            }
        }
    }
    return changes;
}

bool
RadioLinks::AreInRange(const NetDevice& a, const NetDevice& b) const
{
    const auto radio = m_byDevice.find(&a);
    return radio == m_byDevice.end() || m_radios[radio->second].inRange[m_byDevice.at(&b)];
}

} // namespace ns3::ft
