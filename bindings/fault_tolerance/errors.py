# SPDX-License-Identifier: GPL-2.0-only
"""What a run raises. A failed property is no error: it is the result's verdict."""

from collections.abc import Iterable
from types import TracebackType


class InputError(ValueError):
    """A bad option, attribute, file or fault. The message names the place and the cause."""


class SimulationError(RuntimeError):
    """A run ended without a result: ns-3 aborted, or its process was killed."""


class ProcessError(SimulationError):
    """A process, a check or an outside program has failed. The message has its traceback."""

    def __init__(self, message: str, host: int = 0, time_ns: int = 0) -> None:
        super().__init__(message)
        self.host = host
        self.time_ns = time_ns

    @property
    def time(self) -> float:
        """The simulated seconds."""
        return self.time_ns / 1e9


def describe_exception(error: BaseException, frames: TracebackType | None) -> str:
    """Its type and message, and then its traceback from the user's first frame on."""
    from traceback import format_exception

    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    lines = format_exception(type(error), error, frames) if frames else []
    text = "".join([f"{type(error).__name__}: {error}\n", *lines]).rstrip()
    return text.encode(errors="replace").decode()


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of the known, with the nearest of them."""
    from difflib import get_close_matches

    nearest = get_close_matches(str(name), list(known), cutoff=0.5)
    hint = f"; the nearest are {', '.join(nearest)}" if nearest else ""
    return InputError(f"there is no {kind} {name!r}{hint}")
