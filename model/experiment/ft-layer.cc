// SPDX-License-Identifier: GPL-2.0-only

#include "ft-layer.h"

#include "ns3/ft-error.h"
#include "ns3/ft-text.h"

namespace ns3::ft
{

namespace
{

/** A name that is taken twice is refused on its use, since a library cannot throw as it loads. */
std::multimap<std::string, Layer::Factory>&
GetLayers()
{
    static std::multimap<std::string, Layer::Factory> layers;
    return layers;
}

} // namespace

bool
Layer::Register(const std::string& name, Factory factory)
{
    GetLayers().emplace(Lower(name), std::move(factory));
    return true;
}

std::shared_ptr<Layer>
Layer::Create(const std::string& name, Flags& flags)
{
    if (GetLayers().count(Lower(name)) > 1)
    {
        Refuse("two protocols are registered as ", Quote(name), "; rename one");
    }
    std::string names;
    for (const auto& [known, factory] : GetLayers())
    {
        if (known == Lower(name))
        {
            return factory(flags);
        }
        names += known == "run" ? "" : (names.empty() ? "" : ", ") + known;
    }
    Refuse("there is no protocol ",
           Quote(name),
           "; the protocols are ",
           names,
           ", and --load=FILE.so brings your own");
}

} // namespace ns3::ft
