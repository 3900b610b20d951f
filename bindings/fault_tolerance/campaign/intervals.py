# SPDX-License-Identifier: GPL-2.0-only
"""Confidence intervals for a mean over runs, which stay within what the metric can be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

_SHARE = re.compile(r"(^|[._ ])(share|fraction|probability|accuracy|availability)($|[._ ])")
_MOST_EXPONENT = 700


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
    # scipy.stats has the same function, and takes several times as long to import.
    from scipy.special import stdtrit  # type: ignore[import]

    n = len(samples)
    mean = math.fsum(samples) / n if n > 0 else math.nan
    low = high = std = math.nan
    if n > 1:
        std = math.sqrt(math.fsum((x - mean) ** 2 for x in samples) / (n - 1))
        half = float(stdtrit(n - 1, (1 + confidence) / 2)) * std / math.sqrt(n)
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

    A mean of the runs' own ratios would leave out those without a mistake. The bounds are those of
    EstimateRate in C++, at any confidence.
    """
    from scipy.special import gammainccinv, gammaincinv

    n, risk = len(runs), 1 - confidence
    time, events = math.fsum(run[0] for run in runs), math.fsum(run[1] for run in runs)
    mean = low = high = math.nan
    if events == 0 and time > 0 and n > 1:
        low, high = time / -math.log(risk), math.inf
    elif events > 0 and time > 0:
        mean = time / events
        if n > 1:
            residuals = [(count - at_risk / mean) / (events / n) for at_risk, count in runs]
            factor = math.exp(
                min(estimate_mean(residuals, Range(), confidence)["high"], _MOST_EXPONENT)
            )
            low = min(mean / factor, time / float(gammainccinv(events + 1, risk / 2)))
            high = max(mean * factor, time / float(gammaincinv(events, risk / 2)))
    return {"mean": mean, "low": low, "high": high, "std": math.nan, "n": n}
