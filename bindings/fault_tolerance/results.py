# SPDX-License-Identifier: GPL-2.0-only
"""Opens the result folder of any program. pandas is imported only when a frame is asked for."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import pandas as pd  # type: ignore[import]

FORMAT = 2

_SUMMARY_FIELDS = {
    "verdict": str,
    "complete": bool,
    "duration_ns": int,
    "properties": dict,
    "metrics": dict,
    "settings": dict,
    "files": list,
}
# A subject is read as text, because pandas would round a column of numbers that has gaps.
_EVENT_TYPES = {
    "time_ns": "int64",
    "node": "uint64",
    "event": "category",
    "subject": "object",
    "value": "object",
}
_GUARDED = re.compile(r"\A'(?=[-=+@'\t\r\n])")
_TREE_NODE = re.compile(rb"  (\d+) \[leader=(\d+), hops=(-?\d+)[^\n]*\n(?:  \1 -> (\d+);)?")


class ResultError(ValueError):
    """A folder that does not hold a whole run, or not the file that was asked for."""


class Result:
    """One run's folder. The summary is read at once, and each frame on its first use."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        path = self.folder / "summary.json"
        if not self.folder.is_dir():
            raise ResultError(f"{self.folder}: no such folder")
        if not path.exists():
            if (self.folder / ".unfinished").exists():
                raise ResultError(f"{self.folder}: its run was killed, or has not finished yet")
            raise ResultError(f"{self.folder}: no summary.json; a run writes one with --out")
        with _blaming(path):
            self._summary_text = path.read_bytes()
            self.summary: dict[str, Any] = json.loads(self._summary_text)
        _check_summary(self.summary, path)

    def __repr__(self) -> str:
        state = self.verdict if self.complete else f"{self.verdict}, incomplete"
        return f"<Result {str(self.folder)!r}: {state}>"

    @property
    def verdict(self) -> str:
        """The worst on any promised property: "held", "undecided" or "failed"."""
        return str(self.summary["verdict"])

    @property
    def complete(self) -> bool:
        """False if the run was interrupted."""
        return bool(self.summary["complete"])

    @cached_property
    def metrics(self) -> dict[str, float]:
        """The numbers by dotted name, such as "local.detection_time.mean_ns"; nulls are left out.

        An election adds its "first_episode" and "last_episode".
        """
        tree = dict(self.summary["metrics"])
        if episodes := self.summary.get("episodes"):
            tree |= {"first_episode": episodes[0], "last_episode": episodes[-1]}
        return dict(_flatten(tree))

    @cached_property
    def properties(self) -> pd.DataFrame:
        """A row for each property, by its name."""
        rows = self.summary["properties"]
        columns = ["verdict", "promised", "witness", "broken_assumption"]
        return _frame(list(rows.values()), columns, index=list(rows)).rename_axis("property")

    @cached_property
    def crashes(self) -> pd.DataFrame:
        """A row for each crash in a federation."""
        columns = ["time_ns", "host", "incarnation", "cause", "verdict", "unaware_hosts"]
        return _frame(self.summary.get("crashes", []), columns)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for an election's start, and for each instant with faults."""
        rows = self.summary.get("episodes", [])
        return _frame([{"cause": row["cause"], **dict(_flatten(row))} for row in rows], None)

    @cached_property
    def events(self) -> pd.DataFrame:
        """All of events.csv. For a large one, see iter_events."""
        with _blaming(self.folder / "events.csv"):
            return _type_events(self.read_table("events.csv", _EVENT_TYPES))

    def iter_events(self, rows: int = 500_000) -> Iterator[pd.DataFrame]:
        """The events in frames of at most so many rows."""
        with self._open("events.csv") as file:
            for chunk in _read_csv(file, _EVENT_TYPES, chunksize=rows):
                yield _type_events(_require(chunk, _EVENT_TYPES))

    @cached_property
    def faults(self) -> pd.DataFrame:
        """The rows of injected.csv, with time_ns, and for_ns if the row says how long it lasts."""
        texts = ["action", "target", "peer", "value"]
        table = self.read_table("injected.csv", dict.fromkeys(["time", *texts, "for"], "object"))
        table = table.fillna("")
        with _blaming(self.folder / "injected.csv"):
            return table[texts].assign(
                value=[_GUARDED.sub("", value) for value in table["value"]],
                time_ns=_integers([str(to_nanoseconds(t)) for t in table["time"]]).astype("int64"),
                for_ns=_integers([t and str(to_nanoseconds(t)) for t in table["for"]]),
            )[["time_ns", *texts, "for_ns"]]

    @cached_property
    def vertices(self) -> pd.DataFrame:
        """The topology's vertices, with their labels and coordinates."""
        texts = {"id": "object", "label": "object"}
        types = {"vertex": "uint64", **texts, "latitude": "float64", "longitude": "float64"}
        table = self.read_table("vertices.csv", types)
        for column in texts:
            table[column] = table[column].fillna("").astype(str).str.removeprefix("'")
        return table.assign(vertex=_narrow(table["vertex"]))

    @cached_property
    def links(self) -> pd.DataFrame:
        """The topology's links, between vertices a and b."""
        table = self.read_table("links.csv", {"a": "uint64", "b": "uint64"})
        return table.assign(a=_narrow(table["a"]), b=_narrow(table["b"]))

    @cached_property
    def messages(self) -> pd.DataFrame:
        """A row for each recorded message; received_ns is null if it never arrived."""
        key = {"sender": "int64", "receiver": "int64", "kind": "object", "round": "Int64"}
        seen = self.read_table("messages.csv", {"time_ns": "Int64", "event": "object", **key})
        if "message" in seen:
            arrivals = seen[seen["event"] == "receive"].set_index("message")["time_ns"]
            sends = seen[seen["event"] == "send"].set_index("message")
            sends = sends.assign(
                sent_ns=sends["time_ns"], received_ns=arrivals.reindex(sends.index)
            )
            return sends[[*key, "sent_ns", "received_ns"]].reset_index(drop=True)
        # Like messages arrive in turn, and a receipt takes the latest send that this allows:
        # an earlier one went to a host that was down.
        seen["like"] = seen.groupby(list(key), dropna=False).ngroup()
        is_send = seen["event"] == "send"
        seen["copy"] = is_send.groupby(seen["like"]).cumsum()
        receipts = seen.loc[~is_send, ["like", "copy", "time_ns"]]
        turn = receipts.groupby("like").cumcount()
        receipts["copy"] = turn + (receipts["copy"] - turn)[::-1].groupby(receipts["like"]).cummin()
        pairs = seen[is_send].merge(receipts, how="left", on=["like", "copy"])
        pairs = pairs.rename(columns={"time_ns_x": "sent_ns", "time_ns_y": "received_ns"})
        return pairs[[*key, "sent_ns", "received_ns"]]

    @cached_property
    def tree(self) -> pd.DataFrame:
        """Each live node's leader, hops and parent at the end of an election."""
        with self._open("tree.dot") as file:
            rows = _TREE_NODE.findall(file.read())
        columns = ["node", "leader", "hops", "parent"]
        return _frame(
            {name: _integers([row[i] for row in rows]) for i, name in enumerate(columns)}, columns
        )

    @cached_property
    def convergence(self) -> pd.DataFrame:
        """How many nodes of an election were wrong, over time."""
        columns = ["time_ns", "wrong_leaders", "wrong_nodes"]
        return self.read_table("convergence.csv", dict.fromkeys(columns, "int64"))

    def has(self, name: str) -> bool:
        """Whether the run wrote a file of this name."""
        return name in self.summary["files"]

    def check_current(self) -> None:
        """Raises a ResultError if the folder no longer holds this run."""
        with _blaming(self.folder / "summary.json"):
            if (self.folder / "summary.json").read_bytes() != self._summary_text:
                raise ResultError(f"{self.folder}: another run has replaced this one")

    def read_table(self, name: str, types: dict[str, str] | None = None) -> pd.DataFrame:
        """Any of the run's CSV files, such as "compare.csv"; it must have the typed columns."""
        with self._open(name) as file:
            return _require(_read_csv(file, types), types)

    @contextmanager
    def _open(self, name: str) -> Iterator[BinaryIO]:
        if not self.has(name):
            raise ResultError(f"{self.folder}: this run wrote no {name}")
        with _blaming(self.folder / name), (self.folder / name).open("rb") as file:
            # A run replaces the summary before any other file, so this comes after the opening.
            self.check_current()
            size = os.fstat(file.fileno()).st_size
            if os.pread(file.fileno(), 1, max(size - 1, 0)) != b"\n":
                raise ValueError("it ends in the middle of a line")
            yield file


def to_nanoseconds(seconds: str) -> int:
    """A time as injected.csv has it, such as 10.5s."""
    if not re.fullmatch(r"[-+]?\d+(\.\d+)?s", seconds):
        raise ValueError(f"{seconds!r} is not a time in seconds")
    return int(Decimal(seconds[:-1]).scaleb(9))


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except ResultError:
        raise
    except OSError as error:
        raise ResultError(f"{error.filename or path}: {error.strerror}") from error
    except (ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ResultError(f"{path}: damaged: {str(error).strip()}") from error


def _check_summary(summary: object, path: Path) -> None:
    if not isinstance(summary, dict) or not isinstance(summary.get("format"), int):
        raise ResultError(f"{path}: not a summary of fault-tolerance: it has no format")
    if summary["format"] > FORMAT:
        raise ResultError(
            f"{path}: format {summary['format']} needs a newer fault-tolerance; "
            f"this one reads format {FORMAT}"
        )
    for name, kind in _SUMMARY_FIELDS.items():
        if not isinstance(summary.get(name), kind):
            raise ResultError(f"{path}: damaged: '{name}' is missing or of the wrong type")


def _flatten(value: object, name: str = "") -> Iterator[tuple[str, float]]:
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if key != "percentiles_ns":
                yield from _flatten(part, f"{name}.{key}" if name else str(key))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield name, value


def _frame(data: object, columns: list[str] | None, index: list[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(data, columns=columns, index=index)


def _read_csv(file: BinaryIO, types: dict[str, str] | None, chunksize: int | None = None) -> Any:
    import pandas as pd

    # Only an empty cell is null: "NA" and "null" are labels like any other.
    return pd.read_csv(
        file,
        dtype=types,
        keep_default_na=False,
        na_values=[""],
        encoding_errors="replace",
        chunksize=chunksize,
    )


def _narrow(ids: pd.Series) -> pd.Series:
    """Signed if they fit, as all do but an election's largest ids."""
    return ids if (ids >= 2**63).any() else ids.astype("int64")


def _integers(texts: Any) -> Any:
    """Whole numbers with every digit, and null for an empty text."""
    import numpy as np
    import pandas as pd

    numbers = [int(text or 0) for text in texts]
    kind = np.uint64 if max(numbers, default=0) >= 2**63 else np.int64
    nulls = np.array([not text for text in texts], bool)
    return pd.arrays.IntegerArray(np.array(numbers, kind), nulls)


def _require(table: pd.DataFrame, types: dict[str, str] | None) -> pd.DataFrame:
    if missing := set(types or ()) - set(table.columns):
        raise ValueError(f"no column {min(missing)}")
    return table


def _type_events(events: pd.DataFrame) -> pd.DataFrame:
    codes, subjects = events["subject"].factorize()
    events["subject"] = _integers(subjects.tolist()).take(codes, allow_fill=True)
    events["node"] = _narrow(events["node"])
    # An apostrophe keeps a spreadsheet from taking a value for a formula.
    for column in "event", "value":
        if any(map(_GUARDED.match, events[column].dropna().unique())):
            plain = events[column].astype(object).str.replace(_GUARDED, "", regex=True)
            events[column] = plain.astype(_EVENT_TYPES[column])
    return events
