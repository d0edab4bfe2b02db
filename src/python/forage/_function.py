"""Keeping a function in a run's folder, where workers on any node, and later turns, find it."""
from __future__ import annotations

import contextlib
import functools
import os
import pickle
import shutil
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import cloudpickle  # type: ignore

from ._program import BadInput

FOLDER = ".function"
SETTING = f"{FOLDER}/function.py:play"


class Pickler(cloudpickle.CloudPickler):  # type: ignore
    def reducer_override(self, value: Any) -> Any:
        """A script's cached function would go by a name that no worker could look up."""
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


@contextlib.contextmanager
def stored(play: Callable[..., Any], out: Path) -> Iterator[None]:
    """If the program refuses the run, the folder keeps the function that it had."""
    home = out / FOLDER
    home.mkdir(parents=True, exist_ok=True)
    current, new, old = (home / f"function.{end}" for end in
                         ("pickle", f"new{os.getpid()}", f"old{os.getpid()}"))
    had_one = current.exists()
    try:
        write(play, home, new)
        shutil.copyfile(Path(__file__).with_name("_stored.py"), home / "function.py")
        if had_one:
            shutil.copyfile(current, old)
        new.replace(current)
        yield
    except BadInput:
        if not had_one:
            shutil.rmtree(home)
        elif old.exists():
            old.replace(current)
        raise
    finally:
        new.unlink(missing_ok=True)
        old.unlink(missing_ok=True)
