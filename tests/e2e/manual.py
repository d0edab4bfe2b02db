"""Reading the examples in the manual's pages."""
import os
import re
import sys
from pathlib import Path

from harness import FORAGE
from shell import BUILD

GYMNASIUM = next(BUILD.glob("gymnasium/lib/python*/site-packages"), None)  # see scripts/setup.sh
ENVIRONMENT = {**os.environ, "PATH": f"{Path(FORAGE).parent}:{os.environ['PATH']}",
               "FORAGE_PYTHON": sys.executable}
FILE = re.compile(r"as\s`([\w.]+)`:\n\n```\w+\n(.*?)^```", re.M | re.S)

# slow_docs.py runs every `sh` and `python` block but these, each known by some of its words.
# They need more around them, so another test takes them from the page.
ELSEWHERE = {
    "cluster.md": ("slow_slurm.py", ["jobs/sweep.sh", "status runs/grid"]),
    "own-game.md": ("slow_library.py", ["--install", "pkg-config", "find_package", "./cartpole run",
                                        "./ant run", "sbatch"]),
    "python.md": ("slow_simulators.py", ["forage.run("]),
    "recipes.md": ("slow_recipes.py", ["runs/digits", "runs/lander", "runs/imitate"]),
    "simulators.md": ("slow_simulators.py", ["runs/pendulum", "runs/beam", "runs/worker"]),
    "solvers.md": ("slow_solvers.py", ["runs/filter"]),
}
# No test runs these as they are written, for this reason.
NOT_RUN = {
    "README.md": {"scripts/test.sh": "it would call itself; slow_package.py runs scripts/run.sh"},
    "cluster.md": {"module load": "modules are a site's own; every other test uses such a build"},
    "performance.md": {"smpirun": "a build of its own, which tests/simgrid.sh makes and runs"},
    "python.md": {"pip install": "it compiles forage twice; slow_wheel.py does so once, offline"},
}


def save_files(page):
    """Writes each block that the page says to save as a file."""
    for name, text in FILE.findall(page.read_text()):
        Path(name).write_text(text)


def blocks(page):
    """The language and the text of each block that is not a file to save."""
    return re.findall(r"^```(\w*)\n(.*?)^```", FILE.sub("", page.read_text()), re.M | re.S)


def examples(page):
    return [block for block in blocks(page) if block[0] in ("sh", "python")]


def example(page, words):
    (code,) = [code for _, code in examples(page) if words in code]
    return code
