"""What people would otherwise use on the tasks: SciPy, Optuna and pycma, each with its defaults."""
from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from trials import Array, Task

MOST_GAMES = 2000
PEERS = ("slsqp", "lq-cma")


def bounds(task: Task) -> Array:
    return np.array([[gene[end] for gene in task.genes] for end in ("min", "max")], float)


def anywhere(task: Task, chance: np.random.Generator) -> Array:
    return np.array(chance.uniform(*bounds(task)))


def enough(task: Task) -> float:
    """Within 0.1% of the best. A task with a first guess has its own target."""
    return task.best if task.start else task.best + 1e-3 * abs(task.best)


def scipy_solve(task: Task, start: Array, played: dict[bytes, Array]) -> Any:
    optimize = import_module("scipy.optimize")

    def play(x: Array) -> Array:
        if x.tobytes() not in played:
            played[x.tobytes()] = task.measures(x)
        return played[x.tobytes()]

    if task.residuals:
        return optimize.least_squares(lambda x: play(x)[2:], start, bounds=bounds(task))
    split = 1 + task.constraints - task.equalities
    limits = [{"type": "ineq", "fun": lambda x: -play(x)[1:split]}] * (split > 1)
    limits += [{"type": "eq", "fun": lambda x: play(x)[split:]}] * (task.equalities > 0)
    return optimize.minimize(lambda x: play(x)[0], start, method="SLSQP", bounds=bounds(task).T,
                             constraints=limits)


def scipy_games(task: Task, seed: int) -> float:
    """It starts afresh until it is near enough. SLSQP nears a constraint from outside, so its
    genomes may break one by 1e-6."""
    chance = np.random.default_rng(seed)
    played: dict[bytes, Array] = {}
    while len(played) < MOST_GAMES:
        first = task.start and not played
        scipy_solve(task, np.array(task.start) if first else anywhere(task, chance), played)
        for games, measures in enumerate(played.values(), 1):
            eased = measures.copy()
            eased[1:1 + task.constraints] -= 1e-6
            if task.cost(eased) <= enough(task):
                return games
    return np.inf


def scipy_best_fit(task: Task) -> tuple[float, Array, Array]:
    """The least sum of squares, its parameters and their standard errors."""
    chance = np.random.default_rng(0)
    found = min((scipy_solve(task, anywhere(task, chance), {}) for _ in range(8)),
                key=lambda result: float(result.cost))
    variance = 2 * found.cost / (len(found.fun) - len(found.x))
    covariance = variance * np.linalg.inv(found.jac.T @ found.jac)
    return 2 * found.cost, found.x, np.sqrt(np.diag(covariance))


def tpe_costs(task: Task, seed: int, budgets: list[float]) -> list[float]:
    optuna = import_module("optuna")
    optuna.logging.set_verbosity(optuna.logging.ERROR)

    def suggest(trial: Any, gene: dict[str, Any]) -> Any:
        if "choices" in gene:
            return trial.suggest_categorical(gene["name"], range(len(gene["choices"])))
        method = trial.suggest_int if gene.get("type") == "integer" else trial.suggest_float
        return method(gene["name"], gene["min"], gene["max"], log=gene.get("log", False))

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(
        lambda trial: task.play(np.array([suggest(trial, gene) for gene in task.genes], float)),
        int(budgets[-1]))
    return [min(trial.value for trial in study.trials[:int(games)]) for games in budgets]


def peer_costs(peer: str, task: Task, seed: int, budgets: list[int]) -> list[float]:
    """The least cost within each budget. It starts at random, again and again."""
    chance = np.random.default_rng(seed)
    costs: list[float] = []

    def play(x: Array) -> float:
        costs.append(task.play(np.asarray(x)))
        return costs[-1]

    while len(costs) < budgets[-1]:
        start = anywhere(task, chance)
        if peer == "slsqp":
            scipy_solve(replace(task, play=play), start, {})
            continue
        import_module("cma").fmin_lq_surr2(
            play, start, 2, {"bounds": bounds(task).tolist(), "verbose": -9, "seed": seed,
                             "maxfevals": budgets[-1] - len(costs)})
    return [min(costs[:games]) for games in budgets]
