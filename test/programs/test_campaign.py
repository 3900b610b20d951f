"""Campaigns: their tables, their failures, and resuming."""

import os
import shutil
import signal
import subprocess
import sys
import time

import networkx as nx
import pandas as pd
import pytest
from conftest import ROOT
from processes import children, live_processes
from python_package import ENVIRONMENT, ft
from scipy import stats

DETECTION = "remote.detection_time.mean_ns"
SMALL = ["federation", "--topology=ring:3", "--hosts=2", "--quiet"]


def small(**options):
    return ft.Federation("ring:3", hosts=2, duration=4, faults=[(1, "crash", 1)]).replace(**options)


def sweep(*arguments, **options):
    return ft.sweep(*arguments, progress=False, **options)


@pytest.fixture
def start():
    """start(out, *flags) gives the command's process, which does not outlive the test."""
    started = []

    def start_command(out, *flags):
        command = [sys.executable, "-m", "fault_tolerance.campaign", *flags, f"--out={out}"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        started.append(subprocess.Popen(command, env=ENVIRONMENT, text=True, **pipes))
        return started[-1]

    yield start_command
    for process in started:
        process.kill()


def finish(process):
    output = process.communicate(timeout=600)[0]
    return process.returncode, output


def finished(out):
    return {path: path.stat().st_mtime_ns for path in out.glob("runs/*/*/summary.json")}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def test_the_table_has_students_intervals_of_the_single_runs(tmp_path):
    vary = {"heartbeat": ["50ms", "200ms"], "wan_loss": [0, 0.1]}
    campaign = sweep(small(), vary, seeds=[3, 4, 9], out=tmp_path, confidence=0.9)
    assert len(campaign.runs) == 12 and campaign.failures.empty
    point = small(heartbeat="200ms", wan_loss=0.1)
    samples = [point.run(rng_run=seed).metrics[DETECTION] for seed in (3, 4, 9)]
    row = campaign.table.set_index([*vary, "metric"]).loc["200ms", 0.1, DETECTION]
    interval = stats.t.interval(0.9, 2, loc=sum(samples) / 3, scale=stats.sem(samples))
    assert row.n == 3 and row.low < row.high
    assert (row.low, row.high) == pytest.approx(interval)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "table.csv"), campaign.table)
    assert list(pd.read_csv(tmp_path / "runs.csv")[DETECTION]) == list(campaign.runs[DETECTION])


def test_one_metric_as_rows_and_as_a_figure(tmp_path):
    vary = {"heartbeat": ["50ms", "200ms"], "wan_loss": [0.1, 0]}
    campaign = sweep(small(), vary, seeds=2, out=tmp_path)
    rows = campaign.of(DETECTION)
    assert list(rows.heartbeat) == ["50ms", "50ms", "200ms", "200ms"]
    axes = campaign.plot(DETECTION, x="wan_loss").axes[0]
    assert axes.get_legend_handles_labels()[1] == ["heartbeat 50ms", "heartbeat 200ms"]
    line = axes.containers[1][0]
    assert list(line.get_xdata()) == [0, 0.1]
    assert list(line.get_ydata()) == pytest.approx([rows["mean"][3] / 1e6, rows["mean"][2] / 1e6])
    assert list(campaign.plot(DETECTION).axes[0].containers[0][0].get_xdata()) == [50, 200]
    with pytest.raises(ft.InputError, match=DETECTION):
        campaign.of(DETECTION[:-3])


def test_points_labels_and_own_metrics(tmp_path):
    graphs = {"=path": nx.path_graph(9), "star": nx.star_graph(8), "again": nx.star_graph(8)}
    campaign = sweep(
        ft.Election(),
        {"topology": graphs},
        seeds=2,
        out=tmp_path,
        measure=lambda result: {"depth": result.tree.hops.max()},
    )
    depths = campaign.table.query("metric == 'depth'").set_index("topology")["mean"]
    assert depths.to_dict() == {"=path": 8, "star": 2, "again": 2}
    assert "\n'=path," in (tmp_path / "table.csv").read_text()

    points = [{"algorithm": "rotating"}, {"algorithm": "quorum", "instances": 2}]
    campaign = sweep(ft.Consensus("line:2", hosts=2, duration=3), points, seeds=1, out=tmp_path)
    assert list(campaign.runs["consensus.instances_decided"]) == [1, 2]
    assert campaign.table.low.isna().all()


def test_a_generator_of_rows_serves_every_point(tmp_path):
    vary = {"faults": [((1, "crash", host) for host in [1])], "hosts": [2, 3]}
    campaign = sweep(small(), vary, seeds=1, out=tmp_path)
    assert list(campaign.runs["local.detection_time.count"]) == [1, 2]


def test_only_runs_with_the_same_settings_and_files_are_reused(tmp_path):
    faults, out = tmp_path / "faults.csv", tmp_path / "out"
    faults.write_text("time,action,target\n1,crash,1\n")
    first = sweep(small(faults=faults), {"wanLoss": [0]}, seeds=2, out=out)
    wider = sweep(small(faults=faults), {"wan_loss": [0, 0.1]}, seeds=3, out=out)
    assert (first.reused, wider.reused) == (0, 2)
    assert sweep(small(faults=faults, wanLoss=0, hosts=3), seeds=2, out=out).reused == 0

    stamp = faults.stat()
    faults.write_text("time,action,target\n2,crash,1\n")
    os.utime(faults, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    changed = sweep(small(faults=faults), {"wanLoss": [0]}, seeds=2, out=out)
    assert changed.reused == 0 and len(changed.runs) == 2
    assert list(ft.Result(changed.runs.folder[0]).crashes.time_ns) == [2e9]


def test_a_file_that_changes_during_the_campaign_does_not_reach_it(tmp_path):
    faults = tmp_path / "faults.csv"
    faults.write_text("time,action,target\n1,crash,1\n")

    def meddle(result):
        faults.write_text("time,action,target\n")
        return {"crashes": len(result.crashes)}

    campaign = sweep(small(faults=faults), seeds=3, jobs=1, measure=meddle, out=tmp_path / "out")
    assert list(campaign.runs.crashes) == [1, 1, 1]


def test_a_moved_campaign_resumes_and_a_damaged_run_is_repeated(tmp_path):
    first = sweep(small(), seeds=3, out=tmp_path / "a")
    (tmp_path / "a").rename(tmp_path / "b")
    damaged = next(iter(finished(tmp_path / "b")))
    damaged.write_text("{")
    second = sweep(small(), seeds=3, out=tmp_path / "b")
    assert second.reused == 2 and damaged.read_text() == "{"
    assert sweep(small(), seeds=3, out=tmp_path / "b").reused == 3
    pd.testing.assert_frame_equal(first.table, second.table)


@pytest.mark.parametrize("name", ["runs.csv", "table.csv", ".tables"])
def test_a_users_table_stops_the_campaign_before_it_starts(name, tmp_path):
    for mine in name, ".lock", ".runs.csv":
        (tmp_path / mine).write_text("mine")
    with pytest.raises(ft.InputError, match=f"{name}: fault-tolerance did not write"):
        sweep(small(duration="100d"), out=tmp_path)
    assert (tmp_path / name).read_text() == "mine"
    (tmp_path / name).unlink()
    sweep(small(), seeds=1, out=tmp_path)
    assert (tmp_path / ".lock").read_text() == (tmp_path / ".runs.csv").read_text() == "mine"


def test_a_table_that_is_edited_meanwhile_stays_and_so_do_the_runs(tmp_path):
    sweep(small(), seeds=1, out=tmp_path)
    edited = (tmp_path / "table.csv").read_bytes().replace(b"0", b"1")

    def edit(result):
        (tmp_path / "table.csv").write_bytes(edited)
        return {}

    with pytest.raises(ft.InputError, match=r"table\.csv: this file was changed"):
        sweep(small(), seeds=2, out=tmp_path, measure=edit)
    assert (tmp_path / "table.csv").read_bytes() == edited
    (tmp_path / "table.csv").unlink()
    assert sweep(small(), seeds=2, out=tmp_path).reused == 2


def test_an_edited_copy_of_an_input_stays(tmp_path):
    small().run(out=tmp_path)
    [copy] = tmp_path.glob("inputs/*/faults.csv")
    copy.write_text("mine")
    with pytest.raises(ft.InputError, match=r"faults\.csv: this copy of an input was changed"):
        small().run(out=tmp_path)
    assert copy.read_text() == "mine"


def test_a_campaign_of_release_0_2_0_opens_and_goes_on(tmp_path):
    out = shutil.copytree(ROOT / "test/released-results/0.2.0/campaign", tmp_path / "out")
    [old] = finished(out)
    assert sweep(small(), seeds=1, out=out).runs.verdict.tolist() == ["held"]
    assert ft.Result(old.parent).verdict == "held" and len(ft.Result(old.parent).events) > 0


def test_a_property_that_was_not_promised_is_a_failure_too(start, tmp_path):
    rival = small(detector="timeout", heartbeat="100ms", wan_loss=0.3)
    campaign = sweep(rival, {"timeout": ["150ms", "2s"]}, seeds=1, out=tmp_path)
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert set(ft.Result(runs.folder[0]).properties.index) < set(runs.columns)
    assert list(runs.strong_accuracy) == ["failed", "held"]
    [problem] = campaign.failures.problem
    assert problem.startswith("strong_accuracy (not promised): ")
    assert list(campaign.of(DETECTION).failed) == [1, 0]
    flags = ["--detector=timeout", "--timeout=500ms", "--duration=5", "--seeds=1"]
    status, output = finish(start(tmp_path, *SMALL, *flags))
    assert status == 0 and "failed, not promised: seed 1: strong_accuracy" in output


def test_intervals_stay_within_what_is_possible(tmp_path):
    def measure(result):
        first = result.summary["run"] == 1
        return {"wait_ns": 1e9 * first, "share": 0.1 + 0.9 * first, "gain": first - 0.5}

    def constants(result):
        return measure(result) | {"mistakes": 0, "decided": True}

    table = sweep(small(), seeds=3, out=tmp_path, measure=constants).table.set_index("metric")
    bounds = {name: (row.low, row.high) for name, row in table.iterrows()}
    assert bounds["wait_ns"][0] == 0 and bounds["share"] == (0, 1) and bounds["gain"][0] < -0.5
    assert bounds["mistakes"] == pytest.approx((0, stats.chi2.ppf(0.95, 2) / 2 / 3))
    assert bounds["decided"] == pytest.approx((stats.beta.ppf(0.05, 3, 1), 1))
    assert not (table.drop("gain").low < 0).any()


def test_the_time_between_mistakes_counts_the_runs_without_any(tmp_path):
    rival = small(detector="timeout", heartbeat="100ms", timeout="250ms", faults=None)
    campaign = sweep(rival, {"wan_loss": [0, 0.03]}, seeds=8, out=tmp_path)
    name = "remote.mistake_recurrence"
    totals = campaign.runs.groupby("wan_loss")[[f"{name}.time_at_risk_ns", f"{name}.count"]].sum()
    (quiet_time, _), (time_at_risk, mistakes) = totals.to_numpy()
    assert (campaign.runs[f"{name}.count"][8:] == 0).any() and mistakes > 0
    quiet, lossy = campaign.of(f"{name}.mean_ns").to_dict("records")
    assert 0 < lossy["low"] < lossy["mean"] == pytest.approx(time_at_risk / mistakes)
    assert (quiet["low"], quiet["high"]) == (pytest.approx(quiet_time / 2.9957, 1e-4), float("inf"))
    campaign.plot(f"{name}.mean_ns")


def test_a_table_that_cannot_be_printed_is_an_error(tmp_path):
    command = [sys.executable, "-m", "fault_tolerance.campaign", *SMALL, "--duration=1"]
    with open("/dev/full", "w") as full:
        done = subprocess.run([*command, f"--out={tmp_path}"], env=ENVIRONMENT, stdout=full)
    assert done.returncode == 1 and (tmp_path / "table.csv").exists()


def test_failures_are_reported_and_stop_nothing(tmp_path):
    points = [
        {"faults": tmp_path / "missing.csv"},
        {"faults": [(1, "crash", 99)]},
        {"hosts": object()},
        {"timeout": "50ms"},
        {"hosts": 2},
    ]
    campaign = sweep(small(), points, seeds=1, out=tmp_path)
    assert list(campaign.runs.verdict) == ["error", "error", "error", "failed", "held"]
    causes = ["missing.csv", "faults, row 0: unknown host 99", "hosts: ", "accuracy"]
    for cause, problem in zip(causes, campaign.failures.problem, strict=True):
        assert cause in problem
    assert list(campaign.table.query("metric == 'traffic.wan.bytes'").n) == [0, 0, 0, 1, 1]


def test_a_string_in_a_protocol_counts_with_the_file_that_it_names(tmp_path, monkeypatch):
    from fault_tolerance.campaign import fingerprint

    monkeypatch.chdir(tmp_path)
    words = [f"word{n}" for n in range(100)]
    files = ["bare", "folder/nested", str(tmp_path / "absolute")]
    (tmp_path / "folder").mkdir()
    digests = {fingerprint.describe_code(words, files)}
    for name in files:
        (tmp_path / name).write_text("data")
        digests.add(fingerprint.describe_code(words, files))
    assert len(digests) == 4
    looked_at = []
    monkeypatch.setattr(fingerprint, "describe_file", lambda path: looked_at.append(path) or "")
    fingerprint.describe_code(words, files)
    assert looked_at == files


def test_a_run_past_the_time_limit_is_an_error(tmp_path):
    campaign = sweep(small(duration="100d"), seeds=1, time_limit=0.2, out=tmp_path)
    assert list(campaign.failures.problem) == ["past the time limit of 0.2 s"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"vary": {"host": [1]}}, "nearest are hosts"),
        ({"vary": {"hosts": 4}}, "list of values"),
        ({"vary": {"hosts": [4, 4]}}, "none twice"),
        ({"vary": {"wanLoss": [0], "wan_loss": [1]}}, "same option"),
        ({"vary": {"rng_run": [1]}}, "from its seeds"),
        ({"vary": {"hosts": range(1000), "load": range(1000)}}, "past the limit"),
        ({"seeds": 10**12}, "past the limit"),
        ({"seeds": 0}, "at least one"),
        ({"jobs": 0}, "jobs"),
        ({"confidence": 95}, "confidence"),
    ],
)
def test_a_bad_campaign_is_refused_before_it_starts(arguments, message, tmp_path):
    with pytest.raises(ft.InputError, match=message):
        sweep(small(), out=tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kill, status", [(signal.SIGKILL, -9), (signal.SIGTERM, 130)])
def test_the_command_resumes_after_a_kill(kill, status, start, tmp_path):
    # The second point never ends, so the kill always comes in the middle.
    flags = [*SMALL, "--mttf=20", "--mttr=1", "--seeds=3", "--vary", "duration", "5s"]
    process = start(tmp_path, *flags, "100d", "--jobs=2")
    wait_for(lambda: len(finished(tmp_path)) == 2 and len(children(process.pid)) == 2)
    workers = children(process.pid)
    with pytest.raises(ft.InputError, match="another campaign"):
        sweep(small(), out=tmp_path)
    process.send_signal(kill)
    assert finish(process)[0] == status
    wait_for(lambda: not set(workers) & set(live_processes()))
    before = finished(tmp_path)

    assert "2 reused" in finish(start(tmp_path, *flags))[1]
    assert before.items() < finished(tmp_path).items()
    finish(start(tmp_path / "whole", *flags))
    assert (tmp_path / "table.csv").read_text() == (tmp_path / "whole/table.csv").read_text()


def test_the_command_outlives_a_killed_worker(start, tmp_path):
    process = start(tmp_path, *SMALL, "--seeds=1", "--jobs=1", "--vary", "duration", "100d", "2s")
    wait_for(lambda: list(tmp_path.glob("runs/*/1/.unfinished")))
    os.kill(*children(process.pid), signal.SIGKILL)
    status, output = finish(process)
    assert status == 1 and "duration=100d seed 1: the run's process ended (Killed)" in output
    assert list(pd.read_csv(tmp_path / "runs.csv").verdict) == ["error", "held"]


@pytest.mark.parametrize(
    "flags, status, words",
    [
        (["election", "--vary", "algorithm", "guards", "doubling"], 0, "to_tree.time (ms)"),
        (["consensus", "--hosts=1", "--duration=3", "--adaptive"], 0, "last_decision.mean (ms)"),
        ([*SMALL, "--duration=3", "--timeout=50ms"], 2, "failed: seed 1 and 1 more: "),
        ([*SMALL, "--vary", "hosts=4,8"], 1, "--vary hosts 4 8 16"),
    ],
)
def test_the_command_says_how_it_went(flags, status, words, start, tmp_path):
    found, output = finish(start(tmp_path, *flags, "--seeds=2"))
    assert found == status and words in output, output
