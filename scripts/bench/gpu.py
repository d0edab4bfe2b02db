"""A GPU beside all the cores of its machine."""
from __future__ import annotations

import subprocess

from measure import Bench, Run, row

JOBS = ("", "--generations 30000",
        "--population 2000 --games 10000 --generations 100",
        "--population 100000 --games 10 --generations 100",
        "--population 2000 --games 1000 --generations 100 --width 20 --height 20 --steps 800",
        "--population 2000 --games 1000 --generations 100 --width 64 --height 64",
        "--game adaptio", "--game adaptio --opponent self",
        "--game adaptio --population 4096 --generations 20",
        "--game adaptio --preset classic --generations 5000")


def describe(run: Run) -> str:
    return f"{run.timing.wall:.2f} s, {run.moves / run.loop_seconds / 1e9:.2f}"


def gpu(bench: Bench) -> None:
    """The whole command's time, and billions of steps or ticks a second in the generation loop"""
    if subprocess.run([bench.build / "forage", "score", "simple", "--backend", "cuda"],
                      capture_output=True, check=False).returncode:
        row("there is no GPU here")
        return
    cpu = bench.backends[0]
    row("", cpu, "cuda", "auto", "which took")
    for flags in JOBS:
        runs = [bench.run(f"{flags} --backend {backend}") for backend in (cpu, "cuda", "auto")]
        if any(run.status["best"] != runs[0].status["best"] for run in runs):
            raise SystemExit(f"bench: the back ends gave other champions for {flags}")
        row(flags or "the default", *map(describe, runs), runs[2].status["origin"]["backend"])
