# SPDX-License-Identifier: GPL-2.0-only
"""The parts of a message diagram: a lane for each host, arrows between them, and outages."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]

from . import style

MOST_LANES = 10


def choose(hosts: Any, messages: pd.DataFrame) -> pd.Index:
    """All the hosts if they are few; else the busiest, and an even spread of the others."""
    if len(hosts) <= MOST_LANES:
        return pd.Index(hosts)
    load = pd.concat([messages["sender"], messages["receiver"]]).value_counts().sort_index()
    busiest = load[load > 2 * load.median()].astype(int).nlargest(MOST_LANES // 2).index
    others = np.setdiff1d(hosts, busiest)
    spread = np.linspace(0, len(others) - 1, MOST_LANES - len(busiest)).astype(int)
    return pd.Index(np.union1d(busiest, others[spread]).astype(np.int64))


def draw(axes: Any, lanes: pd.Index, left: float, right: float) -> None:
    margin = 0.02 * (right - left)
    axes.set_yticks(range(len(lanes)), map(str, lanes))
    axes.set(ylabel="host", ylim=(len(lanes) - 0.5, -0.7))
    axes.set_xlim(left - margin, right + margin)
    axes.grid(axis="y", color=style.GREY, linewidth=0.6)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)


def draw_arrows(
    axes: Any, lanes: pd.Index, messages: pd.DataFrame, colours: Mapping[str, str], faint: str = ""
) -> None:
    """From each message's "sent" to its "received"; a dotted stub if it has none."""
    stub = 0.012 * np.ptp(axes.get_xlim())
    for kind, rows in messages.groupby("kind", sort=False):
        sent, flight = rows["sent"].to_numpy(), (rows["received"] - rows["sent"]).to_numpy()
        origin = lanes.get_indexer(rows["sender"])
        rise = lanes.get_indexer(rows["receiver"]) - origin
        came = ~np.isnan(flight)
        look = {"color": colours[kind], "zorder": 2 if kind == faint else 3}
        axes.plot([], [], label=style.to_label(kind), **look)
        if came.any():
            arrows = (sent[came], origin[came], flight[came], rise[came])
            exact = {"angles": "xy", "scale_units": "xy", "scale": 1}
            head = {"headwidth": 5, "headlength": 7, "headaxislength": 6}
            axes.quiver(*arrows, width=0.0011 if kind == faint else 0.0017, **exact, **head, **look)
        if not came.all():
            xs = np.outer([0, 1], stub) + sent[~came]
            ys = np.outer([0, 0.45], np.sign(rise[~came])) + origin[~came]
            axes.plot(xs, ys, ":", lw=0.9, **look)


def draw_outages(axes: Any, marks: pd.DataFrame, end: float, start: float = 0) -> None:
    """From each crash among the marks, which have an event, a time and a lane, to its recovery."""
    lives = marks[marks["event"].isin(["crash", "recover"])]
    lives = lives.assign(until=lives.groupby("lane")["time"].shift(-1).fillna(2 * end))
    if len(down := lives[(lives["event"] == "crash") & (lives["until"] > start)]):
        spans = down["time"].clip(lower=start - end), down["until"]
        axes.hlines(down["lane"], *spans, style.PALE, lw=6, zorder=1.8, label="down")
        axes.plot(down["time"], down["lane"], "x", color=style.INK, zorder=5, label="crash")
