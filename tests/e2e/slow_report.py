"""What forage report puts in its page. slow_browser*.py test what the page makes of it."""
import re
import os
from pathlib import Path

import numpy as np
import pytest

from harness import (FORAGE, SMALL, assert_same_run, checkpoints, dataset, forage, refusal, status,
                     wait_until)
from viewing import ADAPTIO, HILL, MARKUP, board_score, data_in, endless_run, paste, report

TINY = "--population 2 --games 1 --steps 1"


def labels(run):
    return [player["label"] for player in run["players"]]


@pytest.mark.parametrize("settings", [SMALL, ADAPTIO, ADAPTIO + " --agent planner"])
def test_every_recording_ends_at_the_score_that_the_engine_gives(settings):
    forage("run --out r", settings)
    players = report("r")["run"]["players"]
    assert players[0]["text"] == status("r")["best"]["genome"]
    assert len(players) == 5
    for player in players:
        for recording in player["recordings"][::4]:
            actors, action, *_ = recording["frames"][-1]
            assert action is None
            assert actors[0][2] == board_score("--config r/settings.json", player["text"],
                                               board=recording["board"])


def test_recorded_cells_are_those_that_watch_draws():
    forage("run --out r", ADAPTIO)
    recording = report("r")["run"]["players"][0]["recordings"][0]
    cells = [int(digit) for digit in recording["cells"]]
    for _, _, changes, _ in recording["frames"]:
        for place, amount in zip(changes[::2], changes[1::2]):
            cells[place] = amount
    rows = forage("watch r").stdout.split("\n\n")[-1].splitlines()[3:-1]
    drawn = "".join(row[3:-2:2] for row in rows).replace(" ", ".")
    assert drawn == "".join(".oO8     #"[cell] for cell in cells)


def test_history_and_earlier_leaders_are_the_stored_ones():
    forage("run --out r --population 12 --games 10 --generations 60")
    run = report("r")["run"]
    stored = dataset("r", "history")
    columns = [stored[name] for name in ("generation", "best", "mean", "spread", "diversity")]
    assert np.allclose(run["history"], np.transpose(columns), rtol=1e-6)
    assert labels(run) == ["champion", "generation 0", "generation 5", "generation 20",
                           "generation 30", "simple", "reference"]
    leader = dataset("r", "genomes")[20][dataset("r", "fitness")[20].argmax()]
    assert run["players"][3]["text"] == "".join(map(str, leader))


def test_a_long_run_stays_small_and_keeps_its_peak():
    forage("run --out r --population 2 --games 2 --steps 20 --generations 100000 --threads 1",
           "--keep-every 40000")
    run = report("r")["run"]
    assert Path("r/report.html").stat().st_size < 3e6
    best = dataset("r", "history")["best"]
    assert max(row[1] for row in run["history"]) == best.max()
    assert labels(run)[:2] == ["champion", "generation 0"]
    # On a slow machine there are several checkpoints, and each keeps its last population too.
    ends = [int(path.stem[4:]) - 1 for path in checkpoints("r")[1:]]
    assert labels(run)[2] in [f"generation {kept}" for kept in [40000, *ends]]


@pytest.mark.parametrize("settings", [
    "--steps 10000 --width 64 --height 64", "--game adaptio --ticks 5000 --growth-scale 1"])
def test_a_very_long_game_is_cut(settings):
    forage("run --out r --population 2 --games 1 --generations 2", settings)
    frames = report("r")["run"]["players"][-1]["recordings"][0]["frames"]
    assert len(frames) > 100 and frames[-1][1] is not None
    assert Path("r/report.html").stat().st_size < 5e6


def test_missing_generations_are_named_and_break_the_curve():
    for last in (3, 6, 9):
        forage("run --out r", TINY, f"--generations {last}")
    checkpoints("r")[1].unlink()
    run = report("r")["run"]
    assert run["missing"] == "4-6"
    assert [row[0] for row in run["history"] if len(row) == 1] == [4]


def test_a_running_run_is_shown_up_to_its_last_second():
    with endless_run("r"):
        wait_until(lambda: checkpoints("r") and "live" in status("r"))
        sealed = status("r")["generation"]
        wait_until(lambda: report("r")["run"]["generation"] > sealed)
        run = report("r")["run"]
    assert (run["state"], labels(run)[0]) == ("running", "leader")
    assert run["history"][-1][0] == run["generation"]


@pytest.mark.parametrize("settings", [SMALL + " --preset classic --target -1e9", ADAPTIO,
                                      SMALL + " --start-from start.txt"])
def test_the_command_reproduces_the_run(settings):
    Path("start.txt").write_text("5" * 243)
    forage("run", settings, "--out", Path(MARKUP))
    Path("start.txt").unlink()
    assert_same_run(MARKUP, paste(report(MARKUP)["run"]["command"]))
    assert not list(Path().rglob("x"))


@pytest.mark.parametrize("program", [HILL, FORAGE])
def test_a_users_game_gets_all_but_the_replay(program):
    motto = f"-</script>{MARKUP}"
    forage("run --out r --digits --cliff 5", SMALL, Path(f"--motto={motto}"), program=HILL)
    run = report("r", program=program)["run"]
    assert run["settings"]["motto"] == motto and run["invalid_genomes"] > 0
    assert labels(run) == ["champion", "generation 0", "generation 4"]
    assert "recordings" not in run["players"][0]
    again = paste(run["command"], env={**os.environ, "PATH": f"{HILL.parent}:{os.environ['PATH']}"})
    assert_same_run("r", again)
    assert status(again)["settings"]["motto"] == motto


def test_the_commands_of_a_timed_run():
    forage("run --out r --evolve-for 0.05", TINY)
    run = report("r")["run"]
    assert_same_run("r", paste(run["command"]))
    paste(run["onward"])
    assert status("r")["generation"] == max(10, 2 * run["generation"])


def test_a_wide_sweep_has_curves_for_its_best_only():
    rates = ",".join(str(rate / 100) for rate in range(70))
    forage("sweep --out s --generations 1 --mutation-rate", rates, TINY)
    groups = report("s")["sweep"]["groups"]
    assert ["curve" in group for group in groups] == [True] * 64 + [False] * 6


def test_out_and_refusals():
    forage("run --out r", SMALL)
    assert forage("report r --out page.html").stdout == "page.html\n"
    page = Path("page.html").read_text()
    assert data_in(page)["folder"] == "r" and not Path("r/report.html").exists()
    assert not re.search(r"<\w+ [^>]*(src|href)=.?http", page)
    assert page.count("Permission to use, copy, modify") == 2  # the libraries' licences
    assert "ordinary file" in refusal("report r --out r")
    assert "--out names another" in forage("report r --out no/page.html", code=1).stderr
    assert "no folder" in refusal("report nothing")
    assert "not a run" in refusal("report .")


def test_out_never_touches_the_files_of_a_run_or_a_sweep():
    forage("run --out r", SMALL)
    forage("sweep --out s --generations 1", TINY)
    forage("run --out moved", SMALL)
    Path("moved/checkpoints").rename("scratch")
    Path("moved/checkpoints").symlink_to("../scratch")
    Path("door").symlink_to("r/checkpoints")
    Path("link.html").symlink_to("r/best.txt")
    Path("notes").write_text("mine")
    files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    first = checkpoints("r")[0].name
    unmade = first.replace("0.h5", "9.h5")
    for path in [*files, f"door/{first}", "door/../champion.json", "s/../r/best.txt", "r/live.json",
                 f"door/{unmade}", f"moved/checkpoints/{unmade}"]:
        cause = {"notes": "is not a page", "link.html": "an ordinary file"}.get(str(path))
        assert (cause or "among a run's or a sweep's") in refusal("report r --out", Path(path))
    for path in ("r/mine.html", "r/mine.html", "page", "page"):
        forage("report r --out", path)
    assert {path: path.read_bytes() for path in files} == files


@pytest.mark.parametrize("closed, mode, expected", [
    ("home/r", 0o755, 0o644), ("home/r", 0o750, 0o640), ("home/r", 0o700, 0o600),
    ("home", 0o700, 0o600), ("home/r/settings.json", 0o600, 0o600), (".", 0o700, 0o644)])
def test_a_report_is_no_more_readable_than_its_run(closed, mode, expected):
    forage("run --out home/r --generations 0", TINY, umask=0o022)
    Path(closed).chmod(mode)
    forage("report home/r --out page.html", umask=0o022)
    assert Path("page.html").stat().st_mode & 0o777 == expected
