# SPDX-License-Identifier: GPL-2.0-only
"""Who accused whom under SWIM, and what came of it."""

from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import]

from ..results import Result
from . import style
from .section import MOST_ROWS, Table, show_instant, show_time

EVENTS = ["accuse", "refute"]
MOST_NAMED = 60

# What may follow an accusation, and the column that names the accused there.
_SEQUELS = {"refute": "node", "suspect": "subject", "recover": "node"}


def can_occur(result: Result) -> bool:
    """Under another detector, events of these names are a user's own."""
    return "swim" in result.summary["detector"]["name"].lower()


class Accusations:
    """The first accusations of a run, each with the times of what followed it."""

    def __init__(self) -> None:
        self.count = 0
        self._first = pd.DataFrame(columns=["time_ns", "accuser", "host"], dtype="int64")

    def add(self, events: pd.DataFrame) -> None:
        """Takes the next part of the events."""
        new = events[events["event"] == "accuse"]
        self.count += len(new)
        new = new.head(MOST_ROWS - len(self._first))[["time_ns", "node", "subject"]]
        new = new.astype("int64").set_axis(["time_ns", "accuser", "host"], axis="columns")
        first = self._first = pd.concat([self._first, new], ignore_index=True)
        for kind, column in _SEQUELS.items():
            rows = events[events["event"] == kind]
            later = pd.DataFrame({"host": rows[column], "at": rows["time_ns"]}).astype("int64")
            found = pd.merge_asof(
                first, later, left_on="time_ns", right_on="at", by="host", direction="forward"
            )["at"]
            first[kind] = first[kind].fillna(found) if kind in first else found

    def name_accusers(self, axes: Any, rows: dict[int, int], unit: float, duration: int) -> None:
        """Writes the accusers beside their marks; those of one spot share a label."""
        if not 0 < self.count <= MOST_NAMED:
            return
        beside = {"xytext": (0, 3.5), "textcoords": "offset points", "ha": "right", "va": "bottom"}
        for host, own in self._first.groupby("host"):
            spots = (own["time_ns"].diff() > duration / 12).cumsum()
            for _, spot in own.groupby(spots):
                accusers = [str(accuser) for accuser in spot["accuser"].unique()]
                text = "by " + ", ".join(accusers[:3]) + ("…" if len(accusers) > 3 else "")
                where = spot["time_ns"].iloc[0] / unit, rows[host]
                axes.annotate(text, where, size=6, color=style.INK, zorder=6, **beside)

    def tabulate(self) -> Table:
        def list_cells(row: Any) -> list[object]:
            # What follows a restart, or a refutation, answers some later accusation.
            refuted = np.nan if row.recover < row.refute else row.refute
            suspected = np.nan if np.fmin(row.recover, refuted) < row.suspect else row.suspect
            delays = (show_time(time - row.time_ns) for time in (refuted, suspected))
            return [show_instant(row.time_ns), row.accuser, row.host, *delays]

        header = ["time", "accuser", "accused", "refuted after", "declared dead after"]
        return Table("Accusations", header, map(list_cells, self._first.itertuples()), self.count)
