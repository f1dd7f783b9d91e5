"""A digest of a learner's or a game's code, by which a run tells that it has changed.

It is made from the compiled code, which is what runs, and which a class from a notebook has too.
"""

from __future__ import annotations

import dis
import enum
import functools
import hashlib
import site
import sys
import sysconfig
from argparse import Namespace
from collections.abc import Iterator, Mapping
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

INSTALLED = [
    Path(folder)
    for folder in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
] + [Path(__file__).parent]
# What Python and its library note in a class for their own use.
BOOKKEEPING = {"_abc_impl", "_is_protocol", "_is_runtime_protocol"}


def digest(learner: object) -> str:
    """The SHA-256 of a class with its bases, and of the user's functions and values that it names.

    Comments, docstrings, the file's place and the inside of installed packages play no part.
    """
    return Digester(learner).hash.hexdigest()


def _is_special(name: str) -> bool:
    return name in BOOKKEEPING or (name.startswith("__") and name.endswith("__"))


def _package(module: object) -> str:
    return str(module).partition(".")[0]


def _member(value: object) -> str:
    """A member of a set as text that is the same in every process, and so can be sorted."""
    if isinstance(value, tuple | frozenset):
        parts = list(map(_member, value))
        return ascii(parts if isinstance(value, tuple) else sorted(parts))
    is_plain = value is None or isinstance(value, Number | str | bytes | enum.Enum)
    return ascii(value) if is_plain else getattr(value, "__name__", type(value).__name__)


class Digester:
    def __init__(self, learner: object) -> None:
        self.hash = hashlib.sha256()
        # A learner that is itself installed is followed through its own package.
        self.package = _package(getattr(getattr(learner, "func", learner), "__module__", None))
        # Each is kept, so that no other object gets its id.
        self.seen: dict[int, tuple[int, object]] = {}
        self.names: set[str] = set()
        # Modules and objects, of which only the attributes count that some code names.
        self.holders: list[dict[str, Any]] = []
        pending = [learner]
        while pending:
            while pending:
                pending.extend(reversed(list(self.parts(pending.pop()))))
            for held in self.holders:
                named = sorted(held.keys() & self.names)
                pending.extend((name, held.pop(name)) for name in named if not _is_special(name))

    def add(self, *words: object) -> None:
        self.hash.update(ascii(words).encode())

    def is_users(self, module: object) -> bool:
        if _package(module) in sys.stdlib_module_names:
            return module == "__main__"
        file = getattr(sys.modules.get(str(module)), "__file__", None)
        is_installed = file is not None and any(map(Path(file).is_relative_to, INSTALLED))
        return _package(module) == self.package or not is_installed

    def parts(self, value: Any) -> Iterator[object]:
        """Adds what is a value's own, and gives what it refers to."""
        if isinstance(value, enum.Enum):
            yield from (value.name, value.value)
        elif value is None or isinstance(value, Number | str | bytes | range):
            self.add(value)
        elif isinstance(value, tuple):
            self.add("tuple", len(value))
            yield from value
        elif isinstance(value, set | frozenset):
            self.add("set", sorted(map(_member, value)))
        elif id(value) in self.seen:
            self.add("seen", self.seen[id(value)][0])
        else:
            self.seen[id(value)] = len(self.seen), value
            yield from self.parts_of_object(value)

    def parts_of_object(self, value: Any) -> Iterator[object]:
        self.add(type(value).__name__)
        attributes = getattr(value, "__dict__", {})
        if isinstance(value, list):
            yield tuple(value)
        elif isinstance(value, Mapping) and _package(type(value).__module__) != "os":
            yield tuple(value.items())
        elif isinstance(value, CodeType):
            yield from self.parts_of_code(value)
        elif isinstance(value, staticmethod | classmethod | MethodType):
            yield value.__func__
        elif isinstance(value, property):
            yield value.fget, value.fset
        elif isinstance(value, functools.partial | functools.partialmethod):
            yield value.func, value.args, value.keywords
        elif isinstance(value, functools.cached_property):
            yield value.func
        elif isinstance(value, ModuleType):
            if self.is_users(value.__name__):
                self.holders.append(dict(attributes))
            else:
                self.add(value.__name__)
        elif isinstance(value, type) and self.is_users(value.__module__):
            yield value.__bases__
            for name, member in sorted(attributes.items()):
                if not _is_special(name) or isinstance(member, FunctionType | staticmethod):
                    yield name, member
        elif isinstance(value, FunctionType) and self.is_users(value.__globals__.get("__name__")):
            yield from self.parts_of_function(value)
        elif "__wrapped__" in attributes:
            yield attributes["__wrapped__"]
        elif _package(type(value).__module__) == "numpy" and hasattr(value, "tolist"):
            is_plain = not value.dtype.hasobject
            yield value.shape, str(value.dtype), value.tobytes() if is_plain else value.tolist()
        elif isinstance(value, Namespace | SimpleNamespace) or self.is_users(
            type(value).__module__
        ):
            slots = (it for it in getattr(value, "__slots__", ()) if hasattr(value, it))
            self.holders.append({**attributes, **{it: getattr(value, it) for it in slots}})
            yield type(value)
        elif callable(value):
            self.add(getattr(value, "__name__", None))

    def parts_of_function(self, function: FunctionType) -> Iterator[object]:
        yield function.__code__, function.__defaults__, function.__kwdefaults__
        for name in sorted(set(_globals_read(function.__code__)) & function.__globals__.keys()):
            if not _is_special(name):
                yield name, function.__globals__[name]
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:
                self.add("unset")

    def parts_of_code(self, code: CodeType) -> Iterator[object]:
        self.names.update(code.co_names)
        self.add(code.co_argcount, code.co_varnames, code.co_exceptiontable)
        for instruction in dis.get_instructions(code):
            self.add(instruction.opname)
            is_constant = instruction.opcode in dis.hasconst and instruction.arg is not None
            yield code.co_consts[instruction.arg or 0] if is_constant else instruction.argval


def _globals_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_read(instruction.argval)
