# SPDX-License-Identifier: GPL-2.0-only
"""Hands a plan to the library's Sweep, and says which of its runs are stored already."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from numbers import Integral
from pathlib import Path

from .._extension import core
from ..child import Failure, Job, Runs, make_job
from ..errors import InputError
from ..experiment import Experiment
from ..locks import try_to_lock
from ..results import Result, ResultError
from ..values import to_text
from .plan import COLUMNS, MAX_RUNS, Grid, Plan, Point, list_seeds
from .tables import Campaign, Outcome, check_folder

Measure = Callable[[Result], Mapping[str, float]]


def sweep(
    experiment: Experiment,
    vary: Grid | None = None,
    *,
    out: str | os.PathLike[str],
    seeds: int | Iterable[int] = 10,
    jobs: int | None = None,
    confidence: float = 0.95,
    measure: Measure | None = None,
    time_limit: float | None = None,
    progress: bool = True,
) -> Campaign:
    """Runs each combination of values with each seed, except those that out holds already.

    A seed is an RngRun, and a count stands for 1 and up. jobs is one for each core by default.
    measure adds metrics of your own. A run that takes more than time_limit seconds is an error.
    """
    if not isinstance(experiment, Experiment):
        raise InputError(
            f"{experiment!r} is not a Federation, a Consensus, an Election or a Protocol"
        )
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs: {jobs!r} is not 1 or more")
    if not 0 < confidence < 1:
        raise InputError(f"confidence: {confidence} is not between 0 and 1")
    if time_limit is not None and not 0 < time_limit < 1e9:
        raise InputError(f"time limit: {time_limit} is not between 0 and 1e9 seconds")
    if not to_text(out):
        raise InputError("out: the folder's name is empty")
    folder = Path(to_text(out)).resolve()
    seed_list = list_seeds(seeds)
    plan = Plan(experiment, {} if vary is None else vary, len(seed_list), folder)
    with _locked(folder):
        check_folder(folder)
        points = plan.make_points()
        # Points with the same settings share their runs.
        distinct = [*{(point.folder, point.error): point for point in points}.values()]
        with _progress_bar(len(distinct) * len(seed_list), progress) as count:
            runs = _Runs(experiment.program, plan, distinct, seed_list, measure, count)
            core.sweep(
                runs, len(distinct), len(seed_list), jobs and min(jobs, MAX_RUNS), time_limit
            )
        outcomes = [(p, {s: runs.done[p.folder, p.error, s] for s in seed_list}) for p in points]
        campaign = Campaign(folder, plan.parameters, outcomes, confidence)
        campaign.write()
    return campaign


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context((folder / ".lock").open("a"))
        except OSError as error:
            raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
        if not try_to_lock(lock.fileno()):
            raise InputError(f"{folder}: another campaign is running there")
        yield


class _Runs(Runs):
    def __init__(
        self,
        program: str,
        plan: Plan,
        points: list[Point],
        seeds: list[int],
        measure: Measure | None,
        count: Callable[[Outcome], None],
    ) -> None:
        super().__init__(program)
        self._plan = plan
        self._points = points
        self._seeds = seeds
        self._measure = measure
        self._count = count
        self._folders: dict[tuple[int, int], Path] = {}
        self.done: dict[tuple[Path, str, int], Outcome] = {}

    def prepare(self, point: int, seed: int) -> Job | None:
        planned, run = self._points[point], self._seeds[seed]
        if planned.error:
            self._record(point, seed, Outcome("error", planned.error))
            return None
        folder, result = _find_run(planned.folder, run)
        # A run publishes its summary last, and in one step: it is the only record of progress.
        if result and _is_whole(result):
            self._record(point, seed, self._judge(result, reused=True))
            return None
        self._folders[point, seed] = folder
        flags = [*planned.arguments, f"--RngRun={run}", f"--out={folder}"]
        try:
            return make_job(flags, planned.definition)
        except InputError as error:
            self.take(point, seed, error)
            return None

    def take(self, point: int, seed: int, ending: str | Failure) -> None:
        folder = self._folders.pop((point, seed))
        if not isinstance(ending, str):
            outcome = Outcome("error", self._plan.store.explain(str(ending)))
        elif changed := self._points[point].find_changed_file():
            # Without its summary, the run is made again.
            (folder / "summary.json").unlink()
            outcome = Outcome("error", f"{changed} has changed during the campaign; run it again")
        else:
            outcome = self._judge(Result(folder), reused=False)
        self._record(point, seed, outcome)

    def _record(self, point: int, seed: int, outcome: Outcome) -> None:
        planned = self._points[point]
        self.done[planned.folder, planned.error, self._seeds[seed]] = outcome
        self._count(outcome)

    def _judge(self, result: Result, *, reused: bool) -> Outcome:
        found = result.summary["properties"]
        # A user's invariant may have the name of another column.
        taken = {*COLUMNS, *self._plan.parameters}
        properties = {
            f"{name} (property)" if name in taken else name: str(about["verdict"])
            for name, about in found.items()
        }
        problems = [
            f"{name}{'' if about['promised'] else ' (not promised)'}: {about['witness']}"
            for name, about in found.items()
            if about["verdict"] == "failed"
        ]
        verdict, metrics = result.verdict, dict(result.metrics)
        if self._measure:
            try:
                own = {str(k): _to_number(v) for k, v in self._measure(result).items()}
                if clashes := own.keys() & {*taken, *properties}:
                    raise ValueError(f"{min(clashes)} is a column already")
                metrics |= own
            except Exception as error:
                verdict, metrics = "error", {}
                problems.insert(0, f"measure: {error!r}")
        return Outcome(verdict, "; ".join(problems), result.folder, metrics, reused, properties)


def _find_run(point: Path, seed: int) -> tuple[Path, Result | None]:
    """A run's folder, and what it holds. One with a summary that cannot be read is left alone."""
    folder, attempt = point / str(seed), 1
    while os.path.lexists(folder / "summary.json"):
        with suppress(ResultError):
            return folder, Result(folder)
        attempt += 1
        folder = point / f"{seed}-{attempt}"
    return folder, None


def _is_whole(result: Result) -> bool:
    return result.complete and all((result.folder / f).exists() for f in result.summary["files"])


def _to_number(value: float) -> float:
    """Truth values and whole numbers stay so, since that says what their mean can be."""
    # NumPy's truth values are no bools.
    if type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    return int(value) if isinstance(value, Integral) else float(value)


@contextmanager
def _progress_bar(total: int, shown: bool) -> Iterator[Callable[[Outcome], None]]:
    from tqdm import tqdm

    failed = 0

    def count(outcome: Outcome) -> None:
        nonlocal failed
        if outcome.failed:
            failed += 1
            bar.set_postfix(failed=failed, refresh=False)
        bar.update()

    # In a log, each update stays.
    pause = 0.2 if sys.stderr.isatty() else 5
    with tqdm(total=total, unit="run", mininterval=pause, disable=not shown) as bar:
        yield count
