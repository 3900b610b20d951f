# SPDX-License-Identifier: GPL-2.0-only
"""The topology on its coordinates, with the crashes of a federation or the tree of an election."""

from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]
from matplotlib.collections import LineCollection  # type: ignore[import]
from matplotlib.transforms import Bbox  # type: ignore[import]
from numpy.typing import NDArray

from ..results import Result
from . import style
from .layout import Pairs, Points, place_among, place_by_hops
from .section import Section, Table, count_of

MOST_LABELLED = 80
MOST_MARKED = 1_000
MOST_VERTICES = 5_000
MOST_LINKS = 10_000
MOST_PLACED = 250_000


def draw(result: Result) -> Section:
    facts = result.summary["topology"]
    section = Section("topology", "Topology", _describe(facts))
    if domains := facts.get("domains"):
        rows = ((i, row["name"], row["first_host"], row["hosts"]) for i, row in enumerate(domains))
        header = ["domain", "name", "first host", "hosts"]
        section.tables.append(Table("Domains", header, rows, len(domains)))
    if not result.has("vertices.csv"):
        section.notes.append("This folder holds no links or coordinates. Run again to get them.")
    elif facts.get("nodes", 0) > MOST_PLACED:
        section.notes.append(f"A topology of more than {MOST_PLACED:,} vertices is not drawn.")
    else:
        _draw_graph(result, section)
    return section


def _describe(facts: dict[str, Any]) -> str:
    if "domains" not in facts:
        return f"{count_of(facts['nodes'], 'node')} and {count_of(facts['links'], 'link')}."
    return (
        f"{count_of(len(facts['domains']), 'domain')} with {count_of(facts['hosts'], 'host')}, "
        f"and {count_of(facts['wan_links'], 'WAN link')}."
    )


def _draw_graph(result: Result, section: Section) -> None:
    vertices = result.vertices
    index = pd.Index(vertices["vertex"])
    links = _find_pairs(index, result.links["a"], result.links["b"])
    known = _unwrap(vertices[["longitude", "latitude"]].to_numpy(copy=True))
    located = ~np.isnan(known[:, 0])
    on_map = 4 * located.sum() >= len(known) and len(np.unique(known[located], axis=0)) > 1
    # Over a shared channel, a tree has branches that are no links.
    ties = np.vstack([links, _find_branches(result, index)]) if result.has("tree.dot") else links
    points = place_among(known, ties) if on_map else place_by_hops(len(known), ties)
    if not on_map:
        lack = "Too few vertices have" if located.any() else "No vertex has"
        section.caption += f" {lack} coordinates, so distances follow hops."

    stretch = 1 / np.cos(np.radians(np.clip(points[:, 1].mean(), -70, 70))) if on_map else 1
    width, height = np.ptp(points, axis=0) + 1e-9
    tallest = 2.8 if len(points) <= 20 and not on_map else 5.2
    section.figure = style.new_figure(np.clip(6.4 * stretch * height / width + 0.7, 2, tallest))
    axes = section.figure.subplots()
    axes.set_aspect(stretch, adjustable="datalim")
    axes.margins(0.07)
    if on_map:
        axes.xaxis.set_major_formatter(lambda x, _: _degrees((x + 180) % 360 - 180, "EW"))
        axes.yaxis.set_major_formatter(lambda y, _: _degrees(y, "NS") if abs(y) <= 90 else "")
        axes.grid()
    else:
        axes.set_axis_off()

    size = np.clip(1500 / len(points), 4, 45)
    if len(points) > MOST_VERTICES:
        cells = axes.hexbin(
            *points.T, gridsize=60, mincnt=1, cmap=style.shades(style.BLUE), linewidths=0.2
        )
        style.whole_ticks(section.figure.colorbar(cells, label="vertices", shrink=0.6).ax.yaxis)
        section.notes.append("Aggregated: each cell counts its vertices, and links are left out.")
    else:
        _draw_links(axes, points, links, section)
        bare = np.full(len(points), "domains" in result.summary["topology"])
        if bare.any():
            bare[_find_domains(result)] = False
        guessed = ~located & on_map & ~bare
        _mark(axes, points[~guessed & ~bare], "", s=size, color=style.BLUE, linewidths=0)
        _mark(axes, points[bare], "no hosts", s=0.6 * size, color=style.GREY, linewidths=0)
        hollow = {"facecolors": "white", "edgecolors": style.BLUE, "linewidths": 0.6}
        _mark(axes, points[guessed], "no coordinates: placed by its neighbours", s=size, **hollow)
    if "election" in result.summary:
        _mark_election(axes, result, index, points, section)
    else:
        _mark_crashes(axes, result, points, size)
    style.legend_above(axes)
    if len(points) <= MOST_LABELLED:
        _label(axes, points, vertices)


def _find_pairs(index: pd.Index, one: pd.Series, other: pd.Series) -> Pairs:
    """Positions in place of numbers, for those pairs whose two ends exist."""
    pairs = np.column_stack([index.get_indexer(end.astype(index.dtype)) for end in (one, other)])
    return np.asarray(pairs[(pairs >= 0).all(axis=1)])


def _find_branches(result: Result, index: pd.Index) -> Pairs:
    followers = result.tree.dropna()
    return _find_pairs(index, followers["node"], followers["parent"])


def _unwrap(places: Points) -> Points:
    """Cuts the globe at the widest gap in longitude, so that the Pacific can be in the middle."""
    longitudes = np.unique(places[~np.isnan(places[:, 0]), 0])
    if len(longitudes) > 1:
        gaps = np.diff(longitudes, append=longitudes[0] + 360)
        if gaps.argmax() < len(gaps) - 1:
            places[places[:, 0] <= longitudes[gaps.argmax()], 0] += 360
    return places


def _degrees(angle: float, sides: str) -> str:
    return f"{abs(angle):g}°{sides[int(angle < 0)] if angle % 180 else ''}"


def _draw_links(axes: Any, points: Points, links: Pairs, section: Section) -> None:
    if len(links) > MOST_LINKS:
        section.notes.append(f"Aggregated: a random {MOST_LINKS:,} of the links are drawn.")
        links = np.random.default_rng(0).choice(links, MOST_LINKS, replace=False)
    width = np.clip(20 / np.sqrt(len(links) + 1), 0.15, 0.8)
    axes.add_collection(LineCollection(points[links], colors="#ABABAB", linewidths=width, zorder=1))


def _mark(axes: Any, points: Points, label: str, **look: Any) -> None:
    if len(points):
        axes.scatter(*points.T, label=label, zorder=3, **look)


def _find_domains(result: Result) -> NDArray[np.int64]:
    """The vertex of each domain. Before vertices could lack hosts, that was its own number."""
    domains = result.summary["topology"]["domains"]
    return np.array([domain.get("vertex", i) for i, domain in enumerate(domains)], np.int64)


def _mark_crashes(axes: Any, result: Result, points: Points, size: float) -> None:
    firsts = [domain["first_host"] for domain in result.summary["topology"]["domains"]]
    struck = np.unique(np.searchsorted(firsts, result.crashes["host"].to_numpy(int), "right") - 1)
    look = {"s": 1.5 * size + 4, "color": style.RED, "marker": "s", "linewidths": 0}
    _mark(axes, points[_find_domains(result)[struck]], "a host of the domain crashed", **look)


def _mark_election(
    axes: Any, result: Result, index: pd.Index, points: Points, section: Section
) -> None:
    tree = result.tree
    if len(points) <= MOST_VERTICES:
        branches = points[_find_branches(result, index)]
        width = np.clip(25 / np.sqrt(len(points)), 0.3, 1.5)
        look = {"colors": style.BLUE, "linewidths": width, "zorder": 2}
        axes.add_collection(LineCollection(branches, label="link to the parent", **look))
    down = ~index.isin(tree["node"].astype(index.dtype))
    leaders = index.isin(tree.loc[tree["node"] == tree["leader"], "node"].astype(index.dtype))
    star = {"marker": "*", "color": style.ORANGE, "s": 150 if leaders.sum() < 20 else 30}
    cross = {"marker": "X", "color": style.RED, "s": 30}
    for chosen, label, mark in ((down, "down at the end", cross), (leaders, "leader", star)):
        if chosen.sum() > MOST_MARKED:
            section.notes.append(f"Not marked, as too many: {chosen.sum():,} nodes ({label}).")
        else:
            _mark(axes, points[chosen], label, edgecolors=style.INK, linewidths=0.4, **mark)


def _label(axes: Any, points: Points, vertices: pd.DataFrame) -> None:
    """Gives each vertex the first corner in which its name covers no other."""
    axes.figure.draw_without_rendering()
    radius = 2.5 * axes.figure.dpi / 72
    taken = [Bbox([spot - radius, spot + radius]) for spot in axes.transData.transform(points)]
    renderer = axes.figure.canvas.get_renderer()
    for point, number, label in zip(points, vertices["vertex"], vertices["label"], strict=True):
        name = style.shorten(label, 18)
        text = f"{number} {name}" if name != str(number) and style.can_draw(name) else str(number)
        note = axes.annotate(
            text.strip(), point, (0, 0), textcoords="offset points", size=6.5, zorder=2.5
        )
        note.set(in_layout=False, bbox={"fc": "white", "ec": "none", "alpha": 0.7, "pad": 0.3})
        for dx, dy in ((3.5, 3), (3.5, -3), (-3.5, 3), (-3.5, -3)):
            note.set(position=(dx, dy), ha="left" if dx > 0 else "right")
            note.set(va="bottom" if dy > 0 else "top")
            box = note.get_window_extent(renderer)
            if not box.count_overlaps(taken) and box.x1 < axes.figure.bbox.x1 and box.x0 > 0:
                taken.append(box)
                break
        else:
            note.remove()
