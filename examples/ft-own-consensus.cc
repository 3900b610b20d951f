// SPDX-License-Identifier: GPL-2.0-only

// A consensus algorithm of your own: flooding, for a perfect detector. It gets links, sequences,
// faults, checkers and timings from the module.

#include "ns3/core-module.h"
#include "ns3/fault-tolerance-module.h"

#include <iostream>

using namespace ns3;
using namespace ns3::ft;

/** In each of n rounds, all send their least value and wait for all whom they do not suspect. */
class FloodingCore : public ConsensusCore
{
  public:
    void Propose(std::string value, ConsensusContext& context) override
    {
        m_least = value;
        BeginRound(context);
    }

    void Receive(Process from, ConsensusMessage message, ConsensusContext& /*context*/) override
    {
        // A value counts only in its own round: a late one comes from a process that has crashed.
        m_rounds[message.round].heard.Add(from);
        m_rounds[message.round].values.insert(message.value);
    }

    void Advance(ConsensusContext& context) override
    {
        while (m_rounds[m_round].heard.IsComplete(context))
        {
            m_least = *m_rounds[m_round].values.begin();
            if (++m_round == context.GetSize())
            {
                return context.Decide(m_least, m_round);
            }
            BeginRound(context);
        }
    }

  private:
    struct Round
    {
        RollCall heard;
        std::set<std::string> values;
    };

    void BeginRound(ConsensusContext& context)
    {
        const ConsensusMessage message{0, m_round, 0, m_least};
        context.SendToAll(message);
        Receive(context.GetSelf(), message, context);
    }

    std::string m_least;
    uint32_t m_round = 0;
    std::map<uint32_t, Round> m_rounds;
};

/** Gives the core a name by which helpers and --algorithm find it. */
class Flooding : public ConsensusAlgorithm
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("Flooding").SetParent<ConsensusAlgorithm>().AddConstructor<Flooding>();
        return tid;
    }

    std::unique_ptr<ConsensusCore> CreateCore(uint32_t /*size*/) const override
    {
        return std::make_unique<FloodingCore>();
    }
};

NS_OBJECT_ENSURE_REGISTERED(Flooding);

static void
PrintDecision(HostId host, const Decision& decision)
{
    std::cout << Simulator::Now().As(Time::S) << ": host " << host << " decides " << decision.value
              << " in instance " << decision.instance << '\n';
}

int
main(int argc, char* argv[])
{
    RequireStandardOutput();
    CommandLine(__FILE__).Parse(argc, argv);

    NetworkHelper networks;
    networks.SetWan("Loss", DoubleValue(0.1));
    const auto federation = FederationHelper().Install(networks.Build(LoadTopology("ring:3"), 2));
    federation->Inject(FaultSchedule().Crash(Seconds(1.01), 0));

    const auto group = ConsensusHelper("Flooding").Install(federation);
    group->Propose({Seconds(1), 3});
    group->GetApplication(5)->TraceConnectWithoutContext("Decide", MakeCallback(&PrintDecision));

    const Report report = federation->Run(Seconds(10));
    Simulator::Destroy();
    std::cout << '\n' << report;
    return report.GetExitStatus();
}
