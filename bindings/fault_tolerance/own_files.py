# SPDX-License-Identifier: GPL-2.0-only
"""Replaces the files that this package wrote, and no others. ft-own-files.cc reads the records."""

import errno
import os
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_HEADING = "# fault-tolerance wrote these files, and may replace them."
_PART = 8 << 20


class OwnFiles:
    """A set of files in a folder, with a record of their fingerprints beside them.

    Release 0.2.0 kept no such record. For its folders, list_released names the files that it wrote.
    """

    def __init__(
        self, folder: Path, record: str, list_released: Callable[[Path], Iterable[str]]
    ) -> None:
        self._folder = folder
        self._record = record
        self._list_released = list_released

    def check(self, names: Iterable[str]) -> dict[str, str]:
        """Raises an OSError if a name is another's. Gives our files, with their fingerprints."""
        lines = read_lines(self._folder / self._record)
        if lines[:1] == [_HEADING]:
            written = [line.partition(" ")[::2] for line in lines[1:]]
            written.append((_fingerprint(self._folder / self._record), self._record))
        else:
            released = self._list_released(self._folder)
            written = [(_fingerprint(self._folder / name), name) for name in released]
        intact = {
            name: mark
            for mark, name in written
            if mark and "/" not in name and mark == _fingerprint(self._folder / name)
        }
        for name in (*names, self._record):
            if name not in intact and os.path.lexists(self._folder / name):
                cause = (
                    "this file was changed after fault-tolerance wrote it"
                    if any(name == listed for _, listed in written)
                    else "fault-tolerance did not write this file"
                )
                path = str(self._folder / name)
                raise FileExistsError(errno.EEXIST, f"{cause}; move it away", path)
        intact.pop(self._record, None)
        return intact

    @contextmanager
    def replacing(self, last: str, near: Path) -> Iterator[Path]:
        """Gives a new folder in near to write into. At the end its files replace ours.

        The file named last goes first and comes last, so that it stands only beside its own set.
        """
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=near) as temporary:
            drafts = Path(temporary)
            yield drafts
            new = {path.name: _fingerprint(path) for path in sorted(drafts.iterdir())}
            old = self.check(new)
            self._folder.mkdir(exist_ok=True)
            # Both sets are on record while the files change, so a kill leaves none unaccounted for.
            self._write_record(drafts, [*old.items(), *new.items()])
            for name in sorted(old, key=lambda name: name != last):
                (self._folder / name).unlink()
            for name in sorted(new, key=lambda name: name == last):
                (drafts / name).replace(self._folder / name)
            self._write_record(drafts, new.items())

    def _write_record(self, drafts: Path, files: Iterable[tuple[str, str]]) -> None:
        lines = [_HEADING, *(f"{mark} {name}" for name, mark in files)]
        (drafts / self._record).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        (drafts / self._record).replace(self._folder / self._record)


def is_plain_file(path: Path) -> bool:
    """A link is never ours, whatever it leads to."""
    return path.is_file() and not path.is_symlink()


def read_lines(path: Path) -> list[str]:
    """None for what is not a plain file."""
    return path.read_text("utf-8", "replace").splitlines() if is_plain_file(path) else []


def _fingerprint(path: Path) -> str:
    """The size and a CRC-32 of the first and the last 8 MiB; empty for what is not a plain file."""
    if not is_plain_file(path):
        return ""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(_PART)
        file.seek(max(size - _PART, len(head)))
        return f"{size}:{zlib.crc32(file.read(_PART), zlib.crc32(head)):x}"
