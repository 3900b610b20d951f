# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx settings of the manual."""

from pathlib import Path

project = "fault-tolerance"
release = (Path(__file__).resolve().parents[2] / "VERSION").read_text().strip()
highlight_language = "cpp"
html_show_copyright = False
