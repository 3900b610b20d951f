"""The progress line and Ctrl-C, in a real terminal."""

import os
import pty
import re
import signal
import subprocess
import time

import pytest
from conftest import BIN, Result

ENDLESS = {
    "federation": (
        "ft-federation --duration=100d --mttf=9 --mttr=1",
        r"\d+%, .* of .*about .* left",
    ),
    "consensus": ("ft-consensus --duration=100d", r"\d+%, .* of "),
    "compare": (
        "ft-compare --duration=100d --detectors=swim",
        r"0 of 1 detector done.*0 of 2 runs",
    ),
    "election": ("ft-election --topology=ring:9 --duration=100d", r"\d+%"),
    "open election": (
        "ft-election --topology=grid:40x40 --start=corrupt",
        r"simulated; it runs until it is stable",
    ),
    "daemon": (
        "ft-election --topology=random:30000 --start=corrupt --daemon=central",
        r"\d+ moves",
    ),
}


@pytest.mark.parametrize(("command", "progress"), ENDLESS.values(), ids=ENDLESS)
def test_progress_is_shown_and_an_interrupted_run_is_written(tmp_path, command, progress):
    name, *flags = command.split()
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [BIN / name, *flags, f"--out={tmp_path}"], stdout=subprocess.PIPE, stderr=terminal
    ) as program:
        os.close(terminal)
        try:
            shown = ""
            while not re.search(progress, shown) and len(shown) < 5000:
                shown += os.read(screen, 1000).decode()
        finally:
            program.send_signal(signal.SIGINT)
        printed = program.communicate()[0].decode()
    os.close(screen)
    result = Result(program.returncode, printed, shown, tmp_path)
    assert re.search(progress, shown)
    assert printed.startswith("INCOMPLETE")
    assert (result.status, result.summary["complete"]) == (130, False)
    if name != "ft-compare":
        assert int(result.events[-1]["time_ns"]) <= result.summary["duration_ns"]


@pytest.mark.parametrize(
    "command",
    [
        "ft-federation --topology=random:20000 --hosts=12 --duration=1d",
        "ft-election --topology=random:100000 --start=corrupt",
        "ft-election --topology=/dev/stdin",
        "ft-election-check --nodes=4 --algorithm=doubling --level=0 --narrow",
        "ft-election-study --largest=4096",
        "ft-table1 --trials=1000000",
    ],
)
def test_an_interrupt_ends_a_run_that_is_being_set_up_or_writes_nothing(command):
    name, *flags = command.split()
    with subprocess.Popen([BIN / name, *flags], stdin=subprocess.PIPE) as program:
        try:
            time.sleep(2)
            program.send_signal(signal.SIGINT)
            assert program.wait(timeout=20) == 130
        finally:
            program.kill()


def test_a_run_whose_time_stands_still_is_written_too(tmp_path):
    flags = ["--topology=line:1", "--hosts=1", "--instances=100000000", f"--out={tmp_path}"]
    events = tmp_path / ".unfinished" / "events.csv"
    with subprocess.Popen([BIN / "ft-consensus", *flags]) as program:
        while program.poll() is None and not (events.exists() and events.stat().st_size > 1e5):
            time.sleep(0.01)
        program.send_signal(signal.SIGINT)
    result = Result(program.returncode, "", "", tmp_path)
    assert (result.status, result.summary["complete"]) == (130, False)
    assert result.summary["metrics"]["consensus"]["instances_decided"] > 0


@pytest.mark.parametrize(
    ("flags", "limit"),
    [
        ("--topology=random:20001", "20000"),
        ("--topology=random:20000 --hosts=13", "250000 hosts"),
        ("--hosts=1025", "1024"),
        ("--duration=7400d", "20 years"),
    ],
)
def test_a_scenario_past_the_limits_is_refused(run, flags, limit):
    result = run("ft-federation", *flags.split())
    assert result.status == 1
    assert limit in result.stderr.replace(",", "")
    assert not result.out.exists()
