"""Keeping a function in a run's folder, where workers on any node, and later turns, find it."""
from __future__ import annotations

import contextlib
import functools
import json
import os
import pickle
import random
import shutil
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import cloudpickle  # type: ignore
from numpy.random import mtrand

from ._program import BadInput, Error, ask

FOLDER = ".function"
SETTING = f"{FOLDER}/function.py:play"


class Pickler(cloudpickle.CloudPickler):  # type: ignore
    def reducer_override(self, value: Any) -> Any:
        # `from random import gauss` would bring along a copy of the generator, which no game seeds.
        for module, name in (random, "_inst"), (mtrand, "_rand"):
            if value is getattr(module, name):
                return getattr, (module, name)
        # A script's cached function would go by a name that no worker could look up.
        if isinstance(value, functools._lru_cache_wrapper) and value.__module__ == "__main__":
            parameters = getattr(value, "cache_parameters")()
            return lambda plain: functools.lru_cache(**parameters)(plain), (value.__wrapped__,)
        return super().reducer_override(value)


def write(play: Callable[..., Any], home: Path, path: Path) -> None:
    """_stored.py reads this."""
    with path.open("wb") as file:
        pickle.dump((sys.version_info[:2], sys.executable, os.path.realpath(home), os.getcwd(),
                     [os.path.abspath(entry) for entry in sys.path]), file)
        try:
            Pickler(file).dump(play)
        except (pickle.PickleError, TypeError, AttributeError, ValueError) as error:
            raise BadInput(f"the function uses something that cannot be sent to workers ({error}); "
                           "make that inside the function, or move both to a module") from error


def games_saved(out: Path) -> int:
    with contextlib.suppress(Error):
        return int(json.loads(ask("status", "--json", out.absolute())).get("training_games", 0))
    return 0


@contextlib.contextmanager
def stored(play: Callable[..., Any], out: Path) -> Iterator[None]:
    """A folder keeps the function that played its games, if the program refuses this one or ends
    before saving anything."""
    home = out / FOLDER
    home.mkdir(parents=True, exist_ok=True)
    current, new, old = (home / f"function.{end}" for end in
                         ("pickle", f"new{os.getpid()}", f"old{os.getpid()}"))
    had_one = current.exists()
    games = games_saved(out) if had_one else 0
    try:
        write(play, home, new)
        shutil.copyfile(Path(__file__).with_name("_stored.py"), home / "function.py")
        if had_one:
            shutil.copyfile(current, old)
        new.replace(current)
        yield
    except BaseException as error:
        refused = isinstance(error, BadInput)
        if old.exists() and (refused or 0 < games == games_saved(out)):
            old.replace(current)
        elif refused and not had_one and not games_saved(out):
            shutil.rmtree(home)
        raise
    finally:
        new.unlink(missing_ok=True)
        old.unlink(missing_ok=True)
