"""The manual: each page's examples in order, what it says they print, its flags and its links."""
import re
import sys
from pathlib import Path

import pytest

from cluster import JOBS, Cluster
from harness import FORAGE, ROOT, forage
from manual import ELSEWHERE, ENVIRONMENT, FILE, NOT_RUN, blocks, save_files
from shell import tool

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

# A flag's last value counts, so this makes the jobs small and keeps their shape.
FRUGAL = f"""#!/bin/bash
[[ $1 != sweep ]] || set -- "$@" --repeats 2
case $* in
*--cores-per-game*) set -- "$@" --budget 4 --noise no ;;
*--command* | *--reuse*) set -- "$@" --budget 16 ;;
*--python* | *--replay*) ;;
resume*--evolve-for*) set -- "$@" --evolve-for 0.02 ;;
run*--evolve-for*) set -- "$@" --evolve-for 0.01 --games 2 ;;
sweep*--budget*) set -- "$@" --budget 1e3 --games 2 ;;
run* | sweep*)
    [[ "$* " =~ --generations\\ [0-9]{{1,2}}\\  ]] || set -- "$@" --generations 3
    set -- "$@" --games 2 ;;
score* | tournament*) set -- "$@" --games 8 ;;
esac
exec "{FORAGE}" "$@"
"""

# What the examples take the reader to have.
STAND_INS = {
    "build/forage": FRUGAL,
    "maps/small.txt": "1 1 1 1 1 1\n" * 6,
    "fieldupdate/01_corner.txt": "1 1 1 1 1 1\n" * 6,
    "solver": '#!/bin/sh\ncat "$1"\n',
    "deck.in": "{x}\n",
    "genes.json": '{"x": {"min": 0, "max": 1}}',
}

# A job ends before the next line runs. slow_sites.py tests the search for a way to start MPI.
PRELUDE = """set -euxo pipefail
export PATH=$PWD/build:$PATH FORAGE=$PWD/build/forage OMP_NUM_THREADS=1 SLURM_MPI_TYPE=pmix course=.
sbatch() { command sbatch --wait "$@" || { cat forage-*.out; return 1; }; }
"""


def listed(page):
    return [*ELSEWHERE.get(page.name, ("", []))[1], *NOT_RUN.get(page.name, ())]


def own_blocks(page):
    return [(language, text) for language, text in blocks(page)
            if not any(words in text for words in listed(page))]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@each(list(filter(own_blocks, PAGES)))
def test_examples_run_and_print_what_is_shown(page, request):
    for name, text in STAND_INS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        Path(name).chmod(0o755 if text.startswith("#!") else 0o644)
    Path("jobs").symlink_to(JOBS)
    save_files(page)
    forms = {"sh": "{}", "python": sys.executable + " <<'PYTHON'\n{}PYTHON\n", "text": ""}
    script = "".join(forms[language].format(text) for language, text in own_blocks(page))
    if "sbatch " in script:
        Path("page.sh").write_text(PRELUDE + script)
        printed = request.getfixturevalue("cluster").run("bash", "page.sh")
    else:
        printed = tool("bash", "-c", f"exec 2>&1\n{PRELUDE}{script}", env=ENVIRONMENT)
    for language, text in own_blocks(page):
        assert language != "text" or text in printed


@each(PAGES)
def test_every_block_is_run_or_listed_with_its_reason(page):
    for language, text in own_blocks(page):
        assert language in ("sh", "python", "text"), f"nothing runs this; see manual.py:\n{text}"
    for words in listed(page):
        assert sum(words in text for _, text in blocks(page)) == 1, words
    if page.name in ELSEWHERE:
        assert page.name in Path(__file__).with_name(ELSEWHERE[page.name][0]).read_text()
    for name, _ in FILE.findall(page.read_text()):
        assert any(Path(name).stem in text for _, text in blocks(page)), f"nothing uses {name}"
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    assert "\n\n    " not in prose and "```" not in prose, "an indented block is never run"


def test_the_manual_names_every_flag():
    manual = " ".join(page.read_text() for page in PAGES if page.name != "CHANGELOG.md")
    flags = set(re.findall(r"--[a-z][a-z-]+", " ".join(
        re.findall(r"flags='(.*)'", forage("completion").stdout))))
    assert flags - set(re.findall(r"--[a-z][a-z-]+", manual)) == {"--evolved-for"}  # forage's own


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each(PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_pages_that_the_code_names_exist():
    named = tool("grep", "-rhoIE", r"docs/[a-z-]+\.md", "src", "include", "scripts", "jobs",
                 cwd=ROOT)
    assert [name for name in named.split() if not (ROOT / name).exists()] == []
