# SPDX-License-Identifier: GPL-2.0-only
"""The words and units in which a figure shows a campaign's metrics and options."""

import math
import re
from numbers import Real
from typing import NamedTuple

import pandas as pd  # type: ignore[import]

from .._extension import core
from ..errors import InputError
from ..report.section import choose_unit
from ..report.style import to_label

_PREFIXES = {"": 1.0, "k": 1e3, "M": 1e6, "G": 1e9}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_RATE = re.compile(rf"({_NUMBER}) ?([kKMG]?)(?:bps|b/s)")
_STATISTIC = re.compile(r"mean|min|max|count|p\d+")
_SHARE = re.compile(r"(^|[._])(share|duty_cycle|query_accuracy)($|[._])")
_ACRONYMS = re.compile(r"\b(wan|lan|mttf|mttr)\b")
# Times whose defaults do not show it.
_TIMES = {"mttf", "mttr", "duration"}


class Scale(NamedTuple):
    """An axis's label, and how many of the stored unit make one of its own."""

    label: str
    unit: float = 1


def show(value: object) -> str:
    """An option's value. pandas has made floats of whole numbers wherever a point has none."""
    if pd.isna(value):
        return "default"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def name_option(name: str) -> str:
    """Both wan_loss and wanLoss give "WAN loss", and an attribute loses its class."""
    return _to_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition("::")[2]).lower())


def of_metric(name: str, largest: float) -> Scale:
    """The unit follows from the end of the name, and its prefix from the largest value."""
    largest = largest if math.isfinite(largest) else 0
    if name.endswith("_ns"):
        return _scale(_name_metric(name.removesuffix("_ns")), *choose_unit(largest or 1e6))
    if name.endswith("_s"):
        return _scale(_name_metric(name.removesuffix("_s")), 1, "s")
    if name.endswith((".bytes", "_bytes")):
        return _scale(_name_metric(name[: -len(".bytes")]), *_choose_prefix(largest, "B"))
    if _SHARE.search(name) and largest <= 1:
        return _scale(_name_metric(name), 0.01, "%")
    return Scale(_name_metric(name))


def of_option(name: str, values: list[object]) -> tuple[Scale, list[float]] | None:
    """The values as numbers, times or data rates; None if they are categories."""
    words, texts = name_option(name), [show(value) for value in values]
    if any(not isinstance(value, Real | str) or isinstance(value, bool) for value in values):
        return None
    if all(re.fullmatch(_NUMBER, text) for text in texts) and not _is_time(name):
        return Scale(words), [float(text) for text in texts]
    if all(re.fullmatch(f"{_NUMBER}%", text) for text in texts):
        return _scale(words, 1, "%"), [float(text[:-1]) for text in texts]
    if len(rates := [found for text in texts if (found := _RATE.fullmatch(text))]) == len(texts):
        numbers = [float(rate[1]) * _PREFIXES[rate[2].replace("K", "k")] for rate in rates]
        return _scale(words, *_choose_prefix(max(numbers), "bit/s")), numbers
    try:
        numbers = [float(core.parse_time(text)) for text in texts]
    except InputError:
        return None
    return _scale(words, *choose_unit(max(numbers))), numbers


def _is_time(option: str) -> bool:
    """Whether the option takes a time, so that a bare number means seconds."""

    def fold(name: str) -> str:
        return re.sub(r"[-_]|^ns3::(ft::)?", "", name).lower()

    known = [*core.options("consensus"), *core.options("election"), *core.attributes()]
    times = {fold(name) for name, default, _ in known if re.fullmatch(f"{_NUMBER}.?s", default)}
    return fold(option) in times | _TIMES


def _name_metric(name: str) -> str:
    path, _, last = name.rpartition(".")
    is_statistic = path and _STATISTIC.fullmatch(last)
    return _to_words(f"{path}, {last}" if is_statistic else name)


def _to_words(name: str) -> str:
    words = _ACRONYMS.sub(lambda found: found[0].upper(), re.sub(r"[._]", " ", name))
    return to_label(words, 70)


def _choose_prefix(largest: float, unit: str) -> tuple[float, str]:
    size, prefix = max((n, prefix) for prefix, n in _PREFIXES.items() if n <= max(largest, 1))
    return size, prefix + unit


def _scale(words: str, size: float, unit: str) -> Scale:
    return Scale(f"{words} ({unit})", size)
