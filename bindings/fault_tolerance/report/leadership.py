# SPDX-License-Identifier: GPL-2.0-only
"""An election from start to end: its faults, and how many nodes had the wrong leader."""

import numpy as np

from ..results import Result
from . import style
from .faults import Faults
from .section import Section, choose_unit


def draw(result: Result, faults: Faults) -> Section:
    section = Section("timeline", "Faults and wrong leaders", tables=[faults.tabulate()])
    section.caption = "The nodes that were wrong, over the whole run."
    if (share := result.metrics.get("right_leader.time_share")) is not None:
        section.caption += (
            f" All had the right leader {np.floor(1e4 * share) / 100:g}% of the time."
        )
    duration = max(result.summary["duration_ns"], 1)
    unit, unit_name = choose_unit(duration)
    (axes,) = faults.make_figure(section, [1.3], 0.7, unit, panel=bool(faults.spans))
    log = result.convergence
    edges = np.append(log["time_ns"], duration) / unit
    for column, colour, label in (
        ("wrong_nodes", style.SKY, "wrong leader or distance"),
        ("wrong_leaders", style.RED, "wrong leader"),
    ):
        # With an outline, since an episode may be far shorter than a pixel.
        look = {"facecolor": colour, "edgecolor": colour, "linewidth": 0.6}
        axes.stairs(log[column], edges, fill=True, label=label, **look)
    most = max(log["wrong_nodes"].max(), 1)
    starts = np.array([episode["time_ns"] for episode in result.summary["episodes"]]) / unit
    axes.plot(
        starts, np.full(len(starts), 1.1 * most), "|", color=style.INK, label="episode begins"
    )
    axes.set(xlabel=f"time ({unit_name})", ylabel="nodes")
    axes.set(xlim=(-0.005 * edges[-1], edges[-1]), ylim=(0, 1.18 * most))
    style.whole_ticks(axes.yaxis)
    style.legend_above(axes)
    return section
