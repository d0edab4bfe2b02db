"""The page of a sweep, and the figures of every page, in a browser."""
import json
import re
import statistics
from pathlib import Path

import pytest

import beam
from browser import Keys, number, shows
from harness import assert_same_run, checkpoints, forage, start, status, wait_until
from viewing import exported, paste, stopped_at_exit

pytest_plugins = ["browser"]

SWEEP = "--population 4,8,16 --mutation-rate 0.01,0.1 --games 5 --generations 6 --repeats 3"
TINY = "--population 4 --games 2 --generations 2"
AXES = ("population", "mutation-rate")
T_OF_THREE = 4.30265273  # Student's t for a 95% interval


def stored(folder):
    settings = json.loads(Path(folder, "settings.json").read_text())
    return {name: " ".join(value) if isinstance(value, list) else str(value).removesuffix(".0")
            for name, value in settings.items() if name != "inputs"}


def shows_estimate(text, mean, error):
    value, margin = text.split("±") if error else (text, "0")
    return shows(value, mean) and any(shows(margin, error * by) for by in (0.9999, 1, 1.0001))


def shows_repeats(text, values):
    error = T_OF_THREE * statistics.stdev(values) / len(values) ** 0.5
    return shows_estimate(text, statistics.mean(values), error)


def check_run(page, folder):
    page.open_report(folder)
    history, (summary,) = exported(folder, "history"), exported(folder, "summary")
    assert page.facts(".settings") == stored(folder)
    assert shows_estimate(page.texts(".headline")[0], summary["mean"], float(summary["stderr"]))
    assert page.fact("generation") == f"{summary['generation']} of {summary['generations']}"
    assert shows(page.fact("games played"), summary["training_games"])
    baselines = status(folder)["best"]["baselines"].values()
    for text, score in zip(page.texts(".bars .score")[1:], baselines, strict=True):
        assert shows_estimate(text, score["mean"], score["stderr"])
    for fitness, diversity, row in zip(page.read_outs("Fitness"), page.read_outs("Diversity"),
                                       history, strict=True):
        assert fitness["generation"] == diversity["generation"] == row["generation"]
        assert shows(fitness["best"], row["best"])
        assert shows_estimate(fitness["mean"], row["mean"], float(row["spread"]))
        assert shows(diversity["diversity"], row["diversity"])


def check_curves(page, history):
    for _ in page.all(".table input:not(:checked)"):
        page.all(".table input:not(:checked)")[0].send_keys(Keys.SPACE)
    runs = {}
    for row in history:
        runs.setdefault(f"{row['population']}, {row['mutation-rate']}", {}).setdefault(
            row["seed"], {})[int(row["training_games"])] = float(row["best"])
    for line in page.read_outs("Curves"):
        games = number(line.pop("games played"))
        spanning = {name: seeds.values() for name, seeds in runs.items()
                    if min(seeds["1"]) <= games <= max(seeds["1"])}
        assert line.keys() == spanning.keys()
        for name, repeats in spanning.items():
            assert shows_repeats(line[name], [
                best[max(played for played in best if played <= games)] for best in repeats])


def check_sweep(page, folder):
    page.open_report(folder)
    summary, groups = exported(folder, "summary"), {}
    for run in summary:
        groups.setdefault((run["population"], run["mutation-rate"]), []).append(run)
    scores = {key: [float(run["mean"]) for run in runs] for key, runs in groups.items()}
    verdicts = {tuple(str(group["settings"][name]) for name in AXES): group
                for group in status(folder)["groups"]}
    rows = page.rows(".table")
    assert len(rows) == len(groups)
    for row in rows:
        key = row["population"], row["mutation-rate"]
        assert shows_repeats(row["true score"], scores[key])
        assert shows(row["median"], statistics.median(scores[key]))
        assert shows(row["games played"], sum(int(run["training_games"]) for run in groups[key]))
        assert verdicts[key]["p_value"] is None or shows(row["p"], verdicts[key]["p_value"])
        assert ("best" in row["standing"]) == verdicts[key]["tied_with_best"]
    cells = zip(page.read_outs("Heat map"), page.texts(".means text"),
                page.texts(".intervals text"), strict=True)
    for line, mean, interval in cells:
        assert shows_repeats(mean + interval, scores[line["population"], line["mutation-rate"]])
    signs = "".join(page.texts(".flags text"))
    assert len(signs) == sum(group["tied_with_best"] for group in verdicts.values())
    assert signs.count("★") == 1

    best = max(scores, key=lambda key: sum(scores[key]))
    assert shows_repeats(page.texts(".headline")[0], scores[best])
    for row, run in zip(page.rows(".runs"), groups[best], strict=True):
        assert (row["run"], row["seed"]) == (run["run"], run["seed"])
        assert shows_estimate(row["true score"], run["mean"], float(run["stderr"]))
    assert_shared_settings(page, folder)
    check_curves(page, exported(folder, "history"))


def assert_shared_settings(page, folder):
    first, *others = (stored(run).items() for run in Path(folder, "runs").iterdir())
    shared = {name: value for name, value in first if all((name, value) in one for one in others)}
    shared.pop("seed", None)
    assert page.facts(".settings") == shared


@pytest.mark.parametrize("made_by", ["run", "threads", "ranks", "shards"])
def test_every_figure_is_that_of_export_and_the_settings(page, made_by):
    if made_by == "run":
        forage("run --out r --population 20 --games 10 --generations 40")
        return check_run(page, "r")
    for shard in ["--shard 0/2", "--shard 1/2"] if made_by == "shards" else [""]:
        forage("sweep --out s", SWEEP, shard, ranks=3 * (made_by == "ranks"))
    check_sweep(page, "s")
    check_run(page, next(Path("s/runs").iterdir()))


@pytest.mark.parametrize("name, values, ranked", [
    ("preset", ["classic", "default"], True), ("width", ["4", "12"], False),
    ("game", ["adaptio", "robi"], False)])
def test_axes_are_what_was_swept_and_worlds_are_not_ranked(page, name, values, ranked):
    forage("sweep --out s", TINY, f"--{name}", ",".join(values))
    page.open_report("s")
    assert page.texts(".heatmap [aria-label$='axis label']") == [name]
    assert page.texts(".heatmap [aria-label='x-axis tick label'] text") == values
    assert_shared_settings(page, "s")
    assert ("★" in page.texts(".flags text")) == ("Best combination" in page.texts("h2")) == ranked
    assert page.texts(".contest h3") == [f"{name} {value}" for value in (
        group["settings"][name] for group in status("s")["groups"] if not ranked)]


def test_each_column_sorts_by_itself(page):
    forage("sweep --out s --games 2,30 --population 4,200 --generations 1 --steps 10")
    page.open_report("s")
    for name in ("games", "games played", "population", "true score"):
        for reverse in (False, True):
            page.press(name)
            column = [number(row[name]) for row in page.rows(".table")]
            assert column == sorted(column, reverse=reverse) and column[0] != column[-1]


def test_an_interrupted_and_damaged_sweep_says_so(page):
    forage("sweep --out s --population 4,6 --games 2 --generations 5 --repeats 2")
    forage("sweep --out s --population 4,6,8 --games 2 --generations 5 --repeats 3 --max-time 0")
    before = status("s")["training_games"]
    with stopped_at_exit(start("sweep --out s --population 10 --games 2 --generations 9999999")):
        wait_until(lambda: status("s")["training_games"] > before + 100)
    broken = status("s")["groups"][0]["runs"][0]["run"]
    for path in checkpoints(Path("s/runs", broken)):
        path.write_bytes(b"not a checkpoint")
    page.open_report("s")
    flags = [flag.strip("★≈? ") for flag in page.texts(".flags text")]
    assert sorted(flags) == ["0 of 1", "0 of 3", "2 of 3", "damaged"]
    assert len(page.all(".partial > *")) == 4
    page.expect(".standing .warning", f"{broken} is damaged")
    assert any("population 10" in name for name in page.texts(".curves .key span"))
    assert len(page.all(".curves [aria-label=line] path")) == 3


def test_many_combinations(page):
    forage("sweep --out s --population 4,6,8 --mutation-rate 0.01,0.1 --games 1,2 --generations 2",
           "--repeats 2")
    page.open_report("s")
    for _ in range(8):
        page.all(".table input:not(:checked)")[0].send_keys(Keys.SPACE)
    colours = page.query(".curves [aria-label=line] path", "getComputedStyle(e).stroke")
    assert len(set(colours)) == 12
    for menu in ("across", "up"):
        page.choose(menu, "games")
        labels = page.texts(".heatmap [aria-label$='axis label']")
        assert "games" in labels and len(set(labels)) == 2

    groups = status("s")["groups"]
    winner = max(groups[0]["runs"], key=lambda run: run["mean"])["run"]
    page.expect(".settings h3", f"best run of the best combination, s/runs/{winner}")
    assert_same_run(Path("s/runs", winner), paste(page.texts(".settings code")[0]))

    page.figure("Heat map").send_keys(Keys.END)
    cell = page.read_out("Heat map")
    page.figure("Heat map").send_keys(Keys.ENTER)
    (group,) = (group for group in groups if all(
        str(group["settings"][name]) == cell[name] for name in status("s")["varying"]))
    assert [row["run"] for row in page.rows(".runs")] == [run["run"] for run in group["runs"]]
    page.all(".runs tr:nth-child(1) button")[0].click()
    page.all(".runs tr:nth-child(2) button")[1].click()
    a, b = group["runs"]
    assert page.rows(".comparison")[0] == {"": "seed", "A": "1", "B": "2"}
    assert shows(page.texts(".comparison .note b")[0], a["mean"] - b["mean"])
    assert page.read_outs("Two runs")[-1].keys() == {"games played", "A", "B"}
    paste(page.texts(".runs code")[0])
    assert len(list(Path("s/runs").glob("*/report.html"))) == 1


def test_a_race_marks_what_it_dropped_and_claims_no_proof(page):
    forage("sweep --out s --race --repeats 8 --population 20 --games 10 --generations 30",
           "--steps 40 --mutation-rate 0.03,0.9,1")
    dropped = sum(group["dropped"] for group in status("s")["groups"])
    page.open_report("s")
    assert page.texts(".flags text").count("✕") == dropped > 0
    assert page.all(".partial > *") == []
    assert f"race dropped {dropped}" in page.texts(".proof")[0]
    assert "Proven" not in page.texts(".proof")[0]
    page.expect(".runs .note", "standard error")
    page.expect(".comparison .note", "± is the standard error of that difference")


def test_a_large_heat_map_fits_a_phone(page):
    forage("sweep --out s --mutation-rate 0.001:0.1:7:log --crossover-rate 0.1:0.9:6", TINY)
    page.open_report("s", width=390)
    assert len(page.all(".cells > *")) == 42
    for key, rate in [(Keys.END, "0.001"), (Keys.HOME, "0.1")]:
        page.figure("Heat map").send_keys(key)
        assert page.read_out("Heat map")["mutation-rate"] == rate
        assert page.overflowing() == []


def test_a_half_extended_sweep_compares_the_two_runs_that_were_chosen(page):
    forage("sweep --out s --repeats 2", TINY)
    forage("sweep --out s --repeats 2 --population 4 --games 2 --generations 30 --shard 0/2")
    runs = {(group["settings"]["generations"], run["seed"]): run
            for group in status("s")["groups"] for run in group["runs"] if run["mean"] is not None}
    (seed,) = (seed for length, seed in runs if length == 30)
    page.open_report("s")
    for side, length in enumerate((2, 30)):
        page.press(f"Runs of generations {length}")
        page.all(f".runs tr:nth-child({seed}) button")[side].click()
    rows = {row[""]: row for row in page.rows(".comparison")}
    assert rows["generations"] == {"": "generations", "A": "2", "B": "30"}
    assert shows(rows["true score"]["A"], runs[2, seed]["mean"])
    assert shows(rows["true score"]["B"], runs[30, seed]["mean"])


def test_losses_under_a_target_stay_in_the_mean_and_get_log_scales(page):
    forage("sweep --out s --objective score:min --search cma --population 6,60 --repeats 2",
           "--budget 360 --target 1e-7", *beam.flags(beam.bowl, beam.PLANE))
    quick, slow = status("s")["groups"]
    assert len({run["training_games"] for run in quick["runs"]} - {360}) == 2
    lasts = {row["seed"]: float(row["best"]) for row in exported("s", "history")
             if row["population"] == "6"}
    page.open_report("s")
    line = page.last_read_out("Curves")
    assert line["games played"] == "360" and "of" not in line["6"]
    assert shows(line["6"], statistics.mean(lasts.values()))
    assert page.is_pressed("Log y", ".curves") and page.is_pressed("Log y", ".comparison")
    page.expect(".heatmap .note", "which is lower, on a log scale")
    page.expect(".standing .note", "Lowest is best.")
    for row, group in zip(page.rows(".table"), (quick, slow), strict=True):
        assert number(row["median"]) == pytest.approx(group["median"], rel=1e-3)
        assert number(row["true score"]) == pytest.approx(group["mean"], rel=0.1)


def test_a_sweep_of_fronts_with_one_repeat(page):
    forage("sweep --out s --objective mass:min --objective cost:min --population 6,12 --budget 48",
           *beam.flags(beam.design))
    summary = status("s")
    page.open_report("s")
    line = page.last_read_out("Curves")
    for group in summary["groups"]:
        assert shows(line[str(group["settings"]["population"])], group["mean"])
    (words,) = (text for text in page.texts(".standing .note") if "reference point" in text)
    assert shows(words.split("cost ")[1], summary["contests"][0]["reference"]["cost"])
    folders = [Path("s/runs", group["runs"][0]["run"]) for group in summary["groups"]]
    assert len(page.all(".front .members circle")) == sum(len(status(f)["front"]) for f in folders)
    assert [row["standing"] for row in page.rows(".table")] == ["★ best", "? untested"]
    assert page.texts(".proof") == [
        "Not proven: it is untested against 1 rival, which takes 2 repeats of each."]

    page.open_report(folders[1])
    assert shows(page.fact("hypervolume in the sweep"), summary["groups"][1]["mean"])
    assert words in page.texts(".standing .note")
    # The curve is of each generation, and the sweep's figure of every genome that was played.
    last = number(page.last_read_out("Hypervolume")["hypervolume"])
    assert 0.9 < last / summary["groups"][1]["mean"] < 1.0001


def test_wording_suits_any_count(page):
    forage("sweep --out s --repeats 2", TINY)
    page.open_report("s")
    assert "Runs" in page.texts("h2")
    forage("run --out r --final-games 1 --threads 1", TINY)
    page.open_report("r")
    (text,) = page.texts("main")
    assert "from 1 game." in text and not re.search(r"\b1 (game|genome|thread|rank)s", text)
