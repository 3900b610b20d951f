// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_TRAFFIC_MONITOR_H
#define FT_TRAFFIC_MONITOR_H

#include "ns3/ft-ethernet-device.h"
#include "ns3/ft-federated-network.h"
#include "ns3/ft-journal.h"
#include "ns3/ft-result-folder.h"
#include "ns3/pcap-file-wrapper.h"

#include <functional>
#include <map>
#include <string>

namespace ns3::ft
{

/** What has been sent on one kind of network. */
struct Traffic : SentFrames
{
    std::string network; //!< "dedicated", "lan" or "wan"
};

/** Counts, and can capture, what is sent on each kind of network, a WAN frame on each hop. */
class TrafficMonitor
{
  public:
    /** The devices of each kind of network, by its name. */
    using Devices = std::vector<std::pair<std::string, NetDeviceContainer>>;

    /** The monitor and the network must outlive the simulation. */
    explicit TrafficMonitor(const FederatedNetwork& network);
    /** For any devices. They are listed anew for each use. */
    explicit TrafficMonitor(std::function<Devices()> listDevices);
    TrafficMonitor(const TrafficMonitor&) = delete;
    TrafficMonitor& operator=(const TrafficMonitor&) = delete;

    /**
     * Writes a pcap file for each kind of network and frame, without the cross traffic. Only the
     * first MPI rank has a folder.
     */
    void StartCapture(ResultFolder* folder, Journal& journal);
    /** Closes the files. Throws an InputError if they could not be written. */
    void StopCapture();
    std::vector<Traffic> GetTraffic() const;

  private:
    struct Tap
    {
        Callback<void, const std::string&> note;
        Ptr<PcapFileWrapper> file;

        /** @param bare the device, if its packets lack their framing */
        static void Capture(Tap* tap, const EthernetDevice* bare, Ptr<const Packet> packet);
        void Write(Nanos time, const std::string& frame);
    };

    static Devices ListDevices(const FederatedNetwork& network);

    std::function<Devices()> m_listDevices;
    std::map<std::string, Tap> m_taps; //!< by the name of their file
};

} // namespace ns3::ft

#endif // FT_TRAFFIC_MONITOR_H
