"""The manual's `sh` and `python` examples, each page's in order, and its links."""
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import FORAGE, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Other slow tests run these pages' examples, which need more around them.
ELSEWHERE = ("cluster.md", "own-game.md", "python.md", "recipes.md", "simulators.md",
             "solvers.md")
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES
                                  if page.name not in ELSEWHERE and examples(page)],
                         ids=lambda page: page.name)
def test_examples_run(page):
    build = Path(FORAGE).parent
    Path("build").symlink_to(build)
    environment = {**os.environ, "PATH": f"{build}:{os.environ['PATH']}",
                   "FORAGE_PYTHON": sys.executable}
    for language, code in examples(page):
        result = subprocess.run(INTERPRETERS[language] + [code], env=environment, text=True,
                                stdin=subprocess.DEVNULL, capture_output=True)
        assert result.returncode in (0, 77), code + result.stderr  # 77: a kernel test skipped


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
