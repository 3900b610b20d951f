"""Finds the processes that a test has started."""

import os
from contextlib import suppress


def live_processes():
    """The parent of each."""
    parents = {}
    for entry in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError), open(f"/proc/{entry}/stat") as file:
            state, parent = file.read().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(entry)] = int(parent)
    return parents


def children(pid):
    return [child for child, parent in live_processes().items() if parent == pid]
