# SPDX-License-Identifier: GPL-2.0-only
"""The campaign command."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NoReturn

from ..commands import run_command
from ..errors import InputError
from ..experiment import Consensus, Election, Experiment, Federation
from ..protocol import Protocol
from .runner import sweep
from .tables import Campaign, Outcome

_PROGRAMS: dict[str, tuple[type[Experiment], list[str]]] = {
    "federation": (
        Federation,
        ["*detection_time.mean_ns", "*mistake_duration.mean_ns", "*wan.bytes"],
    ),
    "consensus": (Consensus, ["*_decision.mean_ns", "consensus.messages"]),
    "election": (Election, ["last_episode.to_tree.*"]),
    "run": (Protocol, ["protocol.*.mean", "protocol.*.count", "messages.sent"]),
}
_PROBLEMS_SHOWN = 10


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse's own status, 2, means a failed property here.
        raise InputError(f"{message}; --help shows the usage")


def _make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="campaign",
        allow_abbrev=False,
        usage="%(prog)s PROGRAM --out=DIR [--vary NAME VALUE...]... [FLAG]...",
        description="Sweeps parameters and seeds over all cores. Run it again to resume. Any other "
        "--flag=value goes to every run: the program's own, or an attribute.",
        epilog="Exit status: 0 if no run failed, 1 for bad input or a run without a result, 2 if a "
        "promised property failed, 130 after Ctrl-C.",
    )
    add = parser.add_argument
    add("program", choices=_PROGRAMS, type=lambda name: name.removeprefix("ft-"))
    add("--out", required=True, metavar="DIR", help="folder for the runs and the two tables")
    add(
        "--vary",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="a flag or an attribute, and its values; several are crossed",
    )
    add("--seeds", default="10", help="how many, or a range such as 11-20 (default: 10)")
    add("--jobs", type=int, help="runs at a time (default: one for each core)")
    add("--confidence", type=float, default=0.95, help="of the intervals (default: 0.95)")
    add("--timeLimit", type=float, metavar="SECONDS", help="after which a run is an error")
    add("--show", action="append", metavar="PATTERN", help="metrics to print, such as '*.p99_ns'")
    add("--quiet", action="store_true", help="no progress bar")
    return parser


def _parse_seeds(text: str) -> int | range:
    first, dash, last = text.partition("-")
    try:
        return range(int(first), int(last) + 1) if dash else int(text)
    except ValueError:
        raise InputError(f"--seeds={text}: write a count, or a range such as 11-20") from None


def _sweep(arguments: Sequence[str] | None) -> tuple[Campaign, list[str]]:
    given, flags = _make_parser().parse_known_args(arguments)
    kind, headline = _PROGRAMS[given.program]
    experiment = kind()
    for flag in flags:
        name, _, value = flag.lstrip("-").partition("=")
        if not flag.startswith("-"):
            raise InputError(f"{flag}: not a flag; write --name=value")
        # Unlike any other flag, these add up.
        before = experiment.options.get(name) if name in ("load", "library") else None
        experiment.set(name, [before, value] if before else value)
    vary: dict[str, list[str]] = {}
    for name, *values in given.vary:
        if not values or name in vary:
            raise InputError(f"--vary {name}: name it once, with its values: --vary hosts 4 8 16")
        vary[name] = values
    campaign = sweep(
        experiment,
        vary,
        out=given.out,
        seeds=_parse_seeds(given.seeds),
        jobs=given.jobs,
        confidence=given.confidence,
        time_limit=given.timeLimit,
        progress=not given.quiet,
    )
    return campaign, given.show or headline


def _print_estimates(campaign: Campaign, patterns: Iterable[str]) -> None:
    lines = [
        [*campaign.parameters, "metric", "mean", f"{100 * campaign.confidence:g}% interval", "n"]
    ]
    for row in campaign.estimates:
        if row["n"] > 0 and any(fnmatchcase(row["metric"], pattern) for pattern in patterns):
            metric, unit = row["metric"], 1
            if metric.endswith("_ns"):
                metric, unit = metric.removesuffix("_ns") + " (ms)", 1_000_000
            mean, low, high = (row[column] / unit for column in ("mean", "low", "high"))
            interval = "" if math.isnan(low) else f"{low:.6g} to {high:.6g}"
            numbers = [f"{mean:.6g}", interval, str(row["n"])]
            lines.append([*(row[name] for name in campaign.parameters), metric, *numbers])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines if len(lines) > 1 else []:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _describe(labels: Mapping[str, object]) -> str:
    return "".join(f"{name}={label} " for name, label in labels.items())


def _print_failures(campaign: Campaign) -> None:
    # Runs that fail in one way must not hide a run that fails in another.
    alike: dict[tuple[str, tuple[str, ...]], dict[str, dict[int, Outcome]]] = {}
    for point, by_seed in campaign.outcomes:
        for seed, run in by_seed.items():
            if run.failed:
                points = alike.setdefault((run.verdict, run.broken), {})
                points.setdefault(_describe(point.labels), {})[seed] = run
    for (verdict, _), points in alike.items():
        kind = verdict if verdict in ("failed", "error") else "failed, not promised"
        for point_name, runs in list(points.items())[:_PROBLEMS_SHOWN]:
            seed, run = next(iter(runs.items()))
            others = f" and {len(runs) - 1} more" if len(runs) > 1 else ""
            print(f"{kind}: {point_name}seed {seed}{others}: {run.problem}")
        if len(points) > _PROBLEMS_SHOWN:
            print(f"... and the like at {len(points) - _PROBLEMS_SHOWN} more points")


def _count_verdicts(runs: Iterable[Outcome]) -> str:
    counts = Counter(
        f"{run.verdict} but for a property that was not promised"
        if run.broken and run.verdict != "failed"
        else run.verdict
        for run in runs
    )
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.items())


def main(arguments: Sequence[str] | None = None) -> int:
    """Gives the exit status."""
    try:
        campaign, patterns = _sweep(arguments)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. The finished runs are kept; the same command resumes.", file=sys.stderr)
        return 130
    _print_estimates(campaign, patterns)
    _print_failures(campaign)
    runs = [run for _, by_seed in campaign.outcomes for run in by_seed.values()]
    verdicts, counts = {run.verdict for run in runs}, _count_verdicts(runs)
    print(f"Runs: {counts}; {campaign.reused} reused. See {campaign.folder}/table.csv and runs.csv")
    return 1 if "error" in verdicts else 2 if "failed" in verdicts else 0


if __name__ == "__main__":
    run_command(main)
