"""Real solvers: the manual's circuit in ngspice, and an MPI program in Fortran under Slurm."""
import json
import os
from pathlib import Path

import numpy as np
import pytest
from cluster import EVOLVE, Cluster
from harness import ROOT, checkpoints, dataset, status, wait_until
from manual import ENVIRONMENT, example, save_files
from shell import tool
from simulators import PLANE, lines_of, write

# Each rank takes one field of the deck, and notes where it ran. It waits if `hang` exists.
SOLVER = """
    program bowl
      use mpi
      character(200) :: host, slot, log, line
      real(8) :: fields(2), own, total
      integer :: rank, ranks, code
      logical :: hangs
      call mpi_init(code)
      call mpi_comm_rank(mpi_comm_world, rank, code)
      call mpi_comm_size(mpi_comm_world, ranks, code)
      open(10, file='deck.in', action='read')
      read(10, '(2E12.5)') fields
      own = sum(fields(rank + 1::ranks) ** 2)
      call mpi_allreduce(own, total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, code)

      call hostnm(host)
      call getenv('FORAGE_SLOT', slot)
      call getenv('LOG', log)
      open(11, file='/proc/self/status', action='read')
      line = ''
      do while (index(line, 'Cpus_allowed:') /= 1)
        read(11, '(A)') line
      end do
      write(line, '(I0, 3(1X, A))') ranks, trim(host), trim(slot), trim(line(15:))
      call system('echo ' // trim(line) // ' >>' // log)
      inquire(file='hang', exist=hangs)
      if (hangs) call sleep(1000)
      if (rank == 0) then
        open(12, file='RESULT', status='new')
        write(12, '(A, D24.16)') ' ENERGY =', total
      end if
      call mpi_finalize(code)
    end program
    """


def test_the_manuals_filter_is_sized_and_its_files_are_kept():
    page = ROOT / "docs" / "solvers.md"
    save_files(page)
    tool("bash", "-ec", example(page, "runs/filter"), env=ENVIRONMENT)
    hertz, gain = np.loadtxt("runs/filter/cases/best/response.txt").T
    assert gain.max() < 0.5 and np.interp(1e3, hertz, gain) > -1.01
    assert np.interp(1e4, hertz, gain) < -37


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


def left_behind(cluster):
    return cluster.run("sh", "-c", "squeue -hs | grep -v batch; ls -A /dev/shm ../tmp | grep -v :;"
                       "pgrep -lx 'bowl|keeper'; true").split()


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two cores")
@pytest.mark.parametrize("launcher", ["mpirun", "srun"])
def test_an_mpi_solver_keeps_to_its_slot_and_leaves_nothing(cluster, launcher, tmp_path):
    """In three turns: killed while its games hang, stopped once they have timed out, finished."""
    def settle(cores, generations, timeout):
        write("run.json", json.dumps({"cores-per-game": cores, "generations": generations,
                                      "timeout": timeout}))

    def submit():
        return cluster.submit(
            "sbatch", "--nodes=2", "--ntasks=2", "--cpus-per-task=2", EVOLVE, "--command",
            launcher + " -n {cores} ./bowl", "--template=deck.in", "--result=RESULT",
            "--genes=genes.json", "--objective=energy:min", "--population=4", "--noise=no",
            "--config=run.json", "--checkpoint-seconds=0.1", "--out=a",
            LOG=log, TMPDIR=tmp_path / "tmp")

    log = tmp_path / "log"
    write("work/bowl.f90", SOLVER)
    Path("tmp").mkdir()
    os.chdir("work")
    tool("mpifort", "bowl.f90", "-o", "bowl")
    write("deck.in", "{x:12.5E}{y:12.5E}\n")
    write("genes.json", json.dumps(PLANE))

    Path("hang").touch()
    settle(2, 1000, 5)
    job = submit()
    job.wait_for(lambda: len(lines_of(log)) > 4)  # the first two games have timed out
    job.wait_for(lambda: len(cluster.run("pgrep", "-x", "bowl").split()) == 4)
    ranks = cluster.run("pgrep", "-x", "forage").split()  # it sees only the cluster's processes
    cluster.run("sh", "-c", f"kill -KILL {' '.join(ranks)}; true")
    assert job.end()[0] == "FAILED"
    wait_until(lambda: not left_behind(cluster), seconds=60)

    Path("hang").unlink()
    settle(2, 1000, 100)
    job = submit()
    job.wait_for(lambda: checkpoints("a"))
    job.interrupt()
    settle(1, status("a")["generation"] + 3, 100)
    job.release()
    assert job.end() == ("COMPLETED", 1)
    assert not left_behind(cluster)

    genes = dataset("a", "genomes")
    assert np.allclose(abs(dataset("a", "fitness")), (genes ** 2).sum(axis=2), atol=1e-4)
    assert "ENERGY" in Path("a/cases/best/RESULT").read_text()
    places = [line.split() for line in set(lines_of(log))]
    for node in ("n1", "n2"):
        for ranks, slots in (("2", ["0"]), ("1", ["0", "1"])):
            seats = sorted(place[2:] for place in places if place[:2] == [ranks, node])
            masks = [int(mask.replace(",", ""), 16) for _, mask in seats]
            assert [slot for slot, _ in seats] == slots
            assert sum(masks).bit_count() == 2 and len(set(masks)) == len(masks)
