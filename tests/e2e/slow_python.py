"""The Python package, from the checkout. slow_wheel.py installs it."""
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas
import pytest
from harness import FORAGE, ROOT, SMALL, assert_same_run, dataset, status, wait_until
from harness import forage as program
from simulators import EVERY_KIND, PLANE, assert_all_end, lines_of, project, working_in, write

SOURCE = str(ROOT / "src" / "python")
os.environ["FORAGE"] = FORAGE
sys.path.insert(0, SOURCE)
import forage  # noqa: E402

BRIEF = {"population": 8, "generations": 3, "quiet": True}


def python(*words, **popen):
    """With no python3 on the PATH: the package must use its own interpreter."""
    environment = {**os.environ, "PYTHONPATH": SOURCE, "PATH": "/nowhere", "FORAGE_PYTHON": ""}
    return subprocess.Popen([sys.executable, *words], env=environment, text=True,
                            stderr=subprocess.PIPE, **popen)


def assert_same_genes(one, other):
    assert list(one) == list(other)
    for name, value in one.items():
        assert repr(value) == repr(other[name]) and np.array_equal(value, other[name]), name


def test_a_function_gives_the_same_run_as_from_the_command_line():
    project("def play(genes, seed): return genes['x'] * 3 - genes['y']")
    program("run --python sim.py:play --genes genes.json --population 8 --generations 3 --out a")
    factor = np.float64(3)
    run = forage.run(lambda genes, seed: genes["x"] * factor - genes["y"], genes=PLANE, out="b",
                     **{**BRIEF, "population": np.int64(8)})
    assert_same_run("a", run)
    assert run.state == "finished" and run.settings["population"] == 8
    assert run.best.mean == pytest.approx(run.best.genes["x"] * 3 - run.best.genes["y"])
    assert run.history["generation"].tolist() == [0, 1, 2, 3]
    assert run.history["best"].tolist() == dataset("a", "history")["best"].tolist()
    assert_same_run("a", forage.run("sim.py:play", Path("genes.json"), **BRIEF))


def test_populations_are_typed_whether_kept_or_rebuilt():
    def play(genes, seed):
        return genes["w"].sum() + genes["tour"][0] if genes["n"] else np.nan

    settings = {**BRIEF, "population": 20}
    whole = forage.run(play, EVERY_KIND, "whole", **settings)
    thin = forage.run(play, EVERY_KIND, "thin", keep_every=3, **settings)
    with pytest.raises(forage.BadInput, match="rebuild"):
        thin.population(1)
    kept, rebuilt = whole.population(1), thin.population(-3, rebuild=True)
    assert kept.genomes.tobytes() == rebuilt.genomes.tobytes()
    assert (kept.genomes == dataset("whole", "genomes")[1]).all()
    assert kept.fitness.tolist() == rebuilt.fitness.tolist()
    assert kept.fitness.tolist() == [np.nan_to_num(play(genes, 0), nan=-np.inf) for genes in kept]
    assert kept.genes["tour"].shape == (20, 4) and kept.genes["n"].dtype == int
    assert_same_genes(whole.best.genes, next(
        genes for generation in range(4) for genes in whole.population(generation)
        if repr(genes) == repr(whole.best.genes)))
    assert whole.best.mean == pytest.approx(play(whole.best.genes, 0))


def test_a_front_has_its_objectives_and_genes():
    def play(genes, seed):
        return {"a": genes["x"] ** 2, "b": -(genes["x"] - 1) ** 2, "c": genes["y"]}

    run = forage.run(play, PLANE, objective=["a:min", "b"], constraint="c", **BRIEF)
    front, first = run.front, run.population(0)
    assert first.objectives["a"] == pytest.approx(first.genes["x"] ** 2)
    assert first.violation.tolist() == np.maximum(first.genes["y"], 0).tolist()
    assert len(front) > 1
    assert front.objectives["a"] == pytest.approx(front.genes["x"] ** 2)
    assert front.objectives["b"] == pytest.approx([play(genes, 0)["b"] for genes in front])


def test_evaluations_have_every_number_and_each_games_own_time():
    write("sim.py", """
        import time, numpy as np
        time.sleep(0.5)
        def play(genes):
            if genes["c"] == "-2":
                raise ValueError("the mesh\\nfailed")
            began = time.perf_counter()
            time.sleep(0.002)
            return {"score": genes["x"], "g": np.array([-1, genes["x"] - 2]), "text": "1",
                    "ok": True, "more": {"seconds": time.perf_counter() - began}}
        """)
    genes = {"x": {"min": 0, "max": 1}, "c": {"choices": ["1", "-2"]}}
    began = time.time()
    run = forage.run("sim.py:play", genes, constraint="g", retries=0, threads=1, **BRIEF)
    rows = run.evaluations
    assert rows.dtype.names[9:] == ("x", "c", "score", "g[0]", "g[1]", "more.seconds", "g")
    failed, played = rows[rows["c"] == "-2"], rows[rows["c"] == "1"]
    assert set(failed["reason"]) == {"ValueError: the mesh failed"}
    assert set(played["reason"]) == {""}
    assert (played["g[1]"] == played["x"] - 2).all() and (played["g"] == -1).all()
    assert (played["seconds"] >= played["more.seconds"]).all()
    assert began + 0.5 < rows["started"].min(), "the import is no part of a game"
    assert (np.diff(rows["started"]) >= 0).all()
    assert [each["count"] for each in run.failures] == [len(failed)]
    assert run.order == "fixed" and 0 < run.busy <= 1


def test_a_run_tells_what_the_program_prints():
    genes = {"x": {"min": 0, "max": 1}, "y": {"min": 0, "max": 1}, "n": {"choices": [1, 2]},
             "m": {"choices": [0.5, "auto"], "when": {"n": [1]}}}
    run = forage.run(lambda genes: 9 * genes["x"] + genes["y"] if genes["y"] < 0.9 else np.nan,
                     genes, "a", search="ga", population=80, generations=0, threads=1, quiet=True)
    Path("rows.csv").write_text(program("export a evaluations").stdout)
    printed = pandas.read_csv("rows.csv", float_precision="round_trip")
    pandas.testing.assert_frame_equal(pandas.DataFrame(run.evaluations),
                                      printed.fillna({"reason": "", "m": ""}))
    assert "importance" not in program("status --json --brief a").stdout
    assert run.importance["x"] > 0.9 and run.status == status("a")


@pytest.mark.parametrize("objectives", [None, ["a", "b"]])
def test_results_leave_out_genes_that_do_not_matter(objectives):
    genes = {"x": {"min": 0, "max": 1}, "kernel": {"choices": ["poly", "rbf"]},
             "degree": {"type": "integer", "min": 2, "max": 4, "when": {"kernel": "poly"}},
             "signs": {"choices": ["1", "-"], "count": 2, "when": {"kernel": "poly"}}}

    def play(genes):
        merit = genes["x"] + (genes["kernel"] == "rbf")
        return [merit, -merit] if objectives else merit

    run = forage.run(play, genes, "a", objective=objectives, population=16, generations=0,
                     quiet=True)
    members = run.front if objectives else run.population()
    is_poly = members.genes["kernel"] == "poly"
    assert 0 < is_poly.sum() < len(members)
    assert [list(each) for each in members] == [[*genes][:4 if poly else 2] for poly in is_poly]
    assert (np.isnan(members.genes["degree"]) == ~is_poly).all()
    assert all(type(each["degree"]) is int and {*each["signs"]} <= {"1", "-"}
               for each in members if "degree" in each)
    assert set(run.evaluations["signs[0]"]) == {"1", "-", ""}
    assert objectives or list(run.best.genes) == ["x", "kernel"]
    again = forage.run(play, genes, "b", objective=objectives, population=16, generations=0,
                       quiet=True, start_from=members)
    assert all(each in list(again.population()) for each in members)


def test_a_status_does_not_mix_two_states():
    forage.run(lambda genes: genes["x"], PLANE, "a", **BRIEF)
    Path("a/champion.json").rename("later.json")
    stopped = forage.load("a")
    expected = status("a")
    Path("later.json").rename("a/champion.json")
    assert stopped.status == expected and "ended_by" not in expected


def test_points_and_results_come_as_python_has_them():
    def play(genes):
        return -genes["x"] ** 2

    points = [{"x": x, "y": np.float32(0.5)} for x in (0.125, 0.25, 0.375, 0.5, 0.625)]
    first = forage.run(play, PLANE, **{**BRIEF, "generations": 0},
                       start_from=[points[0], pandas.DataFrame(points[1:3]).set_index("x"),
                                   points[3:]])
    assert list(first.population(0))[:5] == points
    trials = pandas.DataFrame({"number": [0, 1], "value": [-0.5625, np.nan], "params_y": 0,
                               "params_x": [0.75, 0.875], "state": ["COMPLETE", "FAIL"]})
    second = forage.run(play, PLANE, start_from=[first.best, first.population(0)], seed=2, **BRIEF,
                        reuse=[trials, first.evaluations, {"x": 1, "y": 0, "score": -1}])
    reused = second.evaluations[second.evaluations["purpose"] == "reused"]
    assert {0.75, 1, *first.evaluations["x"]} <= set(reused["x"][reused["status"] == "ok"])


def test_a_function_can_have_a_folder_for_each_game():
    write("deck/input", "{x}")
    forage.run(lambda genes: float(Path("input").read_text()), PLANE, "runs/a", case="deck",
               template="deck/input", **BRIEF)
    assert (dataset("runs/a", "fitness") == dataset("runs/a", "genomes")[..., 0]).all()


def test_a_sweep_and_its_runs():
    forage.sweep(lambda genes, seed: genes["x"], PLANE, "a", repeats=2,
                 **{**BRIEF, "population": range(8, 13, 4)})
    sweep = forage.load("a")
    assert sorted(group["settings"]["population"] for group in sweep.groups) == [8, 12]
    assert sorted(sweep.summary["mean"]) == sorted(run.best.mean for run in sweep.runs)
    assert len(sweep.runs) == 4 and len(sweep.history) == 16


def test_odd_choices_keep_their_text_in_a_sweep_and_through_reuse():
    choices = ["1", "'tis", "=a", "plain"]
    genes = {"x": {"min": 0, "max": 1}, "word": {"choices": choices}}
    sweep = forage.sweep(lambda genes: genes["x"], genes, "a", repeats=1,
                         **{**BRIEF, "population": [24, 32]})
    assert set(sweep.evaluations["word"]) == set(choices)
    again = forage.run(lambda genes: genes["x"], genes, "b", reuse=sweep.runs[0].evaluations,
                       **BRIEF).evaluations
    assert set(again["word"][again["purpose"] == "reused"]) == set(choices)


def test_load_reads_a_built_in_game():
    program("run", SMALL, "--out a")
    run = forage.load("a")
    assert (run.population(4).genomes == dataset("a", "genomes")[4]).all()
    (genes,) = run.best.genes.values()
    assert "".join(map(str, genes)) == status("a")["best"]["genome"]
    for name in ("format-1-robi", "format-1-adaptio"):
        old = forage.load(ROOT / "tests" / "stored" / name)
        assert list(old.best.genes) == list(old.population()[0])


def test_errors_are_exceptions(capsys):
    with pytest.raises(forage.BadInput, match="^run has no flag .*did you mean --population"):
        forage.run(lambda genes, seed: 0, PLANE, "a", populaton=8)
    with pytest.raises(ValueError, match="gene 'x' needs"):
        forage.run(lambda genes, seed: 0, [{"name": "x", "min": 1, "max": 0}], "a")
    with open(__file__) as file, pytest.raises(forage.BadInput, match="cannot be sent"):
        lock = file.buffer
        forage.run(lambda genes, seed: lock, PLANE, "a")
    with pytest.raises(forage.Error, match="ZeroDivisionError"):
        forage.run(lambda genes, seed: 1 / 0, PLANE, "a", **BRIEF)
    assert capsys.readouterr().err.count("Traceback") == 1
    assert forage.run(lambda genes, seed: 1, PLANE, "a", **BRIEF).best.mean == 1


def test_a_changed_function_is_refused_and_the_folder_keeps_its_own(monkeypatch):
    monkeypatch.setenv("FORAGE_OUTAGE_SECONDS", "0")
    forage.run(lambda genes, seed: genes["x"], PLANE, "a", **BRIEF)
    with pytest.raises(forage.BadInput, match="the function has changed"):
        forage.run(lambda genes, seed: genes["y"], PLANE, "a", **BRIEF)
    with pytest.raises(forage.BadInput, match="the function has changed"):  # where no game has been
        forage.run(lambda genes, seed: 9 if genes["x"] == 0.5 else genes["x"], PLANE, "a", **BRIEF)
    with pytest.raises(forage.Error, match="ZeroDivisionError"):
        forage.run(lambda genes, seed: 1 / 0, PLANE, "a", allow_algorithm_change=True,
                   **{**BRIEF, "generations": 4})
    program("resume a --generations 5")
    assert (dataset("a", "fitness") == dataset("a", "genomes")[..., 0]).all()


def test_a_changed_value_is_named():
    scope = {"SCALE": 1, "OFFSET": 0}
    play = eval("lambda genes: genes['x'] * SCALE + OFFSET", scope)
    forage.run(play, PLANE, "a", **BRIEF)
    scope["SCALE"] = 2
    with pytest.raises(forage.BadInput, match=r"uses \(SCALE\) has changed"):
        forage.run(play, PLANE, "a", **BRIEF)


CELL = """
    import dataclasses, enum, functools, os, pathlib, numpy as np, helper
    class Metal(enum.Enum):
        STEEL = 1
    @dataclasses.dataclass
    class Beam:
        metal: Metal = Metal.STEEL
        @property
        def width(self): return 10
    DATA, NAMES, HERE = np.arange(20), {"a", "b", "c", "d"}, pathlib.Path("data").absolute()
    unused, rng, beam = os.getpid(), np.random.default_rng(), Beam()
    @functools.cache
    def depth(n, step=30): return n and depth(n - 1) + step
    def play(genes): return DATA.sum(), NAMES, HERE, rng.random(), beam.width, depth(2), helper.f
    """


def test_a_functions_digest_follows_what_it_uses_and_nothing_else():
    """Each cell is run as a notebook would, at another place, and the function is then called."""
    write("lab/helper.py", "def f(): pass")
    write("lab/cell", CELL)
    write("lab/notebook.py", """
        import sys
        from forage._function import files_of
        def entry(): return files_of(play, "out/.function", ".")["function.py"]
        for i, edit in enumerate(["", "", "10", "20", "30", '"d"', '"data"']):
            text = open("cell").read().replace(edit, edit and edit[:-1] + "1" + edit[-1])
            exec(compile("\\n" * i + text, f"cell {i}", "exec"))
            before, _ = entry(), play({})
            assert before == entry() and before.endswith(b"uses ../../helper.py\\n")
            print(before.split()[6], file=sys.stderr)
        """)
    with python("notebook.py", cwd="lab") as one:
        digests = one.communicate()[1].splitlines()
    Path("lab").rename("moved")
    with python("notebook.py", cwd="moved") as other:
        assert other.communicate()[1].splitlines() == digests and not other.returncode, digests
    assert digests[0] == digests[1] and len(set(digests)) == 6


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_scripts_function_can_use_a_pool(method):
    write("script.py", f"""
        import concurrent.futures, multiprocessing, forage
        class Site:
            def __init__(self, x): self.x = x
        def visit(site): return Site(2 * site.x)
        def play(genes):
            context = multiprocessing.get_context("{method}")
            with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
                return pool.submit(visit, Site(genes["x"])).result().x
        forage.run(play, {PLANE}, "a", population=4, generations=0, final_games=1, quiet=True)
        """)
    with python("script.py") as script:
        assert script.communicate()[1] == ""
    assert (dataset("a", "fitness") == 2 * dataset("a", "genomes")[..., 0]).all()


def test_a_run_that_is_refused_midway_keeps_its_function():
    def play(genes, seed):
        return {} if os.path.exists("outage") and any(Path("a").glob("*/gen-*.h5")) else genes["x"]

    Path("outage").touch()
    with pytest.raises(forage.BadInput, match="no 'score'"):
        forage.run(play, PLANE, "a", **{**BRIEF, "generations": 10 ** 8}, checkpoint_seconds=0.01)
    Path("outage").unlink()
    program(f"resume a --generations {status('a')['generation'] + 1}")
    assert status("a")["state"] == "finished"


def test_draws_that_were_imported_by_name_follow_the_seed():
    gauss, rand = random.gauss, np.random.rand
    forage.run(lambda genes, seed: gauss(0, 1) + rand(), PLANE, "a", **BRIEF)
    forage.run(lambda genes, seed: random.gauss(0, 1) + np.random.rand(), PLANE, "b", **BRIEF)
    assert_same_run("a", "b")


def test_a_script_without_a_guard_runs_once_and_its_run_outlives_a_move():
    write("lab/helper.py", "def offset(): return float(open('offset').read())")
    write("lab/offset", "10")
    write("lab/script.py", f"""
        import functools, forage, helper
        print(file=open("runs.log", "a"))
        @functools.cache
        def offset(depth): return offset(depth - 1) if depth else helper.offset()
        def play(genes, seed): return genes["x"] + offset(2)
        forage.run(play, {PLANE}, "runs/a", **{BRIEF})
        """)
    with python("script.py", cwd="lab") as script:
        assert script.communicate()[1] == ""
    Path("lab").rename("moved")
    program("resume moved/runs/a --generations 5")
    assert lines_of("moved/runs.log") == [""]
    assert 9 <= dataset("moved/runs/a", "fitness").min()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_run_saves_and_stops_with_python(stop):
    """The signal goes to Python alone, which is told that it is a notebook's kernel."""
    Path("work").mkdir()
    code = f"""if True:
        import forage, sys
        sys.modules["ipykernel"] = sys
        forage.run(lambda genes, seed: genes["x"] + seed % 5, {PLANE}, "../a", generations=10 ** 8)
        """
    with python("-c", code, cwd="work") as script:
        while "] generation" not in (line := script.stderr.readline()):
            assert line
        script.send_signal(stop)
        said = script.communicate()[1]
    assert "\033" not in line and ("KeyboardInterrupt" in said) == (stop == signal.SIGINT)
    wait_until(lambda: status("a")["state"] == "stopped")
    assert status("a")["generation"] >= 0
    assert_all_end("work")


@pytest.mark.parametrize("launcher", ["", "/usr/bin/env"])
def test_an_interrupt_of_python_alone_does_not_await_a_long_game(launcher):
    """Under a launcher, it takes a second one."""
    Path("work").mkdir()
    code = f"""if True:
        import forage, time
        def play(genes, seed): open("begun", "w"), time.sleep(1000)
        forage.run(play, {PLANE}, "../a", launcher="{launcher}", quiet=True)
        """

    def has_ended():
        if launcher:
            script.send_signal(signal.SIGINT)
        return not working_in("a")  # where the keepers are

    script = python("-c", code, cwd="work")
    try:
        wait_until(Path("work/begun").exists)
        script.send_signal(signal.SIGINT)
        wait_until(has_ended)
    finally:
        script.kill()
        script.communicate()
    assert_all_end("work")
