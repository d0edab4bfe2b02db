"""AdaptIO against a run's own earlier leaders."""
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import (assert_same_run, checkpoints, cpu_backends, dataset, forage, refusal, score,
                     status)

WORLD = "--game adaptio --ticks 60 --population 12 --threads 1"
SELF = f"{WORLD} --games 30 --opponent self --warm-up 2"
FIELD_GAMES = 5  # of those 30


@pytest.mark.parametrize("warm_up, generations", [
    (0, [*range(0, 70, 2), 70]), (40, [*range(8, 40), *range(0, 70, 8), 70])])
def test_the_rivals_are_the_warm_ups_last_leaders_and_a_spread_over_the_run(warm_up, generations):
    forage("run", SELF, f"--warm-up {warm_up} --ticks 20 --generations 70 --out a")
    leaders = dataset("a", "genomes")[np.arange(71), dataset("a", "fitness").argmax(axis=1)]
    with h5py.File(checkpoints("a")[-1]) as file:
        rivals = file["state/search/rivals"][0].view(float).reshape(-1, 10)
    assert np.array_equal(rivals[:len(generations)], leaders[generations])


def test_fitness_comes_from_rivals_and_the_history_from_the_bots():
    first = "--mutation-rate 0 --generations 1"
    forage("run", SELF, first, "--warm-up 1 --out self")
    forage("run", SELF, first, "--warm-up 2 --out warming")
    forage("run", WORLD, first, "--games 30 --out bots")
    forage("run", WORLD, f"--games {FIELD_GAMES} --generations 0 --out field")
    assert np.array_equal(dataset("self", "genomes"), dataset("bots", "genomes"))
    own, warming = (abs(dataset(run, "fitness") - dataset("bots", "fitness")).sum(axis=1)
                    for run in ("self", "warming"))
    assert own[0] == warming[0] == 0 and own[1] > 2 * warming[1] > 0
    assert dataset("self", "history").tobytes() == dataset("warming", "history").tobytes()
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
    forage("run", SELF, flags, "--generations 48 --out straight")
    for generations in (0, 1, 2, 45, 48):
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


def test_one_game_cannot_be_shared():
    assert "--games of 2 or more" in refusal("run", SELF, "--games 1 --out a")


def test_a_stored_opponent_that_was_named_self_stays_a_genome():
    Path("rival").write_text("-1,9,-2,1,2,0,0.5,0.1,3,0")
    forage("run", WORLD, "--games 5 --opponent rival --generations 4 --out straight")
    settings = Path("straight/settings.json").read_text().replace('"rival"', '"self"')
    Path("settings.json").write_text(settings)
    forage("run --config settings.json --out a")
    assert_same_run("a", "straight")
