"""A Python function or a program as the game: what it gets, what it may say, and how it fails."""
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import assert_same_run, checkpoints, dataset, forage, messages, refusal, score, status
from simulators import BOWL, BRIEF, EVERY_KIND, PLANE, lines_of, project, write


def test_genes_arrive_in_their_own_types():
    project("""
        import json, numpy as np
        def play(genes, seed):
            assert type(seed) is int and 0 < seed < 2 ** 31
            assert [type(genes[name]) for name in ("real", "n", "cs")] == [float, int, list]
            assert [genes[name].dtype for name in ("w", "ns", "tour")] == [float, int, int]
            with open("python.log", "a") as log:
                log.write(json.dumps(genes, default=np.ndarray.tolist) + "\\n")
            genes["w"][:] = 7
            if type(genes["c"]) is list:
                genes["c"].clear()
            return 0
        """, EVERY_KIND)
    write("log.sh", """
        cat "$1" >>genome.log; shift
        printf "%s|" "$@" >>words.log; echo >>words.log
        echo 0
        """)
    flags = "--genes genes.json --population 30 --generations 0 --threads 1 --out"
    forage("run --python sim.py:play", flags, "a")
    forage("run --command 'sh log.sh {genome} {c} --n={n} {real} {ns} t={tour} {{n}} ${n}'",
           "--in-place", flags, "b")
    given = [json.loads(line) for line in lines_of("genome.log")]
    assert {json.dumps(genes) for genes in given} == set(lines_of("python.log"))
    assert {repr(genes["c"]) for genes in given} == set(map(repr, EVERY_KIND[5]["choices"]))
    assert [genes["w"] for genes in given[:30]] == dataset("b", "genomes")[0, :, 2:5].tolist()
    for genes, words in zip(given, lines_of("words.log"), strict=True):
        choice = genes["c"] if type(genes["c"]) is str else json.dumps(genes["c"]).replace(" ", "")
        assert sorted(genes["tour"]) == [0, 1, 2, 3]
        assert words == "{}|--n={}|2.0|{}|{}|t={},{},{},{}|{{n}}|${{n}}|".format(
            choice, genes["n"], *genes["ns"], *genes["tour"])
    assert not Path("oops").exists()


def test_what_python_prints_reads_or_draws_disturbs_nothing():
    project("""
        import os, random, sys, numpy as np
        print("1e9")
        def play(genes, seed):
            print("!1e9\\n" * 5000)
            os.write(1, b"1e9\\n")
            assert sys.stdin.read() == ""
            return np.float32(genes["x"] + random.random() + np.random.rand() + hash("a") % 5)
        if __name__ == "__main__":
            raise SystemExit("imported, not run")
        """)
    assert "1e9" not in forage("run --python sim.py:play", BRIEF, "--out a").stderr
    shown = forage("run --python sim.py:play", BRIEF, "--threads 3 --out b",
                   env={**os.environ, "FORAGE_SHOW_OUTPUT": "1"})
    assert "1e9" in shown.stderr and "1e9" not in shown.stdout
    assert_same_run("a", "b")
    assert dataset("a", "fitness").max() < 7 and not status("a")["invalid_genomes"]


@pytest.mark.parametrize("draw", ["random.random() - random.Random(seed).random()",
                                  "np().random.rand() - np().random.RandomState(seed).rand()"])
def test_a_draw_is_seeded_however_late_it_comes(draw):
    project(f"""
        import itertools, random
        games, np = itertools.count(), lambda: __import__("numpy")
        assert random.random() == random.Random(0).random()
        def play(genes, seed):
            return {draw} if next(games) > 2 else 0
        """)
    forage("run --python sim.py:play", BRIEF, "--threads 1 --out a")
    assert not dataset("a", "fitness").any()


def test_a_module_of_a_package_runs_in_the_python3_on_the_path():
    write("genes.json", json.dumps(PLANE))
    write("signal.py", "raise ImportError('not the one that the worker needs')")
    write("lab/__init__.py", "")
    write("lab/parts.py", "import os; MARK = float(os.environ['MARK'])")
    write("lab/sim.py", "from .parts import MARK\ndef play(genes, seed): return MARK")
    write("bin/python3", f'#!/bin/sh\necho a banner\nMARK=5 exec {sys.executable} "$@"')
    Path("bin/python3").chmod(0o755)
    environment = {**os.environ, "FORAGE_PYTHON": "", "PATH": f"{os.getcwd()}/bin:/usr/bin:/bin"}
    assert score("0,0 --python lab/sim.py:play --genes genes.json --games 1",
                 env=environment)["mean"] == 5


def test_objectives_and_constraints_come_by_name():
    project("""
        import numpy as np
        def play(genes, seed):
            return {"cost": np.array([genes["x"]]), "over": 0.5 - genes["x"], "note": object()}
        """)
    forage("run --python sim.py:play --genes genes.json --objective cost:min --constraint over",
           "--population 20 --generations 30 --out a")
    assert 0.5 <= status("a")["best_genes"]["x"] < 0.55


def test_a_bare_nan_is_invalid_whatever_the_objectives():
    project("""
        def play(genes, seed):
            return float("nan") if genes["x"] > 0 else {"a": genes["x"], "b": genes["y"], "c": 0}
        """)
    forage("run --python sim.py:play --objective a --objective b:min --constraint c", BRIEF,
           "--generations 0 --out a")
    assert 0 < status("a")["invalid_genomes"] == (dataset("a", "genomes")[0, :, 0] > 0).sum()


def test_a_forked_copy_of_python_leaves_with_its_status_and_never_answers():
    project("""
        import os, sys
        def status_of_copy():
            return os.waitstatus_to_exitcode(os.waitpid(os.fork() or sys.exit(3), 0)[1])
        at_import = status_of_copy()
        def play(genes, seed): return at_import + status_of_copy()
        """)
    assert score("0,0 --python sim.py:play --genes genes.json --games 3")["mean"] == 6


def test_a_workers_late_extra_result_is_not_retried_away():
    """The second line for a game comes only once the next has been asked for. The wait for the
    worker to end is no game's time, and so draws no notice."""
    project(BOWL)
    write("late.sh", """
        trap '' TERM
        read -r game; echo 1
        read -r game; sleep 0.3; printf '2\\n3\\n'; sleep 1000
        """)
    assert "just one" in refusal("score 0,0 --worker 'sh late.sh' --genes genes.json --games 2",
                                 "--threads 1")


@pytest.mark.parametrize("flags, code, said", [
    ("--python sim.py:broken", 1, "NameError: name 'typo' is not defined"),
    ("--python sim.py:nothing", 1, "must be a number, not None"),
    ("--python sim.py:paly", 1, "has no attribute 'paly'"),
    ("--python absent.py:play", 1, "absent.py"),
    ("--python needs.py:play", 1, "No module named 'absent'"),
    ("--python sim.py:play", 2, "no 'score'"),
    ("--python sim.py:play --objective cots:min", 2, "no 'cots', only 'cost'"),
    ("--command 'echo 1' --constraint mass", 2, "no 'mass'"),
    ("--command './absent {x}'", 1, "cannot start ./absent"),
    ("--command 'echo done'", 1, "neither a number nor a JSON object: 'done'"),
    ("--command true", 1, "no result"),
    ("--command 'sh -c \"echo 1; exit 3\"'", 1, "exited with status 3"),
    ("--command 'echo 1' --workdir absent", 1, "cannot enter absent"),
    ("--worker 'sh -c \"while read a; do printf \\\"1\\\\n2\\\\n\\\"; done\"'", 2, "just one"),
])
def test_a_broken_simulator_ends_the_run_and_seals_nothing(flags, code, said):
    project("""
        def play(genes, seed): return {"cost": 1}
        def broken(genes, seed): return typo
        def nothing(genes, seed): pass
        """)
    write("needs.py", "import absent")
    result = forage("run --quiet --retries 1", flags, BRIEF, "--out a", code=code)
    assert said in messages(result.stderr)[-1]
    assert result.stderr.count("Traceback") == ("broken" in flags or "needs" in flags)
    assert not checkpoints("a")
    forage("run --command 'echo {x}'", BRIEF, "--out a")


@pytest.mark.parametrize("failure, said", [
    ("raise ValueError('too far')", "ValueError: too far"), ("os.abort()", "signal 6")])
def test_a_genome_that_keeps_failing_is_invalid_and_logged(failure, said):
    """Most genomes fail, the first among them, and still the function is not taken for broken."""
    project(f"""
        import os, sys
        def play(genes, seed):
            if genes["x"] < 0.3:
                print(genes["x"], file=open("failed.log", "a"))
                print("the mesh is tangled\\033[2J", file=sys.stderr)
                {failure}
            return genes["x"]
        """)
    result = forage("run --python sim.py:play --genes genes.json --retries 1",
                    "--population 8 --generations 0 --threads 1 --out a")
    x, fitness = dataset("a", "genomes")[0, :, 0], dataset("a", "fitness")[0]
    assert x[0] < 0.3 < x.max() and (fitness == np.where(x < 0.3, -np.inf, x)).all()
    assert lines_of("failed.log").count(str(x[0])) == 2
    assert said in result.stderr and f'"x": {x[0]}' in result.stderr
    assert "the mesh is tangled" in result.stderr and "\033" not in result.stderr


def test_a_simulator_that_stops_working_spoils_no_genome():
    project(BOWL)
    write("sim.sh", """
        echo >>calls
        if [ -e outage ] && [ $(wc -l <calls) -gt 20 ]; then echo no licence >&2; exit 1; fi
        echo "$1"
        """)
    flags = "--command 'sh sim.sh {x}' --in-place " + BRIEF + " --generations 5 --threads 1"
    Path("outage").touch()
    result = forage("run", flags, "--out a", code=1,
                    env={**os.environ, "FORAGE_OUTAGE_SECONDS": "0.2"})
    assert "stopped working" in result.stderr and "no licence" in result.stderr
    Path("outage").unlink()
    forage("resume a")
    forage("run", flags, "--out b")
    assert_same_run("a", "b")


@pytest.mark.parametrize("output, mean", [
    ("1\n2\r\n\r\n", 2), ("50%\r100%\r2", 2), ("x" * 6_000_000 + "\n2\n", 2), ("nan\n", None),
    ('{"score": 1}\n{\r\n  "more": {\r\n  },\r\n  "score": 2\r\n}\r\n', 2)],
    ids=["CRLF", "a progress bar", "much chatter", "NaN", "indented"])
def test_a_commands_last_line_counts(output, mean):
    project(BOWL)
    Path("output").write_bytes(output.encode())
    assert score("0,0 --command 'cat output' --genes genes.json --games 2")["mean"] == mean


def test_reading_starts_nothing():
    project("open('started', 'w')\ndef play(genes, seed): return genes['x']")
    forage("run --python sim.py:play", BRIEF, "--generations 5 --keep-every 4 --out a")
    Path("started").unlink()
    for words in ("status a", "export a history", "export a summary", "export a population",
                  "report a", f"sweep --python sim.py:play {BRIEF} --dry-run --out b"):
        forage(words)
        assert not Path("started").exists(), words
    assert "--rebuild" in refusal("export a population --generation 2")
    assert not Path("started").exists()
    forage("export a population --generation 2 --rebuild")
    assert Path("started").exists()


def test_a_run_finds_its_simulator_from_elsewhere_and_after_a_move(tmp_path, monkeypatch):
    Path("first").mkdir()
    monkeypatch.chdir("first")
    project("""
        import os
        open("data")
        print(os.getcwd(), file=open(os.environ["LOG"], "w"), flush=True)
        def play(genes, seed): return genes["x"]
        """)
    Path("data").touch()
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    forage("run --python sim.py:play", BRIEF, "--out runs/a")
    monkeypatch.chdir(tmp_path)

    def folder_used(*words, **options):
        Path("log").unlink()
        forage(*words, **options)
        return Path(*lines_of("log")).name

    assert folder_used("resume first/runs/a --generations 3") == "first"
    shutil.copytree("first", "copy")
    assert folder_used("score copy/runs/a --games 1") == "copy"
    shutil.copytree("first/runs", "archive/runs")
    assert folder_used("resume archive/runs/a --generations 4") == "first"
    Path("first").rename("moved")
    assert folder_used("resume moved/runs/a --generations 4") == "moved"
    Path("moved").rename("again")
    assert folder_used("run --python sim.py:play", BRIEF, "--generations 5 --out runs/a",
                       cwd="again") == "again"


def test_an_edited_simulator_is_noticed():
    project(BOWL)
    forage("run --python sim.py:play", BRIEF, "--out a")
    write("sim.py", "def play(genes, seed): return 5")
    for length in (2, 3):
        said = refusal("run --quiet --python sim.py:play", BRIEF, f"--generations {length} --out a")
        assert "sim.py" in said and "--allow-algorithm-change" in said


@pytest.mark.parametrize("flags, said", [
    ("--python sim.py:play", "give --genes"),
    ("--genes genes.json", "give one of --python"),
    ("--genes genes.json --python sim.py:play --worker cat", "give one of --python"),
    ("--genes genes.json --python sim.py", "FILE.py:FUNCTION"),
    ("--genes genes.json --command 'sim {z}'", "{z} is not a gene"),
    ("--genes genes.json --command 'sim {x} | tail'", "no shell"),
    ("--genes genes.json --worker 'sim \"a'", "not closed"),
    ("--genes sim.py --worker cat", "sim.py: line 1, column"),
])
def test_bad_flags_are_refused_before_any_work(flags, said):
    project(BOWL)
    assert said in refusal("run", flags, "--out a")
    assert not Path("a").exists()
