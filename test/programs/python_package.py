"""Imports the Python package of the build that FT_BIN belongs to, or skips."""

import os
import sys

import pytest
from conftest import BIN, ROOT

PATHS = [str(ROOT / "bindings"), str(BIN.parent / "python")]
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(PATHS)}

if not list(BIN.parent.glob("python/fault_tolerance/_core.*")):
    pytest.skip("the extension is not built; it needs pybind11", allow_module_level=True)
if "FT_SANITIZE:BOOL=ON" in (BIN.parent / "CMakeCache.txt").read_text() and (
    "libasan" not in os.environ.get("LD_PRELOAD", "")
):
    pytest.skip("a sanitized extension needs libasan in LD_PRELOAD", allow_module_level=True)
sys.path[:0] = PATHS

import fault_tolerance as ft  # noqa: E402

__all__ = ["ENVIRONMENT", "ft"]
