# SPDX-License-Identifier: GPL-2.0-only
"""Graphs and tables as the files that the programs read, so that one set of readers checks both."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from . import faults
from ._extension import core
from .definition import name_protocol
from .errors import InputError
from .graphs import NodeNumber, NodeNumbers, is_graph, is_number, to_graphml
from .values import is_frame, to_csv, to_rows, to_text

TABLES = {
    "faults": faults.COLUMNS,
    "values": ("time", "node", "value"),
    "mistakes": ("time", "observer", "subject", "length"),
}
FILE_OPTIONS = {"topology", "rtt", *TABLES}


class Store:
    """Input files in a folder, each under the digest of its contents."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._origins: dict[str, tuple[str, Sequence[str]]] = {}

    def put(self, name: str, contents: bytes, origin: str, places: Sequence[str] = ()) -> str:
        """Gives the file's path. The origin, and the place of each line, are for messages."""
        path = self._folder / digest(contents) / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(path):
                draft = path.with_name(f".{os.urandom(8).hex()}")
                draft.write_bytes(contents)
                draft.replace(path)
            elif not path.is_file() or path.read_bytes() != contents:
                raise InputError(f"{path}: this copy of an input was changed; move it away")
        except OSError as error:
            raise InputError(f"{self._folder}: cannot be written: {error.strerror}") from error
        self._origins[str(path)] = origin, places
        return str(path)

    def explain(self, message: str) -> str:
        """A message of the readers, with the user's row or edge in place of a file and its line."""
        for path, (origin, places) in self._origins.items():
            if path in message:
                message = re.sub(rf"--\w+={re.escape(path)}: (?={re.escape(path)})", "", message)
                message = name_lines(message, path, origin, places)
        return message


def digest(contents: bytes) -> str:
    """80 bits of a hash, as a name for a folder."""
    from hashlib import sha256

    return sha256(contents).hexdigest()[:20]


def name_lines(message: str, file: str, origin: str, places: Sequence[str]) -> str:
    """Replaces each "file:line" in a message."""

    def name(found: re.Match[str]) -> str:
        line = int(found[2] or 0)
        return origin + (f", {places[line - 1]}" if 0 < line <= len(places) else found[1] or "")

    return re.sub(rf"{re.escape(file)}(:(\d+))?", name, message)


def row_places(table: bytes) -> list[str]:
    """What each line of a table from to_csv holds."""
    return ["the columns", *(f"row {n}" for n in range(table.count(b"\n") - 1))]


class Inputs:
    """One set of options, as text."""

    def __init__(self, program: str, options: Mapping[str, Any], store: Store) -> None:
        self._options = options
        self._store = store
        self._election = "election" in (program, options.get("protocol"))
        self._program = program
        self.texts: dict[str, str] = {}
        # What may name the topology's nodes comes last.
        for name in sorted(options, key=lambda name: name in {*TABLES, "domain"}):
            try:
                self.texts[name] = self._convert(name, options[name])
            except InputError as error:
                raise InputError(f"{name}: {store.explain(str(error))}") from None

    def _convert(self, name: str, value: Any) -> str:
        if isinstance(value, type) and name == "protocol":
            return name_protocol(value)
        if name == "domain":
            return to_text(self._number(value))
        if name not in FILE_OPTIONS or isinstance(value, str | bytes | os.PathLike):
            return to_text(value)
        if name in TABLES:
            table = self.to_table(name, value)
            return self._store.put(f"{name}.csv", table, name, row_places(table))
        if name == "rtt" and is_frame(value):
            # A list of pairs has no sites in its index.
            is_matrix = not {*map(str, value.index)}.isdisjoint(map(str, value.columns))
            cells = value.astype(object).where(value.notna(), None).itertuples(index=is_matrix)
            table = to_csv([*(["site"] if is_matrix else []), *value.columns], cells)
            return self._store.put("rtt.csv", table, name, row_places(table))
        if name == "topology" and is_graph(value):
            contents, places = to_graphml(value)
            title = "-".join(re.findall(r"[a-zA-Z0-9]+", str(value.name)))[:60] or "graph"
            return self._store.put(f"{title}.graphml", contents, name, places)
        wanted = "a DataFrame" if name == "rtt" else "a generator or a networkx graph"
        raise InputError(f"a {type(value).__name__} is not a file, {wanted}")

    def to_table(self, name: str, table: object) -> bytes:
        """The CSV of faults, values or mistakes, with numbers in place of the names of nodes."""
        columns = TABLES[name]
        rows = to_rows(table, columns)
        for number, row in enumerate(rows):
            names_hosts = name == "faults" and core.names_hosts(str(row.get("action")))
            if isinstance(when := row.get("time"), tuple | list):
                row["time"] = "..".join(map(to_text, when))
            for column in {"target", "peer", "node"} & row.keys() & set(columns):
                try:
                    row[column] = (self._hosts if names_hosts else self._number)(row[column])
                except InputError as error:
                    raise InputError(f"row {number}: {column}: {error}") from None
        return to_csv(columns, ([row.get(column) for column in columns] for row in rows))

    def _hosts(self, hosts: object) -> object:
        """The cell for a host or a collection of them. Text that is no node's name stays."""
        if isinstance(hosts, list | set | frozenset | range) or getattr(hosts, "ndim", 0) == 1:
            return self._join(hosts)  # type: ignore[arg-type]
        if not self._election:
            return self._join(hosts) if isinstance(hosts, tuple) else hosts
        try:
            return self._number(hosts)
        except InputError:
            # A tuple may be the name of one node, as in a grid of networkx.
            if isinstance(hosts, tuple):
                return self._join(hosts)
            if isinstance(hosts, str) and re.search(
                r"\s|\d(-|\.\.)\d|:|^(leader|all|others)$", hosts, re.I
            ):
                return hosts
            raise

    def _join(self, hosts: Iterable[object]) -> str:
        cells = [to_text(self._hosts(host)) for host in hosts]
        if not cells:
            raise InputError("the collection of hosts is empty")
        # As a range, the first cannot be taken for the thousands of one number.
        first = f"{cells[0]}-{cells[0]}" if cells[0].isdigit() else cells[0]
        return " ".join([first, *cells[1:]])

    def _number(self, node: object) -> object:
        if node is None or node == "" or node != node:
            return None
        if isinstance(node, NodeNumber):
            return node
        # A graph's own numeric names go first, whatever their order.
        by_name = is_graph(self._options.get("topology")) and self.numbers.has_numeric_ids
        return node if is_number(node) and not by_name else self.numbers.find(node)

    @cached_property
    def numbers(self) -> NodeNumbers:
        """The topology's nodes."""
        defaults = {name: default for name, default, _ in core.options(self._program)}
        texts = defaults | self.texts
        source = os.fsencode(texts["rtt"] or texts["topology"])
        graph = core.load_topology(source, os.fsencode(texts["linkFields"]), bool(texts["rtt"]))
        if texts["largest"].lower() in ("true", "1"):
            graph = graph.largest_piece()
        return NodeNumbers(graph, election=self._election)


def to_arguments(texts: Mapping[str, str]) -> list[str]:
    """The flags of a program."""
    return [f"--{name}={text}" for name, text in texts.items()]
