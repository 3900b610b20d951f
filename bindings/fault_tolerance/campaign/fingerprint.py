# SPDX-License-Identifier: GPL-2.0-only
"""Says whether the code of a run has changed: Python's objects, and the files of a command."""

from __future__ import annotations

import dis
import functools
import importlib
import itertools
import os
import pickle
import random
import re
import shlex
import shutil
import stat
import struct
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

from ..inputs import digest

# What a class or a module has for Python's own use, or that changes when lines move.
_BOOKKEEPING = re.compile(
    r"__(doc|module|dict|weakref|annotations|slotnames|firstlineno|orig_bases|dataclass_\w+)__|_abc_impl"
)
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_INSTALLED = re.compile(r"/(site|dist)-packages/")


def find_files(command: str) -> list[str]:
    """The program of a shell command, and the files that it names."""
    words = command.split()
    with suppress(ValueError):
        lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = list(lexer)
    words = [os.path.expanduser(os.path.expandvars(word)) for word in words]
    folders = [word for before, word in itertools.pairwise(words) if before == "cd"]
    paths: list[str] = []
    for word in words:
        module = word.replace(".", "/")
        names = word, word.partition("=")[2], f"{module}.py", f"{module}/__main__.py"
        paths += [*names, shutil.which(word) or ""]
        paths += [os.path.join(folder, name) for folder in folders for name in names]
    return [path for path in dict.fromkeys(paths) if os.path.isfile(path)]


def describe_file(path: str) -> str:
    """The digest of the file; empty unless the text names one that can be read."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((found := os.stat(path)).st_mode):
            return _digest_file(path, found.st_ino, found.st_size, found.st_ctime_ns)
    return ""


@functools.lru_cache(1024)
def _digest_file(path: str, *_version: int) -> str:
    return digest(Path(path).read_bytes())


def describe_code(*objects: object) -> str:
    """A digest of their code and values, and of all the globals and closures that they use.

    Comments, and code that they do not reach, are no part of it.
    """
    return digest("\0".join(_Walk(_Files()).visit(objects)).encode(errors="surrogatepass"))


def _is_installed(module: ModuleType | None) -> bool:
    """Whether it is Python's own, this package's, or another installed one: not the user's."""
    if module is None or module.__name__ == "__main__":
        return False
    path = getattr(module, "__file__", None) or ""
    if not path:
        return module.__name__ in sys.builtin_module_names
    ours = module.__name__.partition(".")[0] == "fault_tolerance"
    return ours or path.startswith(sysconfig.get_path("stdlib")) or bool(_INSTALLED.search(path))


def _list_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _list_code(constant)


def _import_lazy_ones(function: FunctionType) -> Iterator[object]:
    """What a function imports only when it runs."""
    for code in _list_code(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError):
                    scope = function.__globals__
                    yield importlib.__import__(
                        step.argval, scope, None, names.argval or (), level.argval
                    )


class _Files:
    """Most strings name no file. One listing of a folder says so for all that would be in it."""

    def __init__(self) -> None:
        self._listings: dict[str, set[str] | None] = {}

    def describe(self, text: str) -> str:
        folder, name = os.path.split(text)
        if folder not in self._listings:
            try:
                self._listings[folder] = {*map(str.casefold, os.listdir(folder or "."))}
            except PermissionError:
                self._listings[folder] = None
            except (OSError, ValueError):
                self._listings[folder] = set()
        listing = self._listings[folder]
        return describe_file(text) if listing is None or name.casefold() in listing else ""


class _Walk:
    def __init__(self, files: _Files, seen: Mapping[int, tuple[int, object]] | None = None) -> None:
        self._files = files
        # It holds the objects, so that no id comes again.
        self._seen = dict(seen or {})

    def visit(self, value: object) -> Iterator[str]:
        if type(value) is str or isinstance(value, Path):
            # It may name a file of data that the protocol reads.
            yield repr(value) + self._files.describe(str(value))
        elif value is None or type(value) in (bool, int, float, complex, bytes):
            yield repr(value)
        elif id(value) in self._seen and not isinstance(value, tuple | frozenset):
            yield f"again {self._seen[id(value)][0]}"
        else:
            self._seen.setdefault(id(value), (len(self._seen), value))
            yield f"({type(value).__name__}"
            for part in self._split(value):
                yield from self.visit(part)
            yield ")"

    def _split(self, value: object) -> list[object]:
        if isinstance(value, ModuleType):
            if _is_installed(value):
                return [
                    value.__name__,
                    getattr(value, "__version__", None),
                    describe_file(getattr(value, "__file__", None) or ""),
                ]
            return [item for item in vars(value).items() if not item[0].startswith("__")]
        if isinstance(value, type | FunctionType):
            return self._split_definition(value)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, repr((value.co_names, value.co_varnames))]
        if isinstance(value, MethodType):
            # Each run seeds the generator behind the functions of random.
            is_shared = value.__self__ is random.uniform.__self__  # type: ignore[attr-defined]
            return [value.__func__, None if is_shared else value.__self__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if hasattr(value, "__wrapped__"):
            return [value.__wrapped__, type(value), getattr(value, "__dict__", None)]
        if isinstance(value, set | frozenset):
            return [
                *sorted(
                    "\0".join(_Walk(self._files, self._seen).visit(item)).encode(errors="replace")
                    for item in value
                )
            ]
        if isinstance(value, Mapping):
            return [type(value), *value.items(), getattr(value, "default_factory", None)]
        if isinstance(value, list | tuple):
            return [*value, *([] if type(value) in (list, tuple) else [type(value)])]
        try:
            # What pickle would keep: how to make it, and its state.
            state = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        except (TypeError, pickle.PicklingError):
            return [
                value.format if isinstance(value, struct.Struct) else _ADDRESS.sub("", repr(value))
            ]
        return [list(part) if isinstance(part, Iterator) else part for part in state]

    def _split_definition(self, value: type | FunctionType) -> list[object]:
        if _is_installed(sys.modules.get(value.__module__)) and "<" not in value.__qualname__:
            source = getattr(sys.modules[value.__module__], "__file__", None) or ""
            return [value.__module__, value.__qualname__, describe_file(source)]
        if isinstance(value, type):
            members = [item for item in vars(value).items() if not _BOOKKEEPING.fullmatch(item[0])]
            return [value.__name__, value.__bases__, *members]
        names = dict.fromkeys(name for code in _list_code(value.__code__) for name in code.co_names)
        used = [(name, value.__globals__[name]) for name in names if name in value.__globals__]
        cells = []
        for cell in value.__closure__ or ():
            with suppress(ValueError):
                cells.append(cell.cell_contents)
        return [
            value.__code__,
            value.__defaults__,
            value.__kwdefaults__,
            vars(value),
            cells,
            used,
            *_import_lazy_ones(value),
        ]
