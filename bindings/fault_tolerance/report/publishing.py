# SPDX-License-Identifier: GPL-2.0-only
"""Puts a report into a result folder whole, and touches no file that it did not write."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..locks import try_to_lock
from ..results import Result, ResultError

# The names of the report's files. The next run into the folder removes them by this list too.
LIST = ".drawn"
PAGE = "index.html"


@contextmanager
def publishing(result: Result) -> Iterator[Path]:
    """Gives a folder to write into, and at the end moves its files into DIR/report."""
    # A run stages its files there too, under the same lock, and clears what a kill has left.
    staging = result.folder / ".unfinished"
    try:
        with ExitStack() as cleanup:
            lock = os.open(result.folder, os.O_RDONLY)
            cleanup.callback(os.close, lock)
            if not try_to_lock(lock):
                raise ResultError(f"{result.folder}: a run or a report is writing there")
            result.check_current()
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            cleanup.callback(shutil.rmtree, staging, ignore_errors=True)
            yield staging
            _replace(staging, result.folder / "report")
    except OSError as error:
        place = error.filename or result.folder
        raise ResultError(f"{place}: cannot be written: {error.strerror}") from error


def _replace(staging: Path, report: Path) -> None:
    report.mkdir(exist_ok=True)
    listed = (report / LIST).read_text().splitlines() if (report / LIST).exists() else []
    old = [Path(name).name for name in listed]
    new = sorted(path.name for path in staging.iterdir() if path.name != PAGE)
    for name in (PAGE, *new):
        if name not in old and os.path.lexists(report / name):
            raise ResultError(f"{report / name}: no report wrote this file; move it away")
    # The page goes first and comes last, so that it never stands beside other figures.
    for name in old:
        (report / name).unlink(missing_ok=True)
    (staging / LIST).write_text("".join(f"{name}\n" for name in (PAGE, *new)))
    for name in (LIST, *new, PAGE):
        (staging / name).replace(report / name)
