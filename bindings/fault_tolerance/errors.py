# SPDX-License-Identifier: GPL-2.0-only
"""What a run raises. A failed property is no error: it is the result's verdict."""

from collections.abc import Iterable


class InputError(ValueError):
    """A bad option, attribute, file or fault. The message names the place and the cause."""


class SimulationError(RuntimeError):
    """A run ended without a result: ns-3 aborted, or its process was killed."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of the known, with the nearest of them."""
    from difflib import get_close_matches

    nearest = get_close_matches(str(name), list(known), cutoff=0.5)
    hint = f"; the nearest are {', '.join(nearest)}" if nearest else ""
    return InputError(f"there is no {kind} {name!r}{hint}")
