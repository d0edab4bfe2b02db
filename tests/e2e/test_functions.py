"""What a Python function may take and return, and what its draws follow."""
import json
from pathlib import Path

import numpy as np
import pytest
from harness import assert_same_run, dataset, forage, refusal, score, status
from simulators import BRIEF, EVERY_KIND, lines_of, project

RUN = "run --quiet --python sim.py:play " + BRIEF


def test_what_is_masked_is_invalid():
    project("""
        import numpy as np
        hidden = np.ma.masked_all(1)
        KINDS = [np.ma.masked, hidden, {"score": hidden.mean()}, (hidden.sum(),), [hidden[0]]]
        def play(genes):
            return KINDS[int(genes["x"] * 1000) % 5] if genes["x"] < 0 else np.ma.array([-1.0])
        """)
    forage(RUN, "--population 60 --generations 0 --retries 0 --out a")
    x = dataset("a", "genomes")[0, :, 0]
    assert (dataset("a", "fitness")[0] == np.where(x < 0, -np.inf, -1)).all()


@pytest.mark.parametrize("result", [
    "x, y, [x, y, -1]", "[np.float64(x), np.array([y]), np.array([[x], [y]])]",
    "collections.namedtuple('R', 'g b a')((x, y), y, x)", "{'g': (x, y), 'b': y, 'a': x, 3: os}"])
def test_a_sequence_is_in_the_order_of_the_flags_and_an_array_is_many_constraints(result):
    project(f"""
        import collections, os, numpy as np
        def play(genes):
            x, y = genes["x"], genes["y"]
            return {result}
        """)
    forage(RUN, "--objective a --objective b:min --constraint g --generations 0 --out a")
    members = list(map(json.loads, forage("export a population --json").stdout.splitlines()))
    assert len(members) == 8
    for member in members:
        x, y = member["genes"].values()
        assert member["objectives"] == {"a": x, "b": y}
        assert member["violation"] == max(x, 0) + max(y, 0)


def test_a_sequence_of_another_length_is_refused():
    project("def play(genes): return 1, 2")
    assert "2 values, where the objectives and constraints are score" in refusal(RUN, "--out a")


@pytest.mark.parametrize("method, games", [("fork", 8), ("spawn", 2)])
def test_draws_in_a_child_follow_the_seed(method, games):
    project(f"""
        import multiprocessing, random, numpy.random
        def draw(queue): queue.put(random.random() + numpy.random.rand())
        def play(genes):
            context = multiprocessing.get_context("{method}")
            queue = context.SimpleQueue()
            child = context.Process(target=draw, args=[queue])
            child.start()
            child.join()
            return queue.get()
        """)
    one, other = (score(f"0,0 --python sim.py:play --genes genes.json --games {games} --threads",
                        str(threads)) for threads in (1, 2))
    assert one["mean"] == other["mean"] and one["stderr"] > 0


def test_the_generators_are_as_seeded_even_for_a_game_that_only_looks():
    project("""
        import random, numpy as np
        def play(genes, seed):
            print(seed, genes, file=open("calls", "a"))
            assert random.getstate() == random.Random(seed).getstate()
            assert str(np.random.get_state()) == str(np.random.RandomState(seed).get_state())
            return random.gauss(0, 1) + np.random.normal() if genes["x"] > 0.5 else seed
        """)
    forage(RUN, "--generations 0 --games 3 --final-games 1 --retries 0 --out a")
    assert not status("a")["invalid_genomes"] and len(set(lines_of("calls"))) >= 24


@pytest.mark.parametrize("draw, ignores", [("0", True), ("np.random.rand()", False)])
def test_a_function_without_a_seed_still_has_one_if_it_draws(draw, ignores):
    project(f"import numpy as np\ndef play(genes): return genes['x'] + {draw}")
    forage(RUN, "--generations 0 --out a")
    assert set(dataset("a", "evaluations/ignores_seed")) == {ignores}


@pytest.mark.parametrize("second, is_seed", [("folds", False), ("my_seed", True)])
def test_a_parameter_with_a_default_is_the_seed_only_by_its_name(second, is_seed):
    project(f"def play(genes, {second}=-5): return {second}")
    assert (score("0,0 --python sim.py:play --genes genes.json --games 1")["mean"] > 0) == is_seed


def test_numpys_generator_is_seeded_though_it_was_replaced():
    project("""
        import numpy as np
        np.random.set_bit_generator(np.random.PCG64())
        def play(genes): return np.random.rand()
        """)
    forage(RUN, "--generations 0 --out a")
    assert len(set(dataset("a", "fitness")[0])) == 1


def test_a_gene_whose_condition_does_not_hold_is_left_out():
    project("def play(genes): return genes.get('x', 5)",
            [{"name": "c", "type": "choice", "choices": ["on", "off"]},
             {"name": "x", "min": 0, "max": 1, "when": {"c": ["on"]}}])
    forage(RUN, "--generations 0 --out a")
    is_off, x = dataset("a", "genomes")[0].T
    assert is_off.any() and (dataset("a", "fitness")[0] == np.where(is_off, 5, x)).all()


def test_a_batch_has_each_games_genes_and_gives_the_same_run():
    project("""
        import json, numpy as np
        def play(genes, seed):
            return {"score": genes["w"][1] + len(json.dumps(genes, default=np.ndarray.tolist)),
                    "g": genes["ns"] - 8 - seed % 2}
        def many(genes, seeds):
            print(len(seeds), file=open("sizes", "a"))
            assert genes["w"].shape == (len(seeds), 3) and genes["n"].dtype == int
            rows = [dict(zip(genes, row)) for row in zip(*(v.tolist() for v in genes.values()))]
            return {"score": genes["w"][:, 1] + [len(json.dumps(row)) for row in rows],
                    "g": genes["ns"] - 8 - seeds[:, None] % 2, "note": "text"}
        """, EVERY_KIND)
    flags = "--constraint g --population 12 --games 2 --final-games 4"
    forage(RUN, flags, "--out a")
    forage(RUN.replace(":play", ":many"), flags, "--batch 5 --out b")
    assert_same_run("a", "b")
    assert max(map(int, lines_of("sizes"))) == 5


@pytest.mark.parametrize("failure", ["raise ValueError", "os._exit(1)"])
def test_a_failure_within_a_batch_costs_only_its_game(failure):
    project(f"""
        import os
        def play(genes):
            if genes["x"].max() > 0.8:
                {failure}
            return genes["x"]
        """)
    forage(RUN, "--batch 6 --population 12 --generations 0 --retries 0 --seed 3 --out a")
    x = dataset("a", "genomes")[0, :, 0]
    assert x.max() > 0.8 and (dataset("a", "fitness")[0] == np.where(x > 0.8, -np.inf, x)).all()


def test_a_function_that_is_not_vectorised_is_refused():
    project("def play(genes): return genes['x'].sum()")
    assert "give one for each" in refusal(RUN, "--batch 4 --out a")
    assert "--batch is for a function" in refusal("run --command true --batch 4", BRIEF, "--out a")


def test_quick_games_of_a_long_genome_are_stored_once_and_paid_for_once():
    project("""
        import os
        def play(genes):
            with open("calls", "a") as calls:
                if calls.tell() >= 60 and os.path.exists("stop"):
                    os.remove("stop")
                    return {"other": genes["w"][:, 0]}
                calls.write("\\n" * len(genes["w"]))
            return genes["w"][:, 0]
        """, {"w": {"count": 1000, "min": -1, "max": 1}})
    Path("stop").touch()
    flags = "--batch 20 --population 40 --generations 2 --threads 1 --out a"
    assert "no 'score'" in forage(RUN, flags, code=2).stderr
    forage(RUN, flags)
    assert 120 <= len(lines_of("calls")) < 140
    keys = dataset("a", "evaluations/genome_key")
    assert (keys == 0).sum() == len(dataset("a", "evaluations/genomes")) < len(keys) / 2
    rows = list(map(json.loads, forage("export a evaluations --json").stdout.splitlines()))
    assert len(rows) == len(lines_of("calls"))
    whole = [row for row in rows if row["genes"]]
    assert len(whole) >= len(rows) - 3, "a generation's worst may give its place to the best so far"
    assert all(row["genes"]["w"][0] == row["outputs"]["score"] for row in whole)
    forage("prune a --keep-every 2")
    pruned = forage("export a evaluations --json")
    bare = sum(not json.loads(line)["genes"] for line in pruned.stdout.splitlines())
    assert bare > 30 and f" {bare} evaluations have no genes" in pruned.stderr
