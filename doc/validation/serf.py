# SPDX-License-Identifier: GPL-2.0-only
"""Crashes real Serf agents on loopback, and simulated SWIM hosts, and compares the detections.

    python3 doc/validation/serf.py --program=build/bin/ft-federation

It needs Debian's package serf, and sleeps for most of its twenty minutes. CI does not run it.
"""

import argparse
import asyncio
import csv
import math
import random
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

LOOPBACK = "127.0.0.1"
AGENTS = 8
PATIENCE = 60  # seconds; the longest suspicion takes 24
SETTLING = 4  # seconds for the gossip about a return to die down

Crash = list[float]  # the seconds until each survivor declared it


class Agent:
    """A Serf agent with the LAN profile, on two ports of the loopback address."""

    def __init__(self, port: int) -> None:
        self.name = f"agent{port}"
        self.port = port
        self.members: set[str] = set()
        self.failed_at: dict[str, float] = {}
        self.process: asyncio.subprocess.Process | None = None

    async def start(self, contact: "Agent | None") -> None:
        self.members.clear()
        self.process = await asyncio.create_subprocess_exec(
            "serf",
            "agent",
            f"-node={self.name}",
            f"-bind={LOOPBACK}:{self.port}",
            f"-rpc-addr={LOOPBACK}:{self.port + 1}",
            *([f"-join={LOOPBACK}:{contact.port}"] if contact else []),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert self.process.stdout
        self.reader = asyncio.create_task(self.read(self.process.stdout))
        await until_known(self, [self])

    async def read(self, log: asyncio.StreamReader) -> None:
        # Serf's own stamps are whole seconds, so each line is stamped as it arrives.
        async for line in log:
            match line.decode().partition(" serf: ")[2].split():
                case ["EventMemberJoin:", name, _]:
                    self.members.add(name)
                case ["EventMemberFailed:", name, _]:
                    self.members.discard(name)
                    self.failed_at[name] = time.monotonic()

    async def kill(self) -> None:
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()


async def until_known(subject: Agent, observers: list[Agent], as_member: bool = True) -> None:
    deadline = time.monotonic() + PATIENCE
    while any((subject.name in agent.members) != as_member for agent in observers):
        if time.monotonic() > deadline:
            raise SystemExit(f"{subject.name} did not {'join' if as_member else 'fail'} in time")
        await asyncio.sleep(0.1)


async def crash_agents(first_port: int, crashes: int) -> list[Crash]:
    agents = [Agent(first_port + 2 * rank) for rank in range(AGENTS)]
    found = []
    try:
        for agent in agents:
            # An agent's tickers keep the phase of its start, so agents must not start in step.
            await asyncio.sleep(random.random())
            await agent.start(None if agent is agents[0] else agents[0])
            await until_known(agent, agents[: agents.index(agent)])
        for _ in range(crashes):
            await asyncio.sleep(SETTLING + random.random())
            victim, *survivors = random.sample(agents, AGENTS)
            killed_at = time.monotonic()
            await victim.kill()
            await until_known(victim, survivors, as_member=False)
            found.append([agent.failed_at[victim.name] - killed_at for agent in survivors])
            await asyncio.sleep(1 + random.random())
            await victim.start(survivors[0])
            await until_known(victim, survivors)
    finally:
        for agent in agents:
            await agent.kill()
    return found


async def measure_serf(first_port: int, clusters: int, crashes: int) -> list[Crash]:
    ports = range(first_port, first_port + 2 * AGENTS * clusters)
    for port in ports:
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((LOOPBACK, port))
            except OSError as error:
                raise SystemExit(f"port {port}: {error}; choose another --port") from error
    runs = [crash_agents(port, math.ceil(crashes / clusters)) for port in ports[:: 2 * AGENTS]]
    return [crash for run in await asyncio.gather(*runs) for crash in run]


def measure_model(program: Path, crashes: int) -> list[Crash]:
    draw = random.Random(1)
    rows = ["time,action,target"]
    now = 0.0
    for _ in range(crashes):
        victim = draw.randrange(AGENTS)
        now += SETTLING + 1 + draw.random()
        rows.append(f"{now:.6f}s,crash,{victim}")
        now += PATIENCE / 2 + draw.random()
        rows.append(f"{now:.6f}s,recover,{victim}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "faults.csv").write_text("\n".join(rows) + "\n")
        flags = f"--topology=line:1 --hosts={AGENTS} --detector=swim --duration={now + 5:.0f}s"
        command = [str(program.resolve()), *flags.split(), "--faults=faults.csv", "--out=out"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        with Path(folder, "out", "events.csv").open(newline="") as file:
            events = list(csv.DictReader(file))
    found: list[Crash] = []
    crashed_at, down = 0, None
    for event in events:
        if event["event"] == "crash":
            crashed_at, down = int(event["time_ns"]), event["node"]
            found.append([])
        elif event["event"] == "recover":
            down = None
        elif event["event"] == "suspect" and event["subject"] == down:
            found[-1].append((int(event["time_ns"]) - crashed_at) / 1e9)
    return found


def show_mean(samples: list[float]) -> str:
    half = 1.96 * statistics.stdev(samples) / math.sqrt(len(samples))
    return f"{1000 * statistics.mean(samples):.0f} ± {1000 * half:.0f} ms"


def show_median(samples: list[float]) -> str:
    """With the interval from order statistics, which a long tail does not widen."""
    ordered = sorted(samples)
    low = max(0, math.floor((len(ordered) - 1.96 * math.sqrt(len(ordered))) / 2) - 1)
    median, least, most = statistics.median(ordered), ordered[low], ordered[-1 - low]
    return f"{1000 * median:.0f} ms ({1000 * least:.0f} to {1000 * most:.0f})"


def describe(name: str, crashes: list[Crash]) -> None:
    print(f"{name}: {len(crashes)} crashes; 95% intervals")
    for measure, samples in {
        "crash to first observer": [min(crash) for crash in crashes],
        "first to mean observer": [statistics.mean(crash) - min(crash) for crash in crashes],
        "first to last observer": [max(crash) - min(crash) for crash in crashes],
    }.items():
        print(f"  {measure}: mean {show_mean(samples)}, median {show_median(samples)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/ft-federation"))
    parser.add_argument("--crashes", type=int, default=500, help="of agents; 0 skips Serf")
    parser.add_argument("--simulated", type=int, default=3000, help="crashes of simulated hosts")
    parser.add_argument("--clusters", type=int, default=5, help="that run side by side")
    parser.add_argument("--port", type=int, default=17946, help="the first of 16 for each cluster")
    options = parser.parse_args()
    describe("model", measure_model(options.program, options.simulated))
    if options.crashes > 0:
        describe("serf", asyncio.run(measure_serf(options.port, options.clusters, options.crashes)))


if __name__ == "__main__":
    main()
