"""What the pages make of a simulator's record, in a browser."""
import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import beam
from browser import Keys, number, shows
from cluster import EVOLVE, Cluster
from harness import FORAGE, forage, start, status, wait_until
from simulators import project
from viewing import exported, paste, report, serving, stopped_at_exit

pytest_plugins = ["browser"]

MASS = "--objective mass:min --constraint stress"
THREE_AIMS = "--objective mass:min --objective cost:min --objective sag:min --constraint stress"


@pytest.fixture(scope="module")
def fragile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fragile")
    with contextlib.chdir(folder):
        forage("run --out r --search ga --budget 300 --retries 0 --constraint slack", MASS,
               *beam.flags(beam.fragile))
    return folder / "r"


@pytest.fixture
def gate(monkeypatch):
    path = Path("gate").resolve()
    path.touch()
    monkeypatch.setenv("GATE", str(path))
    return path


def test_what_matters_is_what_status_says(page, fragile):
    told = status(fragile)
    shares = told["importance"]
    assert sorted(shares, key=shares.get, reverse=True) == [gene["name"] for gene in beam.GENES]
    assert told["no_effect"] == [beam.PAINT]
    printed = forage("status", fragile).stdout
    assert re.search(r"importance +width \d+%, rate .* in mass\n +width 100% in stress\n", printed)
    assert f"seen of {beam.PAINT}\nfailing " in printed and "had a score that" not in printed
    page.open_report(fragile)
    *shown, idle = page.texts(".share")
    assert idle == "no effect seen" and page.texts(".panel h3") == list(shares)
    assert all(shows(text, 100 * share) for text, share in zip(shown, shares.values()))
    assert "0.001" in page.ticks("Against rate", "x")
    assert page.ticks("Against metal", "x") == ["steel", "<b>tin</b>"]
    page.choose("up", "stress", ".matters")
    assert page.texts(".share") == ["100%"] + ["no effect seen"] * 3

    rows = exported(fragile, "evaluations")
    line = page.last_read_out("Any two")
    row = rows[int(line["id"])]
    assert float(row["width"]) == max(float(row["width"]) for row in rows)
    assert shows(line["rate"], row["rate"]) and line["metal"] == row["metal"]
    (trend,) = page.texts(".trend")
    assert trend.startswith("Still improving") == told["trend"]["improving"]
    assert f"generation {told['trend']['record_generation']}" in trend


def test_a_champion_on_a_bound_is_pointed_out(page):
    project("def play(genes): return genes['x'] - genes['y']")
    forage("run --out r --python sim.py:play --genes genes.json --budget 40")
    page.open_report("r")
    page.expect(".bounds", "x at its max, y at its min.")
    page.expect(".bounds + *", "--genes wider.json --budget 40")


def test_failures_cores_and_the_table(page, fragile):
    told, rows = status(fragile), exported(fragile, "evaluations")
    page.open_report(fragile)
    assert page.texts(".reason > p > span") == [failure["reason"] for failure in told["failures"]]
    assert [number(text) for text in page.texts(".reason > p > b")] == [
        failure["count"] for failure in told["failures"]]
    assert "not finite" not in "".join(page.texts(".standing p"))
    page.expect(".failures .note", "depends mostly on width.")
    for summary in page.all(".reason summary"):
        summary.click()
    page.expect(".reason pre", "residual <b>3e+12</b>")
    assert number(page.facts(".failures")["width"]) > 0.8
    failed = [row for row in rows if row["status"] != "ok"]
    assert len(page.all("[aria-label='Where and when'] .crosses > *")) == len(failed) > 5

    assert shows(page.fact("workers busy"), 100 * told["busy"])
    assert all(0 <= number(line["games in progress"]) <= 1.001
               for line in page.read_outs("Games in progress", most=10))
    assert page.last_read_out("Timeline")["id"] == rows[-1]["id"]

    page.type(".listing input", "status = ok, width <= 0.2, tin")
    wanted = [row for row in rows if row["status"] == "ok" and "tin" in row["metal"]
              and 0.1 <= float(row["width"]) <= 0.2]
    assert page.texts(".listing .place") == [f"{len(wanted)} of {len(rows)} rows"]
    page.press("mass", ".listing")
    assert [row["id"] for row in page.rows(".listing")] == [
        row["id"] for row in sorted(wanted, key=lambda row: float(row["mass"]))[:10]]
    paste(page.texts(".listing code")[0])


def test_digits_tell_values_apart_and_nothing_overruns_a_phone(page, fragile):
    page.open_report(fragile, width=390)
    assert page.fact("slack") == "-0.9996"
    assert page.texts(".genes small")[-1] == "real, 1550 to 1550.01"
    paint = status(fragile)["best_genes"][beam.PAINT]
    assert abs(number(page.texts(".genes b")[-1]) - paint) < 1e-7
    page.all(".reason summary")[0].click()
    for figure in ("Any two", "Against width"):
        assert beam.PAINT in page.last_read_out(figure)
        assert page.overflowing() == []
    assert page.query("html, .scroll", "e.scrollWidth <= e.clientWidth") == [True, True]


def test_a_saved_report_reproduces_its_own_champion():
    for order in ("fixed", "arrival"):
        forage(f"run --out {order} --order {order} --population 4 --budget 8",
               "--objective score:min",
               *beam.flags(beam.bowl, beam.PLANE))
        saved = report(order)["run"]
        forage("resume", order, "--budget 80")
        assert ("--replay" in saved["command"]) == (order == "arrival")
        again = status(paste(saved["command"]))["best"]["genome"]
        assert again == saved["best"]["genome"] != status(order)["best"]["genome"]


def test_a_loss_is_drawn_down_to_zero(page):
    forage("run --out r --objective score:min --search cma --budget 200",
           *beam.flags(beam.counted, beam.PLANE))
    history = exported("r", "history")
    page.open_report("r")
    if not page.is_pressed("Log y", ".curves"):
        page.press("Log y", ".curves")
    assert history[-1]["best"] == "0" and {"0", "1", "100"} <= set(page.ticks("Fitness"))
    for path in page.query("[aria-label=Fitness] [aria-label=line] path", "e.getAttribute('d')"):
        assert path.count("M") == 1 and path.count("L") == len(history) - 1


def test_a_loss_that_underflows_fits_its_axis(page):
    forage("run --out r --objective score:min --population 8 --budget 80",
           *beam.flags(beam.steep, beam.PLANE))
    page.open_report("r")
    heights = page.query("[aria-label='Over the run'] .members circle", "e.cy.baseVal.value")
    assert max(heights) - min(heights) > 200 and len(set(map(round, heights))) > 10


def test_a_penalty_does_not_flatten_the_best(page):
    forage("run --out r --objective score:min --search cma --budget 60",
           *beam.flags(beam.penalised, beam.PLANE))
    page.open_report("r")
    assert number(page.ticks("Fitness")[-1]) < 100
    page.press("mean ± standard deviation")
    assert number(page.ticks("Fitness")[-1]) > 1e8


def test_trying_a_genome_tells_of_every_aim_and_of_an_exception(page):
    forage("run --out r --population 4 --budget 4 --retries 0 --objective cost:min", MASS,
           *beam.flags(beam.fragile))
    with serving("r") as site:
        page.open(site.url)
        page.press("Workbench")
        page.type("textarea", "0.05, 0.01, steel, 1550")
        page.press("Load")
        page.expect(".result .warning", "it breaks stress")
        assert [page.facts(".result")[name] for name in ("cost", "mass")] == ["10", "0.5"]
        page.type("textarea", "0.95, 0.01, steel, 1550")
        page.press("Load")
        page.expect(".result .warning", "RuntimeError: the solver diverged")
        page.expect(".result pre", "residual <b>3e+12</b>")
        page.leave()


def test_a_fit_shows_its_errors_and_residuals(page):
    forage("run --out r --residuals r --budget 60", *beam.flags(beam.line, beam.PLANE))
    told = status("r")
    page.open_report("r")
    for row in page.rows(".fit"):
        value, error = row["value ± standard error"].split("±")
        assert shows(value, told["best_genes"][row["gene"]])
        assert shows(error, told["best_errors"][row["gene"]])
    assert shows(row["most correlated with"][3:], told["best_correlations"]["y"]["x"])
    residuals = [number(text) for line in page.read_outs("Residuals") for text in line.values()]
    assert residuals == pytest.approx(beam.line(told["best_genes"])["r"], rel=1e-2)
    assert told["importance"].keys() == {"x", "y"}


def test_with_nothing_feasible_it_shows_the_nearest_miss(page):
    forage("run --out r --objective mass:min --objective cost:min --constraint never",
           "--population 10 --budget 30", *beam.flags(beam.design))
    page.open_report("r")
    least = min(float(row["never"]) for row in exported("r", "evaluations"))
    assert "No champion" in page.texts("h2") and shows(page.facts(".miss")["never"], least)
    assert "never" in page.texts("[aria-label='Over the run'] [aria-label='y-axis label']")


def test_a_front_grows_live_and_is_there_once_stopped(page, gate):
    page.expects_failed_requests = True
    with serving("r") as site:
        page.open(site.url)
        page.expect("h2", "Nothing to show yet")
        with stopped_at_exit(start("run --out r --population 12 --retries 0", THREE_AIMS,
                                   "--start-from 0.95,0.01,steel,1550", *beam.flags(beam.gated))):
            gate.write_text("x")
            page.expect(".reason", "the solver diverged")
            page.figure("Where and when")
            gate.write_text("x" * 4)
            wait_until(lambda: page.fact("evaluations") == "5")
            first = len(page.all(".front .members circle"))
            gate.write_text("x" * 55)
            wait_until(lambda: page.fact("evaluations") == "60" and page.fact("time left"))
            assert len(page.all(".front .members circle")) > first > 0
        page.expect(".state", "stopped")
        page.leave()
    page.open_report("r")
    rows = [tuple(float(row[name]) for name in ("mass", "cost", "sag", "stress"))
            for row in exported("r", "evaluations") if row["status"] == "ok"]
    feasible = {row for row in rows if row[3] <= 0}
    front = sorted(row for row in feasible if not any(
        other != row and all(a <= b for a, b in zip(other[:3], row)) for other in feasible))
    assert "The front so far" in page.texts("h2")
    assert len(page.all(".front .members circle")) == len(front)
    assert page.texts(".front .key span")[0].startswith("sag ≤")
    assert len(set(page.query(".front .members circle", "e.getAttribute('fill')"))) > 2
    page.figure("Front").send_keys(Keys.END, Keys.ENTER)
    assert shows(page.facts(".front")["stress"], front[-1][3])
    assert number(page.last_read_out("Best cost")["best cost"]) == pytest.approx(
        min(row[1] for row in front), rel=0.2)


def test_a_sweep_of_slow_games_counts_them_as_they_end(page, gate):
    page.expects_failed_requests = True
    # The genes keep clear of failures, whose retries would pass the gate and not count.
    genes = [{**gene, "max": 0.8} if gene["name"] == "width" else gene for gene in beam.GENES]
    words = ("sweep --out s --population 10 --repeats 2 --budget 20", MASS,
             *beam.flags(beam.gated, genes))
    with serving("s") as site, stopped_at_exit(start(*words)):
        page.open(site.url)
        gate.write_text("x" * 4)
        wait_until(lambda: page.fact("games played") == "4")
        gate.write_text("x" * 14)
        wait_until(lambda: page.fact("time left"))
        page.leave()


@contextlib.contextmanager
def forwarded(cluster, port):
    """The cluster has a network of its own, so its port comes through a socket's file."""
    relay = [sys.executable, str(Path(__file__).with_name("relay.py"))]
    cluster.run("setsid", "--fork", *relay, "tunnel", port)
    wait_until(Path("tunnel").exists)
    with subprocess.Popen([*relay, "0", "tunnel"], stdout=subprocess.PIPE, text=True) as near_end:
        try:
            yield int(near_end.stdout.readline())
        finally:
            near_end.terminate()


def test_a_job_is_followed_through_a_forwarded_port(page, gate, tmp_path):
    page.expects_failed_requests = True
    Path("genes.json").write_text(json.dumps(beam.GENES))
    with Cluster(tmp_path) as cluster:
        cluster.run("setsid", "--fork", "sh", "-c", 'exec "$0" serve r >address 2>said', FORAGE)
        wait_until(lambda: Path("address").exists() and Path("address").read_text())
        with forwarded(cluster, 8642) as port:
            page.open(Path("address").read_text().strip().replace(":8642", f":{port}"))
            page.expect("h2", "Nothing to show yet")
            job = cluster.submit(
                "sbatch", "--ntasks=1", "--cpus-per-task=1", EVOLVE, "--out=r", "--budget=20",
                "--population=10", "--genes=genes.json", "--objective=mass:min",
                f"--python={beam.__file__}:gated", GATE=os.environ["GATE"])
            gate.write_text("x" * 3)
            job.wait_for(lambda: page.fact("evaluations") == "3")
            assert page.texts(".state") == ["running"]
            assert {row["host"] for row in page.rows(".listing")} <= {"n1", "n2"}
            gate.unlink()
            assert job.end() == ("COMPLETED", 0)
            page.expect(".state", "finished")
            assert shows(page.texts(".headline")[0], status("r")["best"]["mean"])
            page.leave()
