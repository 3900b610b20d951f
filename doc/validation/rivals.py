# SPDX-License-Identifier: GPL-2.0-only
"""The rival detectors: against their closed forms, and against the hierarchical one."""

import math
from typing import Any

import pandas as pd  # type: ignore[import]
from experiment import Entry, Experiment, find

GEANT = (
    'ft-compare --topology="$FT_DATA"/topology-zoo/Geant2012.graphml --channel=bus --wanLoss=1% '
    "--congestion=1%"
)
HEADER = ["detector", "period", "best setting", "mean T_D", "mistakes / undetected", "kB/s"]
STUDIES = {
    "gossip": "--duration=150s --detectors=hierarchical,swim",
    "less-gossip": "--duration=150s --noConsensus --ns3::ft::SwimDetector::RetransmitMultiplier=2 "
    "--detectors=hierarchical,swim@SuspicionMultiplier=0.25/0.5",
    "broadcast": "--duration=400s --noConsensus --broadcast "
    "--detectors=hierarchical,timeout,chen,chen-sync,phi,phi@AcceptablePause,cassandra",
    "unicast": "--duration=1800s --noConsensus --seeds=1 --detectors=hierarchical,timeout,chen",
    "many-crashes": "--duration=150s --noConsensus --crashes=100 --detectors=hierarchical",
}


def chen(experiment: Experiment) -> None:
    rows = find(
        r"^margin (.*), loss (.*), delay (.*), for (.*): T_MR (.*) for (.*), T_M (.*) for (.*)$",
        experiment.suite("ft-rivals", 1),
    )
    header = ["margin", "loss", "delay", "simulated", "T_MR", "closed form", "T_M", "closed form"]
    experiment.table("chen", header, rows)


def show_time(seconds: float, interval: float = math.nan) -> str:
    if math.isnan(seconds):
        return ""
    scale, unit, decimals = (1000, "ms", 0) if seconds < 1 else (1, "s", 1)
    if interval > seconds:
        most = (seconds + interval) * scale
        return f"{seconds * scale:.{decimals}f} {unit} (0 to {most:.{decimals}f})"
    spread = "" if math.isnan(interval) else f" ± {interval * scale:.{decimals}f}"
    return f"{seconds * scale:.{decimals}f}{spread} {unit}"


def compare(experiment: Experiment, command: str, out: str) -> list[Any]:
    """Each detector's best setting."""
    experiment.run(f"{command} --out={out}")
    points = pd.read_csv(experiment.work / out / "compare.csv").fillna({"setting": ""})
    return list(points[points["best"]].itertuples())


def describe(point: Any) -> list[object]:
    return [
        point.detector,
        show_time(point.period_s),
        point.setting.replace("=", " "),
        show_time(point.detection_s, point.detection_s_high - point.detection_s),
        f"{point.mistakes} / {point.undetected}",
        f"{point.bytes_per_second / 1000:.3g}",
    ]


def one_domain(experiment: Experiment) -> None:
    command = (
        "ft-compare --topology=line:1 --equalBytes --broadcast --seeds=50 --duration=20s "
        "--noConsensus --detectors=hierarchical,timeout,swim"
    )
    experiment.table("detection", HEADER, map(describe, compare(experiment, command, "results")))


def geant(experiment: Experiment) -> None:
    detection: list[list[object]] = []
    consensus = []
    for study, flags in STUDIES.items():
        budget = "" if flags.endswith("=hierarchical") else " --equalBytes"
        for point in compare(experiment, f"{GEANT}{budget} {flags}", study):
            detection.append([study, *describe(point)])
            if decided := show_time(point.consensus_s, point.consensus_s_high - point.consensus_s):
                dedicated = point.dedicated_bytes_per_second / point.bytes_per_second
                consensus.append([point.detector, decided, f"{dedicated:.1%}"])
    experiment.table("detection", ["study", *HEADER], detection)
    experiment.table("consensus", ["detector", "consensus", "bytes on a second channel"], consensus)
    for study in ("gossip", "broadcast"):
        experiment.figure_of_report(study, study, "tradeoff")


ENTRIES = {
    "chen": Entry(chen, quick=True),
    "one-domain": Entry(one_domain),
    "geant": Entry(geant, needs_data=True),
}
