"""Signals that come from a process's surroundings and not from its user."""
import ctypes.util
import os
import resource
import signal
import subprocess

import pytest
from harness import checkpoints, command, forage, start, status, wait_until

ENDLESS = "run --population 8 --games 2000 --generations 1000000 --threads 1 --out a"
UNSAVED = ENDLESS + " --checkpoint-seconds 1e6"


def assert_saved():
    assert status("a")["state"] == "stopped" and not os.path.exists("a/lease.json")
    forage("resume a --generations", status("a")["generation"] + 1)


def test_a_reader_that_goes_away_saves_and_stops():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(command(UNSAVED), stdout=writer, stderr=writer, timeout=120)
    os.close(writer)
    assert run.returncode == 128 + signal.SIGPIPE


def test_progress_piped_into_head_is_not_lost():
    run = start(UNSAVED)
    run.stderr.readline()
    run.stderr.close()
    assert run.wait(timeout=120) == 128 + signal.SIGPIPE
    assert "a: stopped" in run.stdout.read()
    assert_saved()


def test_a_cpu_time_limit_saves_and_stops():
    forage(UNSAVED, code=128 + signal.SIGXCPU,
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (1, 100)))
    assert_saved()


def goes_on_after(run, number):
    wait_until(lambda: checkpoints("a"))
    run.send_signal(number)
    before = len(checkpoints("a"))
    wait_until(lambda: len(checkpoints("a")) > before + 2 or run.poll() is not None)
    run.send_signal(signal.SIGUSR1)
    run.communicate(timeout=120)
    return run.returncode == 0


def test_a_broken_pipe_that_is_not_the_output_stops_nothing():
    assert goes_on_after(start(ENDLESS, "--checkpoint-seconds 0.05"), signal.SIGPIPE)


@pytest.mark.parametrize("nohup", [True, False])
def test_ucx_changes_nothing_about_a_hang_up(nohup):
    """Preloading UCX does what linking with an MPI that is built on it does."""
    ucx = ctypes.util.find_library("ucs")
    if not ucx:
        pytest.skip("UCX is not installed")
    run = start(ENDLESS, "--checkpoint-seconds 0.05",
                env={**os.environ, "LD_PRELOAD": ucx, "ASAN_OPTIONS": "verify_asan_link_order=0"},
                preexec_fn=lambda: signal.signal(signal.SIGHUP,
                                                 signal.SIG_IGN if nohup else signal.SIG_DFL))
    assert goes_on_after(run, signal.SIGHUP) == nohup
    assert run.returncode == (0 if nohup else 128 + signal.SIGHUP)
