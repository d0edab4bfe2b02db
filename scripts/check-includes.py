#!/usr/bin/env python3
"""Checks that includes run one way: down the layers, and in no circle among modules.

A module is a source file together with the header of its name.
"""
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator

SOURCE = Path(__file__).resolve().parents[1] / "src"

# A folder may include its own layer and those before it, as in docs/architecture.md.
LAYERS = ["base", "genome", "search", "study", "parallel", "evaluate", "store", "setup",
          "assess", "insight", "status", "evolution", "resolve", "keep", "carryover", "run",
          "sweep", "games", "simulator", "live", "tournament", "view", "cli"]
# These know less than their place would allow.
ONLY: dict[str, set[str]] = {
    "search": {"base", "genome"}, "study": {"base", "genome", "search"},
    "parallel": {"base", "genome"}, "evaluate": {"base", "genome", "parallel"},
    "store": {"base"}, "games": set(),
    "simulator": {"base", "genome", "parallel", "store", "setup"}}
GUARDED = {"mpi.h": "parallel", "hdf5.h": "store"}


def includes(path: Path) -> list[tuple[str, str]]:
    return re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', path.read_text(), re.M)


def module(path: Path) -> str:
    return str(path.relative_to(SOURCE).with_suffix(""))


def may_include(folder: str, other: str) -> bool:
    return other == folder or other in ONLY.get(folder, LAYERS[:LAYERS.index(folder)])


def faults() -> Iterator[str]:
    needs: dict[str, set[str]] = {}
    for path in sorted(SOURCE.rglob("*")):
        if path.suffix not in (".c", ".h", ".cu", ".cuh"):
            continue
        name = module(path)
        folder = name.split("/")[0]
        for bracket, included in includes(path):
            if GUARDED.get(included, folder) != folder:
                yield f"{name} includes {included}, which only {GUARDED[included]} may"
            if bracket == "<" or not (SOURCE / included).exists():
                continue
            if not may_include(folder, included.split("/")[0]):
                yield f"{name} includes {included}, against the layers"
            needs.setdefault(name, set()).update({module(SOURCE / included)} - {name})
    while True:
        try:
            return TopologicalSorter(needs).prepare()
        except CycleError as error:
            circle: list[str] = error.args[1]
            yield "a circle: " + " <- ".join(circle)
            needs[circle[1]].discard(circle[0])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
