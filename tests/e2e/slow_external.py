"""Simulators on several ranks, and those that crash, hang, are signalled or are orphaned."""
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from harness import FORAGE, assert_same_run, dataset, forage, messages, start, status, wait_until
from simulators import BOWL, BRIEF, WAYS, assert_all_end, lines_of, project, working_in, write

# Every twentieth game that comes for the first time crashes, or hangs if there is a file "hang".
FLAKY = """
    import os, time
    def hang(): time.sleep(1000)
    CRASHES = [os.abort, lambda: os.kill(os.getppid(), 9) or hang(), lambda: os._exit(0),
               lambda: 1 / 0]
    def play(genes, seed):
        mark = f"seen/{genes}{seed}"
        if os.path.isdir("seen") and not os.path.exists(mark):
            os.mkdir(mark)
            with open("count", "ab", 0) as count:
                count.write(b"\\n")
                if count.tell() % 20 == 0:
                    (hang if os.path.exists("hang") else CRASHES[count.tell() // 20 % 4])()
        return -genes["x"] ** 2 - genes["y"] ** 2 + seed % 1000 / 7000
    """
FLAKY_COMMAND = """
    if mkdir "seen/$*" && [ $(($(flock count sh -c 'echo >>count; wc -l <count') % 20)) = 0 ]; then
        [ ! -e hang ] || sleep 1000
        echo 99; kill -KILL $$
    fi
    echo "$1"
    """


@pytest.mark.parametrize("way, ranks",
                         [("python", 0), ("python", 3), ("worker", 0), ("command", 3)])
def test_crashes_and_hangs_change_no_bit(way, ranks):
    """The crashes have no timeout, which on a busy machine could forestall them."""
    project(FLAKY)
    write("sim.sh", FLAKY_COMMAND)
    simulator = WAYS[way] if way != "command" else "--in-place --command 'sh sim.sh {y} {x} {seed}'"
    flags = f"{simulator} --genes genes.json --population 30 --games 2"
    forage("run", flags, "--generations 2 --out calm")
    Path("seen").mkdir()
    rough = f"run {flags} --retries 10 --threads 2 --out rough"
    said = forage(rough, "--generations 1", ranks=ranks).stderr
    assert said.count("played again") == len(lines_of("count")) // 20 >= 5 and "signal 9" in said
    Path("hang").touch()
    said = forage(rough, "--generations 2 --timeout 0.5", ranks=ranks).stderr
    assert said.count("its failure was: it gave no result within --timeout") >= 2
    assert_same_run("calm", "rough")


def test_the_three_ways_give_one_run():
    project(BOWL)
    for way, flags in WAYS.items():
        forage("run", flags, "--genes genes.json --population 8 --generations 1 --out", way)
    assert_same_run("python", "worker")
    assert_same_run("python", "command")
    noise = dataset("python", "fitness") + (dataset("python", "genomes") ** 2).sum(axis=2)
    assert np.allclose(noise, noise[:, :1]), "a generation's genomes all get the same seed"


def test_a_traceback_is_printed_once_by_several_ranks():
    project("def play(genes, seed): return 1 / 0")
    result = forage("run --quiet --python sim.py:play", BRIEF, "--out a", ranks=3, code=1)
    assert result.stderr.count('sim.py", line 1, in play') == 1
    assert len(messages(result.stderr)) == 1


def test_children_get_neither_a_rank_nor_many_threads_nor_open_files():
    project(BOWL)
    write("sim.sh", f"""
        env >>env.log; ls /proc/self/fd >>files.log
        {FORAGE} --version >/dev/null && echo 1
        """)
    forage("score 0,0 --command 'sh sim.sh' --genes genes.json --games 4 --threads 1",
           "--in-place", ranks=2,
           env={**os.environ, "OMP_NUM_THREADS": "8", "MKL_NUM_THREADS": "8", "MINE": "kept"})
    seen = set(lines_of("env.log"))
    assert {"OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "MINE=kept", "OMPI_MCA_pml=ob1"} <= seen
    assert not [line for line in seen if line.startswith(("PMI", "OMPI_COMM", "OMPI_MCA_ess"))]
    assert set(lines_of("files.log")) == set("0123")


def hanging_project():
    """In the folder `work`. While `hang` exists, a game starts descendants that are hard to end."""
    Path("work").mkdir()
    os.chdir("work")
    project(f"""
        import os, signal, subprocess, time
        def play(genes, seed):
            if os.path.exists("hang"):
                for name in ("TERM", "INT", "USR1"):
                    signal.signal(getattr(signal, "SIG" + name), signal.SIG_IGN)
                subprocess.run("setsid sh -c 'sleep 1000 & sleep 1000' &", shell=True)
                print(os.getpid(), file=open("{Path.cwd()}/hanging", "a"), flush=True)
                time.sleep(1000)
            return genes["x"]
        """)
    Path("hang").touch()
    os.chdir("..")
    return BRIEF.replace("genes.json", "work/genes.json") + " --workdir work --retries 0"


@pytest.mark.parametrize("way", WAYS)
def test_sigkill_leaves_no_child_grandchild_or_file(way, tmp_path):
    Path("tmp").mkdir()
    with start("run", WAYS[way], hanging_project(), "--out a", start_new_session=True,
               env={**os.environ, "TMPDIR": str(tmp_path / "tmp")}) as run:
        wait_until(lambda: len(lines_of("work/hanging")) == 2)
        assert len(working_in("work")) >= 6
        os.killpg(run.pid, signal.SIGKILL)
    assert_all_end("work")
    wait_until(lambda: not list(Path("tmp").iterdir()))


def test_killing_all_that_mentions_forage_leaves_the_keepers_to_clean_up():
    with start("run", WAYS["command"], hanging_project(), "--out a") as run:
        wait_until(lambda: len(lines_of("work/hanging")) == 2)
        threads = Path(f"/proc/{run.pid}/task").iterdir()
        keepers = [pid for each in threads for pid in (each / "children").read_text().split()]
        assert len(keepers) == 3  # one clears away the games' folders
        for keeper in keepers:
            assert b"forage" not in Path(f"/proc/{keeper}/cmdline").read_bytes()
        run.kill()
    assert_all_end("work")


def test_a_simulator_that_suspends_its_group_times_out():
    project(BOWL)
    write("sim.sh", "[ $1 != 0.25 ] || kill -STOP 0; echo 1")
    result = forage("score 0.25,0 --command 'sh sim.sh {x}' --genes genes.json",
                    "--games 1 --retries 0 --timeout 0.5")
    assert "no result within --timeout 0.5" in result.stderr


def test_quick_crashes_do_not_end_the_run_while_a_slow_game_is_under_way():
    """The first game alone works, and ends only after the other thread's own and its 24 trials."""
    project(BOWL)
    write("sim.sh", """
        if mkdir first; then echo "$1" >good; until [ $(wc -l <calls) -ge 25 ]; do sleep 0.05; done
            sleep 0.2; fi
        [ "$1" = "$(cat good)" ] && exec echo 1
        echo >>calls; exit 1
        """)
    Path("calls").touch()
    forage("run --command 'sh sim.sh {x},{y}' --retries 0 --in-place", BRIEF,
           "--generations 0 --out a")
    assert status("a")["best"]["mean"] == 1 and status("a")["invalid_genomes"] == 7


def test_a_hung_simulator_does_not_hold_up_a_stop():
    flags = hanging_project()
    with start("run", WAYS["python"], flags, "--out a") as run:
        wait_until(lambda: len(lines_of("work/hanging")) == 2)
        run.terminate()
        assert "failed" not in run.communicate(timeout=60)[1]
    assert run.returncode == 143
    assert_all_end("work")


def test_a_timeout_ends_the_descendants_too():
    write("genes.json", '[{"name": "x", "min": 0, "max": 1}]')
    write("work/sim.sh", """
        for left in $(cat left); do kill -0 $left && echo $left >>survivors; done
        [ $1 = 0.25 ] || exec echo 1
        setsid sleep 1000 & echo $! >>left; wait
        """)
    result = forage("score 0.25 --command 'sh sim.sh {x}' --genes genes.json --workdir work",
                    "--games 1 --retries 1 --timeout 0.5 --in-place")
    assert "no result within --timeout 0.5" in result.stderr
    assert lines_of("work/left") and not lines_of("work/survivors")
    assert_all_end("work")


@pytest.mark.parametrize("stop, code, reaction", [
    (signal.SIGUSR1, 0, "-"), (signal.SIGUSR1, 0, "echo 99; exit"), (signal.SIGTERM, 143, "-")])
def test_a_stop_that_reaches_every_process_is_no_failure(stop, code, reaction):
    """As Slurm sends it. The simulators die of it, or cut their games short."""
    write("genes.json", '[{"name": "x", "min": 0, "max": 1}]')
    write("work/sim.sh", f"""
        trap '{reaction}' USR1
        if [ -e hang ]; then sleep 1000 & echo >>hanging; wait; fi
        echo $1
        """)
    flags = f"--command 'sh sim.sh {{x}}' {BRIEF} --workdir work --retries 0 --in-place"
    forage("run", flags, "--out calm")
    Path("work/hang").touch()
    with start("run", flags, "--out a") as run:
        wait_until(lambda: len(lines_of("work/hanging")) == 2)
        Path("work/hang").unlink()
        for process in [run.pid, *working_in("work")]:
            try:
                os.kill(process, stop)
            except ProcessLookupError:
                pass
        said = run.communicate(timeout=60)[1]
    assert run.returncode == code and "a game" not in said, said
    forage("resume a")
    assert not status("a")["invalid_genomes"]
    assert_same_run("a", "calm")
