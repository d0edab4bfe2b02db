"""forage run, resume, status, score, export and prune, as a user calls them."""
import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import (SMALL, assert_same_run, checkpoints, dataset, forage, refusal, score,
                     snapshot, status)


def exported(*words):
    return list(csv.DictReader(io.StringIO(forage("export", *words).stdout)))


def test_stock_readers_open_a_run():
    printed = forage("run", SMALL, "--out a").stdout
    assert all(name in printed for name in ("champion", "simple", "reference"))
    (path,) = checkpoints("a")
    assert path.name == "gen-000000000.h5"
    with h5py.File(path, "r") as file:
        assert file["generation"].dtype == np.int64 and list(file["generation"]) == list(range(9))
        assert file["genomes"].shape == (9, 12, 243) and file["genomes"].dtype == np.uint8
        assert file["fitness"].shape == (9, 12) and file["fitness"].dtype == np.float64
        assert file["genomes"].fletcher32 and file["genomes"].compression == "gzip"
        assert np.array_equal(file["history"]["best"], file["fitness"][...].max(axis=1))
        assert np.allclose(file["history"]["spread"], file["fitness"][...].std(axis=1))
        assert np.array_equal(file["state/genomes"], file["genomes"][-1])
        assert json.loads(file["settings"][0]) == json.loads(Path("a/settings.json").read_text())
        assert file.attrs["format_version"] == 3 and file.attrs["ranks"] == 1
    subprocess.run(["h5dump", path], check=True, stdout=subprocess.DEVNULL)


def test_status_reports_an_honest_champion():
    forage("run --population 40 --games 50 --generations 60 --out a")
    state = status("a")
    assert (state["state"], state["generation"]) == ("finished", 60)
    assert state["training_games"] == 40 * 50 * 61
    best = state["best"]
    assert best["genome"] + "\n" == Path("a/best.txt").read_text() and "provisional" not in best
    extra = best["finals_games"] + best["games"]
    assert extra + sum(each["games"] for each in best["baselines"].values()) < 12200
    again = score("a --games 50000")
    assert abs(again["mean"] - best["mean"]) < 4.5 * best["stderr"]
    assert score("a/best.txt --games 50000")["mean"] == again["mean"]
    assert score(best["genome"], "--games 50000")["mean"] == again["mean"]
    forage("status --check a")


def test_a_generations_genomes_play_the_same_games_and_new_ones_each_time():
    forage("run", SMALL, "--start-from reference --mutation-rate 0 --out a")
    fitness = dataset("a", "fitness")
    assert (fitness == fitness[:, :1]).all() and len(set(fitness[:, 0])) > 4


def test_raising_generations_equals_a_straight_run_even_after_a_move():
    forage("run", SMALL, "--generations 20 --out straight")
    forage("run", SMALL, "--out a")
    forage("run", SMALL, "--generations 13 --out a")
    shutil.move("a", "mövéd folder")
    forage("resume 'mövéd folder' --generations 20")
    assert_same_run("mövéd folder", "straight")


def test_a_number_already_reached_changes_nothing():
    forage("run", SMALL, "--out a")
    before = snapshot("a")
    forage("resume a --generations 3")
    forage("run", SMALL, "--out a")
    forage("resume a")
    assert snapshot("a") == before


def test_other_settings_are_named_and_touch_nothing():
    forage("run", SMALL, "--out a")
    before = snapshot("a")
    line = refusal("run", SMALL, "--seed 2 --mutation-rate 0.5 --generations 30 --out a")
    assert "seed 1, not 2" in line and "mutation-rate" in line
    assert snapshot("a") == before


def test_resume_does_not_take_an_edited_settings_file():
    forage("run", SMALL, "--out a")
    settings = json.loads(Path("a/settings.json").read_text())
    Path("a/settings.json").write_text(json.dumps({**settings, "steps": 50}))
    assert "steps 200, not 50" in refusal("resume a --generations 20")
    Path("a/settings.json").write_text('{"generations": 20,}')
    assert "settings.json:1:" in refusal("resume a")


def test_the_checkpoints_alone_are_enough():
    forage("run", SMALL, "--out straight")
    Path("a").mkdir()
    shutil.copytree("straight/checkpoints", "a/checkpoints")
    assert status("a")["state"] == "stopped" and status("a")["best"]["provisional"]
    forage("status --check a", code=1)
    forage("resume a")
    assert_same_run("a", "straight")


def test_settings_json_reproduces_a_run_and_flags_win():
    Path("g.txt").write_text("5" * 243)
    forage("run", SMALL, "--preset classic --width 7 --start-from g.txt --out a")
    Path("g.txt").unlink()
    forage("run --config a/settings.json --out b")
    assert_same_run("a", "b")
    forage("run --config a/settings.json --budget 600 --seed 9 --out c")
    assert status("c")["settings"]["seed"] == 9 and status("c")["generation"] == 4


def test_without_out_the_same_run_finds_its_own_folder():
    forage("run", SMALL)
    forage("run", SMALL, "--generations 9")
    (folder,) = Path("runs").iterdir()
    assert status(folder)["generation"] == 9
    forage("run", SMALL, "--seed 2")
    assert len(list(Path("runs").iterdir())) == 2


def test_a_branch_starts_from_that_population_and_outlives_it():
    forage("run", SMALL, "--width 6 --out a")
    forage("run --branch-from a:5 --mutation-rate 0.2 --generations 3 --out b")
    assert np.array_equal(dataset("b", "genomes")[0], dataset("a", "genomes")[5])
    assert status("b")["settings"]["width"] == 6
    forage("run --branch-from a --population 2 --generations 0 --out small")
    fittest = np.argsort(-dataset("a", "fitness")[-1], kind="stable")[:2]
    assert np.array_equal(dataset("small", "genomes")[0], dataset("a", "genomes")[-1][fittest])
    shutil.rmtree("a")
    forage("run --branch-from a:5 --mutation-rate 0.2 --generations 6 --out b")
    assert status("b")["generation"] == 6


def test_a_target_is_confirmed_on_fresh_games():
    # With two games a generation, some training fitness is soon far above anything true.
    forage("run --population 20 --games 2 --generations 60 --start-from reference --target 500 "
           "--out lucky")
    assert dataset("lucky", "fitness").max() > 520 and status("lucky")["generation"] == 60
    forage("run --population 60 --games 30 --target 300 --out a")
    reached = status("a")
    assert reached["state"] == "finished" and reached["generation"] < 1000
    assert score("a")["mean"] > 300
    forage("resume a --generations 2000")
    assert status("a")["generation"] == reached["generation"]


def test_patience_counts_from_the_last_record_across_a_resume():
    flags = "--population 6 --games 4 --mutation-rate 0 --patience 25"
    forage("run", flags, "--out straight")
    history = dataset("straight", "history")
    assert len(history) - 1 == max(history["best"].argmax(), history["mean"].argmax()) + 25
    forage("run", flags, f"--generations {len(history) - 10} --out a")
    forage("resume a --generations 1000")
    assert_same_run("a", "straight")


def test_exports_equal_the_store():
    forage("run", SMALL, "--checkpoint-seconds 0 --out a")
    assert len(checkpoints("a")) == 9
    assert [float(row["mean"]) for row in exported("a history")] == list(
        dataset("a", "history")["mean"])
    for words, generation in (("", 8), ("--generation 3", 3)):
        rows = exported("a population", words)
        assert [float(row["fitness"]) for row in rows] == list(dataset("a", "fitness")[generation])
        assert [int(rows[7][f"gene_{i}"]) for i in range(243)] == list(
            dataset("a", "genomes")[generation, 7])
    (row,) = exported("a summary")
    assert float(row["mean"]) == status("a")["best"]["mean"]


def test_text_in_csv_stays_text():
    forage("run", SMALL, "--start-from", "5" * 243, "--out", Path('=HYPERLINK("x"),1'))
    (row,) = exported(Path('=HYPERLINK("x"),1'), "summary")
    assert row["run"] == "'=HYPERLINK(\"x\"),1" and row["start-from"] == "'" + "5" * 243


def test_keeping_fewer_populations_changes_nothing_else():
    forage("run", SMALL, "--generations 21 --out all")
    forage("run", SMALL, "--keep-every 5 --out thin")
    forage("resume thin --generations 21")
    assert list(dataset("thin", "generation")) == [0, 5, 10, 15, 20]
    assert exported("thin population") == exported("all population")
    forage("prune all --keep-every 5")
    assert_same_run("all", "thin")


def test_score_takes_several_players_under_the_runs_settings():
    forage("run", SMALL, "--width 4 --height 3 --out a")
    lines = forage("score a simple --games 500 --json").stdout.splitlines()
    first, second = map(json.loads, lines)
    assert set(first) == {"genome", "mean", "stderr", "games", "backend", "seconds"}
    assert second["mean"] == score("simple --width 4 --height 3 --games 500")["mean"]
    assert score("a --width 10 --games 500")["mean"] != first["mean"]
    assert 0 < score("hunter --games 20")["survival"] <= 1


@pytest.mark.parametrize("words", ["--help", "help run", "sweep -h", "--version", "manual"])
def test_help_goes_to_stdout(words):
    result = forage(words)
    assert "forage" in result.stdout and not result.stderr


def test_completion_offers_flags_and_choices():
    script = forage("completion").stdout + """
        COMP_WORDS=(forage run --sel) COMP_CWORD=2
        _forage_complete forage --sel run; echo "${COMPREPLY[@]}"
        _forage_complete forage r --selection; echo "${COMPREPLY[@]}" """
    output = subprocess.run(["bash", "-c", script], text=True, capture_output=True, check=True)
    assert output.stdout == "--selection\nroulette rank\n"


def test_output_that_cannot_be_written_is_an_error():
    forage("run", SMALL, "--out a")
    with open("/dev/full", "w") as full:
        result = subprocess.run(forage("--version").args[:1] + ["export", "a", "history"],
                                stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "No space" in result.stderr
