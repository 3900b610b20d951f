# SPDX-License-Identifier: GPL-2.0-only
"""The experiment of a user's own protocol."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from .definition import Assumption, Check, Definition, check_class, list_options
from .errors import InputError
from .experiment import Experiment
from .process import Process
from .traces import Event


class Protocol(Experiment):
    """A protocol on every host, as ft-run runs it.

    It is a subclass of Process, or the name of a registered one, which load="FILE.so" may bring.
    With node="COMMAND", an outside program runs in its place.
    """

    program = "run"

    def __init__(
        self,
        protocol: type[Process] | str | None = None,
        topology: object = None,
        **options: object,
    ) -> None:
        self.checks: tuple[Check, ...] = ()
        self.assumptions: tuple[Assumption, ...] = ()
        super().__init__()
        for name, value in {"protocol": protocol, "topology": topology, **options}.items():
            self.set(name, value)

    def canonical(self, name: str) -> str:
        """The protocol's own options go by their exact names."""
        protocol = self.options.get("protocol")
        if isinstance(protocol, type):
            own = list_options(protocol)
            if isinstance(name, str) and name[:11] in ("federation.", "federation_"):
                return "federation." + self._find_option(name[11:])
            return name if name in own else self._find_option(name, own)
        try:
            return self._find_option(name)
        except InputError:
            # Only the run knows the flags of a library's protocol, and refuses any other.
            if not isinstance(name, str) or name == "out" or "=" in name:
                raise
            return name

    def set(self, name: str, value: object) -> Self:
        if name == "protocol" and not (value is None or isinstance(value, str)):
            check_class(value)
        return super().set(name, value)

    def invariant(
        self, name: str, check: Callable[[Event], str | None], *, all_events: bool = False
    ) -> Self:
        """Adds a property. check takes each emitted event, and gives a witness or None.

        With all_events it also gets crashes, recoveries and suspicions. It runs in the run's own
        process, so each run starts from the state that check has now, and leaves it unchanged.
        """
        return self._add(Check(False, name, check, all_events))

    def metric(
        self, name: str, measure: Callable[[Event], float | None], *, all_events: bool = False
    ) -> Self:
        """Like invariant, but measure gives a sample or None. The summary has their statistics."""
        return self._add(Check(True, name, measure, all_events))

    def assumes(self, text: str, *broken_by: str) -> Self:
        """States an assumption, and the actions that break it, such as "clock-jump".

        If one of them has struck before an invariant fails, the verdict says so.
        """
        if not all(isinstance(part, str) for part in (text, *broken_by)):
            raise InputError("give the assumption, and the actions that break it, as text")
        self.assumptions += (Assumption(text, broken_by),)
        return self

    def _add(self, check: Check) -> Self:
        if not isinstance(check.name, str) or not callable(check.function):
            raise InputError(f"{check.name!r}: give a name, and a function that takes an event")
        self.checks += (check,)
        return self

    def define(self) -> Definition | None:
        protocol = self.options.get("protocol")
        process = protocol if isinstance(protocol, type) else None
        is_defined = process or self.checks or self.assumptions
        return Definition(process, self.checks, self.assumptions) if is_defined else None
