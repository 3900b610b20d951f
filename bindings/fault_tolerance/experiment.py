# SPDX-License-Identifier: GPL-2.0-only
"""Federations, consensus and elections, composed from the options of their programs."""

from __future__ import annotations

import copy
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Hashable, Iterable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ._extension import core
from .child import Handler, make_job, run_once
from .errors import InputError, unknown
from .graphs import NodeNumber
from .inputs import TABLES, Inputs, Store, name_lines, row_places, to_arguments
from .results import Result
from .traces import Event, Listener, find_source, known_sources
from .values import keep, to_text

if TYPE_CHECKING:
    import pandas as pd  # type: ignore[import]

    from .definition import Definition

_ANSWER = "the callback's faults"
_NODES = ("node", "leader", "parent")


class Run(Result):
    """A result, which prints as its program's report."""

    def __init__(self, folder: Path, text: str) -> None:
        super().__init__(folder)
        self._text = text

    def __str__(self) -> str:
        return self._text.rstrip()


class Experiment:
    """The options and callbacks of a run. It holds nothing of ns-3's, and can be run many times.

    Keyword arguments are the program's flags, as wanLoss or wan_loss; None restores the default.
    """

    program: ClassVar[str]

    def __init__(self, topology: object = None, **options: object) -> None:
        self.options: dict[str, object] = {}
        self.listeners: list[Listener] = []
        for name, value in {"topology": topology, **options}.items():
            self.set(name, value)

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{type(self).__name__}({options})"

    @classmethod
    def flags(cls) -> pd.DataFrame:
        """Every option, with its default and its meaning."""
        return _tabulate([option for option in core.options(cls.program) if option[0] != "out"])

    def canonical(self, name: str) -> str:
        """The program's name for an option or an attribute."""
        return self._find_option(name)

    def define(self) -> Definition | None:
        """The Python code that runs inside the simulation, if there is any."""
        return None

    def _find_option(self, name: str, others: Iterable[str] = ()) -> str:
        if not isinstance(name, str):
            raise InputError(f"{name!r} is not the name of an option")
        if "::" in name:
            if "=" in to_text(name):
                raise InputError(f"{name!r} is not the name of an attribute")
            return name if name.startswith("ns3::") else f"ns3::ft::{name}"
        names = _option_names(self.program)
        if _fold(name) == "out":
            raise InputError("give out to run(), or to the campaign")
        if _fold(name) not in names:
            raise unknown(f"{self.program} option", name, [*others, *names.values()])
        return names[_fold(name)]

    def set(self, name: str, value: object) -> Self:
        """Sets an option, or any attribute: "ns3::Type::Name", or the module's "Type::Name"."""
        name = self.canonical(name)
        if value is None:
            self.options.pop(name, None)
        else:
            self.options[name] = keep(value)
        return self

    def replace(self, **options: object) -> Self:
        """A copy with other options."""
        other = copy.copy(self)
        other.options, other.listeners = dict(self.options), list(self.listeners)
        for name, value in options.items():
            other.set(name, value)
        return other

    def on(self, source: str, callback: Callable[[Event], object]) -> Self:
        """Calls back with each event of a trace source, in order. The simulation runs ahead."""
        return self._listen(source, callback, reacts=False)

    def react(self, source: str, callback: Callable[[Event], object]) -> Self:
        """Like on, but the simulation waits: the callback may give faults, timed from the event."""
        return self._listen(source, callback, reacts=True)

    def _listen(self, source: str, callback: Callable[[Event], object], *, reacts: bool) -> Self:
        if not callable(callback):
            raise InputError(f"{source}: a {type(callback).__name__} cannot be called")
        self.listeners.append(Listener(find_source(source), callback, reacts))
        return self

    def number_of(self, node: Hashable) -> int:
        """The number of a domain, or an election's id of a node, by its name or label."""
        options = {k: v for k, v in self.options.items() if k not in TABLES}
        with tempfile.TemporaryDirectory() as folder:
            store = Store(Path(folder))
            try:
                return NodeNumber(Inputs(self.program, options, store).numbers.find(node))
            except InputError as error:
                raise InputError(store.explain(str(error))) from None

    def run(self, out: str | os.PathLike[str] | None = None, **options: object) -> Run:
        """Simulates, with any further options for this run alone.

        Without out, the result's folder is temporary, and goes when the result does.
        """
        experiment = self.replace(**options)
        if out is not None:
            if not to_text(out):
                raise InputError("out: the folder's name is empty")
            return experiment._run(Path(to_text(out)).absolute())
        folder = tempfile.mkdtemp(prefix="fault-tolerance-")
        with ExitStack() as on_error:
            on_error.callback(shutil.rmtree, folder, ignore_errors=True)
            result = experiment._run(Path(folder))
            on_error.pop_all()
        weakref.finalize(result, _remove_own, folder, os.getpid())
        return result

    def _run(self, out: Path) -> Run:
        store = Store(out / "inputs")
        inputs = Inputs(self.program, self.options, store)
        last_answer = b""

        def handle(listener: Listener) -> Handler:
            names = known_sources()[listener.source].fields

            def handler(fields: list[Any]) -> bytes | None:
                nonlocal last_answer
                event = dict(zip(names, fields, strict=True))
                if listener.reacts:
                    event |= {k: NodeNumber(event[k]) for k in _NODES if event.get(k) is not None}
                faults = listener.callback(Event(**event))
                if not listener.reacts:
                    return None
                try:
                    last_answer = b"" if faults is None else inputs.to_table("faults", faults)
                except InputError as error:
                    raise InputError(f"{_ANSWER}: {error}") from None
                return last_answer

            return handler

        taps = [(core.Tap(known_sources()[x.source], x.reacts), handle(x)) for x in self.listeners]
        try:
            arguments = to_arguments(inputs.texts | {"out": str(out)})
            text = run_once(self.program, make_job(arguments, self.define()), taps)
        except InputError as error:
            message = store.explain(str(error))
            error.args = (name_lines(message, _ANSWER, _ANSWER, row_places(last_answer)),)
            raise
        return Run(out, store.explain(text))


class Federation(Experiment):
    """A failure detector on a federation, as ft-federation runs it."""

    program = "federation"


class Consensus(Experiment):
    """Consensus on a federation's detector, as ft-consensus runs it."""

    program = "consensus"


class Election(Experiment):
    """Self-stabilizing leader election, as ft-election runs it."""

    program = "election"


def attributes() -> pd.DataFrame:
    """The attributes of the module and of ns-3, with their defaults."""
    return _tabulate(sorted(core.attributes()))


def _tabulate(settings: list[tuple[str, str, str]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(settings, columns=["name", "default", "help"]).set_index("name")


def _fold(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


@cache
def _option_names(program: str) -> dict[str, str]:
    return {"load": "load"} | {_fold(name): name for name, _, _ in core.options(program)}


def _remove_own(folder: str, owner: int) -> None:
    # A worker of multiprocessing has a copy of its parent's results.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
