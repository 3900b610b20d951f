# SPDX-License-Identifier: GPL-2.0-only
"""Faults, crashes and suspicions over time, counted in one pass over the events."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]
from matplotlib.colors import LogNorm  # type: ignore[import]
from numpy.typing import NDArray

from ..results import Result
from . import accusations, style
from .faults import Faults
from .section import Section, Table, choose_unit, count_of, show_instant, show_time

BINS = 400
MOST_ROWS = 40
MOST_BANDS = 100
MOST_CRASHES = 1_000

_SWIM_LOOKS = {"accuse": ("v", style.ORANGE, "accused"), "refute": ("^", style.GREEN, "refuted")}

Counts = NDArray[np.int64]


class _Tally:
    """Counts events by the host that they are about and by time, in bounded memory."""

    def __init__(self, result: Result) -> None:
        self.hosts: int = result.summary["topology"]["hosts"]
        self.duration: int = max(result.summary["duration_ns"], 1)
        self.band_size = -(-self.hosts // MOST_BANDS)
        shape = (-(-self.hosts // self.band_size), BINS)
        kinds = ["suspect", "trust", "crash", *accusations.EVENTS]
        self.bands = {kind: np.zeros(shape, np.int64) for kind in kinds}
        self.accusations = accusations.Accusations()
        # While the hosts are few, each has its own counts as well.
        self.involved = {crash["host"] for crash in result.summary["crashes"]}
        self.rows: dict[tuple[str, int], Counts] = defaultdict(lambda: np.zeros(BINS, np.int64))
        self.recoveries: dict[tuple[int, int], int] = {}
        for events in result.iter_events():
            if accusations.can_occur(result):
                # A user's protocol on top may emit an "accuse" that names no host.
                is_host = (events["subject"] < self.hosts).fillna(False)
                events = events[is_host | (events["event"] != "accuse")]
                self.accusations.add(events)
            for kind in kinds if accusations.can_occur(result) else kinds[:3]:
                self._count(kind, events[events["event"] == kind])
            if len(result.summary["crashes"]) <= MOST_CRASHES:
                for row in events[events["event"] == "recover"].itertuples():
                    self.recoveries[row.node, int(row.value) - 1] = row.time_ns

    def _count(self, kind: str, events: pd.DataFrame) -> None:
        hosts = events["node" if kind in ("crash", "refute") else "subject"].to_numpy(np.int64)
        bins = np.minimum(events["time_ns"].to_numpy() * (BINS / self.duration), BINS - 1)
        bins = bins.astype(np.int64)
        counts = self.bands[kind]
        cells = hosts // self.band_size * BINS + bins
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        present = np.flatnonzero(np.bincount(hosts)).tolist()
        self.involved.update(present)
        for host in present if len(self.involved) <= MOST_ROWS else []:
            self.rows[kind, host] += np.bincount(bins[hosts == host], minlength=BINS)


def draw(result: Result, faults: Faults) -> Section:
    tally = _Tally(result)
    crashes = result.summary["crashes"]
    tables = [faults.tabulate(), _list_crashes(crashes), tally.accusations.tabulate()]
    section = Section("timeline", "Faults, crashes and suspicions", tables=tables)
    unit, unit_name = choose_unit(tally.duration)
    time_axis = {"xlabel": f"time ({unit_name})", "xlim": (0, tally.duration / unit)}
    if not tally.involved:
        section.caption = "No host crashed, and none was suspected."
        if faults.spans:
            faults.make_figure(section, [], 0.4, unit, panel=True)
            section.figure.axes[0].set(**time_axis)  # type: ignore[union-attr]
        return section
    metrics = result.summary["metrics"]
    mistakes = sum(metrics[place]["mistake_duration"]["count"] for place in ("local", "remote"))
    section.caption = (
        f"{count_of(len(crashes), 'crash', 'crashes')}, "
        f"{count_of(tally.bands['suspect'].sum(), 'suspicion')} and "
        f"{count_of(mistakes, 'mistake')}. Above, the host that they are about; below, their "
        f"number over all hosts. Suspicions are counted in steps of "
        f"{show_time(tally.duration / BINS)}. A host that restarts suspects anew all that are down."
    )
    if tally.accusations.count:
        section.caption += (
            f" SWIM's probes led to {count_of(tally.accusations.count, 'accusation')} and "
            f"{count_of(tally.bands['refute'].sum(), 'refutation')}."
        )
    edges = np.linspace(0, tally.duration / unit, BINS + 1)
    few = len(tally.involved) <= MOST_ROWS
    height = min(0.5 + 0.2 * len(tally.involved), 5) if few else 3
    above, below = faults.make_figure(section, [height, 1], 0.7, unit, not faults.only_crashes)
    if few:
        rows = _draw_rows(above, tally, edges)
        tally.accusations.name_accusers(above, rows, unit, tally.duration)
    else:
        rows = {crash["host"]: crash["host"] for crash in crashes}
        _draw_bands(above, tally, edges, section)
    if len(crashes) <= MOST_CRASHES:
        _draw_outages(above, tally, crashes, rows, unit)
    else:
        section.notes.append("Aggregated: the crashes are too many to mark, and counted below.")
    style.legend_above(above, 7)
    _draw_totals(below, tally, edges)
    below.set(**time_axis)
    below.figure.align_ylabels([above, below])
    return section


def _draw_rows(axes: Any, tally: _Tally, edges: NDArray[np.float64]) -> dict[int, int]:
    rows = {host: row for row, host in enumerate(sorted(tally.involved))}
    middles = (edges[:-1] + edges[1:]) / 2
    for kind, label, colour, (top, bottom) in (
        ("suspect", "suspected", style.RED, (-0.45, 0)),
        ("trust", "trusted again", style.BLUE, (0, 0.45)),
    ):
        places, bins = np.nonzero([tally.rows[kind, host] for host in rows])
        if len(bins):
            axes.vlines(middles[bins], places + top, places + bottom, colour, lw=1.3, zorder=2.5)
            axes.plot([], [], "|", color=colour, mew=1.5, ms=7, label=label)
    for kind, (marker, colour, label) in _SWIM_LOOKS.items():
        places, bins = np.nonzero([tally.rows[kind, host] for host in rows])
        if len(bins):
            axes.plot(middles[bins], places, marker, color=colour, ms=3.5, zorder=4, label=label)
    axes.set_yticks(range(len(rows)), map(str, rows))
    axes.set(ylabel="host", ylim=(len(rows) - 0.4, -0.6))
    axes.grid(axis="y")
    return rows


def _draw_bands(axes: Any, tally: _Tally, edges: NDArray[np.float64], section: Section) -> None:
    counts = tally.bands["suspect"]
    image = axes.imshow(
        np.where(counts > 0, counts, np.nan),
        cmap=style.shades(style.RED),
        norm=LogNorm(1, max(counts.max(), 10)),
        extent=(0, edges[-1], len(counts) * tally.band_size - 0.5, -0.5),
        aspect="auto",
        interpolation="none",
        zorder=4,
    )
    style.plain_ticks(axes.figure.colorbar(image, label="suspicions", pad=0.015).ax.yaxis)
    axes.set(ylabel="host", ylim=(1.015 * tally.hosts, -0.015 * tally.hosts - 0.5))
    style.whole_ticks(axes.yaxis)
    if tally.band_size > 1:
        section.notes.append(
            f"Aggregated: {len(tally.involved):,} hosts crashed or were suspected, so each row "
            f"adds up the suspicions of {tally.band_size:,} hosts."
        )


def _draw_outages(
    axes: Any, tally: _Tally, crashes: list[dict[str, Any]], rows: dict[int, int], unit: float
) -> None:
    if not crashes:
        return
    places = np.array([rows[crash["host"]] for crash in crashes])
    starts = np.array([crash["time_ns"] for crash in crashes]) / unit
    ends = np.array(
        [tally.recoveries.get((crash["host"], crash["incarnation"]), np.nan) for crash in crashes]
    )
    back = ~np.isnan(ends)
    ends = np.where(back, ends, tally.duration) / unit
    width = 6 if len(tally.involved) <= MOST_ROWS else 1
    size = 4.5 if len(crashes) <= MOST_ROWS else 2.5
    axes.hlines(places, starts, ends, style.PALE, lw=width, label="down")
    look = {"color": style.INK, "ms": size, "mew": size / 5, "zorder": 3}
    axes.plot(starts, places, "x", label="crash", **look)
    if back.any():
        axes.plot(ends[back], places[back], "o", mfc="white", label="recovery", **look)


def _draw_totals(axes: Any, tally: _Tally, edges: NDArray[np.float64]) -> None:
    totals = {kind: counts.sum(axis=0) for kind, counts in tally.bands.items()}
    middles = (edges[:-1] + edges[1:]) / 2
    axes.stairs(totals["suspect"], edges, fill=True, color=style.RED, label="suspicions")
    looks = {"trust": (".", style.BLUE, "trusted again"), "crash": ("x", style.INK, "crashes")}
    for kind, (marker, colour, label) in (looks | _SWIM_LOOKS).items():
        if (counts := totals[kind]).any():
            some = counts > 0
            axes.plot(middles[some], counts[some], marker, color=colour, ms=3, mew=0.6, label=label)
    axes.set(yscale="log", ylabel="events", ylim=(0.6, 2 * np.max([*totals.values()]) + 9))
    style.plain_ticks(axes.yaxis)
    style.legend_above(axes)


def _list_crashes(crashes: list[dict[str, Any]]) -> Table:
    fields = ["host", "incarnation", "cause", "verdict", "unaware_hosts"]
    rows = ([show_instant(crash["time_ns"]), *map(crash.get, fields)] for crash in crashes)
    header = ["time", "host", "incarnation", "cause", "completeness", "hosts still unaware"]
    return Table("Crashes", header, rows, len(crashes))
