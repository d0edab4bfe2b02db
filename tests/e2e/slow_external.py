"""Simulators that crash, hang, are signalled or are orphaned."""
import os
import signal
from pathlib import Path

import pytest
from harness import assert_same_run, forage, start, status, wait_until
from simulators import BRIEF, WAYS, assert_all_end, lines_of, project, working_in, write

# Each game is doomed or not by its genes and seed, and a doomed one fails only the first time.
FLAKY = """
    import os, time, zlib
    def play(genes, seed):
        fate = zlib.crc32(repr((genes, seed)).encode())
        kind = {0: "hang", 1: "abort", 2: "exit", 3: "raise", 4: "kill"}.get(fate % 200)
        mark = f"{os.environ.get('FAULTS')}/{kind}-{fate}"
        if kind and "FAULTS" in os.environ and not os.path.exists(mark):
            open(mark, "w")
            {"hang": lambda: time.sleep(1000), "abort": os.abort, "exit": lambda: os._exit(0),
             "raise": lambda: 1 / 0, "kill": lambda: os.kill(os.getppid(), 9)}[kind]()
        return -genes["x"] ** 2 - genes["y"] ** 2 + seed % 1000 / 7000
    """
FLAKY_COMMAND = """
    fate=$(echo "$@" | cksum); fate=${fate% *}
    if [ "$FAULTS" ] && [ $((fate % 200)) -lt 5 ] && mkdir "$FAULTS/$((fate % 200))-$fate"; then
        [ $((fate % 200)) = 0 ] && sleep 1000
        echo 99; kill -SEGV $$
    fi
    echo "$1"
    """


@pytest.mark.parametrize("way, ranks",
                         [("python", 0), ("python", 3), ("worker", 0), ("command", 3)])
def test_crashes_and_hangs_change_no_bit(way, ranks):
    """2% of the games crash and 0.5% hang. A game that a busy machine delays is only one more."""
    project(FLAKY)
    write("sim.sh", FLAKY_COMMAND)
    simulator = "--command 'sh sim.sh {y} {x} {seed}'" if way == "command" else WAYS[way]
    flags = f"{simulator} --genes genes.json --population 40 --games 2 --generations 7"
    forage("run", flags, "--out calm")
    Path("faults").mkdir()
    forage("run", flags, "--timeout 0.5 --threads 2 --out rough", ranks=ranks,
           env={**os.environ, "FAULTS": "faults"})
    kinds = [path.name.split("-")[0] for path in Path("faults").iterdir()]
    assert {"hang", "0"} & set(kinds) and len(set(kinds)) >= 3, kinds
    assert_same_run("calm", "rough")


def hanging_project():
    """In the folder `work`. While `hang` exists, a game starts descendants that are hard to end."""
    Path("work").mkdir()
    os.chdir("work")
    project("""
        import os, signal, subprocess, time
        def play(genes, seed):
            if os.path.exists("hang"):
                for name in ("TERM", "INT", "USR1"):
                    signal.signal(getattr(signal, "SIG" + name), signal.SIG_IGN)
                subprocess.run("setsid sh -c 'sleep 1000 & sleep 1000' &", shell=True)
                print(os.getpid(), file=open("hanging", "a"), flush=True)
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
    assert not list(Path("tmp").iterdir())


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
                    "--games 1 --retries 1 --timeout 0.5")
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
    flags = f"--command 'sh sim.sh {{x}}' {BRIEF} --workdir work --retries 0"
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
