# SPDX-License-Identifier: GPL-2.0-only
"""A run's process: starts it, passes its events to callbacks, and says why it ended."""

import json
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from ._extension import core
from .definition import Definition
from .errors import InputError, ProcessError, SimulationError

Handler = Callable[[list[Any]], bytes | None]
"""Takes an event's fields. If its tap reacts, it gives a fault schedule, which may be empty."""

_BAD_INPUT = 1
# No run may inherit the far end of another's socket, which would then not close with its process.
_STARTING = threading.Lock()


class Child:
    """One simulation in a fork of this process. It never outlives run()."""

    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._cancelled = False

    def cancel(self) -> None:
        """From any thread: has run() kill the process, and raise."""
        self._cancelled = True
        with suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)

    def run(
        self,
        program: str,
        arguments: Sequence[str],
        taps: Sequence[tuple[core.Tap, Handler]] = (),
        definition: Definition | None = None,
        time_limit: float | None = None,
    ) -> str:
        """Gives the text of the report. The limit is on the seconds between two events."""
        try:
            flags = [os.fsencode(argument) for argument in arguments]
        except UnicodeError as error:
            raise InputError(str(error)) from None
        with ExitStack() as stack:
            log = stack.enter_context(open(os.memfd_create("log"), "rb"))
            with _STARTING:
                near_end, far_end = socket.socketpair()
                self._socket = stack.enter_context(near_end)
                with far_end:
                    far_end.setblocking(True)
                    ends = far_end.fileno(), log.fileno()
                    pid = core.start(program, flags, [tap for tap, _ in taps], definition, *ends)
            try:
                near_end.settimeout(time_limit)
                handlers = [handler for _, handler in taps]
                ending = None if self._cancelled else _listen(near_end, handlers)
            finally:
                status = _reap(pid)
            log.seek(0)
            output = log.read().decode(errors="replace")
        if ending is None:
            raise _explain(status, output)
        if output:
            print(output, end="", file=sys.stderr)
        if isinstance(ending, str):
            return ending
        if "host" in ending:
            raise ProcessError(ending["text"], ending["host"], ending["time_ns"])
        raise InputError(ending["text"])


def _listen(child: socket.socket, handlers: Sequence[Handler]) -> str | dict[str, Any] | None:
    """Gives the report, or else what is known of the error."""
    with child.makefile("rb") as lines:
        while True:
            try:
                line = lines.readline()
            except TimeoutError:
                raise SimulationError(f"past the time limit of {child.gettimeout():g} s") from None
            except ConnectionError:
                return None
            if not line.endswith(b"\n"):
                return None
            message = json.loads(line.decode())
            if isinstance(message, str | dict):
                return message
            if (answer := handlers[message[0]](message[1:])) is not None:
                with suppress(ConnectionError):
                    child.sendall(answer + b"\0", socket.MSG_NOSIGNAL)


def _reap(pid: int) -> int | None:
    """A process that has closed its socket is exiting already, so the kill leaves its status."""
    # Where SIGCHLD is ignored, the system has taken the process and its status.
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return None


def _explain(status: int | None, output: str) -> Exception:
    _, found, cause = ("\n" + output).rpartition("\nerror: ")
    if found and status in (_BAD_INPUT, None):
        return InputError(cause.strip())
    ending = signal.strsignal(-status) if status and status < 0 else f"exit status {status}"
    last_words = " ".join(output.strip().splitlines()[-3:])
    return SimulationError(f"the run's process ended ({ending}) {last_words}".strip())
