# SPDX-License-Identifier: GPL-2.0-only
"""Checks that each folder includes only itself and those before it: includes.py [ROOT]"""

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

# A protocol under test comes before all that knows the ground truth.
ORDER = [
    "model/base/*",
    "model/io/*",
    "model/network/*",
    "model/runtime/*",
    "model/protocols/*",
    "model/fault/*",
    "model/experiment/*",
    "model/protocols/*/monitors/*",
    "helper/*",
    "programs/*",
]
_INCLUDE = re.compile(r'^#include ["<](?:[^">]*/)?(ft-[^">/]*)[">]', re.MULTILINE)
_NS3 = re.compile(r'^#include ["<]ns3/(?!ft-)', re.MULTILINE)
_WITHOUT_NS3 = re.compile(r"ft-(|reliable-|consensus-|election-|outside-)process\.(h|cc)")


def find_faults(root: Path) -> Iterator[str]:
    """A message for each include that breaks the order."""
    folders = ("model", "helper", "programs")
    files = sorted(p for name in folders for p in (root / name).rglob("*") if p.is_file())
    by_name = {file.name: file for file in files}
    places = {}
    for file in files:
        path = file.relative_to(root).as_posix()
        matches = [i for i, pattern in enumerate(ORDER) if fnmatchcase(path, pattern)]
        if not matches or by_name[file.name] != file:
            yield f"{path}: its folder is not in the order, or its name is taken"
        places[file.name] = max(matches, default=len(ORDER))
    includes = {file.name: _INCLUDE.findall(file.read_text()) for file in files}
    for file in files:
        for name in includes[file.name]:
            if places.get(name, len(ORDER)) > places[file.name]:
                yield f"{file.relative_to(root)}: includes {name}, which comes after it"
        reached = [file.name] if _WITHOUT_NS3.fullmatch(file.name) else []
        for name in reached:
            reached += [more for more in includes[name] if more in by_name and more not in reached]
            if _NS3.search(by_name[name].read_text()):
                yield f"{file.relative_to(root)}: a Process reaches ns-3 through {name}"


if __name__ == "__main__":
    top = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sys.exit("\n".join(find_faults(top)) or None)
