"""What is not damage is never treated as damage, and whatever is refused changes nothing."""
import errno
import os
import signal
import stat
import subprocess
from pathlib import Path

import h5py
import pytest

from harness import (SMALL, assert_same_run, built, checkpoints, command, forage, messages, refusal,
                     snapshot, start, status, wait_until)
from simulators import project


def staging(fault):
    return {**os.environ, "LD_PRELOAD": str(built("libfault_shim.so")), "FAULT": fault,
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


@pytest.fixture
def finished():
    for last in (3, 6, 9):
        forage("run", SMALL, f"--generations {last} --out a")
    return snapshot("a")


@pytest.mark.parametrize("cause", [errno.EIO, errno.ESTALE])
@pytest.mark.parametrize("part", [".h5", "settings.json", "champion.json"])
def test_a_read_error_is_named_and_touches_nothing(finished, cause, part):
    for words in ("resume a --generations 12", f"run {SMALL} --generations 12 --out a", "status a"):
        said = forage(words, env=staging(f"read:{cause}:{part}:0:1000"), code=1).stderr
        assert os.strerror(cause) in said and part in said and "damaged" not in said
        assert snapshot("a") == finished


def test_no_single_failed_read_loses_or_changes_anything(finished):
    outcomes = set()
    for number in [*range(0, 24), *range(24, 400, 31), 10**6]:
        result = subprocess.run(command("resume a"), text=True, capture_output=True,
                                env=staging(f"read:{errno.EIO}:.h5:{number}:1"))
        outcomes.add(result.returncode)
        assert "damaged" not in result.stderr and "gone" not in result.stderr
        assert not result.returncode or "Input/output error" in result.stderr
        assert snapshot("a") == finished
    assert outcomes == {0, 1}


def test_a_file_that_h5py_holds_for_writing_is_not_damaged(finished):
    with h5py.File(checkpoints("a")[-1], "a"):
        result = subprocess.run(command("resume a"), text=True, capture_output=True)
        assert not result.returncode or "open for writing" in result.stderr
    assert snapshot("a") == finished


def test_an_hdf5_without_deflate_is_named(finished):
    assert "deflate" in forage("resume a --generations 12", env=staging("deflate"), code=1).stderr
    assert snapshot("a") == finished


def test_a_link_that_succeeded_is_not_taken_to_have_failed():
    forage("run", SMALL, "--out a", env=staging("link"))
    forage("run", SMALL, "--out straight")
    assert_same_run("a", "straight")


def test_a_dataset_that_a_user_added_is_no_damage(finished):
    with h5py.File(checkpoints("a")[-1], "a") as file:
        file["notes/plain"] = [1, 2, 3]
        file.create_dataset("packed", data=range(99), compression="gzip", fletcher32=True)
    assert not forage("resume a --generations 12 --quiet").stderr


def test_a_refused_resume_leaves_a_finished_run_finished(finished):
    said = forage("resume a --generations 1e8 --keep-every 1 --max-disk 3M --quiet", code=1).stderr
    assert "--keep-every" in said
    forage("status --check a")
    assert snapshot("a") == finished
    assert [each["generation"] for each in status("a")["champions"]] == [3, 6]


def test_a_refused_run_sets_no_damaged_file_aside(finished):
    os.truncate(checkpoints("a")[-1], 100)
    Path("a/settings.json").unlink()
    before = snapshot("a")
    assert "seed 1, not 2" in refusal("run", SMALL, "--seed 2 --out a")
    assert snapshot("a") == before and status("a")["damaged"] == 1


def test_pruning_keeps_a_files_mode(finished):
    for path in checkpoints("a"):
        path.chmod(0o400)
    forage("prune a --keep-every 2")
    assert {stat.S_IMODE(path.stat().st_mode) for path in checkpoints("a")} == {0o400}
    forage("resume a --generations 12")
    forage("run", SMALL, "--generations 12 --out straight")
    assert status("a")["best"] == status("straight")["best"]


@pytest.mark.parametrize("membership, limit_file", [
    ("0::/job/step", "job/memory.max"), ("4:memory:/job/step", "memory/job/memory.limit_in_bytes")])
def test_the_memory_check_knows_a_control_groups_limit(membership, limit_file):
    Path("groups", limit_file).parent.mkdir(parents=True)
    Path("groups", limit_file).write_text("20000000\n")
    Path("groups/membership").write_text(membership + "\n")
    limited = staging("cgroup:groups")
    assert "there is 20 MB" in refusal("run --population 1e5 --out a", env=limited)
    forage("run --population 5e4 --games 1 --generations 0 --out large")
    assert "memory" in refusal("run --branch-from large --population 10 --out b", env=limited)


def test_the_resume_hint_is_a_safe_and_working_command():
    for folder in ("-x", "red\x1b[31m\u009b'\n"):
        printed = forage("run --generations 1e6 --max-time 0.05", Path(f"--out={folder}")).stdout
        assert "\x1b" not in printed and "\u009b" not in printed
        hint = printed.splitlines()[-1].removeprefix("continue")
        again = subprocess.run(["bash", "-c", hint + " --max-time 0.01 --quiet"], text=True,
                               capture_output=True)
        assert again.returncode == 0 and not messages(again.stderr)


def test_a_writer_that_loses_its_lease_while_sealing_says_so():
    with start("run", SMALL, "--checkpoint-seconds 0 --out a", env=staging("freeze")) as process:
        try:
            wait_until(lambda: ") T " in Path(f"/proc/{process.pid}/stat").read_text())
            os.utime("a/lease.json", (1, 1))
            forage("resume a")
        finally:
            process.send_signal(signal.SIGCONT)
        assert "taken it over" in process.communicate(timeout=60)[1] and process.returncode == 1
    forage("run", SMALL, "--out straight")
    assert_same_run("a", "straight")


def test_mpi_is_started_at_the_level_that_is_safe_under_ucx():
    forage("check", ranks=2, env=staging("ucx"))


@pytest.mark.parametrize("start_seconds, flags, lengths", [
    (70, "", {1, 2}),
    (100000, "", {3, 4, 5}),
    (100000, "--checkpoint-seconds 60", {1, 2})])
def test_a_long_run_of_slow_games_seals_after_a_hundredth_of_its_time(start_seconds, flags,
                                                                      lengths):
    """On the staged clock a generation takes 280 s, so a file should hold one, or four. The next
    generation plays during a seal, and may move that clock before the root reads it."""
    project("""
        def play(genes):
            with open("clock", "a") as clock:
                clock.write("." * (70 if clock.tell() else %d))
            return genes["x"]
        """ % start_seconds)
    Path("clock").touch()
    forage("run --python sim.py:play --genes genes.json --search cma --population 4 --threads 1",
           "--generations 16 --noise no --order fixed --quiet --out a", flags,
           env=staging(f"clock:{Path.cwd()}/clock"))
    firsts = [int(path.stem[4:]) for path in checkpoints("a")][1:]
    assert len(firsts) > 2 and {b - a for a, b in zip(firsts, firsts[1:])} <= lengths
