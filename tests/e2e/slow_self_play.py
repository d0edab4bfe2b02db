"""AdaptIO against a run's own earlier leaders."""
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import assert_same_run, checkpoints, cpu_backends, dataset, forage, score, status

WORLD = "--game adaptio --ticks 60 --population 12 --threads 1"
SELF = f"{WORLD} --games 30 --opponent self"
FIELD_GAMES = 5  # of those 30


def test_the_rivals_are_leaders_spread_over_the_whole_run():
    forage("run", SELF, "--ticks 20 --generations 70 --out a")
    leaders = dataset("a", "genomes")[np.arange(71), dataset("a", "fitness").argmax(axis=1)]
    with h5py.File(checkpoints("a")[-1]) as file:
        rivals = file["state/search/rivals"][0].view(float).reshape(-1, 10)
    expected = leaders[[*range(0, 70, 4), 70]]
    assert np.array_equal(rivals[:len(expected)], expected)


def test_fitness_comes_from_rivals_and_the_history_from_the_bots():
    forage("run", SELF, "--generations 1 --out self")
    forage("run", WORLD, "--games 30 --generations 1 --out bots")
    forage("run", WORLD, f"--games {FIELD_GAMES} --generations 0 --out field")
    assert np.array_equal(dataset("self", "genomes"), dataset("bots", "genomes"))
    own, bots = dataset("self", "fitness"), dataset("bots", "fitness")
    assert np.array_equal(own[0], bots[0]) and not np.array_equal(own[1], bots[1])
    for column in ("best", "mean", "spread", "worst"):
        assert dataset("self", "history")[column][0] == dataset("field", "history")[column][0]
    assert status("self")["training_games"] == 2 * 12 * 30


@pytest.mark.parametrize("given, field", [("self", "hunter random naive"),
                                          ("dummy self", "dummy random dummy")])
def test_scores_are_against_the_default_bots_in_the_seats_of_self(given, field):
    def opponents(names):
        return " ".join(f"--opponent {name}" for name in names.split())

    forage("run", WORLD, opponents(given), "--games 10 --generations 3 --out a")
    assert score("a --games 200")["mean"] == score("a --games 200", opponents(field))["mean"]
    fresh, champion = score("a --games 4000"), status("a")["best"]
    assert abs(fresh["mean"] - champion["mean"]) < 4 * champion["stderr"]


def test_patience_and_the_target_go_by_the_fixed_field():
    forage("run", SELF, "--generations 500 --patience 3 --out a")
    history = dataset("a", "history")
    assert len(history) - 1 == max(history["best"].argmax(), history["mean"].argmax()) + 3
    target = 0.8 * status("a")["best"]["mean"]
    forage("run", SELF, f"--generations 500 --target {target} --out b")
    state = status("b")
    assert state["ended_by"] == "target" and score("b --games 4000")["mean"] > target


@pytest.mark.parametrize("flags", ["", "--preset classic", "--search de",
                                   "--agent planner --ticks 20 --games 4 --opponent hunter"])
def test_it_resumes_exactly(flags):
    forage("run", SELF, flags, "--generations 36 --out straight")
    for generations in (0, 31, 36):
        turn = forage("run", SELF, flags, f"--generations {generations} --out a")
        assert "rules" not in turn.stderr
    assert_same_run("a", "straight")


def test_it_resumes_within_a_generation_and_within_the_finals():
    flags = f"{SELF} --generations 3"
    turns = 1
    while "progressed" in forage("run", flags, "--max-time 0 --outcome - --out a").stdout:
        turns += 1
    assert turns > 2 * 4
    forage("run", flags, "--out straight")
    assert_same_run("a", "straight")


@pytest.mark.parametrize("population", [6, 24], ids=["from the start", "from a kept state"])
def test_a_generation_that_was_not_kept_is_rebuilt_with_its_rivals(population):
    flags = f"{SELF} --ticks 20 --games 6 --population {population} --generations 40"
    forage("run", flags, "--out all")
    forage("run", flags, "--keep-every 12 --out some")
    with h5py.File(checkpoints("some")[-1]) as file:
        assert ("search/rivals" in file) == (population == 24)
    exports = [forage(f"export {run} population --generation 34").stdout for run in ("all", "some")]
    assert exports[0] == exports[1] != ""


def test_ranks_threads_and_back_ends_change_no_bit():
    flags = f"{SELF} --population 40 --generations 5"
    forage("run", flags, "--out straight")
    ways = [(0, f"--backend {backend} --threads 2") for backend in cpu_backends()]
    for number, (ranks, way) in enumerate([*ways, (3, "--threads 2")]):
        forage("run", flags, way, "--out", Path(str(number)), ranks=ranks)
        assert_same_run(str(number), "straight")
