"""Simulators for the pages' tests. Width matters most, and paint not at all."""
import json
import math
import os
import sys
import time
from pathlib import Path

PAINT = "paint_thickness_on_the_outer_flange_in_micrometres"
GENES = [{"name": "width", "min": 0, "max": 1},
         {"name": "rate", "min": 1e-4, "max": 1, "log": True},
         {"name": "metal", "type": "choice", "choices": ["steel", "<b>tin</b>"]},
         {"name": PAINT, "min": 1550, "max": 1550.01}]
PLANE = [{"name": "x", "min": -5, "max": 5}, {"name": "y", "min": -5, "max": 5}]


def flags(function, genes=GENES):
    Path("genes.json").write_text(json.dumps(genes))
    return "--genes genes.json --threads 1 --python", Path(f"{__file__}:{function.__name__}")


def design(genes):
    width, decades = genes["width"], math.log10(genes["rate"]) + 2
    mass = 8 * (width - 0.3) ** 2 + 0.3 * decades ** 2 + 0.3 * (genes["metal"] != "steel")
    return {"score": -mass, "mass": mass, "cost": 1 / (0.05 + width), "sag": 1 - genes["rate"],
            "stress": 0.1 - width, "never": 1 + width, "slack": -0.99962}


def fragile(genes):
    if genes["width"] > 0.9:
        print("residual <b>3e+12</b>", file=sys.stderr)
        raise RuntimeError("the solver diverged")
    return {**design(genes), "mass": math.nan} if genes["width"] > 0.8 else design(genes)


def gated(genes):
    """Each game waits for a character in the file GATE, and takes it. With no file, it plays."""
    gate = Path(os.environ["GATE"])
    while gate.exists() and not gate.read_text():
        time.sleep(0.02)
    if gate.exists():
        gate.write_text(gate.read_text()[1:])
    return fragile(genes)


def bowl(genes):
    return genes["x"] ** 2 + genes["y"] ** 2


def counted(genes):
    return round(100 * bowl(genes))


def line(genes):
    return {"r": [genes["x"] * t + genes["y"] - t - math.sin(9 * t) / 10 for t in range(12)]}


def steep(genes):
    return (bowl(genes) / 50) ** 300


def penalised(genes):
    return 1e9 if genes["x"] > 0.5 else 10 + bowl(genes)
