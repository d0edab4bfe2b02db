"""Least squares, equalities and the nearest miss, under the search that simulators get."""
import csv
import json
import re

import numpy as np
import pytest

from harness import assert_same_run, forage, refusal, status
from simulators import write

SIMULATOR = """import math, random
chance = random.Random(1)
TIMES = [i / 6 for i in range(60)]
SEEN = [2 * math.exp(-0.3 * t) + 0.5 + chance.gauss(0, 0.05) for t in TIMES]
def decay(g):
    scale = g["a"] * g.get("twin", 1)
    return [scale * math.exp(-g["k"] * t) + g["c"] - y for t, y in zip(TIMES, SEEN)]
def long(g):
    return {"r": [r * (1 + i % 3) for i in range(50) for r in decay(g)]}
def shaky(g, seed):
    return [r + random.gauss(0, 0.02) for r in decay(g)]
def restless(g, seed):
    return [r + chance.gauss(0, 0.02) for r in decay(g)]
def cliff(g):
    return [1e10] * 60 if g["k"] < 0.3 else decay(g)
def cut_short(g):
    return decay(g)[:5 if g["k"] > 1.5 else None]
def lucky(g, seed):
    chance.calls = getattr(chance, "calls", 0) + 1
    return {"cost": g["a"], "wall": random.gauss(-1, 0.1) + 2 * (20 < chance.calls <= 24)}
def shares(g):
    x = g["x"]
    return {"risk": sum((i + 1) * v * v for i, v in enumerate(x)), "h": [sum(x) - 1, x[0] - x[1]]}
def impossible(g):
    return {"cost": g["a"], "gain": g["c"], "walls": [g["k"] + 1, g["a"] - 20], "fine": -1}
"""
RANGES = {"a": (0.1, 10), "k": (0, 3), "c": (-5, 5)}


def simulator(function, ranges=RANGES, **more):
    write("sim.py", SIMULATOR)
    write("genes.json", json.dumps([{"name": name, "min": low, "max": high, **more}
                                    for name, (low, high) in ranges.items()]))
    return f"run --python sim.py:{function} --genes genes.json --threads 1"


def exact_fit(genes, weights=(1,)):
    """How far Gauss and Newton would still move, the errors, and the correlations."""
    names = {}
    exec(SIMULATOR, names)
    times = np.array(names["TIMES"])
    fall = np.exp(-genes["k"] * times)
    slopes = np.vstack([weight * np.column_stack([fall, -genes["a"] * times * fall, times * 0 + 1])
                        for weight in weights])
    residuals = np.concatenate([weight * np.array(names["decay"](genes)) for weight in weights])
    inverse = np.linalg.inv(slopes.T @ slopes)
    roots = np.sqrt(np.diag(inverse))
    return (inverse @ slopes.T @ residuals,
            roots * np.sqrt(residuals @ residuals / (len(residuals) - 3)),
            inverse / np.outer(roots, roots))


def test_a_fit_takes_few_games_and_gives_the_textbook_errors():
    run = simulator("decay")
    shown = forage(f"{run} --residuals r --budget 48 --out a").stdout
    found = status("a")
    move, errors, correlations = exact_fit(found["best_genes"])
    assert found["settings"]["search"] == "surrogate" and (abs(move) < errors / 20).all()
    assert list(found["best_errors"].values()) == pytest.approx(errors, rel=0.01)
    assert np.allclose([list(row.values()) for row in found["best_correlations"].values()],
                       correlations, atol=0.01)
    assert re.search(r"k = 0\.\d+ \+- 0\.01", shown) and found["errors_assume"] in shown

    # The residuals of an earlier turn come back from the record.
    forage(f"{run} --residuals r --budget 20 --out b")
    forage("resume b --budget 48")
    assert_same_run("a", "b")
    forage("run --branch-from a --search cma --noise no --budget 32 --out c")
    assert list(status("c")["best_errors"].values()) == pytest.approx(errors, rel=0.01)


def test_more_residuals_than_the_model_holds_are_still_fitted():
    forage(f"{simulator('long')} --residuals r --budget 80 --out a")
    found = status("a")
    move, errors, _ = exact_fit(found["best_genes"], [1 + i % 3 for i in range(50)])
    assert (abs(move) < errors).all()
    assert list(found["best_errors"].values()) == pytest.approx(errors, rel=0.1)


def test_genes_that_the_residuals_do_not_determine_get_a_reason_and_no_error():
    run = simulator("decay", {**RANGES, "c": (0.6, 5), "twin": (0.1, 10), "idle": (0, 1)})
    shown = forage(f"{run} --residuals r --budget 100 --out a").stdout
    found = status("a")
    assert found["undetermined"] == {
        "a": "other genes can make up for it", "twin": "other genes can make up for it",
        "c": "it lies on a bound", "idle": "the residuals do not depend on it"}
    assert [name for name, error in found["best_errors"].items() if error] == ["k"]
    assert shown.count("not determined") == 4


def test_a_fixed_gene_is_no_part_of_the_errors():
    run = simulator("decay", {**RANGES, "c": (0.5, 0.5)})
    forage(f"{run} --residuals r --budget 60 --out a")
    found = status("a")
    assert list(found["best_errors"]) == ["a", "k"] and not found.get("undetermined")


@pytest.mark.parametrize("start, undetermined", [
    ("1,1,0,0", dict.fromkeys("akc", "the fit has not converged")),
    ("2.0,0.300001,0.5,0", {})])  # beside the penalty
def test_errors_are_given_only_at_a_minimum_and_ignore_a_penalty(start, undetermined):
    forage(f"{simulator('cliff', {**RANGES, 'idle': (0, 1)})} --residuals r --start-from {start} "
           "--population 2 --generations 1 --out a")
    found = status("a")
    assert found["undetermined"] == {**undetermined, "idle": "the residuals do not depend on it"}
    if not undetermined:
        assert [found["best_errors"][name] for name in "akc"] == pytest.approx(
            exact_fit(found["best_genes"])[1], rel=0.02)


def test_a_noisy_fit_has_errors_only_if_its_noise_follows_the_seed():
    forage(f"{simulator('shaky')} --residuals r --budget 120 --out a")
    found = status("a")
    move, errors, _ = exact_fit(found["best_genes"])
    widening = np.hypot(0.05, 0.02) / 0.05
    assert (abs(move) < errors).all() and "noise counts as scatter" in found["errors_assume"]
    assert list(found["best_errors"].values()) == pytest.approx(widening * errors, rel=0.05)
    forage(f"{simulator('restless')} --residuals r --budget 40 --out b")
    assert status("b")["undetermined"] == dict.fromkeys(
        "akc", "the simulator is noisy even on one seed")


def test_residuals_that_change_in_number_end_the_run():
    said = forage(f"{simulator('cut_short')} --residuals r --out a", code=2).stderr
    assert "always return as many" in said
    assert status("a")["best"] is None


def test_a_constraint_that_breaks_only_in_the_finals_leaves_a_champion():
    forage(f"{simulator('lucky')} --objective cost:min --constraint wall --noise yes --budget 20 "
           "--out a")
    best = status("a")["best"]
    assert best["finals_games"] in range(1, 5) and "broken" not in best


def test_equalities_hold_within_their_tolerance():
    run = simulator("shares", {"x": (0, 1)}, count=4) + " --objective risk:min --budget 80"
    forage(f"{run} --equality h --out a")
    forage(f"{run} --equality h:0.1 --out b")
    tight, loose = status("a"), status("b")
    assert (tight["equalities"], loose["equalities"]) == ({"h": 1e-4}, {"h": 0.1})
    x = tight["best_genes"]["x"]
    assert abs(sum(x) - 1) <= 1e-4 and abs(x[0] - x[1]) <= 1e-4
    assert tight["best"]["mean"] == pytest.approx(1 / (4 / 3 + 1 / 3 + 1 / 4), rel=1e-3)
    assert sum(loose["best_genes"]["x"]) == pytest.approx(0.9, abs=1e-3)


@pytest.mark.parametrize("more", ["", "--objective gain"])
def test_with_nothing_feasible_there_is_a_nearest_miss(more):
    shown = forage(f"{simulator('impossible')} --objective cost:min {more} --constraint walls "
                   "--constraint fine --budget 60 --out a").stdout
    found = status("a")
    miss = found["nearest_miss"]
    assert found["best"] is None and miss["broken"] == ["walls"] and miss["genome"] in shown
    assert miss["measures"]["walls"] == miss["genes"]["k"] + 1 < 1.01


def test_flags_that_make_no_sense_are_refused():
    run = simulator("decay")
    assert "not both" in refusal(f"{run} --residuals r --objective cost --out a")
    assert "NAME:TOLERANCE" in refusal(f"{run} --equality h:-1 --out a")
    assert "a constraint already" in refusal(f"{run} --equality h --constraint h --out a")


def test_importances_from_part_of_a_range_are_called_rough():
    forage(f"{simulator('decay')} --residuals r --budget 80 --first-step 0.02 "
           "--start-from 2,0.3,0.5 --out a")
    rows = list(csv.DictReader(forage("export a evaluations").stdout.splitlines()))
    spans = {name: np.ptp([float(row[name]) for row in rows]) / (high - low)
             for name, (low, high) in RANGES.items()}
    gene = min(spans, key=spans.get)
    assert status("a")["effects"]["r"]["least_tried"] == {
        "gene": gene, "span": pytest.approx(spans[gene])}
    assert f"span only {spans[gene]:.0%} of the range of {gene}" in forage("status a").stdout
