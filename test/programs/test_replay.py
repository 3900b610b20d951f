"""ft-replay, on the example's trace and on the real one."""

import json
from collections import Counter
from pathlib import Path

import pytest

TRACE = Path(__file__).resolve().parents[2] / "examples" / "fault-trace.json"


def faults(result):
    return [
        (int(row["time_ns"]), int(row["node"]), row["event"])
        for row in result.events
        if row["event"] in ("crash", "recover")
    ]


def test_scales_and_merges_the_faults(run):
    result = run("ft-replay", f"--trace={TRACE}", "--day=2s", "--topology=ring:3", "--hosts=4")
    assert result.status == 0, result.stderr
    assert result.summary["verdict"] == "held"
    assert [(time / 1e9, host, event) for time, host, event in faults(result)] == [
        (3, 0, "crash"),
        (4, 4, "crash"),
        (7, 8, "crash"),
        (7, 8, "recover"),
        (8, 0, "recover"),
        (9, 4, "recover"),
        (10, 4, "crash"),
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--trace: name a fault trace"),
        (["--trace=missing.json"], "missing.json: cannot be read"),
        ([f"--trace={TRACE}", "--day=0"], "--day: a day of the trace must last more than 0"),
        ([f"--trace={TRACE}", "--day=7000d"], "past the limit of 20 years"),
        ([f"--trace={TRACE}", "--topology=line:2", "--hosts=1"], "only 2 hosts"),
    ],
)
def test_names_the_cause(run, flags, message):
    result = run("ft-replay", *flags)
    assert result.status == 1
    assert message in result.stderr


def test_replays_the_real_trace(run, data):
    result = run("ft-replay", f"--trace={data / 'fault-trace'}", "--day=100ms")
    assert result.status == 0, result.stdout + result.stderr
    assert "584 faults of 231 servers" in result.stdout
    assert "400 hosts" in result.stdout
    assert result.summary["verdict"] == "held"

    events = json.loads((data / "fault-trace" / "fault_trace.json").read_text())
    open_faults = Counter()
    starts = []
    for event in events:
        begins = event["event_type"] == "fault_start"
        if begins and open_faults[event["node_id"]] == 0:
            starts.append(round(event["event_time"] * 1e8))
        open_faults[event["node_id"]] += 1 if begins else -1
    crashes = [crash for crash in result.summary["crashes"] if crash["cause"] == "injected"]
    assert len(starts) == 582
    assert sorted(crash["time_ns"] for crash in crashes) == starts
    assert len({crash["host"] for crash in crashes}) == 231
