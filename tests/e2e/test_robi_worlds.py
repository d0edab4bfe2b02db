"""Robi's other rules, its memory and its encodings, through the program."""
import pytest

from harness import SMALL, assert_same_run, dataset, forage, refusal, score, status

WORLD = "--walls 0.15 --start random --litter 0.2 --litter-max 0.8 --wall-penalty 2 --memory 3"
CLOCKWISE = "up-right-down-left-here/wall-empty-litter/up-right-down-left-stay-random-pick"


@pytest.mark.parametrize("board", ["", "--width 17 --height 13"])
def test_a_run_in_another_world_is_the_same_on_any_back_end_and_after_a_resume(board):
    flags = f"{WORLD} {board} --population 12 --games 9 --island-size 3 --refound-every 2"
    forage("run", flags, "--generations 6 --backend scalar --out straight")
    forage("run", flags, "--generations 3 --out turns")
    forage("resume turns --generations 6")
    assert_same_run("straight", "turns")
    genomes = dataset("turns", "genomes")
    assert genomes.shape[2] == 6 * 243 and set(genomes[:, :, 3 * 243:].flat) == {0, 1, 2}
    assert "game over" in forage("watch turns").stdout


def test_the_search_finds_what_other_rewards_make_best():
    forage("run --miss-penalty -20 --population 30 --games 10 --generations 20 --out run")
    assert status("run")["best"]["mean"] > 0.9 * 200 * 20


def test_a_spelled_out_encoding_stays_with_the_genome():
    forage("run", SMALL, "--start-from reference --mutation-rate 0 --out run --encoding", CLOCKWISE)
    mean = score("reference --games 200")["mean"]
    digits = status("run")["best"]["genome"]
    assert score("run/best.txt --games 200")["mean"] == mean
    assert score(digits, "--games 200 --encoding", CLOCKWISE)["mean"] == mean
    assert "neither" in forage("score", digits, "--games 200").stderr


@pytest.mark.parametrize("words, cause", [
    ("simple --encoding up-down-left-right/", "lack 'here'"),
    ("simple --litter-max 0.3", "at least --litter"),
    ("6" * 4 * 243 + " --memory 2", "next states")])
def test_bad_input_names_its_cause(words, cause):
    assert cause in refusal("score", words)
