# SPDX-License-Identifier: GPL-2.0-only
"""The studies of many runs: ft-compare's ranking and trade-off, and ft-table1's table."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]
from matplotlib.ticker import LogLocator  # type: ignore[import]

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
_NETWORKS = {"dedicated": "dedicated channel", "lan": "LANs", "wan": "WAN"}
_TIMES = {"detection_s": "all observers", "local_detection_s": "in the host's domain"}
_ENOUGH_CRASHES = 200


def _read_points(result: Result, name: str) -> pd.DataFrame:
    points = result.read_table(name, {"detector": "object", "setting": "object"})
    points["setting"] = points["setting"].fillna("")
    for column in _COLUMNS:
        # Format 1 has only the half-widths.
        if f"{column}_low" not in points:
            margin = points[f"{column}_ci95"].where(points[f"{column}_ci95"] > 0)
            points[f"{column}_low"] = (points[column] - margin).clip(lower=0)
            points[f"{column}_high"] = points[column] + margin
    return points


def draw_ranking(result: Result) -> Section:
    points = _read_points(result, "compare.csv")
    section = Section("ranking", "Detection time and traffic, once tuned")
    points = points[points["best"].astype(bool) | points["hindsight"].astype(bool)]
    if points.empty:
        return section
    records = points.to_dict("records")
    section.caption = (
        f"Means over {count_of(records[0]['seeds'], 'seed')} on which nothing was tuned, with 95% "
        "confidence intervals. A hollow point made mistakes or halted healthy hosts. With "
        "hindsight, the threshold was raised until these seeds showed no mistake."
    )
    for point in records:
        if isinstance(point["edge"], str):
            section.notes.append(f"{_name(point)} is at the edge of its search: {point['edge']}.")
    if (fewest := points["crashes"].min()) < _ENOUGH_CRASHES:
        section.notes.append(f"A row rests on only {count_of(fewest, 'crash', 'crashes')}.")

    times = (*_TIMES, "detection_ratio", "local_detection_ratio")
    counts = ("crashes", "mistakes", "self_halts", "undetected")
    header = ["detector", "setting", "period", "detection time", "in its domain"]
    header += [f"over {records[0]['detector']}'s", "in its domain"]
    header += ["crashes", "mistakes", "self-halts", "missed"]
    rows = (
        [_name(point), point["setting"], show_time(point["period_s"] * 1e9)]
        + [_estimate(point, column) for column in times]
        + [point[column] for column in counts]
        for point in records
    )
    section.tables.append(Table("Detection", header, rows, len(records), folded=False))
    header = [
        f"{name}, {when}" for when in ("at rest", "in the runs") for name in _NETWORKS.values()
    ]
    rates = [f"{when}{name}_bytes_per_second" for when in ("rest_", "") for name in _NETWORKS]
    rows = ([_name(point), *(round(point[rate]) for rate in rates)] for point in records)
    section.tables.append(Table("Bytes/s", ["detector", *header], rows, len(records), folded=False))

    section.figure = style.new_figure(1.1 + 0.28 * len(points))
    left, right = section.figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    _draw_times(left, points)
    _draw_bytes(right, points)
    left.set_yticks(range(len(points)), [*map(_name, records)])
    left.set_ylim(len(points) - 0.5, -0.5)
    return section


def _name(point: dict[str, Any]) -> str:
    return style.shorten(point["detector"]) + (", with hindsight" if point["hindsight"] else "")


def _draw_times(axes: Any, points: pd.DataFrame) -> None:
    erred = points["mistakes"] + points["self_halts"] > 0
    for (column, label), colour, shift in zip(
        _TIMES.items(), (style.BLUE, style.ORANGE), (-0.15, 0.15), strict=True
    ):
        places, means = np.arange(len(points)) + shift, points[column].where(points[column] > 0)
        axes.hlines(places, points[f"{column}_low"], points[f"{column}_high"], colour, lw=1)
        axes.scatter(
            means, places, 18, np.where(erred, "white", colour), edgecolors=colour, zorder=3
        )
        axes.plot([], [], "o", color=colour, label=label)
    if (points["detection_s"] > 0).any():
        axes.set_xscale("log")
        times = points[[*_TIMES]].where(points[[*_TIMES]] > 0)
        least, most = times.min().min() / 2, times.max().max() * 2
        axes.set_xlim(least, most)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 300 * least else (1,)))
        style.plain_ticks(axes.xaxis)
    axes.set_xlabel("mean detection time (s)")
    axes.grid(axis="x")
    style.legend_above(axes)


def _draw_bytes(axes: Any, points: pd.DataFrame) -> None:
    before = np.zeros(len(points))
    colours = (style.PINK, style.GREEN, style.GREY)
    for (name, label), colour in zip(_NETWORKS.items(), colours, strict=True):
        rates = points[f"rest_{name}_bytes_per_second"].to_numpy() / 1000
        axes.barh(range(len(points)), rates, 0.6, before, color=colour, label=label)
        before = before + rates
    axes.set_xlabel("traffic at rest (kB/s)")
    style.legend_above(axes)


def _add_tuning(measured: pd.DataFrame, tried: pd.DataFrame) -> pd.DataFrame:
    """Puts in front the settings tried that differ from a best one in their threshold alone."""

    def drop_threshold(points: pd.DataFrame) -> pd.Series:
        return points["detector"] + points["setting"].str.replace(r"=\S*", "", n=1, regex=True)

    if tried.empty:
        return measured
    chosen = drop_threshold(tried).isin(drop_threshold(measured[measured["best"]]))
    # A self-halt has no place on the axis of mistakes.
    tried = tried[chosen & (tried["self_halts"] == 0)].assign(tuning=True)
    return pd.concat([tried, measured.assign(tuning=False)], ignore_index=True)


def draw_tradeoff(result: Result) -> Section:
    points = _read_points(result, "compare.csv")
    section = Section("tradeoff", "Detection time against mistake rate")
    if points.empty:
        return section
    is_tuned = result.has("tuning.csv")
    section.tables = [
        _tabulate("The best setting of each detector", points[points["best"]], folded=is_tuned),
        _tabulate("Every setting that was measured", points, folded=True),
    ]
    if is_tuned and len(tried := _read_points(result, "tuning.csv")):
        section.tables.append(_tabulate("Every setting that tuning tried", tried, folded=True))
    for point in points[points["best"]].to_dict("records"):
        if point.get("self_halts"):
            section.notes.append(
                f"{point['detector']} halted {count_of(point['self_halts'], 'healthy host')} in "
                f"{count_of(point['seeds'], 'run')}, at a loss of "
                f"{show_time(point['self_halt_time_lost_s'] * 1e9)} of uptime in each."
            )
    if is_tuned:
        points = _add_tuning(points, tried)
    where = ""
    if is_tuned and result.summary["settings"].get("ns3::ft::RivalDetector::Pools") == "true":
        # Tuning follows a pool's heartbeats, and not the news between the domains.
        where = " in the domain"
        for end in ("", "_low", "_high"):
            points[f"detection_s{end}"] = points[f"local_detection_s{end}"]
    drawn = points[points["detection_s"] > 0]
    if len(drawn) < len(points):
        section.notes.append(
            f"Left out: {len(points) - len(drawn)} of {len(points)} settings detected no crash."
        )
    if drawn.empty:
        return section
    section.caption = (
        "Each point is one setting's mean over its seeds; lower left is better. A large point, "
        "with its 95% confidence interval, is a detector's best setting. A hollow one missed some "
        "crashes, so its time is too low."
        + (" A line joins the thresholds tried on the tuning seeds." if "tuning" in points else "")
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
    axes.set_ylabel(f"mean detection time{where} (s)")
    style.plain_ticks(axes.xaxis)
    style.plain_ticks(axes.yaxis)
    axes.grid()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return section


def _draw_sweep(axes: Any, sweep: pd.DataFrame, label: str, colour: str, marker: str) -> None:
    axes.plot([], [], marker=marker, color=colour, label=label)
    line = sweep[sweep["tuning"]] if any(sweep.get("tuning", [])) else sweep
    axes.plot(line[_RATE], line["detection_s"], color=colour, lw=1)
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


def _estimate(point: dict[str, Any], column: str) -> str:
    mean, low, high = (point[column + end] for end in ("", "_low", "_high"))
    if pd.isna(mean):
        return NOTHING
    size, unit = choose_unit(mean * 1e9) if column.endswith("_s") else (1e9, "")
    middle, least, most = (show(float(f"{x * 1e9 / size:.3g}")) for x in (mean, low, high))
    bounds = f"(under {most})" if mean == 0 else f"({least} to {most})"
    parts = [middle, unit, "" if pd.isna(high) else bounds]
    return " ".join(filter(None, parts)).replace(" ", "\N{NO-BREAK SPACE}")


def _tabulate(title: str, points: pd.DataFrame, folded: bool) -> Table:
    rows = (
        [point["detector"], point["setting"]]
        + [_estimate(point, column) for column in _COLUMNS]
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
