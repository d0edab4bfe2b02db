"""The page, in headless Chromium. Every test fails on a console error or a foreign request."""
import json
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import FORAGE, SMALL, checkpoints, forage, start, status, wait_until
from viewing import (ADAPTIO, ENDLESS, HILL, MARKUP, board_score, endless_run, serving,
                     stopped_at_exit)

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys

SWEEP = "--population 4,8,16 --mutation-rate 0.01,0.1 --games 5 --generations 6 --repeats 2"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage"]


@pytest.fixture(scope="module")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("chromium and chromedriver are not both on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver),
                          options=options) as browser:
        yield browser


class Page:
    """Selectors see only what is displayed."""

    def __init__(self, browser):
        self.browser = browser
        self.home = None

    def open(self, url, width=1200):
        self.home = url
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", dict(
            width=width, height=900, deviceScaleFactor=1, mobile=False))
        self.browser.get(url)

    def open_report(self, folder, width=1200, **options):
        forage("report", Path(folder), "--out page.html", **options)
        self.open(Path("page.html").resolve().as_uri(), width)
        wait_until(lambda: self.texts("figure text"))

    def query(self, selector, result):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            f".filter(e => e.getClientRects().length).map(e => {result})", selector)

    def all(self, selector):
        return self.query(selector, "e")

    def texts(self, selector):
        return self.query(selector, "e.textContent")

    def expect(self, selector, part):
        wait_until(lambda: any(part in text for text in self.texts(selector)), 60)

    def button(self, name):
        names = self.query("button", "[e.getAttribute('aria-label') || e.textContent, e]")
        return next(element for label, element in names if label == name)

    def press(self, name):
        self.button(name).send_keys(Keys.ENTER)

    def type(self, selector, text):
        (field,) = self.all(selector)
        field.clear()
        field.send_keys(text)

    def fact(self, name):
        return dict(zip(self.texts("dt"), self.texts("dd"))).get(name, "")

    def expect_end(self, score):
        self.all("input[type=range]")[0].send_keys(Keys.END)
        assert self.texts(".readout b")[::2] == [str(score), "game over"]

    def errors(self):
        return [entry["message"] for entry in self.browser.get_log("browser")]

    def leave(self):
        """Before its server goes, which the page would report."""
        self.browser.get("about:blank")


@pytest.fixture
def page(chromium):
    chromium.get_log("browser")
    chromium.get_log("performance")
    opened = Page(chromium)
    yield opened
    opened.leave()
    assert opened.errors() == []
    events = [json.loads(entry["message"])["message"] for entry in chromium.get_log("performance")]
    urls = [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"]
    assert opened.home in urls
    own = opened.home.split("?")[0]
    assert [url for url in urls if not url.startswith((own, "data:", "chrome:"))] == []


def test_a_robi_replay_steps_to_the_score_that_the_engine_gives(page):
    forage("run --out r --population 40 --games 20 --generations 30 --steps 25")
    page.open_report("r")
    assert float(page.texts(".headline b")[0]) == pytest.approx(status("r")["best"]["mean"], abs=.1)
    assert page.texts(".bars > div > span:first-child") == ["champion", "simple", "reference"]
    assert len(page.all(".tile")) == 128
    for step in range(25):
        _, shown_step, action = page.texts(".readout b")
        (lit,) = page.texts(".tile.lit")
        assert (shown_step, action) == (f"{step} / 25", lit.split(": ")[1])
        page.press("Step forward")
    assert page.texts(".readout b") == [str(board_score("r")), "25 / 25", "game over"]

    page.press("reference")
    page.press("Next board")
    page.expect(".place", "Board 2")
    page.all("select")[0].send_keys("100")
    page.press("Play")
    page.expect(".readout", "game over")
    page.expect_end(board_score("reference --steps 25", board=2))
    page.press("Step back")
    assert page.texts(".readout b")[1] == "24 / 25"


@pytest.mark.parametrize("agent, heading",
                         [("octet", "Direction scores"), ("planner", "Next step")])
def test_an_adaptio_replay_shows_weights_sight_and_directions(page, agent, heading):
    forage("run --out r", ADAPTIO, "--agent", agent)
    page.open_report("r")
    assert page.texts(".weights span") == status("r")["genes"]
    assert heading in page.texts("h3")
    assert page.query(".view .floor", "e.getAttribute('d').split('M').length - 1") == [81]
    assert page.query(".compass .lit", "e.title") == page.texts(".next b")
    page.expect_end(board_score("r"))
    page.press("hunter")
    page.expect(".side", "has no genome")
    page.expect_end(board_score("hunter --ticks 60"))


def test_a_chart_gives_values_and_is_saved(page):
    forage("run --out r", SMALL)
    history = forage("export r history").stdout.splitlines()
    page.open_report("r")
    chart = page.all("figure > svg")[0]
    chart.send_keys(Keys.RIGHT * 3)
    at, best, _ = page.texts(".tooltip b")
    assert (at, float(best)) == ("generation: 2", pytest.approx(float(history[3].split(",")[2])))
    webdriver.ActionChains(page.browser).move_to_element(chart).perform()
    page.expect(".tooltip", "generation: 4")

    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                 {"behavior": "allow", "downloadPath": os.getcwd()})
    for name in ("Log x", "Close-up", "Save Fitness as SVG"):
        page.press(name)
    wait_until(Path("fitness.svg").exists)
    saved = ElementTree.parse("fitness.svg").getroot()
    assert {"generation", "fitness in training", "best"} <= set(saved.itertext())
    assert len({line.get("stroke") for line in saved.findall(".//*[@class='line']")}) == 2


def test_a_sweep_has_a_heat_map_curves_and_a_table(page):
    forage("sweep --out s", SWEEP)
    page.open_report("s")
    means = [group["mean"] for group in status("s")["groups"]]
    cells = sorted(map(float, page.texts(".cell")), reverse=True)
    assert cells == pytest.approx(means, rel=1e-3)
    assert list(map(float, page.texts("td .score b"))) == pytest.approx(means, abs=0.1)
    page.press("population")
    assert page.texts("td:nth-child(2)") == ["4", "4", "8", "8", "16", "16"]
    page.browser.switch_to.active_element.send_keys(Keys.ENTER)
    assert page.texts("td:nth-child(2)") == ["16", "16", "8", "8", "4", "4"]
    assert len(page.all(".band")) == 4
    page.all("input:not(:checked)")[0].send_keys(Keys.SPACE)
    assert len(page.all(".band")) == 5
    page.all(".cell")[0].click()
    page.expect(".tooltip", "2 of 2 repeats")


@pytest.mark.parametrize("command, shown", [
    ("run --generations 0", "0 of 0"),
    ("run --max-time 0", "no checkpoint yet"),
    ("run --generations 3 --litter 0 --width 2 --height 64", "Champion"),
    ("sweep --generations 2", "all runs"),
    ("sweep --generations 2 --population 4,6 --max-time 0", "No run has finished"),
    ("sweep --generations 2 --preset default,classic --width 4,5 --steps 5,9", "other settings")])
def test_odd_folders_on_a_narrow_screen(page, command, shown):
    forage(command, "--games 2 --out r")
    page.open_report("r", width=360)
    (content,) = page.query("main", "e.innerHTML")
    assert shown in content
    assert not re.search("NaN|undefined|null|Infinity", content)
    assert page.query("html", "e.scrollWidth <= e.clientWidth") == [True]


@pytest.mark.parametrize("program", [HILL, FORAGE])
def test_a_users_game_and_text(page, program):
    motto = f"</script>{MARKUP}"
    forage("run", SMALL, "--cliff 0 --motto", Path(motto), "--out", Path(MARKUP), program=HILL)
    page.open_report(MARKUP, program=program)
    assert (page.texts("h1"), page.fact("motto")) == ([MARKUP], motto)
    assert page.texts(".weights span") == ["<b>east</b>", "north"]
    page.expect(".warning", "not finite")
    assert page.all("img, .board") == []


def test_a_run_in_which_no_score_is_finite(page):
    forage("run --out r --digits --cliff -1", SMALL, program=HILL)
    page.open_report("r")
    assert page.texts(".headline b") == ["not finite"]
    assert "".join(page.texts(".digits span")) == status("r")["best"]["genome"]


def test_pasting_genomes(page):
    genome = "5" * 243
    with serving() as site:
        page.open(site.url)
        page.expect(".result", "reference scores")
        (box,) = page.all("textarea")
        for text, complaint in [("123", "243 are needed"), (MARKUP, "'<!--<script>'"),
                                ("5" * 300000, "limit of 256 KiB")]:
            page.browser.execute_script("arguments[0].value = arguments[1]", box, text)
            page.press("Load")
            page.expect("[role=alert]", complaint)
            (error,) = page.errors()
            assert "/player" in error and "status of 4" in error
        page.type("textarea", genome)
        page.press("Load")
        page.expect("details code", genome)
        assert page.texts("[role=alert]") == []
        page.expect_end(board_score(genome))
        page.press("Next board")
        page.expect(".place", "Board 2")
        page.expect_end(board_score(genome, board=2))
        page.leave()


def generation(page):
    return int(page.fact("generation").split(" ")[0].replace(",", "").replace("none", "0") or 0)


def test_an_evolution_climbs_and_stops(page):
    with serving() as site:
        page.open(site.url)
        page.type("[name=generations]", "10000")
        page.press("Start")
        wait_until(lambda: generation(page) >= 20)
        page.press("Stop")
        page.expect("h2", "Champion")
        run = site.ask("/evolution")["run"]
        assert generation(page) == run["generation"] < 10000
        assert float(page.texts(".headline b")[0]) > run["history"][0][1] + 100
        page.expect("details code", run["best"]["genome"])
        page.expect_end(board_score(run["best"]["genome"]))
        page.leave()


def test_the_workbench_of_a_users_game(page):
    with serving(program=HILL) as site:
        page.open(site.url)
        page.type("textarea", "-3; 4,5")
        page.press("Load")
        page.expect(".result", "pasted scores")
        assert page.texts(".weights b") == ["-3", "4.5"]
        page.type("[name=pace]", "1000" + Keys.ENTER)
        page.expect("h2", "Champion")
        assert page.texts(".cast button")[0] == "champion"
        page.leave()


def test_a_live_run_advances(page):
    with endless_run("r") as process:
        wait_until(lambda: checkpoints("r"))
        with serving("r") as site:
            page.open(site.url)
            page.expect(".state", "running")
            first = generation(page)
            wait_until(lambda: generation(page) > first)
            page.expect(".readout", "0 / 200")
            process.terminate()
            page.expect(".state", "stopped")
            page.press("Workbench")
            page.expect(".result", "reference scores")
            page.leave()


def test_a_live_sweep_advances(page):
    forage("sweep --out s", SWEEP)
    with serving("s") as site:
        page.open(site.url)
        assert page.fact("runs finished") == "12 of 12"
        with stopped_at_exit(start("sweep --out s", ENDLESS)):
            page.expect(".state", "running")
            assert page.fact("runs finished") == "12 of 13"
        page.leave()
