"""Policies of unbounded weights in Python, beside pycma."""
from __future__ import annotations

import json
import os
import re
import statistics
import sys
from importlib.util import find_spec
from pathlib import Path

from measure import Bench, row, timed

HERE = Path(__file__).resolve().parent
POLICY, LANDER = HERE / "policy_peer.py", HERE / "lander_peer.py"
MANUAL = HERE.parents[1] / "docs" / "recipes.md"


def has(*packages: str) -> bool:
    missing = [package for package in packages if not find_spec(package)]
    if missing:
        row(f"(install {' and '.join(missing)} for python3)")
    return not missing


def batch(bench: Bench) -> None:
    """Games a second of a vectorised NumPy policy with 5,000 weights, on two cores"""
    if not has("cma"):
        return
    os.environ.update(FORAGE_PYTHON=sys.executable)
    Path("weights.json").write_text('{"w": {"count": 5000, "start_min": -1, "start_max": 1}}')
    row("", "forage", "pycma", "ratio")
    for population, generations in (64, 300), (256, 75):
        games = population * generations
        ours = games / bench.run(
            f"--python {POLICY}:play --genes weights.json --batch {population // 4} --threads 2 "
            f"--population {population} --generations {generations - 1}").timing.wall
        words = [sys.executable, "-B", str(POLICY), str(population), str(generations)]
        theirs = games / min(float(timed(words).output.split()[-3]) for _ in range(bench.tries))
        row(f"population {population}, --batch {population // 4}", f"{ours:,.0f}", f"{theirs:,.0f}",
            f"{ours / theirs:.1f} x")


def lander(bench: Bench) -> None:
    """The manual's LunarLander: each result's mean over the same 100 fresh episodes"""
    if not has("cma", "gymnasium", "Box2D"):
        return
    os.environ.update(FORAGE_PYTHON=sys.executable, PYTHONPATH=".", OMP_NUM_THREADS="1")
    page = MANUAL.read_text().replace("\\\n", "")
    Path("lander.py").write_text(re.findall(r"`lander.py`:\n\n```python\n(.*?)```", page, re.S)[0])
    genes, flags = re.findall(r"echo '(.*)' > lander.json\nforage run (.*) --out", page)[0]
    Path("lander.json").write_text(genes)
    scores = []
    row("seed", "forage", "pycma")
    for seed in range(1, 6):
        status = bench.run_once(f"{flags} --seed {seed}").status
        task = {"seed": seed, "budget": status["training_games"], "ours": status["best_genes"]["w"],
                "population": status["settings"]["population"]}
        peer = timed([sys.executable, "-B", str(LANDER), json.dumps(task)])
        scores.append(json.loads(peer.output))
        row(str(seed), *(f"{score:.0f}" for score in scores[-1]))
    row("mean", *(f"{statistics.mean(each):.0f}" for each in zip(*scores)))
