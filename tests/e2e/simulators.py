"""Small simulators for the tests of the external game, and what those tests share."""
import json
import os
import sys
import textwrap
from pathlib import Path

from harness import wait_until

os.environ["FORAGE_PYTHON"] = sys.executable

PLANE = [{"name": "x", "min": -1, "max": 1}, {"name": "y", "min": -1, "max": 1}]
EVERY_KIND = [
    {"name": "real", "min": 2, "max": 2},
    {"name": "rate", "min": 1e-5, "max": 1, "log": True},
    {"name": "w", "min": -1, "max": 1, "count": 3},
    {"name": "n", "type": "integer", "min": -3, "max": 3},
    {"name": "ns", "type": "integer", "min": 0, "max": 9, "count": 2},
    {"name": "c", "type": "choice", "choices": ["a b; $(touch oops)", "1", 1, 0.1, None, [6, 4]]},
    {"name": "cs", "type": "choice", "choices": ["é", True], "count": 2},
    {"name": "tour", "type": "permutation", "count": 4}]
BOWL = """
    def play(genes, seed):
        return -genes["x"] ** 2 - genes["y"] ** 2 + seed % 7 / 1000
    """
BRIEF = "--genes genes.json --population 8 --generations 2 --threads 2"

# One function, `play` in sim.py, by each of the three ways.
WAYS = {"python": "--python sim.py:play",
        "worker": f"--worker '{sys.executable} -S worker.py'",
        "command": f"--command '{sys.executable} -S once.py {{genome}} {{seed}}'"}


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"))


def project(code, genes=PLANE):
    write("sim.py", code)
    write("genes.json", json.dumps(genes))
    write("worker.py", """
        import json, sys, sim
        for line in sys.stdin:
            print(json.dumps(sim.play(**json.loads(line))))
        """)
    write("once.py", """
        import json, sys, sim
        print("some chatter")
        print(json.dumps(sim.play(json.load(open(sys.argv[1])), int(sys.argv[2]))))
        """)


def lines_of(name):
    return Path(name).read_text().splitlines() if Path(name).exists() else []


def working_in(folder):
    """The processes that work there or in a copy: a simulator, its keeper and its descendants."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(Path(folder).resolve()) in str((process / "cwd").readlink()):
                found.append(int(process.name))
        except OSError:
            pass
    return found


def assert_all_end(folder):
    wait_until(lambda: not working_in(folder), seconds=60)
