# SPDX-License-Identifier: GPL-2.0-only
"""The distributions of detection times and of mistakes' durations, from the summary."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..results import Result
from . import style
from .section import Section, Table, choose_unit, count_of, show_time

_PLACES = {"local": ("same domain", style.BLUE, "-"), "remote": ("other domains", style.RED, "--")}
_MEASURES = {"detection_time": "detection time", "mistake_duration": "duration of a mistake"}
_LANDMARKS = {"min_ns": 0, "p50_ns": 0.5, "p90_ns": 0.9, "p99_ns": 0.99, "max_ns": 1}


def draw(result: Result) -> Section:
    metrics = result.summary["metrics"]
    section = Section("detection", "Detection times")
    section.tables.append(tabulate_times("Quality of service", _name_statistics(metrics)))
    if "self_halts" in metrics:
        section.tables.append(_tabulate_recurrence(metrics))
        if halts := metrics["self_halts"]["count"]:
            section.notes.append(
                f"The detector halted {count_of(halts, 'healthy host')}, at a loss of "
                f"{show_time(metrics['self_halts']['time_lost_ns'])} of uptime. "
                "Those are not among the detection times."
            )
    panels = {
        measure: {
            place: metrics[place][measure] for place in _PLACES if metrics[place][measure]["count"]
        }
        for measure in _MEASURES
    }
    panels = {measure: curves for measure, curves in panels.items() if curves}
    if not panels:
        section.caption = "There is no detection time, and no mistake was made."
        return section
    section.caption = "The share of samples up to each time, by where the observer is."
    section.figure = style.new_figure(2.6)
    row = section.figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (measure, curves) in zip(row, panels.items(), strict=True):
        bound = result.summary["detector"]["local_bound_ns"] if measure == "detection_time" else 0
        _draw_panel(axes, _MEASURES[measure], curves, bound)
        style.legend_above(axes, 3 if len(panels) == 1 else 1)
    row[0].set(ylabel="cumulative share", ylim=(-0.02, 1.02))
    if "percentiles_ns" in next(iter(curves.values())):
        section.caption += " The curves step through the 101 percentiles of the summary."
    else:
        section.notes.append(
            "This folder holds only the minimum, the maximum and three percentiles, as marked."
        )
    return section


def tabulate_times(title: str, rows: Iterator[tuple[str, dict[str, Any]]]) -> Table:
    """Those of the summary's statistics that have samples."""
    fields = ["min_ns", "mean_ns", "p50_ns", "p90_ns", "p99_ns", "max_ns"]
    cells = (
        [name, f"{row['count']:,}", *(show_time(row[field]) for field in fields)]
        for name, row in rows
        if row["count"]
    )
    header = ["", "samples", "min", "mean", "median", "90%", "99%", "max"]
    return Table(title, header, cells, folded=False)


def _name_statistics(metrics: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    others = {
        "revealed_by_restart": "until a restart revealed the crash",
        # Only format 1 has these samples.
        "mistake_recurrence": "time between two mistakes of one pair",
    }
    for measure, name in (_MEASURES | others).items():
        for place, (where, _, _) in _PLACES.items():
            if "p50_ns" in (statistics := metrics[place].get(measure, {})):
                yield f"{name}, {where}", statistics


def _tabulate_recurrence(metrics: dict[str, Any]) -> Table:
    rows = []
    for place, (where, _, _) in _PLACES.items():
        found = metrics[place]["mistake_recurrence"]
        if found["time_at_risk_ns"]:
            bound = f"over {show_time(found['at_least_ns'])}, at 95% confidence"
            recurrence = show_time(found["mean_ns"]) if found["count"] else bound
            rows.append([where, found["count"], show_time(found["time_at_risk_ns"]), recurrence])
    header = ["observer in", "mistakes", "time at risk", "mistake recurrence time"]
    return Table("How often it errs", header, rows, folded=False)


def _draw_panel(axes: Any, name: str, curves: dict[str, Any], bound: int | None) -> None:
    longest = max(curve["max_ns"] for curve in curves.values())
    shortest = min(curve["min_ns"] for curve in curves.values())
    typical = min(curve["p50_ns"] for curve in curves.values())
    unit, unit_name = choose_unit(typical or longest)
    for place, curve in curves.items():
        where, colour, dashes = _PLACES[place]
        look = {"color": colour, "label": f"{where} (n = {curve['count']:,})"}
        if "percentiles_ns" in curve:
            times = np.array(curve["percentiles_ns"]) / unit
            axes.step(times, np.linspace(0, 1, len(times)), dashes, where="post", **look)
        else:
            times = np.array([curve[field] for field in _LANDMARKS]) / unit
            axes.plot(times, list(_LANDMARKS.values()), "o:", **look)
    if bound:
        axes.axvline(bound / unit, color=style.GREY, ls=":", label="bound in the same domain")
    if shortest > 0 and longest > 20 * typical:
        axes.set_xscale("log")
        style.plain_ticks(axes.xaxis)
    else:
        axes.set_xlim(left=0, right=1.04 * max(longest, bound or 1) / unit)
    axes.set_xlabel(f"{name} ({unit_name})")
    axes.grid()
