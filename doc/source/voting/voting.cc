// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-protocol.h"

using namespace ns3::ft;

struct Voting : Process
{
    Nanos patience = std::chrono::milliseconds(150);
    bool forget = false;
    uint64_t term = 0;
    uint32_t votes = 0;

    void OnStart() override
    {
        Follow(std::stoull(Read("term").value_or("0")));
    }

    void Follow(uint64_t newTerm)
    {
        term = newTerm;
        votes = 0;
        SetTimer("wait", Scale(patience, DrawUniform(1, 2)));
    }

    void OnTimer(const std::string& name) override
    {
        if (votes <= GetHosts().size / 2)
        {
            return Vote(term + 1, GetId());
        }
        SendToAll(Concat("beat ", term));
        SetTimer(name, patience / 3);
    }

    void OnMessage(HostId from, std::string_view message) override
    {
        const std::string_view kind = message.substr(0, message.find(' '));
        const uint64_t theirs = std::stoull(std::string(message.substr(kind.size())));
        if (kind == "vote" && theirs == term && ++votes == GetHosts().size / 2 + 1)
        {
            Emit("leader", term);
            OnTimer("wait");
        }
        else if ((kind == "ask" && theirs > term) || (kind == "beat" && theirs >= term))
        {
            kind == "ask" ? Vote(theirs, from) : Follow(theirs);
        }
    }

    void Vote(uint64_t newTerm, HostId candidate)
    {
        const auto tell = [this, newTerm, candidate] {
            Send(candidate, Concat("vote ", newTerm));
            candidate == GetId() ? SendToAll(Concat("ask ", newTerm)) : void();
        };
        Follow(newTerm);
        Write("term", Concat(term));
        forget ? tell() : Sync(tell);
    }

    void Describe(Protocol& protocol) override
    {
        protocol.AddFlag("patience", "least silence before an election", patience);
        protocol.AddFlag("forget", "the bug: vote without syncing the disk", forget);
        std::map<std::optional<uint64_t>, uint64_t> leaders; // by term
        protocol.AddInvariant("one_leader_per_term", [leaders](const Event& e) mutable {
            const uint64_t first =
                e.name == "leader" ? leaders.emplace(e.subject, e.node).first->second : e.node;
            return first == e.node ? "" : Concat(first, " and ", e.node, " lead term ", *e.subject);
        });
        protocol.AddMetric("term",
                           [](auto& e) { return e.name == "leader" ? e.subject : std::nullopt; });
    }
};

FT_REGISTER_PROTOCOL(Voting, "voting");
