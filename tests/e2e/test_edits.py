"""An edited simulator's results are never mixed with the earlier ones, unless that is asked for."""
import json
import os
from pathlib import Path

import pytest
from harness import dataset, forage, messages, refusal, status
from simulators import BRIEF, PLANE, project, write

PYTHON = "--python sim.py:play " + BRIEF
ALLOW = "--allow-algorithm-change"


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


@pytest.mark.parametrize("simulator, edited", [
    ("--python sim.py:play", "sim.py"), ("--python sim.py:play", "lab/parts.py"),
    ("--command 'sh sim.sh {x}'", "sim.sh"), ("--command 'sh sim.sh {x} --in=data'", "data"),
    ("--worker ./worker", "worker"), ("--command './wrapper {x}'", "bin/solver")])
def test_a_change_between_turns_is_refused_though_no_stored_game_shows_it(simulator, edited):
    project("from lab import parts\ndef play(genes): return genes['x']  # old")
    write("lab/parts.py", "# old")
    write("sim.sh", "echo $1 # old")
    write("data", "old")
    write("worker", "#!/bin/sh\nwhile read -r game; do echo 1; done # old")
    write("wrapper", "#!/usr/bin/env bash\n# plot.py shows it\nsh bin/step.sh $1")
    write("bin/step.sh", '"$(dirname "$0")"/solver $1')
    write("bin/solver", "#!/bin/sh\necho $1 # old")
    write("plot.py", "# old")
    for name in ("worker", "wrapper", "bin/solver"):
        Path(name).chmod(0o755)
    forage("run", simulator, BRIEF, "--generations 0 --out a")
    edit("plot.py", "old", "new")
    os.utime(edited, (1, 1))
    forage("resume a --generations 1")
    edit(edited, "old", "new")
    for length in (1, 2):
        said = refusal(f"resume a --quiet --generations {length}")
        assert f"{edited} has changed" in said and ALLOW in said
    assert status("a")["state"] == "finished"
    forage("resume a --generations 2", ALLOW)
    forage("resume a --generations 3")


@pytest.mark.parametrize("simulator",
                         ["--command 'sh {0}/sim.sh {{x}}'", "--python {0}/sim.py:play"])
def test_a_change_while_a_run_goes_stops_it(simulator):
    """The 20th game saves the file, and ends its process, so that the next would load it."""
    here = os.getcwd()
    project(f"""
        import os
        def play(genes):
            with open("{here}/calls", "a") as calls:
                if calls.write("\\n") + calls.tell() == 21:
                    os.system("sed -i s/'+ 0'/'+ 100'/ {here}/sim.py")
                    os._exit(1)
            return genes["x"] + 0
        """)
    write("sim.sh", f"""
        echo >>{here}/calls
        [ $(wc -l <{here}/calls) != 20 ] || sed -i '$s/$1/100/' {here}/sim.sh
        echo $1
        """)
    name = "sim.sh" if "command" in simulator else "sim.py"
    before = Path(name).read_text()
    said = forage("run", simulator.format(here), BRIEF, "--generations 5 --threads 1 --out a",
                  code=2).stderr
    assert f"{name} has changed while" in messages(said)[-1]
    assert "has changed" in refusal("resume a --quiet")
    Path(name).write_text(before)
    forage("resume a")
    assert (dataset("a", "fitness") == dataset("a", "genomes")[..., 0]).all()


def test_a_file_that_the_simulator_writes_is_not_part_of_it():
    write("genes.json", json.dumps(PLANE))
    write("sim.sh", "echo $1 >>$2; echo $1")
    write("trials.csv", "x\n")
    forage(f"run --command 'sh sim.sh {{x}} {os.getcwd()}/trials.csv'", BRIEF, "--out a")
    forage("resume a --generations 3")


def test_the_runs_of_a_sweep_have_one_simulator():
    project("def play(genes): return typo")
    sweep = f"sweep --quiet {PYTHON} --threads 1 --retries 0 --out a --repeats"
    assert "name 'typo' is not defined" in forage(sweep, "1", code=1).stderr
    write("sim.py", "def play(genes): return genes['x']  # old")
    forage(sweep, "1")
    edit("sim.py", "old", "new")
    assert "sim.py has changed" in refusal(sweep, "1")
    assert "sim.py has changed" in refusal(sweep, "2")
    forage(sweep, "2", ALLOW)
    forage(sweep, "3")

    write("sim.py", """
        import os
        def play(genes): return os.system("echo >>sim.py; sleep 0.02")
        """)
    said = forage(sweep.replace("--out a", "--out b"), "3", code=2).stderr
    assert "sim.py has changed" in said and len(list(Path("b").glob("runs/**/champion.json"))) == 0
