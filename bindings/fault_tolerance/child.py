# SPDX-License-Identifier: GPL-2.0-only
"""Python's side of the library's Sweep, which makes each run in a process of its own."""

import json
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from ._extension import core
from .definition import Definition
from .errors import InputError, ProcessError, SimulationError

Handler = Callable[[list[Any]], bytes | None]
"""Takes an event's fields. If its tap reacts, it gives a fault schedule, which may be empty."""

Job = tuple[list[bytes], Definition | None]
"""A run's flags, and its Python code."""

Failure = InputError | SimulationError


def make_job(arguments: Sequence[str], definition: Definition | None) -> Job:
    try:
        return [os.fsencode(argument) for argument in arguments], definition
    except UnicodeError as error:
        raise InputError(str(error)) from None


class Runs(ABC):
    """What core.sweep runs. It calls these methods with the places of a point and a seed."""

    def __init__(self, program: str, taps: Sequence[tuple[core.Tap, Handler]] = ()) -> None:
        self.program = program
        self.taps = [tap for tap, _ in taps]
        self._handlers = [handler for _, handler in taps]

    @abstractmethod
    def prepare(self, point: int, seed: int) -> Job | None:
        """None skips the run."""

    @abstractmethod
    def take(self, point: int, seed: int, ending: str | Failure) -> None:
        """Gets the text of the report, or why there is none."""

    def hear(self, message: bytes) -> bytes:
        tap, *fields = json.loads(message)
        return self._handlers[tap](fields) or b""

    def finish(self, point: int, seed: int, fate: core.Fate, text: bytes, output: bytes) -> None:
        ending: str | Failure
        if fate == core.Fate.DIED:
            ending = SimulationError(text.decode(errors="replace"))
        else:
            if output:
                print(output.decode(errors="replace"), end="", file=sys.stderr)
            if fate == core.Fate.REFUSED:
                ending = InputError(text.decode(errors="replace"))
            else:
                answer = json.loads(text)
                ending = answer if isinstance(answer, str) else ProcessError(*answer)
        self.take(point, seed, ending)


def run_once(program: str, job: Job, taps: Sequence[tuple[core.Tap, Handler]]) -> str:
    """Gives the text of the report."""
    reports = []

    class One(Runs):
        def prepare(self, point: int, seed: int) -> Job:
            return job

        def take(self, point: int, seed: int, ending: str | Failure) -> None:
            if not isinstance(ending, str):
                raise ending
            reports.append(ending)

    core.sweep(One(program, taps), 1, 1, 1, None)
    return reports[0]
