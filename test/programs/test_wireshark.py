# SPDX-License-Identifier: GPL-2.0-only
"""The dissectors, in tshark, on the programs' pcap files and against their other results."""

import csv
import json
import re
import shutil
import struct
import subprocess
from collections import Counter

import pytest
from conftest import LIBRARY, ROOT

SCRIPT = ROOT / "wireshark" / "fault-tolerance.lua"
RESTART = "time,action,target\n1.2s,crash,4\n1.7s,recover,4\n"
CSMA = ["--topology=line:2", "--hosts=3"]

pytestmark = pytest.mark.skipif(not shutil.which("tshark"), reason="tshark is not installed")


def tshark(path, *arguments):
    command = ["tshark", "-n", "-X", f"lua_script:{SCRIPT}", "-r", path, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and "Lua" not in done.stderr, done.stderr
    return done.stdout


def decode(path, *fields, options=()):
    """For each frame, a list of the values of each field; and its time, info and protocols."""
    own = {"time": "frame.time_epoch", "info": "_ws.col.Info", "protocols": "frame.protocols"}
    names = [*fields, *own.values(), "_ws.expert.severity"]
    text = tshark(path, "-T", "json", *options, *(f"-e{name}" for name in names))
    frames = []
    for layers in (packet["_source"]["layers"] for packet in json.loads(text)):
        frame = {name: layers[field][0] for name, field in own.items()}
        # Wireshark's severities rise from a comment through a note to a warning and an error.
        frame["flawed"] = any(int(s) >= 0x600000 for s in layers.get("_ws.expert.severity", []))
        frame["time"] = round(float(frame["time"]) * 1e9)
        frames.append(frame | {f.partition(".")[2]: layers.get(f, []) for f in fields})
    return frames


def decode_all(path, *fields, options=()):
    """Every frame must be one of the module's, and whole."""
    frames = decode(path, *fields, options=options)
    assert frames
    for frame in frames:
        assert re.search(r":ft_\w+$", frame["protocols"]) and not frame["flawed"], frame
    return frames


def write_pcap(path, port, payloads):
    """Each payload as a UDP datagram in raw IPv4."""
    with path.open("wb") as file:
        file.write(struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101))
        for payload in payloads:
            size = 28 + len(payload)
            file.write(struct.pack("<IIII", 0, 0, size, size))
            file.write(struct.pack(">BBHIBBHII", 0x45, 0, size, 0, 64, 17, 0, 1, 2))
            file.write(struct.pack(">HHHH", port, port, size - 20, 0) + payload)
    return path


def list_sends(result):
    with (result.out / "messages.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["event"] == "send"]


@pytest.mark.parametrize("channel", ["csma", "bus", "tdma"])
def test_heartbeats_and_news_tell_of_a_restart(run, channel):
    flags = [*CSMA, f"--channel={channel}", "--duration=2.5s", "--pcap"]
    result = run("ft-federation", *flags, faults=RESTART)
    path = result.out / ("dedicated-radio.pcap" if channel == "tdma" else "dedicated.pcap")
    fields = ["ft_heartbeat.sender", "ft_heartbeat.incarnation", "ft_news.host", "ft_news.crashed"]
    frames = decode_all(path, *fields, "ft_tdma.slot")
    assert len(frames) == result.summary["metrics"]["traffic"]["dedicated"]["frames"]
    beats = [frame for frame in frames if frame["sender"]]
    lives = {(frame["sender"][0], frame["incarnation"][0]) for frame in beats}
    assert lives == {*((str(host), "0") for host in range(6)), ("4", "1")}
    assert not [
        frame for frame in beats if frame["sender"] == ["4"] and 1.3e9 < frame["time"] < 1.7e9
    ]
    assert beats[-1]["info"].startswith(f"Heartbeat of {beats[-1]['sender'][0]}.")
    if channel == "tdma":
        slots = {frame["sender"][0]: frame["slot"][0] for frame in beats}
        assert sorted(slots.values()) == list("001122")
        assert any("Burst" in frame["info"] for frame in frames)

    # Hosts of the other domain suspect it as the first news arrives.
    news = next(f for f in frames if (f["host"], f["crashed"]) == (["4"], ["1"]))
    assert "News from 0: 4.0 down" in news["info"]
    heard = next(row for row in result.events if (row["node"], row["event"]) == ("1", "suspect"))
    assert 0 <= int(heard["time_ns"]) - news["time"] < 1e5


def test_the_wan_carries_reports_and_their_acknowledgements(run):
    result = run("ft-federation", *CSMA, "--duration=2.5s", "--pcap", faults=RESTART)
    names = ["kind", "serial", "acknowledged", "host", "incarnation", "crashed"]
    frames = decode_all(result.out / "wan.pcap", *(f"ft_wan.{name}" for name in names))
    reports = [frame for frame in frames if frame["kind"] == ["report"] and frame["host"]]
    told = [(frame["host"], frame["incarnation"], frame["crashed"]) for frame in reports]
    assert told == [(["4"], ["0"], ["1"]), (["4"], ["1"], ["0"])]
    assert all(report["serial"] in [f["acknowledged"] for f in frames] for report in reports)
    times = {row["node"]: int(row["time_ns"]) for row in result.events if row["event"] == "suspect"}
    assert times["3"] < reports[0]["time"] < times["0"]
    assert len(tshark(result.out / "wan.pcap", "-Y", "ft_wan.crashed == 1").splitlines()) == 1


def test_groups_that_cannot_be_reached(run):
    flags = ["--topology=ring:9", "--hosts=1", "--levels=3", "--partitionable", "--duration=12s"]
    result = run("ft-federation", *flags, "--pcap", faults="time,action,target\n1s,partition,4\n")
    frames = decode_all(result.out / "wan.pcap", "ft_wan.group_size")
    assert {size for frame in frames for size in frame["group_size"]} == {"1"}


def test_flat_heartbeats(run):
    flags = [*CSMA, "--detector=timeout", "--heartbeat=200ms", "--duration=2.5s", "--pcap"]
    result = run("ft-federation", *flags, faults=RESTART)
    frames = decode_all(
        result.out / "wan.pcap", "ft_flat.sender", "ft_flat.incarnation", "ft_flat.sent"
    )
    assert {f["incarnation"][0] for f in frames if f["sender"] == ["4"]} == {"0", "1"}
    assert all(abs(frame["time"] - int(frame["sent"][0])) < 5e6 for frame in frames)


def test_swim_spreads_an_accusation_and_then_a_death(run):
    flags = [*CSMA, "--detector=swim", "--duration=15s", "--pcap"]
    result = run("ft-federation", *flags, faults="time,action,target\n1s,crash,4\n")
    frames = decode_all(result.out / "lan.pcap", "ft_swim.kind", "ft_swim.host", "ft_swim.liveness")
    assert {"0", "1", "2"} <= {frame["kind"][0] for frame in frames}
    first = {}
    for frame in frames:
        for rumour in zip(frame["host"], frame["liveness"], strict=True):
            first.setdefault(rumour, frame)
    assert {host for host, liveness in first if liveness != "0"} == {"4"}
    assert "4.0.0 accused by" in first["4", "1"]["info"]
    suspected = min(int(row["time_ns"]) for row in result.events if row["event"] == "suspect")
    assert first["4", "1"]["time"] < suspected <= first["4", "2"]["time"] < suspected + 3e8


@pytest.mark.parametrize("detector", ["timeout", "swim"])
def test_gateways_pass_news_between_pools(run, detector):
    flags = [*CSMA, f"--detector={detector}", "--pools", "--duration=15s", "--pcap"]
    result = run("ft-federation", *flags, faults="time,action,target\n1s,crash,4\n")
    names = ["ft_pool.subject", "ft_pool.suspected", "ft_pool.acknowledgement"]
    frames = decode_all(result.out / "wan.pcap", *names)
    assert {tuple(frame["acknowledgement"]) for frame in frames} == {(), ("0",), ("1",)}
    news = next(frame for frame in frames if frame["suspected"] == ["1"])
    assert news["subject"] == ["4"] and news["info"].endswith("4.0 suspected")
    abroad = next(r for r in result.events if r["event"] == "suspect" and int(r["node"]) < 3)
    assert 0 < int(abroad["time_ns"]) - news["time"] < 1e7


@pytest.mark.parametrize(
    ("algorithm", "size"), [("chandra-toueg", 3000), ("rotating", 10), ("quorum", 10)]
)
def test_consensus_has_the_messages_of_its_table(run, algorithm, size):
    flags = ["--topology=line:1", "--hosts=4", "--duration=2s", f"--valueBytes={size}", "--pcap"]
    faults = "time,action,target\n0.99s,crash,3\n"
    result = run("ft-consensus", *flags, f"--algorithm={algorithm}", faults=faults)
    names = ["ft_link.sender", "ft_link.piece", "ft_link.first", "ip.dst", "ft_consensus.text"]
    options = ["-o", f"ft_consensus.algorithm:{algorithm}"]
    frames = decode_all(
        result.out / "lan.pcap", *names, "ft_consensus.kind", "ft_consensus.round", options=options
    )
    # A piece that is sent again is the same message.
    messages = {}
    for frame in frames:
        starts = [
            p for p, first in zip(frame["piece"], frame["first"], strict=True) if first == "1"
        ]
        for piece, kind in zip(starts, frame["kind"], strict=True):
            round_ = "" if kind == "decision" else frame["round"].pop(0)
            messages[frame["sender"][0], frame["dst"][0], piece] = (
                frame["sender"][0],
                kind,
                round_,
            )
    hosts = {address: str(n) for n, address in enumerate(sorted({key[1] for key in messages}))}
    seen = Counter((hosts[key[1]], *message) for key, message in messages.items())
    sent = Counter((r["receiver"], r["sender"], r["kind"], r["round"]) for r in list_sends(result))
    # Links send nothing to a host that they know to have crashed.
    assert seen <= sent and {message[0] for message in sent - seen} <= {"3"}
    if size < 1000:
        decided = next(row["value"] for row in result.events if row["event"] == "decide")
        last = [frame for frame in frames if "decision" in frame["kind"]][-1]
        assert last["text"][-1].startswith(decided.rstrip(".")) and "decision of" in last["info"]


def test_a_process_has_the_datagrams_of_its_table(run):
    flags = ["--topology=line:2", "--hosts=1", "--duration=0.2s", "--pcap"]
    result = run("ft-run", "--protocol=ping-pong", *flags)
    frames = decode_all(result.out / "wan.pcap", "ft_process.text")
    sends = list_sends(result)
    decode_all(result.out / "lan.pcap")
    assert len(sends) - 1 <= len(frames) <= len(sends)
    for frame, send in zip(frames, sends, strict=False):
        assert frame["text"][0].startswith(send["kind"])
        assert 0 <= frame["time"] - int(send["time_ns"]) < 1e6


def test_a_reliable_process_shows_its_messages(run):
    flags = ["--topology=line:2", "--hosts=1", "--duration=1s", "--count=5", "--pcap"]
    result = run("ft-run", f"--load={LIBRARY}", "--protocol=stream", *flags)
    frames = decode_all(result.out / "wan.pcap", "ft_link.text", "ft_link.expected")
    assert (frames[0]["text"], frames[-1]["expected"]) == (list("01234"), ["5"])


@pytest.mark.parametrize("algorithm", ["guards", "doubling"])
def test_the_last_beacons_have_the_last_standings(run, tmp_path, algorithm):
    (tmp_path / "net.txt").write_text("30 10\n10 20\n20 18446744073709551615\n")
    flags = ["--topology=net.txt", "--start=corrupt", f"--algorithm={algorithm}", "--pcap"]
    result = run("ft-election", *flags)
    names = ["sender", "max", "dist", "heard"]
    frames = decode_all(result.out / "wan.pcap", *(f"ft_beacon.{name}" for name in names))
    last = {frame["sender"][0]: (frame["max"][-1], frame["dist"][-1]) for frame in frames}
    assert last == {row["node"]: (row["subject"], row["value"]) for row in result.events}
    assert {f["heard"][0] for f in frames[-12:] if f["sender"] == ["10"]} == {"20", "30"}
    assert 0 <= result.summary["metrics"]["total"]["messages"] - len(frames) <= 6


def test_another_port_is_decoded_on_request(run):
    flags = [*CSMA, "--duration=2s", "--pcap", "--ns3::ft::FederationModule::Port=9000"]
    path = run("ft-federation", *flags, faults=RESTART).out / "wan.pcap"
    assert "ft_wan" not in decode(path)[0]["protocols"]
    decode_all(path, options=["-d", "udp.port==9000,ft_wan"])


def test_a_frame_that_is_cut_short_is_marked(run, tmp_path):
    result = run("ft-consensus", *CSMA, "--duration=2s", "--pcap", faults=RESTART)
    frames = decode(result.out / "wan.pcap", "udp.dstport", "udp.payload")
    for port in 7400, 7500:
        payloads = [f["payload"][0] for f in frames if f["dstport"] == [str(port)]]
        whole = bytes.fromhex(max(payloads, key=len).replace(":", ""))
        cuts = [whole[:size] for size in range(1, len(whole) + 1)]
        *short, last = decode(write_pcap(tmp_path / "cut.pcap", port, cuts))
        assert all(frame["flawed"] and "Malformed" in frame["info"] for frame in short)
        assert not last["flawed"]


def test_a_released_capture_still_opens():
    for name in "dedicated", "lan", "wan":
        decode_all(ROOT / "test" / "released-results" / "0.2.0" / "consensus" / f"{name}.pcap")
