"""Chance is not mistaken for its absence, in simulators whose results often repeat."""
import json
from pathlib import Path

import pytest

from harness import dataset, forage, score, status

SIMULATOR = """
import random

def coin(genes, seed):
    return float(random.random() < 0.7 * genes["x"])

def race(genes, seed):
    return {"cost": genes["x"], "gain": genes["x"] * random.gauss(1, 0.5)}

def count(genes, seed):
    with open("calls", "a") as calls:
        print(seed, genes["x"], file=calls)
    return genes["x"] / 7

def edge(genes, seed):
    return {"seconds": genes["x"], "front": 0.5 - genes["x"] + random.gauss(0, 0.1)}
"""


@pytest.fixture(autouse=True)
def simulator(in_scratch_folder):
    Path("sim.py").write_text(SIMULATOR)
    Path("genes.json").write_text('[{"name": "x", "min": 0, "max": 1}]')


def run(function, flags):
    forage(f"run --python sim.py:{function} --genes genes.json --threads 1 --out a", flags)
    return status("a")


def test_a_streak_of_wins_confirms_no_target():
    state = run("coin", "--target 0.95 --generations 60")
    assert state["ended_by"] == "length" and state["best"]["stderr"] > 0


def test_a_front_with_one_quiet_end_is_scored_on_fresh_games():
    front = run("race", "--objective cost:min --objective gain --budget 2000")["front"]
    assert all(member["stderr"][1] > 0 for member in front if member["objectives"][0] > 0)


def test_equal_genomes_play_a_game_once():
    Path("genes.json").write_text('[{"name": "x", "type": "integer", "min": 0, "max": 3}]')
    run("count", "--population 20 --generations 4")
    calls = Path("calls").read_text().splitlines()
    assert len(calls) == len(set(calls)) <= 5 * 4 + 2
    assert (dataset("a", "fitness") == dataset("a", "genomes")[:, :, 0] / 7).all()


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_noisy_constraint_leaves_a_champion_that_says_how_it_did(seed):
    best = run("edge", f"--objective seconds:min --constraint front --search de --seed {seed} "
               "--budget 3000")["best"]
    assert float(best["genome"]) > 0.47
    assert ("broken" in best) == (best["measures"]["front"] > 0)
    assert score("a")["measures"]["seconds"] == pytest.approx(float(best["genome"]))
    assert "front" not in json.loads(Path("a/champion.json").read_text())
