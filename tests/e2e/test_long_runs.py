"""A long run starts, progresses in every turn, fits its disk, and can show any generation."""
import json
import os
import re
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from harness import (SMALL, assert_same_run, built, checkpoints, dataset, forage, refusal, score,
                     snapshot, status)

LOTTERY = built("lottery")
ISLANDS = "--population 12 --games 5 --island-size 3 --refound-every 7 --generations 60"


def in_turns(*words, most, **options):
    """Repeats a command until it has finished. Returns the number of turns."""
    for turn in range(1, most + 1):
        outcome = forage(*words, "--quiet --outcome - --out a", **options).stdout.split()[-1]
        if outcome == "finished":
            return turn
        assert outcome == "progressed"
    pytest.fail("it never finished")


def test_the_champions_stage_is_spread_over_turns():
    flags = "--population 12 --games 10 --generations 3 --final-games 1e6 --threads 1"
    assert in_turns("run", flags, "--max-time 0", most=500) > 2
    forage("run", flags, "--out straight")
    assert_same_run("a", "straight")
    assert status("a")["best"]["games"] == 1e6 and not Path("a/unfinished.bin").exists()


def test_turns_shorter_than_a_game_finish_a_run():
    flags = "--search ga --population 3 --games 2 --generations 1 --nap 0.004 --final-games 5"
    assert in_turns("run", flags, "--threads 1 --max-time 0", most=200, program=LOTTERY) > 3
    forage("run", flags, "--out straight", program=LOTTERY)
    assert_same_run("a", "straight")


def test_spoilt_unfinished_games_are_only_played_again():
    flags = "--population 12 --games 2e5 --generations 0 --threads 1"
    forage("run", flags, "--max-time 0 --out a")
    saved = bytearray(Path("a/unfinished.bin").read_bytes())
    saved[-5] ^= 1
    Path("a/unfinished.bin").write_bytes(saved)
    forage("resume a")
    forage("run", flags, "--out straight")
    assert_same_run("a", "straight")


def test_a_timed_run_counts_all_turns_and_equals_the_straight_run():
    flags = "--population 12 --games 200 --threads 1"
    assert in_turns("run", flags, "--evolve-for 0.3 --max-time 0.1", most=100) > 2
    state = status("a")
    assert state["ended_by"] == "time" and state["evolved_seconds"] >= 0.3
    assert state["settings"]["generations"] == state["generation"]
    forage("run", flags, f"--generations {state['generation']} --out straight")
    assert_same_run("a", "straight")
    before = snapshot("a")
    forage("run", flags, "--evolve-for 0.3 --out a")
    forage("resume a")
    assert snapshot("a") == before
    forage(f"resume a --evolve-for {state['evolved_seconds'] + 0.05}")
    longer = status("a")
    assert longer["generation"] > state["generation"]
    assert longer["champions"] == [{**state["best"], "length": {"evolve-for": 0.3}}]


def test_an_endless_run_with_a_time_limit_keeps_every_population():
    forage("run --generations 900000000 --max-time 1.2 --out a")
    assert len(dataset("a", "generation")) == status("a")["generation"] + 1
    assert status("a")["stopped_by"] == "max-time"
    forage("resume a --keep-every 1 --max-time 1.1")


@pytest.mark.parametrize("flags", ["", "--target 1e6"])
def test_a_run_that_would_not_fit_keeps_fewer_and_says_so(flags):
    run = "run --population 40 --games 1 --generations 3000"
    said = forage(run, flags, "--max-disk 2M --quiet --out a").stderr
    assert "one in" in said and status("a")["disk_bytes"] < 2e6
    kept = dataset("a", "generation")
    assert list(kept[:5]) == list(range(5)) and 100 < len(kept) < 3000
    forage(run, "--out straight")
    assert status("a")["best"] == status("straight")["best"]
    lost = f"population --generation {np.setdiff1d(np.arange(3000), kept)[-1]}"
    assert forage("export a", lost).stdout == forage("export straight", lost).stdout


def test_an_explicit_interval_that_cannot_fit_is_refused_with_one_that_can():
    run = "run --games 1 --generations 3000 --max-disk 2M --out a"
    line = forage(run, "--keep-every 2", code=1).stderr.splitlines()[-1]
    assert "--max-disk is 2 MB" in line and not snapshot("a")
    forage(run, re.findall(r"--keep-every \d+", line)[0])
    assert status("a")["state"] == "finished" and status("a")["disk_bytes"] < 2e6


def test_a_run_with_no_room_left_saves_and_fails():
    flags = "--games 1 --generations 1e8 --target 1e6 --keep-every 1 --max-disk 5M --out a"
    assert "--max-disk is 5 MB" in forage("run", flags, code=1).stderr
    assert 5e6 < status("a")["disk_bytes"] < 7e6


@pytest.mark.parametrize("thin", ["run {} --keep-every 25 --out a", "prune a --keep-every 25"])
def test_any_generation_is_exported_scored_and_branched_from(thin):
    forage("run", ISLANDS, "--out all")
    if thin.startswith("prune"):
        for last in (30, 60):
            forage("run", ISLANDS, f"--generations {last} --out a")
    forage(thin.format(ISLANDS))
    assert list(dataset("a", "generation")) == [0, 25, 50]
    for generation in (1, 24, 43, 59):
        words = f"population --generation {generation}"
        assert forage("export a", words).stdout == forage("export all", words).stdout
    leader = dataset("all", "genomes")[43][dataset("all", "fitness")[43].argmax()]
    assert score("a:43")["mean"] == score(Path("".join(map(str, leader))))["mean"]
    forage("run --branch-from a:43 --generations 0 --out b")
    assert np.array_equal(dataset("b", "genomes")[0], dataset("all", "genomes")[43])
    assert "its newest is 60" in refusal("score a:61")


def test_a_branch_keeps_its_population_out_of_its_settings():
    forage("run --population 500 --games 1 --generations 1 --out a")
    forage("run --branch-from a --games 1e4 --generations 1 --max-time 0 --out b")
    assert Path("b/settings.json").stat().st_size < 2000 and not checkpoints("b")
    genomes = dataset("a", "genomes")[-1]
    shutil.rmtree("a")
    Path("elsewhere").mkdir()
    forage("run --config b/settings.json --games 1 --out elsewhere/c")
    forage("resume b")
    for folder in ("b", "elsewhere/c"):
        assert np.array_equal(dataset(folder, "genomes")[0], genomes)


def edited(change):
    return {"program": LOTTERY, "env": {**os.environ, "LOTTERY": change}}


def test_changed_rules_are_noticed_and_touch_nothing():
    forage("run", SMALL, "--keep-every 5 --out a", program=LOTTERY)
    before = snapshot("a")
    for words in ("resume a --generations 12", f"run {SMALL} --out a"):
        assert "rules have changed" in refusal(words, **edited("0.001"))
    assert snapshot("a") == before
    assert "has changed" in forage("export a population --generation 3", code=1,
                                   **edited("1")).stderr
    forage("resume a --generations 12 --allow-algorithm-change", **edited("1"))
    forage("resume a --generations 14", **edited("1"))


def test_an_edit_in_the_middle_of_the_check_is_noticed():
    forage("run", SMALL, "--out a", program=LOTTERY)
    assert "rules have changed" in refusal("resume a --generations 12", **edited("after-one-game"))


@pytest.mark.parametrize("as_its_check_ends", [False, True])
def test_a_check_counts_only_for_the_turn_that_played_it(as_its_check_ends):
    """The edit shows only in the leader's game, which is the check's first."""
    forage("run --search ga --population 4 --games 1 --nap 0.03 --final-games 2 --start-from 10",
           "--generations 0 --out a", program=LOTTERY)
    turn = "resume a --generations 3 --threads 1 --max-time 0 --outcome -"
    assert "progressed" in forage(turn, program=LOTTERY).stdout
    if as_its_check_ends:  # such a turn hands on the number of its attempt, with all the games
        saved = bytearray(Path("a/unfinished.bin").read_bytes())
        struct.pack_into("Q", saved, 24, 0)
        struct.pack_into("II", saved, 0, zlib.crc32(saved[8:]), zlib.adler32(saved[8:]))
        Path("a/unfinished.bin").write_bytes(saved)
    assert "rules have changed" in refusal(turn, **edited("jackpot"))


def test_a_planned_stop_lets_ranks_finish_a_check_that_is_dealt_on_demand():
    forage("run --search ga --population 4 --games 12 --nap 0.004 --final-games 2 --generations 0",
           "--out a", program=LOTTERY)
    turn = "resume a --generations 3 --threads 1 --max-time 0 --outcome -"
    assert "progressed" in forage(turn, program=LOTTERY, ranks=2).stdout


def test_a_game_that_ignores_its_seed_still_resumes():
    forage("run", SMALL, "--out a", **edited("unseeded"))
    assert "cannot be repeated" in forage("resume a --generations 12", **edited("unseeded")).stderr


def test_a_setting_added_with_a_default_strands_no_run():
    forage("run", SMALL, program=LOTTERY)
    forage("run", SMALL, "--generations 10", **edited("new-setting"))
    (folder,) = Path("runs").iterdir()
    forage("resume", folder, "--generations 12", **edited("new-setting"))
    assert json.loads((folder / "settings.json").read_text())["wind"] == 0
    assert status(folder, **edited("new-setting"))["last_generation"] == 12
    assert "wind 0, not 3" in refusal("run", SMALL, "--wind 3 --out", folder,
                                      **edited("new-setting"))


@pytest.mark.parametrize("mistake",
                         ["open_workspace", "named_genomes", "baseline", "bots", "threads"])
def test_a_mistake_in_a_game_is_named(mistake):
    assert mistake in refusal("run --out a", **edited(mistake))


def test_a_stopped_run_ends_where_it_stands_only_when_told_so():
    forage("run", SMALL, "--generations 1 --out a")  # past 0, however slow the machine
    forage("run", SMALL, "--generations 1e8 --max-time 0.05 --out a")
    reached = status("a")["generation"]
    passed = forage("resume a --generations 0 --outcome -")
    assert f"--generations {reached} ends" in passed.stderr and "outcome: stalled" in passed.stdout
    forage(f"resume a --generations {reached}")
    forage("resume a --generations 0 --final-games 500")
    state = status("a")
    assert (state["last_generation"], state["best"]["games"]) == (reached, 500)


@pytest.mark.parametrize("generations_before, turn", [(0, 0.04), (0, 0.001), (1, 0.04)])
def test_half_a_generation_under_other_rules_is_dropped(generations_before, turn):
    run = "run --search ga --population 60 --games 1 --nap 0.004 --threads 1 --out a"
    run += " --final-games 2"
    allowed = "--allow-algorithm-change" * generations_before
    if generations_before:
        forage(run, "--generations 0", **edited("1000"))
    for _ in range(2):
        forage(run, f"--generations 1 --max-time {turn}", **edited("1000"))
    assert status("a", program=LOTTERY)["generation"] == generations_before - 1
    forage(run, "--generations 1", allowed, program=LOTTERY)
    assert dataset("a", "fitness")[generations_before:].max() < 100
    forage("resume a --generations 2", program=LOTTERY)
    forage("resume a --allow-algorithm-change", **edited("500"))
    assert status("a", program=LOTTERY)["best"]["mean"] > 500


def test_a_sweep_ranks_no_runs_of_other_rules_with_its_own():
    forage("sweep --population 4,6 --generations 2 --out a", program=LOTTERY)
    for more in ("--population 4,6", "--population 8", "--population 4 --repeats 2"):
        assert "rules have changed" in refusal("sweep --generations 2 --out a", more, **edited("9"))
    assert len(list(Path("a/runs").iterdir())) == 2
