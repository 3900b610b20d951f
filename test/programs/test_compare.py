"""ft-compare, and the rivals in ft-federation, as users run them."""

import csv

import pytest

SMALL = ("--topology=ring:3", "--hosts=3", "--crashes=2", "--seeds=2")


def table(result):
    assert result.status == 0, result.stderr
    with (result.out / "compare.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_finds_each_rivals_quickest_setting_without_a_mistake(run):
    result = run("ft-compare", *SMALL, "--wanLoss=5%")
    rows = table(result)
    best = [row for row in rows if row["best"] == "true"]
    assert len(best) == 8
    assert len(result.summary["metrics"]["points"]) == len(rows)
    for row in best:
        assert (row["mistakes"], row["undetected"], row["query_accuracy"]) == ("0", "0", "1")
        assert 0 <= float(row["detection_s_low"]) < float(row["detection_s_high"])
        assert float(row["consensus_s"]) > 0
        assert (float(row["dedicated_bytes_per_second"]) > 0) == (row["detector"] == "hierarchical")
    timeouts = [row for row in rows if row["detector"] == "timeout"]
    times = [float(row["detection_s"]) for row in timeouts]
    mistakes = [int(row["mistakes"]) for row in timeouts]
    assert times == sorted(times)
    assert mistakes == sorted(mistakes, reverse=True)
    assert timeouts[mistakes.index(0)]["best"] == "true"
    assert float(timeouts[0]["query_accuracy"]) < 1
    rate = float(timeouts[0]["mistakes_per_pair_hour"])
    assert float(timeouts[0]["mistake_recurrence_s"]) == pytest.approx(3600 / rate)


@pytest.mark.parametrize("sender", [(), ("--broadcast",)])
def test_gives_rivals_equal_bytes(run, sender):
    detectors = "--detectors=hierarchical,chen,swim@SuspicionMultiplier=4"
    rows = table(run("ft-compare", *SMALL, detectors, "--equalBytes", "--noConsensus", *sender))
    budget = float(rows[0]["bytes_per_second"])
    for row in rows:
        assert float(row["bytes_per_second"]) == pytest.approx(budget, rel=0.1)


def test_a_detectors_figures_do_not_depend_on_its_company(run):
    flags = (*SMALL, "--wanLoss=10%", "--wanBursts=2%", "--wanTail=10ms", "--duration=20s")
    alone = table(run("ft-compare", *flags, "--detectors=chen@Margin=1s"))
    after = table(run("ft-compare", *flags, "--detectors=swim,timeout,chen@Margin=1s"))
    assert alone[0] == after[-1]


def test_says_when_the_run_is_too_short(run):
    result = run("ft-compare", *SMALL, "--detectors=timeout@Timeout=100s")
    assert "Raise --duration" in result.stdout
    assert table(result)[0]["consensus_undecided"] == "2"


def test_a_broken_promise_gives_status_2(run):
    result = run(
        "ft-compare", *SMALL, "--detectors=hierarchical", "--channelLoss=20%", "--noConsensus"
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
        ("--congestion=2", "--congestion"),
        ("--pcap", "ft-federation"),
    ],
)
def test_refuses_bad_input(run, flag, cause):
    result = run("ft-compare", *SMALL, flag)
    assert result.status == 1
    assert cause in result.stderr
