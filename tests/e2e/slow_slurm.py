"""The job scripts on a real slurmctld and two slurmd."""
import os
import re
import shutil
from pathlib import Path

import pytest
from cluster import (ENDLESS, EVOLVE, JOBS, RESUME, SWEEP, Cluster, assert_same_as_local, end_at,
                     end_soon, program, wait_for_progress)
from harness import FORAGE, ROOT, SMALL, assert_same_run, forage, messages, status

TWO_NODES = ["--nodes=2", "--ntasks=2", "--cpus-per-task=2"]
AWKWARD = "été \"it's\" $(touch oops) `touch oops`; *"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), "MaxArraySize=3",
                 "PartitionName=polite Nodes=ALL GraceTime=60") as cluster:
        yield cluster


@pytest.fixture(scope="module", autouse=True)
def one_minute_job(tmp_path_factory):
    """Its time passes while the other tests run."""
    folder = tmp_path_factory.mktemp("minute")
    with Cluster(folder) as cluster:
        job = cluster.submit("sbatch", "--time=1", "--chdir", folder, EVOLVE, "--population=15",
                             "--games=2000", "--generations=1e8", "--keep-every=1000")
        job.log_file = folder / job.log_file.name
        job.wait_for(lambda: job["JobState"] == "RUNNING")
        cluster.run("scontrol", "hold", job.number)
        yield job


@pytest.fixture
def cluster(started):
    end_at(10**6)
    yield started
    started.clear()


def test_two_nodes_interrupted_twice_equal_a_local_run(cluster):
    job = cluster.submit("sbatch", *TWO_NODES, EVOLVE, *ENDLESS, "--out", AWKWARD,
                         OMP_NUM_THREADS=1)
    wait_for_progress(job, AWKWARD)
    job.interrupt("--batch")
    job.release()
    wait_for_progress(job, AWKWARD)
    job.interrupt()  # the ranks alone
    end_soon(AWKWARD)
    job.release()
    assert job.end() == ("COMPLETED", 2)
    assert job.log.count("on 2 ranks x 2 threads") == 3
    assert not Path("oops").exists()
    assert_same_as_local(AWKWARD)


def test_scancel_saves_and_stays_cancelled_and_resume_goes_on(cluster):
    job = cluster.submit("sbatch", *TWO_NODES, EVOLVE, "--config", "run.json", "--out", "run",
                         "--checkpoint-seconds", "1e6")
    job.wait_for(lambda: "/1000000," in job.log)  # a line of progress
    reached = int(re.search(r"generation (\d+)/", job.log)[1])
    cluster.run("scancel", job.number)
    assert job.end() == ("CANCELLED", 0)
    assert status("run")["state"] == "stopped" and status("run")["generation"] >= reached

    generations = status("run")["generation"] + 3
    resumed = cluster.submit("sbatch", "--ntasks=3", RESUME, "run", "--generations", generations)
    assert resumed.end() == ("COMPLETED", 0) and "on 3 ranks" in resumed.log
    end_at(generations)
    assert_same_as_local("run")


def test_term_to_the_script_alone_saves_and_does_not_requeue(cluster):
    job = cluster.submit("sbatch", EVOLVE, *ENDLESS, "--out", "run")
    wait_for_progress(job, "run")
    cluster.run("scancel", "--batch", "--signal=TERM", job.number)
    assert job.end() == ("FAILED", 0) and job["ExitCode"] == "143:0"
    assert "run: stopped" in job.log


@pytest.mark.parametrize("partition", ["main", "polite"])
def test_a_preempted_job_saves_and_comes_back(cluster, partition):
    job = cluster.submit("sbatch", "--partition", partition, *TWO_NODES, EVOLVE, *ENDLESS,
                         "--out", "run")
    wait_for_progress(job, "run")
    urgent = cluster.submit("sbatch", "--partition=urgent", "--ntasks=16", "--wrap", "sleep 300")
    job.wait_for(lambda: job["JobState"] == "PENDING")
    assert "run: stopped" in job.log
    end_soon("run")
    cluster.run("scancel", urgent.number)
    assert job.end() == ("COMPLETED", 1)
    assert_same_as_local("run")


def test_a_failing_run_is_not_requeued(cluster):
    job = cluster.submit("sbatch", *TWO_NODES, EVOLVE, "--populaton", "10")
    assert job.end() == ("FAILED", 0) and job["ExitCode"] == "2:0"
    (line,) = messages(job.log)
    assert "did you mean --population" in line


def test_a_run_that_saved_is_requeued_whatever_srun_exits_with(cluster):
    """As it does with 1, when the control group has killed a simulator for memory."""
    wrapper = program("short of memory", f'echo "$SLURM_MPI_TYPE" >type; "{FORAGE}" "$@"; exit 1')
    job = cluster.submit("sbatch", EVOLVE, *ENDLESS, "--max-time=0.3", "--out=a", FORAGE=wrapper)
    job.wait_for(lambda: "requeueing" in job.log)
    assert Path("type").read_text() == "pmix\n"  # for a simulator's own srun


def test_a_run_without_progress_is_not_requeued(cluster):
    forage("run", SMALL, "--generations 1e8 --max-time 0.2 --out a")
    job = cluster.submit("sbatch", RESUME, "a", "--generations", "0")
    assert job.end() == ("FAILED", 0)
    assert "no progress" in job.log


def test_where_requeueing_is_forbidden_the_log_gives_the_command(cluster):
    scripts = shutil.copytree(JOBS, Path.cwd() / AWKWARD / "jobs")
    job = cluster.submit("sbatch", "--no-requeue", "--cpus-per-task=2", scripts / EVOLVE.name,
                         *ENDLESS, "--out", "my run", FORAGE=program("my game", ""))
    wait_for_progress(job, "my run")
    cluster.run("scancel", "--batch", "--signal=USR1", job.number)
    assert job.end() == ("FAILED", 0) and "may not be requeued" in job.log
    end_soon("my run")
    again = cluster.submit("env", "-C", "/", "bash", "-c", job.resume_command(), FORAGE=None)
    assert again.end() == ("COMPLETED", 0) and "x 2 threads" in again.log
    assert not Path("oops").exists()
    assert_same_as_local("my run")


def test_a_program_that_is_not_there_is_named(cluster):
    job = cluster.submit("sbatch", EVOLVE, FORAGE="nowhere")
    assert job.end() == ("FAILED", 0) and "FORAGE names nowhere" in job.log


def test_several_tasks_without_mpi_are_refused(cluster):
    said = cluster.run("srun", "--mpi=none", "--nodes=2", FORAGE, "run", "--out", "run", code=2)
    (line,) = messages(said)
    assert "--mpi=pmix" in line and not Path("run").exists()


def test_the_shell_of_a_step_with_several_tasks_can_run_forage(cluster):
    shell = f"srun --ntasks=2 --pty bash -c '((SLURM_PROCID)) || \"$FORAGE\" run {SMALL} --out run'"
    cluster.run("script", "--quiet", "--return", "--command", shell, "/dev/null")
    assert status("run")["state"] == "finished"


def test_a_second_writer_on_the_other_node_is_refused(cluster):
    first = cluster.submit("sbatch", "--nodelist=n1", EVOLVE, *ENDLESS, "--out", "run")
    wait_for_progress(first, "run")
    second = cluster.submit("sbatch", "--nodelist=n2", RESUME, "run")
    assert second.end() == ("FAILED", 0)
    assert f"on n1, job {first.number}" in second.log
    wait_for_progress(first, "run")


def test_a_killed_rank_ends_the_job_and_a_requeue_elsewhere_resumes_at_once(cluster):
    job = cluster.submit("sbatch", *TWO_NODES, EVOLVE, *ENDLESS, "--out", "run",
                         FORAGE=program("game", "echo $$ >rank$SLURM_PROCID"))
    wait_for_progress(job, "run")
    cluster.run("bash", "-c", "kill -KILL $(<rank1)")
    assert job.end() == ("FAILED", 0)
    end_soon("run")
    cluster.run("scontrol", "requeuehold", job.number)
    cluster.run("scontrol", "update", f"job={job.number}", "NumNodes=1-1", "ReqNodeList=n2")
    job.release()
    assert job.end() == ("COMPLETED", 1) and "turn 2, on n2" in job.log
    assert_same_as_local("run")


def test_a_sweep_requeues_its_tasks_singly(cluster):
    array = cluster.submit(SWEEP, "--array=0-1", "--cpus-per-task", "1", "--", *ENDLESS,
                           "--mutation-rate", "0.01,0.02", "--out", AWKWARD)
    first, last = array.task(0), array.task(1)
    last.wait_for(lambda: len({path.parents[1] for path in Path().glob("*/runs/*/*/*.h5")}) == 2)
    last.interrupt("--batch")
    assert (first["JobState"], first["Restarts"]) == ("RUNNING", "0")
    first.interrupt("--batch")
    runs = list(Path(AWKWARD, "runs").iterdir())
    end_soon(*runs)
    first.release()
    last.release()
    assert first.end() == last.end() == ("COMPLETED", 1)

    (follow,) = [line for line in array.said.splitlines() if "results" in line]
    assert "of 2 runs finished" in cluster.run("bash", "-c", follow.split(None, 1)[1])
    assert not Path("oops").exists()
    forage("sweep --config run.json --mutation-rate 0.01,0.02 --out local")
    for run in runs:
        assert_same_run(run, Path("local", "runs", run.name))


def test_a_sweep_fits_a_small_max_array_size(cluster):
    os.mkdir("there")
    flags = ["--", *SMALL.split(), "--repeats", "7"]
    array = cluster.submit(SWEEP, "-a", "0-99%2", "-D", "there", "--hold", *flags)
    assert "at most 3 tasks" in array.said and array["ArrayTaskId"] == "0-2%2"
    array.release()
    assert [array.task(index).end() for index in range(3)] == [("COMPLETED", 0)] * 3
    assert status("there/runs/sweep")["runs_finished"] == 7
    said = cluster.run(SWEEP, "--chdir=there", *flags)
    assert said.startswith("0 runs to do") and "Submitted" not in said


def test_a_race_runs_as_a_throttled_array(cluster):
    flags = ("--race --population 10,20 --mutation-rate 0.02,0.3,0.6 --games 10 --generations 40 "
             "--repeats 6")
    array = cluster.submit(SWEEP, "--array=0-2%2", "--cpus-per-task=1", "--", *flags.split())
    assert [array.task(index).end() for index in range(3)] == [("COMPLETED", 0)] * 3
    forage("sweep", flags, "--out local")
    assert status("runs/sweep") == status("local") and status("local")["runs_dropped"]


def test_the_manuals_sweep_finishes(cluster):
    page = (ROOT / "docs" / "cluster.md").read_text()
    submit, follow = re.findall(r"^```sh\n(jobs/sweep.sh|build/forage status)(.*?)^```", page,
                                re.MULTILINE | re.DOTALL)
    Path("jobs").symlink_to(JOBS)
    Path("build").symlink_to(Path(FORAGE).parent)
    array = cluster.submit("bash", "-c", f"{''.join(submit).strip()} --generations 3 --games 4")
    assert [array.task(index).end() for index in range(3)] == [("COMPLETED", 0)] * 3
    assert "36 of 36 runs finished" in cluster.run("bash", "-ec", "".join(follow))


def test_a_sweep_needs_no_arrays(tmp_path):
    with Cluster(tmp_path, "MaxArraySize=0") as cluster:
        job = cluster.submit(SWEEP, "--nodes=2", "--", *SMALL.split(), "--repeats", "3")
        assert job.end() == ("COMPLETED", 0)
    assert status("runs/sweep")["runs_finished"] == 3


@pytest.mark.parametrize("words, cause", [
    ("--population 10,20", "usage:"),
    ("--array 3 --", "needs a range"),
    ("--array 5-2 --", "needs a range"),
    ("-- --shard 0/2", "--array"),
    ("-- --mutation-rate 0,005", "005"),
])
def test_a_bad_sweep_is_refused_before_it_is_submitted(cluster, words, cause):
    (line,) = cluster.run(SWEEP, *words.split(), code=2).splitlines()
    assert cause in line
    assert not cluster.run("squeue", "--noheader")


def test_a_one_minute_job_saves_and_requeues_ahead_of_its_limit(one_minute_job):
    job = one_minute_job
    job.wait_for(lambda: job["Restarts"] == "1")
    (folder,) = (job.log_file.parent / "runs").iterdir()
    assert "the time limit is near" in job.log and "TIME LIMIT" not in job.log
    assert "on 1 rank x 1 thread " in job.log
    assert status(folder)["generation"] > 0
