"""kill -9 at random moments."""
import random
import time
from pathlib import Path

from harness import assert_same_run, checkpoints, forage, start, status, wait_until

FLAGS = "--population 30 --games 300 --threads 1 --quiet"


def test_200_kills_lose_no_sealed_generation():
    chance = random.Random(1)
    sealed = {}
    for kill in range(200):
        process = start("run", FLAGS, "--generations 1e5 --checkpoint-seconds 0.01 --out a")
        # Half the kills land anywhere in the start-up, and half among the checkpoints.
        if kill % 2:
            wait_until(lambda: len(checkpoints("a")) > len(sealed) or process.poll() is not None)
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        assert process.communicate()[1] == "" and process.returncode == -9
        now = {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in checkpoints("a")}
        assert sealed.items() <= now.items()
        sealed = now
    length = f"--generations {status('a')['generation'] + 5}"
    forage("resume a", length)
    forage("run", FLAGS, length, "--out straight")
    assert_same_run("a", "straight")
    assert sorted(Path("a/checkpoints").iterdir()) == checkpoints("a")


def test_kills_around_the_finish_change_nothing():
    flags = FLAGS + " --generations 40 --checkpoint-seconds 0.005"
    began = time.monotonic()
    forage("run", flags, "--out straight")
    whole_run = time.monotonic() - began
    chance = random.Random(2)
    for trial in range(30):
        process = start("run", flags, f"--out {trial}")
        time.sleep(chance.uniform(0, whole_run))
        process.kill()
        process.communicate()
        forage("run", flags, f"--out {trial}")
        assert_same_run(str(trial), "straight")
