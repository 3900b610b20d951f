# SPDX-License-Identifier: GPL-2.0-only
"""Fills page.html: the verdicts, the sections, and every metric and setting."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import jinja2

from ..results import Result
from .section import Section, Table, count_of, show_time

_HEADLINES = {
    "held": "Every promised property held.",
    "undecided": "The run ended too early to tell whether every promised property holds.",
    "failed": "A promised property failed.",
}


class _Banner(NamedTuple):
    style: str
    title: str
    text: str


def render(result: Result, sections: list[Section], figures: Path) -> str:
    def embed(name: str) -> str:
        return base64.b64encode((figures / f"{name}.png").read_bytes()).decode()

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        # A folder's name may hold bytes that are not text.
        name=result.folder.resolve().name.encode(errors="replace").decode(),
        summary=result.summary,
        facts=list(_list_facts(result)),
        banner=_choose_banner(result),
        duration=show_time(result.summary["duration_ns"]),
        sections=[*sections, _list_settings(result)],
        embed=embed,
    )


def _choose_banner(result: Result) -> _Banner:
    properties = result.summary["properties"]
    if not properties:
        return _Banner("unpromised", result.verdict, "This run checks no property.")
    headline = _HEADLINES.get(result.verdict, "")
    unpromised = [
        name.replace("_", " ")
        for name, found in properties.items()
        if found["verdict"] == "failed" and not found["promised"]
    ]
    if not unpromised:
        return _Banner(result.verdict, result.verdict, headline)
    failures = f"Failed, though not promised: {', '.join(unpromised)}."
    if result.verdict == "failed":
        return _Banner("failed", "failed", f"{headline} {failures}")
    return _Banner("failed", "failed, not promised", f"{failures} No promised property failed.")


def _list_facts(result: Result) -> Iterator[str]:
    summary = result.summary
    settings = summary["settings"]
    flag = settings.get("--rtt") or settings.get("--topology")
    if name := summary.get("topology", {}).get("name", flag):
        yield name
    if detector := summary.get("detector"):
        yield "no detector" if detector["name"] == "none" else f"{detector['name']} detector"
    if protocol := summary.get("protocol"):
        yield f"protocol {protocol['name']}"
    if consensus := summary["metrics"].get("consensus"):
        yield consensus["algorithm"]
    election = summary.get("election", {})
    if election:
        yield f"election by {election['algorithm']}"
    if election.get("daemon"):
        yield f"{election['daemon']} daemon"
    else:
        yield f"{show_time(summary['duration_ns'])} simulated"
    yield f"seed {summary.get('seed')}, run {summary.get('run')}"
    if unreached := summary.get("faults_past_the_end"):
        yield f"{count_of(unreached, 'fault')} of the schedule not reached"


def _list_settings(result: Result) -> Section:
    settings = result.summary["settings"].items()
    flags = [(name, value) for name, value in settings if name.startswith("--") and value != ""]
    others = [(name, value) for name, value in settings if not name.startswith("--")]
    metrics = result.metrics
    tables = [
        Table("Flags", ["flag", "value"], flags, len(flags), folded=False),
        Table("Attributes", ["attribute", "value"], others, len(others)),
        Table("All metrics", ["metric", "value"], metrics.items(), len(metrics)),
    ]
    return Section("settings", "Settings and metrics", tables=tables)
