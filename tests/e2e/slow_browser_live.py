"""The live page and the workbench, in a browser."""
import re
import shutil
from pathlib import Path

import beam
from browser import Keys, number
from harness import SMALL, checkpoints, forage, start, status, wait_until
from viewing import (ADAPTIO, ENDLESS, HILL, MARKUP, board_score, endless_run, paste, serving,
                     stopped_at_exit)

pytest_plugins = ["browser"]

HOLD_RECORDINGS = """window.real = fetch; window.held = [];
    window.fetch = (url, options) => (!String(url).includes('/recording') ? real(url, options) :
      new Promise(release => held.push(release)).then(() => real(url, options)))"""

GENOME = "5" * 243


def generation(page):
    return number(page.fact("generation").replace("none", "0") or "0")


def test_pasting_genomes(page):
    page.expects_failed_requests = True
    with serving("--steps 50") as site:
        page.open(site.url)
        page.expect(".result", "reference scores")
        assert page.facts(".trial")["steps"] == "50"
        (box,) = page.all("textarea")
        for text, complaint in [("123", "243"), (MARKUP, "<!--<script>"),
                                ("5" * 300000, "limit of 256 KiB"), (GENOME, "")]:
            page.script("arguments[0].value = arguments[1]", box, text)
            page.press("Load")
            page.expect("[role=alert]" if complaint else ".result", complaint or "pasted scores")
        page.expect("details code", GENOME)
        assert page.texts("[role=alert]") == []
        page.expect_end(board_score(GENOME, "--steps 50"))
        page.press("Next board")
        page.expect(".place", "Board 2")
        page.expect_end(board_score(GENOME, "--steps 50", board=2))
        page.leave()


def test_an_evolution_outlives_enter_a_new_pace_a_second_tab_and_a_failed_poll(page):
    with serving("--steps 30") as site:
        def followed(number):
            return site.ask("/evolution", {"evolution": number})

        page.open(site.url)
        for name, text in [("generations", "10000"), ("games", "5"), ("pace", "1" + Keys.ENTER)]:
            page.type(f"[name={name}]", text)
        wait_until(lambda: page.fact("generation"))
        page.type("[name=seed]", "2" + Keys.ENTER)
        page.type("[name=pace]", "40" + Keys.ENTER)
        wait_until(lambda: followed(1)["pace"] == 40)
        assert followed(2) == {}

        first_tab = page.browser.current_window_handle
        page.browser.switch_to.new_window("tab")
        page.open(site.url)
        page.type("[name=generations]", "3" + Keys.ENTER)
        page.expect("h2", "Champion")
        page.browser.close()
        page.browser.switch_to.window(first_tab)
        page.script("window.real = fetch; window.fetch = () => Promise.reject(new TypeError())")
        page.expect(".evolve [role=alert]", "does not answer")
        frozen = generation(page)
        page.script("window.fetch = window.real")
        wait_until(lambda: generation(page) > frozen + 5 and not page.texts("[role=alert]"))

        page.press("Stop")
        page.expect("h2", "Champion")
        run = followed(1)["run"]
        assert generation(page) == run["generation"] < 10000 and run["settings"]["seed"] == "1"
        page.expect("details code", run["best"]["genome"])
        page.expect_end(board_score(run["best"]["genome"], "--steps 30"))
        page.type("[name=seed]", "3" + Keys.ENTER)
        page.browser.refresh()
        page.expect("h2", "Champion")
        assert generation(page) == run["generation"] and followed(3) == {}
        page.leave()


def test_the_workbenchs_command_keeps_its_opponent(page):
    forage("run --out rival", ADAPTIO)
    with serving("--game adaptio --ticks 60 --opponent", Path("rival").resolve()) as site:
        page.open(site.url)
        shutil.rmtree("rival")
        forage("run --out rival --seed 2", ADAPTIO)
        for name, text in [("population", "8"), ("games", "4"), ("generations", "4" + Keys.ENTER)]:
            page.type(f"[name={name}]", text)
        page.expect("h2", "Champion")
        again = status(paste(page.texts(".settings code")[0]))["best"]
        page.expect("details code", again["genome"])
        assert abs(number(page.texts(".headline b")[0]) - again["mean"]) < 0.06
        page.leave()


def test_the_workbench_of_a_users_game(page):
    with serving(program=HILL) as site:
        page.open(site.url)
        page.type("textarea", "-3; 4,5")
        page.press("Load")
        page.expect(".result", "pasted scores")
        assert page.texts(".genes b") == ["-3", "4.5"]
        page.type("[name=pace]", "1000" + Keys.ENTER)
        page.expect("h2", "Champion")
        assert page.texts(".cast button")[0] == "champion"
        page.leave()


def test_an_idle_page_says_that_its_server_is_gone(page):
    page.expects_failed_requests = True
    with serving() as site:
        page.open(site.url)
        page.expect(".result", "reference scores")
    page.expect("body > [role=alert]", "does not answer")
    with serving(f"--port {site.port}"):
        page.expect("body > [role=alert]", "its token is new")
        page.leave()


def test_a_folder_that_is_removed_and_remade_is_followed(page):
    page.expects_failed_requests = True
    forage("run --out r --steps 20", SMALL)
    with serving("r") as site:
        page.open(site.url)
        page.expect(".readout", "0 / 20")
        shutil.rmtree("r")
        page.expect("body > [role=alert]", "no folder r")
        page.browser.refresh()
        page.expect(".warning", "no folder r")
        forage("run --out new --steps 30 --width 4", SMALL)
        Path("new").rename("r")
        page.expect(".readout", "0 / 30")
        page.expect_end(board_score("r"))

        forage("run --out new", ADAPTIO)
        shutil.rmtree("r")
        Path("new").rename("r")
        page.expect(".readout", "0 / 60")
        page.expect_end(board_score("r"))
        page.leave()


def test_a_live_run_keeps_its_time_and_leader_current(page):
    with endless_run("r") as process:
        wait_until(lambda: checkpoints("r"))
        with serving("r") as site:
            page.open(site.url)
            page.expect(".readout", "0 / 200")
            page.script(HOLD_RECORDINGS)  # so the viewer starts while a newer game is on its way
            wait_until(lambda: page.script("return held.length"), 60)
            page.press("Step forward")
            page.script("window.fetch = window.real; held.forEach(release => release())")
            first, time, sealed = generation(page), page.fact("time"), len(checkpoints("r"))
            wait_until(lambda: generation(page) > first and page.fact("time") != time)
            assert len(checkpoints("r")) == sealed
            page.expect(".offer", "earlier leader")
            process.terminate()
            page.expect(".state", "stopped")
            page.all(".theatre summary")[0].click()
            page.press("Show the newest")
            page.expect("details[open] code", status("r")["best"]["genome"])
            page.press("Step forward")
            forage("resume r --generations", str(status("r")["generation"] + 1))
            page.expect("details code", status("r")["best"]["genome"])
            page.expect(".cast button", "champion")
            assert "leader" not in page.texts(".cast button")
            page.leave()


def test_a_live_sweep_leads_to_its_runs_and_advances(page):
    forage("sweep --out s --population 4,8 --games 5 --generations 6 --repeats 2")
    with serving("s") as site:
        page.open(site.url)
        run = page.rows(".runs")[1]
        page.press(run["run"])
        page.expect("h1", f"s/runs/{run['run']}")
        page.expect(".readout", "0 / 200")
        page.expect_end(board_score(Path("s/runs", run["run"])))
        page.press("The sweep")
        wait_until(lambda: page.fact("runs finished") == "4 of 4")
        with stopped_at_exit(start("sweep --out s", ENDLESS)):
            page.expect(".state", "running")
            assert page.fact("runs finished") == "4 of 5"
        page.leave()


def test_the_workbench_says_what_is_so(page):
    with serving("--steps 30 --workbench-time 0.5") as site:
        page.open(site.url)
        page.type("[name=generations]", "9999")
        page.type("[name=mutation-rate]", "7")
        page.browser.refresh()
        page.expect(".result", "reference scores")
        assert page.query("[name=generations]", "e.value") == ["9999"]
        page.all(".evolve summary")[0].click()
        page.press("Start")
        assert page.query("details[open] :focus:invalid", "e.name") == ["mutation-rate"]
        page.type("[name=mutation-rate]", "0.1" + Keys.ENTER)
        page.expect(".ending", "cut short by the time limit")
        assert page.fact("generation").endswith(" of 9,999")
        page.leave()


def test_the_workbench_shows_life_in_a_slow_generation_and_a_stop(page, monkeypatch):
    monkeypatch.setenv("GATE", str(Path("gate").resolve()))
    Path("gate").touch()
    with serving(*beam.flags(beam.gated)) as site:
        page.open(site.url)
        page.type("[name=population]", "4" + Keys.ENTER)
        wait_until(lambda: re.fullmatch(r"Playing generation 0… \d+ s",
                                        "".join(page.texts(".life"))))
        page.press("Stop")
        page.expect(".life", "Stopping")
        Path("gate").unlink()
        page.expect(".ending", "You stopped it.")
        page.leave()
