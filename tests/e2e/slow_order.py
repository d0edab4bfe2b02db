"""Results that reach the search as they arrive, and runs that are killed on the way."""
import random
import signal
import time
from pathlib import Path

import pytest
from calls import calls, evaluations, run, simulator, words
from harness import assert_same_run, forage, refusal, start, status, wait_until
from simulators import lines_of

UNEVEN = """
    SECONDS = float(open("seconds").read())
    def play(genes, seed):
        start = time.time()
        time.sleep(SECONDS * random.SystemRandom().lognormvariate(0, 1))
        note(genes, seed, start)
        noise = random.gauss(0, 0.01) if os.path.exists("noisy") else 0
        return {"score": hill(genes) + noise, "other": genes["x"], "over": genes["y"] - 1.5}
    """


def uneven(seconds):
    simulator(UNEVEN)
    Path("seconds").write_text(str(seconds))


def replay(source, out, flags=""):
    Path("seconds").write_text("0")
    forage(f"run --replay {source} --out {out} --threads 1 {flags}")


def interrupt(flags, how):
    """Returns the time in which a game may end and yet be cut off."""
    before = len(calls())
    with start(words(flags), start_new_session=True) as running:
        wait_until(lambda: len(calls()) > before + random.randrange(20, 60) or running.poll())
        when = time.time()
        running.send_signal(how)
        running.communicate(timeout=120)
    return when - (1 if how == signal.SIGKILL else 0.5), time.time()


@pytest.mark.parametrize("flags, noisy", [
    ("--search cma --constraint over", False), ("--search de --games 2", True),
    ("--search ga --population 12", True), ("--search surrogate", False),
    ("--search nsga2 --objective score --objective other:min --population 12", False)])
def test_kills_and_other_cores_lose_no_game_and_a_replay_has_the_same_bits(flags, noisy):
    random.seed(flags)
    uneven(0.01)
    if noisy:
        Path("noisy").touch()
    flags += " --order arrival --budget 400 --checkpoint-seconds 0.1"
    kills = []
    for how, threads in ((signal.SIGKILL, 5), (signal.SIGUSR1, 3), (signal.SIGKILL, 2)):
        kills += [interrupt(f"{flags} --threads {threads}", how)]
    state = run(f"{flags} --threads 2", ranks=3 if "cma" in flags else 0)
    assert state["order"] == "arrival" and state["training_games"] <= 400

    rows = evaluations("a")
    searched = [(row["seed"], *row["genes"].values()) for row in rows if row["purpose"] == "search"]
    assert len(searched) == len(set(searched)) <= 400
    kept = {f"{row['seed']} {list(row['genes'].values())}" for row in rows}
    ended = max(row["started"] + row["seconds"] for row in rows if row["purpose"] == "search")
    kills.append((ended, ended))  # repeats that are still out are cut off too
    for line in lines_of("calls"):
        end, _, call = line.split(" ", 2)
        assert call in kept or any(first < float(end) < last + 1 for first, last in kills)

    replay("a", "again")
    assert_same_run("a", "again")


def test_a_timed_run_ends_on_its_best_and_replays_at_each_of_its_lengths():
    uneven(0.005)
    first = run("--search cma --order arrival --evolve-for 0.5 --threads 8")
    forage("resume a --evolve-for 1 --threads 3")
    replay("a", "long")
    assert_same_run("a", "long")
    replay("a", "short", f"--generations {first['generation']}")
    assert status("short")["best"] == first["best"]
    assert "only a length" in refusal("run --replay a --out other --seed 5")


def test_waiting_changes_the_order_and_the_default_length_follows_the_workers():
    uneven(0.25)
    with start(words("--search cma --threads 48")) as running:
        while "as they arrive" not in (line := running.stderr.readline()):
            assert line
        Path("seconds").write_text("0")
        running.communicate(timeout=240)
    state = status("a")
    assert state["order"] == "arrival" and state["settings"]["budget"] == 20 * 48
    played = sum(float(line.split()[0]) - float(line.split()[1]) for line in lines_of("calls"))
    assert state["busy"] == pytest.approx(played / 48 / state["evolved_seconds"], abs=0.15)
    assert run("--search cma --threads 2")["best"] == state["best"]
    replay("a", "again")
    assert_same_run("a", "again")


def test_a_budget_limits_the_games_in_flight_and_says_so():
    uneven(0.01)
    said = forage(words("--search cma --population 6 --order arrival --budget 200 --threads 16"))
    assert "can use 10 of its 16 workers" in said.stderr
    spans = [[float(time) for time in line.split()[:2]] for line in lines_of("calls")[:180]]
    assert max(sum(start <= now < end for end, start in spans) for _, now in spans) <= 10


def test_a_sweep_that_leaves_workers_idle_says_what_would_fill_them():
    uneven(0)
    sweep = words("--budget 4 --noise no --threads 6").replace("run", "sweep", 1)
    assert "can use 4 of the 6 workers; more --repeats" in forage(sweep).stderr
    assert "can use" not in forage(sweep, "--repeats 3").stderr


def test_a_sweep_goes_on_where_only_its_wide_runs_climb_once():
    uneven(0)
    sweep = words("--population 4,64 --noise no").replace("run", "sweep", 1)
    for last in (0, 1):
        forage(sweep, f"--generations {last}")
    runs = [status(folder)["settings"] for folder in Path("a/runs").iterdir()]
    assert sorted((run["population"], "climb-once" in run, run["generations"]) for run in runs) == [
        (4, False, 1), (64, True, 1)]


def test_quick_games_have_only_the_fixed_order():
    assert "--order arrival is for simulators" in refusal("run --order arrival --out a")


def test_a_replay_that_differs_fails_and_an_order_of_arrival_cannot_be_undone():
    simulator("""
        def play(genes):
            return hill(genes) + os.path.exists("changed")
        """)
    before = run("--search cma --order arrival --generations 2")
    assert "cannot go back" in refusal("resume a --order fixed --generations 3")
    assert status("a") == before
    Path("changed").touch()
    assert "b differs from a from generation 0 on" in forage("run --replay a --out b",
                                                             code=1).stderr


def test_the_time_left_runs_down_within_a_generation():
    simulator("""
        def play(genes):
            time.sleep(1e6)
        """)
    with start(words("--evolve-for 1000 --threads 1")) as running:
        try:
            wait_until(lambda: Path("a/live.json").exists() and status("a")["seconds_left"] < 999.5)
        finally:
            running.terminate()


def test_a_killed_run_goes_on_with_a_mended_simulator_whatever_its_order_had_named():
    """A noisy one is repeated less, so the same ids now mean other games."""
    simulator("""
        def play(genes, seed):
            note(genes, seed)
            time.sleep(0.002 if len(open("calls").readlines()) < 150 else 1e6)
            return hill(genes)
        """)
    with start(words("--search cma --order arrival --budget 300 --threads 2")) as running:
        wait_until(lambda: len(calls()) >= 150 and len(evaluations("a")) >= 140)
        running.kill()
    simulator("""
        def play(genes, seed):
            return hill(genes) + random.random()
        """)
    forage("resume a --allow-algorithm-change")
    assert status("a")["training_games"] == 288
