"""A private Slurm from scripts/local-slurm.sh, driven through a shell that runs inside it."""
import json
import os
import re
import shlex
import subprocess
import time
from pathlib import Path

import pytest
from harness import FORAGE, ROOT, assert_same_run, checkpoints, forage, status, wait_until

JOBS = ROOT / "jobs"
EVOLVE, RESUME, SWEEP = JOBS / "evolve.sbatch", JOBS / "resume.sbatch", JOBS / "sweep.sh"
# Runs start without an end in sight, so that no test races them, and get one when it suits.
ENDLESS = ["--config", "run.json", "--checkpoint-seconds", "0.2"]
ENDED = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "PREEMPTED")


class Cluster:
    def __init__(self, scratch, *settings):
        self.scratch = scratch
        flags = [word for setting in settings for word in ("--set", setting)]
        self.shell = subprocess.Popen(
            [ROOT / "scripts" / "local-slurm.sh", *flags, "bash", "-c", "echo up; exec bash"],
            text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if self.shell.stdout.readline() != "up\n":
            reason = self.shell.communicate()[1]
            assert self.shell.returncode == 77, reason
            pytest.skip(reason)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.shell.communicate(timeout=60)

    def run(self, *words, code=0, **variables):
        """Returns stdout and stderr together. A variable that is None is unset."""
        variables = {"FORAGE": FORAGE, **variables}
        unset = [f"--unset={name}" for name, value in variables.items() if value is None]
        given = [f"{name}={value}" for name, value in variables.items() if value is not None]
        line = shlex.join(["env", "-C", os.getcwd(), *unset, *given, "timeout", "300",
                           *map(str, words)])
        output = self.scratch / "output"
        print(f"{line} </dev/null &>{shlex.quote(str(output))}; echo $?", file=self.shell.stdin,
              flush=True)
        assert int(self.shell.stdout.readline()) == code, output.read_text()
        return output.read_text()

    def submit(self, *words, **variables):
        """Runs a command that submits one job or array, and returns that."""
        said = self.run(*words, **variables)
        return Job(self, re.search(r"Submitted batch job (\d+)", said)[1], said)

    def clear(self):
        self.run("scancel", "--me")
        wait_until(lambda: not self.run("squeue", "--noheader"))


class Job:
    def __init__(self, cluster, number, said=""):
        self.cluster, self.number, self.said = cluster, number, said
        self.log_file = Path(f"forage-{number}.out").resolve()

    def task(self, index):
        return Job(self.cluster, f"{self.number}_{index}")

    def __getitem__(self, field):
        shown = self.cluster.run("scontrol", "show", "job", self.number)
        return re.search(rf"\b{field}=(\S+)", shown)[1]

    @property
    def log(self):
        return self.log_file.read_text() if self.log_file.exists() else ""

    def wait_for(self, condition):
        def is_true():
            ended = self["JobState"] in ENDED
            if condition():
                return True
            assert not ended, self.log
            time.sleep(0.1)
        wait_until(is_true, seconds=300)

    def end(self):
        """Waits for the end, and returns the state and how often the job was requeued."""
        self.wait_for(lambda: self["JobState"] in ENDED)
        return self["JobState"], int(self["Restarts"])

    def interrupt(self, *scancel_flags):
        """Stops this turn as a time limit would. The job then waits for `release`."""
        self.cluster.run("scontrol", "hold", self.number)
        self.cluster.run("scancel", "--signal=USR1", *scancel_flags, self.number)
        self.wait_for(lambda: self["JobState"] == "PENDING")

    def release(self):
        self.cluster.run("scontrol", "release", self.number)

    def successor(self):
        """The job that this one submitted."""
        return Job(self.cluster, re.search(r"Submitted batch job (\d+)", self.log)[1])

    def resume_command(self):
        return re.findall(r"(?:resume with|submit again): (.*)", self.log)[-1]


def end_at(generations):
    settings = {"population": 15, "games": 2000, "generations": generations}
    Path("run.json").write_text(json.dumps(settings))


def end_soon(*folders):
    end_at(max(status(folder)["generation"] for folder in folders) + 3)


def wait_for_progress(job, folder):
    before = len(checkpoints(folder))
    job.wait_for(lambda: len(checkpoints(folder)) > before)


def assert_same_as_local(folder):
    forage("run --config run.json --out local")
    assert_same_run(folder, "local")


def program(name, script):
    """A wrapper around forage, for FORAGE."""
    Path(name).write_text(f'#!/bin/bash\n{script}\nexec "{FORAGE}" "$@"\n')
    Path(name).chmod(0o755)
    return name
