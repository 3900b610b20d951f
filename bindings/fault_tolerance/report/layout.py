# SPDX-License-Identifier: GPL-2.0-only
"""Places a graph's vertices in the plane, in time about linear in its size."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse  # type: ignore[import]
from scipy.sparse import csgraph, linalg  # type: ignore[import]

Points = NDArray[np.float64]
Pairs = NDArray[np.int64]

_PIVOTS = 24
_MOST_REFINED = 300


def place_by_hops(count: int, links: Pairs) -> Points:
    """Distances follow hops: Brandes and Pich's pivot scaling, refined if the graph is small."""
    if count < 3:
        return np.column_stack([np.arange(count, dtype=float), np.zeros(count)])
    graph = _adjacency(count, _join_pieces(count, links))
    hops = [csgraph.dijkstra(graph, indices=0, unweighted=True)]
    nearest = hops[0]
    while len(hops) < min(count, _PIVOTS):
        hops.append(csgraph.dijkstra(graph, indices=nearest.argmax(), unweighted=True))
        nearest = np.minimum(nearest, hops[-1])
    squares = np.square(np.array(hops).T)
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    strengths, directions = np.linalg.eigh(squares.T @ squares)
    points = squares @ directions[:, :-3:-1] / np.maximum(strengths[:-3:-1], 1e-9) ** 0.25
    points *= max(row.max() for row in hops) / np.ptp(points[:, 0])
    # Vertices with the same neighbours would otherwise coincide.
    points += (0.005 if count <= _MOST_REFINED else 0.1) * _scatter(count)
    if count <= _MOST_REFINED:
        points = _reduce_stress(points, csgraph.dijkstra(graph, unweighted=True))
    else:
        # The pivots cannot tell the leaves of one vertex apart.
        leaves = np.flatnonzero(np.diff(graph.indptr) == 1)
        points[leaves] = points[graph.indices[graph.indptr[leaves]]] + _scatter(len(leaves))
    return _level(points, links)


def place_among(known: Points, links: Pairs) -> Points:
    """Fills the rows that are NaN: each vertex goes near the mean of its neighbours.

    A piece with no known vertex goes below the rest.
    """
    free = np.isnan(known[:, 0])
    points = known.copy()
    if not free.any():
        return points
    low, high = known[~free].min(axis=0), known[~free].max(axis=0)
    reach = (high - low).max()
    graph = _adjacency(len(known), links)
    _, pieces = csgraph.connected_components(graph)
    adrift = ~np.isin(pieces, pieces[~free])
    points[adrift, 0] = np.linspace(low[0], high[0], adrift.sum() + 2)[1:-1]
    points[adrift, 1] = low[1] - 0.08 * reach
    free &= ~adrift
    if free.any():
        rows = csgraph.laplacian(graph).tocsr()[free]
        for axis in (0, 1):
            pull = -rows[:, ~free] @ points[~free, axis]
            points[free, axis] = linalg.cg(rows[:, free], pull, maxiter=1000, atol=0)[0]
        points[free] += 0.015 * reach * _scatter(free.sum())
    return points


def _adjacency(count: int, links: Pairs) -> sparse.csr_matrix:
    one_way = sparse.csr_matrix((np.ones(len(links)), tuple(links.T)), shape=(count, count))
    return one_way + one_way.T


def _scatter(count: int) -> Points:
    """Unit steps in directions a golden angle apart."""
    angles = 2.399963 * np.arange(count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _join_pieces(count: int, links: Pairs) -> Pairs:
    """Adds links that hold one vertex of each piece in a grid."""
    _, pieces = csgraph.connected_components(_adjacency(count, links))
    heads = np.unique(pieces, return_index=True)[1]
    width = int(np.ceil(np.sqrt(len(heads))))
    across = np.column_stack([heads[:-1], heads[1:]])[np.arange(1, len(heads)) % width != 0]
    return np.vstack([links, across, np.column_stack([heads[:-width], heads[width:]])])


def _reduce_stress(points: Points, hops: Points) -> Points:
    """Stress majorization, after Gansner, Koren and North."""
    inverse = np.divide(1, hops, out=np.zeros_like(hops), where=hops > 0)
    solver = np.linalg.inv(csgraph.laplacian(inverse**2) + 1 / len(hops))
    for _ in range(150):
        x, y = points.T
        apart = np.maximum(np.hypot(x[:, None] - x, y[:, None] - y), 1e-9)
        pull = inverse / apart
        points = solver @ (pull.sum(axis=1, keepdims=True) * points - pull @ points)
    return points


def _level(points: Points, links: Pairs) -> Points:
    """Turns a drawing so that links are level or upright, it is wide, and it starts top left."""
    plane = points[:, 0] + 1j * points[:, 1]
    if len(links):
        slants = (plane[links[:, 0]] - plane[links[:, 1]]) ** 4
        # A ring has no prevailing slant, and goes by its first link.
        prevailing = abs(slants.sum()) > 0.1 * abs(slants).sum()
        plane *= np.exp(-1j * np.angle(slants.sum() if prevailing else slants[0]) / 4)
    wide = np.ptp(plane.real) >= np.ptp(plane.imag)
    points = np.column_stack([plane.real, plane.imag] if wide else [plane.imag, plane.real])
    return np.asarray(points * np.where(points[0] > points.mean(axis=0), 1, -1) * [-1, 1])
