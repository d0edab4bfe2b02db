"""Every kind of gene, objectives and constraints, through the whole program."""
import csv
import itertools
import json
import random
import time
from pathlib import Path

import pytest

from harness import built, checkpoints, dataset, forage, refusal, start, status, wait_until

PROBLEMS = {"program": built("problems")}
ONE = "--objective f1:min --constraint excess"
TWO = ONE + " --objective f2:min"
# The medley has every kind of gene, and noise. Rounds and auto parent fitness have state to save.
SEARCHES = {
    "ga": ONE + " --island-size 6 --refound-every 2 --split-every 7",
    "nsga2": TWO,
    "nsga2-without-noise": "--problem dtlz2 --objective f1:min --objective f2:min "
                           "--objective f3:min"}
each_search = pytest.mark.parametrize("flags", SEARCHES.values(), ids=SEARCHES)


def exported(*words):
    return list(csv.DictReader(forage("export", *words, **PROBLEMS).stdout.splitlines()))


def assert_same(folder, other):
    for name in ("genomes", "fitness", "history"):
        assert dataset(folder, name).tobytes() == dataset(other, name).tobytes(), name
    assert Path(folder, "champion.json").read_text() == Path(other, "champion.json").read_text()


@each_search
def test_ranks_and_threads_change_no_bit(flags):
    flags += " --population 70 --games 2 --generations 16"
    forage("run", flags, "--threads 1 --out a", **PROBLEMS)
    forage("run", flags, "--threads 3 --out b", **PROBLEMS)
    forage("run", flags, "--threads 1 --out c", ranks=2, **PROBLEMS)
    assert_same("a", "b")
    assert_same("a", "c")


@each_search
def test_kills_change_no_bit(flags):
    flags += " --population 24 --games 2000 --threads 1 --quiet"
    chance = random.Random(1)
    for _ in range(8):
        sealed = len(checkpoints("a"))
        process = start("run", flags, "--generations 1e5 --checkpoint-seconds 0.005 --out a",
                        **PROBLEMS)
        wait_until(lambda: len(checkpoints("a")) > sealed or process.poll() is not None)
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
        assert process.communicate()[1] == "" and process.returncode == -9
    length = f"--generations {status('a', **PROBLEMS)['generation'] + 8}"
    forage("resume a", length, **PROBLEMS)
    forage("run", flags, length, "--out straight", **PROBLEMS)
    assert_same("a", "straight")


def test_mixed_genes_reach_the_known_optimum_and_keep_their_types():
    forage("run --problem struts --games 1 --budget 5000 --out a", ONE, **PROBLEMS)
    result = status("a", **PROBLEMS)
    best = result["best"]
    assert best["mean"] == pytest.approx(61.25, rel=1e-4)
    assert result["best_genes"] == {"thickness": pytest.approx(2.5, abs=1e-3), "struts": 10,
                                    "material": "aluminium"}
    assert best["genome"].endswith(",10,aluminium")
    assert float(exported("a history")[-1]["best"]) == pytest.approx(61.25, rel=1e-4)


def test_a_tour_is_a_short_permutation():
    forage("run --problem tour --objective f1:min --games 1 --out a", **PROBLEMS)
    result = status("a", **PROBLEMS)
    assert sorted(result["best_genes"]["city"]) == list(range(50))
    assert result["best"]["mean"] < 6.6  # a random one is about 26


def test_hypervolume_is_measured_to_a_given_point():
    flags = "--problem zdt1 --games 1 --objective f1:min --objective f2:min --reference-point 1.1"
    assert "once for each of the 2 objectives" in refusal("run", flags, **PROBLEMS)
    forage("run", flags, "--reference-point 1.1 --out a", **PROBLEMS)

    def area(lines):
        points = sorted((float(line["f1"]), float(line["f2"])) for line in lines)
        rights = [x for x, _ in points[1:]] + [1.1]
        heights = itertools.accumulate((1.1 - y for _, y in points), max)
        return sum((right - x) * height for (x, _), right, height in zip(points, rights, heights))

    last = area(exported("a population"))
    assert area(exported("a front")) > last > 0.868
    assert float(exported("a history")[-1]["hypervolume"]) == pytest.approx(last)


@pytest.mark.parametrize("flags, cause", [
    ("--problem tour --crossover blend", "needs real genes or integers"),
    ("--problem zdt1 --mutation inversion", "needs a permutation"),
    ("--population 10 --elite 10", "below the 10 genomes of the population"),
    ("--island-size 10 --merge-at 30 --split-every 20", "--split-every needs a --merge-at"),
    ("--objective f1:minimize", "may be followed by :min or :max"),
    ("--objective f1 --constraint F1", "an objective or a constraint already"),
    ("--search nsga2", "takes two objectives or more; use ga"),
    (TWO + " --search ga", "takes one objective; use nsga2")])
def test_settings_that_do_not_fit_name_the_cause(flags, cause):
    assert cause in refusal("run", flags, **PROBLEMS)


@pytest.mark.parametrize("flags, rounds", [
    ("", (840, 1000)), ("--merge-at 900", (900, None)), ("--split-every 500", (420, 500)),
    ("--game adaptio", (150, 200)), ("--preset classic", (None, None))])
def test_the_presets_go_on_in_rounds_unless_told_when_to_merge(flags, rounds):
    forage("run --generations 1 --games 1 --out a", flags)
    settings = json.loads(Path("a/settings.json").read_text())
    assert (settings.get("merge-at"), settings.get("split-every")) == rounds
