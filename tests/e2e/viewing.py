"""What the tests of watch, report and serve share."""
import contextlib
import csv
import http.client
import io
import json
import re
import subprocess
from pathlib import Path

import pytest

from harness import FORAGE, forage, score, start

HILL = Path(FORAGE).with_name("hill")
ADAPTIO = "--game adaptio --population 6 --games 4 --generations 6 --ticks 60"
ENDLESS = "--population 20 --games 2000 --generations 999999 --keep-every 1000 --threads 1"
MARKUP = "<!--<script> \"it's\" $(touch x) &amp; <img src=x onerror=alert(1)>"


def board_score(*player, board=1):
    """Board n is the nth game that `score` plays."""
    def total(games):
        return games and round(games * score(*player, f"--games {games}")["mean"])
    return total(board) - total(board - 1)


def data_in(html):
    return json.loads(re.search('id="data">(.*?)</script>', html, re.S).group(1))


def report(folder, **options):
    """Writes the report, and returns its data."""
    path = forage("report", Path(folder), **options).stdout.rstrip("\n")
    return data_in(Path(path).read_text())


def exported(folder, what):
    return list(csv.DictReader(io.StringIO(forage("export", Path(folder), what).stdout)))


def paste(command, **options):
    """Runs a page's command in a folder of its own, and returns what --out names, if anything."""
    Path("elsewhere").mkdir(exist_ok=True)
    done = subprocess.run(["sh", "-c", command], cwd="elsewhere", capture_output=True, **options)
    assert done.returncode == 0, done.stderr
    return Path("elsewhere", command.rpartition(" --out ")[2])


def endless_run(name):
    return stopped_at_exit(start("run", ENDLESS, "--out", name))


@contextlib.contextmanager
def stopped_at_exit(process):
    try:
        yield process
    finally:
        process.terminate()
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 143, errors


class Site:
    def __init__(self, url):
        self.url = url
        port, self.token = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=(\w+)", url).groups()
        self.port = int(port)

    def request(self, method, path, body=None, **headers):
        path += "" if "?" in path else f"?token={self.token}"
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 120)) as link:
            link.request(method, path, body, headers)
            response = link.getresponse()
            return response.status, response.read().decode()

    def ask(self, path, body=None, code=200):
        status, text = self.request(*(("GET", path) if body is None
                                      else ("POST", path, json.dumps(body))))
        assert status == code, text
        return json.loads(text)


@contextlib.contextmanager
def serving(*words, **options):
    process = start("serve --port 0 --threads 1", *words, **options)
    url = process.stdout.readline().strip()
    if not url:
        _, errors = process.communicate()
        assert "serve was not built" in errors
        pytest.skip("this build has no libmicrohttpd")
    with stopped_at_exit(process):
        yield Site(url)
