"""The tasks of control_tasks.h as a Python function, and pycma on them.

    control_peer.py TRIAL_AS_JSON

prints, for each seed, the score of pycma's last mean on fresh games. It starts from zero, and the
genomes of a generation play the same games, as forage's do. CONTROL_LIBRARY and CONTROL_TASK say
what is played.
"""
from __future__ import annotations

import ctypes
import json
import os
import sys
import warnings
from importlib import import_module
from typing import Any

import numpy as np

LIBRARY, TASK = ctypes.CDLL(os.environ["CONTROL_LIBRARY"]), os.environ["CONTROL_TASK"].encode()


def scores(genomes: Any, seed: int, games: int) -> Any:
    rows, means = np.ascontiguousarray(genomes, float), np.zeros(len(genomes))
    LIBRARY.control_play(TASK, ctypes.c_void_p(rows.ctypes.data), ctypes.c_size_t(len(rows)),
                         ctypes.c_uint64(seed), ctypes.c_size_t(games),
                         ctypes.c_void_p(means.ctypes.data))
    return means


def play(genes: dict[str, Any], seed: int) -> float:
    return float(scores([genes["w"]], seed, 1)[0])


def solve(trial: dict[str, Any], seed: int) -> float:
    search = import_module("cma").CMAEvolutionStrategy(
        np.zeros(LIBRARY.control_length(TASK)), trial["sigma"],
        {"seed": seed, "verbose": -9, **trial["options"]})
    for generation in range(trial["budget"] // trial["games"] // search.popsize):
        samples = search.ask()
        search.tell(samples, (-scores(samples, seed << 32 | generation, trial["games"])).tolist())
    return float(scores([search.mean], seed, trial["final_games"])[0])


def main() -> None:
    warnings.simplefilter("ignore")
    trial = json.loads(sys.argv[1])
    print(json.dumps([solve(trial, seed) for seed in trial["seeds"]]))


if __name__ == "__main__":
    main()
