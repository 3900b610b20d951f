# SPDX-License-Identifier: GPL-2.0-only
"""One metric of a campaign as a figure."""

from typing import Any

import matplotlib  # type: ignore[import]
import pandas as pd  # type: ignore[import]

from ..report.style import COLOURS, STYLE, legend_above, new_figure

_MARKERS = "os^vD<>"


def plot(rows: pd.DataFrame, metric: str, x: str, others: list[str]) -> Any:
    """Means and intervals against one option, with a line for each value of the others."""
    scale, label = (1e-6, f"{metric[:-3]} (ms)") if metric.endswith("_ns") else (1, metric)
    is_numeric = pd.api.types.is_numeric_dtype(rows[x]) and rows[x].dtype != bool
    ticks = list(dict.fromkeys(map(str, rows[x])))
    rows = rows.assign(
        _x=rows[x] if is_numeric else [ticks.index(str(value)) for value in rows[x]],
        _line=[", ".join(f"{n} {row[n]}" for n in others) for row in rows.to_dict("records")],
    )
    with matplotlib.rc_context(STYLE):
        figure = new_figure(3.2)
        axes = figure.add_subplot(xlabel=x, ylabel=label)
        for number, (name, line) in enumerate(rows.groupby("_line", sort=False)):
            line = line.sort_values("_x")
            axes.errorbar(
                line["_x"],
                line["mean"] * scale,
                [(line["mean"] - line["low"]) * scale, (line["high"] - line["mean"]) * scale],
                label=name,
                color=COLOURS[number % len(COLOURS)],
                marker=_MARKERS[number % len(_MARKERS)],
                capsize=2,
            )
        if not is_numeric:
            axes.set_xticks(range(len(ticks)), ticks)
        axes.grid(axis="y")
        legend_above(axes, 3)
    return figure
