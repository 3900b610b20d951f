# SPDX-License-Identifier: GPL-2.0-only
"""What a run's process needs of a Python protocol: its class, its options and its checks."""

from __future__ import annotations

import copy
import dataclasses
import io
import logging
import random
import sys
from collections.abc import Callable, MutableMapping, MutableSequence, MutableSet, Sequence
from numbers import Real
from typing import Any, NamedTuple

from ._extension import core
from .errors import InputError
from .process import Disk, Process
from .traces import Event
from .values import to_text

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class Check(NamedTuple):
    """An invariant or a metric."""

    is_metric: bool
    name: str
    function: Callable[[Event], object]
    all_events: bool


def name_protocol(process: type) -> str:
    """What --protocol says of a class. No registered protocol has such a name."""
    return f"python:{process.__name__}"


def list_options(process: type) -> dict[str, bool | int | float | str]:
    """The class attributes that a run can set, with their defaults."""
    values: dict[str, Any] = {
        name: getattr(process, name, None) for name in dir(process) if name[0] != "_"
    }
    return {k: v for k, v in values.items() if type(v) in (bool, int, float, str)}


def check_class(process: object) -> None:
    """Raises an InputError for a class that would not run as its author means it."""
    from difflib import get_close_matches

    if not isinstance(process, type) or not issubclass(process, Process):
        raise InputError(f"{process!r} is not a subclass of Process, or a protocol's name")
    if taken := list_options(process).keys() & {"id", "incarnation", "random", "disk", "node"}:
        raise InputError(f"{process.__name__}.{min(taken)}: the name is taken; choose another")
    own = {name.lower().replace("_", ""): name for name in dir(process) if name not in dir(Process)}
    for handler, default in vars(Process).items():
        if handler.startswith("on_") and getattr(process, handler) is default:
            for near in get_close_matches(handler.replace("_", ""), own, cutoff=0.93):
                raise InputError(f"{process.__name__}.{own[near]} is never called; write {handler}")


class Assumption(NamedTuple):
    """What a protocol assumes, and the actions that break it."""

    text: str
    broken_by: tuple[str, ...]


class Definition:
    """Its methods run in the run's own process, so they change nothing of the user's."""

    def __init__(
        self,
        process: type[Process] | None,
        checks: Sequence[Check],
        assumptions: Sequence[Assumption],
    ) -> None:
        self.process = process
        self.assumptions = assumptions
        self.checks = checks
        self._defaults = list_options(process) if process else {}
        self._chosen: dict[str, object] = {}
        self._has_started = False
        members = {name: getattr(process, name, None) for name in dir(process) if name[:2] != "__"}
        kinds = MutableSequence, MutableSet, MutableMapping
        self._containers = {k: v for k, v in members.items() if isinstance(v, kinds)}
        self.defaults = {name: to_text(value) for name, value in self._defaults.items()}
        self.name = process.__name__ if process else ""
        listens = process is not None and process.on_suspect is not Process.on_suspect
        self.detector = "hierarchical" if listens else "none"

    def enter(self) -> None:
        """Sends what is printed to the run's log, and makes the shared generators repeat."""
        # Another thread may have held the lock of an old stream at the fork.
        old = [sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__]
        raw = io.FileIO(2, "w", closefd=False)
        sys.stdout = sys.stderr = io.TextIOWrapper(raw, "utf-8", "replace", write_through=True)
        for logger in [logging.root, *logging.root.manager.loggerDict.values()]:
            for handler in getattr(logger, "handlers", ()):
                if type(handler) is logging.StreamHandler and handler.stream in old:
                    handler.stream = sys.stderr
        _seed_shared_generators(0)

    def set(self, name: str, text: str) -> str | None:
        """Gives the cause if the text is not like the option's default."""
        if text == self.defaults[name]:
            return None
        default = self._defaults[name]
        try:
            self._chosen[name] = _parse(text, default)
        except (KeyError, InputError):
            kind = "true or false" if isinstance(default, bool) else "a number or a time"
            return f"{text!r} is not {kind}"
        setattr(self.process, name, self._chosen[name])
        return None

    def create(self, host: core.Host, seed: int) -> Process:
        """A process that can act already in its __init__."""
        assert self.process is not None
        process = object.__new__(self.process)
        process._ft_host = host
        process.id, process.incarnation = host.id(), host.incarnation()
        process.random, process.disk = random.Random(seed), Disk(host)
        if not self._has_started:
            self._has_started = True
            _seed_shared_generators((seed + 1) % 2**32)
        # Through a list of the class, hosts would share memory, and it would outlast a crash.
        vars(process).update(copy.deepcopy(self._containers))
        # A dataclass has its defaults in its __init__.
        fields = dataclasses.fields(process) if dataclasses.is_dataclass(process) else ()
        given = {f.name: self._chosen[f.name] for f in fields if f.init and f.name in self._chosen}
        self.process.__init__(process, **given)
        return process

    def list_checks(self) -> list[tuple[bool, str, Callable[..., object], bool]]:
        """Each function takes the fields of an event."""
        return [(c.is_metric, c.name, _wrap(c), c.all_events) for c in self.checks]


def _seed_shared_generators(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


def _parse(text: str, default: object) -> object:
    if isinstance(default, bool):
        return _TRUTHS[text.lower()]
    if isinstance(default, str):
        return text
    try:
        number = float(text)
    except ValueError:
        return core.parse_time(text) / 1e9
    if isinstance(default, int) and number.is_integer():
        return int(text) if text.lstrip("+-").isdigit() else int(number)
    return number


def _wrap(check: Check) -> Callable[..., object]:
    def call(time_ns: int, node: int, name: str, subject: Any, value: str, emitted: bool) -> object:
        fields = {"name": name, "subject": subject, "value": value or None, "emitted": emitted}
        result: Any = check.function(Event(time_ns=time_ns, node=node, **fields))
        result = result.item() if hasattr(result, "item") else result  # one of NumPy's numbers
        if check.is_metric and (result is None or isinstance(result, Real)):
            return None if result is None else float(result)
        if not check.is_metric and (result is None or isinstance(result, str)):
            return (result or "").encode(errors="replace")
        wanted = "a number" if check.is_metric else "a witness as text"
        raise TypeError(f"{check.name!r} must return {wanted} or None, and returned {result!r}")

    return call
