"""A vectorised NumPy policy of 5,000 weights for `batch`, and pycma's diagonal mode on it.

    policy_peer.py POPULATION GENERATIONS

prints the seconds and the CPU seconds of pycma's loop alone, without imports, and its best result.
"""
from __future__ import annotations

import sys
import time
import warnings
from importlib import import_module
from typing import Any

import numpy as np

INPUTS, HIDDEN, ACTIONS, STATES = 90, 50, 10, 16
WEIGHTS = (INPUTS + ACTIONS) * HIDDEN
SEEN = np.random.default_rng(0).normal(size=(STATES, INPUTS))
WANTED = np.tanh(SEEN[:, :ACTIONS] * SEEN[:, -ACTIONS:])


def play(genes: dict[str, Any]) -> Any:
    """How closely each net does what is wanted in those states."""
    first = genes["w"][:, :INPUTS * HIDDEN].reshape(-1, INPUTS, HIDDEN)
    second = genes["w"][:, INPUTS * HIDDEN:].reshape(-1, HIDDEN, ACTIONS)
    return -((np.tanh(SEEN @ first) @ second - WANTED) ** 2).mean(axis=(1, 2))


def main() -> None:
    warnings.simplefilter("ignore")
    population, generations = map(int, sys.argv[1:])
    search = import_module("cma").CMAEvolutionStrategy(
        np.zeros(WEIGHTS), 0.04,
        {"CMA_diagonal": True, "popsize": population, "seed": 1, "verbose": -9})
    began, used = time.perf_counter(), time.process_time()
    for _ in range(generations):
        samples = search.ask()
        search.tell(samples, (-play({"w": np.array(samples)})).tolist())
    print(time.perf_counter() - began, time.process_time() - used, -search.result.fbest)


if __name__ == "__main__":
    main()
