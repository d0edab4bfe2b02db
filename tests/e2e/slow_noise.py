"""Chance is not mistaken for its absence, nor round-off for chance."""
import json
import os
from pathlib import Path

import pytest
from calls import calls, run, simulator
from harness import assert_same_run, dataset, forage, refusal, score

LINE = [{"name": "x", "min": 0, "max": 1}]
DISASTER = """
    def play(genes, seed):
        return hill(genes) - 100 * (random.random() < 0.1)
    """


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_rare_disaster_is_noticed_and_confirms_no_target(seed):
    simulator(DISASTER)
    state = run(f"--search cma --target 0 --seed {seed}")
    assert state["ended_by"] == "length" and state["noise"] == "yes"
    assert abs(state["best"]["mean"] + 8.8) < 4 * state["best"]["stderr"] + 2


def test_round_off_is_no_noise():
    simulator("""
        def play(genes, seed):
            note(genes, seed)
            return hill(genes) * (1 + 1e-10 * random.SystemRandom().random())
        """)
    state = run("--search cma --target 1.2")
    assert (state["ended_by"], state["noise"]) == ("target", "no")
    assert 30 <= len(calls()) - state["training_games"] <= 50
    said = forage("status a").stdout
    assert "+-" not in said and f"({state['best']['games']} games; " in said
    assert f"the run's repeats were the same in {state['same_in']} games" in said


@pytest.mark.parametrize("arguments, flags, fewest, most", [
    ("genes, seed", "--budget 600", 30, 30), ("genes, seed", "--budget 64", 2, 6),
    ("genes", "--budget 600", 2, 4), ("genes, seed", "--budget 600 --noise no", 0, 0)])
def test_a_genome_is_paid_for_once_besides_a_few_repeats(arguments, flags, fewest, most):
    simulator(f"""
        def play({arguments}):
            note(genes, 0)
            return genes["x"] / 7 - genes["y"] ** 2
        """, [{"name": name, "type": "integer", "min": 0, "max": 5} for name in "xy"])
    run(f"--search ga --population 16 {flags}")
    assert fewest <= len(calls()) - len(set(calls())) <= most
    genomes = dataset("a", "genomes")
    assert (dataset("a", "fitness") == genomes[..., 0] / 7 - genomes[..., 1] ** 2).all()


def test_the_champion_is_the_best_genome_ever_played():
    simulator("def play(genes): return hill(genes)")
    state = run("--search ga --survival generational --elite 0 --start-from 1,2 --generations 5")
    assert state["best_genes"] == {"x": 1, "y": 2} and state["best"]["mean"] == 1.2345678
    assert dataset("a", "fitness")[-1].max() < 1.2345678


def test_the_front_is_chosen_from_every_genome_played():
    simulator("""
        def play(genes):
            return {"a": genes["x"], "b": -genes["x"]}
        """, LINE)
    state = run("--objective a --objective b --search nsga2 --population 8 --generations 9")
    assert len(state["front"]) > 40


def test_noise_that_is_stated_is_not_looked_for_and_a_longer_run_is_the_straight_one():
    simulator(DISASTER)
    assert run("--noise yes --search de --budget 100")["noise"] == "yes"
    for flags in ("--budget 48", "--budget 400"):
        run(f"--search cma {flags}", "parts")
    run("--search cma --budget 400", "whole")
    assert_same_run("parts", "whole")


def test_failed_scoring_games_do_not_cost_the_champion():
    simulator("""
        def play(genes, seed):
            if random.Random(hash((seed, genes["x"]))).random() < 0.2:
                return float("nan")
            return hill(genes) + random.gauss(0, 0.1)
        """)
    best = run("--search cma --final-games 100")["best"]
    assert 5 < best["failed_games"] < 40 and best["games"] == 100 and best["mean"] > 1
    assert f"of which {best['failed_games']} failed" in forage("status a").stdout


@pytest.mark.parametrize("spoilt", ["return float('nan')", "raise ValueError('a bad seed')"])
def test_a_first_seed_that_spoils_every_genome_does_not_spoil_the_run(spoilt):
    simulator("def play(genes, seed): note(genes, seed); return 0")
    run("--search cma --generations 0 --noise no", "first")
    simulator(f"""
        def play(genes, seed):
            if seed == {calls()[0].split()[0]}:
                {spoilt}
            return hill(genes)
        """)
    assert run("--search cma --population 8 --generations 25 --retries 0")["best"]["mean"] > 1


def test_a_streak_of_wins_confirms_no_target():
    simulator("def play(genes, seed): return float(random.random() < 0.7 * genes['x'])", LINE)
    state = run("--search cma --target 0.95 --generations 60")
    assert state["ended_by"] == "length" and state["best"]["stderr"] > 0


def test_a_front_with_one_quiet_end_is_scored_on_fresh_games():
    simulator("""
        def play(genes, seed):
            return {"cost": genes["x"], "gain": genes["x"] * random.gauss(1, 0.5)}
        """, LINE)
    front = run("--objective cost:min --objective gain --search nsga2 --budget 2000")["front"]
    assert all(member["stderr"][1] > 0 for member in front if member["objectives"][0] > 0)


@pytest.mark.parametrize("seed", range(1, 3))
def test_a_noisy_constraint_leaves_a_champion_that_says_how_it_did(seed):
    simulator("""
        def play(genes, seed):
            return {"seconds": genes["x"], "front": 0.5 - genes["x"] + random.gauss(0, 0.1)}
        """, LINE)
    best = run(f"--objective seconds:min --constraint front --search de --seed {seed} "
               "--budget 3000")["best"]
    assert float(best["genome"]) > 0.47
    assert ("broken" in best) == (best["measures"]["front"] > 0)
    assert score("a")["measures"]["seconds"] == pytest.approx(float(best["genome"]))
    assert "front" not in json.loads(Path("a/champion.json").read_text())


def test_a_huge_penalty_does_not_make_noise_look_like_round_off():
    simulator("""
        def play(genes, seed):
            return hill(genes) + random.gauss(0, 1) if min(genes.values()) > 3 else -1e30
        """)
    state = run("--search cma")
    assert dataset("a", "fitness")[0].max() == -1e30
    assert state["noise"] == "yes" and state["best"]["stderr"] > 0.1


def test_noise_of_few_values_that_ignores_the_seed_is_no_change_of_rules():
    simulator("""
        def play(genes):
            is_unlucky = not os.path.exists("calls")
            note(genes, 0)
            return hill(genes) - 100 * is_unlucky + float(os.environ.get("SHIFT", 0))
        """)
    run("--search cma --generations 1 --noise yes --threads 1")
    assert "scores differently" in forage("resume a --generations 2").stderr
    assert "rules have changed" in refusal("resume a --generations 3",
                                           env=os.environ | {"SHIFT": "1"})


def test_a_checkpoint_that_falls_due_between_generations_is_whole():
    """Noise in a folder that games write to has some of them played again, here slowly."""
    simulator("""
        def play(genes, seed):
            name = f"seen-{genes['x']}-{seed}"
            time.sleep(1.5 * os.path.exists(name))
            open(name, "w").close()
            return hill(genes) + random.random()
        """)
    run("--search cma --population 4 --generations 4 --noise yes --threads 4 "
        "--checkpoint-seconds 1")
    assert len(forage("export a history").stdout.splitlines()) == 1 + 5
