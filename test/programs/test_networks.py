"""Switches, vertices without hosts, and the fabrics of datacenters."""

import csv
import struct

import pytest

CRASH = "time,action,target,peer\n1,crash,5\n"


def read(result, name):
    with (result.out / name).open(newline="") as file:
        return list(csv.DictReader(file))


def read_frames(path):
    data, frames, at = path.read_bytes(), [], 24
    while at < len(data):
        (length,) = struct.unpack_from("<I", data, at + 8)
        frames.append(data[at + 16 : at + 16 + length])
        at += 16 + length
    return frames


def observers(result, subject):
    suspicions = [e for e in result.events if e["event"] == "suspect"]
    return {int(e["node"]) for e in suspicions if e["subject"] == str(subject)}


def test_a_vertex_without_hosts_forwards_and_keeps_its_number(run):
    flags = ["--topology=line:3", "--hosts=4,0,4", "--duration=4s"]
    result = run("ft-federation", *flags, faults=CRASH)
    assert result.status == 0 and observers(result, 5) == set(range(8)) - {5}
    assert [d["vertex"] for d in result.summary["topology"]["domains"]] == [0, 2]
    assert [row["vertex"] for row in read(result, "vertices.csv")] == ["0", "1", "2"]

    for fault in ("router-crash,1", "link-down,1,2"):
        cut = run("ft-federation", *flags, faults=f"{CRASH}0.5,{fault}\n")
        assert cut.status == 2 and observers(cut, 5) == {4, 6, 7}
        assert "nothing passes between domains 1 and 0" in cut.stdout


def test_flags_call_a_domain_by_its_vertex(run):
    flags = ["--topology=line:3", "--hosts=0,2,4", "--duration=3s"]
    deaf = run(
        "ft-federation", *flags, "--oneWayLoss=1", "--ns3::ft::Wan::OneWayDomain=1", faults=CRASH
    )
    assert observers(deaf, 5) == {2, 3, 4}
    assert (
        "no domain at vertex 0"
        in run("ft-federation", *flags, "--oneWayLoss=1", faults=CRASH).stderr
    )

    for flag in ("--domain=1", "--members=domain:1"):
        events = run("ft-consensus", *flags, flag).events
        assert {e["node"] for e in events if e["event"] == "decide"} == {"0", "1"}
    named = run("ft-consensus", "--topology=leaf-spine:2x1", "--hosts=1", "--domain=leaf1")
    assert {e["node"] for e in named.events if e["event"] == "decide"} == {"1"}
    assert "vertex 0 has no hosts" in run("ft-consensus", *flags, "--domain=0").stderr


@pytest.mark.parametrize(
    ("topology", "vertices", "links", "domains", "last"),
    [
        ("mesh:5", 5, 10, 5, ""),
        ("leaf-spine:6x3", 9, 18, 6, "spine2"),
        ("fat-tree:4", 20, 32, 8, "core3"),
        ("fat-tree:6", 45, 108, 18, "core8"),
    ],
)
def test_generators(run, topology, vertices, links, domains, last):
    flags = [f"--topology={topology}", "--hosts=2", "--lan=switch", "--duration=2s"]
    result = run("ft-federation", *flags, faults=CRASH)
    assert result.status == 0 and len(observers(result, 5)) == 2 * domains - 1
    assert [d["vertex"] for d in result.summary["topology"]["domains"]] == list(range(domains))
    assert len(read(result, "vertices.csv")) == vertices
    assert read(result, "vertices.csv")[-1]["label"] == last
    expected = ("2000", "40000000000") if last else ("5000000", "1000000000")
    rows = read(result, "links.csv")
    assert [(row["delay_ns"], row["bits_per_second"]) for row in rows] == links * [expected]


@pytest.mark.parametrize(("hosts", "vertices"), [("3,0,1", [0, 2]), ("1,1,0,0,2", [0, 1, 4])])
def test_a_fabric_takes_sizes_for_its_leaves_or_for_all(run, hosts, vertices):
    result = run("ft-federation", "--topology=leaf-spine:3x2", f"--hosts={hosts}", "--duration=1s")
    assert [d["vertex"] for d in result.summary["topology"]["domains"]] == vertices


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--topology=fat-tree:5", "even number of ports"),
        ("--topology=fat-tree:200", "past the limit"),
        ("--topology=mesh:9000", "past the limit"),
        ("--topology=leaf-spine:4", "leaf-spine:8x4"),
        ("--topology=leaf-spine:4x0", "leaf-spine:4x0"),
        ("--topology=leaf-spine:3x2 --hosts=1,2", "3 domains among 5 vertices"),
        ("--topology=line:2 --hosts=0,0", "at least one vertex"),
        ("--lan=hub", "csma and switch"),
        ("--ns3::ft::FederatedNetwork::Lan=hub", "csma and switch"),
        ("--lan=switch --ns3::ft::FederatedNetwork::LanRate=0bps", "rate"),
    ],
)
def test_bad_networks_are_refused(run, flags, message):
    result = run("ft-federation", *flags.split())
    assert result.status == 1 and message in result.stderr


@pytest.mark.parametrize("broadcast", ["false", "true"])
def test_a_switch_carries_the_frames_of_csma(run, broadcast):
    flags = ["--topology=ring:3", "--hosts=3", "--detector=timeout", "--duration=9s", "--pcap"]
    flags.append(f"--ns3::ft::HeartbeatRival::Broadcast={broadcast}")
    csma, switch = (
        run("ft-federation", *flags, f"--lan={lan}", faults=CRASH, out=lan)
        for lan in ("csma", "switch")
    )
    assert observers(switch, 5) == set(range(9)) - {5}
    frames = read_frames(switch.out / "lan.pcap")
    assert frames and sorted(f[:38] for f in frames) == sorted(
        f[:38] for f in read_frames(csma.out / "lan.pcap")
    )
    counted = switch.summary["metrics"]["traffic"]["lan"]
    assert (counted["frames"], counted["bytes"]) == (len(frames), sum(map(len, frames)))


def test_load_fills_every_cable_of_a_switch(run):
    flags = ["--protocol=ping-pong", "--topology=line:1", "--hosts=2", "--duration=1s"]
    idle, loaded = (run("ft-run", *flags, f"--load={load}", out=load) for load in ("0", "0.5"))
    assert idle.summary["settings"]["--lan"] == "switch"
    cables = 3 * 100e6 / 8
    assert loaded.summary["metrics"]["traffic"]["lan"]["load_bytes"] == pytest.approx(
        0.5 * cables, rel=0.1
    )
    # The exchange runs freely only while all its four queues are empty, a sixteenth of the time.
    fast, slow = (r.summary["metrics"]["messages"]["received"] for r in (idle, loaded))
    assert fast > 40_000 and fast / 25 < slow < fast / 8
