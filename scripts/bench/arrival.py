"""The searches by arrival, beside themselves in fixed order, on a simulated clock."""
from __future__ import annotations

import subprocess
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Callable

from measure import Bench, row
from policies import has

if TYPE_CHECKING:
    from trials import Array, Task, Trial

WORKERS, GENES, INSTANCES = 64, 10, (1, 2, 3)
MOMENTS = [half / 2 for half in range(1, 241)]


def zdt(kind: int, x: Array) -> list[float]:
    """ZDT1, ZDT2 or ZDT3."""
    from numpy import pi, sin
    height = 1 + 9 * x[1:].mean()
    share = x[0] / height
    dips = (share ** 0.5, share ** 2, share ** 0.5 + share * sin(10 * pi * x[0]))
    return [x[0], height * (1 - dips[kind - 1])]


def targets_reached(trial: Trial, moments: list[float]) -> list[float]:
    from coco import TARGETS, share
    return share(trial.task, trial.costs(moments, trial.task.best + TARGETS[-1]))


def hypervolumes(trial: Trial, moments: list[float]) -> list[float]:
    """Of all that has played, up to (1, 2)."""
    games = list(takewhile(lambda game: game[0] <= moments[-1], trial.games()))
    games.sort(key=lambda game: float(game[1][0]))
    volumes = []
    for moment in moments:
        volume, ceiling = 0.0, 2.0
        for first, second in (result for end, result in games if end <= moment):
            volume += (1 - first) * max(ceiling - second, 0)
            ceiling = min(ceiling, second)
        volumes.append(volume)
    return volumes


def compare(bench: Bench, search: str, tasks: list[Task],
            progress: Callable[[Trial, list[float]], list[float]]) -> None:
    from numpy import mean
    from trials import Trial

    def curve(moments: list[float], by_arrival: bool) -> list[float]:
        size = {} if by_arrival else {"population": WORKERS}
        settings: dict[str, object] = {"search": search, **size}
        return list(mean([progress(Trial(bench.build, task, seed, settings, WORKERS, by_arrival),
                                   moments) for seed, task in enumerate(tasks)], axis=0))

    arrived, waited = dict(zip(MOMENTS, curve(MOMENTS, True))), curve([60, 240], False)
    level = [next((f"{moment:g}" for moment in MOMENTS if arrived[moment] >= wanted), "later")
             for wanted in waited]
    row(search, *(f"{value:.3f}" for value in (arrived[20], arrived[80], *waited)), *level)


def arrival(bench: Bench) -> None:
    """Ten genes on 64 workers: what is reached after so many game times, and when arrival has it"""
    if not has("cma"):
        return
    from coco import coco_task
    from trials import Task, reals
    subprocess.run(["cmake", "--build", str(bench.build), "--target", "seam"], check=True,
                   stdout=subprocess.DEVNULL)
    row("", "arrival, 20", "arrival, 80", "fixed, 60", "fixed, 240",
        "as fixed, 60", "as fixed, 240")
    functions = [coco_task(number, instance, GENES)
                 for instance in INSTANCES for number in range(1, 25)]
    for search in "cma", "sep-cma", "de", "ga":
        compare(bench, search, functions, targets_reached)
    fronts = [Task(f"ZDT{kind}", reals(*[(0, 1)] * GENES), partial(zdt, kind), objectives=2)
              for _ in INSTANCES for kind in (1, 2, 3)]
    compare(bench, "nsga2", fronts, hypervolumes)
