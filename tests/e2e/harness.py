"""Running forage, and reading what it stored with stock h5py."""
import hashlib
import json
import os
import shlex
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
FORAGE = os.environ.get("FORAGE", str(ROOT / "build" / "forage"))
MPIEXEC = os.environ.get("MPIEXEC", "mpirun")

SMALL = "--population 12 --games 10 --generations 8"


def built(name):
    return Path(FORAGE).with_name(name)


def command(*words, ranks=0, program=FORAGE):
    """Strings are split as a shell would split them; anything else is one word."""
    launcher = [MPIEXEC, "-n", str(ranks)] if ranks else []
    split = [shlex.split(word) if isinstance(word, str) else [str(word)] for word in words]
    return launcher + [str(program)] + [word for part in split for word in part]


def forage(*words, ranks=0, program=FORAGE, code=0, **popen):
    result = subprocess.run(command(*words, ranks=ranks, program=program), text=True,
                            capture_output=True, timeout=300, stdin=subprocess.DEVNULL, **popen)
    assert result.returncode == code, result.stderr
    return result


def start(*words, ranks=0, program=FORAGE, **popen):
    return subprocess.Popen(command(*words, ranks=ranks, program=program), text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, **popen)


def messages(stderr):
    """forage's own lines, without the launcher's."""
    return [line for line in stderr.splitlines() if line.startswith("forage: ")]


def refusal(*words, **options):
    """Expects exit status 2 and one line, which it returns."""
    result = forage(*words, code=2, **options)
    (line,) = messages(result.stderr)
    assert options.get("ranks") or (result.stderr == line + "\n" and result.stdout == "")
    return line


def status(folder, **options):
    return json.loads(forage("status --json", Path(folder), **options).stdout)


def score(*words, **options):
    return json.loads(forage("score --json", *words, **options).stdout)


def checkpoints(folder):
    return sorted(Path(folder).glob("checkpoints/gen-*.h5"))


def dataset(folder, name):
    parts = []
    for path in checkpoints(folder):
        with h5py.File(path, "r") as file:
            parts.append(file[name][...])
    return np.concatenate(parts)


def assert_same_run(folder, other):
    for name in ("generation", "genomes", "fitness", "history"):
        assert dataset(folder, name).tobytes() == dataset(other, name).tobytes(), name
    has_best = "front" not in json.loads(Path(other, "champion.json").read_text())
    for name in ["champion.json"] + ["best.txt"] * has_best:
        assert Path(folder, name).read_text() == Path(other, name).read_text(), name


def digest(folder):
    """Of every genome and fitness, and of any champion."""
    champion = json.loads(Path(folder, "champion.json").read_text())
    parts = [dataset(folder, name).tobytes() for name in ("genomes", "fitness")]
    if "genome" in champion:  # a front has none
        parts.append(f"{champion['genome']} {champion['mean']!r}".encode())
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def cpu_backends():
    listed = forage("--version").stdout.split("back ends here:")[1].split()
    return [backend for backend in listed if backend != "cuda"]
