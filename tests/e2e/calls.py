"""A simulator that keeps its own account of its calls, and the run's record of them."""
import json
from pathlib import Path

from harness import forage, status
from simulators import lines_of, write

PLANE = [{"name": "x", "min": -5, "max": 5}, {"name": "y", "min": -5, "max": 5}]
HEAD = """
import os, random, time

def hill(genes):
    return 1.2345678 - (genes["x"] - 1) ** 2 - (genes["y"] - 2) ** 2

def note(genes, seed, start=0):
    with open("calls", "a") as calls:
        calls.write(f"{time.time()} {start} {seed} {list(genes.values())}\\n")
"""


def simulator(code, genes=PLANE):
    write("own.py", code)
    Path("sim.py").write_text(HEAD + Path("own.py").read_text())
    Path("genes.json").write_text(json.dumps(genes))


def words(flags, out="a", function="play"):
    return f"run --python sim.py:{function} --genes genes.json --out {out} {flags}"


def run(flags="", out="a", function="play", **options):
    forage(words(flags, out, function), **options)
    return status(out)


def calls():
    """Each call's seed and genes, as text."""
    return [line.split(" ", 2)[2] for line in lines_of("calls")]


def evaluations(folder):
    lines = forage("export --json", folder, "evaluations").stdout.splitlines()
    return [json.loads(line) for line in lines]
