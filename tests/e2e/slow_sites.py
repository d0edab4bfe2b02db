"""The job scripts on Slurm as sites set it up and as people submit to it. Jobs mostly wait, so
each test submits all of its own before it looks at any."""
import os
import re
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from cluster import (ENDLESS, EVOLVE, JOBS, SWEEP, Cluster, end_at, end_soon, program,
                     wait_for_progress)
from harness import FORAGE, SMALL, assert_same_run, checkpoints, forage, status

CHECK = JOBS / "check.sbatch"
SHORT = SMALL.split()
SITES = {"none": ["GresTypes=gpu", "NodeName=DEFAULT Gres=gpu:2"], "pmix": [],
         "pmi2": ["TaskPlugin=task/affinity"]}
SHELLS = {"login": [], "salloc": ["salloc", "--ntasks=3", "--cpus-per-task=2"],
          "srun": ["srun", "--ntasks=1", "--cpus-per-task=3", "--mem=100"]}


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """A cluster for each MpiDefault. Their job numbers differ, and so do their logs' names."""
    with ExitStack() as stack:
        yield {mpi: stack.enter_context(Cluster(tmp_path_factory.mktemp(mpi), f"MpiDefault={mpi}",
                                                f"FirstJobId={1000 * index + 1}", *settings))
               for index, (mpi, settings) in enumerate(SITES.items())}


@pytest.fixture
def sites(started):
    end_at(10**6)
    yield started
    for cluster in started.values():
        cluster.clear()


def scripts_with(line):
    """A copy of the scripts with this line in site.sh."""
    folder = shutil.copytree(JOBS, Path.cwd() / f"jobs{len(list(Path().glob('jobs*')))}")
    (folder / "site.sh").write_text(line + "\n")
    return folder


def test_a_run_a_requeue_and_a_sweep_finish_however_they_are_submitted(sites):
    runs, sweeps = {}, {}
    for shell, words in SHELLS.items():
        for mpi in ("none", "pmix"):
            name = f"{mpi}-{shell}"
            runs[name] = sites[mpi].submit(*words, "sbatch", "--nodes=2", "--hold", EVOLVE,
                                           *ENDLESS, "--out", name)
            sweeps[name] = sites[mpi].submit(*words, SWEEP, "--array=0-0", "--nodes=2", "--",
                                             *SHORT, "--repeats=2", "--out", f"sweep-{name}")
    for job in runs.values():
        job.release()
    for name, job in runs.items():
        job.wait_for(lambda: checkpoints(name))
        job.interrupt("--batch")
    end_soon(*runs)
    for job in runs.values():
        job.release()

    forage("run --config run.json --out local")
    forage("sweep", SMALL, "--repeats 2 --out sweep")
    for name, job in runs.items():
        assert job.end() == ("COMPLETED", 1), job.log
        assert job.log.count("on 2 ranks x 1 thread ") == 2
        assert status(name)["origin"]["hosts"] == "n1,n2"
        assert_same_run(name, "local")
        assert sweeps[name].task(0).end() == ("COMPLETED", 0)
        for run in Path("sweep/runs").iterdir():
            assert_same_run(run, Path(f"sweep-{name}", "runs", run.name))


def test_a_jobs_shape_comes_from_its_allocation_alone(sites):
    cases = [("salloc -n4", "-N1", "1 rank x 1 thread "),
             ("salloc -N2 --ntasks-per-node=3", "-N2", "2 ranks x 1 thread "),
             ("srun -n1", "-N2 --ntasks-per-node=2", "4 ranks x 1 thread "),
             ("srun -n1 --mpi=none --label", "-N1-2 -n3 -c2", "3 ranks x 2 threads ")]
    jobs = [sites["pmix"].submit(*outer.split(), "sbatch", *flags.split(), EVOLVE, *SHORT,
                                 "--out", f"run{index}")
            for index, (outer, flags, _) in enumerate(cases)]
    for job, (_, _, shape) in zip(jobs, cases):
        assert job.end() == ("COMPLETED", 0) and f"on {shape}" in job.log, job.log


def test_a_lone_process_works_any_number_of_times_in_a_steps_shell(sites):
    """Also with its output in a file, and in a job that is submitted from there."""
    for mpi, cluster in sites.items():
        run = f"{FORAGE} run {SMALL} --out {mpi}"
        cluster.run("srun", "-n1", "sh", "-ec", f"{FORAGE} --version; {run}1; {run}2")
        commands = (f"((SLURM_PROCID)) && exit; set -e; {FORAGE} --version; {run}3 &>log; "
                    f"sbatch --wrap '{run}4; exec {run}5'; {run}6")
        shell = shlex.join(["srun", "--ntasks=2", "--pty", "bash", "-c", commands])
        job = cluster.submit("script", "--quiet", "--return", "--command", shell, "/dev/null")
        assert job.end() == ("COMPLETED", 0)
        assert [status(f"{mpi}{index}")["state"] for index in range(1, 7)] == ["finished"] * 6


def test_the_tasks_of_a_step_with_a_terminal_are_ranks(sites):
    srun = f"srun --nodes=2 --pty {FORAGE} check"
    said = sites["pmix"].run("script", "--quiet", "--return", "--command", srun, "/dev/null",
                             SLURM_PMIX_FENCE="ring")
    assert re.findall(r"(n\d): 1 rank", said) == ["n1", "n2"]


def test_several_tasks_do_what_needs_no_ranks_once(sites):
    for cluster in sites.values():
        assert cluster.run("srun", "--nodes=2", FORAGE, "--version") == forage("--version").stdout


def test_the_sites_mpi_default_is_used_if_it_works(sites):
    """Open MPI as Debian builds it does not start under pmi2; the stand-in starts under any."""
    cluster = sites["pmi2"]
    any_mpi = program("any", 'echo "PMI_RANK=$PMI_RANK"; echo outcome: finished; exit')
    suited = cluster.submit("sbatch", "--nodes=2", EVOLVE, FORAGE=any_mpi)
    real = cluster.submit("sbatch", "--nodes=2", EVOLVE, *SHORT)
    chosen = cluster.submit("sbatch", "--nodes=2",
                            scripts_with("SLURM_MPI_TYPE=pmix") / EVOLVE.name, FORAGE=any_mpi)
    assert suited.end() == real.end() == chosen.end() == ("COMPLETED", 0)
    assert "PMI_RANK=1" in suited.log and "PMI_RANK=1" not in chosen.log
    assert "on 2 ranks" in real.log


def test_on_a_slurm_without_pmix_open_mpi_starts_its_own_ranks(sites, tmp_path):
    installed = re.search(r"PluginDir *= (.*)", sites["none"].run("scontrol", "show", "config"))[1]
    Path("plugins").mkdir()
    for plugin in Path(installed).iterdir():
        if "pmix" not in plugin.name:
            Path("plugins", plugin.name).symlink_to(plugin)
    with Cluster(tmp_path, f"PluginDir={tmp_path}/plugins") as cluster:
        job = cluster.submit("sbatch", "--nodes=2", "--ntasks=3", EVOLVE, *ENDLESS, "--out", "run")
        wait_for_progress(job, "run")
        job.interrupt("--batch")
    assert "using mpirun" in job.log and "on 3 ranks" in job.log and "requeueing" in job.log
    assert status("run")["origin"]["hosts"] == "n1,n2"


def test_a_job_may_work_in_another_folder_with_the_path_it_was_given(sites):
    Path("there").mkdir()
    Path("jobs").symlink_to(JOBS)
    program("game", 'echo "$PWD ${PATH%%:*}"')
    job = sites["none"].submit("bash", "-c", f"PATH=/my/venv:$PATH sbatch -D there -o ../log "
                               f"jobs/evolve.sbatch {SMALL} --out run", FORAGE="game")
    assert job.end() == ("COMPLETED", 0) and status("there/run")["state"] == "finished"
    assert f"{Path.cwd()}/there /my/venv" in Path("log").read_text()


def test_rank_0_need_not_be_on_the_batch_host(sites):
    job = sites["none"].submit("bash", "-c", 'TMPDIR=$LOCAL_SLURM_DISK sbatch "$@"', "sbatch",
                               "--nodes=2", "--constraint=n1|n2", "--batch=n2", EVOLVE, *SHORT,
                               "--out", "run")
    assert job.end() == ("COMPLETED", 0)
    assert job["BatchHost"] == "n2" and status("run")["origin"]["hosts"] == "n1,n2"


def test_the_resume_command_asks_for_the_same_allocation(sites):
    cluster = sites["none"]
    asked = ["--exclusive --mem=1536M --gres=gpu:2 --constraint=n1|n2 --time=1-2",
             "-n2 --mem-per-cpu=100 --gpus-per-task=1 --account=mine --partition=urgent",
             "--gpus=1 --mem-per-gpu=200 --cpus-per-gpu=2 --exclusive=user"]
    fields = re.compile(r"\b(?:OverSubscribe|MinMemory\w+|TresPer\w+|\w+PerTres|Features|TimeLimit"
                        r"|Account|Partition|NumTasks|NumCPUs)=\S+")
    jobs = [cluster.submit("sbatch", *flags.split(), EVOLVE, "--populaton=1") for flags in asked]
    assert [job.end() for job in jobs] == [("FAILED", 0)] * 3
    again = [cluster.submit("bash", "-c", job.resume_command()) for job in jobs]
    assert [job.end() for job in again] == [("FAILED", 0)] * 3
    for pair in zip(jobs, again):
        first, second = (fields.findall(cluster.run("scontrol", "show", "job", job.number))
                         for job in pair)
        assert first == second


def test_turns_follow_each_other_in_every_way(sites):
    """After a CPU time limit; from inside another array's task; and where requeueing is banned."""
    cluster = sites["none"]
    resubmitting = scripts_with("FORAGE_RESUBMIT=yes")
    limited = cluster.submit("sbatch", EVOLVE, *ENDLESS, "--out", "limited",
                             FORAGE=program("limit", "ulimit -St 1"))
    nested = cluster.submit("sbatch", EVOLVE, *ENDLESS, "--out", "nested",
                            SLURM_ARRAY_JOB_ID=999, SLURM_ARRAY_TASK_ID=3, SLURM_RESTART_COUNT=7)
    run = cluster.submit("sbatch", "--no-requeue", resubmitting / EVOLVE.name, *ENDLESS,
                         "--out", "run")
    sweep = cluster.submit(resubmitting / SWEEP.name, "--array=0-0", "--no-requeue", "--",
                           *ENDLESS, "--out", "sweep").task(0)
    wait_for_progress(nested, "nested")
    nested.interrupt("--batch")
    limited.wait_for(lambda: limited["Restarts"] != "0")
    cluster.run("scancel", limited.number)
    sweep.wait_for(lambda: list(Path().glob("sweep/runs/*/*/*.h5")))
    wait_for_progress(run, "run")
    for job in (run, sweep):
        cluster.run("scancel", "--batch", "--signal=USR1", job.number)
        assert job.end() == ("COMPLETED", 0)
    assert "turn 1," in nested.log and nested["Restarts"] == "1"

    for job, folder in ((run, "run"), (sweep, next(Path("sweep/runs").iterdir()))):
        wait_for_progress(job.successor(), folder)
    assert sweep.successor()["ArrayTaskId"] == "0"


def remedies(job):
    return re.findall(r"in site.sh: (.*?)(?:  #.*)?$", job.log, re.MULTILINE)


def test_the_check_passes_a_sound_site_and_names_the_cure_for_each_fault(sites):
    cluster = sites["none"]
    sound = sites["pmix"].submit("sbatch", "--ntasks=3", CHECK)
    faulty = cluster.submit("bash", "-c", 'sbatch -D "$LOCAL_SLURM_DISK" "$@"', "sbatch",
                            "--output", Path.cwd() / "forage-%j.out", "--no-requeue",
                            scripts_with("export SLURM_MPI_TYPE=none") / CHECK.name)
    cured = cluster.submit("sbatch", "--no-requeue", "--nodes=1",
                           scripts_with("FORAGE_RESUBMIT=yes") / CHECK.name)
    absent = cluster.submit("sbatch", CHECK, FORAGE="nowhere")
    broken = cluster.submit("sbatch", CHECK, FORAGE=program("game", "echo no libmpi.so; exit 127"))

    assert sound.end() == cured.end() == ("COMPLETED", 0), sound.log + cured.log
    for finding in ("ranks: 3, threads: 3,", "n1: 2 ranks, 2 threads", "across 2 nodes, under pmix",
                    "is shared", "checkpoints can be written", "requeueing is allowed"):
        assert finding in sound.log
    assert faulty.end() == absent.end() == broken.end() == ("FAILED", 0)
    assert remedies(faulty) == ["export SLURM_MPI_TYPE=pmix", "cd FOLDER", "FORAGE_RESUBMIT=yes"]
    assert "is not shared with n2" in faulty.log
    assert remedies(absent) == ["FORAGE=/path/to/forage"]
    assert remedies(broken) == ["module load COMPILER MPI HDF5"] and "no libmpi.so" in broken.log
    assert not list(Path().glob(".forage-check-*"))


@pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="needs cores 0 and 1")
def test_the_check_finds_a_narrow_binding(sites):
    job = sites["pmi2"].submit("sbatch", "--nodes=1", "--cpus-per-task=2",
                               scripts_with("export SLURM_CPU_BIND=mask_cpu:1") / CHECK.name)
    assert job.end() == ("FAILED", 0) and remedies(job) == ["export SLURM_CPU_BIND=none"]
    assert "threads: 2, cores: 1, CPUs allocated: 2" in job.log
