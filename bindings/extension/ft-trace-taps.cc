// SPDX-License-Identifier: GPL-2.0-only

#include "ft-trace-taps.h"

#include "ns3/ft-compat.h"
#include "ns3/ft-consensus-application.h"
#include "ns3/ft-domain-detector.h"
#include "ns3/ft-drop-cause.h"
#include "ns3/ft-election-agent.h"
#include "ns3/ft-error.h"
#include "ns3/ft-fault-schedule.h"
#include "ns3/ft-heartbeat-watch.h"
#include "ns3/ft-sweep.h"
#include "ns3/ft-tdma-core.h"
#include "ns3/node-list.h"

#include <nlohmann/json.hpp>

#include <map>

namespace ns3::ft::python
{

namespace
{

using Json = nlohmann::json;

/** Where an object is. */
struct Origin
{
    Json node; //!< as events.csv names it; null on a router
    uint32_t ns3Node = 0;
    Json device;
};

/** Sends the events of one tap on one object. */
struct Sender
{
    std::size_t tap;
    Origin origin;
    std::function<void(const FaultSchedule&)> inject; //!< empty unless the tap reacts

    void operator()(Json::array_t fields) const
    {
        fields.insert(fields.begin(), {tap, TrueNow().count(), origin.node});
        const std::string line =
            Json(std::move(fields)).dump(-1, ' ', false, Json::error_handler_t::replace);
        if (!inject)
        {
            return Sweep::Tell(line);
        }
        if (const std::string answer = Sweep::Ask(line); !answer.empty())
        {
            const FaultSchedule fromNow = FaultSchedule::Parse(answer, "the callback's faults");
            FaultSchedule faults;
            for (Fault fault : fromNow.GetFaults())
            {
                fault.time += TrueNow();
                faults.Add(fault);
            }
            inject(faults);
        }
    }
};

/** How the arguments of one kind of callback become fields. */
struct Signature
{
    std::vector<std::string> fields;
    std::function<CallbackBase(const Sender&)> bind;
};

template <typename... Arguments>
Signature
Encode(std::vector<std::string> fields, Json::array_t (*encode)(const Origin&, Arguments...))
{
    fields.insert(fields.begin(), {"time_ns", "node"});
    return {std::move(fields), [encode](const Sender& send) -> CallbackBase {
                return ToCallback<Callback<void, Arguments...>>(
                    [encode, send](Arguments... values) { send(encode(send.origin, values...)); });
            }};
}

/** By the name under which trace sources register their callback. */
const std::map<std::string, Signature>&
GetSignatures()
{
    using Fields = Json::array_t;
    using At = const Origin&;
    // clang-format off
    static const std::map<std::string, Signature> signatures = {
        {"ns3::ft::Host::CrashCallback", Encode({"incarnation", "cause"},
            +[](At, HostId, Incarnation ended, CrashCause cause) {
                return Fields{ended, GetName(cause)}; })},
        {"ns3::ft::Host::RecoverCallback", Encode({"incarnation"},
            +[](At, HostId, Incarnation begun) { return Fields{begun}; })},
        {"ns3::ft::Host::PauseCallback", Encode({"paused"},
            +[](At, HostId, bool paused) { return Fields{paused}; })},
        {"ns3::ft::Port::OnCallback", Encode({"ns3_node", "device", "on"},
            +[](At at, bool on) { return Fields{at.ns3Node, at.device, on}; })},
        {"ns3::ft::Port::DropCallback", Encode({"ns3_node", "device", "bytes", "cause"},
            +[](At at, Ptr<const Packet> frame, DropCause cause) {
                return Fields{at.ns3Node, at.device, frame->GetSize(), GetName(cause)}; })},
        {"ns3::ft::FailureDetector::OpinionCallback", Encode({"subject", "incarnation"},
            +[](At, HostId, HostId subject, Incarnation incarnation) {
                return Fields{uint32_t{subject}, incarnation}; })},
        {"ns3::ft::HeartbeatRival::HeartbeatCallback", Encode({"sender", "incarnation", "sent_ns"},
            +[](At, HostId, const FlatHeartbeat& beat) {
                return Fields{uint32_t{beat.sender}, beat.incarnation, beat.sent.count()}; })},
        {"ns3::ft::SwimDetector::AccuseCallback", Encode({"subject"},
            +[](At, HostId, HostId accused) { return Fields{uint32_t{accused}}; })},
        {"ns3::ft::SwimDetector::RefuteCallback", Encode({"swim_incarnation"},
            +[](At, HostId, uint32_t incarnation) { return Fields{incarnation}; })},
        {"ns3::ft::FederationModule::ActiveCallback", Encode({"active"},
            +[](At, HostId, bool active) { return Fields{active}; })},
        {"ns3::ft::FederationModule::SentCallback", Encode({"to"},
            +[](At, HostId, HostId to) { return Fields{uint32_t{to}}; })},
        {"ns3::ft::TdmaDevice::StateCallback", Encode({"state"},
            +[](At, HostId, TdmaState state) { return Fields{GetName(state)}; })},
        {"ns3::ft::TdmaDevice::SlotCallback", Encode({"slot", "taken"},
            +[](At, HostId, uint32_t slot, bool taken) { return Fields{slot, taken}; })},
        {"ns3::ft::ConsensusApplication::ProposeCallback", Encode({"instance", "value"},
            +[](At, HostId, uint64_t instance, const std::string& value) {
                return Fields{instance, value}; })},
        {"ns3::ft::ConsensusApplication::DecideCallback", Encode({"instance", "value", "rounds"},
            +[](At, HostId, const Decision& decision) {
                return Fields{decision.instance, decision.value, decision.rounds}; })},
        {"ns3::ft::ConsensusApplication::StepCallback", Encode({"instance", "kind", "round"},
            +[](At, HostId, uint64_t instance, const ConsensusMessage& message) {
                return Fields{instance, message.kind, message.round}; })},
        {"ns3::ft::ConsensusApplication::SkipCallback", Encode({"instance", "voter", "incarnation"},
            +[](At, HostId, uint64_t instance, HostId voter, Incarnation incarnation) {
                return Fields{instance, uint32_t{voter}, incarnation}; })},
        {"ns3::ft::ConsensusApplication::MessageCallback",
            Encode({"sender", "receiver", "kind", "round"},
            +[](At, HostId sender, HostId receiver, std::string_view message) {
                const auto heading = SequenceCore::ReadHeading(message).value();
                const Json kind = heading.isOutcome ? Json() : Json(heading.subject);
                return Fields{uint32_t{sender}, uint32_t{receiver}, kind, heading.round}; })},
        {"ns3::ft::ConsensusApplication::TxCallback", Encode({"to", "bytes"},
            +[](At, HostId, HostId to, Ptr<const Packet> payload) {
                return Fields{uint32_t{to}, payload->GetSize()}; })},
        {"ns3::ft::ElectionAgent::StandingCallback", Encode({"leader", "distance", "parent"},
            +[](At, HostId, const Standing& standing) {
                return Fields{standing.leader.GetId(), standing.distance,
                              standing.parent ? Json(*standing.parent) : Json()}; })},
        {"ns3::ft::ElectionAgent::UpsetCallback", Encode({"what"},
            +[](At, HostId, const char* what) { return Fields{what}; })},
        {"ns3::ft::ElectionAgent::TxCallback", Encode({"device", "bytes"},
            +[](At, const Packet& beacon, const NetDevice& device) {
                return Fields{device.GetIfIndex(), beacon.GetSize()}; })},
        {"ns3::ft::ProcessApplication::EmitCallback", Encode({"name", "subject", "value"},
            +[](At, HostId, const std::string& name, std::optional<uint64_t> subject,
                const std::string& value) {
                return Fields{name, subject ? Json(*subject) : Json(),
                              value.empty() ? Json() : Json(value)}; })},
        {"ns3::ft::ProcessApplication::DatagramCallback", Encode({"sender", "receiver", "bytes"},
            +[](At, HostId sender, HostId receiver, Ptr<const Packet> payload) {
                return Fields{uint32_t{sender}, uint32_t{receiver}, payload->GetSize()}; })},
        {"ns3::Packet::TracedCallback", Encode({"ns3_node", "device", "bytes"},
            +[](At at, Ptr<const Packet> packet) {
                return Fields{at.ns3Node, at.device, packet->GetSize()}; })},
    };
    // clang-format on
    return signatures;
}

Json
NameNode(const Node& node)
{
    for (uint32_t i = 0; i < node.GetNApplications(); ++i)
    {
        if (const auto agent = DynamicCast<ElectionAgent>(node.GetApplication(i)))
        {
            return agent->GetRank().GetId();
        }
    }
    const auto host = node.GetObject<Host>();
    return host ? Json(uint32_t{host->GetId()}) : Json();
}

/** Visits a node, its applications and its devices, and whatever is aggregated to them. */
void
VisitParts(const Node& node, const std::function<void(Object&, const Origin&)>& visit)
{
    Origin origin{NameNode(node), node.GetId(), {}};
    const auto visitAggregate = [&](const Object& whole) {
        for (auto parts = whole.GetAggregateIterator(); parts.HasNext();)
        {
            visit(*ConstCast<Object>(parts.Next()), origin);
        }
    };
    visitAggregate(node);
    for (uint32_t i = 0; i < node.GetNApplications(); ++i)
    {
        visitAggregate(*node.GetApplication(i));
    }
    for (uint32_t i = 0; i < node.GetNDevices(); ++i)
    {
        origin.device = i;
        visitAggregate(*node.GetDevice(i));
    }
}

bool
IsTapped(const Object& object, TypeId wanted)
{
    // A host's detector is that of the whole federation; its part for the domain would repeat it.
    if (wanted == FailureDetector::GetTypeId() &&
        dynamic_cast<const DomainDetector*>(&object) != nullptr)
    {
        return false;
    }
    return object.GetInstanceTypeId() == wanted || object.GetInstanceTypeId().IsChildOf(wanted);
}

} // namespace

std::vector<TraceSource>
ListTraceSources()
{
    std::vector<TraceSource> sources;
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        // ns-3's other objects are out of reach, or register a signature that they do not have.
        if (type.GetName().rfind("ns3::ft::", 0) != 0 && type.GetName() != "ns3::CsmaNetDevice" &&
            type.GetName() != "ns3::PointToPointNetDevice")
        {
            continue;
        }
        // A domain's own detector can be asked for by its type.
        const TypeId owner = type == DomainDetector::GetTypeId() ? type.GetParent() : type;
        for (std::size_t j = 0; j < owner.GetTraceSourceN(); ++j)
        {
            const TypeId::TraceSourceInformation source = owner.GetTraceSource(j);
            if (const auto known = GetSignatures().find(source.callback);
                known != GetSignatures().end())
            {
                sources.push_back({type.GetName(), source.name, source.help, known->second.fields});
            }
        }
    }
    return sources;
}

void
ConnectTaps(const std::vector<Tap>& taps, const std::function<void(const FaultSchedule&)>& inject)
{
    for (std::size_t number = 0; number < taps.size(); ++number)
    {
        const Tap& tap = taps[number];
        const TypeId type = TypeId::LookupByName(tap.type);
        TypeId::TraceSourceInformation source;
        type.LookupTraceSourceByName(tap.name, &source);
        const Signature& signature = GetSignatures().at(source.callback);
        bool connected = false;
        const auto connect = [&](Object& object, const Origin& origin) {
            if (IsTapped(object, type))
            {
                connected |= object.TraceConnectWithoutContext(
                    tap.name,
                    signature.bind({number, origin, tap.reacts ? inject : nullptr}));
            }
        };
        std::for_each(NodeList::Begin(), NodeList::End(), [&](const Ptr<Node>& node) {
            VisitParts(*node, connect);
        });
        if (!connected)
        {
            Refuse(tap.type, "::", tap.name, ": no node of this run has an object of that type");
        }
    }
}

} // namespace ns3::ft::python
