# SPDX-License-Identifier: GPL-2.0-only
"""The hierarchical detector: on Ethernet, on radios, with more levels and across partitions."""

import re

from experiment import Entry, Experiment, find, in_ms, printed_rows


def bounds(experiment: Experiment) -> None:
    rows = []
    for channel in ("csma", "tdma"):
        summary = experiment.simulate(f"ft-federation --channel={channel} --duration=2s")
        detector = summary["detector"]
        rows.append([channel, in_ms(detector["timeout_ns"]), in_ms(detector["local_bound_ns"])])
    experiment.table("bounds", ["channel", "timeout T", "detection bound D"], rows)


def scenarios(experiment: Experiment) -> None:
    # The table names the seeds that fail, so that one does not hide the rest.
    output = experiment.suite("ft-scenarios", 1000, statuses=(0, 1))
    verdicts = []
    for outcome, details in find(r"^  (PASS|FAIL) ((?s:.*?))(?=^  (?:PASS|FAIL) |\Z)", output):
        seeds = dict.fromkeys(re.findall(r'" seed (\d+)', details))
        failure = f"**failed** with seed {', '.join(seeds)}" if seeds else "**failed**"
        verdicts.append("held in each" if outcome == "PASS" else failure)
    counts = find(r"(\d+) scenarios, (\d+) crashes, (\d+) detections", output)
    modes = ["perfect", "partitionable"]
    experiment.table(
        "scenarios",
        ["mode", "scenarios", "crashes", "detections", "verdict"],
        ([mode, *row, verdict] for mode, row, verdict in zip(modes, counts, verdicts, strict=True)),
    )


def cores(experiment: Experiment) -> None:
    schedules = 200_000
    experiment.unit_tests("FederationProperties.*", schedules)
    experiment.table(
        "cores", ["schedules", "verdict"], [[schedules, "no false suspicion, no missed crash"]]
    )


def bus(experiment: Experiment) -> None:
    count = 200
    experiment.suite("ft-bus", count)
    experiment.table("bus", ["scenarios", "verdict"], [[count, "the same events and bytes"]])


def tdma_joining(experiment: Experiment) -> None:
    output = experiment.suite("ft-tdma", 1000)
    [(runs, shared, detections, slowest)] = find(
        r"(\d+) runs: (\d+) with a shared slot; (\d+) detections .* slowest in (.*)", output
    )
    [(plain_runs, plain_shared)] = find(r"(\d+) runs of the plain rule: (\d+) with", output)
    experiment.table(
        "joining",
        ["measure", "result"],
        [
            ["runs in which two devices shared a slot", f"{shared} of {runs}"],
            ["the same with the paper's plain rule", f"{plain_shared} of {plain_runs}"],
            ["false suspicions, and hosts that halted without cause", "none"],
            ["detections of an admitted member's crash", detections],
            ["the slowest of them", slowest],
        ],
    )


def tdma_hour(experiment: Experiment) -> None:
    rows = []
    for name, flags in {
        "cold start": "--topology=line:1 --hosts=32 --duration=2s",
        "an hour of churn": "--topology=line:2 --hosts=16 --duration=1h --mttf=2min --mttr=5s "
        "--wanLoss=0.1",
    }.items():
        summary = experiment.simulate(f"ft-federation --channel=tdma {flags}")
        admissions = summary["metrics"]["radio"]["admission_time"]
        crashes = len(summary["crashes"])
        rows.append(
            [name, admissions["count"], in_ms(admissions["max_ns"]), crashes, summary["verdict"]]
        )
    experiment.table("hour", ["run", "admissions", "slowest", "crashes", "verdict"], rows)


def messages(experiment: Experiment) -> None:
    rows = printed_rows(r"\d+ hosts", experiment.run("ft-bench-messages"))
    header = ["size", "flat, a second", "2 levels, a crash", "3 levels, a crash"]
    experiment.table(
        "messages",
        [*header, "2 levels, partitionable", "3 levels, partitionable"],
        ([cell.replace("/", " / ") for cell in row] for row in rows),
    )


ENTRIES = {
    "bounds": Entry(bounds, quick=True),
    "scenarios": Entry(scenarios),
    "cores": Entry(cores),
    "bus": Entry(bus),
    "tdma-joining": Entry(tdma_joining),
    "tdma-hour": Entry(tdma_hour),
    "messages": Entry(messages),
}
