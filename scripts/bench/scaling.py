"""Threads and ranks: on this machine's cores, and on a cluster that SimGrid simulates."""
from __future__ import annotations

import csv
import json
import os
import shutil
import subprocess
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Iterable

from measure import Bench, Run, row, timed

ROOT = Path(__file__).resolve().parents[2]
LARGE_ROBI = "--population 2000 --games 1000 --generations 100"
LONG_ROBI = "--population 9000 --games 110000 --generations 7"

PLATFORM = Path(__file__).resolve().with_name("cluster.xml")
NODES, CORES = 16, 64  # as it has


def build(folder: Path, *targets: str) -> None:
    subprocess.run(["cmake", "--build", str(folder), "--target", *targets], check=True,
                   stdout=subprocess.DEVNULL)


def run_with(bench: Bench, words: list[str], flags: str) -> Run:
    shutil.rmtree("run", ignore_errors=True)
    timing = timed(words + f"run --quiet --out run {flags}".split())
    return Run(timing, json.loads(bench.forage("status --json run").output))


def parts_of(run: Run) -> list[str]:
    """Milliseconds a generation."""
    return [f"{spent / (run.status['generation'] + 1) * 1e3:.2f} ms"
            for spent in run.status["seconds"].values()]


def jobs(bench: Bench) -> list[tuple[str, str]]:
    return [("Robi 2000 x 1000", LARGE_ROBI), ("Robi's default job", ""),
            ("AdaptIO", f"{bench.adaptio} --generations 50")]


def scaling(bench: Bench) -> None:
    """Threads and ranks against one core, in the generation loop"""
    cores = len(os.sched_getaffinity(0))
    counts = sorted({min(2 ** power, cores) for power in range(1, 12)} - {1})
    layouts = [(0, 1)] + [layout for count in counts for layout in ((0, count), (count, 1))]
    row("", "median", "range", "whole command")
    for name, flags in jobs(bench):
        flags += f" --backend {bench.backends[0]}"
        # A machine's speed drifts by more than is at stake here, so the layouts take turns.
        rounds = [[bench.run_once(f"{flags} --threads {threads}", ranks)
                   for ranks, threads in layouts] for _ in range(3 * bench.tries)]
        for i, (ranks, threads) in enumerate(layouts[1:], 1):
            gains = [runs[0].loop_seconds / runs[i].loop_seconds for runs in rounds]
            row(f"{name}, " + (f"{ranks} ranks" if ranks else f"{threads} threads"),
                f"{median(gains):.2f} x", f"{min(gains):.2f} - {max(gains):.2f}",
                f"{median(runs[0].timing.wall / runs[i].timing.wall for runs in rounds):.2f} x")


def crowded(bench: Bench) -> None:
    """Two threads against one, on two cores of which another process keeps one busy"""
    allowed = os.sched_getaffinity(0)
    pair = sorted(allowed)[:2]
    os.sched_setaffinity(0, pair)
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as rival:
        try:
            os.sched_setaffinity(rival.pid, pair[:1])
            row("", "median", "range")
            for name, flags in (("Robi's default job", ""), ("Robi 2000 x 1000", LARGE_ROBI)):
                gains = [bench.run_once(f"{flags} --threads 1").timing.wall /
                         bench.run_once(f"{flags} --threads 2").timing.wall
                         for _ in range(3 * bench.tries)]
                row(name, f"{median(gains):.2f} x", f"{min(gains):.2f} - {max(gains):.2f}")
        finally:
            rival.kill()
            os.sched_setaffinity(0, allowed)


def uneven(bench: Bench) -> None:
    """Games that sleep for 20 to 200 ms, 256 genomes: the share of the time that threads play"""
    build(bench.build, "uneven")
    for ranks, threads in ((1, 16), (4, 4), (16, 1)):
        run = run_with(bench, ["mpirun", "--oversubscribe", "-n", str(ranks),
                               str(bench.build / "uneven")],
                       f"--population 256 --games 1 --generations 4 --threads {threads}")
        history = csv.DictReader(bench.forage("export run history").output.splitlines())
        slept = sum(256 * float(generation["mean"]) for generation in history)
        row(f"{ranks} ranks x {threads} threads",
            f"{slept / (ranks * threads * run.loop_seconds):.1%}")


@cache
def simulator(bench: Bench) -> Path:
    folder = bench.build / "simgrid"
    subprocess.run(["cmake", "-S", str(ROOT), "-B", str(folder), "-DFORAGE_SIMGRID=ON"],
                   check=True, stdout=subprocess.DEVNULL)
    build(folder, "forage", "uneven", "slow")
    return folder


def simulate(bench: Bench, program: str, flags: str, ranks: int) -> Run:
    folder = simulator(bench)
    Path("hosts").write_text("".join(f"node-{node + 1}:{CORES}\n" for node in range(NODES)))
    words = ["smpirun", "-np", str(ranks), "-platform", str(PLATFORM), "-hostfile", "hosts",
             "--cfg=smpi/host-speed:1Gf", "--cfg=network/model:CM02", "--log=root.thres:error"]
    if program != "forage":
        words.append(f"--cfg=smpi/privatize-libs:{folder}/src/libforage.so.3")
    return run_with(bench, words + [str(folder / program)], f"{flags} --final-games 100")


def middle(runs: Iterable[Run]) -> Run:
    ordered = sorted(runs, key=lambda run: run.loop_seconds)
    return ordered[len(ordered) // 2]


def calibration(bench: Bench) -> None:
    """The gain from a rank on each of this machine's cores, real and simulated"""
    cores = min(len(os.sched_getaffinity(0)), CORES)
    row("", "real", "simulated")
    for name, flags in jobs(bench):
        flags += f" --threads 1 --backend {bench.backends[0]}"
        real, model = ([middle(run(ranks) for _ in range(bench.tries)).loop_seconds
                        for ranks in (1, cores)]
                       for run in (partial(bench.run_once, flags),
                                   partial(simulate, bench, "forage", flags)))
        row(f"{name}, {cores} ranks", f"{real[0] / real[1]:.2f} x", f"{model[0] / model[1]:.2f} x")


def require_same_champion(one: Run, many: Run) -> None:
    if many.status["best"] != one.status["best"]:
        raise SystemExit(f"bench: {many.status['origin']['ranks']} ranks gave another champion")


def efficiency_row(label: str, one: Run, many: Run) -> None:
    ideal = one.loop_seconds * many.status["training_games"] / one.status["training_games"]
    ranks = many.status["origin"]["ranks"]
    row(f"{label}, {ranks} ranks", f"{ideal / ranks / many.loop_seconds:.1%}", *parts_of(many))


def simulated_long(bench: Bench) -> None:
    """Eight billion games of Robi on 1,024 simulated ranks; needs libsimgrid-dev"""
    row("", "efficiency", "playing", "breeding", "communication", "store")
    one, many = (simulate(bench, "forage", LONG_ROBI, ranks) for ranks in (1, NODES * CORES))
    efficiency_row("9000 genomes x 110,000 games", one, many)
    require_same_champion(one, many)


def simulated(bench: Bench) -> None:
    """One rank a core on 16 simulated nodes, every population kept; needs libsimgrid-dev"""
    row("", "efficiency", "playing", "breeding", "communication", "store")
    for name, program, genomes, flags in (
            ("Robi", "forage", 9000, "--games 20000 --generations 7"),
            ("AdaptIO", "forage", 8192, f"{bench.adaptio} --games 60 --generations 9"),
            ("uneven", "uneven", 16384, "--games 1 --generations 4")):
        whole = f"{flags} --population {genomes}"
        one = simulate(bench, program, whole, 1)
        for ranks in CORES, NODES * CORES:
            many = simulate(bench, program, whole, ranks)
            efficiency_row(f"{name}, {genomes} genomes", one, many)
            require_same_champion(one, many)
        part = f"{flags} --population {genomes // NODES}"
        efficiency_row(f"{name}, {genomes // NODES} genomes",
                       *(simulate(bench, program, part, ranks) for ranks in (1, CORES)))
