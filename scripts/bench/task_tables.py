"""The default search beside its peers, on tasks that it was not tuned to. Medians over seeds."""
from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import islice
from os import environ
from pathlib import Path
from typing import Any, Callable

import numpy as np

from coco import coco_task
from measure import row
from problems import hypervolume
from task_peers import MOST_GAMES, enough, scipy_best_fit, scipy_games, tpe_costs
from tasks import DESIGNS, FITS, fronts, hymod, mixed
from trials import Task, Trial

DEFAULT: dict[str, str] = {}
CMA, NSGA2 = {"search": "cma"}, {"search": "nsga2"}


def medians(label: str, results: list[list[float]], form: str = ".3g") -> None:
    row(label, *(format(value, form) for value in np.median(results, 0)))


def mixed_genes(build: Path, seeds: range) -> None:
    row("cost left after 100 and 300 games", "forage", "", "TPE", "")
    for tasks in zip(*map(mixed, seeds)):
        medians(tasks[0].name, [Trial(build, task, seed, DEFAULT).costs([100, 300]) +
                                tpe_costs(task, seed, [100, 300])
                                for task, seed in zip(tasks, seeds)])


def games_needed(build: Path, task: Task, seed: int) -> float:
    games = islice(Trial(build, task, seed, DEFAULT).games(), MOST_GAMES)
    return next((now for now, measures in games if task.cost(measures) <= enough(task)), np.inf)


def fits(build: Path, seeds: range) -> None:
    row("games to come within 0.1%", "forage", "SciPy")
    for task in [*(replace(fit, best=scipy_best_fit(fit)[0]) for fit in FITS), hymod(), *DESIGNS]:
        medians(task.name, [[games_needed(build, task, seed), scipy_games(task, seed)]
                            for seed in seeds], ".0f")


def play_fit(genes: dict[str, float]) -> Any:
    return FITS[int(environ["FIT"])].play(np.array(list(genes.values())))


def errors(build: Path, seeds: range) -> None:
    """Through the program itself. Two decays may come out in either order, so they are sorted."""
    row("standard errors over SciPy's", "least", "most")
    for number, task in enumerate(FITS):
        with tempfile.TemporaryDirectory() as folder:
            def forage(words: str) -> str:
                return subprocess.check_output(
                    [build / "forage", *words.split()], cwd=folder, text=True,
                    env={**environ, "FIT": str(number), "FORAGE_PYTHON": sys.executable})

            Path(folder, "genes.json").write_text(json.dumps(task.genes))
            forage(f"run --python {Path(__file__).resolve()}:play_fit --genes genes.json "
                   f"--residuals r --seed {seeds[0]} --out run --quiet")
            own = json.loads(forage("status run --json"))["best_errors"]
        ratios = np.sort(list(own.values())) / np.sort(scipy_best_fit(task)[2])
        row(task.name, f"{ratios.min():.4f}", f"{ratios.max():.4f}")


def two_objectives(build: Path, seeds: range) -> None:
    def volume(task: Task, reference: list[float], trial: Trial, games: int) -> float:
        points = sorted(measures[:2].tolist() for _, measures in islice(trial.games(), games)
                        if np.isfinite(task.cost(measures)))
        front = points[:1]
        for point in points:
            front += [point] * (point[1] < front[-1][1])
        return hypervolume(front, tuple(reference))

    row("hypervolume", "forage, 300", "nsga2, 900")
    for task, reference in fronts():
        medians(task.name, [[volume(task, reference, Trial(build, task, seed, settings), games)
                             for settings, games in ((DEFAULT, 300), (NSGA2, 900))]
                            for seed in seeds], ".5g")


def noise(build: Path, seeds: range) -> None:
    def left(task: Task, seed: int, settings: dict[str, str]) -> float:
        trial = Trial(build, task, seed, settings)
        trial.costs([500])
        return float(task.play(trial.finalists()[int(settings == CMA)]) - task.best)

    row("true cost of the guess after 500 games with noise of 1", "forage", "cma")
    for function, genes in ((1, 3), (1, 10), (8, 4), (14, 6)):
        tasks = [replace(coco_task(function, seed, genes), noise=1) for seed in seeds]
        medians(f"f{function}, {genes} genes",
                [[left(task, seed, settings) for settings in (DEFAULT, CMA)]
                 for task, seed in zip(tasks, seeds)])


def harm(build: Path, seeds: range) -> None:
    row("cost left after 100 and 1,000 games a gene", "forage", "", "cma", "")
    for function, genes in ((15, 5), (16, 5), (17, 5), (23, 5), (24, 5), (15, 10), (18, 10)):
        tasks = [coco_task(function, seed, genes) for seed in seeds]
        medians(f"f{function}, {genes} genes",
                [[cost - task.best for settings in (DEFAULT, CMA) for cost in
                  Trial(build, task, seed, settings).costs([100 * genes, 1000 * genes])]
                 for task, seed in zip(tasks, seeds)])


TABLES: dict[str, Callable[[Path, range], None]] = {
    table.__name__: table for table in (mixed_genes, fits, errors, two_objectives, noise, harm)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=", ".join(TABLES))
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    for name in options.tables or TABLES:
        TABLES[name](options.build.resolve(), range(1, options.seeds + 1))
