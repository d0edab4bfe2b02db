"""Genes by name: in any order, of any spelling, and in a space that has changed."""
import csv
import io
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import dataset, forage, refusal, score, status
import simulators  # noqa: F401 (it names an interpreter that has NumPy)

X, Y = ({"name": name, "min": -5, "max": 5} for name in "xy")
METAL = {"name": "metal", "choices": ["alu", "steel"]}
PEAK = """def play(genes, seed):
    return -(genes["x"] - 1) ** 2 - (genes["y"] - 2) ** 2 + (genes.get("metal") == "alu")
"""
TRIALS = """number,value,datetime_start,duration,params_y,params_x,state
0,-0.02,2024-05-06 09:00:00.100000,0 days 00:00:01.000000,2.1,0.9,COMPLETE
1,,2024-05-06 09:00:01.200000,0 days 00:00:01.000000,,,FAIL
2,-8.0,2024-05-06 09:00:02.200000,0 days 00:00:01.000000,4.0,3.0,COMPLETE
"""


def simulator(genes, code=PEAK):
    Path("sim.py").write_text(code)
    Path("genes.json").write_text(json.dumps(genes))
    return "--python sim.py:play --genes genes.json --threads 1"


def population(folder, generation=0):
    printed = forage("export", folder, "population --json --generation", generation).stdout
    return [json.loads(line)["genes"] for line in printed.splitlines()]


def test_genes_and_choices_go_by_name():
    forage("run", simulator([X, Y, METAL]), "--population 8 --generations 9 --out a")
    best = status("a")["best_genes"]
    assert best["metal"] == "alu"
    shutil.copy("a/champion.json", "copy.json")
    shutil.copy("a/best.txt", "copy.txt")
    changed = simulator([{**METAL, "choices": ["brass", "steel", "alu"]}, Y, X])
    for n, source in enumerate(["a", "a/best.txt", "copy.json", "copy.txt"]):
        assert score(source, changed, "--games 1")["mean"] == status("a")["best"]["mean"]
        forage("run", changed, f"--start-from {source} --generations 0 --out b{n}")
        assert population(f"b{n}")[0] == best
    forage("run --branch-from a --genes genes.json --generations 0 --out c")
    assert population("c") == population("a", 9)


def test_files_that_were_joined_keep_their_own_names():
    for out, genes in ("a", [X, Y]), ("b", [Y, X]):
        forage("run", simulator(genes), "--generations 0 --out", out)
    champions = [status(out)["best_genes"] for out in "ab"]
    for name in "best.txt", "champion.json":
        Path(f"all-{name}").write_text("".join(Path(out, name).read_text() for out in "ab"))
    Path("all.csv").write_text("x,y\n1,2\n0,1,5\n3,4\n\nnote,y,x\nnew,-1,-2\n")
    Path("indexed.csv").write_text("x,y\n1,0.5,\n2,1.5,2.5\n")
    said = forage("run", simulator([X, {**Y, "default": 0}]), "--search ga --generations 0 --out c",
                  *(f"--start-from {name}" for name in ("all-best.txt", "all.csv", "indexed.csv")))
    assert population("c")[:7] == champions + [
        {"x": x, "y": y} for x, y in [(1, 2), (3, 4), (-2, -1), (0.5, 0), (1.5, 2.5)]]
    assert "line 3: it has 3 cells, and the header 2" in said.stderr
    assert "other genes than the first" in refusal(
        "run --start-from all-champion.json", simulator([X, Y]))


def test_a_run_is_carried_into_a_changed_space():
    forage("run", simulator([X, Y]), "--generations 9 --out a")
    simulator([{**X, "min": 3}, {**Y, "value": 4}, {**METAL, "default": "steel"}])
    for n, flag in enumerate(["--start-from", "--branch-from"]):
        said = forage("run", flag, f"a --genes genes.json --generations 0 --out b{n}").stderr
        assert "moved to the nearest allowed values" in said
        assert population(f"b{n}")[0] == {"x": 3, "y": 4, "metal": "steel"}
    assert "'metal' is missing, and has no default" in refusal(
        "run --branch-from a --out c", simulator([X, Y, METAL]))


def test_every_row_that_fits_is_a_start():
    Path("trials.csv").write_text(TRIALS)
    Path("more.csv").write_text("y;x\n-1,5;2\n0;7\n")
    said = forage("run", simulator([X, Y]), "--start-from trials.csv --start-from more.csv",
                  "--start-from '{\"y\": 3, \"x\": 0}' --generations 0 --out a").stderr
    assert dataset("a", "genomes")[0, :4].tolist() == [[0.9, 2.1], [3, 4], [2, -1.5], [0, 3]]
    assert "trials.csv: used 2 of 3 genomes; left out 1 (line 3" in said
    assert "left out 1 (line 3: the gene 'x' is 7, but" in said
    assert score("trials.csv:3", simulator([X, Y]), "--games 1")["mean"] == -8
    assert "no column for the gene 'z'" in refusal(
        "run --start-from trials.csv", simulator([X, Y, {**X, "name": "z"}]))


def test_a_fixed_choice_takes_over_starts_and_picks_results():
    Path("trials.csv").write_text("x,y,metal,finish,value\n1,2,alu,matt,1\n1,3,steel,,-1\n")
    flags = simulator([X, Y, {**METAL, "value": "steel"},
                       {"name": "finish", "choices": ["matt", "gloss"], "when": {"metal": "alu"}}])
    forage("run", flags, "--start-from trials.csv --generations 0 --out a")
    assert population("a")[0] == {"x": 1, "y": 2, "metal": "steel"}
    said = forage("run", flags, "--reuse trials.csv --generations 0 --out b").stderr
    assert "used 1 of 2 rows; left out 1 (line 2: the gene 'metal' is fixed at another" in said


@pytest.mark.parametrize("fixed", [{"value": "steel"}, {"choices": ["steel"]}, {"value": 1.5},
                                   {"min": 2, "max": 2}, {"value": 1, "count": 70}])
def test_a_fixed_gene_changes_neither_the_search_nor_what_matters(fixed):
    flags = "--budget 100 --order fixed --out"
    forage("run", simulator([X, Y]), flags, "plain")
    forage("run", simulator([X, Y, {"name": "fixed", **fixed}]), flags, "a")
    plain, found = status("plain"), status("a")
    assert found["best"]["mean"] == plain["best"]["mean"]
    assert found["importance"] == plain["importance"]


@pytest.mark.parametrize("spoilt", ["x=1, w[0]=3, w[1]=four", "w[0]=3, w[1]=4", "w[1]=4"])
def test_a_spoilt_line_among_named_genes_is_not_passed_over(spoilt):
    Path("starts.txt").write_text(f"x=0, w[0]=1, w[1]=2\n{spoilt}\n")
    flags = simulator([X, {**X, "name": "w", "count": 2}], "def play(genes): return 0")
    assert "line 2 looks like a genome" in refusal("run --start-from starts.txt --out a", flags)


def test_more_starts_than_the_population_all_play():
    points = [[n / 4, -n / 2] for n in range(10)]
    Path("many.json").write_text(json.dumps([{"y": y, "x": x} for x, y in points]))
    flags = simulator([X, Y]), "--start-from many.json --population 4 --out a"
    assert "that takes --generations 2" in forage("run", *flags, "--generations 0").stderr
    forage("run", *flags, "--generations 2")
    rows = csv.DictReader(io.StringIO(forage("export a evaluations").stdout))
    played = [[float(row["x"]), float(row["y"])] for row in rows if row["purpose"] == "search"]
    assert played[:10] == points


def test_the_simulator_gets_steps_and_only_the_genes_that_matter():
    genes = {"x": {"min": 0.8, "max": 1, "step": 0.1}, "kind": {"values": ["flat", "deep"]},
             "y": {"type": "int", "min": 0, "max": 8, "step": 2, "when": {"kind": "deep"}}}
    code = """def play(genes):
    open("calls", "a").write(f"{genes['x']} {genes['kind']} {genes.get('y')}\\n")
    return genes["x"] + genes.get("y", 0)
"""
    forage("run", simulator(genes, code), "--generations 30 --noise no --out a")
    calls = Path("calls").read_text().splitlines()
    assert len(set(calls)) == len(calls) > 12
    assert set(calls) <= {f"{x} {rest}" for x in (0.8, 0.9, 1.0)
                          for rest in ["flat None", *(f"deep {y}" for y in range(0, 9, 2))]}


@pytest.mark.parametrize("bound", [float("inf"), 1e30])
def test_genes_without_bounds_find_the_peak(bound):
    genes = {"x": {"min": -bound, "max": bound}, "y": {"low": 0, "high": bound}}
    said = forage("run", simulator(genes), "--out a").stderr
    assert "'x' is unbounded, and begins between -1 and 1" in said
    assert status("a")["best_genes"] == pytest.approx({"x": 1, "y": 2}, abs=1e-3)


def test_the_defaults_play_first_and_narrow_nothing():
    genes = [{**X, "default": 0.25}, {**Y, "default": -1}]
    forage("run", simulator(genes), "--population 20 --generations 0 --out a")
    first = dataset("a", "genomes")[0]
    assert first[0].tolist() == [0.25, -1] and np.ptp(first, axis=0).min() > 5


ODD = ["", " ", "a b", " a", "=a", "'=a", "'", '"', "-1", -1, "1", 1, 1.5, "1,5", "1e3", "x", "#a",
       "a,b", "a;b", "a\tb", "a\nb", "\\", "é", "nan", "None", None, True, "true", "True", [], {},
       ["a", "b"], [64, 64], {"a": [1, "#"]}, "[1] 2", "0123456789012345678"]
NAMES = ["x", "X", "value", "genome", "best", "fitness", "index", "a b", "=n", "p,q", 'q"', "#n",
         "7", "é", "params_x"]
HASH = """import json, zlib
def play(genes, seed):
    value = zlib.crc32(json.dumps(genes, default=lambda array: array.tolist()).encode())
    return {"score": value, "other": value % 1000}
"""


def any_genes(rng):
    genes = []
    for name in rng.sample(NAMES, rng.randint(1, 5)):
        gene = rng.choice([{"choices": rng.sample(ODD, 12)}] * 3 + [
            {"min": -1e-9, "max": 1e-9}, {"min": 0.1, "max": 2, "step": 0.3},
            {"type": "int", "min": -3, "max": 3000}])
        parents = [each for each in genes if "choices" in each and "count" not in each]
        when = {"when": {parents[0]["name"]: parents[0]["choices"][:6]}} if parents else {}
        genes.append({"name": name, **gene, **rng.choice([{}, {}, {"count": 2}, when])})
    return genes


@pytest.mark.parametrize("seed", range(2))
def test_whatever_forage_prints_it_reads_for_any_genes(seed):
    world = simulator(any_genes(random.Random(seed)), HASH)
    printed = forage("run", world, "--population 16 --generations 0 --out a").stdout
    forage("run", world, "--population 16 --generations 0 --objective score --objective other",
           "--out f")
    best = [status("a")["best"]["mean"]]
    members = dataset("a", "fitness")[0].tolist()
    front = [member["objectives"][0] for member in status("f")["front"]]
    assert "best_genes" in status("a")
    texts = [(best, printed), (best, forage("status a --json").stdout),
             (best, Path("a/best.txt").read_text()), (best, Path("a/champion.json").read_text()),
             (front, Path("f/champion.json").read_text())]
    for form in ("", "--json"):
        texts += [(members, forage("export a population", form).stdout),
                  (front, forage("export f front", form).stdout)]
    table = forage("export a evaluations").stdout
    texts.append(([float(row["score"]) for row in csv.DictReader(io.StringIO(table))], table))
    for n, (_, text) in enumerate(texts):
        Path(f"text{n}").write_text(text)
    lines = forage("score --json --games 1", world, *(f"text{n}" for n in range(len(texts)))).stdout
    assert [json.loads(line)["mean"] for line in lines.splitlines()] == [
        value for values, _ in texts for value in values]
