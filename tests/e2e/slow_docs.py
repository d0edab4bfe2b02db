"""The manual's `sh` and `python` examples, each page's in order, and its links."""
import re
import sys
from pathlib import Path

import pytest

from harness import FORAGE, ROOT
from manual import ENVIRONMENT, examples, save_files
from shell import tool

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# The examples that other tests run, since they need more around them: some words of each.
ELSEWHERE = {
    "cluster.md": ["jobs/sweep.sh", "status runs/grid"],  # slow_slurm.py
    "own-game.md": ["pkg-config", "./cartpole run", "./ant run", "sbatch"],  # slow_library.py
    "python.md": ["forage.run(", "forage.load("],  # slow_simulators.py
    "recipes.md": ["runs/digits", "runs/lander", "runs/imitate"],  # slow_recipes.py
    "simulators.md": ["runs/pendulum", "runs/beam", "runs/worker"],  # slow_simulators.py
    "solvers.md": ["runs/filter"],  # slow_solvers.py
}

# A flag's last value counts, so this makes the built-in games' jobs small and keeps their shape.
FRUGAL = f"""#!/bin/bash
[[ $1 != sweep ]] || set -- "$@" --repeats 2
case $* in
*--python* | *--command* | *--worker* | *--reuse* | *--replay* | *--budget*) ;;
run* | sweep*)
    [[ "$* " =~ --(evolve-for|generations\\ [0-9]{{1,2}}\\ ) ]] || set -- "$@" --generations 3
    set -- "$@" --games 2 ;;
score* | tournament*) set -- "$@" --games 8 ;;
esac
exec "{FORAGE}" "$@"
"""


def own_examples(page):
    return [(language, code) for language, code in examples(page)
            if not any(words in code for words in ELSEWHERE.get(page.name, ()))]


def stand_in_for_the_course():
    for name in ("maps/small.txt", "fieldupdate/01_corner.txt"):
        Path(name).parent.mkdir()
        Path(name).write_text("1 1 1 1 1 1\n" * 6)


@pytest.mark.parametrize("page", filter(own_examples, PAGES), ids=lambda page: page.name)
def test_examples_run(page):
    program = Path("build/forage").resolve()
    program.parent.mkdir()
    program.write_text(FRUGAL)
    program.chmod(0o755)
    save_files(page)
    stand_in_for_the_course()
    script = "".join(code if language == "sh" else f"{sys.executable} <<'PYTHON'\n{code}PYTHON\n"
                     for language, code in own_examples(page))
    tool("bash", "-euxo", "pipefail", "-c", script,
         env={**ENVIRONMENT, "PATH": f"{program.parent}:{ENVIRONMENT['PATH']}", "course": ".",
              "OMP_NUM_THREADS": "1"})


@pytest.mark.parametrize("name", ELSEWHERE)
def test_each_example_that_is_left_out_is_one_that_another_test_runs(name):
    for words in ELSEWHERE[name]:
        assert sum(words in code for _, code in examples(ROOT / "docs" / name)) == 1, words


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
