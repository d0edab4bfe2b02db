"""The searches over real genes, beside pycma and pagmo.

PYCMA_PYTHON names an interpreter that has pycma, if python3 does not. pagmo needs a C++ compiler
and its headers (Debian's libpagmo-dev and libeigen3-dev).
"""
from __future__ import annotations

import csv
import json
import math
import os
import resource
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from measure import Bench, row, timed

HERE = Path(__file__).resolve().parent


@dataclass
class Task:
    cost: str
    length: int = 20
    centre: float = 0
    reach: float = 5
    shift: float = 4
    budget: int = 200000
    goal: float = 1e-8
    seeds: tuple[int, ...] = tuple(range(20001, 20010))
    pycma: dict[str, object] = field(default_factory=dict)  # its options

    @property
    def label(self) -> str:
        return (f"{self.cost}, {self.length} genes in {self.centre - self.reach:g} to "
                f"{self.centre + self.reach:g}")


@dataclass
class Result:
    evaluations: float
    cost: float
    cpu: float


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def build_numbers(bench: Bench) -> None:
    subprocess.run(["cmake", "--build", str(bench.build), "--target", "numbers", "numbers_costs"],
                   check=True, stdout=subprocess.DEVNULL)


def solve(bench: Bench, task: Task, seed: int, flags: str = "") -> Result:
    """The CPU time is the whole command's: start-up, checkpoints and the champion."""
    program = str(bench.build / "numbers")
    shutil.rmtree("run", ignore_errors=True)
    flags += "".join(f" --{name} {getattr(task, name)}"
                     for name in ("cost", "length", "centre", "reach", "shift", "budget"))
    began = children_cpu()
    timed([program, *f"run --quiet --out run --threads 1 --games 1 --seed {seed} "
           f"--instance {seed} {flags}".split()])
    cpu = children_cpu() - began
    status = json.loads(timed([program, "status", "--json", "run"]).output)
    evaluations = status["training_games"]
    if -status["best"]["mean"] <= task.goal:
        history = csv.DictReader(timed([program, "export", "run", "history"]).output.splitlines())
        evaluations = next(int(line["training_games"]) for line in history
                           if -float(line["best"]) <= task.goal)
    return Result(evaluations, -status["best"]["mean"], cpu)


def ours(bench: Bench, task: Task, flags: str = "") -> list[Result]:
    return [solve(bench, task, seed, flags) for seed in task.seeds]


def pycma(bench: Bench, task: Task) -> list[Result]:
    python = os.environ.get("PYCMA_PYTHON", sys.executable)
    if subprocess.run([python, "-c", "import cma"], capture_output=True).returncode:
        return []
    output = timed(["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", python, "-B",
                    str(HERE / "pycma_peer.py"), str(bench.build / "libnumbers_costs.so"),
                    json.dumps(asdict(task))]).output
    return [Result(**json.loads(line)) for line in output.splitlines() if line.startswith("{")]


def middle(results: list[Result], name: str) -> float:
    return median(float(getattr(result, name)) for result in results) if results else math.nan


def evaluations(bench: Bench) -> None:
    """Evaluations to bring a turned and shifted cost to 1e-8: medians of nine seeds"""
    build_numbers(bench)
    row("", "forage", "pycma", "ratio")
    for task in (Task("sphere"), Task("ellipsoid"), Task("rosenbrock"),
                 Task("ellipsoid", reach=1000), Task("rosenbrock", 12, 1000, 100, 50),
                 Task("ellipsoid", 8, 0.5, 0.5, 0.5), Task("sphere", 2), Task("rosenbrock", 3),
                 Task("cigar", 40), Task("discus", 15), Task("powers", 30), Task("sphere", 80)):
        mine, theirs = (middle(results, "evaluations")
                        for results in (ours(bench, task), pycma(bench, task)))
        row(task.label, f"{mine:,.0f}", f"{theirs:,.0f}", f"{mine / theirs:.2f}")


def rugged(bench: Bench) -> None:
    """Rastrigin's cost after 200,000 evaluations: medians of seven seeds"""
    build_numbers(bench)
    row("", "default", "de", "ga", "pycma")
    task = Task("rastrigin", seeds=tuple(range(20001, 20008)))
    columns = [ours(bench, task, flags) for flags in ("", "--search de", "--search ga")]
    row(task.label,
        *(f"{middle(results, 'cost'):.3g}" for results in (*columns, pycma(bench, task))))


def build_pagmo_peer() -> bool:
    words = "-std=c++17 -O3 -I/usr/include/eigen3 -o pagmo_peer -lpagmo " \
            "-lboost_serialization -ltbb"
    return bool(shutil.which("c++")) and not subprocess.run(
        ["c++", str(HERE / "pagmo_peer.cpp"), *words.split()], capture_output=True).returncode


def our_rate(bench: Bench, task: Task, flags: str) -> float:
    runs = (solve(bench, task, 1, flags) for _ in range(bench.tries))
    return max(run.evaluations / run.cpu for run in runs)


def pagmo_rate(bench: Bench, search: str, length: int, size: int) -> float:
    generations = (4000 if search == "cma" else 100000) // length
    words = ["./pagmo_peer", *map(str, (search, length, size, generations))]
    return max(float(timed(words).output) for _ in range(bench.tries))


def pycma_rate(bench: Bench, length: int) -> float:
    task = Task("free", length, budget=3000, goal=-1, seeds=tuple(range(1, bench.tries + 1)),
                pycma={"bounds": [None, None]})  # which is quicker
    return max((run.evaluations / run.cpu for run in pycma(bench, task)), default=0)


def overhead(bench: Bench) -> None:
    """Thousands of evaluations a second of CPU time, on one core and a game that costs nothing"""
    build_numbers(bench)
    has_pagmo = build_pagmo_peer()
    row("", "pagmo", "pycma", "keeping none", "keeping all")
    for search, length, size in (("ga", 20, 100), ("de", 20, 100), ("cma", 20, 12),
                                 ("ga", 200, 100), ("de", 200, 100), ("cma", 200, 18)):
        peers = [pagmo_rate(bench, search, length, size) if has_pagmo else 0,
                 pycma_rate(bench, length) if search == "cma" else 0]
        cells = [f"{rate / 1000:,.1f}" if rate else "" for rate in peers]
        for keeping, genes_played in (("--keep-every 1e9", 2e8), ("", 4e7)):
            budget = int(genes_played / length / (5 if search == "cma" else 1))
            rate = our_rate(bench, Task("free", length, budget=budget, goal=-1),
                            f"--search {search} --population {size} {keeping}")
            ratio = f" ({rate / max(peers):.1f})" if any(peers) else ""
            cells.append(f"{rate / 1000:,.0f}{ratio}")
        row(f"{search}, {length} genes, population {size}", *cells)
