# SPDX-License-Identifier: GPL-2.0-only
"""The faults and SWIM's accusations on the report's timeline."""

import json
import random
import sys

import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "bindings"))
from fault_tolerance.report import draw_figures, write_report
from fault_tolerance.report.fault_spans import find_spans
from fault_tolerance.results import Result, ResultError

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

SMALL = ["--topology=ring:3", "--hosts=3", "--duration=10s"]


def with_injected(result, rows):
    """The run's folder, as if these faults had happened in it."""
    (result.out / "injected.csv").write_text(f"time,action,target,peer,value,for\n{rows}")
    summary = result.summary
    summary["files"].append("injected.csv")
    (result.out / "summary.json").write_text(json.dumps(summary))
    return Result(result.out)


def read_bars(axes):
    """The starts and ends of each row's bars, by its label."""
    return {
        bars.get_label(): [tuple(path.get_extents().intervalx) for path in bars.get_paths()]
        for bars in axes.collections
    }


@pytest.mark.parametrize(
    ("rows", "spans"),
    [
        ("1s,crash,0-4,,,\n3s,recover,2,,,\n", {("2", 1, 3), ("0-1 3-4", 1, 10)}),
        ("1s,crash,1,,,5s\n3s,recover,1,,,\n7s,recover,1,,,\n", {("1", 1, 3), ("1", 7, None)}),
        ("1s,device-crash,1,,,\n3s,recover,0-8,,,\n", {("1", 1, 3)}),
        ("1s,cut,0-1,2-8,,\n4s,mend,2-8,1,,\n", {("1", 1, 4), ("0", 1, 10)}),
        ("1s,cut-one-way,0,2,,\n2s,cut,3,4,,\n4s,mend,,,,\n", {("0", 1, 4), ("3", 2, 4)}),
        ("1s,link-down,0,1,,\n2s,link-up,1,0,,\n", {("0", 1, 2)}),
        ("1s,loss,0,1,0.5,\n2s,loss,1,0,0,\n", {("0", 1, 10), ("1", 2, None)}),
        ("1s,slow,0,,0.1s,\n2s,slow,0,,0.2s,\n3s,slow,0,,0s,\n", {("0", 1, 2), ("0", 2, 3)}),
        ("1s,drop,0,1,0.1,\n2s,drop,0,1,0.9,1s\n", {("0", 1, 10), ("0", 2, 3)}),
        ("1s,pause,0,,2s,\n9s,disk-stall,1,,5s,\n", {("0", 1, 3), ("1", 9, 10)}),
        ("1s,clock-jump,0,,'-0.05s,\n2s,disk-wipe,1,,,\n", {("0", 1, None), ("1", 2, None)}),
    ],
)
def test_a_fault_lasts_until_what_ends_it(run, rows, spans):
    found = find_spans(with_injected(run("ft-federation", *SMALL), rows))
    assert {(str(s.target), s.start / 1e9, s.end and s.end / 1e9) for s in found} == spans


@pytest.mark.parametrize(
    ("command", "figure", "who"),
    [
        (["ft-federation", *SMALL], "timeline", "host"),
        (["ft-consensus", *SMALL], "timeline", "host"),
        (["ft-run", "--protocol=ping-pong", "--hosts=1", "--duration=10s"], "events", "host"),
        (["ft-election", "--topology=ring:4", "--duration=10s"], "timeline", "node"),
    ],
)
def test_each_program_shows_its_faults(run, command, figure, who):
    faults = (
        "time,action,target,peer,value\n1s,link-down,0,1\n2s,link-up,0,1\n3s,pause,2,,0.5s\n"
        "4s,loss,1,2,0.25\n5s,crash,1\n"
    )
    panel = draw_figures(run(*command, faults=faults).out)[figure].axes[-1]
    assert read_bars(panel) == {
        "link-down 0 ↔ 1": [(1, 2)],
        f"pause {who} 2": [(3, 3.5)],
        "loss 1 → 2": [(4, 10)],
        f"crash {who} 1": [(5, 10)],
    }
    assert [label.get_text() for label in panel.get_yticklabels()] == [*read_bars(panel)]
    assert {text.get_text() for text in panel.texts} == {"500 ms", "25%"}


def test_hundreds_of_faults_fit_a_page_and_none_is_left_out(run):
    draw = random.Random(1)
    rows = "".join(
        f"{n / 60:.3f}s,{action},{n % 97},{draw.randrange(97)},0.5,0.2s\n"
        for n, action in enumerate(draw.choices(["duplicate", "drop"], k=500))
    )
    rows += "9s,partition,2,,,\n"
    figure = draw_figures(with_injected(run("ft-federation", *SMALL), rows))["timeline"]
    bars = read_bars(figure.axes[-1])
    assert sum(map(len, bars.values())) == 501 and bars["partition domain 2"] == [(9, 10)]
    assert len(bars) == 3 and figure.get_figheight() < 3


@pytest.mark.parametrize(
    "row", ["soon,crash,1,,,", "1s,crash,one,,,", "1s,pause,1,,long,", "1s,drop,1,2,x,1s"]
)
def test_a_damaged_table_is_named(run, row):
    with pytest.raises(ResultError, match=r"injected\.csv: damaged"):
        draw_figures(with_injected(run("ft-federation", *SMALL), f"{row}\n"))


def test_swim_shows_who_accused_whom_and_the_refutation(run):
    faults = "time,action,target,value\n2s,pause,4,3s\n15s,crash,1\n"
    flags = ["--topology=line:2", "--hosts=3", "--detector=swim", "--duration=30s"]
    result = run("ft-federation", *flags, faults=faults)
    accusations = [row for row in result.events if row["event"] == "accuse"]
    refutation = next(row for row in result.events if row["event"] == "refute")
    first = accusations[0]
    assert (first["subject"], refutation["node"]) == ("4", "4")

    axes = draw_figures(result.out)["timeline"].axes[0]
    hosts = [label.get_text() for label in axes.get_yticklabels()]
    marks = {line.get_label(): line.get_xydata() for line in axes.lines}
    assert {hosts[int(y)] for _, y in marks["accused"]} == {row["subject"] for row in accusations}
    time, row = marks["refuted"][0]
    assert (time, hosts[int(row)]) == (
        pytest.approx(int(refutation["time_ns"]) / 1e9, abs=0.1),
        "4",
    )
    assert any(text.get_text().startswith(f"by {first['node']}") for text in axes.texts)

    page = "".join(write_report(result.out).read_text().split())
    delay = (int(refutation["time_ns"]) - int(first["time_ns"])) / 1e9
    assert f"<td>{first['node']}</td><td>4</td><td>{delay:.4g}s</td><td>\N{EN DASH}</td>" in page
    assert "<td>1</td><td>\N{EN DASH}</td><td>" in page.partition("Accusations")[2]
