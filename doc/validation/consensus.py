# SPDX-License-Identifier: GPL-2.0-only
"""Consensus: the paper's Table 1, real round trips, and safety."""

import re

import pandas as pd  # type: ignore[import]
from experiment import Entry, Experiment, find


def table1(experiment: Experiment) -> None:
    output = experiment.run("ft-table1 --out=results")
    table = pd.read_csv(experiment.work / "results/table1.csv")
    experiment.table(
        "table1",
        ["detector", "d", "paper", "all three decide", "two decide (footnote 3)"],
        (
            [row.detector, row.coordinator_delay_ms, row.paper_ms]
            + [f"{time:.2f}" for time in (row.consensus_ms, row.second_decision_ms)]
            for row in table.itertuples()
        ),
    )

    experiment.table(
        "readings",
        ["timed until", "algorithm", "mistakes", "against the paper"],
        (
            re.split(" {2,}", line)
            for line in re.findall(r"^  (.*  gives .*)", output, re.MULTILINE)
        ),
    )

    variants = pd.read_csv(experiment.work / "results/variants.csv")
    variants["cell"] = [
        f"{row.second_decision_ms:.1f} / {row.last_decision_ms:.1f}"
        for row in variants.itertuples()
    ]
    groups = variants.groupby(["algorithm", "detector"], sort=False)
    delays = variants["coordinator_delay_ms"].unique()
    experiment.table(
        "variants",
        ["algorithm", "detector", *(f"d = {delay}" for delay in delays)],
        ([*variant, *rows["cell"]] for variant, rows in groups),
    )
    (experiment.out / "left-out.txt").write_text("".join(re.findall(r"Left out.*\n", output)))
    experiment.figure_of_report("table1", "results", "table1")


def regions(experiment: Experiment) -> None:
    def medians(flags: str) -> str:
        times = experiment.simulate(
            'ft-consensus --rtt="$FT_DATA"/rtt/aws.csv --hosts=1 --instances=21 --interval=5s '
            f"--duration=110s --algorithm={flags}"
        )["metrics"]["consensus"]
        return " / ".join(
            f"{times[f'{which}_decision']['p50_ns'] / 1e6:.0f}" for which in ("second", "last")
        )

    algorithms = {
        "Chandra-Toueg": "chandra-toueg",
        "rotating": "rotating",
        "quorum": "quorum",
        "quorum, t = 1": "quorum --crashesBorne=1",
    }
    experiment.table(
        "regions",
        ["algorithm", "fixed order", "adaptive"],
        (
            [name, medians(flags), medians(f"{flags} --adaptive")]
            for name, flags in algorithms.items()
        ),
    )


def consensus_cores(experiment: Experiment) -> None:
    output = experiment.unit_tests("ConsensusExploration.*:ConsensusSchedules.*", 100_000)
    # Each list is in the order in which ft-consensus-core-test.cc prints.
    shipped = ["Chandra-Toueg, waiting", "Chandra-Toueg, as published", "rotating"]
    explored = [*shipped, "quorum, t = 2", "quorum, t = 1"]
    scheduled = [
        *shipped,
        "quorum, t = n - 1",
        "quorum, t = the number of crashes",
        "planted: Chandra-Toueg without locking",
        "planted: Chandra-Toueg with a quorum one too small",
        "planted: quorum without locking",
        "planted: quorum with one echo too few",
        "planted: rotating that decides in its own round",
        "planted: Chandra-Toueg without aborts",
    ]
    states = find(r"(\d+) states in (\d+) rounds", output)
    experiment.table(
        "explorer",
        ["algorithm", "states", "rounds", "verdict"],
        ([name, *row, "safe"] for name, row in zip(explored, states, strict=True)),
    )
    schedules = find(r"(\d+) schedules: (\d+) unsafe, (\d+) unfinished", output)
    experiment.table(
        "schedules",
        ["algorithm", "schedules", "unsafe", "unfinished"],
        ([name, *row] for name, row in zip(scheduled, schedules, strict=True)),
    )


def consensus_networks(experiment: Experiment) -> None:
    output = experiment.suite("ft-consensus", 2000)
    [runs] = find(r"(\d+) runs with 30% loss", output)
    [(restarts, lost)] = find(r"(\d+) scenarios with restarts, of which (\d+) lost", output)
    experiment.table(
        "networks",
        ["faults", "runs", "verdict"],
        [
            ["30% WAN loss, and two coordinators crash", runs, "every live host decides"],
            [
                "restarts, pauses, loss and mistakes",
                restarts,
                f"all are safe; all end but {lost}, in which Chandra-Toueg loses its majority",
            ],
        ],
    )


def consensus_restarts(experiment: Experiment) -> None:
    [(scenarios, crashes, lost)] = find(
        r"(\d+) scenarios with (\d+) crashes, of which (\d+) lost",
        experiment.suite("ft-restarts", 5000),
    )
    experiment.table(
        "restarts",
        ["scenarios", "crashes", "all live hosts decide all, without a gap", "lost their voters"],
        [[scenarios, crashes, int(scenarios) - int(lost), lost]],
    )


ENTRIES = {
    "table1": Entry(table1, quick=True),
    "regions": Entry(regions, needs_data=True),
    "consensus-cores": Entry(consensus_cores, quick=True),
    "consensus-networks": Entry(consensus_networks),
    "consensus-restarts": Entry(consensus_restarts),
}
