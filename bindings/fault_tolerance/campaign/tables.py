# SPDX-License-Identifier: GPL-2.0-only
"""A campaign's runs, and their means with confidence intervals."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, unknown
from ..own_files import OwnFiles, is_plain_file
from .intervals import Range, estimate_mean, estimate_recurrence
from .plan import COLUMNS, ESTIMATE, Point

if TYPE_CHECKING:
    import pandas as pd  # type: ignore[import]

_RUNS, _TABLE = "runs.csv", "table.csv"


@dataclass(frozen=True)
class Outcome:
    """How one run ended."""

    verdict: str
    """A result's, or "error" for a run without one."""
    problem: str = ""
    folder: Path | None = None
    metrics: Mapping[str, float] = field(default_factory=dict)
    reused: bool = False
    properties: Mapping[str, str] = field(default_factory=dict)
    """The verdict on each, promised or not."""

    @property
    def broken(self) -> tuple[str, ...]:
        """The properties that failed."""
        return tuple(name for name, verdict in self.properties.items() if verdict == "failed")

    @property
    def failed(self) -> bool:
        return self.verdict in ("failed", "error") or bool(self.broken)


class Campaign:
    """What a sweep found. The frames are in its folder too, as table.csv and runs.csv."""

    def __init__(
        self,
        folder: Path,
        parameters: list[str],
        outcomes: list[tuple[Point, dict[int, Outcome]]],
        confidence: float,
    ) -> None:
        self.folder = folder
        self.parameters = parameters
        self.confidence = confidence
        self.outcomes = outcomes
        every = [outcome for _, by_seed in outcomes for outcome in by_seed.values()]
        self.reused = sum(outcome.reused for outcome in every)
        """How many runs the folder held already."""
        names = dict.fromkeys(name for run in every for name in run.metrics)
        self._recurrences = {
            f"{place}.mean_ns": (name, f"{place}.count")
            for name in names
            if (place := name.removesuffix(".time_at_risk_ns")).endswith(".mistake_recurrence")
        }
        self._metrics = list({**names, **self._recurrences})
        self._every = every
        properties = dict.fromkeys(name for run in every for name in run.properties)
        self._facts = [*COLUMNS, *properties]
        self._counts = f"{len(every)} runs, {sum(run.failed for run in every)} failed"

    def __repr__(self) -> str:
        return f"<Campaign {str(self.folder)!r}: {self._counts}>"

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each point and metric, with Student's interval for the mean over n runs."""
        return _frame(self.estimates, [*self.parameters, *ESTIMATE])

    def of(self, metric: str) -> pd.DataFrame:
        """The table's rows for one metric."""
        if metric not in self._metrics:
            raise unknown("metric", metric, self._metrics)
        rows = self.table[self.table["metric"] == metric]
        return rows.drop(columns="metric").reset_index(drop=True)

    def plot(self, metric: str, x: str | None = None) -> Any:
        """A matplotlib Figure of one metric against a varied option, by default the first."""
        from .plot import plot

        x = next(iter(self.parameters), "") if x is None else x
        if x not in self.parameters:
            raise unknown("varied option", x, self.parameters)
        return plot(self.of(metric), metric, x, [name for name in self.parameters if name != x])

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with a column for each property and each metric."""
        return _frame(list(self._list_runs()), [*self.parameters, *self._facts, *self._metrics])

    @property
    def failures(self) -> pd.DataFrame:
        """The runs that broke any property, promised or not, or ended in an error."""
        return self.runs.loc[[run.failed for run in self._every], [*self.parameters, *self._facts]]

    @cached_property
    def estimates(self) -> list[dict[str, Any]]:
        """The rows of the table, for which pandas is not needed."""
        ranges = {name: Range.of(name, _list_values(self._every, name)) for name in self._metrics}
        rows = []
        for point, by_seed in self.outcomes:
            runs = by_seed.values()
            failed = sum(run.failed for run in runs)
            for metric, possible in ranges.items():
                if metric in self._recurrences:
                    times, counts = (_list_values(runs, name) for name in self._recurrences[metric])
                    pairs = list(zip(times, counts, strict=True))
                    estimate = estimate_recurrence(pairs, self.confidence)
                else:
                    estimate = estimate_mean(_list_values(runs, metric), possible, self.confidence)
                rows.append({**point.labels, "metric": metric, **estimate, "failed": failed})
        return rows

    def _list_runs(self) -> Iterator[dict[str, Any]]:
        for point, by_seed in self.outcomes:
            for seed, run in by_seed.items():
                facts = seed, run.verdict, run.problem, str(run.folder or "")
                row = {**point.labels, **dict(zip(COLUMNS, facts, strict=True)), **run.properties}
                yield row | {name: +value for name, value in run.metrics.items()}

    def write(self) -> None:
        """Replaces the two files, unless one of them is not as a campaign wrote it."""
        tables = (
            (_RUNS, [*self._facts, *self._metrics], self._list_runs()),
            (_TABLE, list(ESTIMATE), iter(self.estimates)),
        )
        advice = ". The runs are kept, and the same campaign reuses them"
        with _tables(self.folder, advice) as files, files.replacing(_TABLE, self.folder) as drafts:
            for name, columns, rows in tables:
                header = [*self.parameters, *columns]
                with open(
                    drafts / name, "w", newline="", encoding="utf-8", errors="replace"
                ) as file:
                    writer = csv.writer(file)
                    writer.writerow(map(_to_cell, header))
                    writer.writerows([_to_cell(row.get(key)) for key in header] for row in rows)


def check_folder(folder: Path) -> None:
    """Raises an InputError if a table would take the place of a file that must stay."""
    with _tables(folder, ", or choose another folder") as files:
        files.check([_RUNS, _TABLE])


@contextmanager
def _tables(folder: Path, advice: str) -> Iterator[OwnFiles]:
    try:
        yield OwnFiles(folder, ".tables", _list_released)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}{advice}") from error


def _list_released(folder: Path) -> Iterator[str]:
    """Release 0.2.0's tables have its columns, whole rows, and the line ends of Python's writer."""
    for name, columns in (_RUNS, COLUMNS), (_TABLE, ESTIMATE):
        text = (folder / name).read_bytes() if is_plain_file(folder / name) else b""
        if ",".join(columns).encode() in text.partition(b"\n")[0] and text.endswith(b"\r\n"):
            with suppress(csv.Error):
                rows = csv.reader(io.StringIO(text.decode(errors="replace"), newline=""))
                if len({len(row) for row in rows}) == 1:
                    yield name


def _list_values(runs: Iterable[Outcome], metric: str) -> list[float]:
    return [value for run in runs if math.isfinite(value := run.metrics.get(metric, math.nan))]


def _to_cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    # A spreadsheet would run such text as a formula.
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def _frame(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
