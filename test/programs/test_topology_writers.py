"""Random graphs through the writers of NetworkX, pandas and igraph, with their default options.

Each file gives the graph that was written, or a refusal; never another graph or other delays.
"""

import csv
import json
import os
import random
import re
import warnings
from dataclasses import dataclass

import igraph
import networkx as nx
import numpy as np
import pytest

SEEDS = range(int(os.environ.get("FT_SCENARIOS", "8")))
CITIES = ["Oslo", "Rome", "Lima", "Kyiv", "Bonn", "Baku", "Doha", "Apia", "Suva", "Riga"]
AWKWARD = ["New York", "São Paulo", "Paris, FR", "Site 1", "L'Aquila", "R&D", "a;b", "7up", "x-y"]
NAMES = [
    lambda n, _: list(range(n)),
    lambda n, _: CITIES[:n],
    lambda n, rng: rng.sample(range(1, 100), n),
    lambda n, rng: rng.sample(AWKWARD, n),
    lambda n, _: [f"node{i + 1}" for i in range(n)],
    lambda n, _: list("abcdefghi"[:n]),
    lambda n, _: [f"10.0.0.{i + 1}" for i in range(n)],
]
# The name of the field, and how many of its units make a millisecond one way.
FIELDS = {"delay": 1, "latency_ms": 1, "weight": 1, "rtt": 2, "delay_us": 1000}


def random_graph(seed):
    rng = random.Random(seed)
    size = 2 + seed * 3 % 8
    names = NAMES[seed % len(NAMES)](size, rng)
    field = list(FIELDS)[seed % len(FIELDS)]
    pairs = [(rng.randrange(i), i) for i in range(1, size)]
    pairs += [rng.sample(range(size), 2) for _ in range(rng.randrange(size))]
    rng.shuffle(pairs)
    graph = nx.Graph(field=field)
    graph.add_nodes_from(names)
    whole = rng.random() < 0.5
    for a, b in pairs:
        delay = rng.randint(6, 99) if whole else rng.randint(6000, 99000) / 1000
        graph.add_edge(names[a], names[b], **{field: delay * FIELDS[field]})
    return graph


@dataclass
class Writer:
    """`keeps` is which delays it writes: "all", "weight" for that field alone, or "none"."""

    file: str
    write: object
    keeps: str = "all"
    by_position: bool = False
    is_read: bool = False  # whether plain names must give the graph, at most after a question


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def frame_writers():
    frames = {"edges": (nx.to_pandas_edgelist, "all"), "matrix": (nx.to_pandas_adjacency, "weight")}
    methods = ["csv", "json", "html", "markdown", "string", "latex", "xml", "pickle"]
    for kind, (convert, keeps) in frames.items():
        for method in methods:

            def write(graph, path, convert=convert, method=method):
                getattr(convert(graph), f"to_{method}")(path)

            is_read = method in ("csv", "markdown")
            yield Writer(f"{kind}.{method}", write, keeps, is_read=is_read)


def igraph_writers():
    for method, keeps, by_position, is_read in [
        ("adjacency", "none", True, True),
        ("dot", "all", False, True),
        ("edgelist", "none", True, False),
        ("gml", "all", False, True),
        ("graphml", "all", False, True),
        ("graphmlz", "all", False, True),
        ("leda", "weight", False, False),
        ("lgl", "weight", False, False),
        ("ncol", "weight", False, False),
        ("pajek", "weight", True, False),
        ("pickle", "all", False, False),
        ("picklez", "all", False, False),
        ("svg", "none", True, False),
    ]:

        def write(graph, path, method=method):
            names = list(graph)
            links = [(names.index(a), names.index(b)) for a, b in graph.edges]
            field = graph.graph["field"]
            values = [value for _, _, value in graph.edges(data=field)]
            other = igraph.Graph(links, edge_attrs={field: values})
            other.vs["name"] = [str(name) for name in names]
            getattr(other, f"write_{method}")(str(path))

        yield Writer(f"igraph.{method}", write, keeps, by_position, is_read)


WRITERS = [
    Writer("nx.adjlist", nx.write_adjlist, "none"),
    Writer("nx.multiline", nx.write_multiline_adjlist),
    Writer("nx.edgelist", nx.write_edgelist, is_read=True),
    Writer("nx.edgelist.gz", lambda g, p: nx.write_edgelist(g, str(p)), is_read=True),
    Writer("nx.edgelist.bz2", lambda g, p: nx.write_edgelist(g, str(p))),
    Writer("nx.weighted", nx.write_weighted_edgelist, "weight"),
    Writer("nx.gexf", nx.write_gexf),
    Writer("nx.gml", nx.write_gml, is_read=True),
    Writer("nx.graphml", nx.write_graphml, is_read=True),
    Writer("etree.graphml", nx.write_graphml_xml, is_read=True),
    Writer("nx.g6", nx.write_graph6, "none", True),
    Writer("nx.s6", nx.write_sparse6, "none", True),
    Writer("nx.net", nx.write_pajek, "weight"),
    Writer("pydot.dot", nx.nx_pydot.write_dot, is_read=True),
    Writer("agraph.dot", lambda g, p: nx.nx_agraph.write_dot(g, str(p)), is_read=True),
    Writer("node-link.json", as_json(nx.node_link_data), is_read=True),
    Writer("adjacency.json", as_json(nx.adjacency_data)),
    Writer("cytoscape.json", as_json(nx.cytoscape_data)),
    Writer("dicts.json", as_json(nx.to_dict_of_dicts)),
    Writer("numpy.txt", lambda g, p: np.savetxt(p, nx.to_numpy_array(g)), "weight", True, True),
    *frame_writers(),
    *igraph_writers(),
]


def read_links(result):
    with (result.out / "vertices.csv").open(newline="", encoding="utf-8") as file:
        names = {row["vertex"]: row["label"] or row["id"] for row in csv.DictReader(file)}
    with (result.out / "links.csv").open(newline="") as file:
        links = {
            frozenset((names[row["a"]], names[row["b"]])): row["delay_ns"]
            for row in csv.DictReader(file)
        }
    return set(names.values()), {k: int(v) / 1e6 if v else None for k, v in links.items()}


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.file)
def test_a_file_gives_its_graph_or_a_refusal(run, tmp_path, writer):
    written = 0
    for seed in SEEDS:
        graph = random_graph(seed)
        field = graph.graph["field"]
        path = tmp_path / writer.file
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                writer.write(graph, path)
            except (ValueError, igraph.InternalError):
                continue  # The format cannot hold these names.
        written += 1
        if seed % 2:  # Endings must not be what keeps a file from being misread.
            path = path.rename(tmp_path / "graph")
        name = {node: str(i if writer.by_position else node) for i, node in enumerate(graph)}
        delays = {
            frozenset((name[a], name[b])): v / FIELDS[field] for a, b, v in graph.edges(data=field)
        }
        context = f"seed {seed}:\n{path.read_bytes()[:600].decode(errors='replace')}"

        # A daemon needs no delays, and so asks no question that could hide a wrong graph.
        result = run("ft-election", f"--topology={path.name}", "--daemon=synchronous")
        if result.status == 1:
            assert re.search(rf"{re.escape(path.name)}(:\d+)?: \S+ \S+", result.stderr), context
            assert not writer.is_read or set(graph) & set(AWKWARD), context + result.stderr
            continue
        nodes, links = read_links(result)
        assert (nodes, set(links)) == (set(name.values()), set(delays)), context

        has_delays = writer.keeps in ("all", field)
        if any(links.values()) or not has_delays:
            assert links == pytest.approx(delays if has_delays else dict.fromkeys(delays)), context
            continue
        # The delays are in the file, under a name that does not say so.
        assert field == "weight", context
        flags = [f"--topology={path.name}", "--duration=1ms"]
        asked = re.search(r"--linkFields=\w+:delay", run("ft-election", *flags).stderr)
        assert asked or "weight" in result.summary["topology"]["unused_fields"], context
        answer = asked[0] if asked else "--linkFields=weight:delay"
        assert read_links(run("ft-election", *flags, answer))[1] == pytest.approx(delays), context
    assert written > 0
