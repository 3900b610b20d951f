# SPDX-License-Identifier: GPL-2.0-only
"""The report's page and figures."""

import base64
import fcntl
import json
import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import networkx as nx
import numpy as np
import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "bindings"))
from fault_tolerance.report import draw_figures, layout, page, write_report
from fault_tolerance.results import Result, ResultError

RELEASED = ROOT / "test" / "released-results"
EXAMPLE = f"--faults={ROOT / 'examples' / 'faults.csv'}"

# A warning of matplotlib's is a flaw in a figure, such as a missing glyph or a collapsed layout.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def list(self, wanted, attribute):
        return [attributes[attribute] for tag, attributes in self.tags if tag == wanted]


def copy_released(name, tmp_path):
    return shutil.copytree(RELEASED / name, tmp_path / name)


def change_summary(folder, **fields):
    path = folder / "summary.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def find(axes, label):
    handles, labels = axes.get_legend_handles_labels()
    return next(h for h, text in zip(handles, labels, strict=True) if text.startswith(label))


def read_files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "figures", "words"),
    [
        ("consensus", ["timeline", "detection", "consensus"], "holds no messages"),
        ("election", ["tree", "convergence"], "74.17 ms"),
        ("compare", ["tradeoff"], "Timeout=5s"),
        ("table1", ["table1"], "20.0031"),
        ("0.2.0/consensus", ["topology", "timeline", "detection", "consensus"], "line:2"),
        ("0.2.0/election", ["topology", "tree", "convergence"], "ring:4"),
    ],
)
def test_a_released_folder_gives_a_self_contained_page(tmp_path, name, figures, words):
    path = write_report(copy_released(name, tmp_path))
    shown = Page(path)
    assert words in shown.text and "INCOMPLETE" not in shown.text
    assert shown.list("section", "id")[0] == "verdicts"
    assert not {"script", "link", "iframe"} & {tag for tag, _ in shown.tags}
    for figure, source in zip(figures, shown.list("img", "src"), strict=True):
        png = base64.b64decode(source.removeprefix("data:image/png;base64,"))
        assert png == (path.parent / f"{figure}.png").read_bytes()
        pdf = (path.parent / f"{figure}.pdf").read_bytes()
        assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf


def test_the_figures_show_what_happened(run):
    result = Result(run("ft-federation", EXAMPLE, "--duration=32", "--channel=bus").out)
    figures = draw_figures(result)
    rows, totals = figures["timeline"].axes[:2]
    hosts = [int(label.get_text()) for label in rows.get_yticklabels()]
    outages = {hosts[int(a[1])]: (a[0], b[0]) for a, b in find(rows, "down").get_segments()}
    assert (outages[17], outages[0]) == ((2.5, 15), (10, 32))
    suspicions = (result.events["event"] == "suspect").sum()
    assert find(totals, "suspicions").get_data().values.sum() == suspicions
    times, shares = find(figures["detection"].axes[0], "other domains").get_data()
    assert times[50] * 1e6 == pytest.approx(result.metrics["remote.detection_time.p50_ns"])
    assert shares[50] == 0.5


def test_each_delivered_message_is_an_arrow(run):
    faults = "time,action,target\n0.99s,crash,0\n"
    flags = ["--topology=ring:3", "--hosts=2", "--duration=2"]
    result = Result(run("ft-consensus", *flags, faults=faults).out)
    axes = draw_figures(result)["consensus"].axes[0]
    quivers = [item for item in axes.collections if hasattr(item, "V")]
    drawn = sorted((y, y + v) for item in quivers for y, v in zip(item.Y, item.V, strict=True))
    delivered = result.messages.dropna(subset="received_ns")
    assert drawn == sorted(zip(delivered["sender"], delivered["receiver"], strict=True))


def test_a_failure_and_an_interruption_come_first(run):
    done = run("ft-federation", "--topology=line:1", "--hosts=3", "--timeout=90ms", "--duration=1")
    assert done.status == 2
    change_summary(done.out, complete=False)
    head = Page(write_report(done.out)).text.partition("Topology")[0]
    assert "INCOMPLETE" in head and "A promised property failed" in head
    assert done.summary["properties"]["strong_accuracy"]["witness"] in head


def test_users_text_stays_text(run, tmp_path):
    labels = ["<script>x</script>", r"$\nothing{$", "東京", "a&amp;b"]
    graph = nx.cycle_graph(len(labels))
    nx.set_node_attributes(graph, dict(enumerate(labels)), "label")
    nx.write_graphml(graph, tmp_path / "<i>.graphml")
    done = run("ft-federation", "--topology=<i>.graphml", "--duration=1", out="<u>{{ 1 }}")
    shown = Page(write_report(done.out))
    assert all(text in shown.text for text in [*labels, "<i>.graphml", "<u>{{ 1 }}"])
    assert not {"script", "i", "u"} & {tag for tag, _ in shown.tags}
    names = [text.get_text() for text in draw_figures(done.out)["topology"].axes[0].texts]
    assert names == [f"0 {labels[0]}", f"1 {labels[1]}", "2", f"3 {labels[3]}"]


def test_a_new_run_takes_the_report_away_but_no_other_file(run):
    report = write_report(run("ft-federation", "--duration=1").out).parent
    run("ft-election")
    assert not report.exists()
    write_report(report.parent)
    (report / "mine.png").write_text("mine")
    run("ft-federation", "--duration=1")
    assert [path.name for path in report.iterdir()] == ["mine.png"]


def test_a_report_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    folder = copy_released("table1", tmp_path)
    report = write_report(folder).parent
    before = read_files(folder)
    write_report(folder)
    assert read_files(folder) == before

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(page, "render", interrupt)
        write_report(folder)
    assert read_files(folder) == before

    change_summary(folder, files=[])
    write_report(folder)
    assert {path.name for path in report.iterdir()} == {"index.html", ".drawn"}


def test_a_users_page_and_a_busy_folder_are_left_alone(tmp_path):
    folder = copy_released("table1", tmp_path)
    (folder / "report").mkdir()
    (folder / "report" / "index.html").write_text("mine")
    before = read_files(folder)
    with pytest.raises(ResultError, match=r"index.html: .* did not write this file"):
        write_report(folder)
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    with pytest.raises(ResultError, match="is writing there"):
        write_report(folder)
    os.close(lock)
    assert read_files(folder) == before


def test_an_edited_figure_outlives_reports_and_runs(run):
    report = write_report(run("ft-election", "--topology=ring:3").out).parent
    edited = (report / "tree.pdf").read_bytes() + b"% with my notes"
    (report / "tree.pdf").write_bytes(edited)
    (report.parent / ".unfinished").write_text("mine")
    before = read_files(report.parent)
    with pytest.raises(ResultError, match=r"tree.pdf: .* was changed"):
        write_report(report.parent)
    assert read_files(report.parent) == before
    (report.parent / ".unfinished").unlink()
    run("ft-election")
    assert os.listdir(report) == ["tree.pdf"] and (report / "tree.pdf").read_bytes() == edited


def test_a_report_of_release_0_2_0_is_replaced(tmp_path):
    folder = copy_released("0.2.0/table1", tmp_path)
    change_summary(folder, files=[])
    assert set(os.listdir(write_report(folder).parent)) == {"index.html", ".drawn"}


def test_a_failed_property_is_never_under_a_green_banner(tmp_path):
    folder = copy_released("table1", tmp_path)
    broken = {"verdict": "failed", "promised": False, "witness": "two values"}
    change_summary(folder, properties={"uniform_agreement": broken})
    page = write_report(folder).read_text()
    assert "banner held" not in page and "Every promised property held" not in page
    assert 'banner failed">Failed, though not promised: uniform agreement.' in page


def test_the_command_names_each_bad_folder_and_goes_on(tmp_path):
    change_summary(copy_released("election", tmp_path), topology={})
    copy_released("table1", tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "fault_tolerance.report", "absent", "election", "table1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT / "bindings")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "absent: no such folder" in done.stderr and "election: damaged" in done.stderr
    assert done.stdout.strip().endswith("table1/report/index.html")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("ft-election --topology=random:6000 --daemon=synchronous", "counts its vertices"),
        ("ft-federation --topology=line:4 --hosts=30 --mttf=1s --mttr=1s --duration=2", "2 hosts"),
        ("ft-consensus --topology=ring:4 --hosts=4 --duration=2", "10 of the 16 hosts"),
    ],
)
def test_a_large_run_is_aggregated_and_says_so(run, command, words):
    text = Page(write_report(run(*command.split()).out)).text
    assert "Aggregated" in text and words in text


@pytest.mark.parametrize(
    ("command", "faults"),
    [
        ("ft-federation --topology=line:1 --hosts=1 --duration=1ms", None),
        ("ft-consensus --topology=line:1 --hosts=1 --duration=2", None),
        ("ft-consensus --topology=line:2 --hosts=1 --duration=0.5", None),
        ("ft-election --topology=line:1", None),
        ("ft-election --topology=line:2", "1s,crash,0\n1s,crash,1"),
        ("ft-election --topology=grid:4x4 --start=corrupt --duration=30ms", None),
        ("ft-election --topology=ring:9", "\n".join(f"{i + 1}s,crash,{8 - i}" for i in range(8))),
    ],
)
def test_a_degenerate_run_still_gives_a_page(run, command, faults):
    done = run(*command.split(), faults=faults and f"time,action,target\n{faults}\n")
    assert Page(write_report(done.out)).list("img", "alt")[0] == "Topology"


def test_a_large_tree_is_drawn_by_its_subtrees(run):
    done = run("ft-election", "--topology=star:2000", "--daemon=synchronous")
    sizes = draw_figures(done.out)["tree"].axes[0].images[0].get_array()
    # The leader is a leaf; below it is the hub, and below that all other leaves.
    assert [(row.min(), row.max()) for row in sizes] == [(2000, 2000), (1999, 1999), (1, 1)]
    assert sizes[2].count() >= 998


@pytest.mark.parametrize("side", [6, 30])
def test_a_grid_without_coordinates_looks_like_one(side):
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    points = layout.place_by_hops(side * side, np.array(grid.edges))
    truth = np.array([divmod(vertex, side) for vertex in grid])
    apart = [np.linalg.norm(p[:, None] - p, axis=2).ravel() for p in (points, truth)]
    assert np.corrcoef(apart)[0, 1] > 0.97


def test_missing_coordinates_go_between_the_known_ones():
    known = np.array([[0, 0], [np.nan] * 2, [10, 4], [np.nan] * 2], dtype=float)
    points = layout.place_among(known, np.array([[0, 1], [1, 2]]))
    assert (points[[0, 2]] == known[[0, 2]]).all()
    assert points[1] == pytest.approx([5, 2], abs=0.2)
    assert points[3, 1] < 0


@pytest.mark.parametrize("name", ["Kdl", "Ntt", "Ai3"])
def test_a_real_topology_is_drawn_whole(run, data, name):
    topology = f"--topology={data}/topology-zoo/{name}.graphml"
    result = Result(run("ft-election", topology, "--daemon=synchronous").out)
    links = draw_figures(result)["topology"].axes[0].collections[0].get_segments()
    assert len(links) == result.summary["topology"]["links"] and np.isfinite(links).all()


def test_draws_a_fresh_comparison_with_its_self_halts(run):
    flags = ["--topology=ring:3", "--hosts=3", "--duration=10s", "--crashes=2", "--wanLoss=5%"]
    faults = "time,action,target,value\n1,pause,2,20ms\n"
    result = run(
        "ft-compare", *flags, "--detectors=hierarchical@MaxStall=5ms,timeout", faults=faults
    )
    text = Page(write_report(result.out)).text
    assert "ring:3" in text
    assert "hierarchical halted 3 healthy hosts in 3 runs" in text
    assert "Every setting that tuning tried" in text and "dedicated channel, at rest" in text
    assert "A row rests on only" in text
