"""The share of COCO's targets that a search reaches, on the 24 functions that pycma ships."""
from __future__ import annotations

import argparse
import json
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from task_peers import PEERS, peer_costs
from trials import Array, Task, Trial, reals

TARGETS = 10 ** np.linspace(2, -8, 51)
GAMES_A_GENE = (10, 20, 50, 100)


def coco_task(function: int, instance: int, genes: int) -> Task:
    play, best = import_module("cma.bbobbenchmarks").instantiate(function, instance)
    return Task(f"f{function}", reals(*[(-5, 5)] * genes), play, best)


def share(task: Task, costs: list[float]) -> list[float]:
    return [float((cost - task.best <= TARGETS).mean()) for cost in costs]


def shares(options: argparse.Namespace, genes: int) -> tuple[Array, float]:
    """A row for each function, and the search's seconds for each game."""
    moments = options.after if options.workers else [games * genes for games in options.after]
    table, cpu, games = np.zeros((len(options.functions), len(moments))), 0.0, 0
    for row, function in zip(table, options.functions):
        for instance in options.instances:
            task = coco_task(function, instance, genes)
            if options.peer:
                row += share(task, peer_costs(options.peer, task, instance, moments))
                continue
            trial = Trial(options.build, task, 100 * instance + function, options.settings,
                          options.workers, options.order == "arrival")
            row += share(task, trial.costs(moments, task.best + TARGETS[-1]))
            cpu, games = cpu + trial.cpu, games + trial.asked
    return table / len(options.instances), cpu / max(games, 1)


def cells(values: Any) -> str:
    return " ".join(f"{value:.3f}" for value in values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--settings", type=json.loads, default={}, help="as in --config")
    parser.add_argument("--peer", choices=PEERS, help="in place of forage, on one worker")
    parser.add_argument("--genes", type=int, nargs="+", default=[5, 10])
    parser.add_argument("--instances", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--functions", type=int, nargs="+", default=range(1, 25))
    parser.add_argument("--workers", type=int, default=0, help="on a simulated clock")
    parser.add_argument("--order", choices=("arrival", "fixed"), default="arrival")
    parser.add_argument("--after", type=int, nargs="+", default=GAMES_A_GENE,
                        help="games for each gene; with --workers, game times")
    parser.add_argument("--each", action="store_true", help="a line for each function too")
    options = parser.parse_args()
    means = []
    for genes in options.genes:
        table, seconds = shares(options, genes)
        for function, row in zip(options.functions if options.each else [], table):
            print(f"  f{function:<7}{cells(row)}")
        print(f"{genes:3} genes {cells(table.mean(0))}   {1e3 * seconds:.3f} ms a game", flush=True)
        means.append(table.mean())
    print(f"mean {np.mean(means):.3f}")


if __name__ == "__main__":
    main()
