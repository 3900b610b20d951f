# SPDX-License-Identifier: GPL-2.0-only
"""One metric of a campaign as a figure."""

from typing import Any

import matplotlib  # type: ignore[import]
import numpy as np
import pandas as pd  # type: ignore[import]

from ..report import style
from . import quantities

_MARKERS = "os^vD<>"
_DASHES = ("-", "--", ":", "-.")
_CHARACTERS_IN_A_LINE = 100
_LOGARITHMIC_RATIO = 50


def plot(rows: pd.DataFrame, metric: str, x: str, others: list[str]) -> Any:
    """Means and intervals against one option, with a series for each value of the others."""
    y = quantities.of_metric(metric, rows["mean"].abs().max())
    quantity = quantities.of_option(x, list(rows[x]))
    names = [_name_series(row, others) for row in rows.to_dict("records")]
    rows = rows.assign(_series=names, _tick=[quantities.show(value) for value in rows[x]])
    with matplotlib.rc_context(style.STYLE):
        figure = style.new_figure(3.2)
        axes = figure.add_subplot(ylabel=y.label)
        if quantity:
            rows["_x"] = _place_quantities(axes, *quantity)
        else:
            rows["_x"] = _place_categories(axes, rows, x)
        for number, (name, series) in enumerate(rows.groupby("_series", sort=False)):
            series = series.sort_values("_x")
            mean, low, high = (series[part] / y.unit for part in ("mean", "low", "high"))
            axes.errorbar(
                series["_x"],
                mean,
                [mean - low, high - mean] if (high - mean).notna().any() else None,
                label=name if mean.notna().any() or not others else f"{name} (no value)",
                color=style.COLOURS[number % len(style.COLOURS)],
                marker=_MARKERS[number % len(_MARKERS)],
                markerfacecolor="none" if number % 2 else None,
                linestyle=_DASHES[number % len(_DASHES)] if quantity else "none",
                capsize=2,
            )
        axes.grid(axis="y")
        longest = max(map(len, ["", *axes.get_legend_handles_labels()[1]]))
        style.legend_above(axes, max(1, _CHARACTERS_IN_A_LINE // (longest + 8)))
    return figure


def _name_series(row: dict[str, object], others: list[str]) -> str:
    """A point of a list need not set every option."""
    parts = [
        f"{quantities.name_option(name)} {quantities.show(row[name])}"
        for name in others
        if pd.notna(row[name])
    ]
    return style.to_label(", ".join(parts) or ("default" if others else ""), _CHARACTERS_IN_A_LINE)


def _place_quantities(axes: Any, scale: quantities.Scale, values: list[float]) -> list[float]:
    places = [value / scale.unit for value in values]
    distinct = sorted(set(places))
    axes.set_xlabel(scale.label)
    if len(distinct) > 2 and 0 < _LOGARITHMIC_RATIO * distinct[0] <= distinct[-1]:
        axes.set_xscale("log")
        style.plain_ticks(axes.xaxis)
    elif all(place.is_integer() for place in distinct):
        style.whole_ticks(axes.xaxis)
    return places


def _place_categories(axes: Any, rows: pd.DataFrame, x: str) -> pd.Series:
    """The series of a category stand side by side, so that no interval hides another."""
    places, ticks = rows["_tick"].factorize()
    labels = [style.to_label(tick) for tick in ticks]
    crowded = len(labels) * (max(map(len, labels)) + 2) > _CHARACTERS_IN_A_LINE
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(len(labels)), labels, **slant)
    axes.set(xlabel=quantities.name_option(x), xlim=(-0.5, len(labels) - 0.5))
    for place in np.setdiff1d(places, places[rows["mean"].notna()]):
        middle = {"ha": "center", "color": style.GREY, "transform": axes.get_xaxis_transform()}
        axes.text(place, 0.5, "no value", **middle)
    order = pd.Series(rows["_series"].factorize()[0], rows.index).groupby(places)
    count = order.transform("size")
    return places + np.minimum(0.12, 0.7 / count) * (order.rank(method="first") - (count + 1) / 2)
