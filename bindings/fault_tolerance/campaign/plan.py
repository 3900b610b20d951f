# SPDX-License-Identifier: GPL-2.0-only
"""The points of a sweep, each with a folder that is named after all that decides its results."""

from __future__ import annotations

import functools
import itertools
import json
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

from .._extension import core
from ..definition import Definition
from ..errors import InputError
from ..experiment import Experiment
from ..graphs import is_graph
from ..inputs import FILE_OPTIONS, Inputs, Store, digest, to_arguments
from ..values import is_frame, keep, to_text
from .fingerprint import describe_code, describe_file, find_files

MAX_RUNS = 1_000_000
COLUMNS = ("seed", "verdict", "problem", "folder")
ESTIMATE = ("metric", "mean", "low", "high", "std", "n", "failed")

Grid = Mapping[str, Any] | Iterable[Mapping[str, Any]]
"""The values of each option, to be crossed; or a list of points. Values in a dict have labels."""

_Choice = tuple[str, object, object]  # an option's name, a value's label, and the value


@dataclass(frozen=True)
class Point:
    """One combination of values."""

    labels: dict[str, object]
    folder: Path
    arguments: list[str]
    error: str = ""
    """Why it cannot be run."""
    definition: Definition | None = None
    files: Mapping[str, str] = field(default_factory=dict)
    """The digest of each file that its runs use in place."""

    def find_changed_file(self) -> str:
        """Empty if all are as they were when the campaign began."""
        return next((path for path, was in self.files.items() if describe_file(path) != was), "")


def list_seeds(seeds: int | Iterable[int]) -> list[int]:
    """A count stands for 1 and up."""
    try:
        wanted = seeds if isinstance(seeds, Iterable) else range(1, operator.index(seeds) + 1)
        listed = [operator.index(seed) for seed in _list_once(wanted)]
    except TypeError:
        raise InputError(f"seeds: {seeds!r} is neither a count nor whole numbers") from None
    if not listed or len(set(listed)) < len(listed):
        raise InputError("seeds: there must be at least one, and none twice")
    return listed


class Plan:
    """Copies the input files, so that one that changes later cannot reach a run."""

    def __init__(self, experiment: Experiment, vary: Grid, seeds: int, folder: Path) -> None:
        if experiment.listeners:
            raise InputError("a campaign takes no callbacks, since a resumed run would skip them")
        self._experiment = experiment
        self._folder = folder
        self._combinations = _combine(vary, seeds)
        self._copies: dict[str, str] = {}
        self._find_files = functools.cache(find_files)
        self.store = Store(folder / "inputs")
        self.parameters = list(
            dict.fromkeys(name for choices in self._combinations for name, _, _ in choices)
        )
        varied = [experiment.canonical(name) for name in self.parameters]
        if len(set(varied)) < len(varied):
            raise InputError(f"two of {', '.join(self.parameters)} are the same option")
        self.parameters = [*map(_name_column, self.parameters)]
        if "RngRun" in (*varied, *experiment.options):
            raise InputError("RngRun: a campaign sets it from its seeds")
        self._simulator = [
            digest(Path(os.fsdecode(core.library_path())).read_bytes()),
            *(os.environ.get(name) for name in ("NS_ATTRIBUTE_DEFAULT", "NS_GLOBAL_VALUE")),
        ]

    def make_points(self) -> list[Point]:
        """A point with bad input keeps its place, with the error."""
        return [self._make_point(choices) for choices in self._combinations]

    def _make_point(self, choices: tuple[_Choice, ...]) -> Point:
        labels = {_name_column(name): label for name, label, _ in choices}
        experiment = self._experiment.replace(**{name: value for name, _, value in choices})
        try:
            options = {k: self._freeze(k, value) for k, value in experiment.options.items()}
            texts = Inputs(self._experiment.program, options, self.store).texts
        except InputError as error:
            return Point(labels, self._folder, [], str(error))
        # The order of flags does not matter. That of attributes may.
        settings = [
            (name, text.replace(str(self._folder), ""))
            for name, text in sorted(texts.items(), key=lambda s: "" if "::" in s[0] else s[0])
        ]
        # A command, an attribute or a protocol's flag may name files too, which are not copied.
        named = [text for name, text in sorted(texts.items()) if name not in FILE_OPTIONS]
        paths = [*self._find_files(texts.get("node", "")), *named]
        files = {path: found for path in paths if (found := describe_file(path))}
        definition = experiment.define()
        code = ""
        if definition:
            code = describe_code(definition.process, definition.checks, definition.assumptions)
        identity = json.dumps(
            [experiment.program, self._simulator, settings, code, [*files.values()]]
        )
        folder = self._folder / "runs" / digest(identity.encode())
        return Point(labels, folder, to_arguments(texts), definition=definition, files=files)

    def _freeze_library(self, path: str) -> str:
        """An item of load may also be a share of cross traffic."""
        if path not in self._copies and os.path.isfile(path):
            try:
                contents = Path(path).read_bytes()
            except OSError as error:
                raise InputError(f"{path}: {error.strerror}") from None
            self._copies[path] = self.store.put(os.path.basename(path), contents, path)
        return self._copies.get(path, path)

    def _freeze(self, name: str, value: object) -> object:
        if name in ("load", "library"):
            text = to_text(value)
            return [*map(self._freeze_library, [text] if os.path.isfile(text) else text.split(","))]
        if name not in FILE_OPTIONS or not isinstance(value, str | bytes | os.PathLike):
            return value
        path = to_text(value)
        if path not in self._copies and os.path.exists(path):
            try:
                contents = core.read_text_file(os.fsencode(path))
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            self._copies[path] = self.store.put(os.path.basename(path), contents, path)
        return self._copies.get(path, path)


def _name_column(option: str) -> str:
    """A protocol's option may have the name of one of the tables' own columns."""
    return f"{option} (option)" if option in (*COLUMNS, *ESTIMATE) else option


def _combine(vary: Grid, seeds: int) -> list[tuple[_Choice, ...]]:
    if isinstance(vary, Mapping):
        axes = [_list_choices(name, values) for name, values in vary.items()]
        count = math.prod(map(len, axes))
        combinations: Iterable[tuple[_Choice, ...]] = itertools.product(*axes)
    else:
        points = _list_once(vary) if isinstance(vary, Iterable) else []
        if not points or not all(isinstance(point, Mapping) for point in points):
            raise InputError("vary: give a dict of each option's values, or a list of points")
        count = len(points)
        combinations = (
            tuple((name, _label(value, n), value) for name, value in point.items())
            for n, point in enumerate(points)
        )
    if count * seeds > MAX_RUNS:
        raise InputError(f"the campaign is past the limit of {MAX_RUNS:,} runs")
    return list(combinations)


def _list_choices(name: str, values: object) -> list[_Choice]:
    if isinstance(values, Mapping):
        choices = [(name, _label(label, 0), value) for label, value in values.items()]
    elif isinstance(values, str | bytes) or _is_input(values) or not isinstance(values, Iterable):
        raise InputError(f"{name}: give a list of values, or a dict of them by label")
    else:
        choices = [(name, _label(value, n), value) for n, value in enumerate(_list_once(values))]
    if not choices or len({label for _, label, _ in choices}) < len(choices):
        raise InputError(f"{name}: there must be at least one value, and none twice")
    return [(name, label, keep(value)) for name, label, value in choices]


def _list_once(values: Iterable[Any]) -> list[Any]:
    """Enough of them to tell that they are too many."""
    return list(itertools.islice(values, MAX_RUNS + 1))


def _is_input(value: object) -> bool:
    return is_graph(value) or is_frame(value)


def _label(value: object, position: int) -> object:
    """What the tables show of a value: itself if it is short, or else its place in the list."""
    if isinstance(value, Real):
        return value
    if value is None:
        return "default"
    if isinstance(value, type):
        return value.__name__
    if not _is_input(value):
        try:
            text = to_text(value)
        except InputError:
            return f"#{position}"
        if not isinstance(value, Sized) or isinstance(value, str) or 0 < len(text) <= 40:
            return text
    return f"#{position}"
