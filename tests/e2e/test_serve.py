"""forage serve, over HTTP. Every request goes to a server that the test started."""
import shlex
from pathlib import Path

import pytest

from harness import SMALL, forage, refusal, score, status, wait_until
from viewing import ADAPTIO, HILL, board_score, data_in, endless_run, serving

FORM = {"population": 12, "games": 10, "mutation-rate": 0.05, "generations": 30, "seed": 4,
        "pace": 10000}


@pytest.fixture
def site():
    with serving() as served:
        yield served


def evolution(site):
    return site.ask("/evolution").get("run", {"state": "starting", "generation": -1})


def assert_reproducible(site):
    wait_until(lambda: evolution(site)["state"] == "finished")
    run = evolution(site)
    forage(*map(Path, shlex.split(run["command"])[1:]))
    champion = status("runs/again")["best"]
    assert run["best"]["genome"] == champion["genome"]
    assert run["generation"] == champion["generation"]
    assert run["best"]["mean"] == pytest.approx(champion["mean"])
    return run


def test_a_player_gets_the_engines_score_and_game(site):
    player = site.ask("/player", {"text": "simple"})
    games = player["score"]["games"]
    assert player["score"]["mean"] == pytest.approx(score(f"simple --games {games}")["mean"])
    pasted = site.ask("/player", {"text": f"[{', '.join(player['text'])}]\r\n"})
    assert (pasted["label"], pasted["text"]) == ("pasted", player["text"])
    recording = site.ask("/recording", {"text": player["text"], "board": 7})
    assert recording["frames"][-1][0][0][2] == board_score("simple", board=7)
    randoms = {site.ask("/player", {"text": "random", "seed": seed})["text"] for seed in (1, 2)}
    assert len(randoms) == 2


@pytest.mark.parametrize("path", ["/player", "/recording"])
def test_text_is_never_a_path(site, path):
    Path("genome.txt").write_text("5" * 243)
    assert "not a digit" in site.ask(path, {"text": "genome.txt"}, code=400)["error"]
    assert "243 are needed" in site.ask(path, {"text": 5}, code=400)["error"]


def test_no_file_is_served():
    forage("run --out r", SMALL)
    with serving("r") as site:
        assert data_in(site.request("GET", "/")[1])["run"]["state"] == "finished"
        for path in ("/settings.json", "/r/settings.json", "/../r/best.txt", "/start"):
            assert site.request("GET", path)[0] == 404


@pytest.mark.parametrize("headers, code", [
    ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),  # through ssh
    ({"Host": "elsewhere.invalid"}, 403),
    ({"Host": "127.0.0.1.elsewhere.invalid:80"}, 403),
    ({"Origin": "http://elsewhere.invalid"}, 403),
    ({"Origin": "http://127.0.0.1:1"}, 403),
    ({"Origin": "null"}, 403)])
def test_only_its_own_page_may_ask(site, headers, code):
    assert site.request("GET", "/", **headers)[0] == code
    assert site.request("POST", "/stop", "{}", **headers)[0] == code


def test_nothing_is_answered_without_the_token():
    forage("run --out private", SMALL)
    with serving("private") as site, serving() as other:
        assert len(site.token) >= 32
        for query in ("", "token", "token=", f"token={site.token[:-1]}", f"token={site.token}0",
                      f"token={other.token}"):
            for method, path in [("GET", "/"), ("GET", "/data"), ("POST", "/start")]:
                code, text = site.request(method, f"{path}?{query}")
                assert code == 403 and "private" not in text and site.token not in text
        assert site.request("GET", "/?", Accept="text/html")[1].startswith("open the whole address")
        assert "private" in site.request("GET", "/")[1]


def test_requests_are_bounded(site):
    assert site.request("POST", "/player", **{"Content-Length": str(1 << 40)})[0] == 413
    assert site.request("POST", "/player", **{"Transfer-Encoding": "chunked"})[0] == 411
    for body in ("", "[]", "{", "[" * 100000):
        assert site.request("POST", "/player", body)[0] == 400
    assert "board" in site.ask("/recording", {"text": "simple", "board": 0}, code=400)["error"]
    for field in site.ask("/data")["form"]:
        for value in (field["max"] + 1, None, "many"):
            answer = site.ask("/start", {**FORM, field["name"]: value}, code=400)
            assert field["name"] in answer["error"]
    assert site.ask("/evolution") == {}


@pytest.mark.parametrize("settings", [SMALL + " --width 5 --preset classic", ADAPTIO])
def test_an_evolution_is_the_run_that_its_command_makes(settings):
    forage("run --out r", settings)
    with serving("r") as site:
        site.ask("/start", {**FORM, "steps": 1, "start-from": "r"})
        run = assert_reproducible(site)
    assert run["generation"] == 30 and len(run["history"]) == 31
    assert status("runs/again")["settings"] == {
        **status("r")["settings"], **{name: FORM[name] for name in FORM if name != "pace"}}


def test_an_evolution_can_be_replaced_and_stopped(site):
    for seed in (1, 2):
        site.ask("/start", {**FORM, "generations": 10000, "pace": 20, "seed": seed})
        wait_until(lambda: evolution(site)["generation"] > 2)
    site.ask("/stop", {})
    run = assert_reproducible(site)
    assert run["settings"]["seed"] == "2" and run["generation"] < 10000


def test_the_server_ends_in_the_middle_of_an_evolution(site):
    site.ask("/start", {**FORM, "generations": 10000, "pace": 1})
    wait_until(lambda: evolution(site)["state"] == "running")


def test_a_run_is_followed_until_it_stops():
    with endless_run("r") as process:
        wait_until(Path("r/settings.json").exists)
        with serving("r") as site:
            first = site.ask("/data")["run"]["generation"]
            wait_until(lambda: site.ask("/data")["run"]["generation"] > first)
            process.terminate()
            wait_until(lambda: site.ask("/data")["run"]["state"] == "stopped")


def test_a_users_game():
    with serving(program=HILL) as site:
        assert -5 < site.ask("/player", {"text": "3, 4"})["score"]["mean"] < -4
        assert "no replay" in site.ask("/recording", {"text": "3, 4"}, code=400)["error"]
    forage("run --out r", SMALL, program=HILL)
    with serving("r") as site:
        assert "form" not in site.ask("/data")
        assert "does not have the game hill" in site.ask("/start", FORM, code=400)["error"]


def test_refusals(site):
    assert "another --port" in forage(f"serve --port {site.port}", code=1).stderr
    assert "no folder" in refusal("serve nothing")
    assert "not both" in refusal("serve . --width 5")
