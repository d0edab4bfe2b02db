"""The pages of users' own games and problems, and of other searches, in a browser."""
import json
import sys
from pathlib import Path

import pytest

from browser import Keys, number, shows
from harness import FORAGE, SMALL, forage, status
from viewing import HILL, MARKUP, exported, serving

pytest_plugins = ["browser"]

WALK = HILL.with_name("walk")
GENES = [{"name": "x", "min": 0, "max": 1}, {"name": "rate", "min": 1e-4, "max": 1, "log": True},
         {"name": "n", "type": "integer", "min": 1, "max": 8},
         {"name": "metal", "type": "choice", "choices": ["steel, cold", "<b>tin</b>"]},
         {"name": "tour", "type": "permutation", "count": 4},
         {"name": "w", "count": 2, "min": -1, "max": 1}]
PROBLEM = """import json, sys
open("played", "w")
for line in sys.stdin:
    genes = json.loads(line)["genes"]
    x, n = genes["x"], genes["n"]
    print(json.dumps({"mass": 5 + x, "gain": x ** 0.5 - n, "cost": (x - 0.5) ** 2, "never": 1}),
          flush=True)
"""


def solve(command, goal):
    Path("genes.json").write_text(json.dumps(GENES))
    Path("problem.py").write_text(PROBLEM)
    return (command, "--out r --genes genes.json --population 12 --generations 8 --threads 1", goal,
            "--worker", Path(f"{sys.executable} problem.py"))


@pytest.mark.parametrize("program", [HILL, FORAGE])
def test_a_users_game_and_text(page, program):
    motto = f"</script>{MARKUP}"
    forage("run", SMALL, "--cliff 0 --motto", Path(motto), "--out", Path(MARKUP), program=HILL)
    page.open_report(MARKUP, program=program)
    assert (page.texts("h1"), page.fact("motto")) == ([MARKUP], motto)
    assert page.texts(".genes span") == ["<b>east</b>", "north"]
    page.expect(".warning", "not finite")
    assert page.all("img, .board") == []


def test_a_users_replay_is_drawn_and_a_costly_one_only_on_request(page):
    forage("run --out r --costly", SMALL, program=WALK)
    Path("played").unlink()
    page.open_report("r", program=WALK)
    page.expect(".theatre .note", "report --play")
    with serving("r", program=WALK) as site:
        page.open(site.url)
        page.expect(".offer", "may take minutes")
        assert not Path("played").exists()
        page.press("Play it")
        page.expect(".readout", "0 / 6")
        assert Path("played").exists()
        page.leave()
    page.open_report("r", "--play", program=WALK)
    shapes = page.query(".board :is(.wall, .food)", "e.getAttribute('d').split('M').length - 1")
    assert shapes == [7, 6]
    assert "".join(page.texts(".digits span")) == status("r")["best"]["genome"]
    assert page.all(".compass") == []
    page.expect_end(status("r")["best"]["mean"])


def test_the_searchs_own_gauges_and_settings(page):
    forage("run --out r --search cma --games 1 --generations 30", program=HILL)
    history, gauges = exported("r", "history"), status("r")["gauges"]
    with serving("r", program=HILL) as site:
        page.open(site.url)
        charts = page.query(".gauges .stage", "e.getAttribute('aria-label')")[1:]
        assert len(gauges) >= 2
        for chart, gauge in zip(charts, gauges, strict=True):
            for line, row in zip(page.read_outs(chart), history, strict=True):
                assert shows(line[chart.lower()], row[gauge])
        page.press("Workbench")
        assert page.script("return document.querySelector('[name=mutation-rate]')") is None
        page.type("[name=generations]", "3" + Keys.ENTER)
        page.expect("h2", "Champion")
        assert page.fact("search") == "cma" and len(page.all(".gauges .stage")) == 1 + len(gauges)
        page.leave()


def test_typed_genes_and_a_minimised_objective(page):
    forage(*solve("run", "--objective mass:min"))
    Path("played").unlink()
    page.open_report("r")
    assert not Path("played").exists()
    best, typed = (status("r")[key] for key in ("best", "best_genes"))
    genes = dict(zip(page.texts(".genes span"), page.texts(".genes b")))
    assert list(genes) == ["x", "rate", "n", "metal", "tour", "w[0]", "w[1]"]
    assert (genes["n"], genes["metal"]) == (str(typed["n"]), typed["metal"])
    assert genes["tour"].split() == list(map(str, typed["tour"]))
    assert shows(genes["w[1]"], typed["w"][1])
    assert [text.split(",")[0] for text in page.texts(".genes small")[1:5]] == [
        "real", "integer", "choice", "permutation"]
    assert page.fact("minimised") == "mass" and shows(page.texts(".headline")[0], best["mean"])
    first = page.read_outs("Fitness")[0]
    assert 5 < number(first["best"]) < number(first["mean"])
    page.press("generation 0")
    assert page.texts(".genes b")[3] in GENES[3]["choices"]


def test_a_front_and_its_hypervolume(page):
    forage(*solve("run", "--objective mass:min --objective gain --objective cost:min"))
    page.open_report("r")
    front = sorted(exported("r", "front"), key=lambda row: float(row["mass"]))
    assert len(page.all(".front .members circle")) == len(front)
    assert number(page.texts(".headline")[0]) == len(front)
    for line, row in zip(page.read_outs("Front"), front):
        assert all(shows(line[name], row[name]) for name in ("mass", "gain", "cost"))
    page.figure("Front").send_keys(Keys.END, Keys.ENTER)
    assert shows(page.texts(".front .genes b")[0], front[-1]["x"])
    page.choose("up", "cost", ".front")
    assert "cost (lower is better)" in page.texts(".front text")
    for line, row in zip(page.read_outs("Hypervolume"), exported("r", "history"), strict=True):
        assert shows(line["hypervolume"], row["hypervolume"])


def test_a_run_with_no_feasible_genome(page):
    forage(*solve("run", "--objective gain --constraint never"))
    page.open_report("r")
    assert "No champion" in page.texts("h2") and page.all(".headline") == []
    page.expect(".warning", "no genome was feasible")


def test_a_sweep_of_a_minimised_objective(page):
    forage(*solve("sweep", "--objective cost:min --mutation-rate 0,0.5 --crossover none"))
    page.open_report("r")
    means = [number(row["true score"]) for row in page.rows(".table")]
    assert number(page.texts(".headline")[0]) == min(means) < max(means)
