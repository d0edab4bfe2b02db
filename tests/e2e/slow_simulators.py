"""The examples of docs/simulators.md and docs/python.md, here and as Slurm jobs."""
import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from cluster import JOBS, Cluster
from harness import FORAGE, ROOT, assert_same_run, checkpoints, forage, status
from manual import GYMNASIUM, example, examples, save_files
from shell import tool

PAGE = ROOT / "docs" / "simulators.md"
LENGTH = r"--(budget|generations) (\d+)"
ENVIRONMENT = {"PATH": f"{Path(FORAGE).parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
               "PYTHONPATH": f"{ROOT / 'src' / 'python'}:{GYMNASIUM or ''}", "FORAGE": FORAGE}


@pytest.fixture(autouse=True)
def saved_files(in_scratch_folder, monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    save_files(PAGE)


def flags_of(folder):
    """What comes before `forage run`, and its flags."""
    if folder == "pendulum" and not GYMNASIUM:
        pytest.skip("Gymnasium is not installed; scripts/setup.sh test gets it with micromamba")
    before, flags = example(PAGE, f"runs/{folder}").replace("\\\n", "").split("forage run")
    tool("bash", "-ec", before)
    return flags


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


def requeued(cluster, flags):
    """A two-node job that is stopped as by its time limit, with no retry to hide a failure. So that
    nothing races it, it has no end in sight until then."""
    length, amount = re.search(LENGTH, flags).groups()
    words = [*shlex.split(re.sub(LENGTH, "--config length.json", flags)), "--retries", "0"]
    folder = words[words.index("--out") + 1]
    Path("length.json").write_text(json.dumps({length: 10 ** 5}))
    job = cluster.submit("sbatch", "--nodes=2", "--ntasks=2", "--cpus-per-task=1",
                         JOBS / "evolve.sbatch", *words, "--checkpoint-seconds=0.1", **ENVIRONMENT)
    job.wait_for(lambda: checkpoints(folder))
    job.interrupt()
    reached = status(folder)["training_games" if length == "budget" else "generation"]
    Path("length.json").write_text(json.dumps({length: max(int(amount), 2 * reached)}))
    job.release()
    assert job.end() == ("COMPLETED", 1)
    assert "a game" not in job.log and not status(folder)["invalid_genomes"]
    return status(folder)


def test_the_pendulum_swings_up_through_a_requeue(cluster):
    assert len(Path("pendulum.py").read_text().splitlines()) < 30
    assert requeued(cluster, flags_of("pendulum"))["best"]["mean"] > -400  # idle: about -1200


def test_the_beam_gets_light_and_holds_through_a_requeue(cluster):
    beam = requeued(cluster, flags_of("beam"))["best_genes"]
    forage("run --config runs/beam/settings.json --out local")
    assert_same_run("runs/beam", "local")
    assert beam["metal"] == "aluminium"
    assert 0.5 < 6 * 2000 / (0.01 * beam["plates"] * beam["height"] ** 2) / 110e6 <= 1


def test_the_worker_answers():
    forage("run", flags_of("worker"))
    assert status("runs/worker")["best"]["mean"] > -0.005


def test_the_packages_examples_run():
    for _, code in examples(ROOT / "docs" / "python.md"):
        assert tool(sys.executable, "-c", code)
    assert status("runs/bowl")["best_genes"]["n"] == 3
