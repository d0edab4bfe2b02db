"""Signals, second writers, damaged files and full disks."""
import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import pytest

from harness import (SMALL, assert_same_run, checkpoints, command, dataset, forage, messages,
                     refusal, start, status, wait_until)

ENDLESS = "--population 12 --games 2000 --generations 1e5"


@pytest.fixture
def endless():
    """Starts a run in `a` that only a stop can end, and waits for its first checkpoint."""
    started = []

    def begin(**options):
        started.append(start("run", ENDLESS, "--checkpoint-seconds 0.2 --out a", **options))
        wait_until(lambda: checkpoints("a"))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


def assert_resumes_to_a_straight_run():
    length = f"--generations {status('a')['generation'] + 3}"
    forage("resume a", length)
    forage("run", ENDLESS, length, "--out straight")
    assert_same_run("a", "straight")


def last_rank(pid):
    """MPICH has a proxy between its launcher and the ranks."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return last_rank(children[-1]) if children else int(pid)


@pytest.mark.parametrize("number, code", [(signal.SIGINT, 130), (signal.SIGTERM, 143),
                                          (signal.SIGUSR1, 0), (signal.SIGUSR2, 0)])
def test_a_signal_saves_and_stops(endless, number, code):
    process = endless()
    assert status("a")["state"] == "running"
    process.send_signal(number)
    assert "resume a" in process.communicate(timeout=60)[0] and process.returncode == code
    assert status("a")["state"] == "stopped"
    assert set(os.listdir("a")) - {"unfinished.bin"} == {"checkpoints", "settings.json",
                                                         "stopped.json"}
    assert_resumes_to_a_straight_run()


def test_a_signal_to_one_rank_stops_them_all(endless):
    launcher = endless(ranks=3)
    os.kill(last_rank(launcher.pid), signal.SIGUSR1)
    assert launcher.wait(timeout=60) == 0
    assert_resumes_to_a_straight_run()


def test_a_killed_rank_ends_the_job_and_it_resumes(endless):
    launcher = endless(ranks=2)
    os.kill(last_rank(launcher.pid), signal.SIGKILL)
    assert launcher.wait(timeout=60) != 0
    wait_until(lambda: status("a")["state"] == "stopped")
    assert_resumes_to_a_straight_run()


def test_max_time_cuts_into_a_generation_too_long_for_it():
    forage("run --population 1000 --games 1e9 --max-time 0.2 --outcome word --out a")
    assert Path("word").read_text() == "progressed\n" and status("a")["generation"] == -1


def test_a_second_writer_is_refused(endless):
    process = endless()
    for words in ("resume a", "prune a --keep-every 2", f"run {ENDLESS} --out a"):
        assert f"in use by process {process.pid}" in refusal(words)
    assert process.poll() is None


def test_a_writer_that_lost_its_lease_stops(endless):
    process = endless()
    process.send_signal(signal.SIGSTOP)
    os.utime("a/lease.json", (1, 1))
    assert_resumes_to_a_straight_run()
    process.send_signal(signal.SIGCONT)
    assert "taken it over" in process.communicate(timeout=60)[1] and process.returncode == 1
    assert_same_run("a", "straight")


def test_a_lease_from_another_node_holds_until_a_requeue_or_the_time_out():
    forage("run", SMALL, "--out a")
    lease = Path("a/lease.json")
    holder = json.dumps({"host": "elsewhere", "pid": 4, "job": "77", "restarts": 1})
    job = {**os.environ, "SLURM_JOB_ID": "77", "SLURM_RESTART_COUNT": "1"}
    lease.write_text(holder)
    assert "on elsewhere, job 77" in refusal("resume a --generations 9")
    assert "in use" in refusal("resume a --generations 9", env=job)
    forage("resume a --generations 9", env={**job, "SLURM_RESTART_COUNT": "2"})
    lease.write_text(holder)
    os.utime(lease, (lease.stat().st_mtime - 61,) * 2)
    forage("resume a --generations 10")


@pytest.fixture
def three_files():
    forage("run", SMALL, "--generations 12 --out straight")
    for last in (3, 6, 9):
        forage("run", SMALL, f"--generations {last} --out a")
    return checkpoints("a")


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def flip_a_stored_gene(path):
    with h5py.File(path, "r") as file:
        chunk = file["genomes"].id.get_chunk_info(0)
    content = bytearray(path.read_bytes())
    content[chunk.byte_offset + chunk.size // 2] ^= 4
    path.write_bytes(content)


def empty(path):
    os.truncate(path, 0)


@pytest.mark.parametrize("damage", [truncate, flip_a_stored_gene, empty])
def test_a_damaged_newest_checkpoint_is_set_aside(three_files, damage):
    damage(three_files[2])
    content = three_files[2].read_bytes()
    said = messages(forage("resume a --generations 12 --quiet", ranks=2).stderr)
    assert len(said) == 1 and "gen-000000007.h5 is damaged" in said[0]
    assert Path(f"{three_files[2]}.damaged").read_bytes() == content
    assert_same_run("a", "straight")


def test_a_missing_older_checkpoint_is_named(three_files):
    three_files[1].unlink()
    assert status("a")["missing"] == "4-6"
    history = forage("export a history")
    assert "4-6" in history.stderr and len(history.stdout.splitlines()) == 1 + 7
    population = forage("export a population --generation 5", code=1)
    assert "4-6" in population.stderr and not population.stdout
    assert "4-6" in forage("resume a --generations 12").stderr
    assert status("a")["best"] == status("straight")["best"]


def test_a_damaged_older_checkpoint_gives_no_data(three_files):
    flip_a_stored_gene(three_files[0])
    result = forage("export a population --generation 1", code=1)
    assert "damaged" in result.stderr and not result.stdout


def test_a_newer_format_is_refused_by_name(three_files):
    with h5py.File(three_files[2], "r+") as file:
        file.attrs["format_version"] = 4
    for words in ("status a", "resume a --generations 12", "export a history"):
        assert "format version 4" in refusal(words)
    assert checkpoints("a") == three_files


def test_another_algorithm_is_read_but_continued_only_when_told(three_files):
    with h5py.File(three_files[2], "r+") as file:
        file.attrs["algorithm_version"] = 99
    assert status("a")["state"] == "finished"
    assert "--allow-algorithm-change" in refusal("resume a --generations 12")
    forage("resume a --generations 12 --allow-algorithm-change")


@pytest.mark.parametrize("limit", [100, 3000, 100000])
def test_a_quota_gives_one_error_and_loses_nothing(three_files, limit):
    result = forage("resume a --generations 900 --quiet", code=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert len(result.stderr.splitlines()) == 1 and "File too large" in result.stderr
    assert sorted(Path("a/checkpoints").iterdir()) == three_files
    forage("resume a --generations 12")
    assert_same_run("a", "straight")


def test_a_full_disk_gives_one_error_and_loses_nothing():
    in_namespace = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mkdir -p disk && mount -t tmpfs -o size=1m tmpfs disk"
    if not shutil.which("unshare") or subprocess.run(in_namespace + [mount]).returncode:
        pytest.skip("this machine does not let a test mount a small disk")
    flags = "--games 1 --generations 300 --keep-every 1 --target 1e6 --quiet"
    run = command("run", flags, "--checkpoint-seconds 0 --out disk/a")
    result = subprocess.run(
        in_namespace + [mount + ' && "$@"; code=$?; cp -r disk/a a; exit $code', "sh"] + run,
        text=True, capture_output=True)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1
    assert "space" in result.stderr and len(dataset("a", "generation")) > 3
    forage("resume a")
    forage("run", flags, "--out straight")
    assert_same_run("a", "straight")
