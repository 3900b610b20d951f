// SPDX-License-Identifier: GPL-2.0-only

// The layer "run", which is whatever --protocol or --node names.

#include "ns3/ft-protocol.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

namespace
{

std::shared_ptr<Layer>
CreateNamedLayer(Flags& flags)
{
    flags.Add("protocol",
              "a registered protocol, such as ping-pong; with one, --help lists its flags too",
              "",
              [](const std::string& /*peeked*/) {});
    const std::string name = flags.Peek("protocol");
    if (name.empty() || Lower(name) == "run")
    {
        return std::make_shared<ProtocolLayer>(Protocol("", nullptr), flags);
    }
    return At("--protocol=" + name, [&] { return Layer::Create(name, flags); });
}

const bool RUN_IS_REGISTERED = Layer::Register("run", CreateNamedLayer);

} // namespace

} // namespace ns3::ft
