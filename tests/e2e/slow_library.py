"""The installed library, with docs/own-game.md's example built and run as that page says."""
import csv
import os
import re
from pathlib import Path

import pytest
from cluster import Cluster
from harness import (MPIEXEC, ROOT, SMALL, assert_same_run, dataset, forage, messages, refusal,
                     score, status)
from shell import BUILD, tool

PAGE = (ROOT / "docs" / "own-game.md").read_text()


def example(language, containing=""):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    (block,) = [block for block in blocks if containing in block]
    return block


def as_user(home, script, **popen):
    path = f"{os.path.dirname(MPIEXEC) or '/usr/bin'}:{os.environ['PATH']}"
    return tool("bash", "-e", "-c", script, env={**os.environ, "HOME": str(home), "PATH": path},
                **popen)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Holds the example's source, and in .local an installation that has been moved."""
    home = tmp_path_factory.mktemp("home")
    (home / "build").symlink_to(BUILD.resolve())
    as_user(home / "elsewhere", example("sh", "--install"), cwd=home)
    (home / "elsewhere/.local").rename(home / ".local")
    (home / "cartpole.c").write_text(example("c", "cartpole"))
    (home / "ant.c").write_text(example("c", "forage_replay"))
    return home


def build_with_pkg_config(home, name):
    strict = "-std=c11 -Wall -Wextra -Wpedantic -Werror -O2"
    as_user(home, example("sh", "pkg-config").replace("-O2", strict).replace("cartpole", name),
            cwd=home)
    return home / name


@pytest.fixture(scope="module")
def cartpole(home):
    return build_with_pkg_config(home, "cartpole")


@pytest.fixture(scope="module")
def trap(home):
    (home / "trap.c").write_text(Path(__file__).with_name("trap_game.c").read_text())
    return build_with_pkg_config(home, "trap")


def test_the_example_is_short():
    assert len(example("c", "cartpole").splitlines()) < 80


def test_the_example_runs_resumes_and_sweeps(home, cartpole):
    Path("cartpole").symlink_to(cartpole)
    as_user(home, example("sh", "mpirun"))
    run = status("runs/pole", program=cartpole)
    assert (run["state"], run["generation"]) == ("finished", 20)
    assert run["best"]["mean"] > 400 > score("0,0,0,0 --games 100", program=cartpole)["mean"]
    assert status("runs/winds", program=cartpole)["runs_finished"] == 4
    forage("run --generations 20 --out straight", program=cartpole)
    assert_same_run("runs/pole", "straight")


def test_find_package_builds_the_same_program(home, cartpole):
    Path("cartpole.c").write_text(example("c", "cartpole"))
    Path("CMakeLists.txt").write_text(example("cmake"))
    tool("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={home}/.local")
    tool("cmake", "--build", "build")
    forage("run --out cmake", SMALL, ranks=2, program="build/cartpole")
    forage("run --out pkg-config", SMALL, program=cartpole)
    assert_same_run("cmake", "pkg-config")


@pytest.mark.parametrize("ranks, threads", [(0, 3), (2, 2), (3, 1), (7, 1)])
def test_real_scores_do_not_depend_on_ranks_or_threads(cartpole, ranks, threads):
    run = "run --population 5 --games 301 --generations 4"
    forage(run, "--threads 1 --out alone", program=cartpole)
    forage(run, f"--threads {threads} --out shared", ranks=ranks, program=cartpole)
    assert (dataset("alone", "fitness") % 1).all()
    assert_same_run("alone", "shared")


def test_a_games_setting_is_listed_checked_stored_and_played(cartpole):
    assert "the strongest gust" in forage("run --help", program=cartpole).stdout
    assert "100" in refusal("run --wind 101", program=cartpole)
    forage("run --wind 2.5 --out run", SMALL, program=cartpole)
    assert status("run", program=cartpole)["settings"]["wind"] == 2.5
    assert "wind 2.5, not 5" in refusal("run --out run", SMALL, program=cartpole)
    calm, storm = (score("run --games 200 --wind", wind, program=cartpole) for wind in (0, 100))
    assert calm["mean"] > 2 * storm["mean"]


@pytest.mark.parametrize("selection", ["tournament", "roulette", "rank"])
@pytest.mark.parametrize("bad_score", ["nan", "infinity", "minus-infinity"])
def test_a_score_that_is_not_finite_never_wins_and_is_reported(trap, bad_score, selection):
    result = forage(f"run --trap {bad_score} --selection {selection} --out run --threads 1",
                    "--population 40 --mutation-rate 0.05 --generations 60", program=trap)
    assert sum("not finite" in line for line in messages(result.stderr)) == 1
    trapped = dataset("run", "genomes")[:, :, 0] == 3
    run = status("run", program=trap)
    assert run["invalid_genomes"] == trapped.sum() > 0
    history = csv.DictReader(forage("export run history", program=trap).stdout.splitlines())
    assert [int(row["invalid"]) for row in history] == list(trapped.sum(axis=1))
    digits = [int(digit) for digit in run["best"]["genome"]]
    assert digits[0] < 3 and sum(digits) > 26
    assert run["best"]["mean"] == pytest.approx(sum(digits) + 0.5, abs=0.1)


def test_the_library_exports_the_public_functions_alone(home):
    (library,) = home.glob(".local/lib*/libforage.so")
    symbols = tool("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    headers = "".join(path.read_text() for path in home.glob(".local/include/forage/*.h"))
    declared = re.findall(r"^FORAGE_API [^(]*\b(?:forage_)?(\w+)\(", headers, re.MULTILINE)
    assert set(symbols) == {f"forage_{name}" for name in declared}


def test_the_library_holds_no_built_in_game(home):
    (library,) = home.glob(".local/lib*/libforage.so")
    for phrase in (b"collects litter", b"eat food and each other", b"AdaptIO server"):
        assert phrase in (home / ".local/bin/forage").read_bytes()
        assert phrase not in library.read_bytes()


def test_the_built_in_games_include_the_public_headers_alone():
    for game in ("robi", "adaptio"):
        for source in (ROOT / "src/games" / game).rglob("*.[ch]*"):
            for header in re.findall(r'#include "(.*)"', source.read_text()):
                assert header.startswith((f"games/{game}/", "games/gpu/")), source


def test_a_users_game_is_watched_and_shown_on_the_page(home):
    ant = build_with_pkg_config(home, "ant")
    Path("ant").symlink_to(ant)
    frames = as_user(home, example("sh", "ant watch"))
    scores = re.findall(r"board 1  step \d+/20  score (\d+)  ([a-z ]+)", frames)
    assert len(scores) == 21 and scores[-1][1] == "game over"
    assert int(scores[-1][0]) == score("runs/ant --games 1", program=ant)["mean"] > 0
    assert '"frames":' in Path("ant.html").read_text()


def test_the_headers_work_from_cpp(home):
    headers = [f"forage/{path.name}" for path in home.glob(".local/include/forage/*.h")]
    includes = "".join(f"#include <{name}>\n" for name in [*headers, "iostream", "vector"])
    uses = 'std::string word = std::string("x").append(number_text(backend_available({})).text);'
    Path("ant.cpp").write_text(includes + example("c", "forage_replay") + uses)
    build = example("sh", "pkg-config").replace("cartpole.c", "ant.cpp")
    as_user(home, build.replace("cc -O2", "c++ -std=c++20 -Wall -Wpedantic -Werror"))
    assert score("11111333331111133333 --games 50", program="./cartpole")["mean"] > 0


def test_the_man_page_and_completion_are_the_programs_own(home):
    program, share = home / ".local/bin/forage", home / ".local/share"
    assert (share / "man/man1/forage.1").read_text() == forage("manual", program=program).stdout
    assert (share / "doc/forage/docs/own-game.md").read_text() == PAGE
    offered = as_user(home, """source ~/.local/share/bash-completion/completions/forage
        COMP_WORDS=(forage run --popul) COMP_CWORD=2
        _forage_complete forage --popul run; echo "${COMPREPLY[@]}" """)
    assert offered == "--population\n"


def test_the_installed_job_scripts_run_both_programs(home, cartpole, tmp_path):
    Path("cartpole").symlink_to(cartpole)
    jobs = home / ".local/share/forage/jobs"
    with Cluster(tmp_path) as cluster:
        own = cluster.submit("bash", "-c", example("sh", "sbatch"), HOME=home)
        built_in = cluster.submit("sbatch", jobs / "evolve.sbatch", *SMALL.split(), FORAGE=None)
        sweep = cluster.submit(jobs / "sweep.sh", "--array=0-0", "--export=NONE", "--",
                               "--wind", "0,1", *SMALL.split(), FORAGE="./cartpole")
        assert own.end() == built_in.end() == sweep.task(0).end() == ("COMPLETED", 0)
    assert "cartpole" in own.log and "on 2 ranks" in own.log and "robi" in built_in.log
    assert status("runs/sweep", program=cartpole)["runs_finished"] == 2
