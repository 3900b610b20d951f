"""Runs clang-tidy on every C++ source, or on those named, and skips what has passed unchanged.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER [SOURCE...]
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-Wno-ignored-optimization-argument"]


def fingerprint(entry: dict[str, str], salt: bytes) -> str:
    """Covers the flags, the source and every header of the project that it includes."""
    command = re.sub(r" -o \S+ -c ", " -MM ", entry["command"]).replace(" -Werror", "")
    rule = subprocess.check_output(shlex.split(command), cwd=entry["directory"], text=True)
    digest = hashlib.sha256(salt + command.replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def check(entry: dict[str, str], build: Path, cache: Path, salt: bytes) -> bool:
    stamp = cache / fingerprint(entry, salt)
    if stamp.exists():
        return True
    done = subprocess.run(
        [*TIDY, "-p", str(build), entry["file"]],
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build, cache, *named = (Path(argument).resolve() for argument in sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if not named or Path(entry["file"]) in named]
    version = subprocess.check_output([TIDY[0], "--version"]).splitlines()[0]
    salt = (ROOT / ".clang-tidy").read_bytes() + version
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda entry: check(entry, build, cache, salt), entries))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} sources are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
