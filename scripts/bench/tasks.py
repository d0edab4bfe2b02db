"""Tasks for the search on a model. It was tuned on others, and on instances from 11 on."""
from __future__ import annotations

from importlib import import_module
from typing import Any, Callable

import numpy as np
from numpy import cos, exp, log10, pi, sin, sqrt

from coco import coco_task
from trials import Array, Task, reals


def whole(name: str, low: int, high: int, log: bool = False) -> dict[str, Any]:
    return {"name": name, "type": "integer", "min": low, "max": high, "log": log}


def choice(name: str, options: int) -> dict[str, Any]:
    return {"name": name, "type": "choice", "choices": list("abcdefgh"[:options])}


def ratio(name: str, low: float, high: float) -> dict[str, Any]:
    return {"name": name, "min": low, "max": high, "log": True}


def mixed_coco(function: int, instance: int, kinds: tuple[int, int, int]) -> Task:
    """So many reals, integers and choices. A choice is one of four values, in no order."""
    task, chance = coco_task(function, instance, sum(kinds)), np.random.default_rng(instance)
    task.play(np.zeros(sum(kinds)))
    best = np.array(getattr(task.play, "xopt"))
    numbers = kinds[0] + kinds[1]
    options = [chance.permutation([value, *chance.uniform(-4, 4, 3)]) for value in best[numbers:]]
    shift = (best - np.round(best))[kinds[0]:numbers]

    def play(x: Array) -> float:
        chosen = [values[int(place)] for values, place in zip(options, x[numbers:])]
        return float(task.play(np.array([*x[:kinds[0]], *x[kinds[0]:numbers] + shift, *chosen]))
                     - task.best)

    genes = (task.genes[:kinds[0]] + [whole(f"n{i}", -5, 5) for i in range(kinds[1])] +
             [choice(f"c{i}", 4) for i in range(kinds[2])])
    return Task(f"f{function} of {kinds[0]} reals, {kinds[1]} integers, {kinds[2]} choices", genes,
                play)


def training(instance: int) -> Task:
    """Like a network's settings: the best rate depends on the choices, and a high one diverges."""
    chance = np.random.default_rng(instance)
    rates, losses = chance.uniform(-4, -1.5, 4), chance.permutation([0, 0.1, 0.25, 0.5])
    depths, kinds = chance.integers(2, 8, 3), chance.permutation([0, 0.15, 0.3])
    width, dropout = 2 ** chance.uniform(5, 8), chance.uniform(0.1, 0.5)

    def play(x: Array) -> float:
        method, kind = int(x[4]), int(x[5])
        off = log10(x[0]) - rates[method] + 0.1 * (x[2] - depths[kind])
        return float(np.tanh(off * off * (1 if off > 0 else 0.3)) + (x[1] - dropout) ** 2 +
                     0.02 * abs(x[2] - depths[kind]) + 0.03 * np.log2(x[3] / round(width)) ** 2 +
                     losses[method] + kinds[kind])

    return Task("a network's six settings",
                [ratio("rate", 1e-5, 1), *reals((0, 0.8)), whole("depth", 1, 10),
                 whole("width", 8, 1024, True), choice("method", 4), choice("kind", 3)], play)


def plant(instance: int) -> Task:
    """Each of three parts has a type, which sets its price and its best size."""
    chance = np.random.default_rng(instance)
    sizes, counts = chance.uniform(-3, 3, (3, 5)), chance.integers(2, 19, 2)
    prices = [chance.permutation([0, 0.5, 1, 2, 3]) for _ in range(3)]

    def play(x: Array) -> float:
        types = x[5:].astype(int)
        return float(sum((x[i] - sizes[i, types[i]]) ** 2 / 2 + prices[i][types[i]]
                         for i in range(3)) + 0.3 * np.abs(x[3:5] - counts).sum())

    return Task("three typed parts and two counts",
                [*reals(*[(-5, 5)] * 3), whole("m", 1, 20), whole("n", 1, 20),
                 *(choice(f"c{i}", 5) for i in range(3))], play)


def mixed(instance: int) -> list[Task]:
    return [training(instance), plant(instance),
            *(mixed_coco(function, instance, kinds) for function, kinds in
              ((1, (4, 3, 3)), (8, (2, 2, 1)), (14, (3, 2, 2)), (17, (3, 3, 2)), (3, (2, 2, 2))))]


def fit(name: str, curve: Callable[[Array, Array], Any], truth: list[float],
        *bounds: tuple[float, float]) -> Task:
    """To 60 points with noise. Its `best` is left for SciPy to find."""
    times = np.linspace(0.1, 10, 60)
    seen = curve(np.array(truth), times) + np.random.default_rng(1).normal(0, 0.05, len(times))
    return Task(name, reals(*bounds), lambda p: curve(p, times) - seen, residuals=True)


FITS = [
    fit("two decays", lambda p, t: p[0] * exp(-p[1] * t) + p[2] * exp(-p[3] * t),
        [3, 1.5, 2, 0.2], (0, 10), (0.01, 5), (0, 10), (0.01, 5)),
    fit("damped wave", lambda p, t: p[0] * exp(-p[1] * t) * cos(p[2] * t + p[3]),
        [2, 0.3, 1.7, 0.6], (0.1, 5), (0, 2), (0.5, 4), (-2, 2)),
    fit("growth", lambda p, t: p[0] * exp(-p[1] * exp(-p[2] * t)) + p[3], [4, 6, 0.6, 0.4],
        (0.5, 10), (0.5, 20), (0.05, 3), (-2, 2))]


def hymod() -> Task:
    setup = import_module("spotpy.examples.spot_setup_hymod_python").spot_setup()
    seen = np.array(setup.evaluation())
    return Task("HYMOD", reals((1, 500), (0.1, 2), (0.1, 0.99), (0.001, 0.1), (0.1, 0.99)),
                lambda p: np.array(setup.simulation(p.tolist())) - seen, 7.52 ** 2 * len(seen),
                residuals=True, start=[412.33, 0.1725, 0.8127, 0.0404, 0.5592])


def spring(x: Array) -> list[float]:
    wire, coil, turns = x
    return [(turns + 2) * coil * wire ** 2, 1 - coil ** 3 * turns / (71785 * wire ** 4),
            (4 * coil - wire) * coil / (12566 * wire ** 3 * (coil - wire)) +
            1 / (5108 * wire ** 2) - 1, 1 - 140.45 * wire / (coil ** 2 * turns),
            (wire + coil) / 1.5 - 1]


def welded_beam(x: Array) -> list[float]:
    weld, length, height, width = x
    reach = sqrt(length ** 2 + (weld + height) ** 2) / 2
    direct = 6000 / (sqrt(2) * weld * length)
    twist = 6000 * (14 + length / 2) * reach / (
        sqrt(8) * weld * length * (length ** 2 / 12 + (weld + height) ** 2 / 4))
    buckling = 102372.449 * (1 - 0.0282346 * height) * height * width ** 3
    return [1.10471 * weld ** 2 * length + 0.04811 * height * width * (14 + length),
            sqrt(direct ** 2 + direct * twist * length / reach + twist ** 2) - 13600,
            504000 / (width * height ** 2) - 30000, weld - width,
            2.1952 / (height ** 3 * width) - 0.25, 6000 - buckling]


def vessel(x: Array) -> list[float]:
    shell, head, radius, length = x
    return [0.6224 * shell * radius * length + 1.7781 * head * radius ** 2 +
            3.1661 * shell ** 2 * length + 19.84 * shell ** 2 * radius,
            0.0193 * radius - shell, 0.00954 * radius - head,
            1296000 - pi * radius ** 2 * (length + 4 / 3 * radius)]


def gearbox(x: Array) -> list[float]:
    b, m, z, l1, l2, d1, d2 = x
    return [0.7854 * b * m * m * (3.3333 * z * z + 14.9334 * z - 43.0934) -
            1.508 * b * (d1 ** 2 + d2 ** 2) + 7.4777 * (d1 ** 3 + d2 ** 3) +
            0.7854 * (l1 * d1 ** 2 + l2 * d2 ** 2),
            *(share - 1 for share in (
                27 / (b * m * m * z), 397.5 / (b * m * m * z * z),
                1.93 * l1 ** 3 / (m * z * d1 ** 4), 1.93 * l2 ** 3 / (m * z * d2 ** 4),
                sqrt((745 * l1 / (m * z)) ** 2 + 16.9e6) / (110 * d1 ** 3),
                sqrt((745 * l2 / (m * z)) ** 2 + 157.5e6) / (85 * d2 ** 3), m * z / 40, 5 * m / b,
                b / (12 * m), (1.5 * d1 + 1.9) / l1, (1.1 * d2 + 1.9) / l2))]


DESIGNS = [
    Task("spring", reals((0.05, 2), (0.25, 1.3), (2, 15)), spring, 0.0126652, constraints=4),
    Task("welded beam", reals((0.125, 2), (0.1, 10), (0.1, 10), (0.1, 2)), welded_beam, 1.724852,
         constraints=5),
    Task("pressure vessel", reals((0.0625, 6.1875), (0.0625, 6.1875), (10, 200), (10, 200)), vessel,
         5885.33, constraints=3),
    Task("gearbox", reals((2.6, 3.6), (0.7, 0.8), (17, 28), (7.3, 8.3), (7.3, 8.3), (2.9, 3.9),
                          (5, 5.5)), gearbox, 2994.47, constraints=11),
    Task("eight shares that add up to 1", reals(*[(0, 1)] * 8),
         lambda x: [np.arange(1, 9) @ (x * x), x.sum() - 1], 0.367937, constraints=1, equalities=1)]


def zdt(shape: Callable[[float, float], Any]) -> Callable[[Array], list[float]]:
    def play(x: Array) -> list[float]:
        rest = 1 + 9 * x[1:].mean()
        return [x[0], rest * shape(x[0] / rest, x[0])]
    return play


def osyczka(x: Array) -> list[Any]:
    a, b, c, d, e, f = x
    return [-25 * (a - 2) ** 2 - (b - 2) ** 2 - (c - 1) ** 2 - (d - 4) ** 2 - (e - 1) ** 2,
            float(x @ x),
            2 - a - b, a + b - 6, b - a - 2, a - 3 * b - 2, (c - 3) ** 2 + d - 4,
            4 - (e - 3) ** 2 - f]


def two_cocos(first: int, second: int, instance: int, genes: int) -> tuple[Task, list[float]]:
    """Its reference point is each function's value at the other's best point."""
    pair = coco_task(first, instance, genes), coco_task(second, instance + 1, genes)

    def play(x: Array) -> list[float]:
        return [task.play(x) - task.best for task in pair]

    play(np.zeros(genes))
    corners = [play(np.array(getattr(task.play, "xopt"))) for task in pair]
    return (Task(f"f{first} and f{second}, {genes} genes", pair[0].genes, play, objectives=2),
            [corners[1][0], corners[0][1]])


def fronts() -> list[tuple[Task, list[float]]]:
    def wells(x: Array) -> list[float]:
        return [1 - exp(-((x - sign / sqrt(len(x))) ** 2).sum()) for sign in (1, -1)]

    def tanaka(x: Array) -> list[float]:
        return [x[0], x[1], 1 + 0.1 * cos(16 * np.arctan2(x[0], x[1])) - x @ x,
                ((x - 0.5) ** 2).sum() - 0.5]

    return [(Task("ZDT1, 10 genes", reals(*[(0, 1)] * 10), zdt(lambda r, _: 1 - sqrt(r)),
                  objectives=2), [1.1, 1.1]),
            (Task("ZDT3, 5 genes", reals(*[(0, 1)] * 5),
                  zdt(lambda r, x: 1 - sqrt(r) - r * sin(10 * pi * x)), objectives=2), [1.1, 1.1]),
            (Task("Fonseca's, 3 genes", reals(*[(-4, 4)] * 3), wells, objectives=2), [1, 1]),
            (Task("Tanaka's", reals((0, pi), (0, pi)), tanaka, objectives=2, constraints=2),
             [1.2, 1.2]),
            (Task("Osyczka's", reals((0, 10), (0, 10), (1, 5), (0, 6), (1, 5), (0, 10)), osyczka,
                  objectives=2, constraints=6), [0, 80]),
            two_cocos(1, 1, 1, 10), two_cocos(1, 15, 2, 5)]
