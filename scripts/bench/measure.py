"""Timing forage and the plain baselines."""
from __future__ import annotations

import json
import os
import random
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

ARENA_FILES = ("map.txt", "growth.txt")
OCTET = "-1.5,1,-5,1,2.3,4.5,0.07,0.02,0.007,0.03"


@dataclass
class Timing:
    wall: float
    peak_bytes: int
    output: str
    cpu: float  # of the process and of those that it waited for


@dataclass
class Run:
    timing: Timing
    status: dict[str, Any]

    @property
    def loop_seconds(self) -> float:
        """In the generation loop, which leaves out start-up and the champion."""
        return float(sum(self.status["seconds"].values()))

    @property
    def moves(self) -> float:
        """Robi's steps, or AdaptIO's ticks."""
        settings = self.status["settings"]
        return float(self.status["training_games"] * settings.get("steps", settings.get("ticks")))

    @property
    def rate(self) -> float:
        """Moves a second of play, which is what the baselines time too."""
        return self.moves / float(self.status["seconds"]["playing"])


def timed(words: list[str]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"bench: {' '.join(words)} failed")
    return Timing(time.perf_counter() - start, usage.ru_maxrss * 1024, output,
                  usage.ru_utime + usage.ru_stime)


def reported_rate(timing: Timing) -> float:
    return float(re.findall(r"s/s (\S+)", timing.output)[0])


def write_arena() -> None:
    """A map and a growth file for forage and the baseline alike, unless they are there."""
    chance = random.Random(1)

    def cell(x: int, y: int) -> float:
        edge = min(x, y, 39 - x, 39 - y)
        return 9 if edge == 0 else 0 if edge < 3 else chance.choices(
            (0, 1, 2, 3, 9), (68, 10, 7, 5, 10))[0]

    def rate(x: int, y: int) -> float:
        return 0.5 if (x // 8 + y // 8) % 3 == 0 else 0

    for name, value in zip(ARENA_FILES, (cell, rate)):
        rows = (" ".join(str(value(x, y)) for x in range(40)) for y in range(40))
        if not Path(name).exists():
            Path(name).write_text("\n".join(rows))


class Bench:
    """Works in the current folder. Each figure is the best of `tries`."""

    def __init__(self, build: Path, tries: int) -> None:
        self.build = build
        self.tries = tries
        write_arena()
        self.adaptio = "--game adaptio --map {} --growth {}".format(*ARENA_FILES)
        listed = self.forage("--version").output.split("back ends here:")[1].split()
        self.backends = [name for name in reversed(listed) if name != "cuda"]

    def forage(self, words: str, ranks: int = 0) -> Timing:
        launcher = ["mpirun", "-n", str(ranks)] if ranks else []
        return timed(launcher + [str(self.build / "forage")] + words.split())

    def best(self, words: str, fresh: str = "", ranks: int = 0) -> Timing:
        """`fresh` is a folder to remove before each try."""
        timings = []
        for _ in range(self.tries):
            if fresh:
                shutil.rmtree(fresh, ignore_errors=True)
            timings.append(self.forage(words, ranks))
        return min(timings, key=lambda timing: timing.wall)

    def run_once(self, flags: str, ranks: int = 0, out: str = "run") -> Run:
        shutil.rmtree(out, ignore_errors=True)
        timing = self.forage(f"run --quiet --out {out} {flags}", ranks)
        return Run(timing, json.loads(self.forage(f"status --json {out}").output))

    def run(self, flags: str, ranks: int = 0) -> Run:
        return min((self.run_once(flags, ranks) for _ in range(self.tries)),
                   key=lambda run: run.timing.wall)

    def score_rate(self, flags: str, moves_per_game: int) -> float:
        result = json.loads(self.best(f"score --json --threads 1 {flags}").output)
        return float(result["games"] * moves_per_game / result["seconds"])

    def plain(self, program: str, *words: str) -> Timing:
        return timed([str(self.build / program), *words])

    @cached_property
    def plain_robi(self) -> float:
        """Scoring `reference`, which leaves out breeding and so is plain C at its quickest."""
        self.run_once("--start-from reference --generations 0")
        genome = "".join(self.forage("export run population").output.splitlines()[1].split(",")[3:])
        return max(reported_rate(self.plain("robi_plain", "score", genome, "500000"))
                   for _ in range(self.tries))

    @cached_property
    def plain_adaptio(self) -> float:
        return max(reported_rate(self.plain("adaptio_plain", *ARENA_FILES, "0.05", "4000", OCTET))
                   for _ in range(self.tries))


def row(label: str, *figures: str) -> None:
    print(f"  {label:<58}" + "".join(f"{figure:>15}" for figure in figures), flush=True)


def speed_row(label: str, rate: float, plain: float, *more: str) -> None:
    row(label, f"{rate / 1e6:,.1f} M/s", f"{rate / plain:.1f} x", *more)


def seconds(value: float) -> str:
    return f"{value:.3f} s"


def megabytes(value: float) -> str:
    return f"{value / 1e6:.1f} MB"
