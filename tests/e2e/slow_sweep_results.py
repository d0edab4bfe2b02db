"""What a sweep says of its runs: only like with like, and no more than the repeats prove."""
import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from harness import built, checkpoints, forage, refusal, start, status, wait_until

TINY = "--population 6 --games 4"
MAP = "9 9 9 9 9 9\n" + "9 0 0 0 0 9\n" * 2 + "9 0 3 0 0 9\n9 0 0 0 0 9\n9 9 9 9 9 9\n"
ON_MAPS = "--game adaptio --ticks 20 --games 2 --generations 2 --opponent naive"


def table(*words):
    return list(csv.DictReader(io.StringIO(forage("export", *words).stdout)))


def scores(group):
    return [run["mean"] for run in group["runs"] if run["state"] == "finished"]


def seeds_by_length(folder):
    groups = status(folder)["groups"]
    for group in groups:
        assert {run["generation"] for run in group["runs"]} == {group["settings"]["generations"]}
    assert len({group["contest"] for group in groups}) == len(groups)
    return {group["settings"]["generations"]: sorted(run["seed"] for run in group["runs"])
            for group in groups}


def test_verdicts_agree_with_scipy():
    printed = forage("sweep --population 20 --games 10 --generations 30 --repeats 6",
                     "--mutation-rate 0.001,0.01,0.02,0.2,0.5 --out a").stdout
    summary = status("a")
    best, *others = summary["groups"]
    assert best["best"] and best["tied_with_best"] and best["p_value"] == 1

    def chance(group, repeats):
        ours, theirs = ((np.mean(scores(g)), np.std(scores(g), ddof=1), repeats)
                        for g in (best, group))
        welch = stats.ttest_ind_from_stats(*ours, *theirs, equal_var=False, alternative="greater")
        clamped = np.clip([scores(g) for g in summary["groups"]], theirs[0], ours[0])
        error = np.sqrt(clamped.var(axis=1, ddof=1).mean() * 2 / repeats)
        return max(welch.pvalue, stats.t.sf((ours[0] - theirs[0]) / error, 25 + 2 * (repeats - 6)))

    corrected = 0
    for step, group in enumerate(sorted(others, key=lambda group: chance(group, 6))):
        ways = (5 - step) * 4
        corrected = min(1, max(corrected, ways * chance(group, 6)))
        assert group["p_value"] == pytest.approx(max(corrected, 2 ** -11), rel=1e-9)
        assert group["tied_with_best"] == (corrected >= 0.05) and not group["best"]
        assert group["median"] == pytest.approx(np.median(scores(group)))
        if group["tied_with_best"]:
            enough = 6 + group["more_repeats"]
            assert ways * chance(group, enough) < 0.05 <= ways * chance(group, enough - 1)
    assert {group["tied_with_best"] for group in others} == {True, False}
    most = max(group["more_repeats"] or 0 for group in others)
    assert summary["contests"][0]["more_repeats"] == most
    assert f"more repeats would settle it, about {most} more of each" in printed


def test_one_repeat_proves_nothing():
    printed = forage("sweep", TINY, "--generations 20 --mutation-rate 0.01,0.9 --out a").stdout
    assert [(group["tied_with_best"], group["p_value"]) for group in status("a")["groups"]] == [
        (True, None)] * 2
    assert "needs at least 2 repeats" in printed


def test_runs_of_other_lengths_get_rows_of_their_own():
    forage("sweep", TINY, "--generations 60 --repeats 2 --out a")
    shorter = forage("sweep", TINY, "--generations 5 --repeats 4 --out a")
    assert "2 runs are longer" in shorter.stderr
    assert seeds_by_length("a") == {60: [1, 2], 5: [3, 4]}
    assert status("a")["varying"] == ["generations"] and status("a")["state"] == "finished"
    assert "4 runs to do" in forage("sweep", TINY, "--generations 5,60 --repeats 4 --out a").stderr
    assert seeds_by_length("a") == {60: [1, 2, 3, 4], 5: [1, 2, 3, 4]}


def test_extending_some_repeats_leaves_the_rest_finished():
    forage("sweep", TINY, "--generations 5 --repeats 3 --out a")
    forage("sweep", TINY, "--generations 9 --out a")
    assert seeds_by_length("a") == {9: [1], 5: [2, 3]}
    forage("status a --check")


def test_a_run_that_was_resumed_alone_keeps_its_place():
    forage("sweep", TINY, "--generations 5 --repeats 2 --out a")
    (before,) = status("a")["groups"]
    forage("resume", Path("a/runs", before["runs"][0]["run"]), "--generations 9")
    assert seeds_by_length("a") == {5: [1, 2], 9: [1]}
    assert before["runs"] in [group["runs"] for group in status("a")["groups"]]


def test_widening_a_list_of_lengths_redoes_nothing():
    for lengths, left in (("5", 2), ("5,8", 2), ("3,5,8", 2), ("8", 0), ("5", 0), ("8,3", 0)):
        assert f"{left} runs to do" in forage("sweep", TINY, "--repeats 2 --generations", lengths,
                                              "--out a").stderr
    assert seeds_by_length("a") == {3: [1, 2], 5: [1, 2], 8: [1, 2]}
    assert len(list(Path("a/runs").iterdir())) == status("a")["runs"] == 6


@pytest.mark.parametrize("short, long", [("--generations 5", "--generations 9"),
                                         ("--budget 1e5", "--budget 2e5"),
                                         ("--evolve-for 0.001", "--evolve-for 1")])
def test_an_unfinished_extension_hides_no_score(short, long):
    flags = "sweep --population 6,8 --games 2000 --repeats 2 --threads 3 --out a"

    def rows(earlier):
        return [(group["mean"], group["repeats_done"], group["training_games"])
                for group in status("a")["groups"] if group["earlier"] == earlier]

    forage(flags, short)
    before = rows(False)
    assert [done for _, done, _ in before] == [2, 2]
    forage(flags, long, "--max-time 0")
    assert (rows(True), rows(False), status("a")["state"]) == (before, [], "stopped")
    forage(flags, long, "--shard 0/4")
    assert rows(True) == before and [done for _, done, _ in rows(False)] == [1]
    history = [(row["run"], row["generation"]) for row in table("a history")]
    assert len(history) == len(set(history))
    forage(flags, long)
    assert rows(True) == [] and [done for _, done, _ in rows(False)] == [2, 2]


def test_an_extension_that_is_taken_back_stays_in_sight():
    forage("sweep", TINY, "--generations 5 --repeats 2 --out a")
    (before,) = status("a")["groups"]
    sweep = start("sweep", TINY, "--generations 9e8 --repeats 2 --threads 1 --out a",
                  "--checkpoint-seconds 0.1")
    wait_until(lambda: any(len(checkpoints(run)) > 1 for run in Path("a/runs").iterdir()))
    sweep.terminate()
    sweep.communicate()
    assert "0 runs to do" in forage("sweep", TINY, "--generations 5 --repeats 2 --out a").stderr
    short, long = sorted(status("a")["groups"], key=lambda group: group["settings"]["generations"])
    assert short["runs"] == before["runs"] and status("a")["state"] == "finished"
    assert long["settings"]["generations"] == 9e8
    assert {(run["state"], run["generation"] > 5) for run in long["runs"]} == {("stopped", True)}


def test_a_map_edited_in_between_is_refused():
    Path("m.txt").write_text(MAP)
    forage("sweep", ON_MAPS, "--map m.txt --population 4 --out a")
    stored = Path("a/sweep.json").read_text()
    Path("m.txt").write_text(MAP.replace("3", "1"))
    for flags in ("--population 6", "--population 4 --seed 2"):
        assert "m.txt has other content" in refusal("sweep", ON_MAPS, "--map m.txt --out a", flags)
    assert Path("a/sweep.json").read_text() == stored


def test_a_map_that_no_run_has_used_may_be_edited():
    Path("m.txt").write_text(MAP)
    forage("sweep", ON_MAPS, "--map m.txt --population 4 --max-time 0 --out a")
    Path("m.txt").write_text(MAP.replace("3", "1"))
    forage("sweep", ON_MAPS, "--map m.txt --population 4 --out a")
    (run,) = Path("a/runs").iterdir()
    stored = json.loads((run / "settings.json").read_text())
    assert stored["inputs"]["m.txt"] == Path("m.txt").read_text()


def test_varied_maps_stand_side_by_side():
    Path("one,1.txt").write_text(MAP)
    Path("two.txt").write_text(MAP.replace("3", "1"))
    printed = forage("sweep", ON_MAPS, "--map one,1.txt --map two.txt --vary map",
                     "--population 4,6 --repeats 2 --out a").stdout
    summary = status("a")
    assert summary["varying"] == ["population", "map"] and "not ranked together" in printed
    assert [contest["settings"] for contest in summary["contests"]] == [
        {"map": ["one,1.txt"]}, {"map": ["two.txt"]}]
    assert [(group["contest"], group["best"]) for group in summary["groups"]] == [
        (0, True), (0, False), (1, True), (1, False)]
    run = summary["groups"][2]
    forage("run", ON_MAPS, "--map two.txt --out alone --population", run["settings"]["population"])
    assert status("alone")["best"]["mean"] == run["runs"][0]["mean"]


def test_no_world_wins_over_another():
    forage("sweep", TINY, "--generations 2 --width 4,12 --repeats 2 --out worlds")
    assert [(group["best"], group["p_value"], group["tied_with_best"])
            for group in status("worlds")["groups"]] == [(False, None, None)] * 2
    forage("sweep", TINY, "--generations 2 --encoding robi,mitchell --out players")
    assert len(status("players")["contests"]) == 1


@pytest.mark.parametrize("swept", ["--width 4,12", "--preset default,classic",
                                   "--game robi,adaptio"])
def test_varying_is_what_was_swept(swept):
    forage("sweep --max-time 0 --out a", swept)
    summary = status("a")
    assert summary["varying"] == [swept.split()[0][2:]]
    for name, value in summary["groups"][0]["settings"].items():
        assert (name in summary["shared"]) == (summary["groups"][1]["settings"].get(name) == value)


def test_damaged_runs_are_named():
    forage("sweep", TINY, "--generations 3 --repeats 3 --out a")
    first, second, _ = sorted(Path("a/runs").iterdir())
    checkpoints(first)[-1].write_bytes(b"rubbish")
    shutil.rmtree(second / "checkpoints")
    summary = status("a")
    assert [entry["run"] for entry in summary["damaged"]] == [first.name, second.name]
    assert [run["state"] for run in summary["groups"][0]["runs"]] == ["damaged"] * 2 + ["finished"]
    assert f"damaged  {first.name}" in forage("status a").stdout
    assert {row["seed"] for row in table("a history")} == {"3"}


def test_history_is_one_long_table():
    forage("sweep --population 4,6 --games 2 --generations 3 --repeats 2 --out a")
    rows = table("a history")
    assert len(rows) == 4 * 4
    for run in Path("a/runs").iterdir():
        settings = status(run)["settings"]
        lead = {"run": run.name, **{name: str(settings[name]) for name in ("population", "seed")}}
        assert [row for row in rows if row["run"] == run.name] == [
            {**lead, **row} for row in table(run, "history")]


def test_a_minimised_objective_ranks_lowest_first():
    printed = forage("sweep --problem zdt1 --objective f2:min --search ga --games 1 --repeats 8",
                     "--population 4,100 --generations 10 --race --out a",
                     program=built("problems")).stdout
    best, other = status("a")["groups"]
    assert best["best"] and best["mean"] < other["mean"] and other["dropped"]
    assert "lowest is best" in printed


def area(front, reference):
    """What two minimised objectives dominate."""
    total, ceiling = 0, reference[1]
    for x, y in sorted(front):
        total += (reference[0] - x) * max(ceiling - y, 0)
        ceiling = min(ceiling, y)
    return total


def test_fronts_are_compared_from_one_reference_point():
    flags = ("sweep --problem zdt1 --objective f1:min --objective f2:min --games 1 --repeats 8",
             "--population 4,60 --generations 20")
    assert "hypervolume" in forage(*flags, "--out a", program=built("problems")).stdout
    summary = status("a")
    fronts = {run.name: [member["objectives"] for member in status(run)["front"]]
              for run in Path("a/runs").iterdir()}
    points = np.concatenate(list(fronts.values()))
    reference = points.max(axis=0) + np.ptp(points, axis=0) / 10
    (contest,) = summary["contests"]
    assert contest["reference"] == pytest.approx(dict(zip(("f1", "f2"), reference)))
    for group in summary["groups"]:
        assert scores(group) == pytest.approx(
            [area(fronts[run["run"]], reference) for run in group["runs"]])
    assert [(group["settings"]["population"], group["tied_with_best"])
            for group in summary["groups"]] == [(60, True), (4, False)]
    forage(*flags, "--race --out b", program=built("problems"))
    assert [(group["settings"]["population"], group["dropped"])
            for group in status("b")["groups"]] == [(60, False), (4, True)]


def test_searches_are_an_axis():
    forage("sweep --game adaptio --ticks 20 --search ga,cma,de --mutation-rate 0.1,0.3",
           "--population 8 --games 2 --budget 100 --out a")
    summary = status("a")
    assert summary["varying"] == ["search", "mutation-rate"] and len(summary["contests"]) == 1
    assert {(group["settings"]["search"], group["settings"].get("mutation-rate"))
            for group in summary["groups"]} == {("ga", 0.1), ("ga", 0.3), ("cma", None),
                                                ("de", None)}
    rows = table("a history")
    for run in Path("a/runs").iterdir():
        alone = table(run, "history")
        assert [{name: row[name] for name in alone[0]} for row in rows
                if row["run"] == run.name] == alone


def test_default_lengths_that_differ_lead_to_a_budget():
    flags = "--preset default,classic --game adaptio --ticks 5 --population 4 --games 1"
    assert "--budget" in forage("sweep", flags, "--dry-run").stderr
    assert "--budget" in forage("sweep", flags, "--out a").stdout
    assert "--budget" in status("a")["advice"]
    for other in "--budget 40", "--generations 2,3":
        assert "default lengths" not in forage("sweep", flags, other, "--dry-run").stderr
    assert "default lengths" not in forage("sweep --game robi,adaptio --dry-run").stderr


def test_the_best_is_not_said_to_beat_one_that_has_no_score():
    forage("sweep --population 20 --games 10 --generations 30 --repeats 6",
           "--mutation-rate 0.02,0.5,0.9 --out a")
    assert "better than the rest" in forage("status a").stdout
    for run in Path("a/runs").glob("*rate=0.9*"):
        shutil.rmtree(run)
    assert "better than 1 of the other 2" in forage("status a").stdout
