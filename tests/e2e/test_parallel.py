"""Ranks, threads and back ends change no result."""
import os
import shutil
from pathlib import Path

import pytest

from harness import assert_same_run, cpu_backends, forage, refusal, score, status

ROBI = "--population 11 --games 70 --generations 9"
ARENA = "--game adaptio --population 9 --games 6 --generations 4 --ticks 80"


@pytest.fixture(scope="module", params=[ROBI, ARENA], ids=["robi", "adaptio"])
def plain(request, tmp_path_factory):
    """Some settings, and their run on one scalar thread."""
    folder = tmp_path_factory.mktemp("plain")
    forage("run", request.param, "--threads 1 --backend scalar --out", folder)
    return request.param, folder


@pytest.mark.parametrize("ranks, threads", [(0, 2), (1, 1), (2, 1), (2, 2), (3, 2), (7, 1)])
def test_ranks_and_threads(plain, ranks, threads):
    flags, expected = plain
    forage("run", flags, f"--threads {threads} --out a", ranks=ranks)
    assert status("a")["origin"]["ranks"] == max(ranks, 1)
    assert_same_run("a", expected)


@pytest.mark.parametrize("flags, crew", [("--games 900", "3"), ("--games 9", None),
                                         ("--games 3 --island-size 7 --survival plus", "6")])
def test_ranks_and_crews_play_a_population_that_is_sent_as_it_is_bred(flags, crew, monkeypatch):
    if crew:
        monkeypatch.setenv("FORAGE_CREW_RANKS", crew)
    flags += " --population 701 --generations 4 --final-games 100 --threads 1"
    forage("run", flags, "--out alone")
    forage("run", flags, "--out a", ranks=6)
    assert_same_run("a", "alone")


def test_every_back_end(plain):
    flags, expected = plain
    for backend in cpu_backends():
        forage("run", flags, "--backend", backend, "--out", backend)
        assert status(backend)["origin"]["backend"] == backend
        assert_same_run(backend, expected)


@pytest.mark.parametrize("flags", [
    "--preset classic --population 7 --games 3 --generations 6",
    "--population 21 --games 2 --generations 6 --island-size 4 --refound-every 3 --merge-at 5",
    "--population 2 --games 1 --generations 6 --survival plus --selection rank",
    "--game adaptio --preset classic --generations 6 --ticks 50",
])
def test_resuming_on_another_number_of_ranks(flags):
    forage("run", flags, "--out straight")
    forage("run", flags, "--generations 2 --out a", ranks=2)
    forage("resume a --generations 6", ranks=3)
    assert_same_run("a", "straight")


def test_a_run_outlives_the_files_it_named():
    Path("in").mkdir()
    Path("in/map").write_text("9 9 9 9 9 9\n" + "9 0 1 2 0 9\n" * 4 + "9 9 9 9 9 9\n")
    Path("in/growth").write_text("0.5 1 0 2 0 1\n" * 6)
    Path("in/rival").write_text("-1,1,-4,1,2,4,0.1,0,0,0")
    flags = ARENA + " --map in/map --growth in/growth --opponent in/rival --opponent hunter"
    forage("run", flags, "--out straight")
    forage("run", flags, "--generations 1 --out a")
    Path("in/growth").write_text("1 1 1 1 1 1\n" * 6)
    assert "growth in/growth has other content" in refusal("run", flags, "--out a")
    shutil.rmtree("in")
    forage("run", flags, "--generations 2 --out a")
    forage("resume a --generations 4", ranks=2)
    assert_same_run("a", "straight")
    assert score("a --games 10")["games"] == 10


def test_scores_do_not_depend_on_ranks():
    alone = score("reference --games 9001 --threads 1")
    shared = score("reference --games 9001", ranks=3)
    assert (alone["mean"], alone["stderr"]) == (shared["mean"], shared["stderr"])


@pytest.mark.parametrize("words, cause", [("run --populaton 3", "did you mean --population"),
                                          ("resume absent", "no folder"),
                                          ("run --out /dev/null/a", "cannot make the folder")])
def test_an_error_is_printed_once_and_no_rank_hangs(words, cause):
    assert cause in refusal(words, ranks=3)


def test_tasks_without_mpi_do_not_run_as_copies():
    tasks = {**os.environ, "SLURM_STEP_NUM_TASKS": "2"}
    assert "--mpi=pmix" in refusal("run --out a", env={**tasks, "SLURM_PROCID": "0"})
    assert not forage("run --out a", env={**tasks, "SLURM_PROCID": "1"}, code=2).stderr
    assert not os.listdir()
