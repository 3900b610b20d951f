# SPDX-License-Identifier: GPL-2.0-only
"""The election: exhaustive checks, the paper's two questions, and real topologies."""

import math
import os
import shlex
from functools import partial
from pathlib import Path

from experiment import Entry, Experiment, printed_rows
from matplotlib.figure import Figure  # type: ignore[import]

COUNTEREXAMPLE = 2
# The flags of ft-election-check after --algorithm=, and the exit status that each must give.
SMALL_CHECKS = {
    "printed --nodes=2": 0,
    "guards --nodes=2": 0,
    "printed --nodes=3": COUNTEREXAMPLE,
    "guards --nodes=3": 0,
    "printed --nodes=3 --negative=2": COUNTEREXAMPLE,
    "guards --nodes=3 --negative=2": 0,
    "doubling --nodes=3 --negative=1": 0,
}
LARGE_CHECKS = {
    "printed --nodes=4": COUNTEREXAMPLE,
    "guards --nodes=4": 0,
    "doubling --nodes=4 --level=0 --narrow": 0,
    "doubling --nodes=4 --level=1 --narrow": 0,
    "doubling --nodes=4 --level=2": 0,
}
SHAPES = ("random", "grid", "line")
FAIR_DAEMONS = ("central", "locally-central", "distributed", "synchronous")
MOST_NODES_AS_PACKETS = 1000


def exhaustive(checks: dict[str, int], experiment: Experiment) -> None:
    rows = []
    for flags, status in checks.items():
        output = experiment.run(f"ft-election-check --algorithm={flags}", [status])
        for bound, *counts in printed_rows(r"hop bound \d+", output):
            rows.append([f"``{flags}``", bound.split()[-1], *counts])
    header = ["check", "hops", "graphs", "states", "terminal", "wrong", "cyclic", "longest", "sum"]
    experiment.table("checks", header, rows)


def corrupt_starts(experiment: Experiment) -> None:
    starts = 100_000
    experiment.unit_tests("*StabilizeFromCorrupt*", starts)
    experiment.table(
        "starts", ["starts of each algorithm", "verdict"], [[starts, "all end right, and stay so"]]
    )


def draw_rounds(corrupt: list[list[str]], crash: list[list[str]]) -> Figure:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, shape in zip(figure.subplots(1, len(SHAPES), sharey=True), SHAPES, strict=True):
        for label, table, column, style in [
            ("guards, corrupt start", corrupt, 5, "C0s--"),
            ("guards, leader crashes", crash, 2, "C0o-"),
            ("doubling, leader crashes", crash, 3, "C1o-"),
            ("filtered, leader crashes", crash, 4, "C2o-"),
            ("diameter D", crash, 1, "k:"),
        ]:
            rows = [row for row in table if row[0].startswith(shape)]
            sizes = [math.prod(map(int, row[0].split(":")[1].split("x"))) for row in rows]
            axes.loglog(sizes, [int(row[column]) for row in rows], style, ms=4, label=label)
        axes.set_xticks(sizes, map(str, sizes))
        axes.set_xticks([], minor=True)
        axes.set(title=shape, xlabel="nodes")
    figure.axes[0].set_ylabel("rounds")
    figure.axes[-1].legend(frameon=False, loc="lower right", fontsize="small")
    return figure


def election_time(experiment: Experiment) -> None:
    _, *sections = experiment.run("ft-election-study").split("\n\n")
    corrupt, adversary, crash, packets = (printed_rows(r"\w+:\S+", text) for text in sections)
    starts = ["clean: moves", "rounds", "corrupt: moves", "rounds", "rounds / n"]
    experiment.table("start", ["graph", "D", *starts], corrupt)
    experiment.table("adversary", ["graph", "moves", r"2\ :sup:`n` - n - 1", "rounds"], adversary)
    ratios = ["doubling / D", "guards / doubling"]
    experiment.table("crash", ["graph", "D", "guards", "doubling", "filtered", *ratios], crash)
    experiment.table("packets", ["graph", "guards", "doubling", "guards / doubling"], packets)
    experiment.figure("rounds", draw_rounds(corrupt, crash))


def topologies(experiment: Experiment) -> None:
    experiment.unit_tests("RealTopologies.*")
    data = Path(os.environ["FT_DATA"])
    (experiment.work / "crash.csv").write_text("time,action,target\n0.1s,crash,0\n")
    rows = []
    for pattern in ("topology-zoo/*.graphml", "sndlib/*.gml", "ns3-topology-read/*.txt"):
        for path in sorted(data.glob(pattern)):
            topology = f"--topology={shlex.quote(str(path))}"
            # Rocketfuel's routing weights are no delays.
            topology += " --linkFields=3:ignore" if path.stem.endswith("_weights") else ""
            elect = f"ft-election {topology} --start=corrupt"
            found = experiment.simulate(f"{elect} --daemon=central", listed=False)
            nodes, links = found["topology"]["nodes"], found["topology"]["links"]
            small = nodes <= MOST_NODES_AS_PACKETS
            models = [f"--daemon={daemon}" for daemon in FAIR_DAEMONS]
            models += ["--loss=0", "--loss=0.3"] if small else []
            runs = [
                experiment.simulate(f"{elect} --algorithm={algorithm} {model}", listed=False)
                for algorithm in ("guards", "doubling")
                for model in models
            ]
            federation = ""
            if small:
                flags = "--largest --hosts=2 --duration=1s --faults=crash.csv"
                summary = experiment.simulate(f"ft-federation {topology} {flags}", listed=False)
                federation = summary["verdict"]
            pieces = len(found["pieces"])
            rows.append([path.stem, nodes, links, pieces, f"all {len(runs)} held", federation])
    header = ["network", "nodes", "links", "pieces", "elections", "federation"]
    experiment.table("topologies", header, rows)


ENTRIES = {
    "election-small": Entry(partial(exhaustive, SMALL_CHECKS), quick=True),
    "election-large": Entry(partial(exhaustive, LARGE_CHECKS)),
    "corrupt-starts": Entry(corrupt_starts),
    "election-time": Entry(election_time),
    "topologies": Entry(topologies, needs_data=True),
}
