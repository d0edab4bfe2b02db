"""jobs/allocation.sh on the records of Slurm versions and set-ups that slow_sites.py cannot start.
Their fields are spelt as in each version's source."""
import os
import subprocess
from pathlib import Path

import pytest
from cluster import JOBS


def record(fields, job="JobId=7"):
    return (f"{job} JobName=my QOS=name\n   Partition=p\n   TimeLimit=01:00:00 Restarts=0\n"
            f"   {fields}\n   Command=/a.sbatch --x Reservation=word\n   Comment=a Licenses=b\n\n")


def read(shown, printed):
    Path("scontrol").write_text(f"#!/bin/sh\ncat <<'END'\n{shown}END\n")
    Path("scontrol").chmod(0o755)
    script = f'source "$0"; read_record; read_shape; read_request; echo {printed}'
    result = subprocess.run(["bash", "-c", script, JOBS / "allocation.sh"], text=True,
                            capture_output=True,
                            env={"PATH": f".:{os.environ['PATH']}", "SLURM_JOB_ID": "7"})
    assert result.stderr == ""
    return result.stdout.strip()


TWO = "NumNodes=2 NumCPUs=128 NumTasks=2 CPUs/Task=1 NtasksPerN:B:S:C=0:0:*:*"


@pytest.mark.parametrize("fields, flags", [
    ("Account=a QOS=long Reservation=r", "--account a --qos long --reservation r"),
    ("Account=(null) QOS=(null) OverSubscribe=OK", ""),
    ("OverSubscribe=NO", "--exclusive"),
    ("OverSubscribe=NO Exclusive=NO", ""),  # 26.05
    ("OverSubscribe=NO Exclusive=NODE", "--exclusive"),
    ("TresPerNode=gpu:2", "--gres gpu:2"),  # 20.11
    ("TresPerNode=gres/gpu:a100:2,gres/tmp:5G", "--gres gpu:a100:2,tmp:5G"),  # 23.11
    ("TresPerTask=cpu=1,gres/gpu=1", "--gpus-per-task 1"),  # 24.05
    ("MinMemoryNode=187.50G", "--mem 192000M"),
    ("ReqB:S:C:T=0:0:*:1", "--threads-per-core 1"),
    ("ReqNodeList=(null) ExcNodeList=n[1-3]", "--exclude n[1-3]"),
])
def test_what_a_job_asks_for_again(fields, flags):
    asked = read(record(f"{TWO} {fields}"), '"${request[@]}"')
    assert asked.replace(" --partition p --time 01:00:00", "") == (
        f"--nodes 2 --ntasks 2 {flags}".strip())


@pytest.mark.parametrize("tasks, per_node, cpus, ranks", [
    ("N/A", "*", 128, 3), ("3", "4", 128, 12), ("4", "4", 12, 12), ("10", "4", 128, 10),
    ("3", "4", 3, 3),
])
def test_the_ranks_of_three_nodes(tasks, per_node, cpus, ranks):
    fields = (f"NumNodes=3 NumCPUs={cpus} NumTasks={tasks} CPUs/Task=N/A "
              f"NtasksPerN:B:S:C={per_node}:0:*:*")
    assert read(record(fields), "$ranks") == str(ranks)


def test_an_arrays_last_task_finds_its_own_record_among_the_others():
    shown = [record(f"{TWO} QOS=q{task}", f"JobId={job} ArrayJobId=7 ArrayTaskId={task}")
             for job, task in [(70, 0), (7, 2), (71, 1)]]
    assert read("".join(shown), "$this_job $(field QOS)") == "7_2 q2"
