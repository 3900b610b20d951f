"""Each metric has one definition in every program, and each interval can be true."""

import csv
import statistics

import pytest

HEADER = "time,action,target,value\n"


def points(result):
    assert result.status == 0, result.stderr
    with (result.out / "compare.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_recurrence_is_time_at_risk_over_mistakes_in_both_programs(run):
    flags = ["--wanLoss=10%"]
    result = run("ft-federation", "--detector=timeout", *flags)
    mistakes = sum(row["event"] == "suspect" for row in result.events)
    metrics = result.summary["metrics"]
    local, remote = (metrics[place]["mistake_recurrence"] for place in ("local", "remote"))
    assert (remote["count"], remote["time_at_risk_ns"]) == (mistakes, 48 * 40 * 60e9)
    assert remote["mean_ns"] == pytest.approx(48 * 40 * 60e9 / mistakes)
    # Three heartbeats in a row are lost once in 1,000 s, and one has come before them.
    assert remote["mean_ns"] == pytest.approx(1111e9, rel=0.3)
    assert local["mean_ns"] is None
    assert local["at_least_ns"] == pytest.approx(48 * 7 * 60e9 / 2.996, rel=1e-3)

    flags += ["--detectors=timeout@Timeout=3.5s", "--seeds=1", "--crashes=0", "--noConsensus"]
    (point,) = points(run("ft-compare", *flags, out="compared"))
    assert float(point["mistake_recurrence_s"]) == pytest.approx(48 * 47 * 60 / mistakes)


def test_a_crash_that_only_a_restart_revealed_is_no_detection(run):
    faults = HEADER + "20,crash,1,\n22,recover,1,\n25,crash,4,\n"
    flags = ["--topology=ring:3", "--hosts=3", "--detector=cassandra"]
    remote = run("ft-federation", *flags, faults=faults).summary["metrics"]["remote"]
    assert remote["detection_time"]["count"] == remote["revealed_by_restart"]["count"] == 6
    assert remote["detection_time"]["min_ns"] > 17e9
    assert 2e9 < remote["revealed_by_restart"]["mean_ns"] < 3.1e9


@pytest.mark.parametrize("detector", ["swim", "synthetic", "timeout", "hierarchical"])
def test_old_news_at_a_restarted_observer_is_no_mistake_and_no_row(run, detector):
    faults = HEADER + "1,crash,0,\n2,recover,0,\n10,crash,1,\n11,recover,1,\n"
    flags = ["--topology=line:1", "--hosts=2", "--duration=30s", f"--detector={detector}"]
    result = run("ft-federation", *flags, faults=faults)
    assert result.summary["properties"]["strong_accuracy"]["verdict"] == "held"
    assert result.summary["metrics"]["local"]["mistake_duration"]["count"] == 0
    opinions = [(x["node"], x["event"]) for x in result.events if x["subject"]]
    assert opinions == [("1", "suspect"), ("1", "trust"), ("0", "suspect"), ("0", "trust")]


def test_churn_without_loss_charges_no_detector_a_mistake_or_a_miss(run):
    flags = ["--hosts=3", "--mttf=40s", "--mttr=2s", "--ns3::ft::Churn::Until=30s", "--noConsensus"]
    detectors = "--detectors=swim@SuspicionMultiplier=4/16,timeout@Timeout=3.5s"
    for point in points(run("ft-compare", *flags, detectors)):
        assert (point["mistakes"], point["undetected"]) == ("0", "0"), point["setting"]


def test_self_halts_count_against_the_perfect_detector(run):
    faults = HEADER + "5s,pause,1,20ms\n6s,pause,9,20ms\n7s,pause,17,20ms\n"
    lost = 3 * 30 - 5.01 - 6.01 - 7.01
    flags = ["--noConsensus", "--duration=30s", "--detectors=hierarchical,timeout@Timeout=3.5s"]
    flags += ["--ns3::ft::DomainDetector::MaxStall=10ms"]
    result = run("ft-compare", *flags, faults=faults)
    ours, timeout = points(result)
    assert (ours["self_halts"], timeout["self_halts"]) == ("9", "0")
    assert float(ours["self_halt_time_lost_s"]) == pytest.approx(lost)
    assert ours["detection_s"] == ""
    assert "It halted 9 healthy hosts in 3 runs" in result.stdout

    single = run("ft-federation", "--duration=30s", faults=faults + "20s,recover,1,\n", out="one")
    assert single.summary["metrics"]["self_halts"] == {
        "count": 3,
        "time_lost_ns": pytest.approx((lost - 10) * 1e9),
    }


def test_intervals_can_be_true_and_no_mistake_gives_a_bound(run):
    flags = ["--hosts=3", "--wanLoss=5%", "--crashes=0", "--noConsensus"]
    few, none = points(run("ft-compare", *flags, "--detectors=timeout@Timeout=3.5s/20s"))
    assert int(few["mistakes"]) > 0
    for column in ("mistakes_per_pair_hour", "mistake_recurrence_s"):
        assert 0 < float(few[f"{column}_low"]) < float(few[column]) < float(few[f"{column}_high"])
        assert few[f"{column}_ci95"] == ""
    assert float(few["query_accuracy_high"]) <= 1
    assert float(few["mistake_duration_s_low"] or 0) >= 0

    pair_hours = 3 * 18 * 17 / 60
    assert float(none["mistakes_per_pair_hour_high"]) == pytest.approx(2.996 / pair_hours, rel=1e-3)
    assert float(none["mistake_recurrence_s_low"]) == pytest.approx(
        3600 * pair_hours / 2.996, rel=1e-3
    )
    assert none["mistakes_per_pair_hour_ci95"] == none["mistake_recurrence_s_high"] == ""


@pytest.mark.parametrize(
    ("flags", "hosts", "place", "period"),
    [
        ("--channel=csma", [1], "local", 0.1),
        ("--channel=tdma --ns3::ft::TdmaDevice::StaticSlots=true", [1], "local", 0.1),
        ("--partitionable", [0, 1], "remote", 0.5),
        ("--detector=timeout --topology=ring:6", [0], "local", 1),
    ],
)
def test_seeds_vary_every_periodic_phase(run, flags, hosts, place, period):
    faults = HEADER + "".join(f"10,crash,{host},\n" for host in hosts)
    common = ["--topology=line:2", "--hosts=2", "--duration=15s", *flags.split()]
    times = [
        run("ft-federation", *common, f"--RngRun={seed}", faults=faults).summary["metrics"][place]
        for seed in range(1, 25)
    ]
    spread = statistics.stdev(time["detection_time"]["mean_ns"] / 1e9 for time in times)
    # That of a phase which is uniform over the period.
    assert spread == pytest.approx(period / 12**0.5, rel=0.35)
