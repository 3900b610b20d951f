# SPDX-License-Identifier: GPL-2.0-only
"""Writes the tables and figures of the manual's validation page, a folder for each entry."""

import argparse
import difflib
import os
import shutil
import sys
import tempfile
from pathlib import Path

import comparison
import consensus
import detector
import election
import rivals
from experiment import Experiment, ValidationError
from fault_tolerance.commands import run_command

ENTRIES = detector.ENTRIES | rivals.ENTRIES | comparison.ENTRIES
ENTRIES |= consensus.ENTRIES | election.ENTRIES
COMMITTED = Path(__file__).resolve().parents[1] / "source/validation"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run validate", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(ENTRIES)}")
    parser.add_argument("--quick", action="store_true", help="only entries that take seconds")
    parser.add_argument("--check", action="store_true", help="compare the files, and write none")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in ENTRIES:
            parser.error(f"no entry '{name}'; the entries are {', '.join(ENTRIES)}")
    arguments.names = [
        name for name in arguments.names or ENTRIES if ENTRIES[name].quick or not arguments.quick
    ]
    if not arguments.names:
        parser.error("none of those entries is quick")
    if needy := [name for name in arguments.names if ENTRIES[name].needs_data]:
        if not os.path.isdir(os.environ.get("FT_DATA", "")):
            parser.error(
                f"set FT_DATA to the folder of real input files, which {', '.join(needy)} read; "
                "the manual's validation page lists them"
            )
        os.environ["FT_DATA"] = os.path.abspath(os.environ["FT_DATA"])
    return arguments


def matches(committed: Path, fresh: Path) -> bool:
    """Compares two folders, and prints the differences."""
    old, new = (
        {path.name: path.read_bytes() for path in folder.glob("*")} for folder in (committed, fresh)
    )
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            print(f"{committed / name} is out of date")
            if not name.endswith(".png"):
                before, after = (side.get(name, b"").decode().splitlines() for side in (old, new))
                print(*difflib.unified_diff(before, after, "was", "is", lineterm=""), sep="\n")
    return old == new


def regenerate(name: str, check: bool) -> bool:
    """An entry that fails leaves its committed files as they were."""
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as out:
        try:
            ENTRIES[name].write(Experiment(Path(work), Path(out)))
        except ValidationError as error:
            print(f"error: {name}: {error}", file=sys.stderr)
            return False
        if check:
            return matches(COMMITTED / name, Path(out))
        # Other files stay, since they may be anybody's; --check names those that are left over.
        (COMMITTED / name).mkdir(parents=True, exist_ok=True)
        targets = {path: COMMITTED / name / path.name for path in Path(out).iterdir()}
        if links := [target for target in targets.values() if target.is_symlink()]:
            print(f"error: {links[0]}: this is a link; move it away", file=sys.stderr)
            return False
        for path, target in targets.items():
            shutil.copyfile(path, target)
        return True


def main() -> int:
    arguments = parse_arguments()
    failed = []
    for name in arguments.names:
        print(f"{name}...", flush=True)
        before = sum(os.times()[:4])
        if not regenerate(name, arguments.check):
            failed.append(name)
        print(f"  {sum(os.times()[:4]) - before:.0f} s of processor time", flush=True)
    if failed:
        print(f"failed: {' '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    run_command(main)
