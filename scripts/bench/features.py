"""What the features for simulators cost at three sizes, on the command line and in Python."""
from __future__ import annotations

import json
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Callable, Iterable

from measure import Bench, Timing, row, timed

HERE = Path(__file__).resolve().parent
GAMES = HERE / "feature_games.py"


def heading(label: str, sizes: Iterable[int]) -> None:
    row(label.upper(), *(f"{size:,}" for size in sizes), "memory")


def show(label: str, sizes: Iterable[int], measure: Callable[[int], Timing]) -> None:
    timings = [measure(size) for size in sizes]
    row(label, *(f"{timing.cpu:.2f} s" for timing in timings),
        f"{timings[-1].peak_bytes / 1e6:.0f} MB")


def quietly(*words: str) -> Timing:
    """Its notices are shown only if it fails."""
    return timed(["sh", "-c", '"$@" 2>notices || ! cat notices >&2', "sh", *words])


def python(code: str) -> Timing:
    return quietly(sys.executable, "-B", "-c", code)


def genes(count: int, **more: object) -> str:
    """With `more` for each real, after a choice that they may depend on."""
    reals = [{"name": f"x{i}", "min": -5, "max": 5, **more} for i in range(count)]
    choice = {"name": "kind", "type": "choice", "choices": [1, 2, 3]}
    Path("genes.json").write_text(json.dumps([choice, *reals[1:]] if more else reals))
    return "--genes genes.json"


def run(bench: Bench, flags: str, out: str = "run", size: int = 1) -> Timing:
    shutil.rmtree(out, ignore_errors=True)
    os.environ["BENCH_SIZE"] = str(size)
    return quietly(str(bench.build / "forage"),
                   *f"run --quiet --threads 1 --out {out} {flags}".split())


def into_file(bench: Bench, words: str, path: str) -> Timing:
    return timed(["sh", "-c", f'exec "$0" {words} >{path}', str(bench.build / "forage")])


def long_records(bench: Bench) -> None:
    sizes = 1000, 100_000, 1_000_000
    heading("rows of 10 genes", sizes)
    flags = f"--python {GAMES}:batch {genes(10)} --search ga --batch 250 --population 250"
    show("run --batch", sizes, lambda n: run(bench, f"{flags} --budget {n}", f"r{n}"))
    for words in "status", "report":
        show(words, sizes, lambda n: bench.forage(f"{words} r{n}"))
    show("export evaluations", sizes, lambda n: into_file(bench, f"export r{n} evaluations",
                                                          f"{n}.csv"))
    show("Python: load().evaluations", sizes,
         lambda n: python(f"import forage; forage.load('r{n}').evaluations"))
    if find_spec("pandas"):
        show("  pandas, reading the export", sizes,
             lambda n: python(f"import pandas; pandas.read_csv('{n}.csv')"))
    if find_spec("h5py"):
        show("  h5py, reading the bare columns", sizes, lambda n: python(
            f"import glob, h5py\nfor path in glob.glob('r{n}/checkpoints/*.h5'):\n"
            "    [column[:] for column in h5py.File(path)['evaluations'].values()]"))
    show("resume, for one more generation", sizes,
         lambda n: bench.forage(f"resume r{n} --quiet --threads 1 --budget {n + 250}"))


def earlier_work(bench: Bench) -> None:
    sizes = 900, 9000, 90_000
    heading("earlier results", sizes)
    flags = f"--python {GAMES}:bowl {genes(10)} --budget"
    for n in sizes:
        run(bench, f"{flags} {n} --search ga --population 100", f"e{n}")
        into_file(bench, f"export e{n} evaluations", f"{n}.csv")
    show("--replay", sizes, lambda n: run(bench, f"--replay e{n}"))
    show("--start-from a table", sizes, lambda n: run(bench, f"{flags} 100 --start-from {n}.csv"))
    show("--reuse a run", sizes, lambda n: run(bench, f"{flags} 100 --reuse e{n}", f"u{n}"))
    show("  status of that", sizes, lambda n: bench.forage(f"status u{n}"))
    show("Python: run(reuse=load().evaluations)", sizes, lambda n: python(
        f"import forage; forage.run('{GAMES}:bowl', 'genes.json', budget=100, threads=1, "
        f"quiet=True, reuse=forage.load('e{n}').evaluations)"))


def wide_problems(bench: Bench) -> None:
    sizes = 5, 50, 500
    heading("genes, for 1000 games", sizes)
    flags = f"--python {GAMES}:bowl --budget 1000 --search surrogate"
    show("--search surrogate", sizes, lambda n: run(bench, f"{flags} {genes(n)}", f"g{n}"))
    show("  status of that", sizes, lambda n: bench.forage(f"status g{n}"))
    show("  with step and when", sizes,
         lambda n: run(bench, f"{flags} {genes(n, step=0.1, when={'kind': [1, 2]})}"))
    show("Python: run()", sizes, lambda n: python(
        "import forage; forage.run(lambda genes: -sum(x * x for x in genes.values()), "
        f"[dict(name=f'x{{i}}', min=-5, max=5) for i in range({n})], budget=1000, "
        "search='surrogate', threads=1, quiet=True)"))
    sizes = 20, 200, 2000
    heading("numbers in a result, for 300 games", sizes)
    flags = f"{genes(5)} --budget 300 --python {GAMES}"
    show("--constraint", sizes, lambda n: run(bench, f"{flags}:limits --constraint c", size=n))
    show("--residuals", sizes, lambda n: run(bench, f"{flags}:fit --residuals r", f"f{n}", n))
    show("  --reuse of that", sizes, lambda n: run(bench, f"--reuse f{n} --budget 20", size=n))
    heading("objectives, for 300 games", (2, 4, 8))
    show("--search surrogate", (2, 4, 8), lambda n: run(
        bench, f"{flags}:aims" + "".join(f" --objective f{i}" for i in range(n)), size=n))


def solver(bench: Bench, command: str, **settings: object) -> Timing:
    Path("solver.json").write_text(json.dumps({"command": command, "case": "case", **settings}))
    return run(bench, f"--config solver.json {genes(1)} --search cma --budget 100 --noise no")


def large_cases(bench: Bench) -> None:
    sizes = 100, 1000, 10_000
    heading("files or tens of lines, for 100 games", sizes)

    def make(files: int = 0, deck: str = "") -> None:
        shutil.rmtree("case", ignore_errors=True)
        Path("case").mkdir()
        Path("case/deck").write_text(deck)
        for number in range(files):
            Path(f"case/file{number}").write_text("some input\n" * 100)

    def with_files(count: int) -> Timing:
        make(files=count)
        return solver(bench, "echo {x0}")

    def copied(count: int) -> Timing:
        make(files=count)
        return timed(["sh", "-c", "cp -r case copy && rm -r copy"])

    def with_deck(count: int) -> Timing:
        make(deck=("node 1 {x0:12.4e} {x0}\n" + "node 2 0.123456 0.654321 {other}\n" * 9) * count)
        return solver(bench, "echo 1", template="deck")

    def with_log(count: int) -> Timing:
        make(deck="mass = 3\n" + "Time = 1, residual = 0.00123, iterations 4\n" * 10 * count)
        return solver(bench, "sh -c 'cp deck log' {x0}", result="log", objective="mass")

    show("--case", sizes, with_files)
    show("  cp -r and rm -r, for one game", sizes, copied)
    show("--template, with two blanks in ten lines", sizes, with_deck)
    show("--result, on the first line", sizes, with_log)


def many_runs(bench: Bench) -> None:
    sizes = 2, 10, 50
    heading("runs of 100 games", sizes)
    flags = f"--quiet --threads 1 --python {GAMES}:bowl {genes(5)} --budget 100"
    show("sweep", sizes, lambda n: bench.forage(f"sweep {flags} --repeats {n} --out s{n}"))
    show("report", sizes, lambda n: bench.forage(f"report s{n}"))
    show("Python: load().runs", sizes, lambda n: python(f"import forage; forage.load('s{n}').runs"))


def features(bench: Bench) -> None:
    """CPU time of each whole command and its simulator, and the peak memory at the largest size"""
    if not (find_spec("numpy") and find_spec("cloudpickle")):
        row("(install numpy and cloudpickle for python3)")
        return
    before = dict(os.environ)
    os.environ.update(FORAGE=str(bench.build / "forage"), FORAGE_PYTHON=sys.executable,
                      PYTHONPATH=str(HERE.parents[1] / "src/python"), OPENBLAS_NUM_THREADS="1",
                      PYTHONDONTWRITEBYTECODE="1")
    for part in long_records, earlier_work, wide_problems, large_cases, many_runs:
        part(bench)
    os.environ.clear()
    os.environ.update(before)
