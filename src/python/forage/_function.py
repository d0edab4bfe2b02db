"""Keeping a function in a run's folder, where workers on any node, and later turns, find it."""
from __future__ import annotations

import contextlib
import functools
import io
import json
import os
import pickle
import random
import shutil
import sys
import types
from pathlib import Path
from typing import Any, Callable, Iterator

import cloudpickle  # type: ignore
from numpy.random import mtrand

from ._digest import digest_of
from ._program import BadInput, Error, ask

FOLDER = ".function"
DIGESTS = "simulator.json"
SETTING = f"{FOLDER}/function.py:play"

# The program notices when this file changes, so it must do that only with the function. It reads
# the lines that follow as more files to watch; see simulator/named.h.
ENTRY = """\
# The function with the digest {}
import os
import runpy

loader = os.path.join(os.path.dirname(os.path.realpath(__file__)), "load.py")
runpy.run_path(loader)["load"](globals())
"""
USES = "# forage uses {}\n"


class Pickler(cloudpickle.CloudPickler):  # type: ignore
    def __init__(self, file: Any) -> None:
        super().__init__(file)
        self.of_script: dict[str, Any] = {}  # the functions and classes of __main__ that it met

    def reducer_override(self, value: Any) -> Any:
        # `from random import gauss` would bring along a copy of the generator, which no game seeds.
        for module, name in (random, "_inst"), (mtrand, "_rand"):
            if value is getattr(module, name):
                return getattr, (module, name)
        is_cached = isinstance(value, functools._lru_cache_wrapper)
        if is_cached or isinstance(value, (type, types.FunctionType)):
            name = getattr(value, "__qualname__", "")
            if getattr(sys.modules["__main__"], name, None) is value:
                self.of_script[name] = value
        # A script's cached function would go by a name that no worker could look up.
        if is_cached and value.__module__ == "__main__":
            parameters = getattr(value, "cache_parameters")()
            return lambda plain: functools.lru_cache(**parameters)(plain), (value.__wrapped__,)
        return super().reducer_override(value)


def files_of(play: Callable[..., Any], home: str, workdir: str) -> dict[str, bytes]:
    """What belongs in the function's folder. _stored.py reads the pickle."""
    place = (sys.version_info[:2], sys.executable, home, workdir,
             [os.path.abspath(entry) for entry in sys.path])
    function = io.BytesIO()
    pickler = Pickler(function)
    try:
        pickler.dump((play, pickler.of_script))
    except (pickle.PickleError, TypeError, AttributeError, ValueError) as error:
        raise BadInput(f"the function uses something that cannot be sent to workers ({error}); "
                       "make that inside the function, or move both to a module") from error
    digest, met = digest_of(play, pickler)
    uses = "".join(USES.format(os.path.relpath(os.path.realpath(each), home))
                   for each in sorted(met.files))
    return {"load.py": Path(__file__).with_name("_stored.py").read_bytes(),
            "function.pickle": pickle.dumps(place) + function.getvalue(),
            "globals.json": json.dumps(met.globals).encode(),
            "function.py": os.fsencode(ENTRY.format(digest) + uses)}


def put(home: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        new = home / f"{name}.new{os.getpid()}"
        try:
            new.write_bytes(content)
            new.replace(home / name)
        finally:
            new.unlink(missing_ok=True)


def is_running(out: Path) -> bool:
    with contextlib.suppress(Error):
        return bool(json.loads(ask("status", "--json", out.absolute()))["state"] == "running")
    return False


def contents(folder: Path, *names: str) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in names if (folder / name).exists()}


def what_changed(old: dict[str, bytes], new: dict[str, bytes]) -> str:
    before, now = (json.loads(files.get("globals.json", "{}")) for files in (old, new))
    names = [name for name in now if before.get(name, now[name]) != now[name]]
    return f"what the function uses ({', '.join(names)})" if names else "the function"


@contextlib.contextmanager
def stored(play: Callable[..., Any], out: Path, workdir: str) -> Iterator[None]:
    """After a failure, the folder keeps this function only if the program has taken its digest. It
    will run in `workdir`, unless its game has a folder."""
    home = out / FOLDER
    new = files_of(play, os.path.realpath(home), workdir)
    old, digests = contents(home, *new), contents(out, DIGESTS)
    if old and old.get("function.py") != new["function.py"] and is_running(out):
        raise BadInput(f"{out} is running, with another function; choose another out")
    home.mkdir(parents=True, exist_ok=True)
    try:
        put(home, new)
        yield
    except BaseException as error:
        if contents(out, DIGESTS) == digests:
            put(home, old)
            if not old and isinstance(error, BadInput):
                shutil.rmtree(home)
        if isinstance(error, BadInput):
            error.args = (str(error).replace(f"{FOLDER}/function.py has",
                                             f"{what_changed(old, new)} has"),)
        raise
