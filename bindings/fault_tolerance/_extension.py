# SPDX-License-Identifier: GPL-2.0-only
"""The compiled extension, or an error that says how to get it."""

try:
    import fault_tolerance._core as core
except ModuleNotFoundError as error:
    raise ImportError(
        "simulating needs fault_tolerance's compiled extension, built for this Python: "
        "start Python with ./run python, or install the wheel"
    ) from error

__all__ = ["core"]
