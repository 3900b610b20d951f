# SPDX-License-Identifier: GPL-2.0-only
"""A campaign's runs, and their means with confidence intervals."""

from __future__ import annotations

import csv
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, unknown
from .plan import Point

if TYPE_CHECKING:
    import pandas as pd  # type: ignore[import]

COLUMNS = ("seed", "verdict", "problem", "folder")
_ESTIMATE = ("metric", "mean", "low", "high", "std", "n", "failed")


@dataclass(frozen=True)
class Outcome:
    """How one run ended."""

    verdict: str
    """A result's, or "error" for a run without one."""
    problem: str = ""
    folder: Path | None = None
    metrics: Mapping[str, float] = field(default_factory=dict)
    reused: bool = False

    @property
    def failed(self) -> bool:
        return self.verdict in ("failed", "error")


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
        self._metrics = list(dict.fromkeys(name for run in every for name in run.metrics))
        self._counts = f"{len(every)} runs, {sum(run.failed for run in every)} failed"

    def __repr__(self) -> str:
        return f"<Campaign {str(self.folder)!r}: {self._counts}>"

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each point and metric, with Student's interval for the mean over n runs."""
        return _frame(self.estimates, [*self.parameters, *_ESTIMATE])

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
        """A row for each run, with a column for each metric."""
        return _frame(list(self._list_runs()), [*self.parameters, *COLUMNS, *self._metrics])

    @property
    def failures(self) -> pd.DataFrame:
        """The runs that broke a promised property, or ended in an error."""
        failed = self.runs["verdict"].isin(["failed", "error"])
        return self.runs.loc[failed, [*self.parameters, *COLUMNS]]

    @cached_property
    def estimates(self) -> list[dict[str, Any]]:
        """The rows of the table, for which pandas is not needed."""
        rows = []
        for point, by_seed in self.outcomes:
            runs = by_seed.values()
            failed = sum(run.failed for run in runs)
            for metric in self._metrics:
                samples = [run.metrics.get(metric, math.nan) for run in runs]
                estimate = _estimate([x for x in samples if math.isfinite(x)], self.confidence)
                rows.append({**point.labels, "metric": metric, **estimate, "failed": failed})
        return rows

    def _list_runs(self) -> Iterator[dict[str, Any]]:
        for point, by_seed in self.outcomes:
            for seed, run in by_seed.items():
                facts = seed, run.verdict, run.problem, str(run.folder or "")
                yield {**point.labels, **dict(zip(COLUMNS, facts, strict=True)), **run.metrics}

    def write(self) -> None:
        """Replaces each of the two files in one step."""
        for name, columns, rows in (
            ("runs.csv", [*COLUMNS, *self._metrics], self._list_runs()),
            ("table.csv", list(_ESTIMATE), iter(self.estimates)),
        ):
            header = [*self.parameters, *columns]
            draft = self.folder / f".{name}"
            try:
                with draft.open("w", newline="", encoding="utf-8", errors="replace") as file:
                    writer = csv.writer(file)
                    writer.writerow(map(_to_cell, header))
                    writer.writerows([_to_cell(row.get(key)) for key in header] for row in rows)
                draft.replace(self.folder / name)
            except OSError as error:
                raise InputError(f"{self.folder / name}: {error.strerror}") from error


def _estimate(samples: list[float], confidence: float) -> dict[str, float]:
    # scipy.stats has the same function, and takes several times as long to import.
    from scipy.special import stdtrit  # type: ignore[import]

    n = len(samples)
    mean = math.fsum(samples) / n if n > 0 else math.nan
    std = math.sqrt(math.fsum((x - mean) ** 2 for x in samples) / (n - 1)) if n > 1 else math.nan
    half = float(stdtrit(n - 1, (1 + confidence) / 2)) * std / math.sqrt(n) if n > 1 else math.nan
    return {"mean": mean, "low": mean - half, "high": mean + half, "std": std, "n": n}


def _to_cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    # A spreadsheet would run such text as a formula.
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def _frame(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
