"""Nets for noisy control tasks, beside pycma.

PEERS_PYTHON names an interpreter that has NumPy and pycma, if python3 does not.
"""
from __future__ import annotations

import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from measure import Bench, row, timed

PEER = Path(__file__).resolve().with_name("control_peer.py")
BUDGET, FINAL_GAMES = 60000, 400
# Each with its games for a genome. The search was not tuned to the first four.
TASKS = (("thrifty", 1), ("thrifty", 2), ("thrifty", 8), ("beam", 2), ("drone", 8), ("acrobot", 8),
         ("swing-up", 2), ("windy", 2), ("pendulum", 2), ("mountain-car", 8), ("parking", 8))
DIAGONAL = {"CMA_diagonal": True}
PEERS: dict[str, dict[str, Any]] = {
    "diagonal 0.2": {"sigma": 0.2, "options": DIAGONAL},
    "diagonal 0.5": {"sigma": 0.5, "options": DIAGONAL},
    "0.5, 64": {"sigma": 0.5, "options": {**DIAGONAL, "popsize": 64}},
    "full 0.5": {"sigma": 0.5, "options": {}}}
MOST_FULL_WORK = 2e9  # genomes x weights squared; with more, a seed takes minutes


def seeds() -> list[int]:
    """On the mountain car a run ends near 35 or near 78, so its mean needs many."""
    return list(range(20001, 20041 if os.environ["CONTROL_TASK"] == "mountain-car" else 20007))


def summary(scores: list[float]) -> str:
    return f"{mean(scores):.1f} +- {stdev(scores) / len(scores) ** 0.5:.1f}"


def ours(program: Path, flags: str, games: int) -> str:
    scores = []
    for seed in seeds():
        shutil.rmtree("run", ignore_errors=True)
        words = (f"run --quiet --out run --threads 1 --keep-every 1e9 {flags} --seed {seed} "
                 f"--games {games} --budget {BUDGET} --final-games {FINAL_GAMES}")
        timed([str(program), *words.split()])
        scores.append(json.loads(Path("run/champion.json").read_text())["mean"])
    return summary(scores)


def theirs(peer: dict[str, Any], weights: int, games: int) -> str:
    if not peer["options"] and BUDGET / games * weights ** 2 > MOST_FULL_WORK:
        return ""
    trial = {**peer, "games": games, "budget": BUDGET, "final_games": FINAL_GAMES,
             "seeds": seeds()}
    output = timed(["env", "OPENBLAS_NUM_THREADS=1", os.environ["FORAGE_PYTHON"], "-B", str(PEER),
                    json.dumps(trial)]).output
    return summary(json.loads(output))


def control(bench: Bench) -> None:
    """The result's score on fresh games, of 100 at best, after 60,000: means over the seeds"""
    subprocess.run(["cmake", "--build", str(bench.build), "--target", "control", "control_costs"],
                   check=True, stdout=subprocess.DEVNULL)
    library = str(bench.build / "libcontrol_costs.so")
    os.environ.update(FORAGE_PYTHON=os.environ.get("PEERS_PYTHON", sys.executable),
                      CONTROL_LIBRARY=library)
    row("", "default", "sep-cma", *PEERS)
    for task, games in TASKS:
        os.environ["CONTROL_TASK"] = task
        weights = ctypes.CDLL(library).control_length(task.encode())
        row(f"{task}, {weights} weights, --games {games}",
            *(ours(bench.build / "control", f"--task {task} {search}", games)
              for search in ("", "--search sep-cma")),
            *(theirs(peer, weights, games) for peer in PEERS.values()))
        if (task, games) != TASKS[1]:
            continue
        Path("net.json").write_text(
            json.dumps({"w": {"count": weights, "start_min": -1, "start_max": 1}}))
        row("  as a Python function",
            ours(bench.build / "forage", f"--python {PEER}:play --genes net.json", games))
