"""forage serve, over HTTP. Every request goes to a server that the test started."""
from pathlib import Path

import pytest

from harness import SMALL, forage, refusal, score, status, wait_until
from viewing import ADAPTIO, HILL, board_score, data_in, endless_run, paste, serving

FORM = {"population": 12, "games": 10, "mutation-rate": 0.05, "generations": 30, "seed": 4,
        "pace": 10000}


@pytest.fixture
def site():
    with serving() as served:
        yield served


def begin(site, **changes):
    return site.ask("/start", {**FORM, **changes})


def run_of(site, evolution):
    return site.ask("/evolution", evolution).get("run", {"state": "starting", "generation": -1})


def assert_reproducible(site, evolution):
    wait_until(lambda: run_of(site, evolution)["state"] == "finished")
    run = run_of(site, evolution)
    again = status(paste(run["command"]))
    assert run["best"]["genome"] == again["best"]["genome"]
    assert run["generation"] == again["generation"]
    assert run["best"]["mean"] == pytest.approx(again["best"]["mean"])
    return run, again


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
    assert site.request("POST", "/evolution", "{}", **headers)[0] == code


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
        for value in (field["max"] * 2, None, "many"):
            answer = site.ask("/start", {**FORM, field["name"]: value}, code=400)
            assert field["name"] in answer["error"]
    assert site.ask("/evolution", {"evolution": 1}) == {}


@pytest.mark.parametrize("settings", [SMALL + " --width 5 --preset classic", ADAPTIO])
def test_an_evolution_is_the_run_that_its_command_makes(settings):
    forage("run --out r", settings)
    with serving("r") as site:
        run, again = assert_reproducible(site, begin(site, **{"steps": 1, "start-from": "r"}))
    assert run["generation"] == 30 and len(run["history"]) == 31
    assert again["settings"] == {
        **status("r")["settings"], **{name: FORM[name] for name in FORM if name != "pace"}}


def test_several_evolutions_go_on_until_each_is_stopped(site):
    started = [begin(site, generations=10000, pace=20, seed=seed) for seed in range(8)]
    assert "stop one first" in site.ask("/start", FORM, code=400)["error"]
    wait_until(lambda: all(run_of(site, one)["generation"] > 2 for one in started))
    site.ask("/evolution", {**started[2], "stop": True})
    run, _ = assert_reproducible(site, started[2])
    assert run["settings"]["seed"] == "2" and run["generation"] < 10000
    wait_until(lambda: not site.ask("/evolution", started[2])["running"])
    begin(site)
    assert [bool(site.ask("/evolution", one)) for one in started] == [i != 2 for i in range(8)]


def test_a_sweeps_run_is_served_and_no_other_folder():
    forage("sweep --out s --generations 1 --population 4 --games 1")
    forage("run --out r", SMALL)
    (name,) = (path.name for path in Path("s/runs").iterdir())
    with serving("s") as site:
        query = f"/data?token={site.token}&run="
        assert site.ask(query + name)["run"]["generation"] == 1
        for other in ("../../r", "..", "%2e%2e%2f..%2fr", "nothing"):
            site.ask(query + other, code=400)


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
    Path("notes.txt").touch()
    assert "not a run" in refusal("serve .")
    assert "not both" in refusal("serve . --width 5")
