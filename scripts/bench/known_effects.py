"""Losses whose genes are listed by how much of the variance they cause. The last has no effect."""
from __future__ import annotations

import math
import random
from typing import Any

Genes = dict[str, Any]


def reals(count: int, low: float, high: float) -> list[Genes]:
    return [{"name": name, "min": low, "max": high} for name in "abcdefgh"[:count]]


def bowl(genes: Genes) -> float:
    return sum(weight * (float(genes[name]) - best) ** 2
               for name, weight, best in zip("abcd", (8, 4, 2, 1), (2, -2, 2, -2)))


def kinks(genes: Genes) -> float:
    return sum(weight * abs(float(genes[name]) - 2) for name, weight in zip("abc", (4, 2, 1)))


def ishigami(genes: Genes) -> float:
    """Its total effects are 0.56, 0.44 and 0.24, and the third gene acts only through the first."""
    return math.sin(genes["a"]) * (1 + 0.1 * float(genes["c"]) ** 4) + 7 * math.sin(genes["b"]) ** 2


def noisy(genes: Genes, seed: int) -> float:
    return bowl(genes) + random.Random(seed).gauss(0, 3)


def mixed(genes: Genes) -> float:
    price = {"tin": 3, "steel": 0, "oak": 5}[genes["stuff"]]
    return 2 * (math.log10(genes["rate"]) + 3) ** 2 + price + 0.1 * (int(genes["ribs"]) - 4) ** 2


GENES: dict[str, list[Genes]] = {
    "bowl": reals(5, -5, 5), "kinks": reals(4, -5, 5), "ishigami": reals(4, -math.pi, math.pi),
    "noisy": reals(5, -5, 5),
    "mixed": [{"name": "rate", "min": 1e-5, "max": 1, "log": True},
              {"name": "stuff", "type": "choice", "choices": ["tin", "steel", "oak"]},
              {"name": "ribs", "type": "integer", "min": 1, "max": 8}, *reals(1, 0, 1)]}
