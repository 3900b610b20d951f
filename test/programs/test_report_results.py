# SPDX-License-Identifier: GPL-2.0-only
"""What the programs record for pictures, as Result reads it."""

import csv
import json
import os
import shutil
import subprocess
import sys

import networkx as nx
import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "bindings"))
from fault_tolerance.results import Result, ResultError

RELEASED = ROOT / "test" / "released-results"
FIRST_HOST_CRASHES = "time,action,target\n0.99s,crash,0\n"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "consensus", tmp_path / "copy")


def test_a_released_folder_opens_whole():
    result = Result(RELEASED / "consensus")
    assert (result.verdict, result.complete) == ("held", True)
    assert result.metrics["remote.detection_time.count"] == 2
    assert "local.mistake_duration.mean_ns" not in result.metrics
    assert result.properties.loc["termination", "verdict"] == "held"
    assert result.crashes[["host", "time_ns"]].to_numpy().tolist() == [[0, 990_000_000]]
    text = (RELEASED / "consensus" / "events.csv").read_text()
    assert result.events.to_csv(index=False) == text
    assert sum(map(len, result.iter_events(rows=3))) == len(result.events)
    with pytest.raises(ResultError, match=r"wrote no vertices\.csv"):
        _ = result.vertices


def test_the_summary_needs_no_pandas():
    script = (
        "import sys; from fault_tolerance.results import Result; "
        "assert Result(sys.argv[1]).metrics and 'pandas' not in sys.modules"
    )
    command = [sys.executable, "-c", script, RELEASED / "election"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT / "bindings")}, check=True)


@pytest.mark.parametrize(
    ("summary", "cause"),
    [
        ('{"format": 1, "verd', "damaged"),
        ("[]", "has no format"),
        ('{"format": 1}', "'verdict' is missing"),
        ('{"format": 3}', "needs a newer"),
    ],
)
def test_a_bad_summary_is_refused(folder, summary, cause):
    (folder / "summary.json").write_text(summary)
    with pytest.raises(ResultError, match=rf"summary\.json: .*{cause}"):
        Result(folder)


def test_a_folder_without_a_run_is_refused(tmp_path):
    with pytest.raises(ResultError, match="no such folder"):
        Result(tmp_path / "absent")
    with pytest.raises(ResultError, match=r"no summary\.json"):
        Result(tmp_path)
    (tmp_path / ".unfinished").mkdir()
    with pytest.raises(ResultError, match="has not finished"):
        Result(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-3],
        lambda text: text + "soon,1,crash,,0\n",
        lambda text: text.replace("subject", "topic"),
        lambda text: text.replace("time_ns", "time"),
        lambda text: "",
    ],
)
def test_damaged_events_are_refused(folder, damage):
    events = folder / "events.csv"
    events.write_text(damage(events.read_text()))
    for read in (lambda result: result.events, lambda result: list(result.iter_events())):
        with pytest.raises(ResultError, match=r"events\.csv: damaged"):
            read(Result(folder))


def test_the_files_of_a_later_run_are_not_mixed_in(run):
    first = Result(run("ft-federation", "--duration=1").out)
    run("ft-federation", "--duration=2")
    with pytest.raises(ResultError, match="another run has replaced"):
        _ = first.events


@pytest.mark.parametrize(
    "command",
    [["ft-federation", "--duration=1"], ["ft-election"], ["ft-election", "--daemon=central"]],
)
def test_the_topology_is_written_and_labels_stay_text(run, tmp_path, command):
    labels = ["=1+1", "'tis", 'a,"b"\nc', "NA", "007", "-x;@y"]
    graph = nx.path_graph(len(labels))
    nx.set_node_attributes(graph, dict(enumerate(labels)), "label")
    graph.nodes[1].update(latitude=-33.86785, longitude=151.20732)
    graph.edges[2, 3]["delay"] = 7
    nx.write_graphml(graph, tmp_path / "net.graphml")
    result = Result(run(*command, "--topology=net.graphml").out)

    assert result.vertices["label"].tolist() == labels
    assert result.vertices.dropna().iloc[:, -2:].to_numpy().tolist() == [[-33.86785, 151.20732]]
    assert list(zip(result.links["a"], result.links["b"], strict=True)) == list(graph.edges)
    assert result.links["delay_ns"][2] == 7_000_000
    with (result.folder / "vertices.csv").open(newline="") as file:
        assert not any(row["label"][0] in "=+-@" for row in csv.DictReader(file))


def test_the_messages_are_those_that_the_summary_counts(run):
    flags = ["--topology=ring:3", "--hosts=2", "--duration=3"]
    result = Result(run("ft-consensus", *flags, faults=FIRST_HOST_CRASHES).out)
    messages = result.messages
    assert len(messages) == result.metrics["consensus.messages"]
    assert (messages["received_ns"].isna() == (messages["receiver"] == 0)).all()
    assert (messages["received_ns"] > messages["sent_ns"]).all()
    proposals = messages[messages["kind"] == "proposal"]
    assert set(zip(proposals["sender"], proposals["round"], strict=True)) == {(1, 1)}
    # All but the coordinator decide as the first decision reaches them.
    told = messages[messages["kind"] == "decision"].groupby("receiver")["received_ns"].min()
    decided = result.events.query("event == 'decide'").set_index("node")["time_ns"]
    assert told[[2, 3, 4, 5]].tolist() == decided[[2, 3, 4, 5]].tolist()


@pytest.mark.parametrize("instance", [0, 2, 3])
def test_only_the_chosen_instance_is_recorded(run, instance):
    # The restart costs a slot that is no instance.
    faults = "time,action,target\n0.2s,crash,3\n0.5s,recover,3\n"
    flags = ["--topology=line:2", "--hosts=2", "--duration=5", "--instances=3", "--interval=1s"]
    chosen = f"--ns3::ft::ConsensusApplication::RecordedInstance={instance}"
    result = Result(run("ft-consensus", *flags, chosen, faults=faults).out)
    assert result.summary["messages"] == {"instance": instance, "truncated": False}
    assert (result.messages["sent_ns"] // 10**9 == 1 + instance).all()
    assert (result.messages["kind"] == "decision").sum() == (4 * 3 if instance < 3 else 0)


def test_the_record_of_messages_is_bounded(run):
    flags = ["--topology=star:40", "--hosts=3", "--channel=bus", "--algorithm=quorum"]
    result = Result(run("ft-consensus", *flags, "--heartbeat=500ms", "--duration=3").out)
    assert result.summary["messages"]["truncated"]
    assert len(result.read_table("messages.csv")) == 50_000


def test_a_receipt_takes_the_send_that_can_have_caused_it(folder):
    summary = json.loads((folder / "summary.json").read_text())
    (folder / "summary.json").write_text(json.dumps(summary | {"files": ["messages.csv"]}))
    events = ["send", "send", "send", "receive", "send", "receive", "receive"]
    rows = "".join(f"{time},{event},0,1,decision,\n" for time, event in enumerate(events))
    (folder / "messages.csv").write_text("time_ns,event,sender,receiver,kind,round\n" + rows)
    assert Result(folder).messages["received_ns"].fillna(-1).tolist() == [-1, 3, 5, 6]


@pytest.mark.parametrize("how", ["--loss=0.1", "--daemon=central"])
def test_convergence_agrees_with_the_events(run, how):
    result = Result(run("ft-election", "--topology=grid:5x5", "--start=corrupt", how).out)
    graph = nx.from_pandas_edgelist(result.links, "a", "b")
    hops = nx.shortest_path_length(graph, 24)
    for row in result.convergence.itertuples():
        outputs = result.events[result.events["time_ns"] <= row.time_ns].groupby("node").last()
        led = outputs["subject"] == 24
        right = led & (outputs["value"].astype(int) == outputs.index.map(hops))
        assert (row.wrong_leaders, row.wrong_nodes) == (25 - led.sum(), 25 - right.sum())
    settled = result.summary["episodes"][0]["to_tree"]
    assert result.convergence.iloc[-1].tolist() == [
        settled.get("steps") or settled["time_ns"],
        0,
        0,
    ]
    for row in result.tree.dropna().itertuples():
        assert graph.has_edge(row.node, row.parent) and hops[row.parent] == hops[row.node] - 1
    assert len(result.tree.dropna()) == 24


def test_the_largest_ids_keep_every_digit(run, tmp_path):
    largest = 2**64 - 3
    (tmp_path / "net.edges").write_text(f"1 {largest - 1}\n{largest - 1} {largest}\n")
    result = Result(run("ft-election", "--topology=net.edges").out)
    assert result.events["subject"].iloc[-1] == largest
    assert set(result.tree["parent"].dropna()) == {largest - 1, largest}
    assert set(result.vertices["vertex"]) == {1, largest - 1, largest}
