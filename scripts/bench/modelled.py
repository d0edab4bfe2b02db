"""The search on a model. docs/results.md has the figures.

PEERS_PYTHON names an interpreter that has NumPy, pycma, SciPy, Optuna and spotpy, if python3 does
not.
"""
from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path

from measure import Bench, row, seconds

HERE = Path(__file__).resolve().parent


def script(bench: Bench, name: str, words: str) -> None:
    subprocess.run(["cmake", "--build", str(bench.build), "--target", "seam"], check=True,
                   stdout=subprocess.DEVNULL)
    subprocess.run([os.environ.get("PEERS_PYTHON", sys.executable), "-B", str(HERE / name),
                    "--build", str(bench.build), *words.split()], check=True,
                   env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})


def coco(bench: Bench) -> None:
    """The share of COCO's targets after 5, 10, 20, 25, 50 and 100 games a gene"""
    for who in ("", '--settings {"search":"cma"}', "--peer slsqp", "--peer lq-cma"):
        row(who or "forage")
        script(bench, "coco.py", f"--after 5 10 20 25 50 100 {who}")


def coco_workers(bench: Bench) -> None:
    """The same for ten genes after 5, 10 and 20 game times on 64 workers, and after 5 on 1,024"""
    script(bench, "coco.py", "--genes 10 --workers 64 --after 5 10 20")
    script(bench, "coco.py", "--genes 10 --workers 1024 --after 5 --instances 1")


def tasks(bench: Bench) -> None:
    """Mixed genes, fits, designs, fronts, noise and rugged costs, beside their peers"""
    script(bench, "task_tables.py", "")


def fading(bench: Bench) -> None:
    """A million games of a trivial Python function, by default and without a model"""
    os.environ["FORAGE_PYTHON"] = sys.executable
    for genes in (2, 10, 40):
        Path("sphere.json").write_text(
            json.dumps([{"name": f"x{i}", "min": -5, "max": 5} for i in range(genes)]))
        flags = f"--python {HERE / 'function_peers.py'}:play --genes sphere.json --budget 1e6"
        own, plain = (bench.run_once(f"{flags} {search}").timing.wall
                      for search in ("", "--search cma"))
        row(f"{genes} genes", seconds(own), seconds(plain), f"{own / plain:.2f}")
