"""The cost of a game that is a Python function or a program."""
from __future__ import annotations

import json
import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from measure import Bench, row, timed

PEERS = Path(__file__).resolve().with_name("function_peers.py")


def peer_rate(bench: Bench, peer: str, genes: int, size: int) -> float:
    words = [sys.executable, "-B", str(PEERS), peer, str(genes), str(size),
             str(min(20000, 200 * size, 400000 // genes)), "2"]
    return max(float(timed(words).output.split()[-1]) for _ in range(bench.tries))


def forage_rate(bench: Bench, settings: dict[str, object], genes: int) -> float:
    """Of the whole command: start-up, checkpoints of every generation and the champion."""
    Path("genes.json").write_text(
        json.dumps([{"name": f"x{i}", "min": -5, "max": 5} for i in range(genes)]))
    Path("function.json").write_text(json.dumps({**settings, "genes": "genes.json"}))
    run = bench.run("--config function.json --threads 2")
    return float(run.status["training_games"] / run.timing.wall)


def functions(bench: Bench) -> None:
    """Evaluations a second of a trivial function on two cores, beside pools of two processes"""
    os.environ.update(FORAGE_PYTHON=sys.executable, OMP_NUM_THREADS="1")
    peers = [peer for peer in ("deap", "pymoo") if find_spec(peer)]
    if len(peers) < 2:
        row("(install deap and pymoo for python3 to compare with both)")
    row("", "forage", *peers, "ratio")
    python = {"python": f"{PEERS}:play"}
    for genes, size in ((10, 256), (10, 16), (100, 256)):
        ours = forage_rate(bench, {**python, "population": size, "budget": 2e6 // (genes + 10)},
                           genes)
        theirs = [peer_rate(bench, peer, genes, size) for peer in peers]
        row(f"--python, {genes} genes, population {size}",
            *(f"{rate:,.0f}" for rate in (ours, *theirs)),
            f"{ours / max(theirs):.1f} x" if theirs else "")
    for way, words, budget in (("worker", shlex.join([sys.executable, str(PEERS), "worker"]), 5e4),
                               ("command", "echo {x0}", 3e3)):
        rate = forage_rate(bench, {way: words, "population": 256, "budget": budget}, 10)
        row(f"--{way}, 10 genes, population 256", f"{rate:,.0f}")
    del os.environ["OMP_NUM_THREADS"]
