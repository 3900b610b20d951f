# SPDX-License-Identifier: GPL-2.0-only
"""Says whether the code of a run has changed: Python's objects, and the files of a command."""

from __future__ import annotations

import functools
import os
import pickle
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

from ..inputs import digest

# What a class or a module has for Python's own use, or that changes when lines move.
_BOOKKEEPING = re.compile(
    r"__(doc|module|dict|weakref|annotations|slotnames|dataclass_\w+)__|_abc_impl"
)
_INSTALLED = re.compile(r"/(site|dist)-packages/")


def describe_command(command: str) -> list[str]:
    """The digests of the program, and of the files that its command names."""
    words = command.split()
    with suppress(ValueError):
        words = shlex.split(command)
    paths = [path for word in words for path in (word, word.partition("=")[2], shutil.which(word))]
    return [found for path in paths for found in describe_file(path or "")]


def describe_file(path: str) -> list[str]:
    """The digest of the file, if the text names one that can be read."""
    with suppress(OSError):
        return [digest(Path(path).read_bytes())] if os.path.isfile(path) else []
    return []


def describe_code(*objects: object) -> str:
    """A digest of their code and values, and of all the globals and closures that they use.

    Comments, and code that they do not reach, are no part of it.
    """
    return digest("\0".join(_Walk().visit(objects)).encode(errors="surrogatepass"))


def _is_installed(module: ModuleType | None) -> bool:
    """Whether it is Python's own, this package's, or another installed one: not the user's."""
    if module is None or module.__name__ == "__main__":
        return False
    path = getattr(module, "__file__", None) or ""
    if not path:
        return module.__name__ in sys.builtin_module_names
    ours = module.__name__.partition(".")[0] == "fault_tolerance"
    return ours or path.startswith(sysconfig.get_path("stdlib")) or bool(_INSTALLED.search(path))


def _list_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _list_names(constant)


class _Walk:
    def __init__(self) -> None:
        # It holds the objects, so that no id comes again.
        self._seen: dict[int, tuple[int, object]] = {}

    def visit(self, value: object) -> Iterator[str]:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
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
                return [value.__name__, getattr(value, "__version__", None)]
            return [item for item in vars(value).items() if not item[0].startswith("__")]
        if isinstance(value, type | FunctionType):
            return self._split_definition(value)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        if isinstance(value, set | frozenset):
            return [*sorted(describe_code(item) for item in value)]
        if isinstance(value, Mapping):
            return [*value.items(), getattr(value, "default_factory", None)]
        if isinstance(value, list | tuple):
            return list(value)
        try:
            # What pickle would keep: how to make it, and its state.
            state = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        except (TypeError, pickle.PicklingError):
            return [repr(value)]
        return [list(part) if isinstance(part, Iterator) else part for part in state]

    def _split_definition(self, value: type | FunctionType) -> list[object]:
        if _is_installed(sys.modules.get(value.__module__)) and "<" not in value.__qualname__:
            return [value.__module__, value.__qualname__]
        if isinstance(value, type):
            members = [item for item in vars(value).items() if not _BOOKKEEPING.fullmatch(item[0])]
            return [value.__name__, value.__bases__, *members]
        names = dict.fromkeys(_list_names(value.__code__))
        used = [(name, value.__globals__[name]) for name in names if name in value.__globals__]
        cells = []
        for cell in value.__closure__ or ():
            with suppress(ValueError):
                cells.append(cell.cell_contents)
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, used]
