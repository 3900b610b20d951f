# SPDX-License-Identifier: GPL-2.0-only
"""Puts a report into a result folder whole, and touches no file that it did not write."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..locks import try_to_lock
from ..own_files import OwnFiles, is_plain_file, read_lines
from ..results import Result, ResultError

# The next run into the folder takes the report away by this record too.
RECORD = ".drawn"
PAGE = "index.html"

_FIGURE = "(topology|timeline|detection|consensus|tree|convergence|tradeoff|table1)"
_RELEASED_MARKS = {
    rf"{_FIGURE}\.png": b"\x89PNG",
    rf"{_FIGURE}\.pdf": b"%PDF",
    r"index\.html": b"content=\"default-src 'none'; img-src data:",
}


@contextmanager
def publishing(result: Result) -> Iterator[Path]:
    """Gives a folder to write into, and at the end moves its files into DIR/report."""
    files = OwnFiles(result.folder / "report", RECORD, _list_released)
    try:
        with ExitStack() as cleanup:
            # A run takes the same lock.
            lock = os.open(result.folder, os.O_RDONLY)
            cleanup.callback(os.close, lock)
            if not try_to_lock(lock):
                raise ResultError(f"{result.folder}: a run or a report is writing there")
            result.check_current()
            files.check([PAGE])
            with files.replacing(PAGE, near=result.folder) as drafts:
                yield drafts
    except OSError as error:
        place = error.filename or result.folder
        raise ResultError(f"{place}: cannot be written: {error.strerror}") from error


def _list_released(report: Path) -> Iterator[str]:
    """Release 0.2.0 kept a bare list of names."""
    names = read_lines(report / RECORD)
    marks = {
        name: mark
        for name in names
        for pattern, mark in _RELEASED_MARKS.items()
        if re.fullmatch(pattern, name)
    }
    if names[:1] != [PAGE] or len(marks) < len(names):
        return
    yield RECORD
    for name, mark in marks.items():
        if is_plain_file(report / name) and mark in (report / name).read_bytes()[:300]:
            yield name
