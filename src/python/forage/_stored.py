"""Loads the function that was given to forage.run or forage.sweep, from the pickle beside this."""
import os
import pickle
import sys
from typing import Any, Dict

HOME = os.path.dirname(os.path.realpath(__file__))


def unpickle() -> Any:
    with open(os.path.join(HOME, "function.pickle"), "rb") as file:
        version, python, old_home, workdir, search_path = pickle.load(file)
        if version != sys.version_info[:2]:
            raise ImportError("the function was stored by Python {}.{}; ".format(*version) +
                              f"activate that environment, or set FORAGE_PYTHON={python}")

        def follow(path: str) -> str:
            """A folder that is gone may have moved along with this one."""
            moved = os.path.normpath(os.path.join(HOME, os.path.relpath(path, old_home)))
            return path if os.path.exists(path) or not os.path.exists(moved) else moved

        sys.path[:0] = map(follow, search_path)
        if os.path.samefile(".", os.path.dirname(HOME)) and os.path.isdir(follow(workdir)):
            os.chdir(follow(workdir))
        return pickle.load(file)


def load(entry: Dict[str, Any]) -> None:
    """Fills in the globals of function.py.

    multiprocessing sends the script's functions and classes by their names in __main__. A child
    that is spawned makes its __main__ by running the file of its parent's.
    """
    play, of_script = unpickle()
    if entry["__name__"] == "__mp_main__":
        entry.update(of_script)
    else:
        entry.update(play=play)
        vars(sys.modules["__main__"]).update(of_script, __file__=entry["__file__"])
