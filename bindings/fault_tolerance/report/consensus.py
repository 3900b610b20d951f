# SPDX-License-Identifier: GPL-2.0-only
"""The message diagram of one consensus instance."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]

from ..results import Result
from . import lanes, style
from .detection import tabulate_times
from .section import Section, choose_unit, count_of, show_instant

MOST_ARROWS = 1_000
MOST_ROUNDS = 12

_COLOURS = {
    "estimate": style.ORANGE,
    "proposal": style.BLUE,
    "echo": style.BLUE,
    "ack": style.GREEN,
    "nack": style.RED,
    "abort": style.PINK,
    "decision": "#BEBEBE",
}
_MARKS: dict[str, dict[str, Any]] = {
    "propose": {"label": "proposes", "marker": "o", "mfc": "white", "color": style.INK},
    "suspect": {"label": "suspects a host", "marker": "v", "color": style.RED},
    "decide": {"label": "decides", "marker": "D", "color": style.INK},
}


def draw(result: Result) -> Section:
    facts = result.summary["metrics"]["consensus"]
    recorded = result.summary.get("messages", {"instance": 0, "truncated": False})
    instance = recorded["instance"]
    section = Section("consensus", "Consensus")
    section.caption = (
        f"{facts['instances_decided']:,} of {count_of(facts['instances_proposed'], 'instance')} "
        f"decided among {count_of(facts['hosts'], 'host')}, in at most "
        f"{count_of(facts['most_rounds'], 'round')}."
    )
    ranks = ("first", "second", "majority", "last")
    timings = ((f"{rank} decision", facts[f"{rank}_decision"]) for rank in ranks)
    section.tables.append(tabulate_times("From the first proposal of each instance", timings))
    if result.has("messages.csv"):
        messages = result.messages
    else:
        columns = ["sender", "receiver", "kind", "round", "sent_ns", "received_ns"]
        messages = pd.DataFrame(columns=columns)
        section.notes.append("This folder holds no messages. Run again to get them.")
    steps = _find_steps(result, instance, messages)
    if steps.empty:
        section.notes.append(f"The run did not reach instance {instance}.")
        return section

    start = steps["time_ns"].min()
    section.caption += f" The diagram shows instance {instance}, from {show_instant(start)}."
    if steps.groupby("event")["value"].nunique().get("decide", 0) > 1:
        section.caption += " The hosts disagree in it; each decision is marked with its value."
    if not messages.empty:
        section.caption += " An arrow runs from a message's sending to its delivery, and a dotted"
        section.caption += " stub was not delivered."
    if recorded["truncated"]:
        section.notes.append(
            f"The record was full after {len(messages):,} messages. Later ones are missing, and "
            "stubs may have been delivered later."
        )
    _Diagram(result, steps, messages).draw(section, recorded["truncated"])
    return section


def _find_steps(result: Result, instance: int, messages: pd.DataFrame) -> pd.DataFrame:
    """Each host's first proposal and decision for the instance."""
    found = []
    for events in result.iter_events():
        steps = events[events["event"].isin(["propose", "decide"])]
        found.append(steps.loc[steps["subject"] == instance, ["time_ns", "node", "event", "value"]])
    steps = pd.concat(found).astype({"event": str}).drop_duplicates(["node", "event"])
    if not messages.empty:
        # Other groups write the same events.
        members = messages[["sender", "receiver"]].to_numpy()
        steps = steps[steps["node"].between(members.min(), members.max())]
    return steps


class _Diagram:
    """A lane for each of some hosts, with times in one unit from the first proposal."""

    def __init__(self, result: Result, steps: pd.DataFrame, messages: pd.DataFrame) -> None:
        working = messages[messages["kind"] != "decision"]
        self.hosts = np.union1d(steps["node"], messages["receiver"]).astype(np.int64)
        self.lanes = lanes.choose(self.hosts, working)
        self.start = steps["time_ns"].min()
        # Relayed decisions go on arriving long after all have decided.
        settled = max([steps["time_ns"].max(), *working["sent_ns"]])
        latest = max([settled, *messages["received_ns"].dropna()])
        self.unit, self.unit_name = choose_unit(settled - self.start)
        self.end = max(min(latest - self.start, 1.3 * (settled - self.start)), 1) / self.unit
        self.messages = messages.assign(
            sent=self._scale(messages["sent_ns"]), received=self._scale(messages["received_ns"])
        )
        spare = cycle(style.COLOURS)
        self.colours = {
            kind: _COLOURS.get(kind) or next(spare) for kind in messages["kind"].unique()
        }
        marks = pd.concat([steps, self._find_troubles(result)]).astype({"event": str})
        marks = marks[marks["node"].isin(self.lanes)]
        self.marks = marks.assign(
            time=self._scale(marks["time_ns"]), lane=self.lanes.get_indexer(marks["node"])
        )

    def _scale(self, times: pd.Series) -> pd.Series:
        return (times.astype("Int64") - self.start).astype(float) / self.unit

    def _find_troubles(self, result: Result) -> pd.DataFrame:
        """The lanes' crashes and recoveries, and their suspicions during the instance."""
        end = self.start + self.end * self.unit
        found = []
        for events in result.iter_events():
            rows = events[(events["time_ns"] <= end) & events["node"].isin(self.lanes)]
            opinions = rows["event"].isin(["suspect", "trust"]) & rows["subject"].isin(self.lanes)
            wanted = rows["event"].isin(["crash", "recover"]) | opinions
            found.append(rows.loc[wanted, ["time_ns", "node", "event", "subject"]])
            if (events["time_ns"] > end).any():
                break
        rows = pd.concat(found, ignore_index=True)
        lives = rows[rows["event"].isin(["crash", "recover"])]
        opinions = rows.drop(lives.index)
        # A suspicion from before the instance that still stands is marked at its start.
        earlier = opinions[opinions["time_ns"] < self.start].groupby(["node", "subject"]).tail(1)
        restarts = lives[lives["time_ns"] < self.start].groupby("node")["time_ns"].max()
        standing = earlier[earlier["time_ns"] > earlier["node"].map(restarts).fillna(-1)]
        during = opinions[opinions["time_ns"] >= self.start]
        shown = pd.concat([standing.assign(time_ns=self.start), during])
        return pd.concat([lives, shown[shown["event"] == "suspect"]]).drop(columns="subject")

    def draw(self, section: Section, truncated: bool) -> None:
        windows = [(0, self.end), *self._find_close_up()]
        partial = len(self.lanes) < len(self.hosts)
        counted = partial and not self.messages.empty
        heights = [0.4 + 0.27 * len(self.lanes)] * len(windows)
        heights[1:1] = [1.0] * counted
        section.figure = style.new_figure(sum(heights) + 0.4 * len(heights) + 0.5)
        panels = list(
            section.figure.subplots(len(heights), height_ratios=heights, squeeze=False).flat
        )
        for axes in panels:
            axes.set_xlabel(f"time since the first proposal ({self.unit_name})")
        if counted:
            self._draw_totals(panels.pop(1), panels[0])
        shown = self.messages[
            self.messages[["sender", "receiver"]].isin(list(self.lanes)).all(axis=1)
        ]
        for axes, window in zip(panels, windows, strict=True):
            lanes.draw(axes, self.lanes, *window)
            lanes.draw_arrows(axes, self.lanes, shown.head(MOST_ARROWS), self.colours, "decision")
            self._draw_marks(axes)
            self._name_rounds(axes, shown)
            if truncated:
                cut = self.messages[["sent", "received"]].max().max()
                hatch = {"hatch": "//", "fc": "none", "ec": "#E4E4E4", "zorder": 0}
                axes.axvspan(cut, 2 * self.end, label="not recorded", **hatch)
        style.legend_above(panels[0], 5)
        section.figure.align_ylabels()
        if len(windows) > 1:
            panels[0].axvspan(*windows[1], color=style.SKY, alpha=0.15, lw=0)
            section.caption += " The lowest panel enlarges the shaded time."
        if partial:
            section.notes.append(
                f"Aggregated: the diagram has {len(self.lanes)} of the {len(self.hosts):,} hosts, "
                "the busiest and an even spread of the others, with the messages among them."
            )
        if len(shown) > MOST_ARROWS:
            section.notes.append(f"Aggregated: only the first {MOST_ARROWS:,} arrows are drawn.")

    def _find_close_up(self) -> list[tuple[float, float]]:
        """The time around the first decision, if waiting makes the messages too short to see."""
        flight = (self.messages["received"] - self.messages["sent"]).dropna()
        decisions = self.marks.loc[self.marks["event"] == "decide", "time"]
        if flight.empty or decisions.empty:
            return []
        hop, decided = flight.quantile(0.75), decisions.min()
        return [(max(0, decided - 6 * hop), decided + 2 * hop)] if 0 < 40 * hop < self.end else []

    def _draw_marks(self, axes: Any) -> None:
        for event, look in _MARKS.items():
            if len(rows := self.marks[self.marks["event"] == event]):
                axes.plot(rows["time"], rows["lane"], ls="", zorder=5, **look)
        decisions = self.marks[self.marks["event"] == "decide"]
        if decisions["value"].nunique() > 1:
            beside = {"xytext": (5, 5), "textcoords": "offset points", "size": 7, "zorder": 6}
            for time, lane, value in decisions[["time", "lane", "value"]].to_numpy():
                axes.annotate(style.shorten(str(value)), (time, lane), color=style.RED, **beside)
        lanes.draw_outages(axes, self.marks, self.end)

    def _name_rounds(self, axes: Any, messages: pd.DataFrame) -> None:
        """Above the lanes, where the first message of each round leaves."""
        left, right = axes.get_xlim()
        free = left
        for number, time in messages.groupby("round")["sent"].min().head(MOST_ROUNDS).items():
            if free <= time < right - 0.07 * (right - left):
                axes.text(time, -0.5, f"round {number}", size=7, color="#555555", va="center")
                free = time + 0.08 * (right - left)

    def _draw_totals(self, axes: Any, above: Any) -> None:
        for kind, rows in self.messages.groupby("kind", sort=False):
            times = [rows["sent"].iloc[0], *rows["sent"], self.messages["sent"].max()]
            counts = [0.5, *range(1, len(rows) + 1), len(rows)]
            axes.step(times, counts, where="post", color=self.colours[kind])
        axes.sharex(above)
        above.set_xlabel("")
        axes.set(yscale="log", ylabel="sent by all", ylim=(0.8, max(12, 2 * len(self.messages))))
        style.plain_ticks(axes.yaxis)
        axes.grid(axis="y")
