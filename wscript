# SPDX-License-Identifier: GPL-2.0-only
"""Builds the module with waf, in ns-3.35. Configure with --cxx-standard=-std=c++17."""

import os
from pathlib import Path
from typing import Any

MODULES = [
    "core",
    "network",
    "internet",
    "csma",
    "point-to-point",
    "traffic-control",
    "wifi",
    "mobility",
    "propagation",
]


def configure(conf: Any) -> None:
    for package, name in [("libxml-2.0", "FT_XML"), ("icu-uc", "FT_ICU"), ("zlib", "FT_ZLIB")]:
        conf.check_cfg(package=package, uselib_store=name, args=["--cflags", "--libs"])
    for header in ["boost/version.hpp", "nlohmann/json_fwd.hpp"]:
        conf.check_cxx(header_name=header)


def build(bld: Any) -> None:
    root = Path(bld.path.abspath())

    def files(*patterns: str) -> list[str]:
        return sorted(str(path.relative_to(root)) for glob in patterns for path in root.glob(glob))

    module = bld.create_ns3_module("fault-tolerance", MODULES)
    module.source = files("model/**/*.cc", "helper/*.cc", "programs/**/*.cc")
    module.use.extend(["FT_XML", "FT_ICU", "FT_ZLIB"])
    module.env.append_value("LIB", "dl")
    module.env.append_value("CXXFLAGS", "-std=c++23")
    module.env.append_value(
        "DEFINES",
        [
            f'FT_VERSION="{bld.path.find_node("VERSION").read().strip()}"',
            f'FT_NS3_VERSION="{bld.srcnode.find_node("VERSION").read().strip()}"',
        ],
    )

    bld.create_ns3_module_test_library("fault-tolerance").source = files("test/suites/*.cc")

    headers = bld(features="ns3header")
    headers.module = "fault-tolerance"
    headers.source = files("model/**/*.h", "helper/*.h", "programs/**/*.h")

    if bld.env["ENABLE_EXAMPLES"]:
        for source in files("examples/*.cc"):
            name = os.path.splitext(os.path.basename(source))[0]
            program = bld.create_ns3_program(name, ["fault-tolerance"])
            program.source = source
            # test.py looks for the programs beside their sources.
            program.target = "examples/" + program.target
