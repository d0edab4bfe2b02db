"""forage tournament."""
import json
from pathlib import Path

import numpy as np
import pytest

from harness import SMALL, cpu_backends, forage, refusal, score

OCTET = "-1.48,1.17,-4.65,1,2.27,4.68,0.07,0.02,0.01,0.03"
PLANNER = "0.5,0.5,1,0.1,0.5,2,0.5,0.5,5,0.5,500,5"


def tournament(*words, **options):
    return json.loads(forage("tournament --json --threads 1", *words, **options).stdout)


def by_name(result):
    return {player["genome"]: player for player in result["players"]}


def test_it_ranks_players_of_every_kind_and_says_who_beats_whom():
    result = tournament("random hunter", OCTET, PLANNER, "random --ticks 100 --games 590")
    players = result["players"]
    assert result["games"] == 600
    assert [player["agent"] for player in players] == [
        "planner", "octet", "hunter", "random", "random"]
    assert [player["tied_with"] for player in players[1:]] == [[], [], [5], [4]]
    assert [player["beats"] for player in players[1:]] == [[3, 4, 5], [4, 5], [], []]
    assert [player["tied_with_best"] for player in players] == [True] + [False] * 4
    ahead = np.array([player["ahead"] for player in players], float)
    assert np.allclose(ahead + ahead.T, np.where(np.eye(5), np.nan, 1), equal_nan=True)
    assert 0.9 < sum(player["wins"] for player in players) * 4 / 5 <= 1
    for player in players:
        for figure, interval in (("mean", "interval"), ("wins", "wins_interval"),
                                 ("survival", "survival_interval")):
            low, high = player[interval]
            assert low <= player[figure] <= high and low < high


def test_a_players_figures_are_those_that_score_gives_at_the_same_table():
    own = by_name(tournament(OCTET, "naive naive naive --ticks 100 --games 8000"))[OCTET]
    scored = score("--game adaptio", OCTET, "--opponent naive --ticks 100 --games 8000")
    assert abs(own["mean"] - scored["mean"]) < 4 * np.hypot(own["stderr"], scored["stderr"])
    assert own["wins"] == pytest.approx(scored["wins"], abs=0.03)
    assert own["survival"] == pytest.approx(scored["survival"], abs=0.03)


@pytest.mark.parametrize("count", [1, 2, 3, 4, 9])
def test_equal_players_get_equal_seats_and_deals(count):
    players = tournament("hunter " * count, "--ticks 50 --games 200")["players"]
    assert len(players) == count and len({player["mean"] for player in players}) == 1
    assert all(len(player["tied_with"]) == count - 1 and not player["beats"] for player in players)


def test_intervals_and_verdicts_hold_at_their_level():
    field = "hunter hunter hunter random random random --ticks 30"
    truth = by_name(tournament(field, "--games 20000 --seed 0"))
    errors, covered, false_alarms = [], [], 0
    for seed in range(1, 41):
        players = tournament(field, f"--games 200 --seed {seed}")["players"]
        errors += [(player["mean"] - truth[player["genome"]]["mean"]) / player["stderr"]
                   for player in players]
        covered += [player["interval"][0] < truth[player["genome"]]["mean"] < player["interval"][1]
                    for player in players]
        false_alarms += any(
            one is not other and one["genome"] == other["genome"]
            and (other["rank"] in one["beats"] or other["rank"] not in one["tied_with"])
            for one in players for other in players)
    assert 0.75 < np.std(errors) < 1.35 and np.mean(covered) > 0.9 and false_alarms <= 4


def test_it_takes_runs_generations_and_every_genome_of_a_file():
    Path("map").write_text("1 1 1 1 1\n1 0 1 0 1\n1 1 9 1 1\n1 0 1 0 1\n1 1 1 1 1\n")
    forage("run --game adaptio --map map --ticks 20 --opponent self --keep-every 4 --out a", SMALL)
    forage("run --game adaptio --agent planner --ticks 5", SMALL, "--out b")
    Path("map").unlink()
    Path("planners").write_text(f"{PLANNER}\n" * 5)
    Path("octets").write_text(forage("export a population").stdout)
    result = tournament("naive a a:3 b planners octets --games 40", ranks=2)
    assert {name: player["agent"] for name, player in by_name(result).items()} == {
        "naive": "naive", "a": "octet", "a:3": "octet", "b": "planner",
        **{f"planners:{n}": "planner" for n in range(1, 6)},
        **{f"octets:{n}": "octet" for n in range(1, 13)}}
    assert (result["settings"]["map"], result["settings"]["ticks"]) == (["map"], 20)
    assert tournament("a --ticks 7 --games 1")["settings"]["ticks"] == 7


def test_ranks_threads_and_back_ends_change_no_bit():
    words = ["hunter naive random", OCTET, PLANNER, "--ticks 40 --games 300"]
    expected = tournament(*words)
    assert tournament(*words, "--threads 2", ranks=3) == expected
    for backend in cpu_backends():
        assert tournament(*words, f"--backend {backend} --threads 3") == expected
    assert tournament(*words, "--seed 2")["players"] != expected["players"]


def test_the_table_for_people():
    file = Path("x\x1b[2J")
    file.write_text(OCTET)
    text = forage("tournament random random random", file, "--ticks 100 --games 400").stdout
    first, _, third, _ = [line.split() for line in text.splitlines() if line.count("+-") == 3]
    assert "\x1b" not in text and first[:2] == ["1", "x"] and first[-2:] == ["-", "2-4"]
    assert third[:2] == ["3", "random"] and third[-2:] == ["2,4", "-"]


def test_what_cannot_play_is_refused():
    forage("run", SMALL, "--out robi")
    assert "robi is a run of robi" in refusal("tournament hunter robi")
    assert "for adaptio" in refusal("tournament hunter --game robi")
    assert "'huntr' is not a file" in refusal("tournament naive huntr", ranks=2)
    assert "10 are needed; for the planner" in refusal("tournament hunter 1,2,3")
    assert "of memory" in refusal("tournament", "hunter " * 3000, "--games 1e9")
