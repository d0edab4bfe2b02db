"""Programs as they are: a folder for each game, decks, result files, and a slot's cores."""
import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import dataset, forage, messages, refusal, score, snapshot, start, status, wait_until
from simulators import BRIEF, PLANE, lines_of, write

ONCE = "--genes genes.json --games 1 --retries 0"
CORES = sorted(os.sched_getaffinity(0))
SHOW_CORES = "sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status"


@pytest.fixture(autouse=True)
def in_a_project(in_scratch_folder, tmp_path, monkeypatch):
    """Afterwards, nothing may be left under TMPDIR."""
    write("work/genes.json", json.dumps(PLANE))
    Path("tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    monkeypatch.chdir("work")
    yield
    wait_until(lambda: not os.listdir(tmp_path / "tmp"), seconds=30)


def assert_fitness_is_x(folder):
    assert (dataset(folder, "fitness") == dataset(folder, "genomes")[:, :, 0]).all()


def make_large(name):
    with open(name, "wb") as file:
        file.truncate(9 << 20)


def test_nothing_that_a_game_writes_reaches_another_or_the_user():
    for name in ("input", "same", "deep/er/input", "gone", "locked/file", "../data/table"):
        write(name, "7\n")
    Path("alias").symlink_to(Path("deep/er").resolve())
    Path("table").symlink_to("../data/table")
    write("sim.sh", """
        set -e
        [ "$(cat input same alias/input gone locked/file table ../data/table | uniq)" = 7 ]
        [ ! -e new -a ! -e deep/new -a ! -e ../new -a ! -e "$2.old" -a -z "$(ls a)" ]
        touch -r same stamp; echo 8 >same; touch -r stamp same
        echo $1 | tee input alias/input table new deep/new ../new a/new "$2.old"
        rm gone; mkdir gone; chmod 0 locked; cat deep/er/input
        """)
    before = snapshot("..")
    forage("run --command 'sh sim.sh {x} {genome}' --retries 0", BRIEF, "--out a")
    assert_fitness_is_x("a")
    assert {path: data for path, data in snapshot("..").items() if "a" not in path.parts} == before
    assert not Path("a/new").exists()


@pytest.mark.parametrize("file", ["mesh.bin", "many/a/b/c/1"])
def test_a_change_to_something_linked_stops_the_run_and_a_case_is_the_cure(file):
    make_large("mesh.bin")
    for number in range(250):
        write(f"many/a/b/c/{number}", "")
    write("sim.sh", f"wc -c {file}; [ -z $3 ] || echo >>{file}; echo $1")
    forage("run --command 'sh sim.sh {x} {y}'", BRIEF, "--out ../reads")
    writes = "run --quiet --command 'sh sim.sh {x} {y} write' " + BRIEF
    size = Path(file).stat().st_size
    said = messages(forage(writes, "--out ../a", code=2).stderr)[-1]
    assert f"work/{file} has changed" in said and "--case" in said
    forage(writes, "--generations 0 --case . --out ../a")
    assert Path(file).stat().st_size == size


def test_a_large_file_that_a_case_links_to_is_safe_too():
    make_large("mesh.bin")
    write("case/sim.sh", "echo >mesh; echo $1")
    Path("case/mesh").symlink_to("../mesh.bin")
    assert "in place of the link" in refusal("run --quiet --command 'sh sim.sh {x}' --case case",
                                             BRIEF, "--out a")
    assert Path("mesh.bin").stat().st_size == 9 << 20


def test_large_things_are_copied_once_and_only_for_games_that_use_them():
    """A game that finds one missing would give another score."""
    for folder in ("build", "data"):
        for number in range(201):
            write(f"{folder}/{number}", "1")
    write("factor", "1")
    with open("unused.bin", "wb") as file:
        file.truncate(1 << 43)  # more than any TMPDIR holds
    write("sim.sh", """
        [ "$(cat build/7 build/../data/7 build/../factor)" = 111 ] || exec echo 99
        realpath build >>$LOG; rm unused.bin; echo $1
        """)
    forage("run --command 'sh sim.sh {x}' --retries 0 --threads 2", BRIEF,
           "--generations 0 --out ../a")
    assert_fitness_is_x("../a")
    (copy,) = set(lines_of("../log"))
    assert copy != os.path.realpath("build")
    assert "would fill TMPDIR" in refusal("run --quiet --command 'head -c1 unused.bin'", BRIEF,
                                          "--out ../b")


@pytest.mark.parametrize("words", ["run", "sweep --repeats 2"])
def test_no_path_upwards_leads_to_the_store_or_another_game(words):
    write("../runs/table", "7")
    Path("../shortcut").symlink_to("runs")
    Path("../same").symlink_to("work")
    write("sim.sh", """
        set -e; [ "$(cat ../runs/table ../shortcut/table)" = 77 ]
        [ -z "$(find ../runs/a/ ../shortcut/a/ ../tmp/*/ -mindepth 1)" ]
        touch ../runs/a/stray ../same/stray; echo $1
        """)
    forage(words, "--command 'sh sim.sh {x}' --retries 0", BRIEF, "--generations 0",
           "--out ../runs/a")
    assert all("cases" in path.parts for path in Path("..").rglob("stray"))


def test_what_others_change_stops_nothing_and_reaches_the_next_game():
    make_large("other.bin")
    write("sim.sh", f"""
        [ -e news ] && exec cat news
        echo >>{os.getcwd()}/other.bin; echo 5 >{os.getcwd()}/news; exit 1
        """)
    assert score("0,0 --command 'sh sim.sh'", ONCE, "--retries 500")["mean"] == 5


def test_a_deck_is_filled_in_and_a_result_file_must_be_new():
    write("case/in/deck", "X{x:25.17e}{y:8.3f} {other}\n")
    write("case/out/result", "score = 99\n")
    write("sim.sh", """
        grep -qx 'X.\\{33\\} {other}' in/deck || exit 1
        case $(cut -c2-26 in/deck) in *-*e*) ;; *) echo "score: $(cut -c2-26 in/deck) m" >out/result
        esac; echo 98
        """)
    result = forage("run --command 'sh sim.sh' --case case --template in/deck --result out/result",
                    BRIEF, "--generations 0 --retries 0 --out a")
    x, fitness = dataset("a", "genomes")[0, :, 0], dataset("a", "fitness")[0]
    assert (x < 0).any() and (fitness[x > 0] == x[x > 0]).all() and (fitness[x < 0] < -9).all()
    assert "wrote no out/result" in result.stderr


@pytest.mark.parametrize("way", ["--python sim.py:play", f"--worker '{sys.executable} worker.py'"])
def test_a_case_serves_functions_and_workers(way):
    write("case/deck", "{x}")
    write("sim.py", """
        def play(genes, seed):
            open("new", "x").close()
            return float(open("deck").read())
        """)
    write("worker.py", "import sys, sim\nfor line in sys.stdin: print(sim.play(0, 0))")
    forage("run", way, "--case case --template deck --retries 0", BRIEF, "--out a")
    assert_fitness_is_x("a")
    again = subprocess.check_output("a/cases/best/forage-again.sh")
    assert float(again) == status("a")["best"]["mean"]


def test_labelled_values_are_taken_by_their_names():
    write("sim.sh", """
        awk -v x="$1" 'BEGIN { printf "  %.10e mass\\n  %.10e excess\\n", (x - 0.5) ^ 2, x - 4 }'
        """)
    forage("run --command 'sh sim.sh {x}' --genes genes.json --objective mass:min",
           "--constraint excess --budget 200 --out a")
    assert status("a")["best_genes"]["x"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("flags, said", [
    ("--template partial", "the gene y does not reach the program"),
    ("--template ../outside", "must be a file within"),
    ("--template link", "must be a file within"),
    ("--template absent", "cannot read"),
    ("--result ../outside", "within the game's folder"),
    ("--result /etc/hostname", "within the game's folder"),
    ("--result up/outside", "within the game's folder"),
    ("--result out --in-place", "--in-place"),
    ("--case absent", "there is no folder"),
    ("--cores-per-game 5000", "cannot span nodes"),
    ("--gpus-per-game 3", "cannot span nodes"),
    ("--command 'srun -n 4 --nodes=2 ./sim'", "cannot span nodes")])
def test_what_cannot_work_is_refused(flags, said, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1")
    write("partial", "{x} {why}")
    write("../outside", "{x} {y}")
    Path("link").symlink_to("../outside")
    Path("up").symlink_to("..")
    assert said in refusal("run --quiet --command 'echo 1'", BRIEF, flags, "--out a")


@pytest.mark.parametrize("command", ["ln -s $LOG out", "mkfifo out"])
def test_a_result_is_a_plain_file_of_the_games_own(command):
    write("../log", "5")
    write("sim.sh", f"if [ $1 = 0.25 ]; then {command}; else echo 1 >out; fi")
    result = forage("score 0.25,0 --command 'sh sim.sh {x}' --result out", ONCE)
    assert "not a plain file within its folder" in result.stderr


@pytest.mark.skipif(len(CORES) < 2, reason="it needs two cores")
@pytest.mark.parametrize("words, ranks", [("run", 2), ("sweep --repeats 3", 0)])
def test_slots_share_no_core_gpu_or_number(words, ranks, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6,7,8")
    write("sim.sh", f"""
        mkdir $LOG.$FORAGE_SLOT || echo shared >>$LOG
        echo $FORAGE_SLOT $({SHOW_CORES}) $CUDA_VISIBLE_DEVICES $2 >>$LOG
        sleep 0.02; rmdir $LOG.$FORAGE_SLOT; echo $1
        """)
    forage(words, "--command 'sh sim.sh {x} {cores}' --cores-per-game 1 --gpus-per-game 2", BRIEF,
           "--generations 1 --threads 3 --out a", ranks=ranks)
    first, second = sorted(line.split() for line in set(lines_of("../log")))
    assert first[::2] == ["0", "4,5"] and second[::2] == ["1", "6,7"]
    assert int(first[1]) != int(second[1]) and first[3] == second[3] == "1"


@pytest.mark.skipif(len(CORES) < 2, reason="it needs two cores")
@pytest.mark.parametrize("words", ["run", "sweep --repeats 2"])
def test_a_slot_may_be_wider_than_a_ranks_share(words):
    write("sim.sh", "echo $(nproc) $OMP_NUM_THREADS $FORAGE_SLOT >>$LOG; echo 1")
    forage(words, f"--command 'sh sim.sh' --cores-per-game {len(CORES)}", BRIEF, "--out a", ranks=2)
    assert set(lines_of("../log")) == {f"{len(CORES)} {len(CORES)} 0"}


@pytest.mark.parametrize("locking", [None, "BEST_EFFORT"])
def test_a_simulator_gets_the_users_environment_less_its_rank(locking):
    write("sim.sh", "env >$LOG; unset OMP_NUM_THREADS; nproc")
    given = {**os.environ, "OMP_PROC_BIND": "true", "SLURM_NTASKS": "1", "SLURM_PROCID": "0"}
    given.pop("HDF5_USE_FILE_LOCKING", None)
    given.update({"HDF5_USE_FILE_LOCKING": locking} if locking else {})
    assert score("0,0 --command 'sh sim.sh' --threads 2", ONCE, env=given)["mean"] == len(CORES)
    seen = dict(line.split("=", 1) for line in lines_of("../log") if "=" in line)
    assert seen.get("HDF5_USE_FILE_LOCKING") == locking
    assert not {"SLURM_NTASKS", "SLURM_PROCID", "OMP_PROC_BIND"} & set(seen)


def test_a_silent_wait_is_shown_and_term_comes_before_kill():
    write("sim.sh", """
        (trap 'sleep 0.1; echo cleaned >$LOG; exit' TERM; echo waiting for a licence
         sleep 1000 & wait) & wait
        """)
    with start("run --command 'sh sim.sh'", BRIEF, "--threads 1 --out a") as run:
        next(line for line in run.stderr if "| waiting for a licence" in line)
        run.kill()
    wait_until(lambda: lines_of("../log") == ["cleaned"], seconds=30)


def test_the_next_run_clears_away_after_one_whose_every_process_was_killed():
    write("sim.sh", "echo $$ >$LOG; exec sleep 1000")
    with start("run --command 'sh sim.sh'", BRIEF, "--threads 1 --out a") as run:
        wait_until(lambda: lines_of("../log"))
        forage("score 0,0 --command 'echo 1'", ONCE)
        threads = Path(f"/proc/{run.pid}/task").iterdir()
        keepers = [pid for each in threads for pid in (each / "children").read_text().split()]
        run.send_signal(signal.SIGSTOP)
        for process in [*keepers, *lines_of("../log"), run.pid]:
            os.kill(int(process), signal.SIGKILL)
    assert os.listdir("../tmp")
    wait_until(lambda: score("0,0 --command 'echo 1'", ONCE) and not os.listdir("../tmp"))


def test_the_best_and_the_first_failures_are_kept_and_play_again():
    write("deck", "{x} {y}\n")
    write(".env", "a secret")
    write(".solverrc", "settings")
    write("count", "")
    make_large("unused.bin")
    write("sim.sh", """
        cat .solverrc count mesh 2>/dev/null; echo again >>count
        read -r x y <deck; echo "meshing $x" | tee mesh; echo careful >&2
        case $x,$y in -*,-*) exit 3 ;; -*) exit 4 ;; esac
        echo "score = $x"
        """)
    flags = "--command 'sh sim.sh' --template deck --retries 1 " + \
        f"{BRIEF} --population 24 --generations 0"
    forage("run", flags, "--out a")
    rows = list(csv.DictReader(forage("export a evaluations").stdout.splitlines()))
    kept = [rows[int(folder.name)] for folder in Path("a/cases").glob("[0-9]*")]
    assert sorted(row["reason"][-1:] for row in kept) == ["", *"333444"]
    assert len(os.listdir("a/cases")) == 8 and len({row["x"] for row in kept}) == 7
    for row in kept:
        folder = Path("a/cases", row["id"])
        again = subprocess.run(folder / "forage-again.sh", capture_output=True, text=True)
        assert again.returncode == int(row["reason"][-1:] or 0)
        assert again.stdout == (folder / "forage-stdout.txt").read_text()
        assert lines_of(folder / "forage-stderr.txt") == ["careful"]
        assert lines_of(folder / "mesh") == [f"meshing {row['x']}"]
    assert lines_of("a/cases/best/mesh") == [f"meshing {status('a')['best_genes']['x']}"]
    assert Path("a/cases/best/.solverrc").is_symlink()
    assert not {".env", "unused.bin"} & set(os.listdir("a/cases/best"))

    forage("score a --games 2")
    assert len(os.listdir("a/cases")) == 8
    forage("score a --games 2 --keep-cases best")
    assert lines_of("a/cases/score-best/mesh") == lines_of("a/cases/best/mesh")
    forage("run", flags, "--keep-cases none --out b")
    assert not Path("b/cases").exists()


def test_kept_folders_stay_within_max_disk_and_leave_room_for_the_best():
    write("sim.sh", "head -c 100000 /dev/zero >field; echo $1")
    said = forage("run --command 'sh sim.sh {x}' --keep-cases all --max-disk 1M", BRIEF,
                  "--out a").stderr
    assert "no more games' folders fit" in said
    assert len(list(Path("a/cases").glob("[0-9]*/field"))) == 5
    assert Path("a/cases/best/field").exists()


def test_a_mended_command_can_use_the_folder_that_holds_its_failures():
    write("sim.sh", "if mkdir $LOG; then echo oops >&2; exit 1; fi; echo '{\"other\": 1}'")
    refused = forage("run --command 'sh sim.sh'", BRIEF, "--threads 1 --out a", code=2)
    assert "no 'score'" in refused.stderr
    assert "oops" in next(Path("a/cases").glob("*/forage-stderr.txt")).read_text()
    forage("run --command 'echo {x}'", BRIEF, "--out a")
    assert len(os.listdir("a/cases")) == 2


def test_functions_that_disturb_each_other_are_told_from_noisy_ones():
    write("sim.py", """
        import os, time
        def shares(genes, seed):
            with open(f"{os.getpid()}", "w") as file:
                print(genes["x"], file=file)
            os.rename(file.name, "input")
            time.sleep(0.02)
            return float(open("input").read())
        def noisy(genes, seed):
            open("input", "w").close()
            return genes["x"] + int.from_bytes(os.urandom(4), "big") / 2 ** 32
        """)
    said = forage("run --python sim.py:shares", BRIEF, "--generations 50 --out a", code=2).stderr
    assert "games disturb each other" in said and "--case" in said
    forage("run --python sim.py:noisy", BRIEF, "--out b")
