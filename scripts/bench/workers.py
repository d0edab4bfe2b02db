"""How busy slow games of uneven length keep an allocation."""
from __future__ import annotations

import json
import os
import random
import sys
import time
from pathlib import Path

from measure import Bench, row
from scaling import CORES, NODES, run_with, simulate

MEAN_SECONDS = 1.0
SWITCH_SECONDS = 12  # the order has changed by then


def play(genes: dict[str, float], seed: int) -> dict[str, float]:
    """Keeps its own clock. A game that is cut off has a beginning in the log, and no end."""
    with open("clock", "a") as clock:
        print("begins", time.time(), os.getpid(), file=clock, flush=True)
        time.sleep(MEAN_SECONDS * random.SystemRandom().lognormvariate(-0.5, 1))
        print("ends", time.time(), os.getpid(), file=clock, flush=True)
    return {"score": -sum(value ** 2 for value in genes.values())}


def spans(end: float) -> list[tuple[float, float]]:
    began: dict[str, float] = {}
    found = []
    for event, when, process in map(str.split, Path("clock").read_text().splitlines()):
        if event == "begins":
            began[process] = float(when)
        else:
            found.append((began.pop(process), float(when)))
    return found + [(start, end) for start in began.values()]


def share(games: list[tuple[float, float]], start: float, end: float, slots: int) -> float:
    return sum(max(min(b, end) - max(a, start), 0) for a, b in games) / (end - start) / slots


def workers(bench: Bench) -> None:
    """64 workers with default settings, and games that sleep for 1 s on average (log-normal)"""
    os.environ["FORAGE_PYTHON"] = sys.executable
    Path("genes.json").write_text(
        json.dumps([{"name": f"x{i}", "min": -5, "max": 5} for i in range(10)]))
    row("", "once changed", "whole run", "status's busy", "fixed order")
    for ranks, threads in ((1, 64), (4, 16), (64, 1)):
        figures = []
        for flags in ("--evolve-for 60", "--evolve-for 20 --order fixed"):
            Path("clock").unlink(missing_ok=True)
            launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] * (ranks > 1)
            run = run_with(bench, launcher + [str(bench.build / "forage")],
                           f"--python {__file__}:play --genes genes.json --threads {threads} "
                           + flags)
            start = min(a for a, _ in spans(0))
            end = start + run.status["evolved_seconds"]
            games = spans(end)
            if run.status["order"] == "arrival":
                figures += [share(games, start + SWITCH_SECONDS, end, 64),
                            share(games, start, end, 64), run.status["busy"]]
            else:
                figures.append(share(games, start, end, 64))
        row(f"{ranks} ranks x {threads} threads", *(f"{figure:.1%}" for figure in figures))


def simulated_workers(bench: Bench) -> None:
    """Such games by arrival on 1,024 simulated ranks, by their mean; needs libsimgrid-dev"""
    ranks = NODES * CORES
    row("", "busy", "games")
    for search in ("surrogate", "cma"):
        for seconds in (1, 0.3, 0.1, 0.03, 0.01):
            run = simulate(bench, "slow", f"--search {search} --seconds {seconds} --games 1 "
                           f"--order arrival --evolve-for {20 * seconds}", ranks)
            busy = run.status["busy"] * (ranks - 1) / ranks  # a simulated root does not play
            row(f"{search}, {seconds} s", f"{busy:.1%}", str(run.status["training_games"]))
            if busy < 0.9:
                break
