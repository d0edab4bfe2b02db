"""forage.run and forage.sweep: keywords become the program's settings, and it checks them."""
from __future__ import annotations

import contextlib
import json
import os
import shlex
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Sequence, Union

from numpy import recarray

from . import _program
from ._results import AnyPath, Best, Population, Run, Sweep
from ._tables import plain, text_of

Play = Union[Callable[..., Any], str, None]
Genes = Union[Iterable[Mapping[str, Any]], Mapping[str, Any], AnyPath, None]


def is_source(value: Any) -> bool:
    """Whether it has rows of its own, where anything else in a list is one row."""
    return isinstance(value, (str, os.PathLike, Best, Population, recarray)) \
        or hasattr(value, "columns")


def named(flag: str, given: Any, inputs: dict[str, str]) -> Any:
    """Puts points or results that are not in a file among the inputs, and gives their names."""
    if isinstance(given, (str, os.PathLike)):
        return given
    if isinstance(given, (list, tuple)) and (not given or any(map(is_source, given))):
        return [named(flag, each, inputs) for each in given] or None
    name = f"{flag} {len(inputs) + 1}"
    inputs[name] = text_of(given.genes if isinstance(given, Best) else given)
    return name


def seen_from(folder: Path, workdir: str, config: dict[str, Any]) -> dict[str, Any]:
    """The run's folder is a stored function's --workdir, so a case and templates start there."""
    def way(path: AnyPath) -> str:
        return os.path.relpath(os.path.realpath(os.path.join(workdir, path)), folder.resolve())

    given = config.get("template") or []
    templates = [given] if isinstance(given, (str, os.PathLike)) else given
    case = config.get("case") or (templates and ".")
    return {} if not case else {"case": way(case), "template": [
        each if Path(workdir, case, each).exists() else way(each) for each in templates] or None}


def start(command: str, play: Play, genes: Genes, out: AnyPath | None,
          launcher: str | Sequence[str], settings: dict[str, Any]) -> Path:
    if out is None:
        os.makedirs("runs", exist_ok=True)
        out = tempfile.mkdtemp(prefix=f"{command}-", dir="runs")
    folder = Path(out)
    config: dict[str, Any] = {**settings, "out": folder, "genes": genes}
    inputs: dict[str, str] = dict(settings.get("inputs", ()))
    for flag in "start_from", "reuse":
        if config.get(flag) is not None:
            config[flag] = named(flag, config[flag], inputs)
    if not isinstance(genes, (str, os.PathLike, type(None))):
        config["genes"], inputs["genes"] = "genes", json.dumps(genes, default=plain)
    config["inputs"] = inputs or None
    with contextlib.ExitStack() as stack:
        if callable(play):
            from . import _function  # only this needs cloudpickle
            workdir = os.path.abspath(config.get("workdir") or ".")
            stack.enter_context(_function.stored(play, folder, workdir))
            config.update(python=_function.SETTING, workdir=folder,
                          **seen_from(folder, workdir, config))
        elif play is not None:
            config.update(python=play)
        given = {name: value for name, value in config.items() if value is not None}
        _program.work(shlex.split(launcher) if isinstance(launcher, str) else launcher, command,
                      json.dumps(given, default=plain))
    return folder


def run(play: Play = None, genes: Genes = None, out: AnyPath | None = None, *,
        launcher: str | Sequence[str] = (), **settings: Any) -> Run:
    """Searches for the genes that give the highest `play(genes, seed)`, or continues to in `out`.

    `play` is a function, which may leave out the seed, or "FILE.py:FUNCTION". `genes` is a list
    such as [{"name": "x", "min": 0, "max": 1}], a dict of those by name, or a file that holds
    either. `out` is by default a new folder under runs/. `launcher` is a command such as
    "mpirun -n 4".

    Any flag of `forage run` is a keyword, with _ for -; a list repeats it. `start_from` and `reuse`
    also take a dict, a list of dicts, a DataFrame, or a run's `front` or `evaluations`.
    """
    return Run(start("run", play, genes, out, launcher, settings))


def sweep(play: Play = None, genes: Genes = None, out: AnyPath | None = None, *,
          launcher: str | Sequence[str] = (), **settings: Any) -> Sweep:
    """Does `run` for every combination of the settings that are lists, `repeats` times each."""
    return Sweep(start("sweep", play, genes, out, launcher, settings))
