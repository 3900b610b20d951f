// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TRAFFIC_MONITOR_H
#define FT_TRAFFIC_MONITOR_H

#include "ns3/ft-bus.h"
#include "ns3/ft-federated-network.h"
#include "ns3/pcap-file-wrapper.h"

#include <array>
#include <map>
#include <string>

namespace ns3::ft
{

/** Frames that have wholly left a device, with their link-layer headers. */
struct Traffic
{
    std::string network; //!< "dedicated", "lan" or "wan"
    uint64_t frames = 0;
    uint64_t bytes = 0;
    uint64_t loadBytes = 0; //!< cross traffic, which the other two leave out
};

/** Counts, and can capture, what is sent on each kind of network. A WAN frame counts on each hop.
 */
class TrafficMonitor
{
  public:
    /** The monitor must outlive the simulation. */
    explicit TrafficMonitor(const FederatedNetwork& network);
    TrafficMonitor(const TrafficMonitor&) = delete;
    TrafficMonitor& operator=(const TrafficMonitor&) = delete;

    /** Writes a pcap file for each kind of network and frame, without the cross traffic. */
    void StartCapture(const std::string& folder);
    /** Closes the files. Throws an InputError if they could not be written. */
    void StopCapture();
    std::vector<Traffic> GetTraffic() const;

  private:
    struct Tap
    {
        Traffic* traffic = nullptr;
        uint32_t linkType = 0;
        Ptr<PcapFileWrapper> capture{};

        void Count(Ptr<const Packet> frame);
        static void CountOnBus(Tap* tap, const BusNetDevice* device, Ptr<const Packet> payload);
    };

    void Watch(Traffic& traffic, const Ptr<NetDevice>& device);

    std::array<Traffic, 3> m_traffic{{{"dedicated"}, {"lan"}, {"wan"}}};
    std::map<std::string, Tap> m_taps; //!< by the name of their file
};

} // namespace ns3::ft

#endif // FT_TRAFFIC_MONITOR_H
