"""Ranks against one process. FT_MPI_BIN is a folder of programs built in an ns-3 with MPI."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

MPI_BIN = os.environ.get("FT_MPI_BIN")
SCENARIOS = int(os.environ.get("FT_SCENARIOS", 12))
needs_mpi = pytest.mark.skipif(not MPI_BIN, reason="FT_MPI_BIN is not set")


def command(ranks, program, *flags):
    alone = [Path(MPI_BIN) / program, *flags]
    on_this_machine = ["--host", f"localhost:{ranks}", "--mca", "btl", "self,vader"]
    yielding = ["--mca", "mpi_yield_when_idle", "1", "--bind-to", "none"]
    return ["mpirun", *on_this_machine, *yielding, *alone, "--mpi"] if ranks else alone


def launch(folder, ranks, program, *flags):
    return subprocess.run(
        command(ranks, program, *flags), cwd=folder, capture_output=True, text=True, timeout=600
    )


def compare(folder, ranks, program, *flags):
    """Runs both ways, checks that they agree, and gives the summary."""
    outcomes = []
    for count in (0, ranks):
        done = launch(folder, count, program, *flags, "--out=out")
        assert done.returncode in (0, 2), done.stderr
        summary = json.loads((folder / "out/summary.json").read_text())
        del summary["settings"]["--mpi"]
        events = (folder / "out/events.csv").read_text().splitlines()[1:]
        times = [int(event.split(",")[0]) for event in events]
        assert times == sorted(times)
        sizes = {name: (folder / "out" / name).stat().st_size for name in summary["files"]}
        # Of several witnesses at one instant, either may come first.
        for found in summary["properties"].values():
            found["witness"] = found["witness"] and found["witness"].split(" host ")[0]
        outcomes.append((sorted(events), summary, sizes, done.returncode, done.stdout.count("\n")))
    assert outcomes[0] == outcomes[1]
    return outcomes[0][1]


def make_scenario(folder, seed):
    """A ring with chords, and faults of every kind. Equal delays make simultaneous arrivals."""
    draw = random.Random(seed)
    domains, hosts = draw.randint(3, 10), draw.randint(3, 6)
    links = [(d, (d + 1) % domains) for d in range(domains)]
    links += [draw.sample(range(domains), 2) for _ in range(draw.randint(0, 4))]
    delays = draw.choice([["5ms"], ["100us", "2ms", "7ms", "30ms"]])
    (folder / "wan.csv").write_text(
        "source,target,delay\n" + "".join(f"{a},{b},{draw.choice(delays)}\n" for a, b in links)
    )
    rows = [f"2,crash,{draw.randrange(domains * hosts)}\n"]
    for _ in range(draw.randint(4, 14)):
        start, end = sorted(draw.uniform(0.3, 4) for _ in range(2))
        host, (a, b) = draw.randrange(domains * hosts), draw.choice(links)
        fault, repair = draw.choice(
            [(f"crash,{host}", f"recover,{host}")] * 4
            + [
                (f"device-crash,{host}", f"recover,{host}"),
                (f"pause,{host},,{draw.choice([5, 50])}ms", f"recover,{host}"),
                (f"link-down,{a},{b}", f"link-up,{a},{b}"),
                (f"loss,{a},{b},0.4", f"loss,{a},{b},0"),
                (f"router-crash,{a}", f"router-recover,{a}"),
                (f"partition,{a}", f"heal,{a}"),
            ]
        )
        rows += [f"{start:.6f},{fault}\n", f"{end:.6f},{repair}\n"]
    for _ in range(4):
        some = draw.choice([f"domain:{draw.randrange(domains)}", "1-7", "0 8"])
        fault = draw.choice(
            [
                f"cut,{some},,",
                f"cut-one-way,{some},,",
                f"delay,{some},,30ms",
                f"drop,{some},,0.3",
                f"duplicate,{some},,0.3",
                f"slow,{some},,20ms",
                f"clock-jump,{some},,-3ms",
                "link-delay,0,1,40ms",
                "bridge,,,",
                "rack,1,,",
            ]
        )
        rows.append(f"1..4,{fault},{draw.uniform(0.1, 1):.6f}\n")
    (folder / "faults.csv").write_text("time,action,target,peer,value,for\n" + "".join(rows))
    conditions = [
        "--wanLoss=0.2",
        "--wanJitter=20ms",
        "--wanBursts=0.1",
        "--load=0.3",
        "--congestion=0.1",
        "--channelLoss=0.002",
        "--channel=csma,bus,tdma",
        "--levels=3",
        "--partitionable",
        "--mttf=20s --mttr=1s",
        "--domainMttf=20s --domainMttr=1s",
        "--pcap",
        "--fates",
    ]
    return [
        "--topology=wan.csv",
        "--faults=faults.csv",
        "--duration=6s",
        f"--hosts={hosts}",
        f"--RngRun={seed}",
        *" ".join(draw.sample(conditions, draw.randint(0, 4))).split(),
    ]


@needs_mpi
@pytest.mark.parametrize("seed", range(1, SCENARIOS + 1))
def test_ranks_give_the_events_and_verdicts_of_one_process(tmp_path, seed):
    ranks = 3 if seed % 6 == 0 else 2
    assert compare(tmp_path, ranks, "ft-federation", *make_scenario(tmp_path, seed))["crashes"]


@needs_mpi
@pytest.mark.parametrize("detector", ["timeout", "swim", "synthetic"])
def test_other_detectors(tmp_path, detector):
    flags = ["--mttf=30s", "--mttr=2s", "--duration=10s", "--wanLoss=0.1", "--hosts=3"]
    assert compare(tmp_path, 2, "ft-federation", f"--detector={detector}", *flags)["crashes"]


@needs_mpi
def test_pools(tmp_path):
    flags = ["--mttf=30s", "--mttr=2s", "--duration=10s", "--wanLoss=0.1", "--hosts=4"]
    assert compare(tmp_path, 2, "ft-federation", "--detector=swim", "--pools", *flags)["crashes"]


@needs_mpi
@pytest.mark.parametrize("algorithm", ["chandra-toueg", "rotating", "quorum"])
def test_consensus(tmp_path, algorithm):
    (tmp_path / "faults.csv").write_text("time,action,target\n1.003,crash,0\n1.2,crash,7\n")
    flags = ["--faults=faults.csv", "--hosts=3", "--instances=5", "--wanLoss=0.1", "--duration=30s"]
    summary = compare(tmp_path, 2, "ft-consensus", f"--algorithm={algorithm}", *flags)
    assert summary["metrics"]["consensus"]["instances_decided"] == 5


@needs_mpi
def test_consensus_among_members(tmp_path):
    (tmp_path / "faults.csv").write_text("time,action,target\n1.003,crash,0\n")
    flags = ["--faults=faults.csv", "--hosts=3,0,3,3,0,3", "--lan=switch", "--duration=3s"]
    summary = compare(tmp_path, 2, "ft-consensus", "--members=one-per-domain", *flags)
    assert summary["metrics"]["consensus"]["instances_decided"] == 1


@needs_mpi
def test_a_new_delay_on_a_link_between_ranks(tmp_path):
    # Slow links are busy, so the cut breaks off a frame while the delay is no longer the same.
    rows = ["0.1,link-delay,0,1,40ms", "0.5,link-down,0,1", "0.5001,link-up,0,1"]
    rows += ["0.51,link-delay,0,1,5ms", "0.9,link-delay,0,1,6ms"]
    (tmp_path / "faults.csv").write_text("\n".join(["time,action,target,peer,value", *rows, ""]))
    flags = ["--topology=line:2", "--hosts=20", "--faults=faults.csv", "--protocol=ping-pong"]
    flags += ["--ns3::ft::FederatedNetwork::WanRate=100kbps", "--duration=1s"]
    flags += ["--ns3::ft::FederatedNetwork::LanRate=1Mbps"]
    assert compare(tmp_path, 2, "ft-run", *flags)["metrics"]["messages"]["received"] > 100

    (tmp_path / "faults.csv").write_text("time,action,target,peer,value\n0.5,link-delay,0,1,1ms\n")
    refused = launch(tmp_path, 2, "ft-run", *flags)
    assert refused.returncode == 1 and "lookahead of 5 ms" in refused.stderr


@needs_mpi
def test_a_fabric_of_switches(tmp_path):
    (tmp_path / "faults.csv").write_text(
        "time,action,target,peer\n0.3,crash,5\n0.4,router-crash,spine0\n0.5,link-down,leaf1,spine1\n"
    )
    flags = ["--topology=leaf-spine:4x3", "--ns3::ft::FederatedNetwork::FabricDelay=1ms"]
    flags += ["--hosts=3", "--lan=switch", "--load=0.3", "--faults=faults.csv", "--pcap"]
    flags += ["--detector=timeout", "--heartbeat=20ms", "--timeout=100ms", "--duration=1s"]
    assert compare(tmp_path, 2, "ft-federation", *flags)["crashes"]


@needs_mpi
def test_protocols_of_ones_own(tmp_path):
    flags = ["--hosts=2", "--mttf=5s", "--mttr=200ms", "--wanLoss=0.1", "--wanJitter=1ms"]
    node = f"--node={sys.executable} -S {Path(__file__).parents[1]}/protocols/counter.py"
    summary = compare(tmp_path, 2, "ft-run", node, "--detector=swim", "--duration=2s", *flags)
    assert summary["metrics"]["disk"]["syncs"] > 100 and summary["crashes"]
    summary = compare(tmp_path, 2, "ft-run", "--protocol=ping-pong", "--duration=200ms", *flags)
    assert summary["metrics"]["messages"]["received"] > 1000


@needs_mpi
def test_a_frame_that_is_broken_off_does_not_arrive(tmp_path):
    # At this rate the report of the crash is on the wire when the link blinks.
    (tmp_path / "faults.csv").write_text(
        "time,action,target,peer\n1,crash,3\n1.2,link-down,0,1\n1.201,link-up,0,1\n"
    )
    flags = ["--topology=line:2", "--hosts=4", "--faults=faults.csv", "--duration=9s"]
    compare(tmp_path, 2, "ft-federation", *flags, "--ns3::ft::FederatedNetwork::WanRate=2kbps")


@needs_mpi
@pytest.mark.parametrize("ranks", [1, 2])
def test_one_domain(tmp_path, ranks):
    compare(tmp_path, ranks, "ft-federation", "--topology=line:1", "--mttf=60s", "--duration=9s")


@needs_mpi
def test_a_failed_property_is_found(tmp_path):
    summary = compare(tmp_path, 2, "ft-federation", "--timeout=50ms", "--duration=1s")
    assert summary["properties"]["strong_accuracy"]["verdict"] == "failed"


@needs_mpi
@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--out=file/out", "cannot be written"),
        ("--heartbeat=1us", "--heartbeat=1us"),
        ("--oneWayLoss=0.5 --ns3::ft::Wan::OneWayDomain=99", "no domain at vertex 99"),
    ],
)
def test_an_error_on_any_rank_ends_all(tmp_path, flag, cause):
    (tmp_path / "file").touch()
    done = launch(tmp_path, 2, "ft-federation", "--mttf=10s", *flag.split())
    assert done.returncode == 1
    assert cause in done.stderr


@needs_mpi
def test_an_interrupted_run_is_written(tmp_path):
    flags = ["--duration=100d", "--out=out"]
    # On a busy machine, mpirun's own second before it kills is too short to write in.
    patient = os.environ | {"OMPI_MCA_odls_base_sigkill_timeout": "10"}
    with subprocess.Popen(command(2, "ft-federation", *flags), cwd=tmp_path, env=patient) as mpirun:
        while mpirun.poll() is None and not (tmp_path / "out/.unfinished/events.csv").exists():
            time.sleep(0.1)
        time.sleep(1)
        mpirun.send_signal(signal.SIGINT)
    assert json.loads((tmp_path / "out/summary.json").read_text())["complete"] is False


def test_without_mpi_the_flag_is_refused(run):
    if MPI_BIN:
        pytest.skip("this ns-3 has MPI")
    result = run("ft-federation", "--mpi")
    assert result.status == 1
    assert "--mpi: this ns-3 has no MPI" in result.stderr
