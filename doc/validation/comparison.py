# SPDX-License-Identifier: GPL-2.0-only
"""The study of the manual's comparison page: the perfect detector against tuned rivals in pools."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd  # type: ignore[import]
from experiment import Entry, Experiment

FAIR = "ft-compare --pools --broadcast --equalBytes --channel=bus --noConsensus"
SIZE = "--duration=10s --outage=2.5s"
GEANT = '--topology="$FT_DATA"/topology-zoo/Geant2012.graphml --hosts=4 --seeds=5 --crashes=60'
LEAF_SPINE = "--topology=leaf-spine:8x4 --hosts=8 --seeds=10 --crashes=30"
RIVALS = "--detectors=hierarchical,timeout,chen,phi,swim"
NETWORKS = ("dedicated", "lan", "wan")


def show_time(point: Any, column: str) -> str:
    mean, high = point[column] * 1000, point[f"{column}_high"] * 1000
    return f"{mean:.0f}" + ("" if math.isnan(high) else f" ± {high - mean:.0f}")


def show_ratio(point: Any, column: str) -> str:
    mean, low, high = (point[column + end] for end in ("", "_low", "_high"))
    return f"{mean:.2f}" + ("" if math.isnan(high) else f" ({low:.2f} to {high:.2f})")


def show_bytes(point: Any, when: str) -> str:
    return " / ".join(f"{point[f'{when}{name}_bytes_per_second'] / 1000:.0f}" for name in NETWORKS)


def show_setting(point: Any) -> str:
    """A star marks a value at the edge of its search."""
    edges = {edge.split()[1] for edge in point["edge"].split(", ") if edge}
    pairs = (item.split("=") for item in point["setting"].split())
    return ", ".join(f"{name} {value}{' (*)' if name in edges else ''}" for name, value in pairs)


def study(experiment: Experiment, common: str, conditions: Mapping[str, str]) -> None:
    detection, settings = [], []
    for condition, flags in conditions.items():
        experiment.run(f"{FAIR} {common} {flags} --out={condition}")
        points = pd.read_csv(experiment.work / condition / "compare.csv")
        for point in points.fillna({"edge": ""}).to_dict("records"):
            names = [condition, point["detector"] + (" +" if point["hindsight"] else "")]
            detection.append(
                [
                    *names,
                    show_time(point, "detection_s"),
                    show_ratio(point, "detection_ratio"),
                    show_time(point, "local_detection_s"),
                    show_ratio(point, "local_detection_ratio"),
                    point["mistakes"] + point["self_halts"],
                    point["undetected"] + point["revealed_by_restart"],
                ]
            )
            settings.append(
                [
                    *names,
                    f"{point['period_s'] * 1000:.0f}",
                    show_setting(point),
                    point["crashes"],
                    show_bytes(point, "rest_"),
                    show_bytes(point, ""),
                ]
            )
    names = ["condition", "detector"]
    times = ["T_D, ms", "ratio", "in the domain, ms", "ratio"]
    experiment.table("detection", [*names, *times, "mistakes", "missed"], detection)
    traffic = ["kB/s at rest", "kB/s in the runs"]
    experiment.table("settings", [*names, "period, ms", "setting", "crashes", *traffic], settings)


def three_conditions(experiment: Experiment, network: str, pauses: int) -> None:
    conditions = {"idle": "", "loaded": "--load=80%", "pauses": f"--pauses={pauses}"}
    study(experiment, f"--lan=switch {SIZE} {network} {RIVALS}", conditions)
    experiment.figure_of_report("loaded", "loaded", "ranking")


def loads(experiment: Experiment) -> None:
    conditions = {f"switch-{load}": f"--lan=switch --load={load}%" for load in (50, 90, 95)}
    conditions |= {f"csma-{load}": f"--lan=csma --load={load}%" for load in (50, 80)}
    study(experiment, f"{SIZE} {LEAF_SPINE} --detectors=hierarchical,timeout", conditions)


def small(experiment: Experiment) -> None:
    network = "--lan=switch --topology=leaf-spine:2x2 --hosts=4 --duration=4s"
    size = "--seeds=3 --crashes=4 --outage=1s --detectors=hierarchical,timeout"
    study(experiment, f"{network} {size}", {"loaded": "--load=80%"})


ENTRIES = {
    "small-comparison": Entry(small, quick=True),
    "leaf-spine": Entry(lambda experiment: three_conditions(experiment, LEAF_SPINE, 64)),
    "geant": Entry(lambda experiment: three_conditions(experiment, GEANT, 160), needs_data=True),
    "loads": Entry(loads),
}
