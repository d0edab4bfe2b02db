"""What `status`, a run's last words and its page tell the user to look at, and to do next."""
import json
from pathlib import Path

import pytest

from harness import forage, messages, status
from simulators import project, write
from viewing import paste, report

RUN = "run --python sim.py:play --genes genes.json --threads 1 --out a"


def test_a_champion_on_a_bound_is_named_with_a_command_that_goes_beyond():
    genes = {"x": {"min": -9, "max": 9}, "y": {"min": -9, "max": 9}}
    project("""
        def play(genes):
            x, y = genes["x"], genes["y"]
            return -(x - 12) ** 2 - y ** 2 if y < 3 else float("nan")
        """, genes)
    said = forage(RUN, "--budget 100").stdout
    assert status("a")["on_bounds"] == {"x": "max"} and "on a bound  x at its max;" in said
    assert "failing     depends mostly on y\n" in forage("status a").stdout
    page = report("a")["run"]
    assert page["widening"] in said and page["onward"].endswith(" --budget 200")

    write("elsewhere/wider.json", json.dumps({**genes, "x": {"min": -9, "max": 20}}))
    wider = paste(page["widening"] + " --threads 1 --out b")
    state = status(wider)
    assert "on_bounds" not in state and state["best_genes"]["x"] == pytest.approx(12, abs=0.01)
    rows = list(map(json.loads, forage("export", wider, "evaluations --json").stdout.splitlines()))
    played = [row for row in rows if row["purpose"] != "reused"]
    assert state["reused"] == len(rows) - len(played) > 50
    assert f"; {state['reused']} were reused" in forage("status", wider).stdout
    assert sum(each["count"] for each in state["failures"]) == sum(
        row["status"] != "ok" for row in played)


@pytest.mark.parametrize("length, offered", [
    ("--population 30 --games 2 --generations 4", "--budget 300"),
    ("--evolve-for 0.5", "--evolve-for 0.5")])
def test_the_run_with_wider_bounds_is_as_long_as_the_first(length, offered):
    project("def play(genes): return genes['x']", {"x": {"min": 0, "max": 1}})
    said = forage(RUN, "--start-from 1", length).stdout
    assert f" --genes wider.json {offered}\n" in said


def test_only_a_bound_that_may_hold_a_gene_back_counts():
    genes = {"near": ({"min": 1, "max": 2}, 1.0001), "inside": ({"min": 1, "max": 2}, 1.01),
             "zero": ({"min": 0, "max": 1}, 1e-9), "small": ({"min": 0, "max": 1e4}, 1),
             "decades": ({"min": 1e-9, "max": 1, "log": True}, 1e-8),
             "open": ({"min": 0, "default": 1}, 0.5),
             "last": ({"type": "integer", "min": 1, "max": 9000}, 9000),
             "next": ({"type": "integer", "min": 1, "max": 9000}, 8999),
             "switch": ({"type": "integer", "min": 0, "max": 1}, 1),
             "fixed": ({"min": 2, "max": 2}, 2), "word": ({"choices": ["a", "b", "c"]}, "c")}
    start = {name: value for name, (_, value) in genes.items()}
    project(f"def play(genes): return float(genes == {start})",
            {name: row for name, (row, _) in genes.items()})
    write("start.json", json.dumps(start))
    forage(RUN, "--start-from start.json --search ga --population 4 --generations 0")
    assert status("a")["on_bounds"] == {"near": "min", "zero": "min", "last": "max"}


@pytest.mark.parametrize("noise", ["no", "yes"])
def test_training_flatters_a_leader_only_under_noise(noise):
    project("def play(genes, seed): return genes['x']")
    forage(RUN, "--search ga --population 4 --generations 1 --noise", noise)
    Path("a/champion.json").unlink()
    said = forage("status a").stdout
    assert " in training" in said and ("flatters" in said) == (noise == "yes")


@pytest.mark.parametrize("printed, cause", [
    ("Warning: slow\n Error: out of interval\r\nError: so it fails", "Error: out of interval; "),
    ("At line 3\nFortran runtime error: End of file", "Fortran runtime error: End of file; "),
    ("*ERROR in e_c3d: bad element", "*ERROR in e_c3d: bad element; "),
    ("L2 error: 0.003\nerror = 1e-3\n0 errors were found\nerrors are logged", "")])
def test_a_programs_own_error_leads_the_reason(printed, cause):
    project("")
    write("printed", printed)
    said = forage("score 0,0 --genes genes.json --retries 0 --games 1 --command",
                  "'sh -c \"cat printed >&2; exit 3\"'", code=1).stderr
    assert messages(said)[-1].endswith(f": {cause}it exited with status 3")


@pytest.mark.parametrize("first_line", ["#!/bin/sh\r", "#!/usr/bin/env sh\r", "#!/absent"])
def test_a_script_with_windows_line_endings_is_told_so(first_line):
    project("")
    write("sim.sh", f"{first_line}\necho 1\n")
    Path("sim.sh").chmod(0o755)
    said = forage("score 0,0 --genes genes.json --retries 0 --games 1 --command ./sim.sh",
                  code=1).stderr
    assert ("Windows line endings" in messages(said)[-1]) == first_line.endswith("\r")
