# SPDX-License-Identifier: GPL-2.0-only
"""The message diagram of one consensus instance."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]

from ..results import Result
from . import style
from .detection import tabulate_times
from .section import Section, choose_unit, count_of, show_instant

MOST_LANES = 10
MOST_ARROWS = 1_000

_COLOURS = {
    "estimate": style.ORANGE,
    "proposal": style.BLUE,
    "echo": style.BLUE,
    "ack": style.GREEN,
    "nack": style.RED,
    "abort": style.PINK,
    "decision": "#BEBEBE",
}
_MARKS = {
    "propose": {"label": "proposes", "marker": "o", "mfc": "white", "color": style.INK},
    "decide": {"label": "decides", "marker": "D", "color": style.INK},
    "crash": {"label": "crashes", "marker": "X", "color": style.RED, "ms": 8, "mew": 0},
    "suspect": {"label": "suspects a host", "marker": "v", "color": style.RED},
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
        messages = result.messages.astype({"sent_ns": np.int64})
    else:
        messages = pd.DataFrame(columns=["sender", "receiver", "kind", "sent_ns", "received_ns"])
        section.notes.append("This folder holds no messages. Run again to get them.")
    steps = _find_steps(result, instance, messages)
    if steps.empty:
        section.notes.append(f"The run did not reach instance {instance}.")
        return section

    start = steps["time_ns"].min()
    end = max([steps["time_ns"].max(), *messages["sent_ns"], *messages["received_ns"].dropna()])
    hosts = np.union1d(steps["node"], messages["receiver"]).astype(np.int64)
    lanes = _choose_lanes(hosts, messages)
    unit, unit_name = choose_unit(end - start)
    height = 0.5 + 0.3 * len(lanes)
    crowded = len(lanes) < len(hosts) and not messages.empty
    section.figure = style.new_figure(height + (2.1 if crowded else 0.9))
    heights = [height, 1.1] if crowded else [height]
    column = section.figure.subplots(
        len(heights), sharex=True, squeeze=False, height_ratios=heights
    )
    axes, lowest = column[0, 0], column[-1, 0]

    messages = messages.assign(
        sent=(messages["sent_ns"] - start).astype(float) / unit,
        received=(messages["received_ns"] - start).astype("Float64").astype(float) / unit,
    )
    span = max(end - start, 1) / unit
    spare = cycle(style.COLOURS)
    colours = {kind: _COLOURS.get(kind) or next(spare) for kind in messages["kind"].unique()}
    _draw_lanes(axes, lanes, span)
    _draw_arrows(axes, messages, lanes, colours, section)
    for event, rows in _gather_marks(result, steps, lanes, start, end).groupby("event"):
        times = (rows["time_ns"] - start) / unit
        axes.plot(times, lanes.get_indexer(rows["node"]), ls="", zorder=5, **_MARKS[event])
    style.legend_above(axes)
    lowest.set_xlabel(f"time since the first proposal ({unit_name})")

    section.caption += f" The diagram shows instance {instance}, from {show_instant(start)}."
    if not messages.empty:
        section.caption += (
            " An arrow runs from a message's sending to its delivery, repeats included;"
            " a dotted stub was not delivered."
        )
    if len(lanes) < len(hosts):
        section.notes.append(
            f"Aggregated: the diagram has {len(lanes)} of the {len(hosts):,} hosts, the busiest "
            "and an even spread of the others, with the messages among them."
        )
    if crowded:
        _draw_totals(lowest, messages, colours)
    if recorded["truncated"]:
        section.notes.append(
            f"The record of messages was full after {len(messages):,} had been sent, at "
            f"{show_instant(messages['sent_ns'].max())}. Those on their way then are left out."
        )
    return section


def _find_steps(result: Result, instance: int, messages: pd.DataFrame) -> pd.DataFrame:
    """Each host's first proposal and decision for the instance."""
    found = []
    for events in result.iter_events():
        steps = events[events["event"].isin(["propose", "decide"])]
        found.append(steps.loc[steps["subject"] == instance, ["time_ns", "node", "event"]])
    steps = pd.concat(found).astype({"event": str}).drop_duplicates(["node", "event"])
    if not messages.empty:
        # Other groups write the same events.
        members = messages[["sender", "receiver"]].to_numpy()
        steps = steps[steps["node"].between(members.min(), members.max())]
    return steps


def _choose_lanes(hosts: Any, messages: pd.DataFrame) -> pd.Index:
    if len(hosts) <= MOST_LANES:
        return pd.Index(hosts)
    working = messages[messages["kind"] != "decision"]
    load = pd.concat([working["sender"], working["receiver"]]).value_counts().sort_index()
    busiest = load[load > 2 * load.median()].astype(int).nlargest(MOST_LANES // 2).index
    others = np.setdiff1d(hosts, busiest)
    spread = np.linspace(0, len(others) - 1, MOST_LANES - len(busiest)).astype(int)
    return pd.Index(np.union1d(busiest, others[spread]).astype(np.int64))


def _gather_marks(
    result: Result, steps: pd.DataFrame, lanes: pd.Index, start: int, end: int
) -> pd.DataFrame:
    """The steps, crashes and suspicions of the hosts that have a lane, while the instance lasts."""
    marks = [steps]
    for events in result.iter_events():
        during = events[events["time_ns"].between(start, end) & events["node"].isin(lanes)]
        suspects = (during["event"] == "suspect") & during["subject"].isin(lanes)
        marks.append(during.loc[suspects | (during["event"] == "crash"), steps.columns])
        if (events["time_ns"] > end).any():
            break
    found = pd.concat(marks).astype({"event": str})
    return found[found["node"].isin(lanes)]


def _draw_lanes(axes: Any, lanes: pd.Index, span: float) -> None:
    axes.set_yticks(range(len(lanes)), map(str, lanes))
    axes.set(ylabel="host", ylim=(len(lanes) - 0.6, -0.4), xlim=(-0.02 * span, 1.02 * span))
    axes.grid(axis="y", color=style.GREY, linewidth=0.6)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)


def _draw_arrows(
    axes: Any, messages: pd.DataFrame, lanes: pd.Index, colours: dict[str, str], section: Section
) -> None:
    shown = messages[messages["sender"].isin(lanes) & messages["receiver"].isin(lanes)]
    if len(shown) > MOST_ARROWS:
        section.notes.append(f"Aggregated: only the first {MOST_ARROWS:,} arrows are drawn.")
    for kind, rows in shown.head(MOST_ARROWS).groupby("kind", sort=False):
        sent, flight = rows["sent"].to_numpy(), (rows["received"] - rows["sent"]).to_numpy()
        origin = lanes.get_indexer(rows["sender"])
        rise = lanes.get_indexer(rows["receiver"]) - origin
        came = ~np.isnan(flight)
        width = 0.0011 if kind == "decision" else 0.0017
        look = {"color": colours[kind], "zorder": 2 if kind == "decision" else 3}
        axes.plot([], [], color=colours[kind], label=style.shorten(kind))
        if came.any():
            arrows = (sent[came], origin[came], flight[came], rise[came])
            exact = {"angles": "xy", "scale_units": "xy", "scale": 1}
            head = {"headwidth": 5, "headlength": 7, "headaxislength": 6}
            axes.quiver(*arrows, width=width, **exact, **head, **look)
        for time, lane, towards in zip(sent[~came], origin[~came], rise[~came], strict=True):
            stub = [time, time + 0.012 * axes.get_xlim()[1]], [lane, lane + 0.45 * np.sign(towards)]
            axes.plot(*stub, ":", lw=0.9, **look)


def _draw_totals(axes: Any, messages: pd.DataFrame, colours: dict[str, str]) -> None:
    for kind, rows in messages.groupby("kind", sort=False):
        times = [rows["sent"].iloc[0], *rows["sent"], messages["sent"].max()]
        counts = [0.5, *range(1, len(rows) + 1), len(rows)]
        axes.step(times, counts, where="post", color=colours[kind])
    axes.set(yscale="log", ylabel="sent by all hosts", ylim=(0.8, None))
    style.plain_ticks(axes.yaxis)
    axes.grid(axis="y")
    axes.figure.align_ylabels()
