"""The function that was given to forage.run or forage.sweep, from the pickle beside this file."""
import os
import pickle
import sys
from typing import Any


def load() -> Any:
    home = os.path.dirname(os.path.realpath(__file__))
    with open(os.path.join(home, "function.pickle"), "rb") as file:
        version, python, old_home, workdir, search_path = pickle.load(file)
        if version != sys.version_info[:2]:
            raise ImportError("the function was stored by Python {}.{}; ".format(*version) +
                              f"activate that environment, or set FORAGE_PYTHON={python}")

        def follow(path: str) -> str:
            """A folder that is gone may have moved along with this one."""
            moved = os.path.normpath(os.path.join(home, os.path.relpath(path, old_home)))
            return path if os.path.exists(path) or not os.path.exists(moved) else moved

        sys.path[:0] = map(follow, search_path)
        if os.path.isdir(follow(workdir)):
            os.chdir(follow(workdir))
        return pickle.load(file)


play = load()
