# SPDX-License-Identifier: GPL-2.0-only
"""Draws a result folder: one self-contained page, and each figure as PDF and PNG."""

import os
from collections.abc import Iterator
from pathlib import Path

import matplotlib.style  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

from ..results import Result, ResultError
from . import (
    comparison,
    consensus,
    convergence,
    detection,
    leadership,
    page,
    protocol,
    timeline,
    topology,
    tree,
)
from .faults import Faults
from .publishing import publishing
from .section import Section
from .style import RED, STYLE

__all__ = ["STYLE", "draw_figures", "write_report"]

Source = Result | str | os.PathLike[str]


def write_report(source: Source) -> Path:
    """Writes DIR/report, in place of the last one, and gives the path of its index.html."""
    result = _open(source)
    with publishing(result) as staging, matplotlib.style.context(["default", STYLE]):
        sections = _list_sections(result)
        for section in sections:
            if section.figure:
                section.figure.savefig(staging / f"{section.name}.png")
                # The layout is done; and without a date, one run always gives the same bytes.
                section.figure.set_layout_engine("none")
                section.figure.savefig(
                    staging / f"{section.name}.pdf", metadata={"CreationDate": None}
                )
        (staging / "index.html").write_text(page.render(result, sections, staging), "utf-8")
    return result.folder / "report" / "index.html"


def draw_figures(source: Source) -> dict[str, Figure]:
    """The report's matplotlib figures by name, to change and save yourself."""
    with matplotlib.style.context(["default", STYLE]):
        sections = _list_sections(_open(source))
    return {section.name: section.figure for section in sections if section.figure}


def _open(source: Source) -> Result:
    return source if isinstance(source, Result) else Result(source)


def _list_sections(result: Result) -> list[Section]:
    try:
        sections = list(_draw(result))
    except (KeyError, TypeError) as error:
        raise ResultError(f"{result.folder}: damaged: missing or wrong field: {error}") from error
    for section in sections:
        # A figure travels without its page.
        if section.figure and not result.complete:
            section.figure.suptitle("incomplete run", x=0.995, ha="right", size=8, color=RED)
    return sections


def _draw(result: Result) -> Iterator[Section]:
    faults = Faults(result)
    # A comparison says what it read, but keeps no network to draw.
    if "topology" in result.summary and not result.has("compare.csv"):
        yield topology.draw(result)
    if "protocol" in result.summary:
        yield from protocol.draw(result, faults)
    if "local" in result.summary["metrics"] and "detector" in result.summary:
        yield timeline.draw(result, faults)
        yield detection.draw(result)
    if "consensus" in result.summary["metrics"]:
        yield consensus.draw(result)
    if "election" in result.summary:
        yield tree.draw(result)
        if result.has("injected.csv") and (faults.spans or len(result.summary["episodes"]) > 1):
            yield leadership.draw(result, faults)
        yield convergence.draw(result)
    if result.has("tuning.csv"):
        yield comparison.draw_ranking(result)
    if result.has("compare.csv"):
        yield comparison.draw_tradeoff(result)
    if result.has("table1.csv"):
        yield comparison.draw_table1(result)
