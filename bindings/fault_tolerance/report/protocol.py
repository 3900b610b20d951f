# SPDX-License-Identifier: GPL-2.0-only
"""A user's protocol: the timeline of its events, and a diagram of its messages."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]

from ..results import Result
from . import accusations, lanes, style
from .faults import Faults
from .section import MOST_ROWS, Section, Table, choose_unit, count_of, show_instant, show_time

STEPS = 600
MOST_HOSTS = 30
MOST_NAMES = 8
MOST_ARROWS = 80
MOST_VALUES = 14

_MARKERS = "oDs^vP*p"
_LIVES = ["crash", "recover"]


def draw(result: Result, faults: Faults) -> Iterator[Section]:
    events = _Events(result)
    yield _draw_timeline(result, events, faults)
    yield _draw_messages(result, events)


class _Events:
    """What the figures need of the protocol's events, from one pass in bounded memory."""

    def __init__(self, result: Result) -> None:
        summary = result.summary
        self.hosts: int = summary["topology"]["hosts"]
        self.duration: int = max(summary["duration_ns"], 1)
        self.failure: int | None = summary["protocol"]["first_failure_ns"]
        self.band = -(-self.hosts // MOST_HOSTS)
        self.others = _LIVES + (
            [] if summary["detector"]["name"] == "none" else ["suspect", "trust"]
        )
        self.others += accusations.EVENTS if accusations.can_occur(result) else []
        self.counts: Counter[str] = Counter()
        marks, lives = [], []
        listed: list[pd.DataFrame] = []
        for chunk in result.iter_events():
            rows = chunk.astype({"event": object})
            lives.append(rows[rows["event"].isin(_LIVES)])
            own = rows[~rows["event"].isin(self.others)]
            self.counts.update(own["event"].value_counts().to_dict())
            step = (own["time_ns"] * (STEPS / self.duration)).astype(int)
            placed = own.assign(step=step, lane=own["node"] // self.band)
            marks.append(placed.drop_duplicates(["event", "lane", "step"]))
            shown = rows[rows.index.isin(own.index) | rows["event"].isin(_LIVES)]
            if self.failure is None:
                listed = [pd.concat([*listed, shown]).head(MOST_ROWS)]
            else:
                listed = [pd.concat([*listed, shown[shown["time_ns"] <= self.failure]]).tail(20)]
        self.marks, self.lives, self.listed = pd.concat(marks), pd.concat(lives), listed[0]
        names = [name for name, _ in self.counts.most_common(MOST_NAMES)]
        self.looks = {
            name: {"marker": marker, "color": colour, "label": style.to_label(name), "ls": ""}
            for name, marker, colour in zip(names, _MARKERS, style.COLOURS, strict=False)
        }


def _mark_failure(axes: Any, time: float) -> None:
    axes.axvline(time, color=style.RED, ls="--", lw=0.9, zorder=1.9, label="invariant fails")


def _draw_timeline(result: Result, events: _Events, faults: Faults) -> Section:
    section = Section("events", "Events of the protocol", tables=list(_tabulate(result, events)))
    section.tables.append(faults.tabulate())
    if events.marks.empty and events.lives.empty and faults.only_crashes:
        section.caption = "The protocol emitted no event, and no host crashed."
        return section
    section.caption = (
        f"{count_of(events.counts.total(), 'event')} by the host that emitted them. Like events "
        f"of a host within {show_time(events.duration / STEPS)} share a mark."
    )
    unit, unit_name = choose_unit(events.duration)
    firsts = pd.Index(range(0, events.hosts, events.band))
    height = 0.4 + 0.22 * len(firsts)
    (axes,) = faults.make_figure(section, [height], 0.7, unit, panel=not faults.only_crashes)
    lanes.draw(axes, firsts, 0, events.duration / unit)
    for place, (name, look) in enumerate(events.looks.items()):
        rows = events.marks[events.marks["event"] == name]
        shift = 0.6 * ((place + 0.5) / len(events.looks) - 0.5)
        size = 4 if len(rows) < 300 else 1.5
        axes.plot(rows["time_ns"] / unit, rows["lane"] + shift, ms=size, zorder=3, **look)
    lives = events.lives.assign(
        time=events.lives["time_ns"] / unit, lane=events.lives["node"] // events.band
    )
    if events.band == 1:
        lanes.draw_outages(axes, lives, events.duration / unit)
    else:
        if len(down := lives[lives["event"] == "crash"]):
            axes.plot(down["time"], down["lane"], "x", color=style.INK, ms=3, label="crash")
        section.notes.append(
            f"Aggregated: a lane has the {events.band:,} hosts from its number on."
        )
    if len(events.counts) > MOST_NAMES:
        section.notes.append(f"Aggregated: only the {MOST_NAMES} commonest events are drawn.")
    if events.failure is not None:
        _mark_failure(axes, events.failure / unit)
    axes.set_xlabel(f"time ({unit_name})")
    style.legend_above(axes, 5)
    return section


def _tabulate(result: Result, events: _Events) -> Iterator[Table]:
    fields = ["count", "min", "mean", "p50", "p90", "p99", "max"]
    metrics = result.summary["metrics"].get("protocol", {})
    header = ["", "samples", "min", "mean", "median", "90%", "99%", "max"]
    rows = ([name, *map(found.get, fields)] for name, found in metrics.items())
    yield Table("Metrics", header, rows, len(metrics), folded=False)
    listed = events.listed.astype(object).where(events.listed.notna(), None)
    cells = ([show_instant(time), *rest] for time, *rest in listed.itertuples(index=False))
    header = ["time", "host", "event", "subject", "value"]
    if events.failure is None:
        yield Table("Events", header, cells, events.counts.total() + len(events.lives))
    else:
        yield Table("The last events up to the failure", header, cells, folded=False)
    yield Table("Counts", ["event", "count"], events.counts.most_common(), len(events.counts))


def _choose_window(messages: pd.DataFrame, failure: int | None) -> pd.DataFrame:
    """The last messages up to a failure that the record reaches, or else its first."""
    before = messages[messages["sent_ns"] <= (-1 if failure is None else failure)]
    reaches = 0 < len(before) == len(messages)
    shown = before.tail(MOST_ARROWS) if reaches else messages.head(MOST_ARROWS)
    # Arrows that are a hundredth of the width show no direction.
    flight = (shown["received_ns"] - shown["sent_ns"]).dropna()
    span = 40 * max(flight.quantile(0.75), 1) if len(flight) else np.inf
    edge = shown["sent_ns"].iloc[-1 if reaches else 0]
    return shown[(shown["sent_ns"] - edge).abs() <= span]


def _draw_messages(result: Result, events: _Events) -> Section:
    counts = result.summary["metrics"]["messages"]
    section = Section("messages", "Messages")
    section.caption = (
        f"{count_of(counts['sent'], 'message')} sent, {counts['received']:,} received."
    )
    recorded = result.messages
    if recorded.empty:
        return section
    hosts = np.union1d(recorded["sender"], recorded["receiver"])
    chosen = lanes.choose(
        np.arange(events.hosts) if events.hosts <= lanes.MOST_LANES else hosts, recorded
    )
    among = recorded[recorded[["sender", "receiver"]].isin(list(chosen)).all(axis=1)]
    if among.empty:
        among = recorded.head(lanes.MOST_LANES // 2)
        chosen = pd.Index(np.union1d(among["sender"], among["receiver"]))
    shown = _choose_window(among, events.failure)
    start = int(shown["sent_ns"].min())
    end = int(max([*shown["sent_ns"], *shown["received_ns"].dropna(), start + 1]))
    if fails := events.failure is not None and start <= events.failure <= end + 2 * (end - start):
        end = max(end, events.failure or 0)
    unit, unit_name = choose_unit(end - start)

    def scale(times: pd.Series) -> pd.Series:
        return (times.astype("Int64") - start).astype(float) / unit

    section.figure = style.new_figure(1.3 + 0.3 * len(chosen))
    axes = section.figure.subplots()
    lanes.draw(axes, chosen, 0, (end - start) / unit)
    colours = dict(zip(shown["kind"].unique(), cycle(style.COLOURS), strict=False))
    arrows = shown.assign(sent=scale(shown["sent_ns"]), received=scale(shown["received_ns"]))
    lanes.draw_arrows(axes, chosen, arrows, colours)
    marks = _find_marks(result, events, chosen, start, end)
    marks = marks.assign(time=scale(marks["time_ns"]), lane=chosen.get_indexer(marks["node"]))
    lanes.draw_outages(axes, marks, (end - start) / unit)
    _draw_marks(axes, marks[marks["event"].isin(list(events.looks))], events)
    if fails:
        _mark_failure(axes, ((events.failure or 0) - start) / unit)
    axes.set_xlabel(f"time since {show_instant(start)} ({unit_name})")
    style.legend_above(axes, 5)
    section.caption += (
        f" The diagram shows {len(shown):,} of them{', up to the failure' if fails else ''}. An "
        "arrow runs from a message's sending to its arrival, and a dotted stub did not arrive. "
        "--messagesFrom chooses another time."
    )
    if len(chosen) < events.hosts:
        section.notes.append(
            f"Aggregated: the diagram has {len(chosen)} of the {events.hosts:,} hosts, with the "
            "messages among them."
        )
    return section


def _find_marks(
    result: Result, events: _Events, hosts: pd.Index, start: int, end: int
) -> pd.DataFrame:
    """The hosts' own events in that time, and their crashes and recoveries up to its end."""
    found = [events.lives[events.lives["time_ns"] <= end]]
    for chunk in result.iter_events():
        during = chunk[chunk["time_ns"].between(start, end) & ~chunk["event"].isin(events.others)]
        found.append(during.astype({"event": object}))
        if (chunk["time_ns"] > end).any():
            break
    marks = pd.concat(found)
    return marks[marks["node"].isin(hosts)]


def _draw_marks(axes: Any, marks: pd.DataFrame, events: _Events) -> None:
    for name, rows in marks.groupby("event", sort=False):
        axes.plot(rows["time"], rows["lane"], mfc="none", zorder=5, **events.looks[name])
    beside = {"xytext": (3, 4), "textcoords": "offset points", "size": 6.5, "zorder": 6}
    for (time, lane), alike in marks.groupby(["time", "lane"]) if len(marks) <= MOST_VALUES else ():
        parts = alike[["subject", "value"]].astype(object).to_numpy().flat
        text = " ".join(style.shorten(str(part), 8) for part in parts if pd.notna(part))
        axes.annotate(style.to_label(text), (time, lane), **beside)
