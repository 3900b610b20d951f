# SPDX-License-Identifier: GPL-2.0-only
"""Python's values as the text that flags and tables take. The C++ readers check it."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from numbers import Number

from .errors import InputError


def to_text(value: object) -> str:
    """A list becomes 4,8,3, and a dict becomes 0:10ms,5:2ms or, with pairs as keys, 0-1:50ms."""
    if isinstance(value, timedelta):
        # pandas' subclass has nanoseconds too.
        nanoseconds = value // timedelta(microseconds=1) * 1000 + getattr(value, "nanoseconds", 0)
        return f"{nanoseconds}ns"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | bytes | os.PathLike):
        text = os.fsdecode(value)
        if "\0" in text:
            raise InputError(f"{text!r} holds a zero byte")
        return text
    if hasattr(value, "tolist"):
        # numpy would give its times as bare numbers of nanoseconds.
        if type(value).__name__ == "timedelta64":
            return f"{value.astype('m8[ns]').tolist()}ns"  # type: ignore[attr-defined]
        return to_text(value.tolist())
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, Mapping):
        return ",".join(f"{to_text(k).replace(',', '-')}:{to_text(v)}" for k, v in value.items())
    if isinstance(value, Sequence):
        return ",".join(map(to_text, value))
    raise InputError(f"a {type(value).__name__} is not text, a number, a time or a list of them")


def keep(value: object) -> object:
    """A value that can serve more than one run, as a generator of rows cannot."""
    return list(value) if isinstance(value, Iterator) else value


def is_frame(value: object) -> bool:
    """Whether it is a DataFrame, without importing pandas."""
    return hasattr(value, "itertuples")


def to_rows(table: object, columns: Sequence[str]) -> list[dict[str, object]]:
    """The rows of a DataFrame, or of a list of dicts, or of tuples in the order of the columns."""
    if is_frame(table):
        table = table.astype(object).where(table.notna(), None).to_dict("records")  # type: ignore[attr-defined]
    if not isinstance(table, Iterable) or isinstance(table, Mapping):
        raise InputError(f"a {type(table).__name__} is not a file, a DataFrame or a list of rows")
    rows = []
    for number, row in enumerate(table):
        if isinstance(row, Mapping):
            rows.append({str(name).strip().lower(): cell for name, cell in row.items()})
        elif isinstance(row, tuple | list) and 0 < len(row) <= len(columns):
            rows.append(dict(zip(columns, row, strict=False)))
        else:
            raise InputError(f"row {number}: {row!r} is not a dict or ({', '.join(columns)})")
    return rows


def to_csv(header: Sequence[object], rows: Iterable[Iterable[object]]) -> bytes:
    """A table whose row n, from 0, is on line n + 2."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for number, row in enumerate([header, *rows], -1):
        try:
            cells = ["" if cell is None else " ".join(to_text(cell).split()) for cell in row]
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
        writer.writerow(cells)
    return text.getvalue().encode(errors="replace")
