# SPDX-License-Identifier: GPL-2.0-only
"""Times runs through Python beside the C++ programs, and a campaign on one core beside two.

./run python test/benchmark/ft-bench-python.py [runs] [campaign]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fault_tolerance as ft

CHURN = {"mttf": "60s", "mttr": "2s", "wanLoss": "0.05"}
# A program, a size, the number of repeats, and the flags.
RUNS = [
    ("federation", "small", 9, {"topology": "ring:6", "duration": "20s", **CHURN}),
    ("federation", "large", 3, {"topology": "grid:6x6", "hosts": "16", "duration": "10s", **CHURN}),
    ("consensus", "small", 9, {"topology": "ring:4", "hosts": "4", "duration": "10s"}),
    ("consensus", "large", 3, {"topology": "grid:3x3", "instances": "4", "duration": "10s"}),
    ("election", "small", 9, {"topology": "random:32"}),
    ("election", "large", 3, {"topology": "random:800"}),
]
CAMPAIGN = ["federation", "--mttf=300s", "--mttr=2s", "--vary", "wanLoss", "0", "0.1", "0.2", "0.3"]
SEEDS = 20
CAMPAIGN_REPEATS = 5


def processor_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the wall, and of the processor."""
    wall, processor = time.perf_counter(), processor_seconds()
    action()
    return time.perf_counter() - wall, processor_seconds() - processor


def execute(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL)
    if done.returncode not in (0, 2):
        sys.exit(f"failed: {command}")


def compare_runs(folder: Path) -> None:
    print("Medians; each way writes its results. A script also starts Python and imports.")
    print(
        f"{'':18}{'C++':>9}{'call':>9}{'script':>9}{'call/C++':>10}{'(CPU)':>7}{'script/C++':>12}"
    )
    for program, size, repeats, options in RUNS:
        flags = [f"--{name}={value}" for name, value in options.items()]
        kind = program.title()
        script = f"import fault_tolerance as ft; ft.{kind}(**{options}).run({f'{folder}/script'!r})"
        ways = {
            "c++": partial(execute, f"ft-{program}", *flags, f"--out={folder}/c++"),
            "call": partial(getattr(ft, kind)(**options).run, folder / "call"),
            "script": partial(execute, sys.executable, "-c", script),
        }
        # In turns, so that a change in the machine's load meets all three.
        rounds = [[measure(way) for way in ways.values()] for _ in range(repeats)]
        if len({(folder / way / "events.csv").read_bytes() for way in ways}) != 1:
            sys.exit(f"{program}, {size}: the events differ")
        (cpp, call, whole), (cpp_cpu, call_cpu, _) = (
            [statistics.median(turn[way][clock] for turn in rounds) for way in range(3)]
            for clock in range(2)
        )
        times = "".join(f"{seconds * 1000:6.0f} ms" for seconds in (cpp, call, whole))
        ratios = f"{call / cpp:10.2f}{call_cpu / cpp_cpu:7.2f}{whole / cpp:12.2f}"
        print(f"{program + ', ' + size:18}{times}{ratios}", flush=True)


def compare_campaigns(folder: Path) -> None:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("a campaign on two cores needs two cores")
    command = [sys.executable, "-m", "fault_tolerance.campaign", *CAMPAIGN, f"--seeds={SEEDS}"]
    print(f"The whole command: campaign {' '.join(command[3:])}")
    speed_ups = []
    for turn in range(CAMPAIGN_REPEATS):
        walls, tables = [], set()
        for count in 1, 2:
            os.sched_setaffinity(0, cores[:count])
            out = folder / f"{turn}-{count}"
            walls.append(measure(partial(execute, *command, "--quiet", f"--out={out}"))[0])
            tables.add((out / "table.csv").read_bytes())
        if len(tables) != 1:
            sys.exit("the tables differ")
        print(f"{walls[0]:5.1f} s on one core, {walls[1]:5.1f} s on two", flush=True)
        speed_ups.append(walls[0] / walls[1])
    print(f"two cores are {statistics.median(speed_ups):.2f} times as fast, by the median")


if __name__ == "__main__":
    parts = {"runs": compare_runs, "campaign": compare_campaigns}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch))
