"""The program's tables as arrays, and the user's points and results as text for it."""
from __future__ import annotations

import csv
import io
import json
import os
import re
from typing import Any, Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ._program import BadInput, ask

FOR_SPREADSHEETS = re.compile(r"^'(?=\s*[-=+@]|'|\d{16,}$)")  # as csv.c marks text
TEXT_BITS = 0x7ffc << 48


def column(cells: list[str], choices: Collection[str] | None) -> NDArray[Any]:
    """A choice that could be taken for something else is in JSON's quotes."""
    for kind in () if choices is not None else (int, float):
        try:
            return np.array([kind(cell or "nan") for cell in cells], dtype=kind)
        except (ValueError, OverflowError):
            continue
    quoted = {json.dumps(each, ensure_ascii=False): each for each in choices or ()}
    texts = (FOR_SPREADSHEETS.sub("", cell) for cell in cells)
    return np.array([quoted.get(text, text) for text in texts], dtype=str)


def spelt(number: float) -> str:
    return "" if number != number else repr(number).removesuffix(".0")


def unpacked(bits: NDArray[np.uint64], words: list[str],
             choices: Collection[str] | None) -> NDArray[Any]:
    if choices is None and not (bits & TEXT_BITS == TEXT_BITS).any():
        numbers = bits.view(float)
        is_whole = (numbers == np.floor(numbers)).all() and (abs(numbers) < 2**53).all()
        return numbers.astype(int) if is_whole else numbers
    distinct, places = np.unique(bits, return_inverse=True)
    return column([words[each - TEXT_BITS] if each & TEXT_BITS == TEXT_BITS else spelt(number)
                   for each, number in zip(distinct.tolist(), distinct.view(float).tolist())],
                  choices)[places]


def table(*words: object, texts: Mapping[str, Collection[str]] = {}) -> np.recarray[Any, Any]:
    """What `forage export` prints, packed as cli/csv.h describes. A column is of numbers if it can
    be, unless it is among `texts`, which has the choices of any that is a gene."""
    packed = ask("export", "--packed", *words)
    count, width = np.frombuffer(packed[-16:], np.uint64).tolist()
    cells = np.frombuffer(packed, np.uint64, count).reshape(-1, width)
    distinct = packed[cells.nbytes:-16].decode(errors="replace").split("\0")
    names = [FOR_SPREADSHEETS.sub("", distinct[each - TEXT_BITS]) for each in cells[0].tolist()]
    columns = [unpacked(bits.copy(), distinct, texts.get(name))
               for name, bits in zip(names, cells[1:].T)]
    del packed, cells
    return np.rec.fromarrays(columns, [(name, each.dtype) for name, each in zip(names, columns)])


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
    raise BadInput(f"{value!r:.80} cannot be a setting or a gene's value: use numbers, strings, "
                   "lists and dicts")


def cell_of(value: Any) -> Any:
    """The program takes a leading ' for a spreadsheet's mark, and drops it."""
    if isinstance(value, str) and value.startswith("'"):
        return "'" + value
    return "" if value != value else value


def text_of(rows: Any) -> str:
    """A DataFrame or a record array as CSV, and a dict or a list as JSON."""
    if hasattr(rows, "to_csv") and hasattr(rows, "columns"):
        return str(rows.to_csv(index=any(rows.index.names)))  # a named index may be a gene
    if getattr(getattr(rows, "dtype", None), "names", None):
        text = io.StringIO()
        cells = (map(cell_of, row) for row in rows.ravel().tolist())
        csv.writer(text).writerows([rows.dtype.names, *cells])
        return text.getvalue()
    with_nan = json.dumps(dict(rows) if hasattr(rows, "keys") else rows, default=plain)
    return json.dumps(json.loads(with_nan, parse_constant=lambda _: None))
