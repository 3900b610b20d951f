// SPDX-License-Identifier: GPL-2.0-only

// Model-checks an election rule: every execution from every state of every small graph.

#include "ns3/ft-election-explorer.h"
#include "ns3/ft-program.h"
#include "ns3/ft-summary.h"
#include "ns3/ft-text.h"

#include <iostream>

using namespace ns3::ft;

int
main(int argc, char* argv[])
{
    return RunProgram([&] {
        Flags flags(__FILE__,
                    "Checks that every execution ends, and ends right, on every connected graph.\n"
                    "Exit status: 0 if so, 1 for bad input, 2 if there is a counterexample.");
        StateSpace space;
        std::shared_ptr<const ElectionRule> rule;
        std::optional<uint32_t> onlyLevel;
        flags.Add("nodes", "the number of nodes", "3", [&](const std::string& text) {
            space.nodes = ParseCount(text, 1, StateSpace::MAX_NODES);
        });
        flags.Add("algorithm",
                  "guards, doubling or printed",
                  "guards",
                  [&](const std::string& text) { rule = ElectionRule::Create(text, space.nodes); });
        flags.Add("negative",
                  "how far below 0 dist and calm go",
                  "0",
                  [&](const std::string& text) {
                      space.least = -static_cast<int32_t>(ParseCount(text, 0, 100));
                  });
        flags.Add("level", "only this level of doubling, from 0", "", [&](const std::string& text) {
            onlyLevel = ParseCount(text, 0, rule->GetLevels().size() - 1);
        });
        flags.AddSwitch("narrow", "one false id, and no number above its range", space.narrow);
        flags.Parse(argc, argv);
        flags.GetChoices().Check({});

        int status = 0;
        PrintRow(std::cout,
                 "",
                 {"graphs", "states", "terminal", "wrong", "cyclic", "longest", "sum"});
        for (space.level = 0; space.level < rule->GetLevels().size(); ++space.level)
        {
            if (onlyLevel.value_or(space.level) != space.level)
            {
                continue;
            }
            const Exploration found = Explore(*rule, space);
            std::vector<std::string> cells;
            for (const uint64_t count : {found.graphs,
                                         found.states,
                                         found.terminal,
                                         found.wrong,
                                         found.cyclic,
                                         found.longest,
                                         found.sum})
            {
                cells.push_back(std::to_string(count));
            }
            PrintRow(std::cout,
                     "hop bound " + std::to_string(rule->GetLevels()[space.level].bound),
                     cells);
            for (const auto& [label, witness] :
                 {std::pair("terminal and wrong", found.wrongWitness),
                  std::pair("never settles", found.cycleWitness)})
            {
                if (!witness.empty())
                {
                    std::cout << "  " << label << ": " << witness << '\n';
                    status = 2;
                }
            }
            std::cout.flush();
        }
        return status;
    });
}
