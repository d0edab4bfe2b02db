"""The built-in games away from their quickest settings."""
from __future__ import annotations

import json
import resource
import shutil

from measure import Bench, Run, speed_row

ROBI_CORNERS = ("", "--backend avx2", "--width 20 --height 20 --steps 800 --generations 300",
                "--width 24 --height 24 --generations 300",
                "--width 64 --height 64 --generations 300",
                "--width 61 --height 63 --steps 8000 --generations 10",
                "--memory 2", "--walls 0.1 --start random",
                "--games 1", "--games 1 --generations 20000")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def moves_per_cpu_second(bench: Bench, flags: str) -> float:
    shutil.rmtree("run", ignore_errors=True)
    before = children_seconds()
    timing = bench.forage(f"run --quiet --threads 1 --out run {flags}")
    spent = children_seconds() - before
    return Run(timing, json.loads(bench.forage("status --json run").output)).moves / spent


def corners(bench: Bench) -> None:
    """Training on one core, by the CPU time of the whole command"""
    def show(flags: str, plain: float) -> None:
        rate = max(moves_per_cpu_second(bench, flags) for _ in range(bench.tries))
        speed_row(flags or "the default", rate, plain)

    plain = bench.plain_robi
    speed_row("plain C, scoring Robi", plain, plain)
    for flags in ROBI_CORNERS:
        if "avx2" not in flags or "avx2" in bench.backends:
            show(flags, plain)
    speed_row("plain C, AdaptIO", bench.plain_adaptio, bench.plain_adaptio)
    show(f"{bench.adaptio} --agent planner --generations 10", bench.plain_adaptio)
