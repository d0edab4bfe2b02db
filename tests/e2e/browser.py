"""Driving the page in a headless browser: Chromium, or Firefox if FORAGE_BROWSER=firefox.

In Chromium, every test fails on a console error or a foreign request. Tests import this module
and name it as a plugin too, hence PYTEST_DONT_REWRITE.
"""
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from harness import forage, wait_until

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys

IS_CHROMIUM = os.environ.get("FORAGE_BROWSER") != "firefox"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage"]
READ_OUT = """(stage => Object.fromEntries([...stage.querySelectorAll('.tip > div')].map(
    ({ children: [name, value] }) => [name.textContent, value.textContent])))"""


def installed(*names):
    if not all(map(shutil.which, names)):
        pytest.skip(f"{' and '.join(names)} are not both on the PATH")
    return map(shutil.which, names)


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location, driver = installed("chromium", "chromedriver")
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = installed("firefox", "geckodriver")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    service = webdriver.firefox.service.Service(driver, log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with (chromium if IS_CHROMIUM else firefox)(downloads) as opened:
        opened.downloads = downloads
        yield opened


def number(text):
    """The first in a text, such as "1,200.5 ± 3" or "20M"."""
    digits, unit = re.search(r"(-?[\d,.]*\d(?:e[-+]\d+)?)([kMGT]?)", text).groups()
    return float(digits.replace(",", "")) * 1000 ** " kMGT".index(unit or " ")


def shows(text, value):
    """Whether the text begins with the value, rounded to the last digit that it has."""
    whole, decimals, power, unit = re.match(
        r"\s*(-?[\d,]+)\.?(\d*)(?:e([-+]\d+))?([kMGT]?)", text).groups()
    step = 10.0 ** (int(power or 0) - len(decimals) + 3 * " kMGT".index(unit or " "))
    return abs(number(text) - float(value)) <= 0.502 * step


class Page:
    """Selectors see only what is displayed."""

    def __init__(self, browser):
        self.browser = browser
        self.homes = []
        self.expects_failed_requests = False

    def open(self, url, width=1200):
        self.homes.append(url.split("?")[0])
        if IS_CHROMIUM:
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", dict(
                width=width, height=900, deviceScaleFactor=1, mobile=False))
        else:
            self.browser.set_window_size(width, 900)
        self.browser.get(url)

    def open_report(self, folder, *words, width=1200, **options):
        forage("report", Path(folder), "--out page.html", *words, **options)
        self.open(Path("page.html").resolve().as_uri(), width)
        errors = self.errors()
        assert not errors, errors
        wait_until(lambda: set(self.query("figure", "!!e.querySelector('text')")) == {True}, 60)

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def query(self, selector, result):
        found = self.script("return [...document.querySelectorAll(arguments[0])]"
                            f".filter(e => e.getClientRects().length).map(e => {result})", selector)
        return found or []  # Firefox gives None while it leaves a page

    def all(self, selector):
        return self.query(selector, "e")

    def texts(self, selector):
        return self.query(selector, "e.textContent")

    def expect(self, selector, part):
        wait_until(lambda: any(part in text for text in self.texts(selector)), 60)

    def press(self, name, card=""):
        named = f"(e.getAttribute('aria-label') || e.textContent) === {json.dumps(name)} && e"
        next(filter(None, self.query(f"{card} :is(button, a)", named))).send_keys(Keys.ENTER)

    def type(self, selector, text):
        (field,) = self.all(selector)
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(text)

    def choose(self, menu, option, card=""):
        (select,) = filter(None, self.query(
            f"{card} .menu", f"e.firstChild.textContent === {json.dumps(menu)} && e.lastChild"))
        self.script("const [menu, option] = arguments; menu.value = option;"
                    "menu.dispatchEvent(new Event('change'))", select, option)

    def facts(self, card=""):
        return dict(self.query(f"{card} dt", "[e.textContent, e.nextSibling.textContent]"))

    def fact(self, name):
        return self.facts().get(name, "")

    def rows(self, card):
        names = self.texts(f"{card} th")
        cells = self.query(f"{card} tbody tr", "[...e.children].map(cell => cell.textContent)")
        return [dict(zip(names, row, strict=True)) for row in cells]

    def figure(self, name):
        wait_until(lambda: self.all(f".stage[aria-label='{name}'] svg"), 60)
        return self.all(f".stage[aria-label='{name}']")[0]

    def read_out(self, figure):
        return self.script(f"return {READ_OUT}(arguments[0])", self.figure(figure))

    def read_outs(self, figure, most=1000):
        """At each press of the right arrow, until it moves no further."""
        return self.script(f"""
            const [stage, most] = arguments, all = [];
            for (let key = 'Home'; all.length < most; key = 'ArrowRight') {{
              stage.dispatchEvent(new KeyboardEvent('keydown', {{ key }}));
              const lines = {READ_OUT}(stage);
              if (JSON.stringify(lines) === JSON.stringify(all.at(-1))) break;
              all.push(lines);
            }}
            return all""", self.figure(figure), most)

    def last_read_out(self, figure):
        self.figure(figure).send_keys(Keys.END)
        return self.read_out(figure)

    def ticks(self, figure, axis="y"):
        self.figure(figure)
        return self.texts(f"[aria-label='{figure}'] [aria-label='{axis}-axis tick label'] text")

    def is_pressed(self, name, card):
        return name in self.texts(f"{card} [aria-pressed=true]")

    def touch(self, element):
        self.script("arguments[0].scrollIntoView({ block: 'center' })", element)
        finger = webdriver.common.actions.pointer_input.PointerInput("touch", "finger")
        actions = webdriver.common.actions.action_builder.ActionBuilder(self.browser, mouse=finger)
        actions.pointer_action.move_to(element).pointer_down().pointer_up()
        actions.perform()

    def overflowing(self):
        """Texts that stick out of their card, other than in a wide page's tables."""
        texts = ".card :is(text, span, b, p, dd, td, h2, h3, button)"
        return list(filter(None, self.query(texts, """{
            const [box, card] = [e, e.closest('.card')].map(one => one.getBoundingClientRect());
            const scrolls = e.closest('.scroll') && innerWidth > 560;
            return !scrolls && (box.left < card.left || box.right > card.right) && e.textContent;
        }""")))

    def expect_end(self, score):
        self.all("input[type=range]")[0].send_keys(Keys.END)
        assert self.texts(".readout b")[::2] == [str(score), "game over"]

    def errors(self):
        entries = self.browser.get_log("browser") if IS_CHROMIUM else []
        found = [entry["message"] for entry in entries]
        return [text for text in found
                if not (self.expects_failed_requests and "Failed to load resource" in text)]

    def leave(self):
        """Before its server goes, which the page would report."""
        self.browser.get("about:blank")


def requests(browser):
    entries = browser.get_log("performance") if IS_CHROMIUM else []
    events = [json.loads(entry["message"])["message"] for entry in entries]
    return [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"]


@pytest.fixture
def page(browser):
    opened = Page(browser)
    opened.errors()
    requests(browser)
    yield opened
    opened.leave()
    errors = opened.errors()
    assert not errors, errors
    urls = requests(browser)
    assert urls or not (IS_CHROMIUM and opened.homes)
    foreign = [url for url in urls if not url.startswith((*opened.homes, "data:", "chrome:"))]
    assert not foreign, foreign
