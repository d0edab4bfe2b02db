"""The page of a run, in a browser."""
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from browser import Keys, number, shows, webdriver
from harness import SMALL, assert_same_run, checkpoints, forage, status, wait_until
from viewing import ADAPTIO, board_score, endless_run, exported, paste

pytest_plugins = ["browser"]


def test_a_robi_replay_steps_to_the_score_that_the_engine_gives(page):
    forage("run --out r --population 40 --games 20 --generations 30 --steps 12")
    page.open_report("r")
    assert page.texts(".bars > div > span:first-child") == ["champion", "simple", "reference"]
    assert len(page.all(".tile")) == 128
    for step in range(12):
        _, shown_step, action = page.texts(".readout b")
        (lit,) = page.texts(".tile.lit")
        assert (shown_step, action) == (f"{step} / 12", lit.split(": ")[1])
        page.press("Step forward")
    assert page.texts(".readout b") == [str(board_score("r")), "12 / 12", "game over"]

    page.press("reference")
    page.press("Next board")
    page.expect(".place", "Board 2")
    page.choose("steps/s", "100")
    page.press("Play")
    page.expect(".readout", "game over")
    page.expect_end(board_score("reference --steps 12", board=2))
    page.press("Step back")
    assert page.texts(".readout b")[1] == "11 / 12"

    page.choose("beside", "champion")
    page.expect(".screen h3", "champion")
    page.all("input[type=range]")[0].send_keys(Keys.END)
    assert page.texts(".readout .score b") == [
        str(board_score(player, "--steps 12", board=2)) for player in ("reference", "r")]
    left, right = page.query(".board", "e.getBoundingClientRect()")
    assert left["right"] < right["left"] and left["top"] == right["top"]


def test_a_robi_with_memory_shows_the_table_of_its_state(page):
    forage("run --out r --memory 3 --walls 0.2 --start random --steps 8 --generations 0 --games 2")
    genome = status("r")["best"]["genome"]
    page.open_report("r")
    state = "0"
    for _ in range(8):
        (title,) = page.query(".tile.lit", "e.firstChild.textContent")
        gene, action = re.fullmatch(r"gene (\d+): (.*)", title).groups()
        following = genome[3 * 243 + int(gene)]
        assert (str(int(gene) // 243), action) == (state, page.texts(".next b")[0])
        assert re.findall(r"\d", page.texts(".memory")[0]) == [state, following]
        state = following
        page.press("Step forward")
    page.choose("table", "state 2")
    tiles = page.query(".tile", "[Number(e.dataset.gene), e.lastChild.textContent]")
    assert tiles and all(gene // 243 == 2 and after == genome[729 + gene] for gene, after in tiles)


@pytest.mark.parametrize("agent, heading",
                         [("octet", "Direction scores"), ("planner", "Next step")])
def test_an_adaptio_replay_shows_weights_sight_and_directions(page, agent, heading):
    forage("run --out r", ADAPTIO, "--agent", agent)
    page.open_report("r")
    assert page.texts(".weights span") == list(exported("r", "population")[0])[3:]
    assert heading in page.texts("h3")
    assert page.query(".view .floor", "e.getAttribute('d').split('M').length - 1") == [81]
    assert page.query(".compass .lit", "e.title") == page.texts(".next b")
    page.expect_end(board_score("r"))
    page.press("hunter")
    page.expect(".side", "has no genome")
    page.expect_end(board_score("hunter --ticks 60"))


def test_long_games_on_every_map_show_barred_moves_and_their_final_score(page):
    forage("run --out r --game adaptio --ticks 1000 --growth patches --growth even",
           "--population 6 --games 2 --generations 60")
    page.open_report("r")
    page.all("input[type=range]")[0].send_keys(Keys.RIGHT * 30)
    assert page.all(".compass .barred") and len(page.all(".compass .lit")) == 1
    page.all("input[type=range]")[0].send_keys(Keys.END)
    assert page.texts(".next b") == ["not recorded"]
    assert page.texts(".final b") == [str(board_score("r"))] != page.texts(".readout .score b")
    titles = set()
    for _ in range(5):
        titles.add(page.texts(".place")[0].split(": ")[1])
        page.press("Next board")
    assert titles == set(status("r")["settings"]["map"])


def test_the_arrow_keys_reach_every_generation_and_a_chart_is_saved(page):
    forage("run --out r --seed 4 --population 20 --games 5 --steps 20")
    history = exported("r", "history")
    page.open_report("r")
    lines = page.read_outs("Fitness", most=130)
    assert [line["generation"] for line in lines] == [str(i) for i in range(130)]
    assert all(shows(line["best"], row["best"]) for line, row in zip(lines, history))
    page.figure("Fitness").send_keys(Keys.END, Keys.LEFT)
    assert page.read_out("Fitness")["generation"] == "999"
    page.press("Log x")
    webdriver.ActionChains(page.browser).move_to_element(page.figure("Fitness")).perform()
    assert 400 < number(page.read_out("Fitness")["generation"]) < 600

    page.press("Close-up")
    page.press("Save Fitness as SVG")
    path = page.browser.downloads / "fitness.svg"
    wait_until(lambda: path.exists() and path.stat().st_size)
    saved = ElementTree.parse(path).getroot()
    assert {"generation", "fitness in training", "best"} <= set(saved.itertext())
    colours = {line.get("stroke") for line in saved.findall(".//*[@aria-label='line']//{*}path")}
    assert len(colours) == 2 and all(colour.startswith("rgb") for colour in colours)


def test_the_commands_of_two_runs_work_anywhere(page):
    Path("start.txt").write_text("5" * 243)
    for name, settings in [("a", "--seed 2"), ("b", "--start-from start.txt")]:
        forage("run --out", name, SMALL, settings)
        page.open_report(name)
        assert_same_run(name, paste(page.texts(".settings code")[0]))


def go_on(page, folder, reason):
    page.open_report(folder)
    assert reason in page.texts(".ending")[0]
    return page.script("return document.querySelector('.standing code').textContent")


def test_a_run_says_why_it_stopped_and_how_to_go_on(page):
    forage("run --out late --max-time 0", SMALL)
    paste(go_on(page, "late", "--max-time ran out"))
    paste(go_on(page, "late", "reached its last generation"))
    assert status("late")["generation"] == 16

    forage("run --out bored --population 4 --games 2 --patience 2")
    paste(go_on(page, "bored", "--patience 2") + " --generations 3 --out branch")
    assert status("elsewhere/branch")["generation"] == 3

    checkpoints("late")[-1].write_bytes(b"not a checkpoint")
    page.open_report("late")
    page.expect(".warning", "newest checkpoint is damaged")

    with endless_run("ended"):
        wait_until(lambda: checkpoints("ended") and "live" in status("ended")
                   and status("ended")["live"]["generation"] > 0)
    assert go_on(page, "ended", "signal TERM").endswith(f" resume {Path('ended').resolve()}")


def test_numbers_are_readable_in_a_run_of_one_generation(page):
    forage("run --out r --generations 0 --games 2 --population 8 --mutation-rate", str(1 / 6))
    page.open_report("r")
    assert page.fact("mutation-rate") == "0.1667"
    ticks = page.texts("[aria-label=Diversity] [aria-label='y-axis tick label'] text")
    diversity = float(exported("r", "history")[0]["diversity"])
    assert len(set(ticks)) == len(ticks) > 1 and max(map(len, ticks)) <= 4
    assert [number(tick) for tick in ticks] == pytest.approx([diversity] * len(ticks), rel=0.11)
    assert len(page.all("[aria-label=Diversity] circle")) == 1


@pytest.mark.parametrize("command, shown", [
    ("run --max-time 0", "no checkpoint yet"),
    ("run --generations 3 --litter 0 --width 2 --height 64", "Champion"),
    ("run --generations 3 --population 4 --game adaptio --ticks 20", "Champion"),
    ("sweep --generations 2", "all runs"),
    ("sweep --generations 2 --population 4,6 --max-time 0", "No run has finished"),
    ("sweep --generations 2 --preset default,classic --width 4,5 --steps 5,9", "other settings")])
def test_odd_folders_on_a_phone(page, command, shown):
    forage(command, "--games 2 --out r")
    for path in checkpoints("r") if "no checkpoint" in shown else []:
        path.unlink()
    page.open_report("r", width=360)
    (content,) = page.query("main", "e.innerHTML")
    assert shown in content
    assert not re.search("NaN|undefined|null|Infinity", content)
    assert page.query("html", "e.scrollWidth <= e.clientWidth") == [True]
    if "--max-time" not in command:
        name = "Fitness" if command.startswith("run") else "Curves"
        page.touch(page.figure(name))
        wait_until(lambda: page.all(".tip"), 60)
        assert len(page.read_out(name)) > 1
    assert page.overflowing() == []


def test_hiding_the_mean_fits_the_axis_to_the_best(page):
    forage("run --out r --population 40 --games 20 --generations 60 --steps 40")
    bests = [float(row["best"]) for row in exported("r", "history")[12:]]
    page.open_report("r")
    page.press("Close-up")
    assert number(page.ticks("Fitness")[0]) < min(bests) - 5
    page.press("mean ± standard deviation")
    room = (max(bests) - min(bests)) / 20
    assert all(min(bests) - room < number(tick) < max(bests) + room
               for tick in page.ticks("Fitness"))
    assert "mean" not in page.last_read_out("Fitness")


def test_two_boards_keep_still_side_by_side_on_a_phone(page):
    forage("run --out r", ADAPTIO)
    page.open_report("r", width=390)
    for rival in ("no one", "hunter"):
        page.choose("beside", rival)
        wait_until(lambda: len(page.all(".board")) == 1 + (rival == "hunter"))
        tops = page.script("""
            const scrubber = document.querySelector('input[type=range]'), tops = [];
            for (let step = 0; step <= scrubber.max; step++) {
              scrubber.value = step;
              scrubber.dispatchEvent(new Event('input'));
              for (const board of document.querySelectorAll('.board')) tops.push(board.offsetTop);
            }
            return tops""")
        assert len(set(tops)) == 1 < len(tops) and page.overflowing() == []
