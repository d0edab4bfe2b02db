"""Runs that released versions stored. Add to tests/stored, but never change what is there.

continued.json has the command that began each, and for quick games its own release's bits at
generation 14. Runs of slow games were made beside the files of tests/stored/simulators.
"""
import csv
import io
import json
import os
import shutil
from pathlib import Path

import h5py
import pytest

from harness import (ROOT, built, checkpoints, dataset, digest, forage, refusal,
                     score, status)

STORED = ROOT / "tests/stored"
CASES = json.loads((STORED / "continued.json").read_text())
SLOW = [name for name in CASES if CASES[name].get("slow")]
QUICK = [name for name in CASES if name not in SLOW]
RUNS = [name for name in QUICK if "sweep" not in name]
MENDED_SINCE = "format-1-planner"


def copy(name, folder="a"):
    shutil.copytree(STORED / name, folder)
    if name in SLOW:
        shutil.copytree(STORED / "simulators", ".", dirs_exist_ok=True)
    return {"program": built(CASES[name]["program"])}


def runs_in(folder):
    return sorted(Path(folder).glob("runs/*")) or [Path(folder)]


def test_every_stored_folder_is_a_case():
    assert {path.name for path in STORED.iterdir() if path.is_dir()} == {*CASES, "simulators"}


@pytest.mark.parametrize("name", CASES)
def test_a_stored_run_opens_whole(name):
    own = copy(name)
    assert status("a", **own)["state"] == CASES[name].get("state", "finished")
    for run in runs_in("a"):
        state = status(run, **own)
        champion = {}
        if state["state"] == "finished":
            champion = json.loads((run / "champion.json").read_text())
            champion.pop("gene_types", None)
            assert (state["best"] or state["front"]) == champion.get("front", champion)
        assert "missing" not in state
        for generation, fitness in zip(dataset(run, "generation"), dataset(run, "fitness")):
            rows = csv.DictReader(io.StringIO(
                forage("export", run, f"population --generation {generation}", **own).stdout))
            assert [float(row["fitness"]) for row in rows] == list(fitness)
        history = forage("export", run, "history", **own).stdout
        assert len(history.splitlines()) == state["generation"] + 2
        player = run / "champion.json:1" if "front" in champion else run
        assert score(player, "--games 10", **own)["games"] == 10
    forage("report a", **own)


@pytest.mark.parametrize("name", [name for name in RUNS if name != MENDED_SINCE])
def test_resuming_gives_the_bits_that_its_own_release_would(name):
    own = copy(name)
    for last in (9, 14):
        forage(f"resume a --generations {last}", **own)
    assert [digest("a")] == CASES[name]["at_generation_14"]


@pytest.mark.parametrize("name", [name for name in QUICK if name != MENDED_SINCE])
def test_so_does_the_command_that_began_it(name):
    folder = CASES[name].get("default_folder", "a")
    own = copy(name, folder)
    for last in (9, 14):
        forage(CASES[name]["command"], f"--generations {last}", "--out a" * (folder == "a"), **own)
    assert [digest(run) for run in runs_in(folder)] == CASES[name]["at_generation_14"]


@pytest.mark.parametrize("name", [name for name in RUNS if name != MENDED_SINCE])
def test_its_settings_give_the_same_run_anew(name):
    own = copy(name)
    forage("run --config a/settings.json --out again", **own)
    assert digest("again") == digest("a")
    assert dataset("again", "history").tobytes() == dataset("a", "history").tobytes()


@pytest.mark.parametrize("name", SLOW)
def test_a_run_of_slow_games_goes_on(name):
    own = copy(name)
    before = dataset("a", "genomes")
    forage("resume a --generations 8 --allow-algorithm-change", **own)
    forage(CASES[name]["command"], "--generations 9 --out a", **own)
    assert status("a", **own)["state"] == "finished"
    assert list(dataset("a", "generation")) == list(range(10))
    assert (dataset("a", "genomes")[:len(before)] == before).all()


def test_slow_games_keep_their_stored_search_and_length_where_the_command_gives_none():
    own = copy("format-2-python-ga")
    before = status("a", **own)["settings"]
    words = "run --python bowl.py:noisy --genes plane.json --games 2 --final-games 20 --out a"
    forage(words, "--allow-algorithm-change", **own)
    assert status("a", **own)["settings"] == before
    assert "population 6, not 8" in refusal(words, "--search ga --population 8", **own)


def test_stored_defaults_never_make_one_command_mean_anothers_run():
    copy("format-2-memory", "runs/robi-00000000")
    forage("run --memory 2 --games 3 --generations 0")  # that one has a population of its own
    assert len(list(Path("runs").iterdir())) == 2
    own = copy("format-2-cma", "runs/ridge-00000000")
    forage("run --search cma --generations 0", **own)
    assert len(list(Path("runs").iterdir())) == 4
    hill = {"program": built("hill")}
    for flags in ("--population 8", ""):
        forage("run --generations 0", flags, **hill)
    assert len(list(Path("runs").glob("hill-*"))) == 2


def test_settings_that_1_1_marked_with_their_defaults_are_still_read():
    own = copy("format-1-own")
    forage("resume a --generations 9", **own)
    path = Path("a/settings.json")
    path.write_text(json.dumps({**status("a", **own)["settings"], "defaults": 1}))
    forage("run --config a/settings.json --generations 14 --out b", **own)
    forage(CASES["format-1-own"]["command"], "--generations 14 --out a", **own)
    assert [digest("a")] == [digest("b")] == CASES["format-1-own"]["at_generation_14"]


def test_a_game_that_was_mended_continues_only_when_told():
    copy(MENDED_SINCE)
    assert "--allow-algorithm-change" in refusal("resume a --generations 8")
    forage("resume a --generations 8 --allow-algorithm-change")
    forage("resume a --generations 9")
    assert list(dataset("a", "generation")) == list(range(10))


def test_a_sweep_adds_no_runs_to_those_of_another_version():
    copy("format-1-sweep")
    for run in runs_in("a"):
        with h5py.File(checkpoints(run)[-1], "r+") as file:
            file.attrs["game_version"] = 7
    words = CASES["format-1-sweep"]["command"] + " --generations 6 --repeats 3 --out a"
    assert "game_version 7" in refusal(words)


def test_a_pruned_file_keeps_its_format_and_gives_any_generation():
    copy("format-1-islands")
    whole = forage("export a population --generation 5").stdout
    forage("prune a --keep-every 100")
    with h5py.File(checkpoints("a")[-1]) as file:
        assert file.attrs["format_version"] == 1 and not len(file["generation"])
    assert forage("export a population --generation 5").stdout == whole
    forage("resume a --generations 14")
    assert status("a")["generation"] == 14


def test_changed_rules_are_noticed_in_a_run_that_stored_no_witnesses():
    own = copy("format-1-own")
    os.chmod(checkpoints("a")[-1], 0o644)
    with h5py.File(checkpoints("a")[-1], "r+") as file:
        file["state/fitness"][...] += 1
    assert "rules have changed" in refusal("resume a --generations 8", **own)


def test_a_run_of_slow_games_from_before_the_record_continues_only_when_told():
    copy("format-2-python-stopped")
    assert "--allow-algorithm-change" in refusal("resume a")
    assert "evaluations" not in status("a")


@pytest.mark.parametrize("name, rows, failed", [("format-3-command", 54, [16]),
                                                ("format-3-python-stopped", 17, [])])
def test_a_stored_record_opens_whole_and_grows(name, rows, failed):
    copy(name)
    before = forage("export a evaluations --json").stdout
    assert len(before.splitlines()) == status("a")["evaluations"] == rows
    assert [failure["count"] for failure in status("a")["failures"]] == failed
    # The command's run knows the digest of the awk that it had.
    forage("resume a --generations 7", "--allow-algorithm-change" * ("command" in name))
    assert forage("export a evaluations --json").stdout.startswith(before)
    assert len(dataset("a", "evaluations/id")) > rows
