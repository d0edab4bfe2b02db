"""--backend auto and a GPU, for which gadget_game.c has a stand-in."""
from pathlib import Path

import pytest

from harness import MPIEXEC, assert_same_run, built, forage, score, status

GADGET = built("gadget")
# Hours on the CPUs, were it not for the patience.
LONG = "--population 4 --games 2 --generations 1000000 --patience 3 --final-games 2 --threads 1"


def run(flags, folder="a", ranks=0):
    result = forage("run --quiet", flags, "--out", folder, program=GADGET, ranks=ranks)
    assert result.stderr == ""
    return status(folder, program=GADGET)["origin"]["backend"]


@pytest.mark.parametrize("ranks", [0, 2])
@pytest.mark.parametrize("gadget", ["quick", "slow", "broken"])
def test_a_long_run_goes_to_the_quicker_and_keeps_its_bits(monkeypatch, gadget, ranks):
    monkeypatch.setenv("GADGET", gadget)
    assert (run(LONG, ranks=ranks) == "cuda") == (gadget == "quick")
    assert Path("opened").exists()
    run(f"{LONG} --backend scalar", "b")
    assert_same_run("a", "b")


@pytest.mark.parametrize("gadget, flags", [
    ("absent", LONG), ("costly", LONG),
    ("quick", f"{LONG} --backend scalar"), ("quick", f"{LONG} --max-time 1.4"),
    ("instant", "--population 4 --games 1 --generations 0 --final-games 2")],
    ids=["no GPU", "a costly game", "another back end", "a short turn", "a short run"])
def test_the_gpu_is_not_even_started_for(monkeypatch, gadget, flags):
    monkeypatch.setenv("GADGET", gadget)
    forage("run", flags, "--out a", program=GADGET)
    assert not Path("opened").exists()


def test_one_rank_without_a_gpu_keeps_all_on_the_cpus():
    words = f"run {LONG} --out a"
    forage("-n 1 env GADGET=quick", GADGET, words, ": -n 1 env GADGET=absent", GADGET, words,
           program=MPIEXEC)
    assert status("a", program=GADGET)["origin"]["backend"] != "cuda"


def test_a_sweep_stays_on_the_cpus(monkeypatch):
    monkeypatch.setenv("GADGET", "quick")
    forage("sweep", LONG, "--repeats 2 --keep-every 1000000 --out a", program=GADGET)
    assert not Path("opened").exists()


def test_a_long_score_goes_to_the_gpu(monkeypatch):
    monkeypatch.setenv("GADGET", "quick")
    Path("seven.txt").write_text("7")
    result = score("seven.txt --games 100000", program=GADGET)
    assert (result["backend"], result["mean"]) == ("cuda", 7)
