import json
from pathlib import Path

import numpy as np
import pytest

from harness import assert_same_run, dataset, forage, refusal, start, status

FIELD = ("--population 10,20 --mutation-rate 0.002,0.02,0.3,0.6 --games 10 --generations 40 "
         "--repeats 7")


def runs(sweep):
    return sorted(path.name for path in Path(sweep, "runs").iterdir())


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raced")
    forage("sweep --race", FIELD, "--out", folder)
    return folder


def assert_same_race(folder, raced):
    assert runs(folder) == runs(raced) and status(folder) == status(raced)


def test_a_race_drops_the_beaten_and_a_plain_sweep_fills_them_in(raced):
    summary = status(raced)
    assert summary["state"] == "finished"
    assert summary["runs_finished"] == len(runs(raced)) == 56 - summary["runs_dropped"]
    for group in summary["groups"]:
        assert group["dropped"] == (group["repeats_done"] < 7)
        assert group["dropped"] or group["settings"]["mutation-rate"] < 0.3
    assert "0 runs to do" in forage("sweep --race", FIELD, "--out", raced).stderr

    forage("sweep --race", FIELD, "--out a")
    assert f"{summary['runs_dropped']} runs to do" in forage("sweep", FIELD, "--out a").stderr
    whole = status("a")
    assert whole["runs_finished"] == 56 and not any(group["dropped"] for group in whole["groups"])
    assert summary["contests"][0]["best"] in [
        group["name"] for group in whole["groups"] if group["tied_with_best"]]
    assert summary["training_games"] < 0.7 * whole["training_games"]
    for name in runs(raced):
        assert_same_run(Path("a/runs", name), raced / "runs" / name)


def test_ranks_run_the_same_race(raced):
    forage("sweep --race", FIELD, "--threads 2 --out a", ranks=3)
    assert_same_race("a", raced)


def test_shards_that_start_together_run_the_same_race(raced):
    shards = [start("sweep --race", FIELD, f"--threads 1 --shard {i}/4 --outcome {i}.txt --out a")
              for i in range(4)]
    for i, shard in enumerate(shards):
        assert shard.wait() == 0, shard.communicate()[1]
        assert Path(f"{i}.txt").read_text() == "finished\n"
    assert_same_race("a", raced)


def test_a_shard_waits_for_none_that_has_not_started(raced):
    forage("sweep --race", FIELD, "--shard 2/3 --out a")
    assert_same_race("a", raced)


def test_a_race_goes_on_from_any_stop(raced):
    seconds = 0.01
    while not Path("word").exists() or Path("word").read_text() != "finished\n":
        forage("sweep --race", FIELD, f"--threads 1 --max-time {seconds} --outcome word --out a")
        assert status("a")["state"] == "stopped" or runs("a") == runs(raced)
        seconds *= 1.5
    assert_same_race("a", raced)


def test_a_slow_starter_wins():
    """At equal games, the large population is far behind at first."""
    forage("sweep --race --population 10,400 --mutation-rate 0.02 --games 10 --budget 1e6",
           "--repeats 6 --out a")
    winner = status("a")["groups"][0]
    assert winner["settings"]["population"] == 400 and winner["repeats_done"] == 6

    def early_mean(population):
        histories = [dataset(run, "history") for run in Path("a/runs").glob(f"*={population}_*")]
        return np.mean([rows["mean"][rows["training_games"] <= 8e4][-1] for rows in histories])

    assert early_mean(400) < early_mean(10) - 50


def test_each_world_has_a_race_of_its_own():
    forage("sweep --race --width 3,20 --population 10 --mutation-rate 0.02,0.9 --games 5",
           "--generations 30 --repeats 8 --out a")
    assert [(group["settings"]["mutation-rate"], group["dropped"])
            for group in status("a")["groups"]] == [(0.02, False), (0.9, True)] * 2


def test_a_run_stopped_on_its_way_past_the_length_ends_the_race():
    flags = "sweep --population 4 --games 2 --generations 3 --out a"
    forage(flags)
    (run,) = Path("a/runs").iterdir()
    settings = json.loads((run / "settings.json").read_text())
    (run / "settings.json").write_text(json.dumps({**settings, "generations": 9}))
    (run / "champion.json").unlink()
    assert "longer than the others" in refusal(flags, "--race")


def test_longer_runs_do_not_race_with_shorter_ones():
    flags = "sweep --population 4,6 --games 2 --out a"
    forage(flags, "--generations 9")
    assert "cannot race" in refusal(flags, "--generations 3 --repeats 4 --race")
