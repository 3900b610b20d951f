# SPDX-License-Identifier: GPL-2.0-only
"""How an election converges after its start and after each fault."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..results import Result
from . import style
from .section import NOTHING, Section, Table, choose_unit, show_instant, show_time

MOST_EPISODES = 6
POINTS = 400


@dataclass
class _Episode:
    label: str
    start: int
    end: int  # The next one's start, or just past the run.
    length: int  # Until the tree was right, or else all of it.


def draw(result: Result) -> Section:
    daemon = bool(result.summary["election"]["daemon"])
    section = Section("convergence", "Convergence", tables=[_list_episodes(result, daemon)])
    episodes = _find_episodes(result, daemon)
    if len(episodes) > MOST_EPISODES:
        section.notes.append(
            f"Aggregated: of {len(episodes):,} episodes, the first and the slowest are drawn."
        )
        slowest = sorted(episodes[1:], key=lambda episode: -episode.length)[: MOST_EPISODES - 1]
        episodes = [episodes[0], *sorted(slowest, key=lambda episode: episode.start)]
    lengths = [episode.length for episode in episodes if episode.length]
    if not lengths:
        section.caption = "No node was ever wrong."
        return section
    unit, unit_name = (1, "steps") if daemon else choose_unit(max(lengths))
    logarithmic = max(lengths) > 200 * min(lengths)
    section.figure = style.new_figure(2.9)
    knows_truth = result.has("convergence.csv")
    row = section.figure.subplots(1, 1 + knows_truth, sharex=True, squeeze=False)[0]
    changes = _count_changes(result, episodes)
    for episode, colour, (times, counts) in zip(episodes, style.COLOURS, changes, strict=False):
        row[-1].step(times / unit, counts, where="post", color=colour, label=episode.label)
        if knows_truth:
            _draw_wrong(row[0], result, episode, unit, colour)
    row[-1].set_ylabel("changes of leader or distance")
    section.caption = "The changes of output so far, in each episode until its tree was right."
    if knows_truth:
        row[0].set_ylabel("nodes still wrong")
        section.caption = (
            "Left, the nodes with a wrong leader or distance, and dotted, those with a wrong "
            f"leader. Right, t{section.caption[1:]}"
        )
    else:
        section.notes.append("This folder holds no counts of wrong nodes. Run again to get them.")
    for axes in row:
        axes.set(xlabel=f"time since the episode began ({unit_name})")
        if logarithmic:
            axes.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(min(lengths) / unit)))
        axes.set(xlim=(0, (1.5 if logarithmic else 1.04) * max(lengths) / unit))
        axes.set_ylim(0, max(1, 1.05 * axes.dataLim.y1))
        axes.grid()
        style.plain_ticks(axes.xaxis)
        style.whole_ticks(axes.yaxis)
        if not logarithmic:
            axes.locator_params(axis="x", nbins=5)
    row[-1].legend(loc="best", frameon=True, edgecolor="none")
    return section


def _find_episodes(result: Result, daemon: bool) -> list[_Episode]:
    rows = result.summary["episodes"]
    ends = [*(row["time_ns"] for row in rows[1:]), result.summary["duration_ns"] + 1]
    episodes = []
    for row, end in zip(rows, ends, strict=True):
        start, settled = row["time_ns"], row["to_tree"]
        length = settled["steps" if daemon else "time_ns"] if settled else end - 1 - start
        label = style.shorten(row["cause"])
        label += f" at {show_time(start)}" if start and not daemon else ""
        episodes.append(_Episode(label + ("" if settled else ", unsettled"), start, end, length))
    return episodes


def _count_changes(result: Result, episodes: list[_Episode]) -> list[tuple[Any, Any]]:
    """For each episode, some times since its start and the number of changes up to each."""
    offsets = [np.linspace(0, episode.length, POINTS).round().astype(int) for episode in episodes]
    counts = np.zeros((len(episodes), POINTS), np.int64)
    for events in result.iter_events():
        times = events.loc[events["event"] == "leader", "time_ns"].to_numpy()
        for row, episode, since in zip(counts, episodes, offsets, strict=True):
            # What shows at the very start is the fault, and not yet a reaction to it.
            reached = np.searchsorted(times, episode.start + since, "right")
            row += reached - reached[0]
    return list(zip(offsets, counts, strict=True))


def _draw_wrong(axes: Any, result: Result, episode: _Episode, unit: float, colour: str) -> None:
    log = result.convergence
    log = log[log["time_ns"].between(episode.start, episode.end, inclusive="left")]
    if log.empty:
        return
    times = np.append(log["time_ns"] - episode.start, episode.length) / unit
    for column, dashes in (("wrong_nodes", "-"), ("wrong_leaders", ":")):
        axes.step(times, [*log[column], log[column].iloc[-1]], dashes, where="post", color=colour)


def _list_episodes(result: Result, daemon: bool) -> Table:
    costs = ["steps", "moves"] if daemon else ["messages", "bytes"]

    def show_length(effort: dict[str, int] | None) -> str:
        if not effort:
            return "not reached"
        return f"{effort['rounds']:,} rounds" if daemon else show_time(effort["time_ns"])

    episodes = result.summary["episodes"]
    rows = (
        [show_instant(row["time_ns"]), row["cause"]]
        + [show_length(row["to_leaders"]), show_length(row["to_tree"])]
        + [f"{row['to_tree'][cost]:,}" if row["to_tree"] else NOTHING for cost in costs]
        for row in episodes
    )
    header = ["from", "cause", "to the leaders", "to the tree", *costs]
    return Table("Episodes", header, rows, len(episodes), len(episodes) > 10)
