"""forage.run and forage.sweep: keywords become the program's settings, and it checks them."""
from __future__ import annotations

import contextlib
import json
import os
import shlex
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Sequence, Union

from . import _program
from ._results import AnyPath, Population, Run, Sweep

Play = Union[Callable[..., Any], str, None]
Genes = Union[Iterable[Mapping[str, Any]], Mapping[str, Any], AnyPath, None]


def plain(value: Any) -> Any:
    """For what the json module cannot write: paths, runs, NumPy's values, ranges."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, (set, frozenset)):
        return list(value)
    raise _program.BadInput(f"{value!r:.80} cannot be a setting or a gene's value: use numbers, "
                            "strings, lists and dicts")


def without_gaps(value: Any) -> Any:
    """JSON has null for what is not finite."""
    return json.loads(json.dumps(value, default=plain), parse_constant=lambda _: None)


def as_texts(flag: str, given: Any, inputs: dict[str, str]) -> Any:
    """Puts points or results that are not in a file among the inputs, and gives their names."""
    if isinstance(given, (str, os.PathLike)):
        return given
    if isinstance(given, (list, tuple)) and any(map(is_whole_source, given)):
        return [as_texts(flag, each, inputs) for each in given]
    if getattr(getattr(given, "dtype", None), "names", None):
        given = [dict(zip(given.dtype.names, row)) for row in given.tolist()]
    name = f"{flag} {len(inputs)}"
    inputs[name] = given.to_csv(index=False) if hasattr(given, "columns") else json.dumps(
        without_gaps(dict(given) if hasattr(given, "keys") else given))
    return name


def is_whole_source(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike, Population)) or hasattr(value, "columns")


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
            config[flag] = as_texts(flag, config[flag], inputs)
    if not isinstance(genes, (str, os.PathLike, type(None))):
        config["genes"], inputs["genes"] = "genes", json.dumps(genes, default=plain)
    config["inputs"] = inputs or None
    with contextlib.ExitStack() as stack:
        if callable(play):
            from . import _function  # only this needs cloudpickle
            workdir = None if config.get("case") else os.path.abspath(config.get("workdir") or ".")
            stack.enter_context(_function.stored(play, folder, workdir))
            config.update(python=_function.SETTING, workdir=folder)
        elif play is not None:
            config.update(python=play)
        given = {name: value for name, value in config.items() if value is not None}
        _program.work(shlex.split(launcher) if isinstance(launcher, str) else launcher, command,
                      json.dumps(given, default=plain))
    return folder


def run(play: Play = None, genes: Genes = None, out: AnyPath | None = None, *,
        launcher: str | Sequence[str] = (), **settings: Any) -> Run:
    """Searches for the genes that give the highest `play(genes, seed)`, or continues to in `out`.

    `play` is a function, or "FILE.py:FUNCTION". `genes` is a list such as
    [{"name": "x", "min": 0, "max": 1}], or a file that holds one. `out` is by default a new folder
    under runs/. `launcher` is a command such as "mpirun -n 4". Any flag of `forage run` is a
    keyword, with _ for -; a list repeats it.
    """
    return Run(start("run", play, genes, out, launcher, settings))


def sweep(play: Play = None, genes: Genes = None, out: AnyPath | None = None, *,
          launcher: str | Sequence[str] = (), **settings: Any) -> Sweep:
    """Does `run` for every combination of the settings that are lists, `repeats` times each."""
    return Sweep(start("sweep", play, genes, out, launcher, settings))
