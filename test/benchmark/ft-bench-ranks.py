"""Times two MPI ranks beside one process. FT_MPI_BIN is a folder of programs that have MPI."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = [("random:8", "60s"), ("random:128", "40s")]
REPEATS = 3


def time_run(command, folder):
    start = time.perf_counter()
    subprocess.run([*command, f"--out={folder}"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def read_events(folder):
    return sorted((folder / "events.csv").read_text().splitlines())


def compare(program, topology, duration, folder):
    alone = [program, f"--topology={topology}", "--hosts=32", f"--duration={duration}", "--mttf=2h"]
    ranks = ["mpirun", "--host", "localhost:2", "--use-hwthread-cpus", *alone, "--mpi"]
    times = [
        (time_run(alone, folder / "one"), time_run(ranks, folder / "two")) for _ in range(REPEATS)
    ]
    assert read_events(folder / "one") == read_events(folder / "two")
    one, two = map(statistics.median, zip(*times, strict=True))
    print(f"{topology + ', ' + duration:26}{one:12.2f}{two:12.2f}{one / two:12.2f}", flush=True)


if "FT_MPI_BIN" not in os.environ:
    print("skipped: FT_MPI_BIN is not set")
    sys.exit()
print(f"{'domains of 32 on CSMA':26}{'1 process s':>12}{'2 ranks s':>12}{'speed-up':>12}")
for size in SIZES:
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(os.environ["FT_MPI_BIN"]) / "ft-federation", *size, Path(scratch))
