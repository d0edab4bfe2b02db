"""No figure that forage prints is wrong or misleading."""
import json
import math
import os
from pathlib import Path

import pytest

from harness import SHARED, SMALL, built, dataset, forage, messages, score, status

LOTTERY = built("lottery")
QUICK = "--games 2000"


def test_a_target_is_not_confirmed_for_want_of_a_rare_disaster():
    """The best genome scores 10.5 on most games, and 0.4 on average."""
    flags = "--search ga --population 8 --generations 40 --threads 1 --disaster 0.01 --repeats 40"
    forage("sweep", flags, "--target 1 --out high", program=LOTTERY)
    runs = status("high", program=LOTTERY)["groups"][0]["runs"]
    assert [run["generation"] for run in runs] == [40] * 40
    forage("run --disaster 0.01 --target -4 --out low", program=LOTTERY)
    assert status("low", program=LOTTERY)["ended_by"] == "target"


@pytest.mark.parametrize("games", [100, 100000])
def test_the_error_of_a_score_does_not_depend_on_its_size(games):
    errors = [score(f"5 --games {games} --offset {offset}", program=LOTTERY)["stderr"]
              for offset in (0, 1e9)]
    assert errors[0] == pytest.approx(math.sqrt(1 / 12 / games), rel=0.2)
    assert errors[1] == pytest.approx(errors[0], rel=0.05)


def test_a_run_without_a_valid_genome_fails():
    result = forage("run", SMALL, "--cliff -20 --out a", program=built("hill"), code=1)
    assert "no genome had a finite score" in result.stderr
    assert status("a", program=built("hill"))["best"] is None and not Path("a/best.txt").exists()
    forage("status --check a", program=built("hill"), code=1)
    swept = forage("sweep", SMALL, "--cliff -20 --out b", program=built("hill"), code=1)
    assert "no run of b has a champion" in swept.stderr


def test_a_genome_that_fails_on_fresh_games_is_no_champion():
    result = forage("run", SMALL, "--disaster 0.001 --final-games 2e4 --out a", program=LOTTERY,
                    env={**os.environ, "LOTTERY": "not-a-number"}, code=1)
    assert "no finite score on fresh games" in result.stderr


def test_scores_from_different_worlds_say_so():
    for folder, flags in (("a", ""), ("b", "--width 5"), ("c", "--encoding mitchell --seed 2")):
        forage("run", SMALL, flags, "--out", folder)
    result = forage("score a b", QUICK)
    assert "not comparable" in result.stderr
    worlds = [line.split("  in ")[1] for line in result.stdout.splitlines()]
    assert worlds == ["width 10", "width 5"]
    second = forage("score a b --json", QUICK).stdout.splitlines()[1]
    assert json.loads(second)["world"] == {"width": 5}
    assert not forage("score a c", QUICK).stderr and not forage("score a b --width 7", QUICK).stderr


def test_final_games_score_the_champion_and_can_be_changed():
    forage("run", SMALL, "--final-games 777 --out a")
    first = status("a")["best"]
    forage("resume a --final-games 5000")
    second = status("a")["best"]
    assert (first["games"], second["games"]) == (777, 5000) and first["genome"] == second["genome"]


def test_a_long_genome_is_not_printed_whole():
    Path("genes.json").write_text('[{"name": "w", "min": 0, "max": 1, "count": 500}]')
    printed = forage("run --command 'echo 1' --genes genes.json --population 4",
                     "--generations 0 --out a")
    assert len(printed.stdout) < 1000 and "best.txt" in printed.stdout


@pytest.fixture
def book():
    """A run in the other encoding, whose every genome is `reference`."""
    forage("run", SMALL, "--encoding mitchell --start-from reference --mutation-rate 0 --out book")
    return score("reference", QUICK)["mean"]


def test_files_that_forage_writes_say_their_encoding(book):
    Path("copy.txt").write_text(Path("book/best.txt").read_text())
    assert "mitchell" in Path("copy.txt").read_text()
    assert status("book")["best"]["encoding"] == "mitchell"
    assert "mitchell" in forage("export book population").stdout
    for player in ("copy.txt", "copy.txt --encoding robi", "book --encoding robi", "book:3"):
        assert score(player, QUICK)["mean"] == book
    forage("run", SMALL, "--start-from reference --mutation-rate 0 --out plain")
    for player in ("plain", "plain/best.txt"):
        assert score(player, QUICK, "--encoding mitchell")["mean"] == book


@pytest.mark.parametrize("source", ["--start-from book/best.txt", "--start-from bare.txt",
                                    "--start-from book --encoding robi",
                                    "--branch-from book --encoding robi"])
def test_a_run_starts_from_the_player_and_not_from_its_digits(book, source):
    Path("bare.txt").write_text(status("book")["best"]["genome"])
    for last in (0, 2):
        forage("run", SMALL, source, f"--generations {last} --out a")
    assert dataset("a", "fitness")[0].max() > 400


def test_a_bare_genome_is_read_in_the_one_encoding_that_it_fits(book):
    bare = Path(status("book")["best"]["genome"])
    result = forage("score --json", bare, QUICK)
    assert json.loads(result.stdout)["mean"] == book and "mitchell" in result.stderr
    assert score(bare, QUICK, "--encoding robi")["mean"] < 0


@pytest.mark.skipif(not SHARED.exists(), reason="the folder of outside data is absent")
def test_a_genome_that_fits_no_encoding_gets_a_message():
    (line,) = messages(forage("score", SHARED / "cases/a5-clockwise.txt", QUICK).stderr)
    assert "fits neither" in line
