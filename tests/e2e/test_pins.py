"""Every built-in game, agent and preset gives the results that its versions stand for.

If one of these fails, a stored run would no longer continue to the same bits. Undo the change, or
raise the game's or the search's version for just the settings that it touches, and pin anew.
"""
import pytest

from harness import digest, forage, status

# The settings, their game's and their search's version, and the run's digest.
PINS = [
    ("--game robi", 1, 1, "c6ca5cd54865fb35"),
    ("--preset classic", 1, 1, "1380e19e58648a7d"),
    ("--encoding mitchell --alleles any --width 7 --height 4 --steps 90 --litter 0.3",
     1, 1, "6a1b8a6e4145a597"),
    ("--island-size 3 --refound-every 2 --merge-at 5", 1, 1, "eb2eed3c45419e9b"),
    ("--selection rank --crossover one-point", 1, 1, "94723e714dcb1157"),
    ("--selection roulette --survival plus", 1, 1, "3992f038294807cc"),
    ("--start-from simple", 1, 1, "d000a52c11411ceb"),
    ("--game adaptio --ticks 60", 1, 1, "6ce6f8f5fdfb7adb"),
    ("--game adaptio --ticks 60 --preset classic", 1, 1, "5353b6bdc91123d8"),
    ("--game adaptio --ticks 60 --mutation redraw --crossover uniform --opponent hunter",
     1, 1, "7d3b95872998fa71"),
    ("--game adaptio --ticks 60 --opponent self --warm-up 3", 1, 1, "57495dceab08710e"),
    ("--game adaptio --ticks 150 --agent planner", 3, 1, "7249b3f2ed3ccec2"),
    ("--island-size 3 --refound-every 2 --survival plus", 1, 2, "9d5aa725238abb55"),
]


@pytest.mark.parametrize("settings, game, search, pinned", PINS, ids=[pin[0] for pin in PINS])
def test_the_same_versions_give_the_same_run(settings, game, search, pinned):
    forage("run --population 12 --games 4 --generations 8", settings, "--out a")
    origin = status("a")["origin"]
    assert (origin["algorithm_version"], origin["game_version"], origin["search_version"],
            digest("a")) == (1, game, search, pinned)
