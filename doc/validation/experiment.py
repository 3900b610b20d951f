# SPDX-License-Identifier: GPL-2.0-only
"""What each entry of the validation page works with: it runs commands, and writes tables."""

import csv
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fault_tolerance.report import write_report
from matplotlib.figure import Figure  # type: ignore[import]


class ValidationError(Exception):
    """A command failed, or did not print what its entry reads."""


class Experiment:
    """Commands run in `work`. What goes into `out` is committed, and the manual includes it."""

    def __init__(self, work: Path, out: Path) -> None:
        self.work = work
        self.out = out

    def run(self, command: str, statuses: Sequence[int] = (0,), listed: bool = True) -> str:
        """Gives the output of a shell command, which the page lists as the entry's method."""
        if listed:
            with (self.out / "commands.txt").open("a") as commands:
                print(command, file=commands)
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.work,
            env=os.environ | {"TMP": str(self.work)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode not in statuses:
            raise ValidationError(
                f"{command} ended with status {done.returncode}:\n{done.stdout[-4000:]}"
            )
        return done.stdout

    def simulate(self, command: str, listed: bool = True) -> Any:
        """Gives the summary of a program in which every promised property must hold."""
        self.run(f"{command} --out=results", listed=listed)
        summary = json.loads((self.work / "results/summary.json").read_text())
        if summary["verdict"] != "held":
            raise ValidationError(f"{command} gave the verdict {summary['verdict']}")
        return summary

    def suite(self, name: str, scenarios: int, statuses: Sequence[int] = (0,)) -> str:
        command = f"FT_SCENARIOS={scenarios} ft-test-runner --suite={name} --verbose"
        return self.run(command, statuses)

    def unit_tests(self, pattern: str, scenarios: int | None = None) -> str:
        count = "" if scenarios is None else f"FT_SCENARIOS={scenarios} "
        output = self.run(f"{count}ft-unit-tests --gtest_filter='{pattern}'")
        find(r"PASSED +\] ([1-9]\d*) test", output)  # A filter that matches nothing passes too.
        return output

    def table(self, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        with (self.out / f"{name}.csv").open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(header)
            for row in rows:
                if len(row) != len(header):
                    raise ValidationError(f"the row {row} does not fit the columns {header}")
                writer.writerow(group_digits(str(cell)) for cell in row)

    def figure(self, name: str, figure: Figure) -> None:
        figure.savefig(self.out / f"{name}.png", dpi=130, metadata={"Software": None})

    def figure_of_report(self, name: str, results: str, section: str) -> None:
        page = write_report(self.work / results)
        shutil.copyfile(page.with_name(f"{section}.png"), self.out / f"{name}.png")


@dataclass(frozen=True)
class Entry:
    write: Callable[[Experiment], None]
    quick: bool = False
    needs_data: bool = False


def find(pattern: str, output: str) -> list[Any]:
    """Every match in a program's output, of which there must be one."""
    if matches := re.findall(pattern, output, re.MULTILINE):
        return matches
    raise ValidationError(f"nothing matches '{pattern}' in:\n{output}")


def printed_rows(label: str, output: str) -> list[list[str]]:
    """The rows of a printed table that have such a label. A time and its unit are one cell."""
    return [
        [name, *re.findall(r"\S+(?: [mun]?s\b)?", cells)]
        for name, cells in find(rf"^({label})  +(.*)$", output)
    ]


def group_digits(cell: str) -> str:
    return re.sub(r"(?<![\w.:])\d{4,}(?![\w.:])", lambda number: f"{int(number[0]):,}", cell)


def in_ms(nanoseconds: int) -> str:
    return f"{nanoseconds / 1e6:.1f} ms"
