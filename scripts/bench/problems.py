"""Several objectives, constraints and mixed genes, beside pymoo and pagmo.

PYMOO_PYTHON and PAGMO_PYTHON name interpreters that have pymoo and pygmo, if python3 does not.
"""
from __future__ import annotations

import csv
import json
import os
import resource
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import Bench, row, timed

PEERS = Path(__file__).resolve().with_name("problem_peers.py")
SEEDS = range(20001, 20010)


@dataclass
class Problem:
    name: str
    evaluations: int
    reference: tuple[float, ...] = ()  # of the hypervolume; none with one objective
    constrained: bool = False


@dataclass
class Result:
    points: list[list[float]]
    wall: float
    cpu: float


PROBLEMS = [*(Problem(f"zdt{number}", 10000, (1.1, 1.1)) for number in (1, 2, 3)),
            Problem("dtlz2", 10000, (1.1, 1.1, 1.1)), Problem("dtlz7", 10000, (1.1, 1.1, 6.6)),
            Problem("osy", 10000, (0, 80), True), Problem("tnk", 10000, (1.2, 1.2), True),
            Problem("srn", 10000, (250, 20), True), Problem("tour", 50000),
            Problem("struts", 5000, (), True)]


def hypervolume(points: list[list[float]], reference: tuple[float, ...]) -> float:
    """Written apart from forage's, since it judges forage too."""
    last = len(reference) - 1
    inside = sorted((point for point in points if point[last] < reference[last]),
                    key=lambda point: point[last])
    if not last:
        return reference[0] - inside[0][0] if inside else 0
    levels = [point[last] for point in inside] + [reference[last]]
    return sum((levels[i + 1] - levels[i]) * hypervolume(inside[:i + 1], reference[:last])
               for i in range(len(inside)))


def quality(problem: Problem, results: list[Result]) -> float:
    return median(hypervolume(result.points, problem.reference) if problem.reference
                  else result.points[0][0] for result in results)


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def solve(bench: Bench, problem: Problem, flags: str) -> Result:
    """The whole command, with start-up, checkpoints and the scoring of the result."""
    program = str(bench.build / "problems")
    names = [f"f{i + 1}" for i in range(len(problem.reference) or 1)]
    flags += "".join(f" --objective {name}:min" for name in names)
    flags += " --constraint excess" * problem.constrained
    shutil.rmtree("run", ignore_errors=True)
    cpu = children_cpu()
    wall = timed([program, *f"run --quiet --out run --threads 1 --games 1 --problem {problem.name} "
                  f"--budget {problem.evaluations} {flags}".split()]).wall
    cpu = children_cpu() - cpu
    if not problem.reference:
        best = json.loads(timed([program, "status", "--json", "run"]).output)["best"]
        return Result([[best["mean"]]], wall, cpu)
    # The peers give only their last population, so forage's front of all genomes would flatter it.
    last = csv.DictReader(timed([program, "export", "run", "population"]).output.splitlines())
    return Result([[float(line[name]) for name in names] for line in last
                   if not float(line.get("violation", 0))], wall, cpu)


def peer_results(peer: str, problem: Problem) -> list[Result]:
    python = os.environ.get(f"{peer.upper()}_PYTHON", sys.executable)
    if peer == "pagmo" and (problem.constrained or not problem.reference):
        return []  # its NSGA-II takes no constraints
    module = "pygmo" if peer == "pagmo" else peer
    if subprocess.run([python, "-c", f"import {module}"], capture_output=True).returncode:
        return []
    output = timed(["env", "OMP_NUM_THREADS=1", python, "-B", str(PEERS), peer, problem.name,
                    str(problem.evaluations), *map(str, SEEDS)]).output
    return [Result(**json.loads(line)) for line in output.splitlines() if line.startswith("{")]


def problems(bench: Bench) -> None:
    """Fronts, a tour and mixed genes on one core: medians of nine seeds, beside pymoo and pagmo"""
    subprocess.run(["cmake", "--build", str(bench.build), "--target", "problems"], check=True,
                   stdout=subprocess.DEVNULL)
    row("", "forage", "pymoo", "pagmo")
    for problem in PROBLEMS:
        columns = [[solve(bench, problem, f"--seed {seed}") for seed in SEEDS],
                   peer_results("pymoo", problem), peer_results("pagmo", problem)]
        row(f"{problem.name}, {'hypervolume' if problem.reference else 'least cost'} after "
            f"{problem.evaluations:,} evaluations",
            *(f"{quality(problem, results):.5g}" if results else "" for results in columns))
        for clock in ("wall", "cpu"):
            row(f"  {clock} time", *(
                f"{median(getattr(result, clock) for result in results) * 1e3:.0f} ms"
                if results else "" for results in columns))
    for name, reference in (("zdt1", (1.1,) * 2), ("dtlz2", (1.1,) * 3)):
        large = solve(bench, Problem(name, 500000, reference), "--population 10000")
        row(f"{name}, CPU time a generation at a population of 10,000",
            f"{large.cpu / 50 * 1e3:.0f} ms")
