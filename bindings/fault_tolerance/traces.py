# SPDX-License-Identifier: GPL-2.0-only
"""The trace sources that callbacks can be attached to, and their events."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, NamedTuple

from ._extension import core
from .errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd  # type: ignore[import]


class Event(SimpleNamespace):
    """One firing of a trace source, with the fields that trace_sources lists. vars() gives all.

    An invariant's or a metric's has name, subject and value, as in events.csv, and emitted.
    """

    time_ns: int
    node: int | None
    """As in events.csv; None on a federation's router."""

    @property
    def time(self) -> float:
        """In seconds."""
        return self.time_ns / 1e9


class Listener(NamedTuple):
    """A callback on a trace source. The simulation waits for one that reacts."""

    source: str
    callback: Callable[[Event], object]
    reacts: bool


@cache
def known_sources() -> dict[str, core.TraceSource]:
    """By full name."""
    return {f"{source.type}::{source.name}": source for source in core.trace_sources()}


def find_source(name: str) -> str:
    """The full name of a source. The namespace may be left out and, for the module's, the type."""
    sources = known_sources()
    for full in name, f"ns3::ft::{name}", f"ns3::{name}", f"ns3::ft::FailureDetector::{name}":
        if full in sources:
            return full
    ours = {full.removeprefix("ns3::ft::"): full for full in sources if "::ft::" in full}
    found = [short for short in ours if short.endswith(f"::{name}")]
    if len(found) > 1:
        raise InputError(f"the trace source {name!r} may be any of {', '.join(found)}")
    if not found:
        raise unknown("trace source", name, {*ours, *(s.split("::")[-1] for s in ours)})
    return ours[found[0]]


def trace_sources() -> pd.DataFrame:
    """The sources that a callback can take, with the fields of their events."""
    import pandas as pd

    rows = [(name, source.fields, source.help) for name, source in known_sources().items()]
    return pd.DataFrame(rows, columns=["source", "fields", "help"]).set_index("source").sort_index()
