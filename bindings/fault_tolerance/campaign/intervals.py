# SPDX-License-Identifier: GPL-2.0-only
"""Confidence intervals for a mean over runs, which stay within what the metric can be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .._extension import core

_SHARE = re.compile(r"(^|[._ ])(share|fraction|probability|accuracy|availability)($|[._ ])")


@dataclass(frozen=True)
class Range:
    """What a metric can be."""

    least: float = -math.inf
    most: float = math.inf
    is_count: bool = False

    @classmethod
    def of(cls, name: str, values: Sequence[float]) -> "Range":
        """Judged by its name, and by its values in all runs of a campaign."""
        if any(value < 0 for value in values):
            return cls()
        if name.endswith("_ns"):
            return cls(0)
        is_truth = all(isinstance(value, bool) for value in values)
        if is_truth or (_SHARE.search(name) and all(value <= 1 for value in values)):
            return cls(0, 1)
        return cls(0, is_count=all(isinstance(value, int) for value in values))


def estimate_mean(samples: Sequence[float], possible: Range, confidence: float) -> dict[str, float]:
    """Student's interval, cut to the range. One sample gives none."""
    n = len(samples)
    mean = math.fsum(samples) / n if n > 0 else math.nan
    low = high = std = math.nan
    if n > 1:
        std = math.sqrt(math.fsum((x - mean) ** 2 for x in samples) / (n - 1))
        half = core.find_margin(samples, mean, confidence)
        low, high = max(mean - half, possible.least), min(mean + half, possible.most)
        # What no run has shown may still happen. These are the one-sided bounds for no event.
        if possible.is_count and mean == 0:
            high = -math.log(1 - confidence) / n
        elif possible.most == 1 and mean in (0, 1):
            unseen = 1 - (1 - confidence) ** (1 / n)
            low, high = max(mean - unseen, 0), min(mean + unseen, 1)
    return {"mean": mean, "low": low, "high": high, "std": std, "n": n}


def estimate_recurrence(runs: Sequence[tuple[float, float]], confidence: float) -> dict[str, float]:
    """All the runs' time at risk over all their mistakes, from a pair of the two for each run.

    A mean of the runs' own ratios would leave out those without a mistake.
    """
    n = len(runs)
    found = core.estimate_recurrence([(time, int(count)) for time, count in runs], confidence)
    mean, low, high = (math.nan if value is None else value for value in found)
    if n < 2:
        low = high = math.nan
    elif found[1] is not None and found[2] is None:
        high = math.inf
    return {"mean": mean, "low": low, "high": high, "std": math.nan, "n": n}
