"""The benchmark's sections. docs/performance.md has the figures and says how to read them."""
from __future__ import annotations

import argparse
import os
import shutil
import tempfile
from pathlib import Path
from typing import Callable

from arrival import arrival
from control import control
from corners import corners
from features import features
from functions import functions
from gpu import gpu
from importance import importance
from measure import ARENA_FILES, OCTET, Bench, megabytes, row, seconds, speed_row
from modelled import coco, coco_workers, fading, tasks
from policies import batch, lander
from problems import problems
from record import record
from scaling import calibration, crowded, scaling, simulated, simulated_long, uneven
from searches import evaluations, overhead, rugged
from solvers import solvers
from sweeps import forecast, race
from workers import simulated_workers, workers


def robi(bench: Bench) -> None:
    """Robi on one core, in steps"""
    speed_row("plain C", bench.plain_robi, bench.plain_robi)
    for backend in bench.backends:
        share = 50 if backend == "scalar" else 1
        flags = f"--backend {backend} --threads 1"
        speed_row(f"{backend}, training at 200 x 100",
                  bench.run(f"{flags} --generations {1000 // share}").rate, bench.plain_robi)
        speed_row(f"{backend}, score",
                  bench.score_rate(f"reference {flags} --games {10000000 // share}", 200),
                  bench.plain_robi)
        flags += f" --width 20 --height 20 --steps 800 --generations {200 // share}"
        speed_row(f"{backend}, training on 20 x 20 with 800 steps", bench.run(flags).rate,
                  bench.plain_robi)


def whole(bench: Bench) -> None:
    """The whole Robi job on two cores, start-up and checkpoints included"""
    row("", "time", "ratio", "memory", "disk")
    for preset in ("default", "classic"):
        run = bench.run(f"--preset {preset} --threads 2")
        plain = run.moves / bench.plain_robi
        row("plain C, as many games, one core", seconds(plain), "1.0 x")
        row(preset, seconds(run.timing.wall), f"{plain / run.timing.wall:.1f} x",
            megabytes(run.timing.peak_bytes), megabytes(run.status["disk_bytes"]))


def adaptio(bench: Bench) -> None:
    """AdaptIO on one core, in ticks"""
    plain = bench.plain_adaptio
    speed_row("plain C", plain, plain)
    for backend in bench.backends:
        share = 10 if backend == "scalar" else 1
        flags = f"{bench.adaptio} --backend {backend} --threads 1"
        speed_row(f"{backend}, training the octet agent",
                  bench.run(f"{flags} --generations {20 // share}").rate, plain)
        speed_row(f"{backend}, score",
                  bench.score_rate(f"{OCTET} {flags} --games {100000 // share}", 300), plain)
    for label, flags in (("classic", "--preset classic --generations 500"),
                         ("three rivals that are genomes", f"--opponent {OCTET} --generations 5"),
                         ("self-play", "--opponent self --warm-up 0 --generations 20"),
                         ("the planner", "--agent planner --generations 5")):
        run = bench.run(f"{bench.adaptio} --threads 1 {flags}")
        speed_row(f"training, {label}", run.rate, plain)
    table = bench.best(f"tournament {f'{OCTET} ' * 4}{bench.adaptio} --games 1e5 --threads 1")
    speed_row("a tournament of four genomes", 1e5 * 300 / table.wall, plain)
    row("the whole default run on two cores", seconds(bench.run_once("--game adaptio").timing.wall))


def sweep(bench: Bench) -> None:
    """3 populations x 3 mutation rates x 4 repeats"""
    populations, rates = ("100", "200", "400"), ("0.005", "0.01", "0.02")
    singly = sum(
        bench.run_once(f"--threads 1 --population {size} --mutation-rate {rate} --seed {seed}")
        .timing.wall for size in populations for rate in rates for seed in range(1, 5))
    row("one after another on one thread", seconds(singly))
    grid = f"--population {','.join(populations)} --mutation-rate {','.join(rates)} --repeats 4"
    together = bench.best(f"sweep --quiet --threads 2 {grid} --out sweep", fresh="sweep").wall
    row("forage sweep on two cores", seconds(together), f"{together / singly:.3f}")


def sizes(bench: Bench) -> None:
    """Robi training on one core, away from the defaults: the whole loop, checkpoints included"""
    def show(flags: str) -> None:
        run = bench.run(f"--threads 1 {flags}")
        speed_row(flags, run.moves / run.loop_seconds, bench.plain_robi)

    for size in (10, 100, 1000, 10000, 100000):
        show(f"--population {size} --generations {max(100000 // size, 10)}")
    for games in (1, 10, 30, 1000, 10000):
        show(f"--games {games} --generations {min(30000 // games + 10, 1000)}")
    for world in ("--width 5 --height 5", "--width 11 --height 11", "--width 64 --height 64",
                  "--steps 20", "--steps 256", "--steps 2000", "--litter 0.1", "--litter 0.9",
                  "--preset classic", "--selection threshold", "--selection rank"):
        show(f"{world} --generations 200")


def growth(bench: Bench) -> None:
    """The cost of ten times the work, on two cores"""
    row("", "time", "ten times", "ratio", "memory ratio")
    for flag, small, rest in (("population", 1000, "--generations 300"),
                              ("population", 10000, "--generations 30"),
                              ("games", 1000, "--generations 200"),
                              ("generations", 10000, "")):
        one, ten = (bench.run_once(f"--threads 2 {rest} --{flag} {size}").timing
                    for size in (small, 10 * small))
        row(f"--{flag} {small} {rest}", seconds(one.wall), seconds(ten.wall),
            f"{ten.wall / one.wall:.1f}", f"{ten.peak_bytes / one.peak_bytes:.2f}")


def commands(bench: Bench) -> None:
    """The other commands, on a default run, one of 100,000 generations and a sweep of 1000 runs"""
    bench.run_once("", out="short")
    bench.run_once("--games 4 --generations 100000", out="long")
    bench.forage("sweep --quiet --population 4,6,8,10,12 --games 1,2 --generations 20 "
                 "--repeats 100 --out many")
    row("", "default", "long", "sweep")
    for words in ("status {}", "export {} summary", "report {}"):
        row(words.format("DIR"), *(seconds(bench.best(words.format(folder)).wall)
                                   for folder in ("short", "long", "many")))
    row("report.html", *(megabytes(Path(folder, "report.html").stat().st_size)
                         for folder in ("short", "long", "many")))
    for words in ("export {} history", "export {} population --generation 500", "score {}"):
        row(words.format("DIR"),
            *(seconds(bench.best(words.format(folder)).wall) for folder in ("short", "long")))
    row("resume DIR, for one more generation",
        *(seconds(bench.forage(f"resume {folder} --quiet --generations {last + 1}").wall)
          for folder, last in (("short", 1000), ("long", 100000))))
    row("prune DIR --keep-every 100",
        *(seconds(bench.forage(f"prune {folder} --keep-every 100").wall)
          for folder in ("short", "long", "many")))
    shutil.rmtree("long")


SECTIONS: dict[str, Callable[[Bench], None]] = {
    section.__name__: section
    for section in (robi, whole, adaptio, scaling, crowded, uneven, simulated, simulated_long,
                    calibration, gpu,
                    sweep, race, forecast, sizes, corners, growth,
                    workers, simulated_workers,
                    commands, importance, functions, record, features, batch, lander, problems,
                    solvers, evaluations, rugged, control, arrival, overhead,
                    coco, coco_workers, tasks, fading)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tries", type=int, default=3, help="each figure is the best of these")
    parser.add_argument("--arena", nargs=2, metavar=("MAP", "GROWTH"), type=Path,
                        help="40 x 40 files for AdaptIO, in place of a generated pair")
    options = parser.parse_args()
    for name in set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    # Beside the build, so that checkpoints go to a real disk.
    with tempfile.TemporaryDirectory(dir=options.build, prefix="bench-") as scratch:
        for given, name in zip(options.arena or (), ARENA_FILES):
            shutil.copyfile(given, Path(scratch, name))
        os.chdir(scratch)
        bench = Bench(options.build, options.tries)
        for name in options.sections or SECTIONS:
            print(f"{name}: {SECTIONS[name].__doc__}", flush=True)
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
