"""Whose fault a failure is, and what a turn does about games that hang or rules that change."""
import csv
import resource
import subprocess
from pathlib import Path

from calls import calls, run, simulator, words
from harness import (MPIEXEC, assert_same_run, command, dataset, forage, refusal, start, status)
from simulators import write

CMA = "--search cma --population 8"


def test_a_worker_that_leaks_changes_no_bit():
    simulator("""
        def play(genes, seed):
            if os.path.exists("leak"):
                os.open(os.devnull, os.O_RDONLY)
            return hill(genes)
        """)
    run(f"{CMA} --generations 60", "calm")
    Path("leak").touch()
    state = run(f"{CMA} --generations 60 --threads 2",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)))
    assert_same_run("a", "calm")
    assert "Too many open files" in str(state["failures"])


def test_a_short_outage_is_waited_out_and_changes_no_bit():
    simulator("""
        def play(genes, seed):
            if os.path.exists("outage") and os.path.getsize("calls") > 2000:
                raise OSError("no licence")
            if genes["y"] > 2.5:
                raise ValueError("the mesh failed")
            note(genes, seed)
            return hill(genes)
        """)
    Path("outage").touch()
    Path("calls").touch()
    with start(words(f"{CMA} --generations 12 --threads 3")) as running:
        while "waiting up to" not in (line := running.stderr.readline()):
            assert line
        Path("outage").unlink()
        running.communicate(timeout=120)
    assert running.returncode == 0
    run(f"{CMA} --generations 12", "calm")
    assert_same_run("a", "calm")


def test_a_bad_node_is_named_and_changes_no_bit():
    simulator("""
        def play(genes, seed):
            if "BROKEN" in os.environ:
                raise OSError("the disk is gone")
            time.sleep(0.005)
            return hill(genes)
        """)
    flags = f"{CMA} --generations 15 --threads 2"
    one = command(words(flags))
    result = subprocess.run(
        [MPIEXEC, "-n", "1", *one, *": -n 1 env BROKEN=1 SLURMD_NODENAME=node7".split(), *one],
        text=True, capture_output=True, timeout=300, stdin=subprocess.DEVNULL)
    assert result.returncode == 0 and "fail on node7" in result.stderr, result.stderr
    run(flags, "calm")
    assert_same_run("a", "calm")


def test_a_simulator_that_raises_nearly_everywhere_is_searched_on_ranks():
    simulator("""
        def play(genes, seed):
            if genes["x"] < 4.5:
                raise ValueError("too far left")
            return -abs(genes["x"] - 4.8)
        """)
    assert run("--search cma --threads 1", ranks=3)["best"]["mean"] > -0.01


def test_a_game_that_hangs_is_named_and_a_timeout_cures_it_on_resume():
    simulator("""
        def play(genes, seed):
            note(genes, seed)
            time.sleep(1e6 if genes["x"] == 3 else 0)
            return hill(genes)
        """)
    with start(words(f"{CMA} --generations 3 --start-from 3,0 --threads 2")) as running:
        while "--timeout SECONDS" not in (line := running.stderr.readline()):
            assert line
        assert '"x": 3' in running.stderr.readline()
        running.terminate()
    assert forage("resume a --max-time 0.1 --outcome -").stdout.endswith("outcome: stalled\n")
    before = sum("[3.0, 0.0]" in call for call in calls())
    forage("resume a --timeout 1")
    assert status("a")["state"] == "finished" and dataset("a", "fitness")[0, 0] == -float("inf")
    assert sum("[3.0, 0.0]" in call for call in calls()) - before == 2


WITH_HELPER = """
    import helper
    def play(genes, seed):
        note(genes, seed)
        time.sleep(0.1)
        return helper.FACTOR * hill(genes)
    """


def test_changed_rules_are_found_beside_the_games_and_leave_no_trace():
    simulator(WITH_HELPER)
    write("factor", "1")
    write("helper.py", "FACTOR = float(open('factor').read())")
    flags = "--search cma --population 4 --threads 4"
    before = run(f"{flags} --generations 1")
    write("factor", "1.5")
    assert "rules have changed" in refusal("resume a --quiet --generations 6")
    assert status("a") == before
    write("factor", "1.000001")
    forage("resume a --generations 2")
    write("factor", "-1")
    assert forage("resume a --generations 3 --allow-algorithm-change").returncode == 0
    assert status("a")["best"]["mean"] == dataset("a", "fitness")[-1].max()
    forage("resume a --generations 4")


def test_a_turn_that_ends_before_its_check_vouches_for_nothing():
    simulator(WITH_HELPER.replace("helper.FACTOR *", "helper.BONUS +"))
    write("helper.py", "BONUS = float(open('bonus').read())")
    write("bonus", "0")
    run("--search cma --population 3 --generations 0 --threads 3 --noise no")
    write("bonus", "100")  # so its one game is the best and the last
    forage("resume a --generations 1 --threads 1 --max-time 0.01")
    for bonus in ("100", "0"):
        write("bonus", bonus)
        assert "rules have changed" in refusal("resume a --quiet --threads 1")


def test_turns_of_one_game_get_there_and_check_the_rules_on_the_side():
    simulator(WITH_HELPER.replace("helper.FACTOR", "1").replace("import helper", ""))
    flags = "--search cma --population 3 --generations 1 --threads 1 --noise no"
    turns = 0
    while not turns or status("a")["state"] != "finished":
        said = forage(words(f"{flags} --max-time 0.01")).stderr
        assert turns != 1 or "longer than this whole turn" in said
        turns += 1
        assert turns <= 8
    assert len(calls()) <= 6 + turns
    run(flags, "whole")
    assert_same_run("a", "whole")


def test_a_front_that_ends_at_invalid_ground_does_not_draw_the_games_there():
    simulator("""
        def play(genes, seed):
            x, y = genes["x"], genes["y"]
            if x + y > 1:
                raise ValueError("the mesh failed")
            return {"a": (x + 1) ** 2 + (y + 1) ** 2, "b": (x - 2) ** 2 + (y - 2) ** 2}
        """)
    run("--search surrogate --objective a:min --objective b:min --budget 600 --retries 0 "
        "--order fixed")
    rows = list(csv.DictReader(forage("export a evaluations").stdout.splitlines()))
    assert len(rows) >= 590 and sum(not row["a"] for row in rows[300:600]) < 75
