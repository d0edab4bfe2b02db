import csv
import io
import re
import resource
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from harness import (FORAGE, assert_same_run, checkpoints, dataset, forage, refusal, start, status,
                     wait_until)
from simulators import project

SHORT = "--games 8 --generations 5"
GRID = SHORT + " --population 6,9 --mutation-rate 0.01,0.1 --repeats 2"


def runs(sweep):
    return sorted(Path(sweep, "runs").iterdir())


def assert_same_sweep(sweep, other):
    assert [run.name for run in runs(sweep)] == [run.name for run in runs(other)]
    for run, twin in zip(runs(sweep), runs(other)):
        assert_same_run(run, twin)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    forage("sweep", GRID, "--threads 3 --out", folder)
    return folder


def test_every_run_equals_the_same_run_alone(whole):
    assert len(runs(whole)) == 8
    for run in runs(whole):
        flags = [f"--{part}" for part in run.name.split("_")]
        forage("run", SHORT, *flags, "--out", run.name)
        assert_same_run(run, run.name)


def test_ranks_share_a_sweep(whole):
    forage("sweep", GRID, "--out a", ranks=3)
    assert_same_sweep("a", whole)


def test_fewer_runs_than_workers_share_them():
    flags = "--population 60,61 --games 200 --generations 30"
    forage("sweep", flags, "--threads 1 --out one")
    forage("sweep", flags, "--threads 5 --out threads")
    forage("sweep", flags, "--threads 1 --out ranks", ranks=5)
    assert_same_sweep("threads", "one")
    assert_same_sweep("ranks", "one")
    assert sorted(status(run)["origin"]["ranks"] for run in runs("ranks")) == [2, 3]


def test_a_rank_takes_the_next_run_as_it_falls_free():
    sweep = start("sweep --population 4 --games 1e4 --generations 1,2,3,9e8 --threads 1 --out a",
                  ranks=2)
    try:
        wait_until(lambda: len(list(Path("a").glob("runs/*/champion.json"))) == 3)
    finally:
        sweep.send_signal(signal.SIGTERM)
        sweep.communicate()


def test_shards_add_up_to_the_whole(whole):
    for index, done in ((2, 2), (0, 5)):
        forage("sweep", GRID, f"--shard {index}/3 --outcome word --out a")
        assert Path("word").read_text() == "finished\n"
        assert (status("a")["runs"], status("a")["runs_finished"]) == (8, done)
    forage("status a --check", code=1)
    forage("sweep", GRID, "--shard 1/3 --out a")
    forage("sweep", GRID, "--shard 50/99 --out a")
    forage("status a --check")
    assert_same_sweep("a", whole)


def test_a_rerun_skips_resumes_and_grows(whole):
    forage("sweep", SHORT, "--population 6 --mutation-rate 1e-2 --out a")
    (first,) = runs("a")
    sealed = checkpoints(first)[0].stat().st_mtime_ns
    forage("sweep", GRID, "--generations 2 --out a")
    forage("status a --check")
    assert "7 runs to do" in forage("sweep", GRID, "--out a").stderr
    assert checkpoints(first)[0].stat().st_mtime_ns == sealed
    assert_same_sweep("a", whole)


def test_status_and_summary_agree_with_the_runs(whole):
    rows = list(csv.DictReader(io.StringIO(forage("export", whole, "summary").stdout)))
    assert {row["run"]: float(row["mean"]) for row in rows} == {
        run.name: status(run)["best"]["mean"] for run in runs(whole)}
    summary = status(whole)
    assert summary["varying"] == ["population", "mutation-rate"]
    means = [group["mean"] for group in summary["groups"]]
    assert means == sorted(means, reverse=True)
    for group in summary["groups"]:
        scores = [float(row["mean"]) for row in rows if row["run"].startswith(group["name"] + "_")]
        assert group["mean"] == pytest.approx(np.mean(scores))
        assert group["interval"] == pytest.approx(12.7062047 * np.std(scores, ddof=1) / 2 ** 0.5)
        assert group["training_games"] == 2 * 6 * 8 * group["settings"]["population"]
    assert len(forage("status", whole).stdout.splitlines()) == 2 + 4 + 1


def test_a_budget_gives_every_population_the_same_cost():
    forage("sweep --population 4,10,20 --games 5 --budget 1000 --out a")
    assert [status(run)["training_games"] for run in runs("a")] == [1000] * 3


def test_a_dry_run_lists_what_is_left_and_writes_nothing():
    lines = forage("sweep", GRID, "--dry-run --out a").stdout.splitlines()
    assert len(lines) == 10 and lines[-1].startswith("8 runs to do") and "core-hours" in lines[-1]
    assert not Path("a").exists()


BULKY = "--games 1 --generations 200 --repeats 8 --max-disk 2M --out a"


def test_a_sweep_thins_itself_to_fit_as_a_whole():
    assert "fewer populations" in forage("sweep --dry-run", BULKY).stdout.splitlines()[-1]
    for shard in (0, 1):
        assert "will store fewer" in forage("sweep", BULKY, f"--shard {shard}/2").stderr
    forage("status a --check")
    assert 0.7e6 < sum(path.stat().st_size for path in Path("a").rglob("*") if path.is_file()) < 2e6
    assert all(2 < len(dataset(run, "generation")) < 201 for run in runs("a"))


def test_an_explicit_keep_every_is_obeyed_or_refused():
    assert forage("sweep --dry-run --keep-every 1", BULKY).stdout.endswith("too much\n")
    line = forage("sweep --shard 0/8 --keep-every 1", BULKY, code=1).stderr
    assert not Path("a").exists()
    forage("sweep", BULKY, re.findall(r"--keep-every \d+", line)[0])
    assert sum(status(run)["disk_bytes"] for run in runs("a")) < 2e6


def test_sweeps_that_start_together_all_stay():
    for attempt in range(3):
        sweeps = [start(f"sweep --games 1 --generations 0 --population {size} --out a{attempt}")
                  for size in range(4, 10)]
        for sweep in sweeps:
            assert sweep.wait() == 0, sweep.communicate()[1]
        assert status(f"a{attempt}")["runs_finished"] == 6


if b"__asan_init" not in Path(FORAGE).read_bytes():  # ASan maps terabytes
    def test_fewer_runs_go_at_once_where_memory_is_short():
        result = forage("sweep --population 9e5 --repeats 4 --threads 4 --keep-every 1e6",
                        "--max-time 0 --out a",
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2))
        assert "so 1 will go at a time" in result.stderr


@pytest.mark.parametrize("flag, expected", [
    ("--mutation-rate 0.001:0.1:5:log", [0.001, 0.003162278, 0.01, 0.03162278, 0.1]),
    ("--litter 0:0.3:4,0.9", [0, 0.1, 0.2, 0.3, 0.9]),
    ("--litter 0.5:0.50000001:3", [0.5, 0.500000005, 0.50000001]),
    ("--population 100:10:3:LOG", [10, 32, 100]),
    ("--population 4:6:9", [4, 5, 6])])
def test_ranges(flag, expected):
    forage("sweep --max-time 0 --out a", flag)
    name = flag.split()[0][2:]
    assert sorted(group["settings"][name] for group in status("a")["groups"]) == expected


@pytest.mark.parametrize("flags, cause", [
    ("--litter 0:1", "LOW:HIGH:N"), ("--litter 0:1:3:ln", "LOW:HIGH:N"),
    ("--litter 0:1:1", "from 2"), ("--litter 0:1:1e9", "from 2"), ("--litter 0:1:3:log", "above 0"),
    ("--litter 0:2:3", "from 0 to 1"), ("--population 4.5:9:2", "whole number"),
    ("--vary population", "comma list"), ("--vary map", "needs a --map"),
    ("--vary mop", "no setting 'mop'")])
def test_bad_axes_are_refused(flags, cause):
    assert cause in refusal("sweep", flags)


def test_a_sweep_branches_from_one_population():
    forage("run", SHORT, "--population 6 --out source")
    flags = "--branch-from source --mutation-rate 0.01,0.1 --out a"
    forage("sweep", flags, "--generations 2")
    expected = dataset("source", "genomes")[-1]
    shutil.rmtree("source")
    forage("sweep", flags, "--generations 4 --repeats 2")
    assert [np.array_equal(dataset(run, "genomes")[0], expected) for run in runs("a")] == [True] * 4


def test_lists_in_a_config_file_and_of_names():
    Path("c.json").write_text('{"selection": ["rank", "Roulette"], "game": "robi,adaptio"}')
    forage("sweep --config c.json --population 4 --games 1 --generations 1 --out a")
    assert len(runs("a")) == 4 and sorted(status("a")["varying"]) == ["game", "selection"]
    assert "is a sweep" in refusal("resume a")


def test_a_stopped_sweep_says_so():
    forage("sweep", GRID, "--max-time 0 --outcome word --out a")
    assert Path("word").read_text() == "stalled\n" and status("a")["state"] == "stopped"


def test_forecasts_play_no_costly_game():
    Path("genes.json").write_text('[{"name": "x", "min": 0, "max": 1}]')
    flags = ("sweep --command 'touch played' --in-place --genes genes.json --generations 1e6 "
             "--max-disk 1M")
    last = forage(flags, "--repeats 2 --dry-run").stdout.splitlines()[-1]
    assert last.startswith("2 runs to do") and "unknown" in last
    assert "will store fewer" in forage(flags, "--max-time 0").stderr
    assert not Path("played").exists()


def test_more_final_games_rescore_the_same_runs():
    for games in (50, 70):
        forage("sweep", SHORT, f"--population 6 --final-games {games} --out a")
        assert [status(run)["best"]["games"] for run in runs("a")] == [games]
    assert "no list" in refusal("sweep --final-games 50,70")


def test_the_time_left_follows_the_games_of_the_runs_that_remain():
    project("""
        import os, time
        def play(genes):
            time.sleep(1000 * (len(os.listdir("a/runs")) - 1))  # in the second run
            return genes["x"]
        """)
    flags = ("sweep --python sim.py:play --genes genes.json --search ga --population 40,4",
             "--generations 0 --noise no --threads 1 --out a --shard")
    forage(*flags, "0/2")
    (large,) = runs("a")
    with start(*flags, "1/2") as small:
        try:
            wait_until(lambda: status("a")["runs_running"])
            assert status("a")["seconds_left"] == pytest.approx(
                sum(status(large)["seconds"].values()) / 10)
        finally:
            small.kill()
