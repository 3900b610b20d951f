// SPDX-License-Identifier: GPL-2.0-only

#include "ft-random-scenario.h"
#include "ft-test-support.h"

#include "ns3/ft-bus.h"
#include "ns3/ft-text.h"
#include "ns3/pointer.h"

namespace ns3::ft
{

namespace
{

void
WritesTheSameEventsAsCsma(SimulationCase& test)
{
    const std::string folder = test.MakeFolder();
    for (uint32_t seed = 1; seed <= CountScenarios(12); ++seed)
    {
        std::vector<std::string> events;
        std::vector<uint64_t> bytes;
        for (const char* channel : {"csma", "bus"})
        {
            RandomScenario scenario(seed, seed % 4 == 0);
            scenario.networks.Set("Channel", StringValue(channel));
            const auto federation = scenario.Build();
            federation->WriteTo(folder);
            bytes.push_back(scenario.Run(*federation).traffic[0].bytes);
            Simulator::Destroy();
            events.push_back(ReadTextFile(folder + "/events.csv"));
        }
        FT_CHECK(test, events[0].find("suspect") != std::string::npos, "seed ", seed);
        FT_CHECK(test, events[0] == events[1] && bytes[0] == bytes[1], "seed ", seed);
    }
}

void
Count(uint32_t* frames,
      Ptr<NetDevice> /*device*/,
      Ptr<const Packet> /*payload*/,
      uint16_t /*type*/,
      const Address& /*from*/,
      const Address& /*to*/,
      NetDevice::PacketType /*kind*/)
{
    ++*frames;
}

void
HasAnErrorModelForEachReceiver(SimulationCase& test)
{
    NodeContainer nodes;
    nodes.Create(3);
    const NetDeviceContainer devices = ConnectByBus(nodes, DataRate("1Mbps"), MicroSeconds(5));
    const auto second = CreateObject<ReceiveListErrorModel>();
    second->SetList({1});
    devices.Get(2)->SetAttribute("ReceiveErrorModel", PointerValue(second));
    std::array<uint32_t, 3> frames{};
    for (uint32_t i = 0; i < 3; ++i)
    {
        nodes.Get(i)->RegisterProtocolHandler(MakeBoundCallback(&Count, &frames.at(i)), 0, nullptr);
        devices.Get(0)->Send(Create<Packet>(100), devices.Get(0)->GetBroadcast(), 0x88B5);
    }
    Simulator::Run();
    FT_CHECK(test, (frames == std::array<uint32_t, 3>{0, 3, 2}));
}

const SimulationSuite SUITE("ft-bus",
                            {{"writes the same events as CSMA", WritesTheSameEventsAsCsma},
                             {"has an error model for each receiver",
                              HasAnErrorModelForEachReceiver}});

} // namespace

} // namespace ns3::ft
