# SPDX-License-Identifier: GPL-2.0-only
"""Runs the commands and snippets of the manual and the README: manual.py BUILD [PAGE...]

Each page runs from top to bottom in its own copy of the repository, which shares the build folder.
Its `sh` blocks share one shell, and its `python` blocks one `./run python`. A `cpp` block is built
against the library and run; without a main function, it is the body of one. A literalinclude shows
a file that the build and the tests cover, and is not run again.

A block whose :caption: is a file name is saved under that name, for the blocks that follow.

Comments just above a block mark it, as `.. MARK` in the manual and `<!-- MARK -->` in the README:

    not-run: REASON             leaves out the block
    not-run `COMMAND`: REASON   leaves out the lines that start with COMMAND
    given: CODE                 runs CODE first, in the block's language
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from docutils import nodes
from markdown_it import MarkdownIt
from sphinx.application import Sphinx

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = {"bash": "sh", "shell": "sh", "py": "python", "python3": "python", "c++": "cpp"}
TIME_LIMIT = ["timeout", "--verbose", "10m"]

# Each reads the names of files, runs them in one scope, and says when one is done.
INTERPRETERS = {
    "sh": ["bash", "-ec", 'while read -r block; do . "$block" </dev/null; echo >&"$DONE"; done'],
    "python": [
        "./run",
        "python",
        "-uc",
        "import os, pathlib, sys\n"
        "scope = {'__name__': '__main__'}\n"
        "for block in map(str.strip, sys.stdin):\n"
        "    exec(compile(pathlib.Path(block).read_text(), block, 'exec'), scope)\n"
        "    os.write(int(os.environ['DONE']), b'\\n')",
    ],
}

CPP_WRAPPER = """\
#include "ns3/core-module.h"
#include "ns3/fault-tolerance-module.h"
#include <iostream>
using namespace ns3;
using namespace ns3::ft;
int main() {{
{}
}}
"""

CPP_PROJECT = """\
cmake_minimum_required(VERSION 4.4)
project(snippet CXX)
find_package(fault-tolerance REQUIRED)
add_executable(snippet snippet.cc)
target_link_libraries(snippet PRIVATE ns3::fault-tolerance)
"""


@dataclass
class Block:
    line: int
    language: str
    text: str
    marks: list[str]
    caption: str = ""
    included: bool = False

    def code(self) -> str:
        """What is left to run once the marks are applied."""
        lines = self.text.splitlines()
        for mark in self.marks:
            if found := re.match(r"not-run(?: `(.+?)`)?:\s*\S", mark):
                lines = [line for line in lines if not line.startswith(found[1] or "")]
            elif mark.startswith("given:"):
                lines.insert(0, mark.removeprefix("given:").strip())
        return "\n".join(lines)


def read_manual(scratch: Path) -> dict[str, list[Block]]:
    source = str(ROOT / "doc/source")
    sphinx = Sphinx(source, source, str(scratch), str(scratch), "dummy", status=None)
    sphinx.builder.read()
    pages = {}
    for name in sorted(sphinx.env.found_docs):
        tree: Any = sphinx.env.get_doctree(name)
        language = sphinx.config.highlight_language
        blocks = []
        for node in tree.findall(nodes.Element):
            if node.tagname == "highlightlang":
                language = node["lang"]
            elif node.tagname == "literal_block":
                blocks.append(read_literal_block(node, language))
        pages[f"doc/source/{name}.rst"] = blocks
    return pages


def read_literal_block(node: Any, language: str) -> Block:
    captioned = node.parent.get("literal_block")
    whole = node.parent if captioned else node
    marks = []
    for sibling in reversed(whole.parent[: whole.parent.index(whole)]):
        if sibling.tagname != "comment":
            break
        marks.append(sibling.astext())
    caption = whole[0].astext() if captioned else ""
    language = node.get("language", language)
    return Block(node.line, language, node.astext(), marks, caption, "source" in node)


def read_readme() -> list[Block]:
    blocks = []
    marks: list[str] = []
    for token in MarkdownIt().parse((ROOT / "README.md").read_text()):
        if token.type == "html_block":
            marks += re.findall(r"<!--\s*(.*?)\s*-->", token.content, re.DOTALL)
            continue
        if token.type == "fence" and token.map:
            blocks.append(Block(token.map[0] + 1, token.info, token.content, marks))
        marks = []
    return blocks


class Interpreter:
    """A shell or a Python that lives as long as its page."""

    def __init__(self, commands: IO[str], done: IO[str]) -> None:
        self.commands = commands
        self.done = done

    def run(self, script: Path) -> bool:
        print(script, file=self.commands, flush=True)
        return bool(self.done.readline())


@contextmanager
def start_interpreter(language: str, folder: Path, log: IO[str]) -> Iterator[Interpreter]:
    done, its_end = os.pipe()
    with subprocess.Popen(
        TIME_LIMIT + INTERPRETERS[language],
        cwd=folder,
        env=os.environ | {"DONE": str(its_end), "MPLBACKEND": "agg"},
        pass_fds=[its_end],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        text=True,
    ) as process:
        os.close(its_end)
        assert process.stdin
        with open(done) as answers:
            yield Interpreter(process.stdin, answers)


def run_cpp(code: str, project: Path, build: Path, folder: Path, log: IO[str]) -> bool:
    project.mkdir(parents=True, exist_ok=True)
    source = code if re.search(r"\bmain\(", code) else CPP_WRAPPER.format(code)
    for path, text in {"snippet.cc": source, "CMakeLists.txt": CPP_PROJECT}.items():
        # An untouched file is not built again.
        if not (project / path).exists() or (project / path).read_text() != text:
            (project / path).write_text(text)
    settings = ["-GNinja", f"-Dfault-tolerance_DIR={build}", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]
    commands = [
        ["cmake", "-S", f"{project}", "-B", f"{project}/build", *settings],
        ["ninja", "-C", f"{project}/build"],
        [*TIME_LIMIT, f"{project}/build/snippet"],
    ]
    return all(subprocess.call(line, cwd=folder, stdout=log, stderr=log) == 0 for line in commands)


def copy_repository(folder: Path, build: Path) -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    (folder / "build").symlink_to(build)
    # What ./run configures in the shared folder must not point at a copy that will be gone.
    (folder / "run").write_text(f'#!/bin/sh\nexec {shlex.quote(str(ROOT / "run"))} "$@"\n')


def check_page(page: str, blocks: list[Block], build: Path) -> bool:
    """Runs a page up to its first failure, and prints how it went."""
    started = time.monotonic()
    ran = left_out = snippets = 0
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder = scratch / "fault-tolerance"
        copy_repository(folder, build)
        log = stack.enter_context((scratch / "log").open("a+", errors="replace"))
        interpreters: dict[str, Interpreter] = {}
        for block in blocks:
            language = LANGUAGES.get(block.language, block.language)
            if re.fullmatch(r"[\w/-]+\.\w+", block.caption):
                if not (block.included and (folder / block.caption).exists()):
                    (folder / block.caption).parent.mkdir(parents=True, exist_ok=True)
                    (folder / block.caption).write_text(block.text + "\n")
                continue
            if block.included or language not in ("cpp", *INTERPRETERS):
                continue
            code = block.code()
            if not code:
                left_out += 1
                continue
            log.truncate(0)
            if language == "cpp":
                snippets += 1
                project = build / "snippets" / f"{Path(page).stem}-{snippets}"
                passed = run_cpp(code, project, build, folder, log)
            else:
                if language not in interpreters:
                    interpreter = start_interpreter(language, folder, log)
                    interpreters[language] = stack.enter_context(interpreter)
                script = scratch / f"line-{block.line}"
                script.write_text(code + "\n")
                passed = interpreters[language].run(script)
            if not passed:
                log.seek(0)
                output = "".join(log.readlines()[-30:])
                print(f"{page}:{block.line}: FAILED\n{code}\n--- its output ends:\n{output}")
                return False
            ran += 1
    print(f"{page}: {ran} run, {left_out} left out, {time.monotonic() - started:.0f} s")
    return True


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    if not (build / "fault-tolerance-config.cmake").exists():
        sys.exit(f"error: {build} is not a build folder; ./run makes one")
    subprocess.run(["ninja", "--quiet", "-C", build, "fault-tolerance"], check=True)
    os.environ["FT_BUILD"] = str(build)
    with tempfile.TemporaryDirectory() as scratch:
        pages = {"README.md": read_readme(), **read_manual(Path(scratch))}
    chosen = sys.argv[2:] or [page for page in pages if pages[page]]
    if unknown := set(chosen) - set(pages):
        sys.exit(f"error: no page {unknown.pop()}; the pages are: {' '.join(pages)}")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda page: check_page(page, pages[page], build), chosen))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
