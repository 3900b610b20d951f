# SPDX-License-Identifier: GPL-2.0-only
"""The module's C++ classes from Python through cppyy, as ns-3's own bindings load them.

Usage: ft-cppyy.py [BUILD], where BUILD is the folder of the standalone build.
"""

import ctypes
import sys
from pathlib import Path

build = Path(sys.argv[1] if len(sys.argv) > 1 else "build").resolve()
# Before cppyy, whose own std::regex would otherwise serve ns-3's libraries, and break them.
ctypes.CDLL(str(build / "lib" / "libns3-fault-tolerance.so"), ctypes.RTLD_GLOBAL)

import cppyy  # type: ignore[import]  # noqa: E402
import libcppyy  # type: ignore[import]  # noqa: E402

libcppyy.AddSmartPtrType("Ptr")
cppyy.add_include_path(str(build / "include"))
cppyy.add_include_path("/usr/include")
cppyy.cppdef("#define NS3_LOG_ENABLE\n#define NS3_ASSERT_ENABLE")
cppyy.include("ns3/fault-tolerance-module.h")

ns = cppyy.gbl.ns3
ft = ns.ft

networks = ft.NetworkHelper()
networks.SetWan("Loss", ns.DoubleValue(0.1))
federation = ft.FederationHelper().Install(networks.Build(ft.LoadTopology("ring:4"), 4))

faults = ft.FaultSchedule()
faults.Crash(ns.Seconds(1), 5).LinkDown(ns.Seconds(2), 0, 1).Crash(ns.Seconds(3), 9)
federation.Inject(faults)

suspected = []


def on_suspect(observer: int, subject: int, incarnation: int) -> None:
    suspected.append(subject)
    print(f"{ns.Simulator.Now().GetSeconds():.3f} s: host {observer} suspects host {subject}")


# A Callback has to be made in C++.
cppyy.cppdef("""
    ns3::CallbackBase ToOpinionCallback(void (*function)(unsigned, unsigned, unsigned))
    {
        using namespace ns3::ft;
        return ToCallback<ns3::Callback<void, HostId, HostId, Incarnation>>(
            [function](HostId a, HostId b, Incarnation c) { function(a, b, c); });
    }
""")
federation.GetDetector(0).TraceConnectWithoutContext(
    "Suspect", cppyy.gbl.ToOpinionCallback(on_suspect)
)

report = federation.Run(ns.Seconds(10))
print(report)
ns.Simulator.Destroy()
sys.exit(report.GetExitStatus() if suspected == [5, 9] else "host 0 did not see both crashes")
