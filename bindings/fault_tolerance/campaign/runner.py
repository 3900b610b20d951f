# SPDX-License-Identifier: GPL-2.0-only
"""Runs a plan. Each simulation is a process of its own, so the executor's threads only wait."""

from __future__ import annotations

import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from numbers import Integral
from pathlib import Path

from ..child import Child
from ..errors import InputError, SimulationError
from ..experiment import Experiment
from ..locks import try_to_lock
from ..results import Result, ResultError
from ..values import to_text
from .plan import COLUMNS, Grid, Plan, Point, list_seeds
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
    jobs = len(os.sched_getaffinity(0)) if jobs is None else jobs
    if not isinstance(experiment, Experiment):
        raise InputError(
            f"{experiment!r} is not a Federation, a Consensus, an Election or a Protocol"
        )
    if not isinstance(jobs, int) or jobs < 1:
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
        runner = _Runner(experiment, plan, measure, time_limit)
        outcomes = runner.run_all(points, seed_list, jobs, progress)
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


class _Runner:
    def __init__(
        self, experiment: Experiment, plan: Plan, measure: Measure | None, time_limit: float | None
    ) -> None:
        self._program = experiment.program
        self._plan = plan
        self._measure = measure
        self._time_limit = time_limit
        self._children: set[Child] = set()
        self._stopped = False
        self._lock = threading.Lock()
        self._measuring = threading.Lock()

    def run_all(
        self, points: list[Point], seeds: list[int], jobs: int, progress: bool
    ) -> list[tuple[Point, dict[int, Outcome]]]:
        # Points with the same settings share their runs.
        distinct = {(point.folder, point.error): point for point in points}
        # Seed by seed, so that slow points are spread out and the estimate of time holds.
        waiting = ((point, seed) for seed in seeds for point in distinct.values())
        running: dict[Future[Outcome], tuple[Path, str, int]] = {}
        done: dict[tuple[Path, str, int], Outcome] = {}
        total = len(seeds) * len(distinct)
        with _progress_bar(total, progress) as count, ThreadPoolExecutor(jobs) as executor:
            try:
                while len(done) < total:
                    # A short queue, since Ctrl-C has to wait until it is cleared.
                    for point, seed in itertools.islice(waiting, 4 * jobs - len(running)):
                        future = executor.submit(self._obtain, point, seed)
                        running[future] = point.folder, point.error, seed
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        done[running.pop(future)] = future.result()
                        count(future.result())
            finally:
                executor.shutdown(wait=False, cancel_futures=True)
                self._stop()
        return [(p, {s: done[p.folder, p.error, s] for s in seeds}) for p in points]

    def _stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                child.cancel()

    def _obtain(self, point: Point, seed: int) -> Outcome:
        if point.error:
            return Outcome("error", point.error)
        folder, result = _find_run(point.folder, seed)
        # A run publishes its summary last, and in one step: it is the only record of progress.
        if result and _is_whole(result):
            return self._judge(result, reused=True)
        try:
            self._simulate(point, [f"--RngRun={seed}", f"--out={folder}"])
        except (InputError, SimulationError) as error:
            return Outcome("error", self._plan.store.explain(str(error)))
        if changed := point.find_changed_file():
            # Without its summary, the run is made again.
            (folder / "summary.json").unlink()
            return Outcome("error", f"{changed} has changed during the campaign; run it again")
        return self._judge(Result(folder), reused=False)

    def _simulate(self, point: Point, arguments: list[str]) -> None:
        child = Child()
        with self._lock:
            self._children.add(child)
            if self._stopped:
                child.cancel()
        try:
            flags = [*point.arguments, *arguments]
            child.run(self._program, flags, (), point.definition, self._time_limit)
        finally:
            with self._lock:
                self._children.remove(child)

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
                with self._measuring:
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
