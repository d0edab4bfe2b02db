"""pycma on a task of searches.py, with the costs of numbers_game.c.

    pycma_peer.py LIBRARY TASK_AS_JSON

prints a JSON line for each seed. It keeps the same bounds, starts at a random point with a
quarter of their width as its step, and restarts with twice the population.
"""
from __future__ import annotations

import ctypes
import json
import sys
import time
import warnings
from importlib import import_module
from typing import Any

warnings.simplefilter("ignore")
cma, numpy = import_module("cma"), import_module("numpy")


def solve(library: ctypes.CDLL, task: dict[str, Any], seed: int) -> dict[str, float]:
    length, centre, reach = task["length"], task["centre"], task["reach"]
    library.numbers_new.restype, library.numbers_cost.restype = ctypes.c_void_p, ctypes.c_double
    numbers = ctypes.c_void_p(library.numbers_new(
        task["cost"].encode(), length, seed, ctypes.c_double(centre),
        ctypes.c_double(task["shift"])))

    def cost(genes: Any) -> float:
        row = numpy.ascontiguousarray(genes)
        return float(library.numbers_cost(numbers, ctypes.c_void_p(row.ctypes.data)))

    chance = numpy.random.default_rng(seed)
    options: dict[str, Any] = {"verbose": -9, "seed": seed,
                               "bounds": [centre - reach, centre + reach], **task["pycma"]}
    evaluations, least, began = 0, float("inf"), time.process_time()
    while evaluations < task["budget"] and least > task["goal"]:
        start = centre + chance.uniform(-reach, reach, length)
        search = cma.CMAEvolutionStrategy(start, reach / 2, options)
        while evaluations < task["budget"] and least > task["goal"] and not search.stop():
            samples = search.ask()
            costs = [cost(sample) for sample in samples]
            search.tell(samples, costs)
            evaluations, least = evaluations + len(costs), min(least, *costs)
        options.update(popsize=2 * search.popsize, seed=options["seed"] + 1000)
    return {"evaluations": evaluations, "cost": least, "cpu": time.process_time() - began}


def main() -> None:
    library, task = ctypes.CDLL(sys.argv[1]), json.loads(sys.argv[2])
    for seed in task["seeds"]:
        print(json.dumps(solve(library, task, seed)), flush=True)


if __name__ == "__main__":
    main()
