"""docs/recipes.md, in short runs."""
import re

import pytest
from harness import ROOT, status
from manual import ENVIRONMENT, example, save_files
from shell import tool
from simulators import write

PAGE = ROOT / "docs" / "recipes.md"

# Debian has no Box2D, so this stands in for the lander, and `scripts/bench.sh lander` flies it.
ONE_STEP = """
    import numpy as np

    class make:
        def __init__(self, name): pass
        def reset(self, seed): return np.ones(8), {}
        def step(self, action): return np.ones(8), float(action), True, False, {}
    """


@pytest.mark.parametrize("name, at_least", [("digits", 0.93), ("lander", 2), ("imitate", -0.25)])
def test_a_recipe_runs_and_scores(name, at_least):
    save_files(PAGE)
    write("gymnasium.py", ONE_STEP)
    games = 4 if name == "digits" else 50
    tool("bash", "-ec", re.sub(r"--budget \d+", f"--budget {games}", example(PAGE, f"runs/{name}")),
         env=ENVIRONMENT)
    run = status(f"runs/{name}")
    assert run["best"]["mean"] > at_least and not run["invalid_genomes"]
