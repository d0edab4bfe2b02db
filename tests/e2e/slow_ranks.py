"""Slow, stuck and failing games, and frozen ranks."""
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import (FORAGE, assert_same_run, checkpoints, forage, messages, start, status,
                     wait_until)

SLEEPY = Path(FORAGE).with_name("sleepy")
RUN = "run --population 24 --games 1 --generations 2 --threads 2"
ENDLESS = "run --population 24 --games 1 --generations 1000000 --threads 2 --out a"


def events(kind):
    """The (process, rank) of each such event in the game's log."""
    lines = Path("log").read_text().splitlines() if Path("log").exists() else []
    return [tuple(map(int, line.split()[1:])) for line in lines if line.startswith(kind)]


def process_of(rank):
    wait_until(lambda: any(number == rank for _, number in events("")))
    return next(process for process, number in events("") if number == rank)


def games_reported():
    live = Path("a/live.json")
    return json.loads(live.read_text()).get("games_done") if live.exists() else None


def is_gone(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")")[1].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.fixture
def launch():
    """Starts the game, and ends whatever a failed test leaves of it."""
    runs = []

    def launcher(*words, ranks=0, **environment):
        runs.append(start(*words, ranks=ranks, program=SLEEPY, env={**os.environ, **environment}))
        return runs[-1]

    yield launcher
    for run in runs:
        if run.poll() is None:
            run.terminate()


def ends(run):
    stderr = run.communicate(timeout=120)[1]
    return run.returncode, stderr


def assert_sealed_and_released():
    assert checkpoints("a") and not os.path.exists("a/lease.json")


def test_slow_games_go_to_whichever_thread_is_free(launch):
    forage(RUN, "--out straight", program=SLEEPY)
    os.remove("log")
    Path("hold").touch()
    run = launch(RUN, "--out a", ranks=3, SLEEPY_MS="10")
    wait_until(lambda: len(events("start")) == 6)  # however late a rank is
    os.remove("hold")
    assert ends(run)[0] == 0
    assert_same_run("a", "straight")
    assert len({rank for _, rank in events("end")}) == 3


def test_a_rank_that_is_held_up_holds_up_only_its_own_games(launch):
    Path("hold").touch()
    run = launch("run --population 200 --games 1 --threads 2 --out a", ranks=3, SLEEPY_MS="30")
    wait_until(lambda: len(events("start")) == 6)
    held = process_of(2)
    os.kill(held, signal.SIGSTOP)
    os.remove("hold")
    wait_until(lambda: len(events("end")) >= 190)
    os.kill(held, signal.SIGCONT)
    os.kill(held, signal.SIGUSR1)
    assert ends(run)[0] == 0


@pytest.mark.parametrize("ranks, target", [(0, 0), (3, 2)])
def test_a_stop_on_any_rank_ends_a_job_whose_games_are_all_stuck(launch, ranks, target):
    run = launch(ENDLESS, ranks=ranks, SLEEPY_MS="10")
    wait_until(lambda: len(events("end")) > 60)
    Path("hang").touch()
    wait_until(lambda: events("hang"))
    os.kill(process_of(target), signal.SIGTERM)
    assert ends(run)[0] == 128 + signal.SIGTERM
    assert_sealed_and_released()


@pytest.mark.parametrize("ranks, kind", [(3, {}), (6, {"SLEEPY_BATCHES": "1"})])
def test_an_interruption_keeps_the_games_that_other_ranks_finished(launch, ranks, kind):
    flags = "run --population 600 --games 1 --generations 1 --threads 2 --out"
    forage(flags, "straight", program=SLEEPY)
    in_all = len(events("end"))
    os.remove("log")
    run = launch(flags, "a", ranks=ranks, SLEEPY_MS="100", **kind)
    wait_until(lambda: len(events("end")) > 40)
    Path("hang").touch()
    wait_until(lambda: len(events("hang")) == 2 * ranks)
    # Otherwise they would count only if the ranks answered within the stop's half second.
    wait_until(lambda: games_reported() == len(events("end")))
    os.kill(process_of(0), signal.SIGINT)
    assert ends(run)[0] == 128 + signal.SIGINT
    os.remove("hang")
    forage(flags, "a", program=SLEEPY)
    assert_same_run("a", "straight")
    assert in_all <= len(events("end")) <= in_all + 2  # those replayed to check the rules


def test_a_planned_stop_waits_for_a_turns_first_games(launch):
    Path("hold").touch()
    run = launch(ENDLESS, ranks=2)
    wait_until(lambda: len(events("start")) == 4)
    os.kill(process_of(1), signal.SIGUSR1)
    with pytest.raises(subprocess.TimeoutExpired):
        run.wait(1)
    os.remove("hold")
    assert ends(run)[0] == 0
    assert events("end") and (checkpoints("a") or Path("a/unfinished.bin").exists())


@pytest.mark.parametrize("failing", [[0], [4], range(6)])
def test_a_games_failure_on_any_rank_is_told_once(launch, failing):
    for rank in failing:
        Path(f"fail-{rank}").touch()
    Path("hang").touch()
    code, stderr = ends(launch(RUN, "--quiet --out a", ranks=6, SLEEPY_BATCHES="1"))
    assert code == 1 and messages(stderr) == ["forage: the game is broken"]
    assert stderr.count("first line\nsecond line\n") == 1


CREWS = "run --population 24 --games 8 --generations 12 --threads 1 --quiet --out"
WHOLE = {"SLEEPY_WHOLE": "1", "SLEEPY_BATCHES": "1", "FORAGE_CREW_RANKS": "3"}


@pytest.mark.parametrize("end", ["stop", "failure"])
def test_a_crew_that_splits_games_ends_cleanly_on_its_last_rank(launch, end):
    forage(CREWS, "straight", program=SLEEPY, env={**os.environ, **WHOLE})
    os.remove("log")
    run = launch(CREWS, "a --generations 1000000", ranks=6, SLEEPY_MS="2", **WHOLE)
    wait_until(lambda: len(events("end")) > 250)
    if end == "stop":
        os.kill(process_of(5), signal.SIGTERM)
    else:
        Path("fail-5").touch()
    code, stderr = ends(run)
    if end == "failure":
        assert code == 1 and messages(stderr) == ["forage: the game is broken"]
    length = f"--generations {status('a')['generation'] + 12}"
    for folder in ("a", "straight"):
        forage(CREWS, folder, length, program=SLEEPY, env={**os.environ, **WHOLE})
    assert_same_run("a", "straight")


def test_a_crew_deals_round_a_member_that_is_held_up_and_keeps_its_games_at_a_stop(launch):
    flags = "run --population 100 --games 16 --generations 1 --threads 1 --quiet --out"
    one_crew = {**WHOLE, "FORAGE_CREW_RANKS": "6"}
    forage(flags, "straight", program=SLEEPY, env={**os.environ, **WHOLE})
    in_all = len(events("end"))
    os.remove("log")
    run = launch(flags, "a", ranks=6, SLEEPY_MS="2", **one_crew)
    wait_until(lambda: len(events("end")) > 1700)  # the second generation's games are split
    held = process_of(3)
    os.kill(held, signal.SIGSTOP)
    wait_until(lambda: len(events("end")) > 2900)
    Path("hang").touch()
    os.kill(held, signal.SIGCONT)
    wait_until(lambda: events("hang"))
    os.kill(process_of(2), signal.SIGINT)
    assert ends(run)[0] == 128 + signal.SIGINT
    assert {rank for _, rank in events("end")} == {2, 3, 4, 5}
    os.remove("hang")
    os.remove("log")
    forage(flags, "a", program=SLEEPY, env={**os.environ, **WHOLE})
    assert_same_run("a", "straight")
    assert len(events("end")) < in_all - 2400


@pytest.mark.parametrize("frozen", [0, 2])
def test_a_frozen_rank_ends_the_job(launch, frozen):
    run = launch(ENDLESS, ranks=3, SLEEPY_MS="5", FORAGE_RANK_TIMEOUT="2")
    wait_until(lambda: len(events("end")) > 60)
    processes = [process_of(rank) for rank in range(3)]
    os.kill(processes[frozen], signal.SIGSTOP)
    code, stderr = ends(run)
    assert code != 0
    (line,) = [line for line in messages(stderr) if "has not answered for 2 s" in line]
    assert f"rank {frozen} " in line
    wait_until(lambda: all(map(is_gone, processes)))
    if frozen:
        assert_sealed_and_released()
        assert status("a", program=SLEEPY)["generation"] >= 1


def test_one_thread_has_the_stack_that_ulimit_gives():
    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    forage(RUN, "--threads 1 --out a", program=SLEEPY, env={**os.environ, "SLEEPY_DEEP": "1"},
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (most, most)))


def cpu_seconds(process):
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")")[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def test_ranks_in_long_games_are_neither_lost_nor_spinning(launch):
    Path("hang").touch()
    run = launch("run --population 2 --games 1 --threads 1 --out a", ranks=2,
                 FORAGE_RANK_TIMEOUT="2")
    wait_until(lambda: len(events("hang")) == 2)
    processes = {process: cpu_seconds(process) for process, _ in events("hang")}
    time.sleep(2.5)
    assert all(cpu_seconds(process) - before < 0.4 for process, before in processes.items())
    os.kill(process_of(0), signal.SIGTERM)
    code, stderr = ends(run)
    assert code == 128 + signal.SIGTERM and "not answered" not in stderr


def test_a_report_that_crosses_a_share_holds_up_neither():
    """Breeding is so slow here that a rank reports one thread's share before it gets the next."""
    forage("run --population 60000 --games 500 --tournament-size 10000 --generations 3",
           "--final-games 100 --threads 2 --out a", ranks=2)
    assert status("a")["state"] == "finished"
