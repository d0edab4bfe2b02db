"""What a process makes of its launcher and its cores. slow_slurm.py does the same for srun."""
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import (FORAGE, MPIEXEC, SMALL, checkpoints, forage, messages, refusal, status,
                     wait_until)

CORES = len(os.sched_getaffinity(0))
ENDLESS = "run --population 8 --games 2000 --generations 1000000 --checkpoint-seconds 0.1".split()
several_cores = pytest.mark.skipif(CORES < 2, reason="needs two cores")


@pytest.fixture(autouse=True)
def default_threads(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)


def mpirun(flags, *words, **variables):
    return subprocess.run([MPIEXEC, *flags.split(), *words], text=True, capture_output=True,
                          check=True, timeout=120, env={**os.environ, **variables})


def placement(flags, **variables):
    """Ranks, threads and cores."""
    said = mpirun(flags, FORAGE, "check", **variables).stdout
    return tuple(map(int, re.fullmatch(r"\S+: (\d+) ranks?, (\d+) threads?, (\d+) cores?\n",
                                       said).groups()))


def test_a_command_that_needs_no_ranks_acts_once_and_starts_no_mpi():
    forage("run", SMALL, "--out a")
    twice = f'"{FORAGE}" status a --json && "{FORAGE}" run --version'  # MPI starts only once
    said = mpirun("-n 3", "sh", "-c", twice).stdout
    assert said == forage("status a --json").stdout + forage("--version").stdout


def test_a_single_rank_works_any_number_of_times():
    mpirun("-n 1", "sh", "-c", f'"{FORAGE}" run {SMALL} --out a && "{FORAGE}" run {SMALL} --out b')
    assert status("b")["state"] == "finished"


def test_copies_from_another_mpi_s_port_launcher_are_refused():
    """The variables of MPICH's mpiexec -pmi-port, which states no size but the node's."""
    if "Open" not in mpirun("--version").stdout:
        pytest.skip("needs Open MPI")
    launched = {**os.environ, "PMI_PORT": "unused", "MPI_LOCALNRANKS": "2"}
    assert "2 tasks were started" in refusal("run --out a", env={**launched, "PMI_ID": "0"})
    assert not os.listdir()


@several_cores
@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("binding", ["false", "true"])
def test_plain_mpirun_uses_every_core(ranks, binding):
    assert placement(f"-n {ranks}", OMP_PROC_BIND=binding) == (ranks, CORES - CORES % ranks, CORES)


@several_cores
def test_a_binding_that_was_asked_for_is_kept_and_its_idle_cores_are_named():
    _, threads, cores = placement("-n 1 --bind-to core")
    assert threads == cores < CORES
    said = mpirun("-n 1 --bind-to core", FORAGE, "run", *SMALL.split()).stderr
    assert f"leaves {CORES - cores} of this node's cores idle" in said


@several_cores
def test_bound_threads_of_unbound_ranks_get_a_core_each():
    with open("log", "w") as log:
        job = subprocess.Popen([MPIEXEC, "-n", "2", "--bind-to", "none", FORAGE, *ENDLESS,
                                "--out", "a"], stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                               env={**os.environ, "OMP_PROC_BIND": "true"})
    try:
        wait_until(lambda: checkpoints("a"))
        ranks = [int(child) for children in Path(f"/proc/{job.pid}/task").glob("*/children")
                 for child in children.read_text().split()]
        first, second = map(os.sched_getaffinity, ranks)
    finally:
        job.terminate()
        job.wait()
    assert not first & second
    said = messages(Path("log").read_text())
    assert f"x {CORES // 2} thread" in said[0] and "idle" not in "".join(said)
