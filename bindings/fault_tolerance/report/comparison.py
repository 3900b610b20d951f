# SPDX-License-Identifier: GPL-2.0-only
"""The studies of many runs: ft-compare's trade-off, and ft-table1's table."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]

from ..results import Result
from . import style
from .section import NOTHING, Section, Table, choose_unit, count_of, show, show_time

_RATE = "mistakes_per_pair_hour"
_COLUMNS = {
    "detection_s": "detection time",
    _RATE: "mistakes per pair-hour",
    "bytes_per_second": "bytes/s",
    "consensus_s": "consensus",
}


def draw_tradeoff(result: Result) -> Section:
    points = result.read_table("compare.csv", {"detector": "object", "setting": "object"})
    points["setting"] = points["setting"].fillna("")
    for column in _COLUMNS:
        # Format 1 has only the half-widths.
        if f"{column}_low" not in points:
            margin = points[f"{column}_ci95"].where(points[f"{column}_ci95"] > 0)
            points[f"{column}_low"] = (points[column] - margin).clip(lower=0)
            points[f"{column}_high"] = points[column] + margin
    section = Section("tradeoff", "Detection time against mistake rate")
    section.tables = [
        _tabulate("The best setting of each detector", points[points["best"]], folded=False),
        _tabulate("Every setting", points, folded=True),
    ]
    for point in points[points["best"]].to_dict("records"):
        if point.get("self_halts"):
            section.notes.append(
                f"{point['detector']} halted {count_of(point['self_halts'], 'healthy host')} in "
                f"{count_of(point['seeds'], 'run')}, at a loss of "
                f"{show_time(point['self_halt_time_lost_s'] * 1e9)} of uptime in each."
            )
    drawn = points[points["detection_s"] > 0]
    if len(drawn) < len(points):
        section.notes.append(
            f"Left out: {len(points) - len(drawn)} of {len(points)} settings detected no crash."
        )
    if drawn.empty:
        return section
    section.caption = (
        f"Each point is one setting's mean over {points['seeds'].max()} seeds; lower left is "
        "better. A large point, with its 95% confidence interval, is the quickest setting of "
        "those with the fewest mistakes. A hollow one missed some crashes, so its time is too low."
    )
    section.figure = style.new_figure(3.8)
    axes = section.figure.subplots()
    swept = drawn["setting"].str.partition("=")[0]
    looks = zip(cycle(style.COLOURS), cycle("osD^vP<X>"))
    for (detector, knob), sweep in drawn.groupby(["detector", swept], sort=False):
        label = style.shorten(detector) + (f" ({style.shorten(knob)})" if knob else "")
        if halts := sum(sweep.get("self_halts", [])):
            label += f", halts {count_of(halts, 'host')}"
        _draw_sweep(axes, sweep, label, *next(looks))
    # The axis is linear up to the least rate, so that no mistakes at all has a place.
    rates = pd.concat([drawn[_RATE], drawn.loc[drawn["best"], f"{_RATE}_high"]])
    rates = rates[rates > 0]
    least = 10 ** np.floor(np.log10(rates.min())) if len(rates) else 1
    axes.set_xscale("symlog", linthresh=least, linscale=0.6)
    axes.set(xlim=(-0.3 * least, 2 * max([least, *rates])), xlabel="mistakes per pair and hour")
    times = drawn["detection_s"]
    axes.set(yscale="log", ylim=(times.min() / 3.2, times.max() * 3.2))
    axes.set_ylabel("mean detection time (s)")
    style.plain_ticks(axes.xaxis)
    style.plain_ticks(axes.yaxis)
    axes.grid()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return section


def _draw_sweep(axes: Any, sweep: pd.DataFrame, label: str, colour: str, marker: str) -> None:
    axes.plot([], [], marker=marker, color=colour, label=label)
    axes.plot(sweep[_RATE], sweep["detection_s"], color=colour, lw=1)
    faces = np.where(sweep["undetected"] > 0, "white", colour)
    sizes = np.where(sweep["best"], 42, 9)
    look = {"marker": marker, "edgecolors": colour, "linewidths": 0.7, "zorder": 3}
    axes.scatter(sweep[_RATE], sweep["detection_s"], sizes, faces, **look)
    best = sweep[sweep["best"]]
    errors = (
        np.nan_to_num([best[x] - best[f"{x}_low"], best[f"{x}_high"] - best[x]])
        for x in ("detection_s", _RATE)
    )
    axes.errorbar(
        best[_RATE], best["detection_s"], *errors, "none", color=colour, lw=0.7, capsize=2
    )


def _tabulate(title: str, points: pd.DataFrame, folded: bool) -> Table:
    def estimate(point: dict[str, Any], column: str) -> str:
        mean, low, high = (point[column + end] for end in ("", "_low", "_high"))
        if pd.isna(mean):
            return NOTHING
        size, unit = choose_unit(mean * 1e9) if column.endswith("_s") else (1e9, "")
        middle, least, most = (show(float(f"{x * 1e9 / size:.3g}")) for x in (mean, low, high))
        bounds = f"(under {most})" if mean == 0 else f"({least} to {most})"
        parts = [middle, unit, "" if pd.isna(high) else bounds]
        return " ".join(filter(None, parts)).replace(" ", "\N{NO-BREAK SPACE}")

    rows = (
        [point["detector"], point["setting"]]
        + [estimate(point, column) for column in _COLUMNS]
        + [point.get("self_halts"), point["undetected"]]
        for point in points.to_dict("records")
    )
    header = ["detector", "setting", *_COLUMNS.values(), "self-halts", "missed"]
    return Table(title, header, rows, len(points), folded)


def draw_table1(result: Result) -> Section:
    table, variants = result.read_table("table1.csv"), result.read_table("variants.csv")
    section = Section("table1", "A worse detector, and faster consensus")
    section.caption = (
        "Three hosts, of which the first coordinator is far away. A detector that wrongly suspects "
        "it lets the other two go on without it."
    )
    section.figure = style.new_figure(2.7)
    axes = section.figure.subplots()
    for (detector, rows), colour, marker in zip(
        table.groupby("detector", sort=False), cycle((style.BLUE, style.RED)), cycle("os")
    ):
        rows = rows.sort_values("coordinator_delay_ms")
        look = {"color": colour, "marker": marker, "label": f"{detector} detector"}
        axes.plot(rows["coordinator_delay_ms"], rows["consensus_ms"], **look)
    if table["paper_ms"].notna().any():
        ring = {"mfc": "none", "color": style.INK, "ms": 10, "mew": 0.7, "label": "the paper"}
        axes.plot(table["coordinator_delay_ms"], table["paper_ms"], "o", **ring)
    axes.set(xlabel="delay of the coordinator's links (ms)", ylabel="time to consensus (ms)")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.grid()
    style.legend_above(axes)
    for title, frame, folded in (("Table 1", table, False), ("Other variants", variants, True)):
        header = [name.replace("_ms", " (ms)").replace("_", " ") for name in frame.columns]
        section.tables.append(Table(title, header, frame.to_numpy(), len(frame), folded))
    return section
