"""ft-run with users' libraries and outside programs."""

import os
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import BIN, LIBRARY, ROOT

SMALL = ["--topology=ring:3", "--hosts=1", "--duration=1s"]
CHURN = ["--topology=ring:5", "--hosts=1", "--mttf=500ms", "--mttr=20ms", "--wanLoss=0.2"]
DONE = """echo '{"done": true}'"""


@pytest.fixture
def own(run):
    return lambda name, *flags, **more: run(
        "ft-run", f"--load={LIBRARY}", f"--protocol={name}", *flags, **more
    )


def rows(result, name):
    return [row for row in result.events if row["event"] == name]


def test_ping_pong_keeps_one_datagram_of_48_bytes_in_flight(run):
    result = run("ft-run", "--protocol=ping-pong", *SMALL, "--pcap")
    sent, received, size = result.summary["metrics"]["messages"].values()
    assert result.status == 0 and result.summary["properties"] == {}
    # Two peers, each one link of 5 ms and two LANs away.
    assert 390 <= sent <= 400 and sent - received == 2 and size == 48 * sent
    capture = (result.out / "wan.pcap").read_bytes()
    assert struct.unpack_from("<I", capture, 32)[0] == 2 + 20 + 8 + 48 and b"pong" in capture


def test_ping_pong_goes_on_after_a_loss_and_a_restart(run):
    faults = "time,action,target\n0.1,crash,1\n0.2,recover,1\n"
    result = run("ft-run", "--protocol=ping-pong", *SMALL, "--retry=100ms", faults=faults)
    assert result.summary["metrics"]["messages"]["sent"] > 330
    assert [crash["verdict"] for crash in result.summary["crashes"]] == [None]


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_guides_invariant_holds_and_catches_the_planted_bug(own, seed):
    assert own("voting", *CHURN, f"--RngRun={seed}").summary["verdict"] == "held"
    result = own("voting", *CHURN, f"--RngRun={seed}", "--forget")
    found = result.summary["properties"]["one_leader_per_term"]
    assert (result.status, found["verdict"]) == (2, "failed")
    leaders = {}
    for row in rows(result, "leader"):
        if (first := leaders.setdefault(row["subject"], row["node"])) != row["node"]:
            break
    assert found["witness"] == f"{first} and {row['node']} lead term {row['subject']}"
    assert result.summary["protocol"]["first_failure_ns"] == int(row["time_ns"])
    assert found["witness"] in result.stdout and found["place"] in result.stdout


def test_a_crash_loses_exactly_the_writes_that_were_not_synced(own):
    # Host 0 writes its second count at 170 ms, and the sync ends 0.02 + 5 ms later.
    for crash, kept in ("175.01ms", "1"), ("175.03ms", "2"):
        faults = f"time,action,target\n{crash},crash,0\n0.5,recover,0\n"
        flags = [*SMALL, "--detector=none", "--drift=0", "--diskSync=5ms"]
        result = own("counter", *flags, faults=faults)
        assert [row["value"] for row in rows(result, "start") if row["node"] == "0"] == ["0", kept]


def test_a_protocol_that_takes_suspicions_gets_a_detector(own):
    result = own(
        "counter", *SMALL, "--hosts=2", "--diskSync=0", faults="time,action,target\n0.3,crash,1\n"
    )
    assert result.summary["detector"]["name"] == "hierarchical"
    seen = [[(r["time_ns"], r["node"]) for r in rows(result, name)] for name in ("suspect", "lost")]
    assert seen[0] == seen[1] and len(seen[0]) == 5


def test_reliable_processes_metrics_and_checkers(own):
    result = own("stream", *SMALL, "--duration=20s", "--wanLoss=0.5", "--count=100")
    assert result.status == 0 and list(result.summary["properties"]) == ["in_order", "all_arrive"]
    assert result.summary["metrics"]["protocol"]["number"] == {
        **{"count": 200, "sum": 9900, "min": 0, "mean": 49.5},
        **{"p50": 49, "p90": 89, "p99": 98, "max": 99},
    }
    # The protocol's flag takes the name, and the detector's moves aside.
    planted = own(
        "stream", *SMALL, "--timeout=20%", "--detector=timeout", "--federation.timeout=2s"
    )
    assert planted.summary["settings"]["ns3::ft::TimeoutDetector::Timeout"] == "2s"
    for name in "in_order", "all_arrive":
        assert planted.summary["properties"][name]["verdict"] == "failed"


def test_an_exception_names_its_host_and_time(own):
    result = own("stream", *SMALL, "--throws=oops")
    assert result.status == 1 and not result.out.exists()
    assert result.stderr.startswith("error: host 1 at 0.005") and result.stderr.endswith(": oops\n")


def test_taking_one_crash_out_of_a_churn_run_moves_no_other_fault(own):
    def list_faults(result):
        lives = [row for row in result.events if row["event"] in ("crash", "recover")]
        return [(row["time_ns"], row["event"], row["node"]) for row in lives]

    flags = [*CHURN, "--mttf=3s", "--duration=20s"]
    without = list_faults(own("voting", *flags))
    extra = [("1000000000", "crash", "2"), ("1000001000", "recover", "2")]
    schedule = "time,action,target\n" + "".join(f"{t}ns,{a},{h}\n" for t, a, h in extra)
    with_it = list_faults(own("voting", *flags, faults=schedule))
    assert len(without) > 50 and sorted(with_it) == sorted(without + extra)
    # Nor do the protocol and the detector move one.
    assert list_faults(own("counter", *flags, "--detector=swim")) == without


@pytest.mark.parametrize("program", ["ft-federation", "ft-consensus", "ft-election"])
def test_every_program_loads_and_ft_run_runs_every_layer(run, program):
    flags = ["--topology=ring:3", "--duration=2s"]
    faults = "time,action,target\n0.5,crash,1\n"
    loaded = run(program, *flags, f"--load={LIBRARY}", faults=faults, out="own")
    layer = run("ft-run", *flags, f"--protocol={program[3:]}", faults=faults)
    assert loaded.summary["settings"]["--library"] == str(LIBRARY)
    assert layer.events == loaded.events != []


def test_load_takes_a_share_beside_a_library(own):
    settings = own("counter", *SMALL, "--load=30%").summary["settings"]
    assert (settings["--load"], settings["--library"]) == ("30%", str(LIBRARY))


def test_consensus_without_a_detector_says_what_it_lacks(run):
    flags = [*SMALL, "--detector=none", "--duration=40s"]
    assert run("ft-consensus", *flags).summary["verdict"] == "held"
    result = run("ft-consensus", *flags, faults="time,action,target\n0.5,crash,0\n")
    assert "no detector" in result.summary["properties"]["termination"]["broken_assumption"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "name a protocol"),
        (["--protocol=raft"], "no protocol 'raft'; the protocols are consensus, election"),
        (["--load=missing.so"], "--load=missing.so: no such library"),
        ([f"--load={__file__}"], "not a library"),
        (["--protocol=ping-pong", "--retry=soon"], "--retry=soon: 'soon' is not a time"),
        (["--protocol=ping-pong", "--nodeTimeout=1s"], "unknown flag"),
        (["--protocol=ping-pong", "--heartbeat=1s"], "would have no effect"),
    ],
)
def test_bad_input(run, flags, cause):
    result = run("ft-run", *flags)
    assert result.status == 1 and cause in result.stderr


def find_processes(marker):
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [path] if marker.encode() in path.read_bytes() else []
        except OSError:
            continue
    return found


def wait_until(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


@pytest.fixture
def marker(tmp_path, monkeypatch):
    """It is in the environment of all that a test starts, and none of those may remain."""
    monkeypatch.setenv("FT_MARKER", str(tmp_path))
    yield f"FT_MARKER={tmp_path}"
    wait_until(lambda: not find_processes(f"FT_MARKER={tmp_path}"))


@pytest.mark.parametrize(
    ("script", "cause", "line"),
    [
        ("exit 3", "has exited with status 3", "none"),
        ("kill -SEGV $$", "has died of signal 11", "none"),
        ("exec >&-; sleep 99", "has closed its standard output", "none"),
        ("printf half; sleep 99 & sleep 99", "hangs", "half"),
        ("""yes '{"event": "x"}'""", "floods", '{"event": "x"}'),
        ("yes | tr -d '\\n'", "floods", "yyy"),
        ("echo hello; sleep 99", "not a JSON object", "hello"),
        ("echo '{\"event\": 1}'; sleep 99", "is not like", '{"event": 1}'),
        ('echo \'{"timer": "t", "after": -1}\'; sleep 99', "is not like", '{"timer"'),
        ('echo \'{"dest": "n3", "body": {}}\'; sleep 99', "the nodes are n0 to n2", '{"dest"'),
        ("echo '{\"sleep\": 1}'; sleep 99", "is not like any output", '{"sleep": 1}'),
        ("""echo '{"event": "e", "vaule": 1}'; sleep 99""", "unknown key 'vaule'", '{"event"'),
        ("""echo '{"timer": "t", "after": 0.15}'; sleep 99""", "not seconds", '{"timer"'),
        ("printf '%0999d\\n' 0 | tr 0 [; sleep 99", "200 levels", "[[["),
        ("printf '{\"done\": true}\\nlate\\n'; sleep 99", "before its next input", "late"),
    ],
)
def test_a_bad_program_ends_the_run_and_is_explained(run, tmp_path, marker, script, cause, line):
    (tmp_path / "node.sh").write_text(
        f'read init\ncase $init in *\'"node_id":"n1"\'*)\necho my log >&2\n{script}\nexit;;\nesac\n'
        f"{DONE}; sleep 99\n"
    )
    patience = "--nodeTimeout=" + ("2s" if cause == "hangs" else "100s")
    result = run("ft-run", *SMALL, "--node=sh node.sh", patience)
    assert result.status == 1 and not result.out.exists()
    assert result.stderr.startswith("error: host 1 at 0 s: the program 'sh node.sh' ")
    for part in cause, '"type":"init"', f"its last line: {line}", "its standard error:\nmy log":
        assert part in result.stderr
    assert len(result.stderr) < 3000


def test_a_program_that_floods_its_log(run, marker):
    assert "floods" in run("ft-run", *SMALL, "--node=yes >&2; true").stderr


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_no_program_outlives_a_run_that_is_killed(tmp_path, marker, how):
    node = "--node=sleep 999 & touch started; sleep 999"
    with subprocess.Popen([BIN / "ft-run", node, "--nodeTimeout=1h"], cwd=tmp_path) as process:
        wait_until((tmp_path / "started").exists)
        assert len(find_processes(marker)) >= 3
        os.kill(process.pid, how)


def test_a_crash_kills_the_program_and_its_outputs_wait_for_the_disk(run, tmp_path, marker):
    outputs = '{"event": "before"}\n{"store": {"k": [1, "a"]}}\n{"event": "after", "done": true}'
    (tmp_path / "node.sh").write_text(
        f"read init; echo \"$init\" >&2; echo $$ >> pids; echo '{outputs}'; sleep 99"
    )
    faults = "time,action,target\n0.1,crash,0\n0.2,recover,0\n"
    flags = [*SMALL, "--topology=line:1", "--node=sh node.sh", "--nodeStderr"]
    result = run("ft-run", *flags, faults=faults)
    assert [row["time_ns"] for row in rows(result, "before")] == ["0", "200000000"]
    assert [row["time_ns"] for row in rows(result, "after")] == ["1020000", "201020000"]
    first, second = result.stderr.splitlines()
    assert first.startswith("n0: ") and '"disk":{}' in first and '"disk":{"k":[1,"a"]}' in second
    assert len(set((tmp_path / "pids").read_text().split())) == 2


def test_an_outside_program_is_judged_by_a_protocols_invariants(own):
    node = f"--node={sys.executable} -S {ROOT}/doc/source/voting/node.py"
    result = own("voting", *CHURN, "--duration=3s", node)
    assert result.summary["properties"]["one_leader_per_term"]["verdict"] == "held"
    assert result.summary["metrics"]["protocol"]["term"]["count"] == len(rows(result, "leader")) > 1
