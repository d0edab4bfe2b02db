"""Every search that the help lists is a function of its settings. CMA and DE keep their bits."""
import csv
import random
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from harness import (built, checkpoints, command, dataset, digest, forage, refusal, start, status,
                     wait_until)

RIDGE = {"program": built("ridge")}
OVER_NUMBERS = ("cma", "sep-cma", "de")


def listed_searches():
    text = " ".join(forage("run --help", **RIDGE).stdout.split())
    return re.search(r"--search NAME [^:]*: (.*?) --population", text)[1].split(", ")


def with_a_goal(search):
    """A search that refuses one objective gets two."""
    flags = f"--search {search} --quiet"
    tried = subprocess.run(command("run", flags, "--generations 0 --out tried", **RIDGE),
                           capture_output=True)
    return flags + (" --objective score --objective excess:min" if tried.returncode == 2 else
                    " --constraint excess")


def assert_same(folder, other):
    """A run that is meant to be long may keep fewer populations, but always its last."""
    assert dataset(folder, "history").tobytes() == dataset(other, "history").tobytes()
    last, same = (forage("export", run, "population", **RIDGE).stdout for run in (folder, other))
    assert last == same
    assert Path(folder, "champion.json").read_text() == Path(other, "champion.json").read_text()


def history(folder):
    lines = csv.DictReader(forage("export", folder, "history", **RIDGE).stdout.splitlines())
    return [{name: float(value or "nan") for name, value in line.items()} for line in lines]


each_search = pytest.mark.parametrize("search", listed_searches())
each_noise = pytest.mark.parametrize("noise", (0, 0.3))
over_numbers = pytest.mark.parametrize("search", OVER_NUMBERS)


def test_the_help_lists_the_searches():
    assert {"ga", "nsga2", *OVER_NUMBERS} <= set(listed_searches())


@each_search
@each_noise
def test_ranks_and_threads_change_no_bit(search, noise):
    """Large enough for a search to share its own work among the threads."""
    flags = f"{with_a_goal(search)} --noise {noise} --length 200 --population 261 --games 2 " \
            "--generations 6"
    forage("run", flags, "--threads 1 --out a", **RIDGE)
    forage("run", flags, "--threads 3 --out b", **RIDGE)
    forage("run", flags, "--threads 2 --out c", ranks=2, **RIDGE)
    assert_same("a", "b")
    assert_same("a", "c")


@each_search
@each_noise
def test_kills_change_no_bit(search, noise):
    """Long enough for restarts, and for updates that span generations."""
    flags = f"{with_a_goal(search)} --noise {noise} --bumps 3 --population 9 --games 1"
    chance = random.Random(1)
    forage("run", flags, "--generations 600 --out a", **RIDGE)
    for _ in range(5):
        sealed = len(checkpoints("a"))
        process = start("resume a --quiet --threads 1 --generations 1e6 --checkpoint-seconds 0.001",
                        **RIDGE)
        wait_until(lambda: len(checkpoints("a")) > sealed or process.poll() is not None)
        time.sleep(chance.uniform(0, 0.004))
        process.kill()
        process.communicate()
        assert process.returncode == -9
    length = f"--generations {status('a', **RIDGE)['generation'] + 300}"
    forage("resume a", length, **RIDGE)
    forage("run", flags, length, "--out straight", **RIDGE)
    assert_same("a", "straight")


# If one fails, stored runs would change: undo that, or raise the search's version and pin anew.
PINS = {
    "--search cma --bumps 3": "6e4f15af679e4789",
    "--search cma --noise 0.3": "7dcf2764520d5353",
    "--search cma --length 40 --population 100 --constraint excess": "a0dff32fbb8e972c",
    "--search cma --length 1 --population 3 --start-from 1,0,3,2": "feba8f47c22a7b08",
    "--search sep-cma --bumps 3 --first-step 0.01": "27f534e323b14e95",
    "--search sep-cma --noise 0.3": "3166f89b1dea5c45",
    "--length 99 --noise 0.3": "f1f5735ab2ba06ba",
    "--search de --bumps 3 --population 10": "5fc7cef9739b5bc6",
    "--search de --noise 0.3 --length 19 --population 21 --constraint excess": "052daa79055862e2",
}


@pytest.mark.parametrize("flags", PINS)
def test_the_same_version_gives_the_same_run(flags):
    forage("run --games 1 --generations 700 --threads 1", flags, "--out a", **RIDGE)
    assert (status("a", **RIDGE)["origin"]["search_version"], digest("a")) == (1, PINS[flags])


@pytest.mark.parametrize("flags, search", [
    ("", "cma"), ("--length 98", "cma"), ("--length 99", "sep-cma"), ("--mutation-rate 0.1", "ga"),
    ("--population 2", "cma"), ("--length 99 --constraint excess", "cma")])
def test_the_default_suits_the_genome(flags, search):
    forage("run --generations 3", flags, "--out a", **RIDGE)
    assert status("a", **RIDGE)["settings"]["search"] == search


@pytest.mark.parametrize("words", ["run", "run --out a", "sweep --repeats 2 --out a"])
def test_a_run_that_began_without_keep_wide_goes_on_without(words):
    """Naming the search gives the settings that release 1.1 stored by default."""
    flags = "--length 99 --noise 0.3 --games 1 --population 4"
    forage(words, flags, "--search sep-cma --generations 2", **RIDGE)
    forage(words, flags, "--generations 3", **RIDGE)
    runs = [status(path.parent, **RIDGE) for path in Path().glob("**/champion.json")]
    assert len(runs) == 1 + ("sweep" in words)
    assert all(run["generation"] == 3 and "keep-wide" not in run["settings"] for run in runs)


def test_the_defaults_alone_find_the_top():
    forage("run --out a", **RIDGE)
    best = status("a", **RIDGE)["best_genes"]
    assert best == {"rate": pytest.approx(0.01), "count": 7, "held": 3, "x": pytest.approx([1] * 4)}


@over_numbers
def test_the_best_outlives_restarts_and_a_branch(search):
    flags = f"--search {search} --bumps 3 --games 1 --population 10"
    forage("run", flags, "--generations 3000 --out a", **RIDGE)
    rows = history("a")
    best = [row["best"] for row in rows]
    assert rows[-1]["restarts"] >= 2 and best == sorted(best)
    assert rows[-1]["training_games"] == 30010 and rows[0]["invalid"] > 0
    assert status("a", **RIDGE)["best"]["mean"] == pytest.approx(best[-1])
    forage("run --branch-from a --generations 0 --out b", **RIDGE)
    assert history("b")[0]["best"] == best[-1]

    genomes = dataset("a", "genomes")
    assert np.all(genomes[0, :, 3:] >= -4) and np.all(genomes[0, :, 3:] <= -2)
    assert np.all(genomes >= [1e-6, -20, 3] + [-5] * 4)
    assert np.all(genomes <= [100, 20, 3] + [5] * 4)
    assert np.all(genomes[:, :, 1] % 1 == 0)


@over_numbers
def test_a_founder_plays_and_is_improved_upon(search):
    forage(f"run --search {search} --start-from 0.01,7,3,1,1,1,1.5 --games 1 --budget 8000 --out a",
           **RIDGE)
    assert list(dataset("a", "genomes")[0, 0]) == [0.01, 7, 3, 1, 1, 1, 1.5]
    assert status("a", **RIDGE)["best"]["mean"] > -1e-6


def test_under_noise_the_champion_is_nearer_the_top_than_any_sample():
    forage("run --noise 0.3 --games 1 --budget 100000 --out a", **RIDGE)
    assert status("a", **RIDGE)["best_genes"]["x"] == pytest.approx([1] * 4, abs=0.05)
    assert history("a")[-1]["samples"] > history("a")[0]["samples"]


@pytest.mark.parametrize("flags, reason", [
    ("--search de --population 3", "at least 4"),
    ("--search cma --length 5000", "at most 4096 genes, not 5002; use"),
    ("--search cma --objective score --objective excess", "takes one objective; use nsga2"),
    ("--search de --first-step 0.1", "has no setting --first-step; use cma or sep-cma")])
def test_what_a_search_cannot_take_is_refused(flags, reason):
    assert reason in refusal("run --out a", flags, **RIDGE)


def test_digits_and_choices_are_refused():
    assert "not digits; use ga" in refusal("run --search cma --out a")
    assert "'material' is a choice; use ga" in refusal("run --search de --out a",
                                                       program=built("problems"))
