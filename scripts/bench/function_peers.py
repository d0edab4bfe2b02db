"""A trivial function for `functions`: forage's --python and --worker, and the peers' pools.

    function_peers.py deap|pymoo GENES POPULATION EVALUATIONS PROCESSES

prints the evaluations a second of the peer's loop alone, without imports or checkpoints.
"""
from __future__ import annotations

import json
import sys
import time
from importlib import import_module
from typing import Any, Iterable


def sphere(values: Iterable[float]) -> float:
    return sum(value * value for value in values)


def play(genes: dict[str, float], seed: int) -> float:
    return -sphere(genes.values())


def deap_fitness(individual: list[float]) -> tuple[float]:
    return (sphere(individual),)


def deap(genes: int, size: int, evaluations: int, processes: int) -> float:
    base, creator, tools, algorithms = (import_module(f"deap.{name}") for name in
                                        ("base", "creator", "tools", "algorithms"))
    uniform = import_module("random").uniform
    creator.create("Fitness", base.Fitness, weights=(-1.0,))
    creator.create("Individual", list, fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", deap_fitness)
    toolbox.register("mate", tools.cxBlend, alpha=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=1 / genes)
    toolbox.register("select", tools.selTournament, tournsize=3)
    with import_module("multiprocessing").get_context("fork").Pool(processes) as pool:
        toolbox.register("map", pool.map)
        members = [creator.Individual(uniform(-5, 5) for _ in range(genes)) for _ in range(size)]
        start = time.perf_counter()
        # Every child is new, so that none is bred without counting as an evaluation.
        _, log = algorithms.eaSimple(members, toolbox, 1, 0.2, evaluations // size, verbose=False)
        return float(sum(log.select("nevals")) / (time.perf_counter() - start))


def pymoo_evaluate(problem: Any, x: Any, out: dict[str, float], *_: Any, **__: Any) -> None:
    out["F"] = sphere(x.tolist())


def pymoo(genes: int, size: int, evaluations: int, processes: int) -> float:
    problems, optimize = import_module("pymoo.core.problem"), import_module("pymoo.optimize")
    search = import_module("pymoo.algorithms.soo.nonconvex.ga").GA(size, eliminate_duplicates=False)
    # By a global name, so that the pool can pickle it.
    sphere_problem = globals()["Sphere"] = type("Sphere", (problems.ElementwiseProblem,),
                                                {"_evaluate": pymoo_evaluate})
    with import_module("multiprocessing").get_context("fork").Pool(processes) as pool:
        problem = sphere_problem(n_var=genes, xl=-5, xu=5,
                                 elementwise_runner=problems.StarmapParallelization(pool.starmap))
        start = time.perf_counter()
        result = optimize.minimize(problem, search, ("n_eval", evaluations), seed=1)
        return float(result.algorithm.evaluator.n_eval / (time.perf_counter() - start))


if __name__ == "__main__":
    if sys.argv[1] == "worker":
        for line in sys.stdin:
            print(play(**json.loads(line)))
    else:
        print({"deap": deap, "pymoo": pymoo}[sys.argv[1]](*map(int, sys.argv[2:])))
