"""Simulators that cost next to nothing, for features.py."""
from __future__ import annotations

import os
from typing import Any, Dict

import numpy as np

Genes = Dict[str, Any]
TIMES = np.linspace(0, 5, int(os.environ.get("BENCH_SIZE", 1)))


def bowl(genes: Genes) -> Any:
    return -sum((place + 1) * (x - 1) ** 2 for place, x in enumerate(genes.values()))


def batch(genes: Genes, seeds: Any) -> Any:
    return {"score": bowl(genes), "mass": genes["x0"] * genes["x1"]}


def fit(genes: Genes) -> Any:
    a, b, c, d, e = genes.values()
    return (a * np.exp(-abs(b) * TIMES) + c * np.sin(TIMES) + d + e * TIMES
            - 2 * np.exp(-0.7 * TIMES) - 0.01 * np.cos(99 * TIMES))


def limits(genes: Genes) -> Any:
    return {"score": bowl(genes), "c": np.sin(TIMES + genes["x0"]) * genes["x1"] - 0.5}


def aims(genes: Genes) -> Any:
    return [-sum((x - (place == aim)) ** 2 for place, x in enumerate(genes.values()))
            for aim in range(len(TIMES))]
