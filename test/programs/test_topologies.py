"""Topology files, as the programs take them."""

import csv
import gzip

import pytest

THREE_SITES = ",Oslo,Rome,Lima\nOslo,0,40,200\nRome,40,0,180\nLima,200,180,0\n"
QUICK = {
    "ft-federation": ["--hosts=1", "--duration=1s"],
    "ft-consensus": ["--hosts=1", "--duration=2s"],
    "ft-election": [],
}


def rows(result, name):
    assert result.status == 0, result.stderr
    with (result.out / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def delays_ms(result):
    return [int(link["delay_ns"]) / 1e6 for link in rows(result, "links.csv")]


@pytest.mark.parametrize("program", QUICK)
def test_links_csv_has_the_measured_delays(run, tmp_path, program):
    (tmp_path / "rtt.csv").write_text(THREE_SITES)
    assert delays_ms(run(program, "--rtt=rtt.csv", *QUICK[program])) == [20, 100, 90]


def test_links_csv_has_the_slow_links(run):
    flags = ["--topology=ring:3", "--slowLinks=1-2:70ms", *QUICK["ft-consensus"]]
    assert delays_ms(run("ft-consensus", *flags)) == [5, 5, 70]


def test_round_trips_and_a_topology_exclude_each_other(run, tmp_path):
    (tmp_path / "rtt.csv").write_text(THREE_SITES)
    result = run("ft-federation", "--rtt=rtt.csv", "--topology=line:2")
    assert result.status == 1
    assert "--topology=line:2: --rtt gives the topology too" in result.stderr


GML = "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 latency_ms 30 ] ]"
BRITE = (
    "Topology: ( 2 Nodes, 1 Edges )\nModel (1 - RTWaxman): 2 100\n\nNodes: ( 2 )\n"
    "0 1 1 1 1 -1 RT_NODE\n1 4 5 1 1 -1 RT_NODE\n\nEdges: ( 1 )\n0 0 1 5.0 0.25 10.0 -1 -1 E_RT U\n"
)
JSON = '{"nodes": [{"id": 0}, {"id": 1}], "edges": [{"source": 0, "target": 1, "dist": 600}]}'


@pytest.mark.parametrize(
    "flag, text, kind, nodes, delays",
    [
        ("topology", "0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", "matrix", 4, [5, 5, 5, 5]),
        ("topology", "Bern -- Graz\nGraz -- Linz\nLinz -- Wels\n", "edge list", 4, [5, 5, 5]),
        ("topology", "City A,City B,RTT\nBern,Graz,30\nGraz,Linz,8\n", "edge list", 3, [15, 4]),
        ("topology", "link,u,v,delay\nL1,Bern,Graz,30\nL2,Graz,Linz,8\n", "edge list", 3, [30, 8]),
        ("topology", "Bern Graz {'delay': 30}\nGraz Linz {'delay': 8}\n", "edge list", 3, [30, 8]),
        ("topology", "source,target,one-way delay (ms)\nBern,Graz,30\n", "edge list", 2, [30]),
        ("topology", GML, "GML", 2, [30]),
        ("topology", JSON, "node-link JSON", 2, [3]),
        ("topology", BRITE, "BRITE", 2, [0.25]),
        ("rtt", "from,to,rtt\na,b,30\na,c,8\nb,c,90\n", "edge list", 3, [15, 4, 45]),
        ("rtt", "0\t30\t8\n30\t0\t90\n8\t90\t0\n", "matrix", 3, [15, 4, 45]),
        ("rtt", ",a,b,c\na,0,30,8\nb,30,0,0.0\nc,8,0.0,0\n", "matrix", 3, [15, 4]),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_run_as_they_are_written(run, tmp_path, pack, flag, text, kind, nodes, delays):
    (tmp_path / "net").write_bytes(pack(text.encode()))
    result = run("ft-federation", f"--{flag}=net", *QUICK["ft-federation"])
    assert delays_ms(result) == delays
    read = result.summary["topology"]
    assert (read["format"], read["nodes"], read["links"]) == (kind, nodes, len(delays))
    assert read["default_delays"] == delays.count(5)


ALL_PROGRAMS = [
    *([program, *flags] for program, flags in QUICK.items()),
    ["ft-election", "--daemon=central"],
    ["ft-replay", "--trace=outages.csv", "--hosts=2", "--day=1ms"],
    [
        "ft-compare",
        "--hosts=2",
        "--detectors=hierarchical",
        "--noConsensus",
        "--duration=2s",
        "--seeds=1",
        "--crashes=1",
    ],
]


@pytest.mark.parametrize("command", ALL_PROGRAMS, ids=" ".join)
def test_every_run_says_what_it_read(run, tmp_path, command):
    (tmp_path / "outages.csv").write_text("server,start,end\na,1d,2d\n")
    (tmp_path / "net.csv").write_text("from,to,delay,owner\na,b,4,us\nb,c,,us\n")
    result = run(*command, "--topology=net.csv")
    assert (
        "Topology net.csv (edge list): 3 nodes, 2 links; 1 with the default delay, "
        "2 with the default rate; not used: 'owner'\n" in result.stdout
    ), result.stderr
    expected = {
        "format": "edge list",
        "nodes": 3,
        "links": 2,
        "default_delays": 1,
        "default_rates": 2,
        "unused_fields": ["owner"],
    }
    assert expected.items() <= result.summary["topology"].items()


@pytest.mark.parametrize("program", QUICK)
def test_a_packet_run_asks_about_bare_numbers(run, tmp_path, program):
    (tmp_path / "net").write_text("Bern1 Graz2 30\nGraz2 Linz3 8\n")
    command = [program, "--topology=net", *QUICK[program]]
    asked = run(*command)
    assert asked.status == 1
    assert "net:1: the numbers in 'column 3' may be delays" in asked.stderr
    assert "--linkFields=3:delay" in asked.stderr
    assert delays_ms(run(*command, "--linkFields=3:delay")) == [30, 8]
    assert delays_ms(run(*command, "--linkFields=3:ignore")) == [5, 5]


def test_a_daemon_needs_no_delays(run, tmp_path):
    (tmp_path / "net").write_text("a b 30\n")
    result = run("ft-election", "--topology=net", "--daemon=central")
    assert result.summary["topology"]["unused_fields"] == ["column 3"]


def test_a_link_has_its_rate_and_loses_frames(run, tmp_path):
    mistakes = []
    for loss in ("0", "0.3"):
        (tmp_path / "net.csv").write_text(
            f"source,target,delay,bandwidth,loss\na,b,4ms,1Mbps,{loss}\n"
        )
        result = run(
            "ft-federation",
            "--topology=net.csv",
            "--hosts=1",
            "--detector=timeout",
            "--heartbeat=100ms",
            "--timeout=150ms",
        )
        [link] = rows(result, "links.csv")
        assert (link["bits_per_second"], link["loss"]) == ("1000000", loss)
        mistakes.append(sum(event["event"] == "suspect" for event in result.events))
    # Two hosts send 600 heartbeats each, and a run of lost ones starts with the chance 0.7 * 0.3.
    assert mistakes == [0, pytest.approx(1200 * 0.21, rel=0.15)]


@pytest.mark.parametrize(
    "text, one_way_ms",
    [("a,b,100\na,c,10\nc,b,10\n", 50), ("a,c,60\nc,b,60\na,d,20\nd,b,40\n", 30)],
)
def test_traffic_takes_a_measured_link_or_else_the_best_third_site(run, tmp_path, text, one_way_ms):
    (tmp_path / "rtt.csv").write_text("from,to,rtt\n" + text)
    flags = ["--rtt=rtt.csv", "--hosts=1", "--algorithm=chandra-toueg", "--duration=3s"]
    result = run("ft-consensus", *flags)
    sites = {row["id"]: row["vertex"] for row in rows(result, "vertices.csv")}
    first = {}
    for message in rows(result, "messages.csv"):
        if (message["sender"], message["receiver"]) == (sites["b"], sites["a"]):
            first.setdefault(message["event"], int(message["time_ns"]) / 1e6)
    assert first["receive"] - first["send"] == pytest.approx(one_way_ms, abs=0.5)


@pytest.mark.parametrize(
    "contents, message",
    [
        (b"<gexf><graph><nodes><node id='a'/></nodes></graph></gexf>", "the formats are GraphML"),
        (b"PK\3\4\0\0", "the formats are GraphML"),
        (b'graph { a [label="Z\xfcrich"]; a -- b }', "net:1: the name 'Zrich' is not UTF-8"),
        (gzip.compress(b"0 1\n1 2\n")[:-6], "net: cannot be read: damaged or cut-off gzip"),
    ],
)
def test_other_files_are_refused_with_the_cause(run, tmp_path, contents, message):
    (tmp_path / "net").write_bytes(contents)
    result = run("ft-federation", "--topology=net")
    assert result.status == 1
    assert message in result.stderr


def test_gzip_keeps_to_the_size_limit(run, tmp_path):
    (tmp_path / "net.gz").write_bytes(gzip.compress(b"\n" * 2**20) * 1025)
    result = run("ft-federation", "--topology=net.gz")
    assert result.status == 1
    assert "larger than the limit of 1 GiB" in result.stderr


@pytest.mark.parametrize(
    "command, position_of_1",
    [
        (["ft-federation", *QUICK["ft-federation"]], 1),
        (["ft-consensus", *QUICK["ft-consensus"]], 1),
        (["ft-election"], 2),
        (["ft-election", "--daemon=central"], 2),
    ],
)
def test_schedules_name_vertices(run, tmp_path, command, position_of_1):
    (tmp_path / "net").write_text('graph { 0 [label=Bern]; 2 [label="Graz Ost"]; 0 -- 2 -- 1 }')
    faults = (
        "time,action,target,peer\n0.1,partition,1\n0.2,heal,1\n0.3,partition,id:1\n"
        "0.4,heal,id:1\n0.5,link-down,BERN,label:Graz Ost\n0.6,link-up,Bern,Graz Ost\n"
    )
    result = run(*command, "--topology=net", faults=faults)
    assert result.status == 0, result.stderr
    hits = result.summary["fault_hits"]
    assert [hit["target"]["position"] for hit in hits] == [position_of_1] * 2 + [2, 2, 0, 0]
    assert hits[4]["peer"] == {"position": 1, "id": "2", "label": "Graz Ost"}
    assert "faults.csv:4: partition hits id '1' (position 2)\n" in result.stdout


def test_a_name_strikes_what_its_number_does(run, tmp_path):
    (tmp_path / "net").write_text("Bern Graz\nGraz Linz\n")
    for command in (
        ["ft-federation", "--hosts=1", "--partitionable", "--duration=9s"],
        ["ft-election", "--dropCrashed"],
    ):
        events = [
            run(
                *command, "--topology=net", faults=f"time,action,target\n1,router-crash,{target}\n"
            ).events
            for target in ("Linz", "2", "0")
        ]
        assert events[0] == events[1] != events[2]


@pytest.mark.parametrize(
    "row, message",
    [
        ("partition,Wels", "no node of the topology has the id or the label 'Wels'"),
        ("partition,Twin", "2 nodes have the label 'Twin'; use the id"),
        ("crash,a", "'a' is not the number of a host"),
    ],
)
def test_bad_names_are_refused(run, tmp_path, row, message):
    (tmp_path / "net").write_text("graph { node [label=Twin]; a -- b }")
    result = run("ft-federation", "--topology=net", faults=f"time,action,target\n1,{row}\n")
    assert result.status == 1
    assert f"faults.csv:2: {message}" in result.stderr


def test_replay_takes_the_failure_trace_archive(run, tmp_path):
    (tmp_path / "events.tab").write_text(
        "# event_id node_id node_name event_type event_start_time event_stop_time\n"
        "0\t1\tdb\t1\t0\t86400\n1\t1\tdb\t0\t86400\t259200\n"
    )
    result = run("ft-replay", "--trace=events.tab", "--topology=line:1", "--hosts=3")
    faults = [
        (e["event"], e["time_ns"]) for e in result.events if e["event"] in ("crash", "recover")
    ]
    assert faults == [("crash", "1000000000"), ("recover", "3000000000")]
