# SPDX-License-Identifier: GPL-2.0-only
"""The injected faults, as a panel above any figure that runs along the time of the whole run."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection  # type: ignore[import]
from matplotlib.colors import to_rgba  # type: ignore[import]

from ..results import Result
from . import style
from .fault_spans import BOTH_WAYS, EVERYONE, Hosts, Span, find_spans
from .section import Section, Table, count_of, show_instant, show_time

MOST_ROWS = 20
MOST_VALUES = 12
_ROW_INCHES = 0.16
_BAND_ROWS = 3
_CHARACTERS_IN_A_LINE = 100

_COLOURS = {
    action: colour
    for colour, actions in {
        style.GREY: "crash device-crash router-crash recover router-recover",
        style.RED: "cut cut-one-way partition link-down mend heal link-up",
        style.ORANGE: "loss drop duplicate",
        style.BLUE: "delay link-delay",
        style.GREEN: "pause slow disk-stall",
    }.items()
    for action in actions.split()
}


@dataclass
class _Row:
    """One action on one target; or a band, which has all its targets from top to bottom."""

    label: str
    spans: list[Span]
    is_band: bool = False

    @property
    def height(self) -> int:
        return _BAND_ROWS if self.is_band else 1


class Faults:
    """A run's faults. A folder from before injected.csv has none."""

    def __init__(self, result: Result) -> None:
        self.spans = find_spans(result)
        self._duration: int = max(result.summary["duration_ns"], 1)
        is_election = "election" in result.summary
        self._host = "node" if is_election else "host"
        self._domain = "node" if is_election else "domain"
        self._vertex = "node" if is_election else "vertex"
        self._rows = self._arrange()

    @property
    def only_crashes(self) -> bool:
        """If so, a figure of the hosts' outages has shown them all."""
        return all(span.action in ("crash", "recover") for span in self.spans)

    def make_figure(
        self, section: Section, heights: list[float], margin: float, unit: float, panel: bool
    ) -> list[Any]:
        """Gives the section a figure, and gives its axes of these heights below the faults."""
        above = [_ROW_INCHES * sum(row.height for row in self._rows) + 0.1] * panel
        section.figure = style.new_figure(sum(above + heights) + margin + 0.1 * panel)
        grid = section.figure.add_gridspec(len(above + heights), height_ratios=above + heights)
        every: list[Any] = []
        for place in [*range(len(above), grid.nrows), *range(len(above))]:
            every.append(section.figure.add_subplot(grid[place], sharex=next(iter(every), None)))
            every[-1].tick_params(labelbottom=place == grid.nrows - 1)
        if panel:
            self._draw(every.pop(), section, unit)
        return every

    def tabulate(self) -> Table:
        def show_end(span: Span) -> str | None:
            if span.end is None:
                return None
            return "the end" if span.end >= self._duration else show_instant(span.end)

        rows = (
            [show_instant(s.start), show_end(s), s.action, self._name_targets(s), _show_value(s)]
            for s in self.spans
        )
        return Table("Faults", ["from", "until", "action", "on", "value"], rows, len(self.spans))

    def _name_kind(self, action: str) -> str:
        if action.startswith("link-") or action == "loss":
            return self._vertex
        is_domain = action.startswith("router-") or action in ("partition", "heal")
        return self._domain if is_domain else self._host

    def _name_targets(self, span: Span) -> str:
        target = "all" if span.target == EVERYONE else str(span.target)
        if span.peer != EVERYONE:
            return f"{target} {'↔' if span.action in BOTH_WAYS else '→'} {span.peer}"
        if span.target == EVERYONE:
            return target
        return f"{self._name_kind(span.action)}{'s' * (span.target.only is None)} {target}"

    def _arrange(self) -> list[_Row]:
        """The actions with the most targets become bands, until the rows are few enough."""
        actions: dict[str, dict[tuple[Hosts, Hosts], list[Span]]] = defaultdict(dict)
        for span in self.spans:
            actions[span.action].setdefault((span.target, span.peer), []).append(span)
        rows, bands = sum(map(len, actions.values())), set()
        for action, targets in sorted(actions.items(), key=lambda item: -len(item[1])):
            if rows > MOST_ROWS and len(targets) > _BAND_ROWS:
                bands.add(action)
                rows -= len(targets) - _BAND_ROWS
        arranged = []
        for action, targets in actions.items():
            if action in bands:
                spans = [span for alike in targets.values() for span in alike]
                arranged.append(_Row(f"{action} ({len(spans):,})", spans, is_band=True))
            else:
                arranged += [
                    _Row(f"{action} {self._name_targets(spans[0])}", spans)
                    for spans in targets.values()
                ]
        return arranged

    def _draw(self, axes: Any, section: Section, unit: float) -> None:
        tops = np.cumsum([0, *(row.height for row in self._rows)])
        for row, top in zip(self._rows, tops, strict=False):
            (self._draw_band if row.is_band else self._draw_row)(axes, row, top, unit)
        labels = [style.to_label(row.label, 34) for row in self._rows]
        axes.set_yticks((tops[:-1] + tops[1:]) / 2, labels, size=7)
        axes.set_ylim(tops[-1], 0)
        axes.set_yticks(tops, minor=True)
        axes.tick_params(axis="y", which="both", length=0)
        axes.grid(axis="y", which="minor")
        section.caption += (
            f" At the top, {count_of(len(self.spans), 'fault')}: a bar while one lasts, and a "
            "diamond for an instant."
        )
        if any(row.is_band for row in self._rows):
            section.notes.append(
                "Aggregated: an action with many targets has one tall row, with its count in "
                "brackets. The targets run from top to bottom, and the table has peers and values."
            )

    def _draw_row(self, axes: Any, row: _Row, top: int, unit: float) -> None:
        _draw_spans(axes, row, [(span, top + 0.15, top + 0.85) for span in row.spans], unit)
        free_from = 0.0
        for span in row.spans if len(row.spans) <= MOST_VALUES else []:
            text = style.to_label(_show_value(span) or "")
            width = (len(text) + 2) * self._duration / _CHARACTERS_IN_A_LINE
            end = span.start if span.end is None else span.end
            start: float = span.start if end - span.start >= width else end
            if start + width > self._duration:
                start = span.start - width
            covers = any(s is not span and start < s.start < start + width for s in row.spans)
            if text and start >= free_from and not covers:
                beside = {"xytext": (4, 0), "textcoords": "offset points", "va": "center_baseline"}
                axes.annotate(text, (start / unit, top + 0.5), size=6.5, **beside)
                free_from = start + width

    def _draw_band(self, axes: Any, row: _Row, top: int, unit: float) -> None:
        pieces = [(span, ends) for span in row.spans for ends in span.target.ranges]
        known = [end for _, ends in pieces for end in ends if end < EVERYONE.ranges[0][1]]
        low, high = min(known), max(known)
        step = (_BAND_ROWS - 0.4) / (high - low + 1)
        places = [
            (span, top + 0.2 + step * (a - low), top + 0.2 + step * (min(b, high) + 1 - low))
            for span, (a, b) in pieces
        ]
        _draw_spans(axes, row, places, unit)
        margin = {"xycoords": ("axes fraction", "data"), "size": 6, "va": "center", "ha": "left"}
        kind = self._name_kind(row.spans[0].action)
        for number, y in (low, top + 0.5), (high, top + _BAND_ROWS - 0.5):
            axes.annotate(f" {kind} {number}", (1, y), **margin)


def _draw_spans(axes: Any, row: _Row, places: list[tuple[Span, float, float]], unit: float) -> None:
    """Each span between two heights. An outline keeps even the shortest in sight."""
    colour = _COLOURS.get(row.spans[0].action, style.PINK)
    boxes, instants = [], []
    for span, top, bottom in places:
        if span.end is None:
            instants.append((span.start / unit, (top + bottom) / 2))
        else:
            left, right = span.start / unit, span.end / unit
            boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
    look = {"facecolor": to_rgba(colour, 0.35), "edgecolor": colour, "linewidth": 0.6}
    axes.add_collection(PolyCollection(boxes, label=row.label, **look), autolim=False)
    if instants:
        size = 2 if row.is_band else 3.5
        axes.plot(*np.transpose(instants), "D", color=colour, ms=size, label=row.label)


def _show_value(span: Span) -> str | None:
    if span.value is None:
        return None
    if not span.is_time:
        return f"{100 * span.value:.4g}%"
    sign = "\N{MINUS SIGN}" if span.value < 0 else "+" if span.action == "clock-jump" else ""
    return sign + show_time(abs(span.value)) if span.value else "0"
