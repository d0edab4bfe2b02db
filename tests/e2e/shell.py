"""Running the tools that build, install and package forage."""
import os
import subprocess
from pathlib import Path

from harness import ROOT

BUILD = Path(os.environ.get("FORAGE_BUILD", ROOT / "build"))


def tool(*words, **popen):
    """Expects success, and returns stdout."""
    result = subprocess.run([str(word) for word in words], text=True, capture_output=True,
                            timeout=1200, stdin=subprocess.DEVNULL, **popen)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_main_job_done(printed):
    assert "finished, generation 1000 of 1000" in printed
    assert "robi, 200 genomes x 100 games" in printed
    scores = {line.split()[0]: float(line.split()[1]) for line in printed.splitlines()
              if " +- " in line}
    assert scores["champion"] > scores["simple"] and "reference" in scores
