"""What the record of a simulator's calls costs."""
from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from functions import PEERS
from measure import Bench, megabytes, row, seconds


def record(bench: Bench) -> None:
    """A trivial function of 10 genes on two cores, with every call kept"""
    os.environ.update(FORAGE_PYTHON=sys.executable)
    Path("function.json").write_text(json.dumps({"python": f"{PEERS}:play", "genes": "genes.json"}))
    Path("genes.json").write_text(
        json.dumps([{"name": f"x{i}", "min": -5, "max": 5} for i in range(10)]))
    row("", "calls a second", "memory", "disk", "status")
    for calls in (10**6, 10**7):
        run = bench.run_once(f"--config function.json --population 256 --budget {calls} "
                             "--keep-every 1000 --threads 2")
        row(f"{calls:,} calls", f"{run.status['evaluations'] / run.timing.wall:,.0f}",
            megabytes(run.timing.peak_bytes), megabytes(run.status["disk_bytes"]),
            seconds(bench.best("status run").wall))
