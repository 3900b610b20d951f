# SPDX-License-Identifier: GPL-2.0-only
"""What the page is made of, and how it words numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from matplotlib.figure import Figure  # type: ignore[import]

MOST_ROWS = 500
NOTHING = "\N{EN DASH}"


class Table:
    """The first rows of a table, as text. A folded one opens on a click."""

    def __init__(
        self,
        title: str,
        header: Sequence[str],
        rows: Iterable[Sequence[object]],
        total: int = 0,
        folded: bool = True,
    ) -> None:
        self.title = title
        self.header = header
        self.rows = [[show(cell) for cell in row] for row in islice(rows, MOST_ROWS)]
        self.total = max(total, len(self.rows))
        self.folded = folded


@dataclass
class Section:
    """A heading with its figure. The notes say what the figure aggregates or lacks."""

    name: str
    title: str
    caption: str = ""
    figure: Figure | None = None
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def show(value: object) -> str:
    if value is None or value != value:
        return NOTHING
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.6g}"
    return str(value)


def choose_unit(nanoseconds: float) -> tuple[float, str]:
    """The nanoseconds in the unit that suits a time, and the unit's name."""
    for size, name in ((1e9, "s"), (1e6, "ms"), (1e3, "µs")):
        if nanoseconds >= size:
            return size, name
    return 1, "ns"


def show_time(nanoseconds: float | None) -> str:
    if nanoseconds is None or nanoseconds != nanoseconds:
        return NOTHING
    size, unit = choose_unit(nanoseconds)
    return f"{show(float(f'{nanoseconds / size:.4g}'))} {unit}"


def show_instant(nanoseconds: int) -> str:
    """With every digit, so that it can be found in events.csv."""
    seconds, rest = divmod(nanoseconds, 10**9)
    return f"{seconds}.{rest:09}".rstrip("0").rstrip(".") + " s"


def count_of(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
