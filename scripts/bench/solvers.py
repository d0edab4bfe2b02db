"""The cost of giving each game of a program its own folder."""
from __future__ import annotations

import json
from pathlib import Path

from measure import Bench, row


def make_files(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"file{number}").write_text("some input\n" * 100)


def solvers(bench: Bench) -> None:
    """Games a second of a trivial program on two cores, over the whole command"""
    def show(label: str, settings: dict[str, object]) -> None:
        Path("solver.json").write_text(json.dumps(
            {"genes": "x.json", "workdir": "project", "population": 256, "budget": 5120,
             "command": "echo {x}", **settings}))
        run = bench.run("--config solver.json --threads 2")
        row(label, f"{run.status['training_games'] / run.timing.wall:,.0f}")

    Path("x.json").write_text(json.dumps([{"name": "x", "min": -1e9, "max": 1e9}]))
    make_files(Path("project"), 20)
    show("--in-place", {"in-place": True})
    show("a folder of 20 files", {})
    for number in range(100):
        make_files(Path(f"project/data/part{number}"), 500)
    show("and a folder of 50,000 in it", {})
    Path("project/deck").write_text("score = {x}\n")
    show("with --template and --result",
         {"command": "cp deck out", "template": "deck", "result": "out"})
