"""Trials of a search on tasks written in Python, through seam.c and on a simulated clock."""
from __future__ import annotations

import ctypes
import heapq
import json
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
MOST_GENOMES = 1 << 14


@dataclass
class Task:
    """`play` gives the objectives, all minimised, and then the constraints; or the residuals."""
    name: str
    genes: list[dict[str, Any]]
    play: Callable[[Array], Any]
    best: float = 0
    objectives: int = 1
    constraints: int = 0
    equalities: int = 0  # the last of the constraints
    residuals: bool = False
    noise: float = 0  # the deviation of what is added to each result
    start: list[float] | None = None

    def measures(self, genome: Array) -> Array:
        values = np.array(self.play(genome), float, ndmin=1)
        return np.array([values @ values, len(values), *values]) if self.residuals else values

    def cost(self, measures: Array) -> float:
        """Infinite unless it is valid and feasible."""
        limits = measures[self.objectives:self.objectives + self.constraints]
        plain = self.constraints - self.equalities
        holds = not self.constraints or (
            (limits[:plain] <= 0).all() and (np.abs(limits[plain:]) <= 1e-4).all())
        return float(measures[0]) if holds and np.isfinite(measures[0]) else np.inf


def reals(*bounds: tuple[float, float]) -> list[dict[str, Any]]:
    return [{"name": f"x{i}", "min": low, "max": high} for i, (low, high) in enumerate(bounds)]


class Trial:
    """With `workers`, a game's time is log-normal with sigma 1 and mean 1."""

    def __init__(self, build: Path, task: Task, seed: int, settings: dict[str, Any],
                 workers: int = 0, arrival: bool = True) -> None:
        self.task, self.workers, self.arrival = task, workers, arrival and workers > 0
        self.chance = np.random.default_rng(seed)
        self.library = ctypes.CDLL(str(build / "libseam.so"))
        self.library.seam_open.restype = ctypes.c_void_p
        self.genomes = np.zeros((MOST_GENOMES, len(task.genes)))
        self.buffer = ctypes.c_void_p(self.genomes.ctypes.data)
        self.asked, self.cpu = 0, 0.0  # the search's own seconds
        middle = np.array([(gene.get("min", 0) + gene.get("max", 0)) / 2 for gene in task.genes])
        self.seam = ctypes.c_void_p(self.library.seam_open(json.dumps({
            **{key: getattr(task, key) for key in
               ("genes", "objectives", "constraints", "equalities", "residuals", "start")},
            "settings": settings, "seed": seed, "noisy": task.noise > 0, "arrival": self.arrival,
            "measures": len(task.measures(middle))}).encode()))

    def __del__(self) -> None:
        self.library.seam_close(self.seam)

    def ask(self) -> list[tuple[int, Array]]:
        began = time.thread_time()
        count = self.library.seam_ask(self.seam, self.buffer)
        self.cpu += time.thread_time() - began
        self.asked += count
        return list(enumerate(self.genomes[:count].copy(), self.asked - count))

    def hear(self, number: int, measures: Array) -> None:
        if self.task.noise:
            measures = measures + self.chance.normal(0, self.task.noise, len(measures))
        began = time.thread_time()
        self.library.seam_hear(self.seam, ctypes.c_int64(number), measures.tobytes())
        self.cpu += time.thread_time() - began

    def finalists(self) -> Array:
        return self.genomes[:self.library.seam_finalists(self.seam, self.buffer)].copy()

    def games(self) -> Iterator[tuple[float, Array]]:
        """When each game ended, and its measures without noise. It never ends."""
        waiting: deque[tuple[int, Array]] = deque()
        playing: list[tuple[float, int, Array]] = []
        untold: list[tuple[int, Array]] = []
        now = 0.0
        while True:
            while len(playing) < max(self.workers, 1) and (waiting or self.arrival or not playing):
                waiting.extend([] if waiting else self.ask())
                seconds = self.chance.lognormal(-0.5, 1) if self.workers else 1
                heapq.heappush(playing, (now + seconds, *waiting.popleft()))
            now, number, genome = heapq.heappop(playing)
            untold.append((number, self.task.measures(genome)))
            yield now, untold[-1][1]
            if self.arrival or not (playing or waiting):
                for result in sorted(untold):
                    self.hear(*result)
                untold.clear()

    def costs(self, moments: list[float], enough: float = -np.inf) -> list[float]:
        """The least cost by each moment, which without workers counts games."""
        found: list[float] = []
        least = np.inf
        for now, measures in self.games():
            found += [least for moment in moments[len(found):] if now > moment]
            least = min(least, self.task.cost(measures))
            if len(found) == len(moments) or least <= enough:
                break
        return found + [least] * (len(moments) - len(found))
