# SPDX-License-Identifier: GPL-2.0-only
"""Sweeps parameters and seeds over all cores, and resumes where it was stopped."""

from .runner import sweep
from .tables import Campaign

__all__ = ["Campaign", "sweep"]
