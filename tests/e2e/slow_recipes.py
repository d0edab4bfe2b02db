"""docs/recipes.md, in short runs. Debian has no Box2D, so `scripts/bench.sh lander` runs that."""
import os
import re
import sys
from pathlib import Path

import pytest
from harness import FORAGE, ROOT, status
from shell import tool

PAGE = (ROOT / "docs" / "recipes.md").read_text()


@pytest.mark.parametrize("name, at_least", [("digits", 0.93), ("imitate", -0.25)])
def test_a_recipe_learns(name, at_least):
    for file, text in re.findall(r"as\s`(\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.M | re.S):
        Path(file).write_text(text)
    (block,) = re.findall(rf"^```sh\n([^`]*runs/{name}[^`]*)^```", PAGE, re.M)
    tool("bash", "-ec", re.sub(r"--budget \d+", "--population 6 --generations 0", block),
         env={**os.environ, "PATH": f"{Path(FORAGE).parent}:{os.environ['PATH']}",
              "FORAGE_PYTHON": sys.executable})
    run = status(f"runs/{name}")
    assert run["best"]["mean"] > at_least and not run["invalid_genomes"]
