"""forage.run and forage.sweep: keywords become the program's settings, and it checks them."""
from __future__ import annotations

import contextlib
import json
import os
import shlex
import tempfile
from pathlib import Path
from typing import Any, Callable, Dict, Iterable, Mapping, Sequence, Union

from . import _program
from ._results import AnyPath, Run, Sweep

Play = Union[Callable[[Dict[str, Any], int], Any], str, None]
Genes = Union[Iterable[Mapping[str, Any]], AnyPath, None]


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


def start(command: str, play: Play, genes: Genes, out: AnyPath | None,
          launcher: str | Sequence[str], settings: dict[str, Any]) -> Path:
    if out is None:
        os.makedirs("runs", exist_ok=True)
        out = tempfile.mkdtemp(prefix=f"{command}-", dir="runs")
    folder = Path(out)
    config: dict[str, Any] = {**settings, "out": folder, "genes": genes}
    if not isinstance(genes, (str, os.PathLike, type(None))):
        config.update(genes="genes", inputs={"genes": json.dumps(genes, default=plain)})
    with contextlib.ExitStack() as stack:
        if callable(play):
            from . import _function  # only this needs cloudpickle
            stack.enter_context(_function.stored(play, folder))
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
