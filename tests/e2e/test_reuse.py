"""Results that exist already are learnt from, and not paid for again."""
import csv
import io
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import ROOT, assert_same_run, dataset, forage, status
from simulators import write

X, Y = ({"name": name, "min": -5, "max": 5} for name in "xy")
SIMULATOR = """import json, random
def play(genes, seed):
    with open("calls", "a") as log:
        log.write(json.dumps([genes["x"], genes["y"], genes.get("z", 0.0)]) + "\\n")
    x, y = genes["x"], genes["y"]
    score = -(x - 1) ** 2 - (y - 2) ** 2 - (genes.get("z", 0) - 0.5) ** 2
    return {"score": score + %s, "mass": x + y, "walls": [x - 4, -y]}
"""


def simulator(genes=(X, Y), extra="0"):
    write("sim.py", SIMULATOR % extra)
    write("genes.json", json.dumps(genes))
    write("calls", "")
    return "--python sim.py:play --genes genes.json --threads 1"


def calls():
    return Counter(tuple(json.loads(line)) for line in Path("calls").read_text().splitlines())


def rows(folder):
    return list(csv.DictReader(io.StringIO(forage("export", folder, "evaluations").stdout)))


def write_trials(points, form=repr):
    lines = [f"{n},{form(-(x - 1) ** 2 - (y - 2) ** 2 - 0.25)},{x},{y},COMPLETE"
             for n, (x, y) in enumerate(points)]
    write("trials.csv", "\n".join(["number,value,params_x,params_y,state", *lines, "98,,1,1,FAIL",
                                   "99,7,2,2,PRUNED"]))
    return {(x, y, 0) for x, y in points}


def scattered(count):
    rng = random.Random(1)
    return [(rng.uniform(-5, 5), rng.uniform(-5, 5)) for _ in range(count)]


@pytest.mark.parametrize("search", ["cma", "ga", "de"])
def test_the_search_learns_from_a_table_and_plays_only_its_checks(search):
    known = write_trials(scattered(300))
    said = forage("run", simulator(), "--reuse trials.csv --population 8 --generations 3",
                  f"--search {search} --noise no --out a").stderr
    assert "used 300 of 302 rows" in said and "'FAIL'" in said and "'PRUNED'" in said
    assert len(known & set(calls())) == 2 and set(calls().values()) == {1}
    assert Counter(row["purpose"] for row in rows("a"))["reused"] == 300
    distances = sorted((x - 1) ** 2 + (y - 2) ** 2 for x, y, _ in set(calls()) - known)
    assert distances[len(distances) // 2] < 4  # at random, about 17


def test_a_reused_champion_has_played_and_has_its_true_score():
    write_trials([(3, 3), (1.001, 2), (1, 2.002), (0, 0), (-4, 1)], form="{:.3f}".format)
    forage("run", simulator(), "--reuse trials.csv --population 5 --generations 0 --noise no",
           "--out a")
    assert status("a")["best_genes"] == {"x": 1.001, "y": 2}
    assert status("a")["best"]["mean"] == pytest.approx(-0.250001, abs=1e-12)
    assert calls()[1.001, 2, 0] == 1


def test_every_reused_member_of_a_front_has_played():
    def trials(lie):
        write("trials.csv", "x,y,score,mass,value\n0,-5,,-5,7\n" + "".join(
            f"{x},{y},{-(x - 1) ** 2 - (y - 2) ** 2 + lie * (x == -2):.4f},{x + y},7\n"
            for x, y in [(1, 2), (0.5, 1.5), (0, 1), (-1.00001, 0), (-2, -1), (5, 5), (4, 4)]))

    flags = simulator(extra="0.25") + " --reuse trials.csv --objective score --objective mass:min" \
        " --population 7 --noise no --generations 0"
    trials(lie=0)
    assert "no number for 'score')" in forage("run", flags, "--out a").stderr
    assert {-0.5, -2, -8.00004, -18} <= {
        round(member["objectives"][0], 6) for member in status("a")["front"]}
    assert (5, 5, 0) not in calls() and set(calls().values()) == {1}
    trials(lie=1)
    assert "does not agree" in forage("run", flags, "--out b", code=2).stderr


def test_a_runs_front_is_played_again_only_after_an_edit_and_only_once():
    forage("run", simulator(), "--objective score --objective mass:min --population 20 --noise no",
           "--generations 1 --out a")
    front = {(each["genes"]["x"], each["genes"]["y"], 0) for each in map(
        json.loads, forage("export a front --json").stdout.splitlines())}
    for out, extra, checked in ("b", "0", {1, 2}), ("c", "0.0", {len(front)}):
        simulator(extra=extra)
        forage("run --reuse a --seed 7 --generations 0 --out", out)
        forage("resume --generations 1", out)
        assert len(front) > 4 and len(front & set(calls())) in checked
        assert {calls()[point] for point in front} <= {0, 1}


def test_a_run_goes_on_in_a_changed_space_without_its_source():
    forage("run", simulator(), "--population 6 --generations 5 --noise no --out a")
    known = set(calls())
    write("a.csv", forage("export a evaluations").stdout)
    simulator([{**Y, "max": 9}, {**X, "min": 0}, {**X, "name": "z", "default": 0}])
    fitting = sum(x >= 0 for x, _, _ in known)
    flags = "--genes genes.json --noise no --threads 1 --population 6"
    said = forage("run --reuse a", flags, "--generations 1 --out b").stderr
    assert f"used {fitting} of {len(known)} rows" in said and "the gene 'x' is -" in said
    shutil.rmtree("a")
    forage("resume b --generations 4")
    assert len(known & set(calls())) == 2 and any(z for _, _, z in calls())
    forage("run --reuse a.csv --python sim.py:play", flags, "--generations 4 --out c")
    assert_same_run("b", "c")
    assert "'z', which is no longer a gene" in forage(
        "run --reuse b", simulator(), "--out d", code=2).stderr


def test_recorded_outputs_serve_a_new_goal():
    forage("run", simulator(), "--population 6 --generations 5 --noise no --out a")
    forage("run --reuse a --objective mass:min --constraint walls --population 6 --generations 0",
           "--out b", ranks=2)
    assert status("b")["best"]["mean"] == min(x + y for x, y, _ in calls() if x <= 4 and y >= 0)
    assert {(float(row["walls"]) <= 0, float(row["x"]) <= 4 and float(row["y"]) >= 0)
            for row in rows("b") if row["purpose"] == "reused"} == {(True, True), (False, False)}
    assert "no number for 'cost'" in forage("run --reuse a --objective cost", code=2).stderr


def test_results_of_another_simulator_are_refused_and_noise_is_not():
    write_trials(scattered(20))
    flags = "--reuse trials.csv --generations 0 --out a"
    assert "does not agree" in forage("run", simulator(extra="1"), flags, code=2).stderr
    noisy = simulator(extra="random.Random(seed).random()")
    assert "differ by chance" in forage("run", noisy, flags, "--seed 2").stderr
    forage("run", noisy, "--generations 2 --out b")
    assert "chance" not in forage("run --reuse b --generations 0 --out c").stderr
    simulator(extra="random.Random(seed).random() * 3")
    assert "does not agree" in forage("run --reuse b --out d", code=2).stderr


def test_a_run_that_has_no_record_gives_its_populations():
    shutil.copytree(ROOT / "tests/stored/simulators", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests/stored/format-2-python-cma", "old")
    forage("run --reuse old --workdir . --generations 0 --out a")
    reused = [row for row in rows("a") if row["purpose"] == "reused"]
    assert len(reused) == len({(genome.tobytes(), fitness) for genomes, values in zip(
        dataset("old", "genomes"), dataset("old", "fitness"))
        for genome, fitness in zip(genomes, values)})


@pytest.mark.parametrize("search", ["cma", "ga", "de"])
def test_a_new_gene_leaves_its_default(search):
    write_trials(scattered(24))
    forage("run", simulator([X, Y, {**X, "name": "z", "default": 0}]), "--reuse trials.csv",
           f"--population 8 --generations 5 --search {search} --noise no --out a")
    assert len({z for _, _, z in calls()}) > 3


@pytest.mark.parametrize("change", ["none", "edit", "timeout"])
def test_failures_are_reused_unless_the_simulator_may_have_been_mended(change):
    flags = simulator(extra="(0 if x > 0 else 1 / 0)") + " --budget 24 --noise no"
    forage("run", flags, "--out a")
    failed = {genes for genes in calls() if genes[0] <= 0}
    assert failed
    simulator(extra="0" if change == "edit" else "(0 if x > 0 else 1 / 0)")
    said = forage("run --reuse a --budget 24 --noise no --threads 1 --out b",
                  "--timeout 99" * (change == "timeout")).stderr
    kept = {(float(row["x"]), float(row["y"]), 0) for row in rows("b")
            if row["purpose"] == "reused" and row["status"] != "ok"}
    assert kept == (failed if change == "none" else set())
    assert ("left out" in said) == (change != "none")
    assert change != "none" or not failed & set(calls())


def test_in_a_copy_of_the_project_the_copy_of_the_simulator_plays(monkeypatch):
    forage("run", simulator(), "--budget 12 --noise no --out a")
    Path("copy").mkdir()
    monkeypatch.chdir("copy")
    forage("run --reuse ../a --budget 4 --out b")
    simulator(extra="5")
    assert "does not agree" in forage("run --reuse ../a --budget 4 --out c", code=2).stderr
