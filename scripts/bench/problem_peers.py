"""The problems of tests/e2e/problems_game.c, for the peers of the section `problems`.

    problem_peers.py pymoo|pagmo PROBLEM EVALUATIONS SEED...

prints a line of JSON for each seed: the objectives of the result, and the seconds of the search
alone, without imports or files. Each peer has its documented operators for the problem.
"""
from __future__ import annotations

import json
import sys
import time
from importlib import import_module
from typing import Any, Callable

POPULATION, CITIES = 100, 50
GENES = {"dtlz2": 12, "dtlz7": 22}
Search = Callable[[int], Any]


def part(path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"pymoo.{module}"), name)


def tour() -> tuple[Any, Any]:
    numpy = import_module("numpy")
    cities = (numpy.arange(1, 2 * CITIES + 1) ** 3 * 7919 % 10007 / 10007).reshape(CITIES, 2)

    def evaluate(_: Any, orders: Any, out: dict[str, Any], **__: Any) -> None:
        stops = cities[orders]
        out["F"] = numpy.linalg.norm(stops - numpy.roll(stops, 1, axis=1), axis=2).sum(axis=1)

    problem = type("Tour", (part("core.problem.Problem"),), {"_evaluate": evaluate})
    return problem(n_var=CITIES, xl=0, xu=CITIES - 1, vtype=int), part(
        "algorithms.soo.nonconvex.ga.GA")(
        POPULATION, sampling=part("operators.sampling.rnd.PermutationRandomSampling")(),
        crossover=part("operators.crossover.ox.OrderCrossover")(),
        mutation=part("operators.mutation.inversion.InversionMutation")())


def struts() -> tuple[Any, Any]:
    def evaluate(_: Any, genes: dict[str, Any], out: dict[str, Any], **__: Any) -> None:
        price, strength = ((0.2, 2), (0.5, 4), (1.7, 7), (6, 12))[genes["material"]]
        thickness = 10 ** genes["magnitude"]
        out["F"] = genes["struts"] * (price * thickness ** 2 + 3)
        out["G"] = 100 - strength * thickness * genes["struts"]

    problem = type("Struts", (part("core.problem.ElementwiseProblem"),), {"_evaluate": evaluate})
    genes = {"magnitude": part("core.variable.Real")(bounds=(-1, 1.30103)),
             "struts": part("core.variable.Integer")(bounds=(1, 40)),
             "material": part("core.variable.Choice")(options=[0, 1, 2, 3])}
    return problem(vars=genes, n_ieq_constr=1), part("core.mixed.MixedVariableGA")()


def pymoo(name: str, evaluations: int) -> Search:
    if name in ("tour", "struts"):
        problem, algorithm = tour() if name == "tour" else struts()
    else:
        size = {"n_var": GENES[name]} if name in GENES else {}
        problem = part("problems.get_problem")(name, **size)
        algorithm = part("algorithms.moo.nsga2.NSGA2")(POPULATION)
    minimize = part("optimize.minimize")
    return lambda seed: minimize(problem, algorithm, ("n_eval", evaluations),
                                 seed=seed).opt.get("F")


def pagmo(name: str, evaluations: int) -> Search:
    """Its own C++ problems, so that no Python runs during the search."""
    pygmo = import_module("pygmo")
    number = int(name[-1])
    problem = pygmo.dtlz(number, GENES[name], 3) if name in GENES else pygmo.zdt(number, 30)
    return lambda seed: pygmo.algorithm(
        pygmo.nsga2(gen=evaluations // POPULATION - 1, seed=seed)).evolve(
        pygmo.population(problem, POPULATION, seed=seed)).get_f()


def main() -> None:
    search = {"pymoo": pymoo, "pagmo": pagmo}[sys.argv[1]](sys.argv[2], int(sys.argv[3]))
    for seed in sys.argv[4:]:
        start, cpu = time.perf_counter(), time.process_time()
        points = search(int(seed)).tolist()
        print(json.dumps({"points": points, "wall": time.perf_counter() - start,
                          "cpu": time.process_time() - cpu}))


if __name__ == "__main__":
    main()
