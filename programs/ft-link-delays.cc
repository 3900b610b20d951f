// SPDX-License-Identifier: GPL-2.0-only

#include "ft-link-delays.h"

#include "ns3/channel.h"
#include "ns3/ft-error.h"
#include "ns3/ft-time.h"

namespace ns3::ft
{

void
SetLinkDelay(const FederatedNetwork& network, uint32_t a, uint32_t b, const Time& oneWay)
{
    const Wan& wan = *network.GetWan();
    const auto links = a < wan.GetVertexCount() ? wan.FindLinks(a, b) : std::vector<uint32_t>();
    if (links.empty())
    {
        Refuse("there is no link between ", a, " and ", b);
    }
    for (const uint32_t index : links)
    {
        const Ptr<Channel> channel = wan.GetLinks()[index].ports[0]->GetDevice()->GetChannel();
        channel->SetAttribute("Delay", TimeValue(oneWay));
    }
}

} // namespace ns3::ft
