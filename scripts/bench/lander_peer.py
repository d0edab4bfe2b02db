"""pycma on the manual's lander.py, for `lander`.

    lander_peer.py TASK_AS_JSON

prints the scores of forage's champion and of pycma's last mean. pycma starts from zero, and has the
same population, as many games, and likewise one episode's seed for a whole generation.
"""
from __future__ import annotations

import json
import statistics
import sys
import warnings
from importlib import import_module

import numpy as np

FIRST_STEP = 0.5  # a quarter of the start range


def main() -> None:
    warnings.simplefilter("ignore")
    task, play = json.loads(sys.argv[1]), import_module("lander").play
    search = import_module("cma").CMAEvolutionStrategy(
        np.zeros(len(task["ours"])), FIRST_STEP,
        {"popsize": task["population"], "seed": task["seed"], "verbose": -9})
    for generation in range(task["budget"] // task["population"]):
        samples, seed = search.ask(), 10 ** 6 * task["seed"] + generation
        search.tell(samples, [-play({"w": sample}, seed) for sample in samples])
    print(json.dumps([statistics.mean(play({"w": weights}, seed) for seed in range(100))
                      for weights in (np.array(task["ours"]), search.result.xfavorite)]))


if __name__ == "__main__":
    main()
