# SPDX-License-Identifier: GPL-2.0-only
"""What the package's commands share: how they end."""

import io
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

_UNWRITABLE = "error: standard output cannot be written; is it closed, or its disk full?"


class _Output(io.FileIO):
    """Remembers a failed write, so that it stops no work and nobody can swallow it."""

    failed = False

    def write(self, data: bytes) -> int:  # type: ignore[override]
        try:
            return super().write(data)
        except OSError:
            self.failed = True
            return len(data)


def run_command(main: Callable[[], int]) -> NoReturn:
    """Exits with main's status; with 130 after Ctrl-C or SIGTERM, and 1 if printing failed."""
    if sys.stdout is None:
        sys.exit(_UNWRITABLE)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    output = _Output(sys.stdout.fileno(), "w", closefd=False)
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(output), sys.stdout.encoding, "backslashreplace", line_buffering=True
    )
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.default_int_handler)
    status: str | int | None
    try:
        status = main()
    except KeyboardInterrupt:
        status = 130
    except SystemExit as request:
        status = request.code
    sys.stdout.flush()
    sys.exit(_UNWRITABLE if output.failed else status)
