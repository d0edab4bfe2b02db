"""The record of a simulator's calls: in the checkpoints, `export` and `status`."""
import csv
import io
import json
import os
import re
import resource
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import checkpoints, dataset, forage, start, status, wait_until
from simulators import BOWL, BRIEF, PLANE, lines_of, project, write

RUN = "run --python sim.py:play --genes genes.json --search ga --population 8 --threads 2 --out a"
FIXED = "id generation purpose seed status reason started seconds host".split()
MOODY = """
    import json, sys

    def play(genes, seed):
        x = genes["x"]
        with open("calls", "a") as calls:
            print(json.dumps([x, seed]), file=calls)
        if x > 0.6:
            print("giving up", file=sys.stderr)
            raise ValueError(f"=diverged at {x}")
        result = {"score": float("nan") if x < -0.6 else -x * x, "seconds": 2 * x}
        return {**result, "r": [x, 0.0]} if x > 0 else result
    """


def table(folder):
    return list(csv.DictReader(io.StringIO(forage("export", folder, "evaluations").stdout)))


def objects(folder):
    printed = forage("export", folder, "evaluations --json").stdout
    return [json.loads(line) for line in printed.splitlines()]


@pytest.fixture(scope="module")
def moody(tmp_path_factory):
    os.chdir(tmp_path_factory.mktemp("moody"))
    project(MOODY, [PLANE[0], {"name": "seed", "type": "choice", "choices": ["=a", "b,c"]}])
    for last in (2, 5):
        forage(RUN, f"--population 20 --generations {last}")
    return Path("a").resolve()


def test_each_call_is_a_row(moody):
    rows = table(moody)
    assert list(rows[0])[:11] == FIXED + ["x", "params_seed"]
    assert set(list(rows[0])[11:]) == {"score", "output_seconds", "r[0]", "r[1]"}
    assert [int(row["id"]) for row in rows] == list(range(len(rows)))
    assert sorted([float(row["x"]), int(row["seed"])] for row in rows) == sorted(
        map(json.loads, lines_of(moody.parent / "calls")))
    assert {row["status"] for row in rows} == {"ok", "invalid", "failed"}
    assert {row["params_seed"] for row in rows} == {"'=a", "b,c"}
    for row in rows:
        x = float(row["x"])
        if x > 0.6:
            assert "diverged" in row["reason"] and row["score"] == row["r[0]"] == ""
        else:
            assert row["score"] == "nan" if x < -0.6 else float(row["score"]) == -x * x
            assert float(row["output_seconds"]) == 2 * x and row["r[1]"] == "0" * (x > 0)
    assert not (moody / "record.bin").exists()


def test_h5py_reads_the_same_rows(moody):
    rows = iter(objects(moody))
    for path in checkpoints(moody):
        with h5py.File(path) as file:
            stored = {name: data[...] for name, data in file["evaluations"].items()}
        texts = stored["texts"].tobytes().decode().split("\0")
        statuses = h5py.check_enum_dtype(stored["status"].dtype)
        for i, row in zip(range(len(stored["id"])), rows):
            for name in ("id", "generation", "seed", "started", "seconds", "slot"):
                assert stored[name][i] == row[name]
            for name in ("host", "stderr"):
                assert texts[stored[name][i]] == row[name]
            assert stored["status"][i] == statuses[row["status"]]
            assert stored["genomes"][i, 0] == row["genes"]["x"]
            assert {name: value for name, value in row["outputs"].items() if value is not None} == {
                name.decode(): value for name, value
                in zip(stored["output_names"], stored["outputs"][i]) if not np.isnan(value)}
    assert next(rows, None) is None


def test_status_counts_failures_by_reason(moody):
    rows, state = objects(moody), status(moody)
    assert state["evaluations"] == len(rows)
    assert {failure["example"]["status"]: failure["count"] for failure in state["failures"]} == {
        name: sum(row["status"] == name for row in rows) for name in ("failed", "invalid")}
    said = forage("status", moody).stdout.replace("sim.py:play: ", "")
    assert f" {sum(row['status'] == 'failed' for row in rows)} x ValueError: =diverged at" in said
    (example,) = [each["example"] for each in state["failures"] if "diverged" in each["reason"]]
    assert example["genes"] == rows[example["id"]]["genes"] and "giving up" in example["stderr"]


def test_a_run_that_was_killed_before_its_first_checkpoint_has_its_rows():
    project("""
        import os, time
        calls = 0

        def play(genes):
            global calls
            calls += 1
            time.sleep(600 * (calls > 3 and not os.path.exists("go")))
            return genes["x"]
        """)
    run = start(RUN, "--threads 1 --generations 1")
    wait_until(lambda: Path("a/record.bin").exists() and len(table("a")) == 3)
    run.kill()
    run.communicate()
    sound = Path("a/record.bin").read_bytes()
    second = 80 + int.from_bytes(sound[8:16], "little")  # after the block that names the genes
    Path("a/record.bin").write_bytes(sound[:second] + b"rubbish" + sound[second:])
    damaged = forage("export a evaluations")
    assert f"damaged at byte {second}" in damaged.stderr and damaged.stdout.count("\n") == 4
    Path("a/record.bin").write_bytes(sound + b"a torn tail" * 20)
    assert not forage("status a").stderr
    before = table("a")
    assert [row["x"] for row in before] == [row["score"] for row in before]
    assert status("a")["evaluations"] == 3 and not checkpoints("a")
    assert forage("status a").stdout.startswith("a: stopped, 3 evaluations safe in the record, ")
    Path("a/record.bin").write_bytes(sound[:90] + b"?" + sound[91:])
    assert "damaged where it names the genes" in forage("export a evaluations", code=1).stderr
    Path("go").touch()
    forage("resume a")
    assert table("a")[:3] == before and dataset("a", "evaluations/id")[0] == 0


def test_the_log_shows_a_few_failures_of_each_reason():
    project(BOWL)
    write("sim.sh", "case $1 in -0.[0-8]*) exit 3 ;; 0.[0-4]*) exit 4 ;; esac; echo 1")
    said = forage("run --command 'sh sim.sh {x}' --retries 0 --keep-cases none", BRIEF,
                  "--population 20 --generations 0 --out a").stderr
    assert min(said.count("with status 3"), said.count("with status 4")) >= 3
    assert "more games failed for good" in said


def test_a_game_that_ended_before_a_stop_is_recorded_though_its_children_linger():
    project(BOWL)
    write("sim.sh", """
        trap '' TERM; sleep 1000 & trap - TERM
        (trap 'touch ended' TERM; touch ready; sleep 1000 & wait) &
        until [ -e ready ]; do sleep 0.01; done; echo 7
        """)
    with start("run --in-place --command 'sh sim.sh'", BRIEF, "--threads 1 --out a") as run:
        wait_until(Path("ended").exists)
        time.sleep(2)  # of the three that children get
        run.terminate()
    assert [row["score"] for row in table("a")][:1] == ["7"]


def test_a_sweep_is_one_table():
    project(BOWL)
    forage("sweep --python sim.py:play --genes genes.json --search ga --population 4,6",
           "--generations 1 --noise no --threads 2 --out s")
    rows = table("s")
    assert list(rows[0])[:2] == ["run", "population"] and "run_seed" in rows[0]
    for run in Path("s/runs").iterdir():
        own = table(run)
        assert own and own == [{name: row[name] for name in own[0]}
                               for row in rows if row["run"] == run.name]
    assert {row["settings"]["population"] for row in objects("s")} == {4, 6}


def test_status_says_why_a_run_ended():
    project("""
        import os
        calls = 0

        def play(genes):
            global calls
            calls += 1
            if calls > 20:
                open("gone", "w").close()
            if os.path.exists("gone"):
                raise OSError("no licence")
            return genes["x"]
        """)
    forage(RUN, "--threads 1", code=1, env={**os.environ, "FORAGE_OUTAGE_SECONDS": "0.1"})
    assert status("a")["stopped_by"] == "error" and "no licence" in status("a")["error"]
    assert "stopped by  an error: " in forage("status a").stdout
    os.remove("gone")
    forage("resume a --generations 2")
    assert not {"error", "stopped_by"} & set(status("a"))


def test_a_log_that_cannot_be_written_stops_the_run_and_spoils_nothing():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))

    project(BOWL)
    flags = "--population 50 --generations 40 --noise no"
    assert "record.bin: File too large" in forage(RUN, flags, code=1, preexec_fn=limit_files).stderr
    forage(RUN, flags)
    assert list(dataset("a", "evaluations/id")) == list(range(status("a")["evaluations"]))


def test_under_max_disk_populations_go_first_and_slow_games_stay():
    project("""
        import itertools, time
        calls_so_far = itertools.count()

        def play(genes, seed):
            slow = next(calls_so_far) % 1000 == 0
            time.sleep(0.011 * slow)
            if slow:
                with open("slow", "a") as calls:
                    print(genes["x"], file=calls)
            return {"score": (genes["x"] + genes["y"]) * 7919 % 1, "slow": float(slow)}
        """)
    said = forage(RUN, "--population 200 --generations 150 --noise no --max-disk 1M").stderr
    assert said.index("not every population") < said.index("not every evaluation")
    assert sum(path.stat().st_size for path in Path("a").rglob("*")) < 1.05e6
    rows, state = table("a"), status("a")
    assert len(rows) == state["evaluations_kept"] < state["evaluations"] / 2
    assert sum(row["slow"] == "1" for row in rows) == len(lines_of("slow")) > 0


def test_a_sweeps_forecast_of_disk_counts_the_record():
    project(BOWL)
    flags = ("sweep --python sim.py:play --genes genes.json --search ga --population 10 --games 50",
             "--generations 19 --noise no --threads 2 --out s")
    (forecast,) = re.findall(r"(\S+) kB of disk", forage(*flags, "--dry-run").stdout)
    forage(*flags)
    used = sum(path.stat().st_size for path in Path("s").rglob("*.h5"))
    assert used < 1e3 * float(forecast) < 10 * used
