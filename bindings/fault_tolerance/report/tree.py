# SPDX-License-Identifier: GPL-2.0-only
"""The tree at the end of an election: node by node, or by the sizes of its subtrees."""

from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]
from matplotlib.collections import LineCollection  # type: ignore[import]
from matplotlib.colors import LogNorm  # type: ignore[import]
from scipy import sparse  # type: ignore[import]
from scipy.sparse import csgraph  # type: ignore[import]

from ..results import Result
from . import style
from .section import Section, Table, count_of

MOST_NODES = 1_500
MOST_LEVELS = 300
COLUMNS = 1_000


def draw(result: Result) -> Section:
    pieces = result.summary["pieces"]
    rows = ([piece[key] for key in ("leader", "nodes", "depth", "wrong_nodes")] for piece in pieces)
    header = ["rightful leader", "nodes", "depth", "nodes still wrong"]
    section = Section("tree", "The elected tree")
    section.tables.append(Table("Connected pieces", header, rows, len(pieces), len(pieces) > 5))
    tree = result.tree
    few = len(tree) <= MOST_NODES
    nodes = _arrange(tree, by_leaves=few)
    if len(nodes) < len(tree):
        section.notes.append(
            f"Left out: {count_of(len(tree) - len(nodes), 'node')} whose parents lead in a circle."
        )
    if nodes.empty:
        section.caption = "There is no tree to draw."
        return section
    section.caption = (
        f"{count_of(len(nodes), 'live node')}, each below its parent, and the number at each depth."
    )
    depth = nodes["depth"].max()
    section.figure = style.new_figure(np.clip(1.3 + 0.3 * depth, 2, 4.2))
    axes, side = section.figure.subplots(1, 2, sharey=True, width_ratios=[6, 1])
    if few:
        _draw_nodes(axes, nodes, tree)
    else:
        _draw_subtrees(axes, nodes)
        section.notes.append(
            "Aggregated: each node is a bar as wide as its subtree, sampled at "
            f"{COLUMNS:,} places across and at most {MOST_LEVELS} depths."
        )
    axes.set(ylabel="hops from the root", ylim=(1.02 * depth + 0.5, -0.02 * depth - 0.5), xticks=[])
    axes.spines["bottom"].set_visible(False)
    style.whole_ticks(axes.yaxis)
    edges = np.arange(depth + 2) - 0.5
    counts = np.bincount(nodes["depth"])
    side.stairs(counts, edges, orientation="horizontal", fill=True, color=style.GREY)
    side.set_xlabel("nodes")
    side.locator_params(axis="x", nbins=2, integer=True)
    style.plain_ticks(side.xaxis)
    return section


def _arrange(tree: pd.DataFrame, by_leaves: bool) -> pd.DataFrame:
    """Gives each node that hangs from a root a depth, and an interval inside its parent's."""
    top = len(tree)
    has_parent = tree["parent"].notna().to_numpy()
    above = np.full(top, -1)
    ids = pd.Index(tree["node"].to_numpy(np.uint64))
    above[has_parent] = ids.get_indexer(tree["parent"].dropna().to_numpy(np.uint64))
    above[above < 0] = top  # One more node stands over all roots.
    graph = sparse.csr_matrix((np.ones(top), (above, np.arange(top))), shape=(top + 1, top + 1))
    order = csgraph.breadth_first_order(graph, top, return_predecessors=False)[1:].tolist()
    parents = above.tolist()
    widths = [0] * (top + 1)
    for node in reversed(order):
        widths[node] = max(widths[node], 1) if by_leaves else widths[node] + 1
        widths[parents[node]] += widths[node]
    depths, lefts, free = [-1] * (top + 1), [0.0] * (top + 1), [0.0] * (top + 1)
    for node in order:
        parent = parents[node]
        depths[node] = depths[parent] + 1
        lefts[node] = free[parent]
        free[parent] += widths[node]
        free[node] = lefts[node] + (0 if by_leaves else 0.5)
    columns = {"parent": [*parents, top], "depth": depths, "left": lefts, "width": widths}
    return pd.DataFrame(columns).loc[order]


def _draw_nodes(axes: Any, nodes: pd.DataFrame, tree: pd.DataFrame) -> None:
    places = pd.DataFrame({"x": nodes["left"] + nodes["width"] / 2, "y": nodes["depth"]})
    below = nodes["depth"] > 0
    branches = np.stack([places[below], places.loc[nodes.loc[below, "parent"]]], axis=1)
    axes.add_collection(LineCollection(branches, colors=style.GREY, linewidths=0.6, zorder=1))
    names = tree["node"].astype(str)[nodes.index]
    across = nodes.loc[~below, "width"].sum()
    labelled = across * (names.str.len().max() + 1) <= 90 and nodes["depth"].max() <= 18
    leads = (tree["node"] == tree["leader"]).to_numpy(bool)[nodes.index]
    size = np.clip(1500 / len(nodes), 3, 25)
    axes.scatter(*places[~leads].T.to_numpy(), s=size, color=style.BLUE, linewidths=0)
    axes.scatter(*places[leads].T.to_numpy(), s=4 * size + 30, color=style.ORANGE, marker="*")
    axes.set_xlim(-0.01 * across, 1.01 * across)
    for name, place, leader in zip(names, places.to_numpy(), leads, strict=True):
        if labelled or (leader and leads.sum() <= 10):
            box = {"boxstyle": "round,pad=0.25", "fc": style.ORANGE if leader else "white"}
            edge = {"ec": style.INK if leader else style.BLUE, "lw": 0.6}
            axes.text(*place, name, size=6.5, ha="center", va="center", bbox=box | edge)


def _draw_subtrees(axes: Any, nodes: pd.DataFrame) -> None:
    depths, lefts, widths = (nodes[name].to_numpy() for name in ("depth", "left", "width"))
    levels = np.unique(np.linspace(0, depths.max(), MOST_LEVELS).round())
    # Evenly spaced samples would beat against a regular tree.
    columns = (np.arange(COLUMNS) + np.random.default_rng(0).random(COLUMNS)) * len(nodes) / COLUMNS
    # In breadth-first order the nodes are sorted by depth, and then from left to right.
    starts, samples = depths * len(nodes) + lefts, levels[:, None] * len(nodes) + columns
    found = np.searchsorted(starts, samples, "right") - 1
    covered = (depths[found] == levels[:, None]) & (columns < lefts[found] + widths[found])
    # A gap sets apart the bars that are wide enough for one.
    covered &= (np.diff(found, prepend=-1) == 0) | (widths[found] < 5 * len(nodes) / COLUMNS)
    image = axes.imshow(
        np.where(covered, widths[found], np.nan),
        cmap=style.shades(style.BLUE),
        norm=LogNorm(1, max(widths.max(), 10)),
        extent=(0, len(nodes), depths.max() + 0.5, -0.5),
        aspect="auto",
        interpolation="none",
    )
    look = {"location": "bottom", "shrink": 0.8, "aspect": 50, "pad": -0.08}
    style.plain_ticks(axes.figure.colorbar(image, label="nodes in the subtree", **look).ax.xaxis)
