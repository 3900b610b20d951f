// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_RADIO_LINKS_H
#define FT_RADIO_LINKS_H

#include "ns3/ft-radio-reach.h"
#include "ns3/ft-time.h"

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace ns3::ft
{

/**
 * Which radios of an election are in range of each other, both ways.
 *
 * Where only chance decides, a radio is in range while its frames do arrive.
 */
class RadioLinks
{
  public:
    /** Two nodes, by position, whose radios have come into range or left it. */
    struct Change
    {
        uint32_t a = 0;
        uint32_t b = 0;
        bool inRange = false;
    };

    /** What counts as in range. */
    struct Rule
    {
        double metres = 0; //!< 0 leaves it to the PHY and the channel
        Nanos memory{};    //!< how long a frame that arrived by chance stands for its link
    };

    RadioLinks() = default;
    RadioLinks(const RadioLinks&) = delete;
    RadioLinks& operator=(const RadioLinks&) = delete;

    /** Adds a WiFi device, before its node's agent listens to it. */
    void Add(uint32_t node, Ptr<NetDevice> device);
    bool IsEmpty() const;

    /** Looks again at the links of one node, or of all. */
    std::vector<Change> Update(const Rule& rule, std::optional<uint32_t> node = {});
    /** As of the last update. Devices of one channel that are no radios always are. */
    bool AreInRange(const NetDevice& a, const NetDevice& b) const;

  private:
    struct Radio
    {
        uint32_t node = 0;
        Ptr<NetDevice> device;
        const Channel* channel = nullptr;
        std::optional<RadioReach> reach{};
        std::vector<bool> inRange{};               //!< by radio
        std::vector<std::optional<Nanos>> heard{}; //!< when each radio's last frame arrived
    };

    void Prepare();
    void OnFrame(std::size_t listener, const Address& from);
    bool Hears(const Rule& rule, std::size_t listener, std::size_t speaker) const;

    std::vector<Radio> m_radios;
    std::unordered_map<const NetDevice*, std::size_t> m_byDevice;
    std::map<Address, std::size_t> m_byAddress;
};

} // namespace ns3::ft

#endif // FT_RADIO_LINKS_H
