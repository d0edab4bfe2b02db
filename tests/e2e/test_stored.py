"""Runs that released versions stored. Add to tests/stored, but never change what is there."""
import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest

from harness import ROOT, assert_same_run, dataset, forage, score, status


@pytest.fixture(params=sorted((ROOT / "tests/stored").iterdir()), ids=lambda path: path.name)
def stored(request):
    shutil.copytree(request.param, "a")
    return request.param


def test_a_stored_run_opens_whole(stored):
    state = status("a")
    assert state["state"] == "finished" and "missing" not in state
    assert state["best"] == json.loads((stored / "champion.json").read_text())
    for generation, fitness in zip(dataset("a", "generation"), dataset("a", "fitness")):
        rows = csv.DictReader(io.StringIO(
            forage(f"export a population --generation {generation}").stdout))
        assert [float(row["fitness"]) for row in rows] == list(fitness)
    assert len(forage("export a history").stdout.splitlines()) == state["generation"] + 2
    assert score("a --games 10")["games"] == 10
    forage("report a")
    assert state["best"]["genome"] in Path("a/report.html").read_text()


def test_a_stored_run_resumes(stored):
    forage("resume a --generations 12 --allow-algorithm-change")
    assert list(dataset("a", "generation")) == list(range(13))


def test_the_same_algorithm_version_gives_the_same_run(stored):
    current = int(re.findall(r"algorithm version (\d+)", forage("--version").stdout)[0])
    if status("a")["origin"]["algorithm_version"] != current:
        pytest.skip("it was made by an earlier algorithm")
    forage("run --config a/settings.json --out again")
    assert_same_run("again", stored)
