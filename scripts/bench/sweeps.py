"""How far a sweep's verdicts, races and forecasts can be trusted. See docs/sweeps.md."""
from __future__ import annotations

import json
import re
import resource
import shutil
from pathlib import Path
from statistics import mean
from typing import Any

from measure import Bench, megabytes, row, seconds

FIELD = ("--population 25,50,100,200 --mutation-rate 0.001:0.1:6:log --games 20 --budget 2e5 "
         "--repeats 12 --keep-every 1e6")
FORECASTS = (
    "--repeats 2",
    "--preset classic --repeats 2",
    "--population 10,1000 --budget 1e7",
    "--population 5000 --games 1000 --generations 20",
    "--games 1 --mutation-rate 0.002,0.05 --generations 3000",
    "--width 30 --height 30 --steps 1500 --generations 100",
    "--population 20,40 --games 10 --generations 20 --repeats 40",
    "--game adaptio --generations 30",
    "--game adaptio --search ga,cma,de --budget 5e4",
    "--game adaptio --agent planner --generations 3")
UNITS = {"B": 1.0, "kB": 1e3, "MB": 1e6, "GB": 1e9}


def summary_after(bench: Bench, flags: str) -> Any:
    bench.forage(f"sweep --quiet {flags} --out sweep")
    return json.loads(bench.forage("status --json sweep").output)


def race(bench: Bench) -> None:
    """--race on 4 populations x 6 mutation rates x 12 repeats, beside the full sweep, 20 times"""
    shares, tied, same = [], 0, 0
    for seed in range(1000, 21000, 1000):
        raced = summary_after(bench, f"{FIELD} --seed {seed} --race")
        whole = summary_after(bench, f"{FIELD} --seed {seed}")
        shutil.rmtree("sweep")
        winner = next(group for group in whole["groups"]
                      if group["name"] == raced["contests"][0]["best"])
        shares.append(raced["training_games"] / whole["training_games"])
        tied += winner["tied_with_best"]
        same += winner["best"]
    row("share of the games: mean, most", f"{mean(shares):.3f}", f"{max(shares):.3f}")
    row("winner is tied for best in the full sweep; is its best", str(tied), str(same))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def forecast(bench: Bench) -> None:
    """--dry-run against the CPU time and the disk that the sweep then takes on one thread"""
    row("", "time", "forecast / real", "disk", "forecast / real")
    for flags in FORECASTS:
        words = f"sweep --quiet --threads 1 {flags} --out sweep"
        line = bench.forage(f"{words} --dry-run").output.splitlines()[-1]
        hours, size, unit = re.findall(r"(\S+) core-hours.* (\S+) (\S+) of disk", line)[0]
        spent = -cpu_seconds()
        bench.forage(words)
        spent += cpu_seconds()
        used = sum(path.stat().st_size for path in Path("sweep").rglob("*") if path.is_file())
        shutil.rmtree("sweep")
        row(flags, seconds(spent), f"{float(hours) * 3600 / spent:.2f}", megabytes(used),
            f"{float(size) * UNITS[unit] / used:.2f}")
