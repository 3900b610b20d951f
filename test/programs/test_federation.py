"""ft-federation from the command line: its files, its exit status and its messages."""

import csv
import signal
import struct
import subprocess
import time

import pytest
from conftest import BIN, ROOT

HEADER = "time,action,target,peer,value\n"
EXAMPLE = f"--faults={ROOT / 'examples' / 'faults.csv'}"


def test_events_alone_show_a_perfect_detector(run):
    """Replays events.csv without the C++ checker, and compares the result with the summary."""
    result = run("ft-federation", EXAMPLE, "--wanLoss=0.3", "--wanJitter=50ms", "--duration=40")
    assert result.status == 0
    suspects = {host: set() for host in range(48)}
    started = dict.fromkeys(suspects, 0)
    crashed, local = {}, {host: [] for host in suspects}
    times = [int(event["time_ns"]) for event in result.events]
    assert times == sorted(times)
    for now, event in zip(times, result.events, strict=True):
        node = int(event["node"])
        if event["event"] == "crash":
            crashed[node] = now
            del suspects[node]
        elif event["event"] == "recover":
            suspects[node], started[node] = set(), now
        elif event["event"] == "trust":
            suspects[node].remove(int(event["subject"]))
        else:
            subject = int(event["subject"])
            assert subject in crashed and subject not in suspects[node]
            suspects[node].add(subject)
            if subject // 8 == node // 8 and started[node] <= crashed[subject]:
                local[subject].append(now - crashed[subject])
    assert all(view == {0, 24, 42} for view in suspects.values())
    # Host 35 restarts before the timeout, and host 42 halts itself.
    detected = [time for host in (0, 8, 17, 24) for time in local[host]]
    measured = result.summary["metrics"]["local"]
    expected = len(detected), max(detected)
    assert (measured["detection_time"]["count"], measured["detection_time"]["max_ns"]) == expected
    assert sum(map(len, local.values())) == len(detected) + 14
    assert measured["revealed_by_restart"]["count"] == len(local[35]) == 7
    assert (
        max(detected + local[35] + local[42])
        <= result.summary["detector"]["local_bound_ns"]
        <= 150e6
    )


def test_the_same_flags_give_the_same_events(run):
    flags = ["--topology=random:5", "--mttf=9", "--mttr=1", "--wanLoss=30%", "--load=0.3"]
    first, again, other = (
        run("ft-federation", *flags, "--duration=3", f"--RngRun={seed}", out=name).out
        / "events.csv"
        for name, seed in [("a", 7), ("b", 7), ("c", 8)]
    )
    assert first.read_bytes() == again.read_bytes() != other.read_bytes()


def test_a_timeout_that_is_too_short_fails(run):
    result = run("ft-federation", "--timeout=80ms", "--duration=2")
    assert result.status == 2
    accuracy = result.summary["properties"]["strong_accuracy"]
    assert "which was up" in accuracy["witness"] and accuracy["witness"] in result.stdout
    assert "set to 80 ms" in accuracy["broken_assumption"]


def test_random_loss_on_the_dedicated_channel_fails(run):
    result = run("ft-federation", "--channelLoss=0.01", "--duration=5")
    assert result.status == 2 and "the dedicated channel loses at most 0" in result.stdout


def test_a_domain_that_dies_whole_fails(run):
    result = run(
        "ft-federation", "--hosts=2", "--duration=3", faults=HEADER + "1,crash,2\n2,crash,3"
    )
    assert result.status == 2
    assert "host 3 crashed at 2 s" in result.stdout and "domain 1 has none" in result.stdout


def test_a_crash_at_the_very_end_is_undecided(run):
    result = run("ft-federation", "--duration=1", faults=HEADER + "0.999,crash,2\n5,crash,3")
    assert (result.status, result.summary["verdict"]) == (0, "undecided")
    assert "ended before 1 fault" in result.stdout


def test_attributes_and_unequal_domains(run):
    flags = ["--topology=line:3", "--hosts=1,5,2", "--ns3::ft::HeartbeatDetector::Period=1s"]
    summary = run("ft-federation", *flags).summary
    assert [domain["first_host"] for domain in summary["topology"]["domains"]] == [0, 1, 6]
    assert summary["settings"]["ns3::ft::DomainDetector::Period"] == "1s"
    assert summary["settings"]["--heartbeat"] == "1s"


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--hosts=0", "not between 1 and 1024"),
        ("--hosts=8x", "not a number"),
        ("--hosts=2,3", "6 domains"),
        ("--replicas=-1", "not between"),
        ("--wanLoss=1.5", "0:1"),
        ("--load=lots", "not a share"),
        ("--duration=-5s", "negative"),
        ("--duration=0", "more than 0"),
        ("--heartbeat=fast", "not a time"),
        ("--heartbeat=50us", "cannot carry"),
        ("--topology=nowhere.gml", "no such file"),
        ("--topology=random:999999999", "not between 1 and 20000"),
        ("--faults=.", "cannot be read"),
        ("--detector=oracle", "not a registered type"),
        ("--mttr=5", "needs --mttf"),
        ("--RngSeed=0", "not between"),
        ("--ns3::ft::Wan::Jitter=soon", "not a time"),
        ("--ns3::ft::Churn::TimeToFailure=ns3::Nothing", "not a registered type"),
        ("--ns3::ft::FederatedNetwork::LanRate=fast", "error: "),
        ("--hostz=3", "unknown flag"),
        ("ring:4", "not a flag"),
    ],
)
def test_a_bad_flag_is_named(run, flag, cause):
    result = run("ft-federation", flag)
    assert result.status == 1
    assert flag in result.stderr and cause in result.stderr
    assert not result.out.exists()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,crash,48", "unknown host 48"),
        ("-1,crash,4", "time: '-1' is a negative time"),
        ("1,crash", "the row has no target"),
        ("1,partition,6", "unknown domain 6"),
        ("1,link-down,0,3", "there is no link between 0 and 3"),
        ("1,corrupt,0", "corrupt is a fault of leader election"),
    ],
)
def test_a_bad_fault_is_named(run, row, cause):
    result = run("ft-federation", faults=HEADER + "1,crash,0\n" + row)
    assert result.status == 1 and f"faults.csv:3: {cause}" in result.stderr


@pytest.mark.parametrize(
    ("up", "down", "named"),
    [
        ("Constant{}[Constant=0]", "Constant{}[Constant=0]", "TimeToFailure"),
        ("Constant{}[Constant=1]", "Constant{}[Constant=-1]", "TimeToRepair"),
        ("Uniform{}[Min=0|Max=0]", "Uniform{}[Min=0|Max=1e-9]", "TimeToFailure"),
    ],
)
def test_churn_in_which_no_time_passes_is_refused(run, up, down, named):
    flags = [
        f"--ns3::ft::Churn::{name}=ns3::{variable.format('RandomVariable')}"
        for name, variable in [("TimeToFailure", up), ("TimeToRepair", down)]
    ]
    result = run("ft-federation", *flags)
    assert result.status == 1 and f"{named} gives times of 0" in result.stderr


def test_an_unwritable_folder_is_refused(run, tmp_path):
    (tmp_path / "file").touch()
    result = run("ft-federation", "--duration=1000d", out="file/results")
    assert result.status == 1 and "--out: file/results: cannot be written" in result.stderr


def test_a_folder_holds_one_whole_run(run, tmp_path):
    first = run("ft-federation", EXAMPLE, "--pcap", "--duration=6")
    (first.out / "notes.txt").write_text("mine")
    before = {path.name: path.read_bytes() for path in first.out.iterdir()}

    with subprocess.Popen([BIN / "ft-federation", "--duration=1d", f"--out={first.out}"]) as killed:
        while not (first.out / ".unfinished").exists() and killed.poll() is None:
            time.sleep(0.01)
        rival = run("ft-federation")
        killed.send_signal(signal.SIGKILL)
    assert rival.status == 1 and "another run" in rival.stderr
    assert all((first.out / name).read_bytes() == content for name, content in before.items())

    run("ft-federation", "--duration=1")
    names = {path.name for path in first.out.iterdir()}
    assert names - {".written"} == {
        "events.csv",
        "injected.csv",
        "vertices.csv",
        "links.csv",
        "summary.json",
        "notes.txt",
    }


def test_pcap_holds_the_counted_frames(run):
    result = run("ft-federation", EXAMPLE, "--pcap", "--load=0.1", "--duration=3")
    for network, counted in result.summary["metrics"]["traffic"].items():
        capture = (result.out / f"{network}.pcap").read_bytes()
        offset, sizes = 24, []
        while offset < len(capture):
            sizes.append(struct.unpack_from("=I", capture, offset + 8)[0])
            offset += 16 + sizes[-1]
        assert (len(sizes), sum(sizes)) == (counted["frames"], counted["bytes"]) != (0, 0)


def test_every_real_topology_runs(run, data):
    with (data / "topology-zoo" / "facts.csv").open() as file:
        pieces = {row["name"]: int(row["components"]) for row in csv.DictReader(file)}
    files = [*data.glob("topology-zoo/*.g*ml"), *data.glob("sndlib/*.gml")]
    assert len(files) == 28
    for path in files:
        flags = [f"--topology={path}", "--hosts=2", "--duration=1"]
        if pieces.get(path.stem, 1) > 1:
            refused = run("ft-federation", *flags)
            assert refused.status == 1
            assert f"in {pieces[path.stem]} pieces" in refused.stderr
            assert "piece 2, " in refused.stderr
            flags.append("--largest")
        result = run("ft-federation", *flags, faults=HEADER + "0.1,crash,0")
        assert (result.status, result.summary["verdict"]) == (0, "held"), path


def test_radios_beside_ethernet(run):
    result = run("ft-federation", EXAMPLE, "--channel=tdma,csma", "--pcap", "--duration=6")
    assert result.summary["properties"]["distinct_slots"]["verdict"] == "held"
    assert result.summary["metrics"]["radio"]["admission_time"]["count"] == 24
    link_type = struct.unpack_from("=I", (result.out / "dedicated-radio.pcap").read_bytes(), 20)[0]
    assert (result.status, link_type) == (0, 105)
    crowded = run("ft-federation", "--channel=tdma", "--hosts=200", "--topology=line:1")
    assert crowded.status == 1 and "the radio channel cannot carry" in crowded.stderr


def test_partitionable_mode_detects_a_dead_domain(run):
    faults = HEADER + "1,crash,2\n2,crash,3"
    flags = ["--hosts=2", "--partitionable", "--levels=3", "--duration=9"]
    result = run("ft-federation", *flags, faults=faults)
    assert (result.status, result.summary["verdict"]) == (0, "held")


def test_the_bus_captures_the_same_frames_as_csma(run):
    csma, bus = (
        run("ft-federation", EXAMPLE, f"--channel={kind}", "--pcap", "--duration=6", out=kind).out
        for kind in ["csma", "bus"]
    )
    assert (csma / "dedicated.pcap").read_bytes() == (bus / "dedicated.pcap").read_bytes()
