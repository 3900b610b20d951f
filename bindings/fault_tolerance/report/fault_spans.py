# SPDX-License-Identifier: GPL-2.0-only
"""From the rows of injected.csv to the time that each fault lasted, and whom it struck."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..results import Result, ResultError, to_nanoseconds

# What each action ends.
_UNDOES = {
    "recover": ("crash", "device-crash"),
    "router-recover": ("router-crash",),
    "link-up": ("link-down",),
    "heal": ("partition",),
    "mend": ("cut", "cut-one-way"),
}
# These last until their next row, and one with the value 0 only ends the last.
_SETTINGS = {"loss", "delay", "drop", "duplicate", "slow", "link-delay"}
_LASTING_FOR_THEIR_VALUE = {"pause", "disk-stall"}
_LASTING = _SETTINGS.union(*_UNDOES.values())
BOTH_WAYS = {"cut", "mend", "link-down", "link-up", "link-delay"}


@dataclass(frozen=True)
class Hosts:
    """A set of hosts or vertices, as rising ranges with both ends included."""

    ranges: tuple[tuple[int, int], ...]

    @classmethod
    def parse(cls, text: str) -> "Hosts":
        """An empty cell is everyone."""
        ends = (word.partition("-") for word in text.split())
        ranges = sorted((int(first), int(last or first)) for first, _, last in ends)
        return cls(tuple(ranges)) if ranges else EVERYONE

    def __bool__(self) -> bool:
        return bool(self.ranges)

    def __and__(self, other: "Hosts") -> "Hosts":
        pairs = ((max(a, c), min(b, d)) for a, b in self.ranges for c, d in other.ranges)
        return Hosts(tuple((first, last) for first, last in pairs if first <= last))

    def __sub__(self, other: "Hosts") -> "Hosts":
        firsts = [0, *(last + 1 for _, last in other.ranges)]
        lasts = [*(first - 1 for first, _ in other.ranges), _LAST]
        return self & Hosts(tuple(zip(firsts, lasts, strict=True)))

    def __str__(self) -> str:
        return " ".join(
            f"{a} and up" if b == _LAST else str(a) if a == b else f"{a}-{b}"
            for a, b in self.ranges
        )

    @property
    def only(self) -> int | None:
        """Its member, if it has just one."""
        (first, _), (_, last) = self.ranges[0], self.ranges[-1]
        return first if first == last else None


_LAST = 2**64 - 1
EVERYONE = Hosts(((0, _LAST),))


@dataclass(frozen=True)
class Span:
    """A fault, or the part of one that ended at one time. An instant has no end."""

    action: str
    target: Hosts
    peer: Hosts
    value: float | None
    is_time: bool  # If so, the value is in nanoseconds; else it is a chance.
    start: int
    end: int | None = None


def find_spans(result: Result) -> list[Span]:
    """In the order of their starts. Those that outlast the run end with it."""
    if not result.has("injected.csv"):
        return []
    ledger = _Ledger()
    duration = result.summary["duration_ns"]
    faults = result.faults.astype({"for_ns": object})
    try:
        for time, action, target, peer, value, length in faults.itertuples(index=False):
            is_time = value.endswith("s")
            number = to_nanoseconds(value) if is_time else float(value) if value else None
            span = Span(action, Hosts.parse(target), Hosts.parse(peer), number, is_time, time)
            if action in _LASTING_FOR_THEIR_VALUE:
                length = to_nanoseconds(value)
            if isinstance(length, int):
                # It only hides what is in force, which holds again afterwards.
                ledger.keep_open(replace(span, end=min(time + length, duration)))
            else:
                ledger.add(replace(span, end=duration if action in _LASTING else None))
    except ValueError as error:
        raise ResultError(f"{result.folder / 'injected.csv'}: damaged: {error}") from error
    return sorted(ledger.list_spans(), key=lambda span: span.start)


class _Ledger:
    """The spans so far. Those that a later row may still cut short are kept by action and host."""

    def __init__(self) -> None:
        self._closed: list[Span] = []
        self._open: dict[str, dict[int | None, list[Span]]] = defaultdict(dict)

    def list_spans(self) -> Iterator[Span]:
        yield from self._closed
        for by_host in self._open.values():
            for spans in by_host.values():
                yield from spans

    def add(self, row: Span) -> None:
        """Takes a row that does not say how long it lasts."""
        is_setting = row.action in _SETTINGS
        ended = False
        for action in (row.action,) if is_setting else _UNDOES.get(row.action, ()):
            ended |= self._end(action, row.target, row.peer, row.start)
            if row.action in BOTH_WAYS:
                ended |= self._end(action, row.peer, row.target, row.start)
        is_zero = is_setting and row.action != "link-delay" and not row.value
        if row.action in _UNDOES or is_zero:
            # A recovery after a self-halt, say, ends nothing that was injected.
            self._closed += [] if ended else [replace(row, end=None)]
        elif row.end is None:
            self._closed.append(row)
        else:
            self.keep_open(row)

    def keep_open(self, span: Span) -> None:
        self._open[span.action].setdefault(span.target.only, []).append(span)

    def _end(self, action: str, target: Hosts, peer: Hosts, time: int) -> bool:
        """Ends what lasts from the target to the peer, and tells whether there was any."""
        by_host = self._open[action]
        keys = list(by_host) if target.only is None else [target.only, None]
        ended = False
        for span in [span for key in keys for span in by_host.pop(key, [])]:
            targets, peers = span.target & target, span.peer & peer
            if span.end is not None and span.end < time:
                self._closed.append(span)
            elif targets and peers:
                ended = True
                self._closed.append(replace(span, target=targets, peer=peers, end=time))
                for rest in (span.target - target, span.peer), (targets, span.peer - peer):
                    if all(rest):
                        self.keep_open(replace(span, target=rest[0], peer=rest[1]))
            else:
                self.keep_open(span)
        return ended
