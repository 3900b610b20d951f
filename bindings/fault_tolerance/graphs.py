# SPDX-License-Identifier: GPL-2.0-only
"""networkx graphs to and from the module's topologies, and the numbers of their nodes."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping
from datetime import timedelta
from html import escape
from numbers import Number
from pathlib import Path
from typing import TYPE_CHECKING

from ._extension import core
from .errors import unknown
from .values import to_text

if TYPE_CHECKING:
    import networkx as nx  # type: ignore[import]


def read_topology(source: str | os.PathLike[str], link_fields: object = "") -> nx.Graph:
    """A topology file or generator as the module reads it, with each known delay in ms."""
    import networkx as nx

    loaded = core.load_topology(
        os.fsencode(to_text(source)), os.fsencode(to_text(link_fields)), False
    )
    vertices = loaded.vertices()
    graph = nx.Graph(name=Path(source).stem)
    names = [int(v.id) if _is_whole(v.id) else v.id for v in vertices]
    for name, vertex in zip(names, vertices, strict=True):
        graph.add_node(name, **({"label": vertex.label} if vertex.label else {}))
        if vertex.coordinates:
            graph.nodes[name].update(
                zip(("latitude", "longitude"), vertex.coordinates, strict=True)
            )
    for edge in loaded.edges():
        fields: dict[str, float | str] = {}
        if edge.delay_ns is not None:
            fields["delay"] = edge.delay_ns / 1e6
        if edge.bits_per_second:
            fields["LinkSpeedRaw"] = edge.bits_per_second
        if edge.loss:
            fields["loss"] = edge.loss if edge.loss < 1 else "100%"
        graph.add_edge(names[edge.a], names[edge.b], **fields)
    return graph


def is_graph(value: object) -> bool:
    """Whether it is a networkx graph, without importing networkx."""
    return hasattr(value, "is_multigraph")


def to_graphml(graph: nx.Graph) -> tuple[bytes, list[str]]:
    """A graph as GraphML, and what each line holds. The reader gives the fields their meaning.

    networkx's own writer refuses None, times and lists, which graphs often carry.
    """
    places, elements = ["the graph"], ["<graphml><graph>"]
    for node, fields in graph.nodes(data=True):
        places.append(f"node {node!r}")
        elements.append(f'<node id="{_escape(node)}">{_data(fields)}</node>')
    for a, b, fields in graph.edges(data=True):
        places.append(f"edge {a!r} to {b!r}")
        elements.append(f'<edge source="{_escape(a)}" target="{_escape(b)}">{_data(fields)}</edge>')
    return ("\n".join(elements) + "</graph></graphml>\n").encode(errors="replace"), places


def _escape(value: object) -> str:
    return escape(str(value)).replace("\n", "&#10;").replace("\r", "&#13;")


def _data(fields: Mapping[Hashable, object]) -> str:
    texts = {
        name: to_text(value) if isinstance(value, timedelta) else value
        for name, value in fields.items()
        if value is not None
    }
    return "".join(f'<data key="{_escape(k)}">{_escape(v)}</data>' for k, v in texts.items())


def _is_whole(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 20 and str(int(text)) == text


class NodeNumber(int):
    """A node's number in events, which a row never takes for a name."""


class NodeNumbers:
    """The numbers that faults and events have for a topology's nodes, by id or by label."""

    def __init__(self, graph: core.Graph, *, election: bool) -> None:
        vertices = graph.vertices()
        self._numbers = graph.election_ids() if election else range(len(vertices))
        self._names = core.VertexNames(graph)
        self._known = [name for v in vertices for name in (v.id, v.label) if name]
        self.has_numeric_ids = any(_is_whole(vertex.id) for vertex in vertices)

    def find(self, name: object) -> int:
        """The number of the node with that id, or else of the one with that label."""
        position = self._names.find(str(name).encode(errors="replace").strip())
        # A column with gaps holds floats.
        if position is None and isinstance(name, float) and name.is_integer():
            position = self._names.find(b"%d" % name)
        if position is None:
            raise unknown("node", name, [] if is_number(name) else self._known)
        return self._numbers[position]


def is_number(value: object) -> bool:
    """Whether a table's cell holds a number, and not a node's name."""
    return isinstance(value, Number) or (isinstance(value, str) and value.strip().isdigit())
