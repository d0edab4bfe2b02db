"""A digest of a function and of what it uses. A pickle will not do: it differs from process to
process, and with the place of the code in a file or a notebook."""
from __future__ import annotations

import dis
import hashlib
import os
import random
import site
import sys
import sysconfig
import types
from typing import Any, Callable, Iterator, TypeVar

import numpy as np

PLAIN = {type(None), bool, int, float, complex, bytes, type(Ellipsis)}
# Drawing from one changes it, and a notebook may well call the function between two runs.
GENERATORS = random.Random, np.random.Generator, np.random.RandomState
# What Python keeps in a class for itself; some of it comes to be when the class is used.
BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__module__", "__slotnames__", "_abc_impl",
               "__firstlineno__", "__dataclass_fields__", "__dataclass_params__",
               "_value2member_map_"}


def globals_in(code: types.CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from globals_in(constant)


class Digest:
    """`files` are the user's own modules that were met. Workers import those, so the program takes
    their digests. An installed package counts only by its name."""

    def __init__(self, pickler: Any) -> None:
        self.pickler = pickler
        self.files: set[str] = set()
        self.globals: dict[str, str] = {}  # the digest of each that was met, to name a change
        self.known: dict[int, tuple[Any, str]] = {}  # holding the objects keeps their ids apart
        self.installed = tuple(os.path.join(folder, "") for folder in (
            sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(),
            os.path.dirname(__file__)))
        main = getattr(sys.modules["__main__"], "__file__", ".")
        self.project = sorted({os.getcwd(), os.path.dirname(os.path.abspath(main))} - {"/"},
                              key=len, reverse=True)

    def of(self, value: Any) -> str:
        if type(value) in PLAIN:
            return repr(value)
        if type(value) is str:
            return repr(self.wherever(value))
        if id(value) not in self.known:
            self.known[id(value)] = value, "itself"
            text = " ".join([type(value).__name__, *self.parts(value)])
            self.known[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
        return self.known[id(value)][1]

    def wherever(self, text: str) -> str:
        """A path within the project is the same after a move."""
        for folder in self.project:
            if text == folder or text.startswith(folder + os.sep):
                return "\0" + text[len(folder):]
        return text

    def parts(self, value: Any) -> Iterator[str]:
        if type(value) in (list, tuple):
            is_plain = PLAIN.issuperset(map(type, value))
            return iter([repr(value)]) if is_plain else map(self.of, value)
        if isinstance(value, (set, frozenset)):
            return iter(sorted(map(self.of, value)))
        return map(self.of, self.contents(value))

    def imported(self, module: Any, *names: str) -> list[Any]:
        file = getattr(module, "__file__", None)
        if file and not os.path.abspath(file).startswith(self.installed):
            self.files.add(os.path.abspath(file))
        return [getattr(module, "__name__", None), *names]

    def contents(self, value: Any) -> Any:
        if type(value) is dict:
            return value.items()
        if isinstance(value, GENERATORS):
            return []
        if isinstance(value, TypeVar):  # its pickle has a random name
            return [repr(value)]
        if isinstance(value, types.ModuleType):
            return self.imported(value)
        if isinstance(value, types.CodeType):
            return (value.co_code, value.co_consts, value.co_names, value.co_varnames,
                    value.co_argcount, value.co_kwonlyargcount,
                    getattr(value, "co_exceptiontable", None))
        if isinstance(value, (type, types.FunctionType)):
            return self.definition(value)
        if isinstance(value, os.PathLike):
            return [os.fspath(value)]
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        if type(value).__module__.startswith("torch") and hasattr(value, "detach"):
            return [value.detach().cpu().to_dense().tolist()]  # its pickle has addresses
        if type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy"):
            # Using a table may rearrange what it pickles.
            return [each.to_numpy() for each in (value, *getattr(value, "axes", ()))]
        return self.reduced(value)

    def definition(self, value: Any) -> Any:
        if self.pickler.reducer_override(value) is NotImplemented:
            return self.imported(sys.modules.get(value.__module__), value.__qualname__)
        if isinstance(value, type):
            return value.__name__, value.__bases__, sorted(
                (name, member) for name, member in vars(value).items() if name not in BOOKKEEPING)
        names = sorted(set(globals_in(value.__code__)) & set(value.__globals__))
        used = {name: self.of([value.__globals__[name]]) for name in names}
        self.globals.update(used)
        return (value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__,
                vars(value), used)

    def reduced(self, value: Any) -> Any:
        """What the pickler would make it from."""
        recipe = self.pickler.reducer_override(value)
        if recipe is NotImplemented:
            reduce = self.pickler.dispatch_table.get(type(value))
            recipe = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return self.imported(sys.modules.get(getattr(value, "__module__", "")), recipe)
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def digest_of(play: Callable[..., Any], pickler: Any) -> tuple[str, Digest]:
    digest, limit = Digest(pickler), sys.getrecursionlimit()
    sys.setrecursionlimit(3 * limit)  # as deep as a pickle can be
    try:
        return digest.of(play), digest
    finally:
        sys.setrecursionlimit(limit)
