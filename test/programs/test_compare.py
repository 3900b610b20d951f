"""ft-compare, and the rivals in ft-federation, as users run them."""

import csv
import os
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import BIN
from processes import children, live_processes
from scipy import stats

SMALL = ("--topology=ring:3", "--hosts=3", "--crashes=2", "--seeds=2")


def table(result, name="compare.csv"):
    assert result.status == 0, result.stderr
    with (result.out / name).open(newline="") as file:
        return list(csv.DictReader(file))


def threshold(row):
    number, unit = re.match(r"\w+=([\d.]+)(\w*)", row["setting"]).groups()
    return float(number) * {"ms": 1e-3, "us": 1e-6}.get(unit, 1)


def test_finds_each_detectors_quickest_setting_without_a_mistake(run):
    result = run("ft-compare", *SMALL, "--hosts=2", "--wanLoss=5%")
    rows = table(result)
    assert [row["best"] for row in rows].count("true") == 7
    assert len(result.summary["metrics"]["points"]) == len(rows)
    for row in {row["detector"]: row for row in rows}.values():
        assert (row["mistakes"], row["undetected"], row["query_accuracy"]) == ("0", "0", "1")
        assert 0 <= float(row["detection_s_low"]) < float(row["detection_s_high"])
        assert row["hindsight"] == "true" or float(row["consensus_s"]) > 0
        assert (float(row["dedicated_bytes_per_second"]) > 0) == (row["detector"] == "hierarchical")
    timeouts = [row for row in table(result, "tuning.csv") if row["detector"] == "timeout"]
    times = [float(row["detection_s"]) for row in timeouts]
    mistakes = [int(row["mistakes"]) for row in timeouts]
    assert times == sorted(times)
    assert mistakes == sorted(mistakes, reverse=True)
    chosen, below = timeouts[mistakes.index(0)], timeouts[mistakes.index(0) - 1]
    assert chosen["setting"] == next(row for row in rows if row["detector"] == "timeout")["setting"]
    assert threshold(chosen) < 1.05 * threshold(below)
    assert float(timeouts[0]["query_accuracy"]) < 1
    rate = float(timeouts[0]["mistakes_per_pair_hour"])
    assert float(timeouts[0]["mistake_recurrence_s"]) == pytest.approx(3600 / rate)


def test_tunes_on_other_seeds_than_it_measures(run):
    flags = (*SMALL, "--wanTail=100ms", "--noConsensus", "--duration=20s")
    result = run("ft-compare", *flags, "--detectors=timeout")
    tuned = table(result)[0]
    [tried] = [row for row in table(result, "tuning.csv") if row["setting"] == tuned["setting"]]
    listed = f"--detectors=timeout@{tuned['setting']}"
    for row, first in (tuned, 1), (tried, 1001):
        [again] = table(run("ft-compare", *flags, listed, f"--RngRun={first}"))
        assert (again["detection_s"], again["mistakes"]) == (row["detection_s"], row["mistakes"])
    assert tuned["detection_s"] != tried["detection_s"]


def test_a_setting_that_fails_on_the_measured_seeds_is_shown_and_then_raised(run):
    flags = ("--wanTail=100ms", "--noConsensus", "--duration=20s", "--seeds=12", "--tuningSeeds=1")
    tuned, raised = table(run("ft-compare", *SMALL, *flags, "--detectors=timeout"))
    assert (tuned["best"], tuned["hindsight"]) == ("true", "false") and int(tuned["mistakes"]) > 0
    assert (raised["best"], raised["hindsight"], raised["mistakes"]) == ("false", "true", "0")
    assert threshold(raised) > threshold(tuned)


def test_says_when_the_best_is_at_the_edge_and_holds_what_the_user_set(run):
    flags = (*SMALL, "--noConsensus", "--duration=20s", "--detectors=swim,phi")
    result = run("ft-compare", *flags, "--ns3::ft::SwimDetector::GossipInterval=50ms")
    swim, phi = (row for row in table(result) if row["best"] == "true")
    assert swim["edge"].startswith("least SuspicionMultiplier")
    assert f"edge of the search: {swim['edge']}" in result.stdout
    tried = {row["setting"] for row in table(result, "tuning.csv") if row["detector"] == "phi"}
    assert phi["setting"] in tried and any("LeastDeviation=100ms" in setting for setting in tried)
    assert not any("GossipInterval" in row["setting"] for row in table(result, "tuning.csv"))


def test_measures_200_crashes_unless_told_otherwise(run):
    flags = ("--topology=ring:3", "--hosts=4", "--duration=4s", "--noConsensus")
    result = run("ft-compare", *flags, "--detectors=hierarchical")
    assert int(table(result)[0]["crashes"]) >= 200 and "rests on only" not in result.stdout
    few = run("ft-compare", *flags, "--detectors=hierarchical", "--crashes=2")
    assert "rests on only 6 crashes" in few.stdout


def test_a_self_halt_is_a_mistake_that_tuning_avoids(run):
    flags = (*SMALL, "--duration=4s", "--noConsensus", "--pauses=10", "--longestPause=40ms")
    result = run("ft-compare", *flags, "--detectors=hierarchical,hierarchical@MaxStall=30ms")
    *_, tuned, listed = table(result)
    assert tuned["self_halts"] == "0" and 0.03 < threshold(tuned) < 0.045
    assert int(listed["self_halts"]) > 0
    assert int(table(result, "tuning.csv")[0]["self_halts"]) > 0


def test_tuning_stops_at_what_a_detector_refuses(run):
    flags = ("--topology=line:1", "--hosts=3", "--crashes=1", "--seeds=1", "--duration=2s")
    flags += ("--channel=tdma", "--pauses=2", "--longestPause=1d", "--noConsensus")
    result = run("ft-compare", *flags, "--detectors=hierarchical")
    assert result.status != 1 and "It halted" in result.stdout


def test_a_ratios_interval_comes_from_the_pairs_of_runs(run):
    flags = (*SMALL, "--duration=10s", "--noConsensus")
    flags += ("--detectors=hierarchical@MaxStall=5ms,timeout@Timeout=2s",)
    ratio = table(run("ft-compare", *flags, "--seeds=4"))[1]
    pairs = [table(run("ft-compare", *flags, "--seeds=1", f"--RngRun={n}")) for n in (1, 2, 3, 4)]
    ours, theirs = np.array([[float(row["detection_s"]) for row in pair] for pair in pairs]).T
    mean = theirs.mean() / ours.mean()
    factor = np.exp(stats.t.ppf(0.975, 3) * stats.sem(theirs / theirs.mean() - ours / ours.mean()))
    found = [float(ratio[f"detection_ratio{end}"]) for end in ("_low", "", "_high")]
    assert found == pytest.approx([mean / factor, mean, mean * factor])


@pytest.mark.parametrize("more", [(), ("--broadcast",), ("--pools", "--load=0.1")])
def test_gives_rivals_equal_bytes_at_rest(run, more):
    detectors = "--detectors=hierarchical,chen,swim@SuspicionMultiplier=4"
    flags = (*SMALL, "--duration=20s", detectors, "--equalBytes", "--noConsensus", *more)
    ours, *rivals = table(run("ft-compare", *flags))
    # Nine hosts send ten frames of 64 bytes in a second, and nothing else.
    assert float(ours["rest_dedicated_bytes_per_second"]) == pytest.approx(5760, rel=0.01)
    assert ours["rest_lan_bytes_per_second"] == ours["rest_wan_bytes_per_second"] == "0"
    for row in rivals:
        assert float(row["rest_bytes_per_second"]) == pytest.approx(5760, rel=0.02)
        assert (row["rest_wan_bytes_per_second"] == "0") == ("--pools" in more)


def test_the_replay_of_a_pool_finds_the_mistakes_of_a_live_run(run):
    flags = (*SMALL, "--pools", "--duration=10s", "--noConsensus", "--heartbeat=100ms")
    flags += ("--pauses=10", "--outage=2s")
    result = run("ft-compare", *flags, "--detectors=timeout")
    tried = table(result, "tuning.csv")
    clean = [row["mistakes"] for row in tried].index("0")
    listed = "/".join(row["setting"].partition("=")[2] for row in tried[clean - 1 : clean + 1])
    live = table(
        run("ft-compare", *flags, f"--detectors=timeout@Timeout={listed}", "--RngRun=1001")
    )
    assert int(live[0]["mistakes"]) > 0 and live[1]["mistakes"] == "0"
    replayed = float(tried[clean]["local_detection_s"])
    assert float(live[1]["local_detection_s"]) == pytest.approx(replayed, rel=0.01)


@pytest.mark.parametrize("fault", ["clock-jump,0,3s", "slow,0,3s"])
def test_faults_that_a_replay_cannot_follow_are_simulated(run, fault):
    flags = ("--topology=line:1", "--hosts=3", "--duration=10s")
    faults = f"time,action,target,value\n3s,{fault}\n"
    live = run("ft-federation", *flags, "--detector=timeout", "--timeout=2s", faults=faults)
    flags += ("--detectors=timeout@Timeout=2s", "--seeds=1", "--noConsensus")
    [row] = table(run("ft-compare", *flags, faults=faults, out="compared"))
    mistakes = live.summary["metrics"]["local"]["mistake_duration"]
    assert int(row["mistakes"]) == mistakes["count"] > 0
    assert float(row["mistake_duration_s"]) == pytest.approx(mistakes["mean_ns"] / 1e9)


def test_the_results_do_not_depend_on_the_number_of_workers(run):
    flags = (*SMALL, "--duration=10s", "--wanLoss=5%", "--noConsensus")
    flags += ("--detectors=hierarchical,timeout,swim@SuspicionMultiplier",)
    one, many = (table(run("ft-compare", *flags, f"--jobs={jobs}")) for jobs in (1, 5))
    assert one == many


def test_a_worker_that_dies_ends_the_study_and_its_other_workers():
    command = [BIN / "ft-compare", *SMALL, "--duration=100d", "--jobs=2", "--detectors=swim"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as program:
        try:
            while len(workers := children(program.pid)) < 2:
                assert program.poll() is None
                time.sleep(0.01)
            os.kill(workers[0], signal.SIGKILL)
            message = program.communicate()[1]
        finally:
            program.kill()
    assert program.returncode == 1
    assert re.search(r"swim, run 100\d: the run's process ended \(Killed\)", message)
    assert workers[1] not in live_processes()


def test_a_detectors_figures_do_not_depend_on_its_company(run):
    flags = (*SMALL, "--wanLoss=10%", "--wanBursts=2%", "--wanTail=10ms", "--duration=20s")
    alone = table(run("ft-compare", *flags, "--detectors=chen@Margin=1s"))
    after = table(
        run("ft-compare", *flags, "--detectors=swim@HealthLimit=8,timeout,chen@Margin=1s")
    )
    assert all(after[-1][name] == cell for name, cell in alone[0].items() if "_ratio" not in name)


def test_says_when_the_run_is_too_short(run):
    result = run("ft-compare", *SMALL, "--detectors=timeout@Timeout=100s")
    assert "Raise --duration" in result.stdout
    assert table(result)[0]["consensus_undecided"] == "2"


def test_a_broken_promise_gives_status_2(run):
    result = run(
        "ft-compare",
        *SMALL,
        "--detectors=hierarchical@MaxStall=1ms",
        "--channelLoss=20%",
        "--noConsensus",
    )
    assert result.status == 2
    assert "witness" in result.stdout


def test_a_rivals_mistakes_are_a_measurement(run):
    flags = ("--topology=line:2", "--hosts=1", "--duration=10s", "--oneWayLoss=50%")
    result = run(
        "ft-federation", *flags, "--detector=timeout", "--heartbeat=50ms", "--timeout=75ms"
    )
    assert result.status == 0
    observers = [event["node"] for event in result.events if event["event"] == "suspect"]
    assert len(observers) > 20
    assert set(observers) == {"0"}


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--detectors=oracle", "nor one of hierarchical"),
        ("--detectors=phi@Window", "needs values"),
        ("--detectors=phi@Colour=1", "no attribute"),
        ("--detectors=phi@Threshold=-1", "not what"),
        ("--detectors=swim@ProbeTimeout=2s", "less than the period"),
        ("--detectors=chen@DetectionBound=1us", "no period"),
        ("--detector=swim", "--detectors="),
        ("--seeds=0", "--seeds"),
        ("--crashes=7", "at most 6"),
        ("--outage=31s", "at most half the duration"),
        ("--outage=0", "more than 0"),
        ("--longestPause=1s", "needs --pauses"),
        ("--jobs=0", "--jobs"),
        ("--congestion=2", "--congestion"),
        ("--pcap", "ft-federation"),
    ],
)
def test_refuses_bad_input(run, flag, cause):
    result = run("ft-compare", *SMALL, flag)
    assert result.status == 1
    assert cause in result.stderr
