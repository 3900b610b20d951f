"""Runs the built programs as a user does. FT_BIN is their folder, FT_DATA that of real inputs."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("FT_BIN", ROOT / "build" / "bin"))
LIBRARY = BIN.parent / "lib" / "libft-test-protocols.so"


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    out: Path

    @property
    def summary(self):
        return json.loads((self.out / "summary.json").read_text())

    @property
    def events(self):
        with (self.out / "events.csv").open(newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def run(tmp_path):
    """run(program, *flags, faults="CSV text") gives a Result; --out is added unless out=None."""

    def run_program(program, *flags, faults=None, out="out"):
        command = [BIN / program, *flags]
        if faults is not None:
            (tmp_path / "faults.csv").write_text(faults)
            command.append("--faults=faults.csv")
        if out is not None:
            command.append(f"--out={out}")
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=900
        )
        assert "Sanitizer" not in done.stderr, done.stderr
        assert "runtime error" not in done.stderr, done.stderr
        return Result(done.returncode, done.stdout, done.stderr, tmp_path / (out or ""))

    return run_program


@pytest.fixture
def data():
    if "FT_DATA" not in os.environ:
        pytest.skip("FT_DATA is not set")
    return Path(os.environ["FT_DATA"]).resolve()
