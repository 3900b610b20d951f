// SPDX-License-Identifier: GPL-2.0-only

#include "ft-static-arp.h"

#include "ns3/arp-cache.h"
#include "ns3/channel-list.h"
#include "ns3/channel.h"
#include "ns3/ft-compat.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/node-list.h"
#include "ns3/node.h"

#include <boost/pending/disjoint_sets.hpp>

#include <map>
#include <memory>

namespace ns3::ft
{

namespace
{

/** The hardware address of each IP address in a broadcast domain. */
using Neighbours = std::map<Ipv4Address, Address>;

void
Fill(ArpCache* cache, const Neighbours& neighbours)
{
    for (const auto& [address, hardware] : neighbours)
    {
        ArpCache::Entry* entry = cache->Lookup(address);
        if (entry == nullptr || !entry->IsPermanent())
        {
            entry = entry != nullptr ? entry : cache->Add(address);
            entry->SetMacAddress(hardware);
            entry->MarkPermanent();
        }
    }
}

/** Joins the channels that a bridge connects: its own channel lists all their devices. */
void
JoinBridged(const Node& node, boost::disjoint_sets_with_storage<>& segments)
{
    for (uint32_t i = 0; i < node.GetNDevices(); ++i)
    {
        const Ptr<Channel> bridged =
            node.GetDevice(i)->IsBridge() ? node.GetDevice(i)->GetChannel() : nullptr;
        for (std::size_t j = 0; bridged && j < bridged->GetNDevices(); ++j)
        {
            segments.union_set(bridged->GetId(), bridged->GetDevice(j)->GetChannel()->GetId());
        }
    }
}

} // namespace

void
FillArpCaches()
{
    boost::disjoint_sets_with_storage<> segments(ChannelList::GetNChannels());
    std::vector<Ptr<Ipv4Interface>> interfaces;
    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
    {
        JoinBridged(**node, segments);
        const auto ip = (*node)->GetObject<Ipv4L3Protocol>();
        for (uint32_t i = 0; ip && i < ip->GetNInterfaces(); ++i)
        {
            if (ip->GetInterface(i)->GetArpCache() && ip->GetNetDevice(i)->GetChannel())
            {
                interfaces.push_back(ip->GetInterface(i));
            }
        }
    }
    std::map<std::size_t, std::shared_ptr<Neighbours>> bySegment;
    const auto neighboursOf = [&](const Ptr<Ipv4Interface>& interface) {
        auto& found = bySegment[segments.find_set(interface->GetDevice()->GetChannel()->GetId())];
        return found ? found : found = std::make_shared<Neighbours>();
    };
    for (const auto& interface : interfaces)
    {
        for (uint32_t i = 0; i < interface->GetNAddresses(); ++i)
        {
            neighboursOf(interface)->emplace(interface->GetAddress(i).GetLocal(),
                                             interface->GetDevice()->GetAddress());
        }
    }
    for (const auto& interface : interfaces)
    {
        const auto fill = ToCallback<Callback<void>>(
            [cache = PeekPointer(interface->GetArpCache()), neighbours = neighboursOf(interface)] {
                Fill(cache, *neighbours);
            });
        fill();
        interface->GetDevice()->AddLinkChangeCallback(fill);
    }
}

} // namespace ns3::ft
