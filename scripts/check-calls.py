#!/usr/bin/env python3
"""Checks that no source files call each other in a circle, by the symbols of a finished build.

check-includes.py cannot see such a circle where one header declares several files' functions. A
table of functions is a seam, so a reference to data counts as no call.
"""
import json
import shlex
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def sources_by_object(build: Path) -> dict[str, str]:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        made = Path(entry["directory"], words[words.index("-o") + 1])
        if made.is_relative_to(build / "src"):
            sources[str(made)] = entry["file"].removeprefix(f"{ROOT}/")
    return sources


def calls(build: Path) -> dict[str, set[str]]:
    sources = sources_by_object(build)
    listed = subprocess.check_output(["nm", "--portability", "-A", "-g", *sources], text=True)
    symbols = [(sources[made], *rest.split()[:2])
               for made, rest in (line.rsplit(": ", 1) for line in listed.splitlines())]
    homes = {name: source for source, name, kind in symbols if kind in "Ti"}
    called: dict[str, set[str]] = {}
    for source, name, kind in symbols:
        if kind == "U" and homes.get(name, source) != source:
            called.setdefault(source, set()).add(homes[name])
    return called


if __name__ == "__main__":
    try:
        TopologicalSorter(calls(ROOT / "build")).prepare()
    except CycleError as error:
        sys.exit("a circle of calls: " + " <- ".join(error.args[1]))
